"""The table of occasions and of words for music, with the embeddings of its phrases."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from cutscore.analysis.models.runtime import WEIGHTS
from cutscore.analysis.models.vocabulary import listed
from cutscore.core import Floats
from cutscore.request import Style

SHIPPED = WEIGHTS / "occasions.safetensors"


@dataclass(frozen=True)
class Row:
    """An occasion, or a word for music, with the music that it calls for. `table.toml` explains the fields."""

    name: str
    looks: tuple[str, ...] = ()
    said: tuple[str, ...] = ()
    calls_for: str = ""
    mood: tuple[float, ...] | None = None
    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()
    telling: float = 1
    style: Style | None = None


class Table(NamedTuple):
    occasions: list[Row]
    everyday: Row
    """What is no occasion in particular."""
    sounds: list[Row]

    @property
    def rows(self) -> list[Row]:
        return [*self.occasions, self.everyday, *self.sounds]


@cache
def table() -> Table:
    parts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    occasions, sounds = ([_row(*each) for each in parts[part].items()] for part in ("occasions", "sounds"))
    return Table(occasions, _row("everyday", parts["everyday"]), sounds)


def phrase_embeddings(row: Row, field: str) -> Floats:
    """Those of the row's phrases in `field`, which is "looks" or "said"."""
    return np.array([_embeddings()[f"{field} {phrase}"] for phrase in getattr(row, field)], np.float32)


def best_cosines(embeddings: Floats, rows: list[Row], field: str) -> Floats:
    """(embeddings, rows): the cosine with the nearest of each row's phrases in `field`."""
    return np.column_stack([(embeddings @ phrase_embeddings(row, field).T).max(axis=1) for row in rows])


@cache
def _embeddings() -> dict[str, Floats]:
    return safetensors.numpy.load_file(SHIPPED)


def _row(name: str, fields: dict[str, Any]) -> Row:
    fields = fields | {key: listed(fields[key]) for key in ("looks", "said", "likes", "dislikes") if key in fields}
    fields |= {key: tuple(each) for key, each in fields.items() if isinstance(each, list)}
    return Row(name, **fields)
