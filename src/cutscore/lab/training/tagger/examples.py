"""Music, recorded or rendered from MIDI, with what the teachers hear in it."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutscore.analysis.sound.spectrum import SAMPLE_RATE, spectrum_of
from cutscore.analysis.sound.tags import FRAMES_A_STEP
from cutscore.core import Floats
from cutscore.lab.training.index_files import read_index
from cutscore.lab.training.tagger.teacher import Teacher, teachers_bands
from cutscore.media.audio import whole_song

RATED = "music_moods"
_UNRATED = ("music_videos", "beats", "songs")
_SECONDS_AT_ONCE = 40  # A longer song is several examples, which bounds the teachers' memory.


class Example(NamedTuple):
    """Arrays in half precision. Those of the teachers have a row for each step, and their columns side by side."""

    decibels: Floats
    details: Floats
    gist: Floats


def example_of(samples: Floats, teachers: Sequence[Teacher]) -> Example:
    bands = teachers_bands(samples)
    details, gist = map(np.hstack, zip(*(teacher(bands) for teacher in teachers), strict=True))
    decibels = spectrum_of([samples]).decibels()
    steps = min(len(gist), len(decibels) // FRAMES_A_STEP)
    return Example(
        *(each.astype(np.float16) for each in (decibels[: steps * FRAMES_A_STEP], details[:steps], gist[:steps]))
    )


def rated_recordings(data: Path, splits: Collection[str]) -> list[Path]:
    rows = read_index(data / RATED, "file", "split")
    return [data / RATED / row["file"] for row in rows if row["split"] in splits]


def training_recordings(data: Path) -> list[Path]:
    """All the music in a data folder, but for the rated songs that are held out for measuring."""
    folders = [data / name for name in _UNRATED if (data / name).is_dir()]
    unrated = [folder / row["file"] for folder in folders for row in read_index(folder, "file")]
    return rated_recordings(data, ["train"]) + unrated


def passages_of(path: Path) -> Iterator[Floats]:
    samples = whole_song(path, rate=SAMPLE_RATE)
    return iter(np.array_split(samples, len(samples) // (_SECONDS_AT_ONCE * SAMPLE_RATE) + 1))
