"""Dividing clips into folds that never part two clips of one source video."""

from collections.abc import Sequence

import numpy as np

from cutscore.arrays import Ints


def grouped_folds(groups: Sequence[str], count: int, rng: np.random.Generator) -> Ints:
    """The fold of each item. Groups are dealt at random, largest first, to the fold that holds fewest."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = rng.permutation(len(sizes))
    fold_of, filled = np.zeros(len(sizes), int), np.zeros(count, int)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return fold_of[group_of]
