"""Finds faces, with a small network of our own that reads the backbone's feature maps. See docs/faces.md."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from cutscore.analysis.models.backbone import backbone_pass
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.core import Floats, Pixels

GRAPH = WEIGHTS / "faces.onnx"
STRIDE = 8
"""Pixels between the cells of the network's output."""
_LEAST_CONFIDENCE = 0.7  # Chosen on the valid split.
_MOST_OVERLAP = 0.3  # Intersection over union. Two boxes that share more show the same face.


def faces_in(picture: Pixels) -> Floats:
    """(faces, 5): the left, top, right and bottom of each face, as shares of an RGB picture, and its confidence.

    The surest face comes first. A face needs about 12 pixels of height to be found.
    """
    return faces_on(backbone_pass(picture).maps, picture.shape[:2])


def faces_on(maps: Sequence[Floats], shape: Sequence[int]) -> Floats:
    """`faces_in` a picture of `shape` (height, width), for a caller that has its feature maps already."""
    return distinct(boxes_of(_network()(*maps)[0], STRIDE, shape, _LEAST_CONFIDENCE))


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


def distinct(boxes: Floats) -> Floats:
    """Non-maximum suppression: the surest box of each face, surest first."""
    sizes = boxes[:, 2:4] - boxes[:, :2]
    kept = cv2.dnn.NMSBoxes(np.hstack([boxes[:, :2], sizes]).tolist(), boxes[:, 4].tolist(), 0, _MOST_OVERLAP)
    return boxes[list(kept)]


@cache
def _network() -> Network:
    return Network(GRAPH)
