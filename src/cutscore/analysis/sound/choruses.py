"""Which sections are the chorus or, where nobody sings, the main theme: the full, sung ones that come round again."""

import numpy as np

from cutscore.analysis.series import span_means
from cutscore.analysis.sound.repeats import Bars
from cutscore.core import Floats, Ints

# Log odds that a section is a chorus, for each unit of each of `_traits`.
_TRAIT_ODDS = np.array([1.0, 1, 1, 1, 1, 1, 1, 1])
_COMPARED_BARS = 8
_LEAST_REPEAT, _SURE_REPEAT = 0.25, 0.45  # Likenesses.
_MOST_SHORTFALL = 1.0  # A section is a chorus if its log odds are no further below the best.
_LEAST_LEAD = 0.5  # In a song whose best section leads its weakest by less, no part stands out.


def chorus_bars(bars: Bars, edges: Ints) -> Ints:
    """(choruses, 2): the bars at which each starts and stops, for the sections between `edges`. There may be none."""
    starts, lengths = edges[:-1], np.minimum(np.diff(edges), _COMPARED_BARS)
    repeats = _repeats(bars, starts, lengths)
    # A section shares the odds of those in which it comes again.
    shared = np.maximum.reduceat(repeats, starts, axis=1)
    np.fill_diagonal(shared, 1)
    odds = shared @ (_traits(bars, edges, repeats) @ _TRAIT_ODDS) / shared.sum(axis=1)
    comes_again = repeats.any(axis=1)
    if not comes_again.any() or (best := odds[comes_again].max()) - odds.min() < _LEAST_LEAD:
        return np.zeros((0, 2), int)
    is_chorus = comes_again & (odds > best - _MOST_SHORTFALL)
    return edges[np.flatnonzero(np.diff(is_chorus, prepend=False, append=False))].reshape(-1, 2)


def _repeats(bars: Bars, starts: Ints, lengths: Ints) -> Floats:
    """(sections, bars): how surely each section comes again from each bar, from 0 to 1."""
    others = np.arange(len(bars))
    likeness = bars.run_likeness(starts[:, None], others, lengths[:, None])
    sureness = np.interp(likeness, [_LEAST_REPEAT, _SURE_REPEAT], [0, 1])
    return sureness * (abs(others - starts[:, None]) >= _COMPARED_BARS)


def _traits(bars: Bars, edges: Ints, repeats: Floats) -> Floats:
    """(sections, traits)."""
    starts, stops = edges[:-1], edges[1:]
    tone = bars.decibels.mean(axis=1)
    fullness = tone[:, 1:].mean(axis=1)
    spread = np.subtract(*np.percentile(fullness, [85, 15])) + 2
    own = span_means(fullness, starts, stops)
    before = span_means(fullness, np.maximum(starts - 4, 0), np.maximum(starts, 1))
    middle = span_means(tone[:, 2:5].mean(axis=1), starts, stops)
    place = np.arange(len(bars)) / len(bars)
    times = np.maximum.reduceat(repeats, np.arange(0, len(bars), _COMPARED_BARS), axis=1).sum(axis=1)
    return np.column_stack(
        [
            np.clip((own - np.median(fullness)) / spread, -1, 1),
            np.clip((middle - np.median(tone[:, 2:5].mean(axis=1))) / spread, -1, 1),
            np.tanh((own - before) / spread * 2),
            span_means(bars.singing.mean(axis=1), starts, stops),
            np.minimum(times, 4) / 4,
            np.maximum(place[starts], (repeats * place).max(axis=1)),
            np.minimum(place[starts], 1 - (repeats * (1 - place)).max(axis=1)) < 0.15,
            np.log(np.minimum(stops - starts, 8) / 8),
        ]
    )
