"""Colour and motion of small RGB pictures."""

from typing import Any

import cv2
import numpy as np

from cutscore.arrays import Floats, Pixels

PICTURE_AREA = 224 * 224
"""Pixels in the pictures that are analysed: what MobileNetV3 was trained on."""

FLOW_AREA = 160 * 90
_SHORTEST_FLOW_SIDE = 32  # DIS fails on anything thinner.
_BAR_LEVEL = 18
_LAYOUT_SIZE = (8, 6)


def inside_bars(picture: Pixels) -> tuple[slice, slice]:
    """The rows and columns left without letterbox or pillarbox bars, which come in pairs and spare the middle."""
    lit = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) > _BAR_LEVEL

    def inner(share_lit: Floats) -> slice:
        used = share_lit > 0.02
        bar = min(int(used.argmax()), int(used[::-1].argmax()))
        return slice(bar, len(used) - bar) if bar < 0.36 * len(used) else slice(None)

    return inner(lit.mean(axis=1)), inner(lit.mean(axis=0))


def colour_theme(picture: Pixels) -> list[float]:
    """Lightness, contrast, saturation and warmth in CIELAB, each divided by 100."""
    lightness, red, yellow = cv2.split(cv2.cvtColor(picture[::2, ::2].astype(np.float32) / 255, cv2.COLOR_RGB2Lab))
    theme = np.mean(lightness), np.std(lightness), np.hypot(red, yellow).mean(), np.mean(red + yellow) / np.sqrt(2)
    return [float(value) / 100 for value in theme]


def layout(picture: Pixels) -> Floats:
    """The picture as a few patches of colour in 0..1, flattened: enough to tell one view from another."""
    return cv2.resize(picture, _LAYOUT_SIZE, interpolation=cv2.INTER_AREA).ravel().astype(np.float32) / 255


def small_grey(picture: Pixels) -> Any:
    """The picture at the size at which flow is taken."""
    height, width = picture.shape[:2]
    zoom = np.sqrt(FLOW_AREA / (width * height))
    size = [max(round(side * zoom), _SHORTEST_FLOW_SIDE) for side in (width, height)]
    return cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)


def flow_between(before: Pixels, after: Pixels) -> Floats:
    """Where each point of one `small_grey` went in the next, shaped (points, 2), in picture sizes (√area)."""
    tracker = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_ULTRAFAST)
    tracker.setFinestScale(1)
    flow = tracker.calc(before, after, None)[::2, ::2]  # type: ignore[call-overload]
    return flow.reshape(-1, 2) / np.sqrt(before.size, dtype=np.float32)


def motion(first: Pixels, second: Pixels, seconds: float) -> list[float]:
    """Speed of everything and of what moves against the camera, in picture sizes a second; and pixel change."""
    if seconds <= 0 or first.shape != second.shape:
        return [0.0, 0.0, 0.0]
    before, after = small_grey(first), small_grey(second)
    flow = flow_between(before, after) / seconds
    speeds = [float(np.hypot(*vectors.T).mean()) for vectors in (flow, flow - np.median(flow, axis=0))]
    return [*speeds, float(cv2.absdiff(before, after).mean()) / 255]
