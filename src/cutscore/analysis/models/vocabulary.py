"""A few hundred everyday things, with their embeddings: the names for what a picture shows, and a phrase's rivals."""

import re
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from cutscore.analysis.models.runtime import WEIGHTS
from cutscore.core import Floats

EMBEDDINGS = WEIGHTS / "vocabulary.safetensors"


@cache
def kinds() -> dict[str, list[str]]:
    """The things of each kind, under each word for that kind."""
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {word: _listed(members) for words, members in table.items() for word in _listed(words)}


@cache
def things() -> list[str]:
    return sorted({thing for members in kinds().values() for thing in members})


@cache
def thing_embeddings() -> Floats:
    """(things, 768)."""
    return safetensors.numpy.load_file(EMBEDDINGS)["things"].astype(np.float32)


def _listed(text: str) -> list[str]:
    return re.split(r",\s*", text.strip())
