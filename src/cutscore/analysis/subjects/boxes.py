"""Boxes: left, top, right and bottom along the last axis, as shares of the picture."""

import numpy as np

from cutscore.core import Floats


def centres(boxes: Floats) -> Floats:
    return (boxes[..., :2] + boxes[..., 2:4]) / 2


def sides(boxes: Floats) -> Floats:
    """Width and height."""
    return boxes[..., 2:4] - boxes[..., :2]


def areas(boxes: Floats) -> Floats:
    return sides(boxes).prod(axis=-1)


def boxes_around(middles: Floats, lengths: Floats) -> Floats:
    return np.concatenate([middles - lengths / 2, middles + lengths / 2], axis=-1)


def scaled(boxes: Floats, factor: float) -> Floats:
    """The boxes, larger or smaller about their centres."""
    return boxes_around(centres(boxes), sides(boxes) * factor)


def shared_areas(first: Floats, second: Floats) -> Floats:
    lengths = np.minimum(first[..., 2:4], second[..., 2:4]) - np.maximum(first[..., :2], second[..., :2])
    return lengths.clip(0).prod(axis=-1)


def overlaps(first: Floats, second: Floats) -> Floats:
    """Intersection over union."""
    shared = shared_areas(first, second)
    return shared / (areas(first) + areas(second) - shared + 1e-9)
