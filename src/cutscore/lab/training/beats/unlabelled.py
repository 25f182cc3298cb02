"""Examples made of real music that nobody annotated: model-labelled ones, and ones whose pulse is destroyed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from cutscore.analysis.models.runtime import Network
from cutscore.analysis.series import is_peak
from cutscore.analysis.sound.beat_network import BEAT, DOWNBEAT
from cutscore.analysis.sound.beats import decode_beats
from cutscore.analysis.sound.pulse import rises
from cutscore.analysis.sound.spectrum import FRAME_RATE, MEL_BANDS
from cutscore.core import Floats, Progress
from cutscore.lab.training.beats.batches import rows_at
from cutscore.lab.training.beats.examples import NO_BEATS, Example, example_of, listen
from cutscore.lab.training.beats.timing import SECONDS
from cutscore.lab.training.index_files import read_index

_FOLDERS = ("music_moods", "music_videos")
_SPEEDS = (0.87, 1, 1.15)
_FEWEST_BEATS = 8
_LEAST_SHARE_COVERED = 0.85
_MOST_UNEVENNESS = 0.16
_LEAST_BEAT_ODDS = -0.7
_LEAST_DOWNBEAT_ODDS = 0.0


def unlabelled_recordings(data: Path) -> list[Path]:
    folders = [data / name for name in _FOLDERS if (data / name).is_dir()]
    return [folder / row["file"] for folder in folders for row in read_index(folder, "file")]


def listen_to_all(paths: Sequence[Path], progress: Progress) -> Iterator[Example]:
    for done, path in enumerate(paths, 1):
        yield example_of(listen(path))
        progress("Listening to songs", done, len(paths))


def self_labelled(examples: Sequence[Example], network: Network, bars: Network | None = None) -> list[Example]:
    """The examples in which `network` finds an even and sure beat, labelled with that beat.

    With the bar network `bars`, that has a say too, and takes the place of hearing each at several speeds.
    """
    heard = (
        (each.inputs, network(each.inputs[None])[0] if bars else _agreed_odds(each.inputs, network))
        for each in examples
    )
    return list(filter(None, (_labelled(inputs, odds, bars) for inputs, odds in heard)))


def _agreed_odds(inputs: Floats, network: Network) -> Floats:
    """(frames, 3): the network's mean log odds over several speeds, which are better than those at one."""
    frames = np.arange(len(inputs))
    views = (network(rows_at(inputs, np.arange(0, len(inputs) - 1, speed))[None])[0] for speed in _SPEEDS)
    return np.mean([rows_at(odds, frames / speed) for odds, speed in zip(views, _SPEEDS, strict=True)], axis=0)


def _labelled(inputs: Floats, odds: Floats, bars: Network | None) -> Example | None:
    beats, downbeats = decode_beats(odds, inputs, bars)
    if len(beats) < _FEWEST_BEATS or np.ptp(beats) < _LEAST_SHARE_COVERED * len(odds) / FRAME_RATE:
        return None
    is_even = abs(np.diff(np.log(np.diff(beats)))).max() < _MOST_UNEVENNESS
    if not is_even or rows_at(odds, beats * FRAME_RATE)[:, BEAT].mean() < _LEAST_BEAT_ODDS:
        return None
    has_one_metre = len(set(np.diff(np.searchsorted(beats, downbeats)))) == 1
    bars_are_sure = has_one_metre and rows_at(odds, downbeats * FRAME_RATE)[:, DOWNBEAT].mean() > _LEAST_DOWNBEAT_ODDS
    return Example(inputs, beats, downbeats if bars_are_sure else NO_BEATS)


def scrambled(examples: Sequence[Example], rng: np.random.Generator) -> list[Example]:
    """The examples without a pulse, so that the network listens for regularity and not for the sound of a record."""
    return [Example(_scramble(example.inputs, rng), NO_BEATS, NO_BEATS) for example in examples]


def _scramble(inputs: Floats, rng: np.random.Generator) -> Floats:
    """Skips some notes and cuts the rest short at random. Every join is at an onset, where it does not show."""
    strength = rises(inputs[:, :MEL_BANDS].astype(np.float32)).sum(axis=1)
    onsets = np.flatnonzero(is_peak(strength, int(rng.integers(4, 14))))
    notes = list(pairwise(np.unique([0, *(onsets - 1).clip(0), len(inputs)])))
    frames: list[int] = []
    while len(frames) < SECONDS * FRAME_RATE:
        for start, stop in notes:
            if rng.random() < 0.75:
                frames += range(start, start + int(np.ceil((stop - start) * rng.uniform(0.3, 1))))
    return inputs[frames[: SECONDS * FRAME_RATE]]
