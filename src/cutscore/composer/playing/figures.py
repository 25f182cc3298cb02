"""Strums, picking, seventh chords and ostinatos: the sheet's chords, played in a style's own pattern."""

from itertools import cycle

import numpy as np

from cutscore.composer.chords import MINOR, scale_over
from cutscore.composer.ensemble import Figure
from cutscore.composer.playing.line import Chart, Line, line_of, merged
from cutscore.core import Floats, Ints

_LIGHT_STROKE = 3  # the highest notes, which are all that a guitar's stroke off the beat catches
_FULL_CHORD = 5  # notes, from which a figure is a guitar's strum
_STRESSES = np.array([5, -9, -4, -9, -4, -9])  # by sixteenth of the beat


def figured(written: Line, figure: Figure, chart: Chart, energy: Floats) -> Line:
    """The figure in each bar but the last in which the harmony has notes, as busy as that bar's `energy` (bars,)."""
    metre = chart.metre
    bars = np.unique(written["step"][written["step"] < chart.last_bar] // metre.bar_steps).tolist()
    is_required = chart.accent > 0
    is_required[chart.changes[:-1]] = True
    lines = [written[written["step"] >= chart.last_bar]]
    for bar in bars:
        rhythm = figure.rhythms[min(int(energy[bar] * len(figure.rhythms)), len(figure.rhythms) - 1)]
        first, end = bar * metre.bar_steps, (bar + 1) * metre.bar_steps
        onsets = first + np.union1d(metre.pattern(rhythm), np.flatnonzero(is_required[first:end]))
        lengths = np.diff(onsets, append=end)
        for step, steps, turn in zip(onsets, lengths, cycle(figure.order or [None])):
            pitches = _voicing(figure, int(chart.chord[step]))
            if turn is not None:
                pitches = pitches[[turn]]
            elif step % metre.beat_steps and len(pitches) >= _FULL_CHORD:
                pitches = pitches[-_LIGHT_STROKE:]
            lines.append(line_of(step, steps, pitches, _STRESSES[step % metre.beat_steps]))
    return merged(*lines)


def _voicing(figure: Figure, chord: int) -> Ints:
    """The figure's degrees of the chord, from the first root at or above its lowest pitch."""
    root = figure.lowest + (chord - figure.lowest) % 12
    scale = root + np.flatnonzero(scale_over(chord)[root:])
    triad = root + np.array([0, 3 if chord >= MINOR else 4, 7])
    octave, degree = np.divmod(figure.degrees, 7)
    pitches = np.where(degree <= 4, triad[degree.clip(max=4) // 2] + 12 * octave, scale[list(figure.degrees)])
    return np.unique(pitches)
