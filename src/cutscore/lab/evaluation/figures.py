"""A measured figure with its uncertainty."""

from collections.abc import Callable, Iterable, Sequence
from typing import SupportsFloat

import numpy as np
from pydantic import BaseModel

from cutscore.analysis.series import correlations
from cutscore.core import Floats, Progress

_RESAMPLES = 2000


class Figure(BaseModel, frozen=True):
    name: str
    value: float
    interval: tuple[float, float] | None = None
    """The 95% confidence interval, by resampling whole groups."""
    count: int


def gathered(trials: Sequence[Iterable[Figure]], stage: str, progress: Progress) -> list[Figure]:
    """The figures of trials that each do their work as they are read."""
    figures: list[Figure] = []
    for done, trial in enumerate(trials):
        progress(stage, done, len(trials))
        figures += trial
    return figures


def plain(name: str, value: SupportsFloat, count: int) -> Figure:
    """A count, an extreme or a control, for which an interval says nothing."""
    return Figure(name=name, value=float(f"{float(value):.4g}"), count=count)


def pooled(sums_and_counts: Floats) -> float:
    """The overall mean: a `statistic` for rows of a sum and the number of things summed."""
    total, count = sums_and_counts.sum(axis=0)
    return total / max(count, 1)


def rank_correlation(pairs: Floats) -> float:
    """Spearman's correlation: a `statistic` for rows of two values."""
    ranks = [sum(np.searchsorted(np.sort(each), each, side) for side in ("left", "right")) for each in pairs.T]
    return float(correlations(*np.array(ranks)))


def with_interval(
    name: str, values: Floats, groups: Sequence[str] | None = None, statistic: Callable[[Floats], float] = np.mean
) -> Figure:
    """`statistic` of `values`, which have a row for each item. Items of one group are not independent."""
    owners = np.arange(len(values)) if groups is None else np.array(groups)
    members = [np.flatnonzero(owners == group) for group in np.unique(owners)]
    if len(members) < 2:
        return plain(name, statistic(values), len(values))
    draws = np.random.default_rng(0).integers(len(members), size=(_RESAMPLES, len(members)))
    resampled = [statistic(values[np.concatenate([members[group] for group in draw])]) for draw in draws]
    low, high = np.nanpercentile(resampled, [2.5, 97.5]).round(4)
    return Figure(name=name, value=round(float(statistic(values)), 4), interval=(low, high), count=len(values))
