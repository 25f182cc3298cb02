"""The build into the picture's best peak, and the hit on it."""

import numpy as np

from cutscore.composer.chords import CHORD_TONES
from cutscore.composer.ensemble import Ensemble
from cutscore.composer.parts import BASS, DRUMS, HARMONY
from cutscore.composer.playing.drumming import with_fill
from cutscore.composer.playing.line import Chart, Line, following, line_of, merged
from cutscore.composer.sheet import HALF_BAR
from cutscore.core import Floats, Ints

_HIT_STRESS = 12
_LOWEST_ROOT, _TRIAD = 33, np.arange(55, 67)  # pitches
# The build, from -1 to 1, at so many bars from the peak: the players hold back, rise, and stay up for a while.
_BUILD_BARS, _BUILD = (-3, -2, 0, 0.5, 3), (0, -0.4, 1, 0.5, 0)


def build_at(steps: Ints | Floats, chart: Chart, peak: int | None) -> Floats:
    """How far above their usual strength the players are on each of `steps`, from -1 to 1."""
    if peak is None:
        return np.zeros(len(steps))
    return np.interp((steps - peak) / chart.metre.bar_steps, _BUILD_BARS, _BUILD)


def with_hit(
    lines: dict[int, Line], ensemble: Ensemble, chart: Chart, peak: int, *, is_gentle: bool
) -> dict[int, Line]:
    """The lines by role, with a fill into the `peak`, and on it a cymbal, the root and the whole chord."""
    chord, lines = int(chart.chord[peak]), dict(lines)
    steps = min(int(following(chart.changes, np.array(peak))) - peak, HALF_BAR)
    root = _LOWEST_ROOT + (chord - _LOWEST_ROOT) % 12
    pitches = [*_TRIAD[CHORD_TONES[chord, _TRIAD % 12]], *([root] * ensemble.is_solo)]
    for role, hit in (HARMONY, pitches), (BASS, [root]):
        if role in lines:
            lines[role] = merged(line_of(peak, steps, hit, _HIT_STRESS), lines[role][lines[role]["step"] != peak])
    if DRUMS in lines or ensemble.percussion:
        drums, beats = lines.get(DRUMS, line_of([], [], [])), 2 if DRUMS in lines and not is_gentle else 1
        lines[DRUMS] = with_fill(drums, ensemble.kit, chart, peak, beats=beats, stress=_HIT_STRESS)
    return lines
