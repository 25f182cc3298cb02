"""How far from the grid each note is played.

Loosely played pieces of the Lakh set put half their notes within 5 to 11 ms of the grid, and a tenth beyond 20 ms.
"""

import numpy as np

from cutscore.composer.ensemble import Feel
from cutscore.composer.instruments import GUITARS, RINGING
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY
from cutscore.composer.playing.line import Chart, Line
from cutscore.core import Floats, Ints

# Shares of a feel's looseness: all the players' drift, one player's miss of an onset, and one finger's.
_DRIFT, _HAND, _FINGER = 0.55, 0.55, 0.25
_LINGERING = 1.2  # at the close of a phrase, against pressing on in its middle
_MELODY_LEAD = 0.4  # A tune is played a little ahead of what goes with it.
_TIGHTNESS = {BASS: 0.7, DRUMS: 0.5}
_STRUM_SECONDS = 0.008  # from string to string
_SWUNG_EIGHTH = 0.64  # of a beat: a little straighter than a triplet, as players have it
_FURTHEST = 0.42  # of a step, so that a note is still nearest to its own


def drift_of(chart: Chart, rng: np.random.Generator) -> Floats:
    """How late all the players are on each step, in units of looseness: they wander together, and bend each phrase."""
    knots = np.arange(0, chart.length + chart.metre.bar_steps, chart.metre.bar_steps // 2)
    wandering = np.interp(np.arange(chart.length), knots, rng.normal(0, _DRIFT, len(knots)))
    return wandering + _LINGERING * np.interp(chart.phrase, (0, 0.4, 0.75, 1), (0, -0.35, 0, 1))


def delays(
    line: Line, role: int, program: int, chart: Chart, feel: Feel, drift: Floats, rng: np.random.Generator
) -> Floats:
    """The steps by which each note is late. One on an accent, and so on a cut, is exact."""
    step = line["step"]
    onsets, first, onset, size = np.unique(step, return_index=True, return_inverse=True, return_counts=True)
    misses = rng.normal(0, _HAND, len(onsets))[onset] + rng.normal(0, _FINGER, len(line))
    seconds = feel.looseness * (drift[step] + _TIGHTNESS.get(role, 1) * misses - _MELODY_LEAD * (role == MELODY))
    if role == HARMONY and program in RINGING:
        # A chord is spread about its place: upwards, but for a guitar's strokes off the beat.
        place = np.arange(len(line)) - first[onset] - (size[onset] - 1) / 2
        stroke = np.where(step % chart.metre.beat_steps, -_STRUM_SECONDS, _STRUM_SECONDS)
        seconds += place * (stroke if program in GUITARS else feel.roll)
    late = (seconds / chart.seconds[step] + feel.swing * (step % 2)).clip(-_FURTHEST, _FURTHEST)
    return np.where((chart.accent[step] > 0) | (step == 0), 0, late)


def beats_at(steps: Floats | Ints, chart: Chart) -> Floats:
    """The beat of each step, which may have a fraction. With swing, the first half of a beat is the longer."""
    whole, part = np.divmod(steps / chart.metre.beat_steps, 1)
    return whole + np.interp(part, (0, 0.5, 1), (0, _SWUNG_EIGHTH if chart.metre.is_swung else 0.5, 1))
