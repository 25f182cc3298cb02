"""Cross-validation: folds that never part two items of one source, and the paper's measure of a ranking."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cutscore.core import Flags, Floats, Ints


def grouped_folds(groups: Sequence[str], count: int, rng: np.random.Generator) -> Ints:
    """The fold of each item. Groups are dealt at random, largest first, to the fold that holds fewest."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = rng.permutation(len(sizes))
    fold_of, filled = np.zeros(len(sizes), int), np.zeros(count, int)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return fold_of[group_of]


def held_out_in_turn(groups: Sequence[str], folds: int, repeats: int, rng: np.random.Generator) -> Iterator[Flags]:
    """A mask of the items of each fold in turn. Each repeat deals the folds afresh."""
    for _ in range(repeats):
        fold = grouped_folds(groups, folds, rng)
        yield from (fold == each for each in np.unique(fold))


def ranking_accuracy(ratings: Floats, groups: Sequence[str] | NDArray[np.str_]) -> Floats:
    """For each video, 1 − (rank − 1) / (songs + 1) of its own music: the diagonal of `ratings` (videos, songs).

    The music of other clips of the same source video is not ranked, and a tie counts as half a place.
    """
    rivals = np.array(groups)[:, None] != np.array(groups)
    own = np.diag(ratings)[:, None]
    ahead = (((ratings > own) + (ratings == own) / 2) * rivals).sum(axis=1)
    return 1 - ahead / (rivals.sum(axis=1) + 2)
