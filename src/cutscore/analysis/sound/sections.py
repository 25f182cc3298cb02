"""Sections and phrases. A section starts where the sound changes or a repeat begins, and most last eight bars."""

from itertools import pairwise

import numpy as np

from cutscore.analysis.series import span_means
from cutscore.analysis.sound.repeats import Bars
from cutscore.core import Floats, Ints

# Log odds that a section starts at a bar line, for each unit of each of `_signs`, and with none of them.
_SIGN_ODDS = np.array([1.0, 1, 1, 1, 1, 1, 1, 1, 1])
_PLAIN_ODDS = -4.0
_REACH = 4  # Bars on either side of a line that are compared.
_REPEATS_SHARE = 0.4  # How far a line takes its odds from the same place in the repeats of its passage.
_LEAST_REPEAT = 0.3  # A likeness.
# What a section costs if its bars are a multiple of eight, of four, of two or of none; and where bars are not counted.
_EIGHTS_COST, _FOURS_COST, _EVEN_COST, _ODD_COST, _FREE_COST = 0.0, 1.0, 2.0, 2.2, 1.0
_SHORTEST_SECONDS, _FEWEST_BARS = 6, 4
_PHRASE_SECONDS = 7.0  # A phrase is two, four or eight bars, whichever is nearest to this.
_SLOW_PHRASE_LEEWAY = 1.3  # But four are so usual that they may be this much longer again.


def section_bars(bars: Bars) -> Ints:
    """The bar at which each section starts, from 0 on, and then the number of bars."""
    odds, count = _start_odds(bars), len(bars)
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


def _start_odds(bars: Bars) -> Floats:
    """The log odds that a section starts at each line."""
    inner = np.arange(1, len(bars))
    odds = _signs(bars, inner) @ _SIGN_ODDS + _PLAIN_ODDS
    around = np.maximum(inner - _REACH, 0)
    weights = np.maximum(bars.run_likeness(around[:, None], around, 2 * _REACH) - _LEAST_REPEAT, 0) + 1e-6 * np.eye(
        len(inner)
    )
    return np.pad(odds + _REPEATS_SHARE * (weights @ odds / weights.sum(axis=1) - odds), 1)


def _signs(bars: Bars, lines: Ints) -> Floats:
    """(lines, signs): what suggests a new section at each of some lines. All are about 0 in an unchanging loop."""

    def change(values: Floats, reach: int) -> Floats:
        before = span_means(values, np.maximum(lines - reach, 0), lines)
        return span_means(values, lines, np.minimum(lines + reach, len(bars))) - before

    tone, earlier = bars.decibels.mean(axis=1), np.maximum(lines - _REACH, 0)
    pattern = (bars.decibels - tone[:, None]).reshape(len(bars), -1)
    ahead, behind = (bars.run_likeness(first[:, None], first, _REACH) for first in (lines, earlier))
    is_apart = (abs(lines[:, None] - lines) >= _REACH) & (np.minimum(lines[:, None], lines) >= _REACH)
    cymbals = bars.decibels[:, :, -2:].mean(axis=2)
    crash = cymbals[lines, :2].mean(axis=1) - np.median(
        cymbals[np.minimum(lines[:, None] + [-2, -1, 1, 2], len(bars) - 1), :2].mean(axis=2), axis=1
    )
    return np.column_stack(
        [
            np.log1p(np.sqrt((change(tone, _REACH) ** 2).mean(axis=1))),
            np.log1p(np.sqrt((change(tone, 1) ** 2).mean(axis=1))),
            np.log1p(np.sqrt((change(pattern, 2) ** 2).mean(axis=1))),
            np.arcsinh(change(tone, 1).mean(axis=1)),
            np.arcsinh(crash),
            ((ahead - np.maximum(behind, 0)) * is_apart).max(axis=1, initial=0),
            ((behind - np.maximum(ahead, 0)) * is_apart).max(axis=1, initial=0),
            np.sqrt((change(bars.likeness, _REACH) ** 2).mean(axis=1)),
            change(bars.singing.mean(axis=1), 1),
        ]
    )
