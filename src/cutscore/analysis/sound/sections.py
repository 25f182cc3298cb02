"""Sections and phrases. A section starts where the sound changes or a repeat begins, and most last eight bars."""

from itertools import pairwise

import numpy as np

from cutscore.analysis.series import span_means
from cutscore.analysis.sound.repeats import Bars
from cutscore.core import Floats, Ints

# Log odds that a section starts at a bar line, for each unit of each of `_signs`, and with none of them.
# They are a logistic regression on the pieces that `evaluate form` does not hold out.
_SIGN_ODDS = np.array([1.0, 0.4, 0.45, 1.05, 2.15, 0.85, 3.75])
_PLAIN_ODDS = -4.0
# The signs are fainter in many recordings, so their odds are lifted until one line in eight has the usual odds.
_USUAL_ODDS, _MOST_LIFT = 0.7, 1.6
_REACH = 4  # Bars on either side of a line that are compared.
# What a section costs if its bars are a multiple of eight, of four, of two or of none; and where bars are not counted.
_EIGHTS_COST, _FOURS_COST, _EVEN_COST, _ODD_COST, _FREE_COST = 0.0, 1.0, 2.0, 2.2, 1.0
_SHORTEST_SECONDS, _FEWEST_BARS = 6, 4
_PHRASE_SECONDS = 7.0  # A phrase is two, four or eight bars, whichever is nearest to this.
_SLOW_PHRASE_LEEWAY = 1.3  # But four are so usual that they may be this much longer again.


def section_bars(bars: Bars) -> Ints:
    """The bar at which each section starts, from 0 on, and then the number of bars."""
    if (count := len(bars)) < 2 * _FEWEST_BARS:
        return np.array([0, count])
    inner = _signs(bars, np.arange(1, count)) @ _SIGN_ODDS + _PLAIN_ODDS
    odds = np.pad(inner + np.clip(_USUAL_ODDS - np.percentile(inner, 88), 0, _MOST_LIFT), 1)
    best, came_from = np.zeros(count + 1), np.zeros(count + 1, int)
    for stop in range(1, count + 1):
        starts = np.arange(stop)
        length = stop - starts
        costs = np.select(
            [length % 8 == 0, length % 4 == 0, length % 2 == 0], [_EIGHTS_COST, _FOURS_COST, _EVEN_COST], _ODD_COST
        )
        costs[~bars.is_downbeat[:stop] | (starts == 0) | ~bars.is_downbeat[stop]] = _FREE_COST
        costs[(length < _FEWEST_BARS) | (bars.lines[stop] - bars.lines[:stop] < _SHORTEST_SECONDS)] = np.inf
        came_from[stop] = np.argmax(best[:stop] - costs)
        best[stop] = np.max(best[:stop] - costs) + odds[stop]
    edges = [count]
    while edges[-1]:
        edges.append(came_from[edges[-1]])
    return np.array(edges[::-1])


def phrase_bars(bars: Bars, edges: Ints) -> Ints:
    """The bar at which each phrase starts, for the sections between `edges`. Spare bars lengthen a section's last."""
    starts: list[int] = []
    for start, stop in pairwise(edges):
        seconds = np.median(np.diff(bars.lines[start : stop + 1]))
        step = 2 ** int(np.clip(np.round(np.log2(_PHRASE_SECONDS * _SLOW_PHRASE_LEEWAY / seconds)), 1, 3))
        # A song may open with silence or an upbeat, so its first section is counted back from the second.
        first = start if start else stop % step if stop < len(bars) else int(bars.is_downbeat.argmax())
        starts += [start, *(bar for bar in range(first, stop - step // 2, step) if bar > start + step // 2)]
    return np.array(starts)


def _signs(bars: Bars, lines: Ints) -> Floats:
    """(lines, signs): what suggests a new section at each of some lines. All are about 0 in an unchanging loop."""

    def change(values: Floats, reach: int) -> Floats:
        before = span_means(values, np.maximum(lines - reach, 0), lines)
        return np.sqrt(((span_means(values, lines, np.minimum(lines + reach, len(bars))) - before) ** 2).mean(axis=1))

    def oddness(numbers: Ints) -> Floats:
        """How far the decibels of some bars are from those that are usual around them."""
        around = bars.decibels.take(numbers[:, None] + [-2, -1, 1, 2], axis=0, mode="clip")
        return bars.decibels[numbers] - np.median(around, axis=1)

    tone = bars.decibels.mean(axis=1)
    ahead, behind = (bars.run_likeness(at[:, None], at, _REACH) for at in (lines, np.maximum(lines - _REACH, 0)))
    is_apart = (abs(lines[:, None] - lines) >= _REACH) & (np.minimum(lines[:, None], lines) >= _REACH)
    tone_changes = [np.log1p(change(tone, reach)) for reach in (1, _REACH)]
    crash = np.arcsinh(oddness(lines)[:, :2, -2:].mean(axis=(1, 2)))
    fill = np.log1p(oddness(lines - 1)[:, 4:].std(axis=(1, 2))) - np.log1p(oddness(lines)[:, 4:].std(axis=(1, 2)))
    repeat_starts, repeat_ends = (
        ((one - np.maximum(other, 0)) * is_apart).max(axis=1, initial=0)
        for one, other in ((ahead, behind), (behind, ahead))
    )
    return np.column_stack([*tone_changes, crash, fill, repeat_starts, repeat_ends, change(bars.likeness, _REACH)])
