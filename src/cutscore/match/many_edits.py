"""The paper's edit for many songs at once, when only its costs are wanted. `edit.selection` defines it."""

from collections.abc import Sequence

import numpy as np

from cutscore.arrays import Floats, Ints
from cutscore.edit.selection import PairCost


def edit_costs(windows: Sequence[Floats], starts: Sequence[int], join_cost: PairCost) -> Floats:
    """Rows of each song's summed target cost, summed join cost, and number of joins.

    `windows[slot]` holds target costs shaped (segments from `starts[slot]` on, songs). `join_cost` must broadcast.
    """
    edges, songs = _run_edges(windows, starts), np.arange(windows[0].shape[1])
    sums, chosen = np.zeros((3, len(songs))), None
    for slot, (window, start) in enumerate(zip(windows, starts, strict=True)):
        segments, first, stop = start + np.arange(len(window))[:, None], edges[slot], edges[slot + 1]
        sides = [] if chosen is None else [join_cost(chosen, segments)]
        sides += [join_cost(segments, stop)] if slot + 1 < len(windows) else []
        joins = sum(sides, np.zeros_like(window)) / max(len(sides), 1)
        best = np.where((first <= segments) & (segments < stop), window + joins, np.inf).argmin(axis=0)
        had_choice, chosen = stop - first > 1, start + best
        sums += window[best, songs], joins[best, songs] * had_choice, had_choice
    return sums


def _run_edges(windows: Sequence[Floats], starts: Sequence[int]) -> list[Ints]:
    """For each slot, the first segment of each song's run; then the number of segments."""
    songs = np.arange(windows[0].shape[1])
    totals = {-1: np.zeros(len(songs), np.float32)}
    entries = []
    for window, start in zip(windows, starts, strict=True):
        total, reached = np.full(len(songs), np.inf, np.float32), {}
        entry = np.full(window.shape, start, np.int32)
        for place, costs in enumerate(window):
            arrival = totals.get(start + place - 1, np.inf)
            entry[place] = np.where(arrival <= total, start + place, entry[place - 1])
            total = reached[start + place] = np.minimum(arrival, total) + costs
        totals = reached
        entries.append(entry)
    edges: list[Ints] = [np.full(len(songs), max(totals) + 1)]
    for entry, start in zip(reversed(entries), reversed(starts), strict=True):
        edges.append(entry[edges[-1] - 1 - start, songs])
    return edges[::-1]
