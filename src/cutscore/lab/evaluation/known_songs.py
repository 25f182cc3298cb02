"""Whole songs whose form is known, rendered from MIDI with a made singer on the melody."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import symusic

from cutscore.core import Flags, Floats
from cutscore.lab.training.beats.instruments import Bank
from cutscore.lab.training.beats.pieces import DRUMS, Part, Piece, read_piece
from cutscore.lab.training.beats.rendering import mastered, play
from cutscore.lab.training.beats.sounds import silence
from cutscore.lab.training.composer.sources import Source
from cutscore.lab.training.singing.voices import Word, is_sounding, sung

_CHORUS = re.compile(r"(?i)\W*(\d\w*\W*|last |final |repeat )?(chorus|refrain|ritornello)")
_FEWEST_MARKERS = 5
_SECONDS = (100, 330)
_RING_SECONDS = 2
_VOICE_DB = (-5, 1)  # Over all the instruments together, while it sounds.
_LEAST_SHARE_OF_SYLLABLES = 0.7
_MELODY = re.compile(r"(?i)melod|vocal|voice|canto")


@dataclass(frozen=True)
class Chart:
    """A piece with the beats at which its author marked sections, and the part that is sung, if that is known."""

    name: str
    piece: Piece
    markers: Floats
    is_chorus: Flags
    melody: Part | None

    @property
    def is_held_out(self) -> bool:
        """Half of all charts, by their title, had no part in any choice."""
        return zlib.crc32(self.name.rpartition("/")[2].partition(".")[0].encode()) % 2 == 1


@dataclass(frozen=True)
class Truth:
    """All times are seconds."""

    downbeats: Floats
    sections: Floats
    phrases: Floats
    """Every fourth bar line of each section, and last the end of the music."""
    choruses: Floats
    """(choruses, 2): when each starts and ends."""
    is_sung: Flags
    """By frame."""


def read_chart(source: Source) -> Chart | None:
    """None unless the piece has a steady beat, a usual length, and markers of which two name a chorus."""
    if not re.search(rb"(?i)chorus|refrain|ritornello", source.midi) or not (piece := read_piece(source)):
        return None
    in_ticks: Any = symusic.Score.from_midi(source.midi)
    score = in_ticks.to("quarter")
    names = {round(marker.time / 4) * 4: marker.text for marker in score.markers}
    is_chorus = np.array([bool(_CHORUS.match(name)) for name in names.values()])
    has_form = len(names) >= _FEWEST_MARKERS and 2 <= is_chorus.sum() < len(names) - 1
    if not has_form or not _SECONDS[0] < piece.downbeats[-1] * 60 / piece.tempo < _SECONDS[1]:
        return None
    return Chart(source.name, piece, np.array(list(names), float), is_chorus, _melody(score, piece))


def _melody(score: Any, piece: Piece) -> Part | None:
    """The part whose notes go with the syllables of the lyrics or, with none, the longest that is named as sung."""
    parts = [part for part in piece.parts if part.program != DRUMS]
    syllables = np.unique(np.round([4 * lyric.time for track in score.tracks for lyric in track.lyrics]))
    for part in sorted(parts, key=lambda part: len(part.notes)):
        if (
            len(syllables) > 50
            and np.isin(syllables, np.round(4 * part.notes[:, 0])).mean() > _LEAST_SHARE_OF_SYLLABLES
        ):
            return part if len(part.notes) < 2 * len(syllables) else None
    named = {len(track.notes) for track in score.tracks if _MELODY.search(track.name)}
    return max((part for part in parts if len(part.notes) in named), key=lambda part: len(part.notes), default=None)


def rendered(chart: Chart, bank: Bank, words: Sequence[Word], rng: np.random.Generator) -> tuple[Floats, Truth]:
    """The samples of a song, and what is known of it."""
    beat = 60 / chart.piece.tempo
    seconds = max(part.notes[:, 1].max() for part in chart.piece.parts) * beat + _RING_SECONDS
    in_seconds = np.array([beat, beat, 1, 1])
    music = voice = silence(seconds)
    for part in chart.piece.parts:
        if part is not chart.melody:
            music = music + play(
                Part(part.program, part.notes * in_seconds), bank[part.program][0], rng, seconds=seconds
            )
    if chart.melody:
        voice = sung(chart.melody.notes * in_seconds, words, seconds, rng)
    samples = music / music.std() + voice * np.float32(10 ** (rng.uniform(*_VOICE_DB) / 20))
    edges = np.append(chart.markers * beat, seconds - _RING_SECONDS)
    choruses = np.column_stack([edges[:-1], edges[1:]])[chart.is_chorus]
    fours = [time for start, stop in pairwise(edges) for time in np.arange(start, stop - 9 * beat, 16 * beat)]
    phrases = np.unique([0, *fours, *edges])
    return mastered(samples, rng), Truth(
        chart.piece.downbeats * beat, edges[:-1], phrases, choruses, is_sounding(voice)
    )
