"""SigLIP (Zhai et al. 2023), the image-text model: it places a picture near the phrases that describe it.

Its two graphs are shipped. Its weights are fetched once, and quantised into a file for each graph.
"""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import cv2
import numpy as np

from cutscore.analysis.models.converted import Converted, Weights
from cutscore.analysis.models.fetching import Published
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.series import unit_rows
from cutscore.core import Floats, Pixels, Progress

WIDTH, LAYERS = 768, 12
SIDE, PATCH_SIDE, TOKENS = 224, 16, 64
PICTURE_GRAPH, PHRASE_GRAPH = WEIGHTS / "siglip.picture.onnx", WEIGHTS / "siglip.phrase.onnx"

_REPOSITORY, _REVISION = "google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
_WEIGHTS_SHA256 = "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"
_TOKENIZER_SHA256 = "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920"
_WEIGHTS = Published("the image-text model", _REPOSITORY, _REVISION, "model.safetensors", 812_672_320, _WEIGHTS_SHA256)
_TOKENIZER = Published(
    "the image-text model's tokenizer", _REPOSITORY, _REVISION, "tokenizer.json", 2_399_357, _TOKENIZER_SHA256
)
_END_TOKEN = 1  # It also pads.
_STEPS = 63  # Seven bits: on processors without VNNI, sums of eight-bit products overflow.


def picture_embedding(picture: Pixels) -> Floats:
    """(768,): a unit vector for an RGB picture of any shape, which is squeezed square as it was in training."""
    square = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) / 127.5 - 1
    across = SIDE // PATCH_SIDE
    patches = square.reshape(across, PATCH_SIDE, across, PATCH_SIDE, 3).transpose(0, 2, 4, 1, 3)
    return unit_rows(_picture_tower()(patches.reshape(1, across**2, -1)).ravel())


def phrase_embedding(phrase: str) -> Floats:
    """(768,): a unit vector for an English phrase, of which about fifty words are read."""
    tokenizer, tower = _phrase_tower()
    tokens = tokenizer.encode(phrase).ids[: TOKENS - 1]
    return unit_rows(tower(np.array([tokens + [_END_TOKEN] * (TOKENS - len(tokens))])).ravel())


def prepare_for_pictures(progress: Progress) -> None:
    """Fetch all of the model, so that phrases too work offline afterwards."""
    PICTURE_WEIGHTS.prepare(progress)
    _TOKENIZER.fetch(progress)


def prepare_for_phrases(progress: Progress) -> None:
    PHRASE_WEIGHTS.prepare(progress)
    _TOKENIZER.fetch(progress)


def _quantised(tower: str, published: Mapping[str, Floats]) -> Weights:
    """One tower's weights. Each matrix is stored as (inputs, outputs) in whole steps, with a step for each output."""
    weights: Weights = {}
    for key in published:
        if (name := key.removeprefix(f"{tower}.")) == key:
            continue
        array, name = published[key], name.replace("in_proj_", "in_proj.")
        if array.ndim == 1 or name.endswith(("position_embedding.weight", "probe")):
            weights[name] = array
            continue
        rows = array.reshape(len(array), -1)
        steps = abs(rows).max(axis=1) / _STEPS
        whole = np.rint(rows / steps[:, None]).astype(np.int8)
        weights[name] = whole if "token_embedding" in name else np.ascontiguousarray(whole.T)
        weights[name.replace(".weight", ".step")] = steps
    return weights


PICTURE_WEIGHTS = Converted(_WEIGHTS, "picture-1.safetensors", partial(_quantised, "vision_model"))
PHRASE_WEIGHTS = Converted(_WEIGHTS, "phrase-1.safetensors", partial(_quantised, "text_model"))


@cache
def _picture_tower() -> Network:
    return Network(PICTURE_GRAPH, PICTURE_WEIGHTS.load())


@cache
def _phrase_tower() -> tuple[Any, Network]:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(_TOKENIZER.fetch())).compile(), Network(PHRASE_GRAPH, PHRASE_WEIGHTS.load())
