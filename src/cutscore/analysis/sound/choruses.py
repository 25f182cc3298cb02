"""Which sections are the chorus or, where nobody sings, the main theme: the full, sung ones that come round again."""

import numpy as np

from cutscore.analysis.series import span_means
from cutscore.analysis.sound.repeats import Bars
from cutscore.analysis.sound.singing import SUNG_CHANCE
from cutscore.core import Floats, Ints

# Log odds that a section is a chorus, for each unit of each of `_traits`. They are a logistic regression on the
# pieces that `evaluate form` does not hold out, but for the last, which is a judgement: few of those have a voice.
_TRAIT_ODDS = np.array([1.45, 0.8, 0.3, 2.4, -1.4, -0.7, 1.5])
_COMPARED_BARS = 8
_ABOVE_THE_BASS, _VOICE_BANDS = slice(1, None), slice(2, 5)  # Of the eight wide bands.
_LEAST_SPREAD_DB = 2
_OPENING_SHARE = 0.15  # Of a song. What is first heard there is mostly an intro or a verse.
_REPEAT_SHARES = np.array([0.48, 0.75])  # Of the song's closest repeat: the faintest that counts, and a sure one.
_LEAST_CLOSEST = 0.55  # A likeness. Players never repeat themselves as exactly as machines do.
_MOST_SHORTFALL = 0.7  # A section is a chorus if its log odds are no further below the best.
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
    best = odds[comes_again].max(initial=-np.inf)
    if best < max(odds.min() + _LEAST_LEAD, odds.max() - _MOST_SHORTFALL):
        return np.zeros((0, 2), int)
    is_chorus = comes_again & (odds > best - _MOST_SHORTFALL)
    return edges[np.flatnonzero(np.diff(is_chorus, prepend=False, append=False))].reshape(-1, 2)


def _repeats(bars: Bars, starts: Ints, lengths: Ints) -> Floats:
    """(sections, bars): how surely each section comes again from each bar, from 0 to 1."""
    others = np.arange(len(bars))
    is_apart = abs(others - starts[:, None]) >= _COMPARED_BARS
    likeness = bars.run_likeness(starts[:, None], others, lengths[:, None]) * is_apart
    return np.interp(likeness, _REPEAT_SHARES * likeness.max(initial=_LEAST_CLOSEST), [0, 1])


def _traits(bars: Bars, edges: Ints, repeats: Floats) -> Floats:
    """(sections, traits): what suggests that each is a chorus."""
    starts, stops = edges[:-1], edges[1:]
    tone, place = bars.decibels.mean(axis=1), np.arange(len(bars)) / len(bars)
    levels = np.column_stack([tone[:, _ABOVE_THE_BASS].mean(axis=1), tone[:, _VOICE_BANDS].mean(axis=1)])
    spread = np.subtract(*np.percentile(levels[:, 0], [85, 15])) + _LEAST_SPREAD_DB
    fullness = np.clip((span_means(levels, starts, stops) - np.median(levels, axis=0)) / spread, -1, 1)
    times = np.maximum.reduceat(repeats, np.arange(0, len(bars), _COMPARED_BARS), axis=1).sum(axis=1)
    last_heard = np.maximum(place[starts], (repeats * place).max(axis=1))
    first_heard = np.minimum(place[starts], 1 - (repeats * (1 - place)).max(axis=1))
    is_sung = np.minimum(span_means(bars.singing.mean(axis=1), starts, stops) / SUNG_CHANCE, 1)
    shortness = np.log(np.maximum(_COMPARED_BARS / (stops - starts), 1))
    return np.column_stack(
        [fullness, np.minimum(times, 4), last_heard, first_heard < _OPENING_SHARE, shortness, is_sung]
    )
