"""What a very low bit rate does to sound features. The rated songs have one, and users' songs do not."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cutscore.analysis.sound.beats import track_beats
from cutscore.analysis.sound.features import sound_features
from cutscore.analysis.sound.spectrum import SAMPLE_RATE, spectrum_of
from cutscore.core import Floats
from cutscore.lab.training.index_files import read_index
from cutscore.media.audio import song_samples
from cutscore.media.writer import write_opus

_BIT_RATE, _SECONDS = 14_000, 10
_PLACES = (0.25, 0.5, 0.75)  # Shares of a song.


def recoding_changes(data: Path) -> list[Floats]:
    """How the mean features of passages of the folder's `songs` change, if it has any."""
    rows = read_index(folder, "file") if (folder := data / "songs").exists() else []
    changes = []
    with TemporaryDirectory() as scratch:
        for samples in (_samples(folder / row["file"]) for row in rows):
            for place in _PLACES:
                passage = samples[int(place * len(samples)) :][: _SECONDS * SAMPLE_RATE]
                write_opus(file := Path(scratch, "passage.opus"), passage, SAMPLE_RATE, _BIT_RATE)
                changes.append(_features(_samples(file)[: len(passage)]) - _features(passage))
    return changes


def _samples(path: Path) -> Floats:
    return np.concatenate(list(song_samples(path, rate=SAMPLE_RATE, channels=1))).ravel()


def _features(samples: Floats) -> Floats:
    spectrum = spectrum_of([samples])
    return sound_features(spectrum, track_beats(spectrum)).mean(axis=0)
