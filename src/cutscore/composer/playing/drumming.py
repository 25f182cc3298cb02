"""The drummer: a style's own drums and groove, and fills that lead into a livelier passage."""

import numpy as np

from cutscore.composer.ensemble import Kit
from cutscore.composer.form import HEAVY_ACCENT, Form
from cutscore.composer.parts import CLOSED_HAT, CRASH, KICK, SNARE
from cutscore.composer.playing.line import Chart, Line, line_of, merged
from cutscore.composer.sheet import HALF_BAR, STEPS

_STEADY_STRESS, _GHOST_STRESS, _STAND_IN_STRESS = 8, -22, -14
_FILL_STRESSES = -14, 8  # from its first stroke to its last
_LIFT = 0.1  # of energy, into a passage, which calls for a fill
_BUSY_FILL_FROM = 0.45  # the energy from which a fill is in sixteenths


def drummed(written: Line, kit: Kit, chart: Chart, form: Form) -> Line:
    """The written drums, as this kit plays them, with a cymbal on each heavy accent."""
    line, metre = written.copy(), chart.metre
    # A backbeat needs four beats. With fewer, the kick opens the bar and the snare answers it once.
    steady = kit.steady if metre.bar_steps == STEPS else {KICK: (0,), kit.swaps.get(SNARE, SNARE): (HALF_BAR,)}
    for drum, other in {CRASH: kit.cymbal, **kit.swaps}.items():
        line["pitch"][written["pitch"] == drum] = other
    # A hi-hat's pattern on a tom would drown the rest.
    line["stress"] += _STAND_IN_STRESS * ((written["pitch"] == CLOSED_HAT) & np.isin(line["pitch"], kit.fill))
    bars = np.unique(line["step"][line["step"] < chart.last_bar] // metre.bar_steps)
    bar_lines = metre.bar_steps * bars[:, None]
    is_free = ~np.isin(line["pitch"], list(steady)) | (chart.accent[line["step"]] > 0)
    heavy = np.flatnonzero(chart.accent[: chart.last_bar] > HEAVY_ACCENT)
    line = merged(
        line_of(heavy[np.isin(heavy // metre.bar_steps, bars)], 1, kit.cymbal),
        *(line_of(bar_lines + metre.pattern(steps), 1, drum, _STEADY_STRESS) for drum, steps in steady.items()),
        line[is_free | (line["step"] >= chart.last_bar)],
        line_of(bar_lines + metre.pattern(kit.ghosts), 1, CLOSED_HAT, _GHOST_STRESS),
    )
    for passage in form.passages[1:-1]:
        start = passage.start * metre.bar_steps
        if (
            np.isin((passage.start - 1, passage.start), bars).all()
            and chart.energy[start] > chart.energy[start - 1] + _LIFT
        ):
            line = with_fill(line, kit, chart, start, beats=1, stress=0)
    return line


def with_fill(line: Line, kit: Kit, chart: Chart, target: int, *, beats: int, stress: float) -> Line:
    """The drums with a fill in the `beats` before the step `target`, and a cymbal of that `stress` on it."""
    first = target - beats * chart.metre.beat_steps
    is_busy = (chart.energy[target] >= _BUSY_FILL_FROM or beats > 1) and not chart.metre.is_swung
    steps = np.arange(first, target, 1 if is_busy else 2)
    drums = np.take(kit.fill, np.arange(len(steps)) * len(kit.fill) // len(steps))
    is_kept = (line["step"] < first) | (line["step"] >= target) | (line["pitch"] == KICK)
    return merged(
        line_of(steps, 1, drums, np.linspace(*_FILL_STRESSES, len(steps))),
        line_of(target, 1, (KICK, kit.cymbal), stress),
        line[is_kept | (chart.accent[line["step"]] > 0)],
    )
