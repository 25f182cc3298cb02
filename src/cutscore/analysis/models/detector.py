"""DETR (Carion et al. 2020), which finds people, animals and vehicles. Its graph is shipped; its weights are fetched."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutscore.analysis.models.converted import Converted, Weights
from cutscore.analysis.models.fetching import Published
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.core import Floats, Pixels

GRAPH = WEIGHTS / "detr.onnx"
DETECTOR_AREA = 448 * 252
"""Pixels in a picture for the detector. Its time grows in step with them."""
WIDTH = 256
"""Of a token in the transformer."""
BACKBONE = "model.backbone.conv_encoder.model."

VEHICLES = {2: "bicycle", 3: "car", 4: "motorcycle", 5: "airplane", 6: "bus", 7: "train", 8: "truck", 9: "boat"}
ANIMALS = {16: "bird", 17: "cat", 18: "dog", 19: "horse", 20: "sheep", 21: "cow", 22: "elephant", 23: "bear"}
ANIMALS |= {24: "zebra", 25: "giraffe"}
PERSON = 1
"""These three go by COCO's class numbers."""

_PUBLISHED = Published(
    "the subject detector",
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "model.safetensors",
    166_587_896,
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
)
_STRIDE = 32  # Pixels to a token.
_MOST_CODE = 63  # Seven bits: without VNNI, a processor adds pairs of products in 16 bits, which eight would overflow.
_NORM_EPSILON = 1e-5
_LEAST_CONFIDENCE = 0.3


def things_in(picture: Pixels) -> Floats:
    """(things, 6) for an RGB picture: left, top, right and bottom as shares of it, confidence, and class number.

    Confidence is that the thing is of its kind, so that doubt between a dog and a bear does not lower it.
    """
    chances, boxes = _network().outputs(**detector_inputs(picture))
    kinds = [np.array(list(numbers)) for numbers in ([PERSON], ANIMALS, VEHICLES)]
    of_kind = np.array([chances[:, numbers].sum(axis=1) for numbers in kinds])
    likeliest = np.array([numbers[chances[:, numbers].argmax(axis=1)] for numbers in kinds])
    classes = np.choose(of_kind.argmax(axis=0), likeliest)
    centres, halves = boxes[:, :2], boxes[:, 2:] / 2
    corners = np.hstack([centres - halves, centres + halves]).clip(0, 1)
    things = np.column_stack([corners, of_kind.max(axis=0), classes])
    return things[things[:, 4] >= _LEAST_CONFIDENCE]


def detector_inputs(picture: Pixels) -> dict[str, NDArray[Any]]:
    """The picture, and the sines and cosines that tell each of its tokens where it lies."""
    rows, columns = (-(-side // _STRIDE) for side in picture.shape[:2])
    periods = 10_000 ** np.linspace(0, 1, WIDTH // 4, endpoint=False)
    halves = []
    for places, count in zip(np.indices((rows, columns)), (rows, columns), strict=True):
        angles = 2 * np.pi * (places.reshape(-1, 1) + 1) / count / periods
        halves.append(np.dstack([np.sin(angles), np.cos(angles)]).reshape(len(angles), -1))
    return {"picture": np.ascontiguousarray(picture[None]), "places": np.hstack(halves, dtype=np.float32)}


def _converted(published: Mapping[str, NDArray[Any]]) -> Weights:
    """Each convolution with its batch norm folded in, and it and the wide dense layers as whole numbers."""
    weights: Weights = {}
    for name in published:
        layer, _, part = name.rpartition(".")
        if not name.startswith(BACKBONE):
            array = published[name]
            if part == "weight" and layer.endswith(("fc1", "fc2")):
                codes, weights[f"{layer}.scale"] = _quantised(array)
                array = codes.T
            weights[name] = array
        elif part == "weight" and (kernel := published[name]).ndim == 4:
            norm = BACKBONE + layer.removeprefix(BACKBONE).replace("conv", "bn").replace("downsample.0", "downsample.1")
            gain = published[f"{norm}.weight"] / np.sqrt(published[f"{norm}.running_var"] + _NORM_EPSILON)
            weights[name], weights[f"{layer}.scale"] = _quantised(kernel * gain[:, None, None, None])
            weights[f"{layer}.bias"] = published[f"{norm}.bias"] - gain * published[f"{norm}.running_mean"]
    return weights


def _quantised(array: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Codes, and for each output channel the size of one step."""
    peaks = abs(array).reshape(len(array), -1).max(axis=1)
    steps = np.maximum(peaks, 1e-4 * peaks.max()) / _MOST_CODE  # A dead channel's bias must still fit 32 bits.
    codes = np.round(array.T / steps).T
    return codes.astype(np.int8), steps


DETECTOR = Converted(_PUBLISHED, "quantised-1.safetensors", _converted)


@cache
def _network() -> Network:
    return Network(GRAPH, DETECTOR.load())
