"""MobileNetV3, which says what a picture shows. Its graph is shipped; its weights are fetched once."""

import hashlib
import logging
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from cutscore.arrays import Floats, Pixels
from cutscore.errors import CutscoreError
from cutscore.folders import models_folder
from cutscore.models.runtime import WEIGHTS, Network
from cutscore.outputs import make_folder

REPOSITORY = "timm/mobilenetv3_large_100.ra_in1k"
GRAPH = WEIGHTS / "mobilenetv3.onnx"
_FILE = "model.safetensors"
_SHA256 = "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85"
_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_IMAGENET_SPREAD = np.array([0.229, 0.224, 0.225], np.float32) * 255


def content_of(picture: Pixels) -> Floats:
    """The 1,000 ImageNet logits of an RGB picture shaped (height, width, 3)."""
    planes = ((picture - _IMAGENET_MEAN) / _IMAGENET_SPREAD).transpose(2, 0, 1)
    return _network()(planes[None])[0]


def fetch_backbone() -> Path:
    """The file of published weights, downloaded unless an intact copy is in the models folder."""
    file = models_folder() / REPOSITORY.split("/")[1] / _FILE
    if not _intact(file):
        _download(file)
        if not _intact(file):
            file.unlink()
            raise CutscoreError(f"{REPOSITORY}: the download is not the expected file (its SHA-256 differs)")
    return file


def backbone_weights() -> dict[str, Floats]:
    arrays = safetensors.numpy.load_file(fetch_backbone())
    return {name: array for name, array in arrays.items() if array.dtype == np.float32}


@cache
def _network() -> Network:
    return Network(GRAPH, backbone_weights())


def _intact(file: Path) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == _SHA256


def _download(file: Path) -> None:
    import huggingface_hub  # Slow to import, and needed once.

    make_folder(file.parent)
    file.unlink(missing_ok=True)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # Or each retry prints a line of its own.
    try:
        huggingface_hub.hf_hub_download(REPOSITORY, _FILE, local_dir=file.parent, token=False)
    except Exception as error:  # The hub passes on whatever its HTTP client raises.
        raise CutscoreError(
            f"cannot download the picture model {REPOSITORY} (22 MB, needed once) from huggingface.co. "
            f"Connect to the network and run this again, or put its {_FILE} in {file.parent}"
        ) from error
