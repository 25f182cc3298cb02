"""What a very low bit rate does to sound features. The rated songs have one, and users' songs do not."""

from pathlib import Path
from tempfile import TemporaryDirectory

from cutscore.analysis.sound.beats import track_beats
from cutscore.analysis.sound.features import sound_features
from cutscore.analysis.sound.spectrum import SAMPLE_RATE, spectrum_of
from cutscore.core import Floats
from cutscore.lab.training.index_files import read_index
from cutscore.media.audio import whole_song
from cutscore.media.writer import write_opus

_BIT_RATE, _SECONDS = 14_000, 10
_PLACES = (0.25, 0.5, 0.75)  # Shares of a song.


def recoding_changes(data: Path) -> list[Floats]:
    """How the mean features of passages of the folder's `songs` change, if it has any."""
    rows = read_index(folder, "file") if (folder := data / "songs").exists() else []
    changes = []
    with TemporaryDirectory() as scratch:
        for samples in (whole_song(folder / row["file"], rate=SAMPLE_RATE) for row in rows):
            for place in _PLACES:
                passage = samples[int(place * len(samples)) :][: _SECONDS * SAMPLE_RATE]
                write_opus(file := Path(scratch, "passage.opus"), passage, SAMPLE_RATE, _BIT_RATE)
                recoded = whole_song(file, rate=SAMPLE_RATE)[: len(passage)]
                changes.append(_features(recoded) - _features(passage))
    return changes


def _features(samples: Floats) -> Floats:
    spectrum = spectrum_of([samples])
    return sound_features(spectrum, track_beats(spectrum)).mean(axis=0)
