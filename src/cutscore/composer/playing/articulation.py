"""How long each note is held: by the finger, and by the pedal."""

from itertools import pairwise

import numpy as np

from cutscore.composer.chords import CHORD_TONES
from cutscore.composer.midi import next_of_same_pitch
from cutscore.composer.parts import BASS, HARMONY, MELODY
from cutscore.composer.playing.line import Chart, Line, following
from cutscore.composer.playing.timing import beats_at
from cutscore.core import Floats
from cutscore.plan.score import Pedal

_LEFT_HAND_BELOW, _HELD_STEPS = 50, 6
_MOST_OVERHANG = 2  # steps into a chord that a note does not belong to
_OVERLAP, _DETACHMENT = 0.3, 0.2  # steps
_LONGEST_TIE_BARS = 4
# In steps. The pedal comes up as a chord is struck, and goes down again once the last one is damped.
_PEDAL_LAG, _PEDAL_LIFT = 0.8, 0.05


def without_clashes(line: Line, role: int, chart: Chart, *, is_legato: bool) -> Line:
    """The line with a legato left hand held, and with overlaps and clashes cut short."""
    start, pitch = line["step"], line["pitch"]
    end, next_chord = start + line["steps"], following(chart.changes, start)
    if role in (MELODY, BASS):
        end = np.minimum(end, following(np.append(start, chart.length), start))
    elif role == HARMONY and is_legato:
        is_held = (
            (pitch < _LEFT_HAND_BELOW) & np.isin(start, chart.halves) & CHORD_TONES[chart.chord[start], pitch % 12]
        )
        end = np.where(is_held, np.maximum(end, start + _HELD_STEPS), end)
    fits_next = CHORD_TONES[chart.chord.take(next_chord, mode="clip"), pitch % 12]
    end = np.where(fits_next | (end <= next_chord + _MOST_OVERHANG), end, next_chord)
    line = line.copy()
    line["steps"] = np.minimum(end, next_of_same_pitch(start, pitch, chart.length)) - start
    return line


def tied(line: Line, chart: Chart) -> Line:
    """The line with a held note that is struck again on a bar line carried through instead, unless that is accented."""
    line, is_kept = line.copy(), np.ones(len(line), bool)
    bar = chart.metre.bar_steps
    held: dict[tuple[int, float], int] = {}  # by pitch and end
    for note, (step, steps, pitch, _) in enumerate(line.tolist()):
        first = held.pop((pitch, step), None)
        may_tie = step % bar == 0 and steps == bar and step < chart.last_bar and not chart.accent[step]
        if first is not None and may_tie and bar <= line["steps"][first] <= (_LONGEST_TIE_BARS - 1) * bar:
            line["steps"][first] += steps
            is_kept[note] = False
        held[pitch, step + steps] = note if is_kept[note] or first is None else first
    return line[is_kept]


def touch(line: Line, *, is_slurred: bool) -> Floats:
    """The steps for which each note is held. One that reaches the next overlaps it if slurred, and else stops short."""
    is_joined = np.isin(line["step"] + line["steps"], line["step"])
    return line["steps"] + is_joined * (_OVERLAP if is_slurred else -_DETACHMENT)


def pedalling(notes: Line, chart: Chart, *, is_legato: bool) -> tuple[Pedal, ...]:
    """A press for each chord of each bar, or of each half bar in quick music, in which there are `notes` to hold."""
    bar = chart.metre.bar_steps
    edges = np.union1d(chart.changes, chart.halves[:: 2 if is_legato else 1])
    start, end = notes["step"], notes["step"] + notes["steps"]
    presses = []
    for first, stop in pairwise(edges.tolist()):
        before, inside, after = start.searchsorted((first - bar, first, stop))
        ends = end[before:inside]
        # It waits for notes that hang over from the chord before.
        down = float(ends[ends <= first + _MOST_OVERHANG].max(initial=first)) + _PEDAL_LAG
        up = stop + _PEDAL_LIFT * (stop < chart.length)
        if after > inside and up > down:
            presses.append((down, up))
    return tuple(Pedal(round(down, 3), round(up - down, 3)) for down, up in beats_at(np.array(presses), chart).tolist())
