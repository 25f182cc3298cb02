"""MobileNetV3, which says what a picture shows. Its graph is shipped; its weights are fetched once."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from cutscore.analysis.models.fetching import Published
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.core import Floats, Pixels, Progress, quiet

REPOSITORY = "timm/mobilenetv3_large_100.ra_in1k"
GRAPH = WEIGHTS / "mobilenetv3.onnx"
CLASSES, TEXTURES = 1000, 672 + 960
_REVISION = "96f46a1c52932f27492dff66c72378eb99b443a7"
_SHA256 = "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85"
_PUBLISHED = Published("the picture model", REPOSITORY, _REVISION, "model.safetensors", 22_058_321, _SHA256)
# The names of the classes are read from the configuration of another model, which is published under Apache 2.0.
_NAMES_SOURCE, _NAMES_REVISION = "microsoft/resnet-50", "34c2154c194f829b11125337b98c8f5f9965ff19"
_NAMES_SHA256 = "a1be0f56d516d0b55f9844ce0fbfe5fb359195cba6c6c102d41ae6c202c84d5e"
_NAMES = Published("the names of things, from", _NAMES_SOURCE, _NAMES_REVISION, "config.json", 69_556, _NAMES_SHA256)
_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_IMAGENET_SPREAD = np.array([0.229, 0.224, 0.225], np.float32) * 255


class ImageFeatures(NamedTuple):
    content: Floats
    """(1000,): ImageNet logits."""
    texture: Floats
    """(1632,): the mean of each channel in two earlier blocks, which keep the look that naming a thing discards."""


class BackbonePass(NamedTuple):
    features: ImageFeatures
    maps: list[Floats]
    """The feature maps at strides of 4, 8, 16 and 32 pixels, each (1, channels, rows, columns)."""


def backbone_pass(picture: Pixels) -> BackbonePass:
    """All that the network makes of an RGB picture shaped (height, width, 3)."""
    features, *maps = _network().outputs(pictures=imagenet_planes(picture)[None])
    return BackbonePass(ImageFeatures(*np.split(features[0], [CLASSES])), maps)


def image_features(picture: Pixels) -> ImageFeatures:
    """The features of an RGB picture shaped (height, width, 3)."""
    return backbone_pass(picture).features


def imagenet_planes(picture: Pixels) -> Floats:
    """(3, height, width): an RGB picture, normalised as networks that learnt from ImageNet expect."""
    return ((picture - _IMAGENET_MEAN) / _IMAGENET_SPREAD).transpose(2, 0, 1)


def fetch_backbone(progress: Progress = quiet) -> Path:
    """The file of published weights, downloaded unless an intact copy is in the models folder."""
    return _PUBLISHED.fetch(progress)


def backbone_weights() -> dict[str, Floats]:
    arrays = safetensors.numpy.load_file(fetch_backbone())
    return {name: array for name, array in arrays.items() if array.dtype == np.float32}


@cache
def class_names() -> list[str]:
    """The name of each of the logits in `content`. Each lists synonyms, such as "seashore, coast, seacoast"."""
    labels = json.loads(_NAMES.fetch().read_bytes())["id2label"]
    return [labels[str(number)] for number in range(len(labels))]


@cache
def _network() -> Network:
    return Network(GRAPH, backbone_weights())
