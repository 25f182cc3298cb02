"""Where a song may start or stop without cutting a sung word."""

import numpy as np

from cutscore.analysis.sound.singing import SINGING_RATE
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats

_LONGEST_PICKUP, _LONGEST_HELD_WORD = 2.4, 1.6  # Seconds before a phrase starts, and after it is over.
_PICKUP_COST, _LATE_COST = 0.1, 0.3  # For each second that a start moves, against the chance of cutting a word.
_FAINTEST_CHANCE = 0.2  # A lower one moves nothing, or a start would wander off the beat where nobody sings.
_STEPS_OF_A_BREATH = 4  # A shorter rest may lie between two words of a line.


def sung_at(song: SongAnalysis, seconds: Floats, *, steps_before: int = 1) -> Floats:
    """How surely a voice sounds at each time, or just around it, from 0 to 1."""
    steps = np.round(seconds[..., None] * SINGING_RATE).astype(int) + np.arange(-steps_before, 2)
    chances = song.singing.take(steps, mode="clip").astype(np.float32)
    return np.maximum(chances.mean(axis=-1) - _FAINTEST_CHANCE, 0) / (1 - _FAINTEST_CHANCE)


def entries(song: SongAnalysis) -> Floats:
    """Where to start for each phrase: on its bar line, or in the breath before the words that lead into it."""
    moved = _calmest(song, song.phrases, _LONGEST_PICKUP, _LONGEST_HELD_WORD / 2, _LATE_COST, _STEPS_OF_A_BREATH - 2)
    return np.where(song.phrases > song.facts.first_sound, moved, 0).clip(song.facts.first_sound)


def exits(song: SongAnalysis) -> Floats:
    """Where to stop after each phrase: on the next one's bar line or in a breath near it, or at the song's end."""
    moved = _calmest(song, song.phrases[1:], _LONGEST_PICKUP, _LONGEST_HELD_WORD, _PICKUP_COST, _STEPS_OF_A_BREATH - 2)
    return np.append(moved, song.facts.end)


def breaths_before(song: SongAnalysis, seconds: Floats, most: float) -> Floats:
    """Each time or, if someone sings then, a better one to stop at, no more than `most` seconds sooner."""
    return _calmest(song, seconds, most, 0, 0, 1)


def _calmest(song: SongAnalysis, seconds: Floats, before: float, after: float, late_cost: float, steps: int) -> Floats:
    moves = np.arange(-int(before * SINGING_RATE), int(after * SINGING_RATE) + 1) / SINGING_RATE
    costs = sung_at(song, seconds[:, None] + moves, steps_before=steps) + np.maximum(
        -_PICKUP_COST * moves, late_cost * moves
    )
    return seconds + moves[costs.argmin(axis=1)]
