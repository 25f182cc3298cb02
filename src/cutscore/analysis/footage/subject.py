"""What a picture is of: its faces, or else whatever stands out or moves against the camera."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from cutscore.core import Floats, Pixels

_MAP_SIDE = 32
_WHOLE_FACE = 0.2  # Of the picture's shorter side. A face that is less tall counts as part of one.
_CLEAR_MOTION = 0.05  # Picture sizes a second.


class Subject(NamedTuple):
    faces: float
    """How many, with a small one counted as part of one."""
    x: float
    y: float
    """Where the subject is, from 0 to 1, counted from the top left."""


def subject_of(picture: Pixels, flow: Floats | None, faces: Floats) -> Subject:
    """Find the subject of an RGB picture, given the `faces_in` it.

    `flow` is shaped (rows, columns, 2), in picture sizes a second.
    """
    height, width = picture.shape[:2]
    if len(faces):
        sides = (faces[:, 3] - faces[:, 1]) * height
        x, y = np.average((faces[:, :2] + faces[:, 2:4]) / 2, axis=0, weights=sides**2)
        counts = np.minimum(sides / (_WHOLE_FACE * min(width, height)), 1)
        return Subject(float(counts.sum()), float(x), float(y))
    interest = _standing_out(picture) + (0 if flow is None else 2 * _moving(flow))
    places = (np.arange(_MAP_SIDE) + 0.5) / _MAP_SIDE
    central = 1 - 0.8 * (places - 0.5) ** 2
    interest = cv2.GaussianBlur(interest, (0, 0), 2) * np.outer(central, central) + 1e-6
    row, column = np.unravel_index(interest.argmax(), interest.shape)
    # A picture with nothing that stands out is best cropped in the middle.
    doubt = float(np.clip(2.5 * interest.mean() / interest.max() - 0.9, 0, 1))
    return Subject(0, *(float(doubt / 2 + (1 - doubt) * places[place]) for place in (column, row)))


def _standing_out(picture: Pixels) -> Any:
    """How far each patch's colour is from the usual colour of its row: sky above ground is no subject."""
    patches = cv2.resize(picture, (_MAP_SIDE, _MAP_SIDE), interpolation=cv2.INTER_AREA)
    colours = cv2.cvtColor(patches.astype(np.float32) / 255, cv2.COLOR_RGB2Lab) * np.array([0.6, 1, 1], np.float32)
    distances = [np.linalg.norm(colours - np.median(colours, axis, keepdims=True), axis=2) for axis in (1, (0, 1))]
    return np.minimum(np.minimum(*distances) / 40, 1)


def _moving(flow: Floats) -> Any:
    against = np.linalg.norm(flow - np.median(flow, axis=(0, 1)), axis=2)
    patches = cv2.resize(against, (_MAP_SIDE, _MAP_SIDE), interpolation=cv2.INTER_AREA)
    return patches / max(float(np.max(patches)), 2 * _CLEAR_MOTION, 4 * float(np.median(against)))
