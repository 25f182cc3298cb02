"""From the log odds that each segment shows something, to the ranges that do, and to those that surely do not."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cutscore.analysis.footage.sampling import Sampling
from cutscore.core import Floats, TimeRange

_DOUBTFUL = -1.5  # Log odds. From here up a view may well show a thing, and does if it runs on from one that shows it.
_NEIGHBOURS_SAY, _LEAST_ODDS = 0.3, -3  # One odd frame is a fluke; the floor lets a plain but brief sighting stand.
_REACH_SECONDS = 0.5  # How far a frame pair that shows a thing vouches for what lies towards one that does not.
_RECURRING_SECONDS = 30  # What was seen in a take may be there this much earlier or later, in part or unsampled.


@dataclass(frozen=True)
class Match:
    """An uncut range that shows what was asked for."""

    range: TimeRange[Path]
    odds: float
    """The log odds at its best frame."""
    best_time: float

    @property
    def chance(self) -> float:
        return 1 / (1 + math.exp(-self.odds))


def matches_in(path: Path, sampling: Sampling, odds: Floats) -> Iterator[Match]:
    """The ranges of a clip that probably show the thing, in order."""
    floored, is_joined = odds.clip(_LEAST_ODDS), np.diff(sampling.takes) == 0
    before = np.append(floored[0], np.where(is_joined, floored[:-1], floored[1:]))
    after = np.append(np.where(is_joined, floored[1:], floored[:-1]), floored[-1])
    borne_out = np.minimum(odds, (1 - _NEIGHBOURS_SAY) * odds + _NEIGHBOURS_SAY * (before + after) / 2)
    for start, end in sampling.ranges_where(odds > _DOUBTFUL, _REACH_SECONDS):
        segments = sampling.segments_in(start, end)
        best = segments[borne_out[segments].argmax()]
        if borne_out[best] > 0 and start <= sampling.times[best] + 1e-3 < end:  # Not a take that was never sampled.
            yield Match(TimeRange(start, end, path), float(borne_out[best]), float(sampling.times[best]))


def clear_ranges(path: Path, sampling: Sampling, odds: Floats) -> list[TimeRange[Path]]:
    """The ranges of a clip that lie between frame pairs without the thing, and well away from any with it."""
    is_clear, times, takes = odds < _DOUBTFUL, sampling.times, sampling.takes
    for seen in np.flatnonzero(odds > 0):
        near = slice(*np.searchsorted(times, times[seen] + np.array([-1, 1]) * _RECURRING_SECONDS))
        is_clear[near] &= takes[near] != takes[seen]
    return [TimeRange(start, end, path) for start, end in sampling.ranges_where(is_clear, 0)]
