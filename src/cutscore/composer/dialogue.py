"""Fits a finished score to its video: the melody rests while someone speaks, and notes on cuts are exact."""

from collections.abc import Sequence

import numpy as np

from cutscore.composer.parts import CRASH, DRUM_KIN
from cutscore.core import Flags, Floats
from cutscore.plan import Part, Score
from cutscore.plan.score import BEATS_PER_BAR, SIXTEENTHS_PER_BEAT, Note

# In seconds. The melody stops a little before the first word, and does not come back for a short pause.
_BEFORE, _AFTER, _SHORTEST_TURN = 0.3, 0.15, 1.2
_SHORTEST_BEATS = 0.1
_ON_CUT_SECONDS = 0.04
_SOFTER = 16  # in velocity, for a note of the melody that the harmony takes over


def fitted_to(score: Score, cuts: Sequence[float], speech: Sequence[tuple[float, float]]) -> Score:
    """The score for a video with these `cuts`, and with `speech` from each start to each end, all in seconds."""
    beats = score.beats_at(cuts).round()
    beats = beats[abs(score.seconds_at(beats) - cuts) <= _ON_CUT_SECONDS]
    grid = SIXTEENTHS_PER_BEAT[score.metre]
    parts = [_exact_on(part, beats, grid) for part in score.parts]
    if speech:
        last_bar = (len(score.bar_times()) - 1) * BEATS_PER_BAR[score.metre]
        parts = _resting(parts, score.beats_at(_rests(speech)), beats, last_bar, grid)
    return score.but(parts=tuple(part for part in parts if part.notes))


def _exact_on(part: Part, beats: Floats, grid: int) -> Part:
    """The part with the notes that belong on any of `beats` starting just there."""
    starts, ends = _spans(part)
    written = _on_grid(starts, grid)
    starts = np.where(np.isin(written, beats) & (ends > written), written, starts)
    return _with_spans(part, starts, ends, np.ones(len(starts), bool))


def _rests(speech: Sequence[tuple[float, float]]) -> Floats:
    """(rests, 2): the seconds from and to which the melody rests, in order."""
    starts, ends = (np.array(sorted(speech)) + np.array([-_BEFORE, _AFTER])).T
    ends = np.maximum.accumulate(ends)
    has_turn = starts[1:] - ends[:-1] >= _SHORTEST_TURN
    return np.column_stack([starts[np.append(True, has_turn)], ends[np.append(has_turn, True)]])


def _resting(parts: list[Part], rests: Floats, cut_beats: Floats, last_bar: int, grid: int) -> list[Part]:
    """The parts with no melody and no crash in the `rests`, (rests, 2) in beats.

    Where the melody alone marked a cut, or closed the piece on the beat `last_bar`, the harmony plays its note.
    """
    others = [_on_grid(_spans(part)[0], grid) for part in parts if part.role != "melody"]
    unmarked = {*np.setdiff1d(cut_beats, np.concatenate([[], *others])).tolist(), last_bar}
    kept, handed = [], dict[float, Note]()
    for part in parts:
        starts, ends = _spans(part)
        next_rest = np.append(rests[:, 0], np.inf)[rests[:, 1].searchsorted(starts)]
        is_clear = starts + _SHORTEST_BEATS < next_rest
        if part.role == "melody":
            dropped = zip(part.notes, _on_grid(starts, grid).tolist(), is_clear, strict=True)
            handed |= {beat: note for note, beat, clear in dropped if not clear and beat in unmarked}
            part = _with_spans(part, starts, np.minimum(ends, next_rest), is_clear)
        elif part.role == "drums":
            is_crash = np.isin([note.pitch for note in part.notes], DRUM_KIN[CRASH])
            part = _with_spans(part, starts, ends, is_clear | ~is_crash | np.isin(starts, cut_beats))
        kept.append(part)
    softened = [note._replace(velocity=max(note.velocity - _SOFTER, 1)) for note in handed.values()]
    return [_with_notes(part, softened) if part.role == "harmony" else part for part in kept]


def _with_notes(part: Part, more: list[Note]) -> Part:
    return part.but(notes=tuple(sorted([*part.notes, *more])))


def _spans(part: Part) -> Floats:
    """(2, notes): the beats on which they start and end."""
    return np.array([note[:2] for note in part.notes]).reshape(-1, 2).cumsum(axis=1).T


def _on_grid(beats: Floats, grid: int) -> Floats:
    return (beats * grid).round() / grid


def _with_spans(part: Part, starts: Floats, ends: Floats, is_kept: Flags) -> Part:
    rows = zip(part.notes, starts.round(3).tolist(), (ends - starts).round(3).tolist(), is_kept, strict=True)
    return part.but(notes=tuple(note._replace(beat=beat, beats=beats) for note, beat, beats, kept in rows if kept))
