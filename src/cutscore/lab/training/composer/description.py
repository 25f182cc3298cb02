"""Describes a transcribed piece as a brief describes a candidate: by each passage's manner, and each bar's aims."""

import numpy as np

from cutscore.composer.chords import CHORD_TONES, MINOR, NO_CHORD, SCALE
from cutscore.composer.echoes import LIKENESS_OF_ECHO, SAME_NOTES, SAME_RHYTHM
from cutscore.composer.form import THEME_BARS
from cutscore.composer.manners import CHORD_TRAITS, PART_TRAITS
from cutscore.composer.parts import DRUMS
from cutscore.composer.sheet import (
    HALF_BAR,
    LEAD_IN,
    MOST_AIM,
    REGISTER_WIDTH,
    STEPS,
    STEPS_PER_BEAT,
    VELOCITY_CLASSES,
    Sheet,
)
from cutscore.core import Flags, Floats, Ints

type Counts = dict[str, tuple[Ints | Flags, Ints | Flags]]
"""For each trait, a sum and the number of things that it is over, with a row for each bar."""

_SHARES = (0.06, 0.19, 0.31, 0.44, 0.56, 0.69, 0.9)
_RARE = (0.005, 0.03, 0.06, 0.1, 0.15, 0.22, 0.35)
# The means at which each trait passes from one class to the next.
_EDGES = {
    "fullness": (1.05, 1.3, 1.6, 1.95, 2.5, 2.95, 3.5),  # notes an onset
    "off_beat": (0.05, 0.2, 0.35, 0.47, 0.55, 0.65, 0.78),
    "off_eighth": (0.01, 0.08, 0.16, 0.25, 0.35, 0.45, 0.55),
    "same_rhythm": _SHARES,
    "same_notes": _SHARES,
    "length": (1.05, 1.4, 1.9, 2.6, 3.8, 6, 11),  # steps
    "unevenness": (0.01, 0.1, 0.25, 0.5, 0.9, 1.5, 2.6),  # squared classes of velocity from the usual one
    "range": (1.5, 3.5, 5.5, 8, 12, 16, 21),  # semitones in a bar
    "interval": (0.8, 1.4, 1.9, 2.5, 3.4, 5, 7.5),  # semitones, in the top voice
    "repeated": (0.03, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8),
    "chord_tones": (0.55, 0.65, 0.75, 0.83, 0.9, 0.95, 0.99),
    "out_of_key": _RARE,
    "changes": (0.3, 0.55, 0.8, 1.05, 1.3, 1.55, 1.8),  # a bar
    "minor_chords": (0.03, 0.14, 0.27, 0.39, 0.52, 0.64, 0.8),
    "foreign_chords": (0.03, 0.09, 0.15, 0.22, 0.3, 0.4, 0.55),
    "as_two_before": _SHARES,
    "as_four_before": _SHARES,
}
# Some aims are wrong, so that the model learns to keep a groove that comes near enough.
_WRONG_SHARE, _ERROR_NOTES, _ERROR_SHARE = 0.4, 0.7, 0.08
_STEP = np.arange(STEPS)
_NOTES = (2, 3)  # the axes of step and voice


def describe(sheet: Sheet, rng: np.random.Generator) -> None:
    """Writes the manners, registers and aims of a piece whose notes, chords, echoes and phrases are on the sheet."""
    body = sheet[LEAD_IN:]
    starts = passage_starts(body)
    passage = starts.searchsorted(np.arange(len(body)), "right") - 1

    def mean(total: Ints | Flags, count: Ints | Flags) -> Floats:
        totals, counts = (np.add.reduceat(each.astype(int), starts) for each in (total, count))
        return (totals / counts.clip(1))[passage]

    counts = _part_counts(body) | _chord_counts(sheet)
    for field, traits in ("manner", PART_TRAITS), ("chord_manner", CHORD_TRAITS):
        body[field] = np.stack([np.searchsorted(_EDGES[name], mean(*counts[name])) for name in traits], axis=-1)
    notes = body["strength"].sum(axis=2)
    register = mean(body["pitch"].sum(axis=_NOTES), notes)[:, :DRUMS] // REGISTER_WIDTH
    body["register"][:, :DRUMS] = np.where(register > 0, register, body["register"][:, :DRUMS])
    errors = rng.normal(0, _ERROR_NOTES + _ERROR_SHARE * notes) * (rng.random(notes.shape) < _WRONG_SHARE)
    body["aim"] = body["playing"] * (notes + errors).round().clip(1, MOST_AIM)


def passage_starts(body: Sheet) -> Ints:
    """The first bar of each passage, which is as few whole phrases as are at least a theme long."""
    starts = [0]
    for bar in np.flatnonzero(body["phrase"] == 0).tolist():
        if bar >= starts[-1] + THEME_BARS:
            starts.append(bar)
    return np.array(starts)


def _part_counts(body: Sheet) -> Counts:
    pitch, plays = body["pitch"].astype(int), body["playing"]
    is_note, is_onset, likeness = pitch > 0, body["strength"] > 0, LIKENESS_OF_ECHO[body["echo"]]
    notes, onsets = is_note.sum(axis=_NOTES), body["density"]
    chord = body["chord"].repeat(HALF_BAR, axis=1)[:, None, :, None]
    shade = body["velocity"].astype(int) - VELOCITY_CLASSES // 2
    moves, is_move = _moves(pitch.max(axis=3))

    def a_note(values: Ints | Flags) -> tuple[Ints, Ints]:
        return (values * is_note).sum(axis=_NOTES), notes

    return {
        "fullness": (notes, onsets),
        "off_beat": ((is_onset & (_STEP % STEPS_PER_BEAT > 0)).sum(axis=2), onsets),
        "off_eighth": ((is_onset & (_STEP % 2 > 0)).sum(axis=2), onsets),
        "same_rhythm": (likeness >= SAME_RHYTHM, plays),
        "same_notes": (likeness == SAME_NOTES, plays),
        "length": a_note(body["duration"]),
        "unevenness": a_note(shade**2),
        "range": (plays * (pitch.max(axis=_NOTES) - np.where(is_note, pitch, 127).min(axis=_NOTES)), plays),
        "interval": ((moves * is_move).sum(axis=2), is_move.sum(axis=2)),
        "repeated": (((moves == 0) & is_move).sum(axis=2), is_move.sum(axis=2)),
        "chord_tones": a_note(CHORD_TONES[chord, pitch % 12]),
        "out_of_key": a_note(~np.isin(pitch % 12, SCALE)),
    }


def _moves(top: Ints) -> tuple[Ints, Flags]:
    """The semitones to each note of `top` (bars, roles, STEPS) from the last in its bar, and where there is one."""
    latest = np.maximum.accumulate((top > 0) * _STEP, axis=2)
    before = np.take_along_axis(top, latest, axis=2)[..., :-1]
    return np.abs(top[..., 1:] - before), (top[..., 1:] > 0) & (before > 0)


def _chord_counts(sheet: Sheet) -> Counts:
    chords = sheet["chord"][LEAD_IN:]
    is_chord = chords != NO_CHORD
    halves = is_chord.sum(axis=1)
    is_foreign = CHORD_TONES[:, SCALE].sum(axis=1)[chords] < 3
    changes = np.diff(chords.ravel(), prepend=NO_CHORD).reshape(chords.shape) != 0
    return {
        "changes": (changes.sum(axis=1), halves > 0),
        "minor_chords": ((is_chord & (chords >= MINOR)).sum(axis=1), halves),
        "foreign_chords": ((is_chord & is_foreign).sum(axis=1), halves),
        "as_two_before": ((is_chord & (chords == sheet["chord"][LEAD_IN - 2 : -2])).sum(axis=1), halves),
        "as_four_before": ((is_chord & (chords == sheet["chord"][LEAD_IN - 4 : -4])).sum(axis=1), halves),
    }
