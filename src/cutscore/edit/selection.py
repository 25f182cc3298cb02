"""The paper's editor: align footage with music, then keep one footage segment for each slot of the music."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutscore.arrays import Floats, Ints
from cutscore.edit.dtw import align

PairCost = Callable[[Ints, Ints], Floats]


@dataclass(frozen=True)
class Selection:
    segments: Ints
    """For each slot, its footage segment. They only ever go forward."""
    target_cost: float
    """The mean over all slots."""
    join_costs: Floats
    """The concatenation cost of each slot that had a choice. Diagonal steps pay none."""


def select_segments(weights: Floats, slots: int, *, target_cost: PairCost, join_cost: PairCost) -> Selection:
    """Choose `slots` of the segments, which `weights` gives a share of the story each.

    `target_cost(segments, slots)` is 1 / PDSM, and `join_cost(earlier, later)` is 1 / PDCC.
    """
    starts, stops = story_windows(weights, slots)
    pairs = np.concatenate([np.arange(*window) for window in zip(starts, stops, strict=True)])
    sizes = stops - starts
    distances = np.split(target_cost(pairs, np.repeat(np.arange(slots), sizes)), np.cumsum(sizes)[:-1])
    edges = [*align(distances, starts.tolist())[1], len(weights)]

    chosen: list[int] = []
    targets, joins = [], []
    for slot in range(slots):
        run = np.arange(edges[slot], edges[slot + 1])
        target, best = distances[slot][run - starts[slot]], 0
        if len(run) > 1:
            sides = [join_cost(np.full_like(run, chosen[-1]), run)] if chosen else []
            sides += [join_cost(run, np.full_like(run, edges[slot + 1]))] if slot + 1 < slots else []
            join = np.mean(sides, axis=0) if sides else np.zeros(len(run))
            best = int(np.argmin(target + join))
            joins.append(join[best])
        chosen.append(run[best])
        targets.append(target[best])
    return Selection(np.array(chosen), float(np.mean(targets)), np.array(joins))


def story_windows(weights: Floats, slots: int) -> tuple[Ints, Ints]:
    """The segments open to each slot: its own share of the story and its neighbours'.

    Unbounded, the warping gives nearly all the footage to whichever music segment suits anything, and the edit is
    one unbroken minute from elsewhere.
    """
    progress = np.cumsum(weights) / weights.sum()
    order = np.arange(slots + 1)
    shares = np.searchsorted(progress, order / slots)
    spare = np.maximum.accumulate((shares - order).clip(0, len(weights) - slots))  # Leaves each slot a segment.
    edges = order + spare
    edges[0], edges[-1] = 0, len(weights)
    return edges[np.maximum(order[:-1] - 1, 0)], edges[np.minimum(order[1:] + 1, slots)]
