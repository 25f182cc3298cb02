"""Finds faces, with a small network of our own that reads the backbone's feature maps. See docs/faces.md."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from cutscore.analysis.models.backbone import backbone_pass
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.core import Floats, Pixels

GRAPH = WEIGHTS / "faces.onnx"
STRIDE = 8
"""Pixels between the cells of the network's output."""
_LEAST_CONFIDENCE = 0.8  # Chosen on the valid split, where nine boxes in ten are then right.
_SAME_FACE = 0.5  # Two boxes show one face if this share of the smaller lies in the other.


def faces_in(picture: Pixels) -> Floats:
    """(faces, 5): the left, top, right and bottom of each face, as shares of an RGB picture, and its confidence.

    The surest face comes first. A face needs about 12 pixels of height to be found.
    """
    return faces_on(backbone_pass(picture).maps, picture.shape[:2])


def faces_on(maps: Sequence[Floats], shape: Sequence[int]) -> Floats:
    """`faces_in` a picture of `shape` (height, width), for a caller that has its feature maps already."""
    boxes = boxes_of(_network()(*maps)[0], STRIDE, shape, _LEAST_CONFIDENCE)
    return merged(boxes[np.all(boxes[:, :2] < boxes[:, 2:4], axis=1)])  # One wholly outside the picture has no area.


def boxes_of(cells: Floats, stride: int, shape: Sequence[int], least_confidence: float) -> Floats:
    """(boxes, 5): the box that each confident cell sees, in the form of `faces_in`.

    `cells` is (5, rows, columns): confidence, x and y from the cell to the face's middle, and the logarithms of its
    width and height. Lengths are in cells.
    """
    rows, columns = np.nonzero(cells[0] >= least_confidence)
    seen = cells[:, rows, columns].T
    middles = np.column_stack([columns, rows]) + 0.5 + seen[:, 1:3]
    halves = np.exp(seen[:, 3:]) / 2
    corners = np.hstack([middles - halves, middles + halves]) * stride / np.tile(shape[::-1], 2)
    return np.column_stack([corners.clip(0, 1), seen[:, 0]]).astype(np.float32)


def merged(boxes: Floats) -> Floats:
    """One box for each face, surest first: the mean of the boxes that cells see of it, at their best confidence."""
    faces = []
    while len(boxes):
        surest, starts, stops = boxes[:, 4].argmax(), boxes[:, :2], boxes[:, 2:4]
        shared = np.minimum(stops, stops[surest]) - np.maximum(starts, starts[surest])
        areas = (stops - starts).prod(axis=1)
        is_same = shared.clip(0).prod(axis=1) >= _SAME_FACE * np.minimum(areas, areas[surest])
        faces.append([*np.average(boxes[is_same, :4], axis=0, weights=boxes[is_same, 4]), boxes[surest, 4]])
        boxes = boxes[~is_same]
    return np.array(faces, np.float32).reshape(-1, 5).clip(0, 1)  # Rounding can put a mean past the edge.


@cache
def _network() -> Network:
    return Network(GRAPH)
