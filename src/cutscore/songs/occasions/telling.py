"""Which occasion, and what kind of music, the text of `--about` names."""

import re
from itertools import pairwise

import numpy as np

from cutscore.analysis.models.text import text_embedding
from cutscore.songs.occasions.table import Row, best_cosines, table

_UNRELATED, _SAME = 0.62, 0.82  # Cosines of two text embeddings, between which a phrase counts more and more.
_MOST_WORDS = 40
_REFUSAL = re.compile(r"\b(?:no|not|nothing|never|without|avoid)\s+(?:too |very |any |so )?", re.IGNORECASE)


def rows_named(text: str) -> dict[Row, float]:
    """How surely, up to 1, the text names each row that it does. What it refuses, as in "no vocals", is negative."""
    clauses = [_REFUSAL.split(clause) for clause in re.split(r"[,;.]|\bbut\b", text)]
    wanted = _named([clause[0] for clause in clauses])
    refused = _named([part for clause in clauses for part in clause[1:]])
    return wanted | {row: -weight for row, weight in refused.items()}


def _named(clauses: list[str]) -> dict[Row, float]:
    """Each clause is read whole, word by word and in pairs of words."""
    words = [re.findall(r"[\w&'-]+", clause)[:_MOST_WORDS] for clause in clauses]
    pieces = {" ".join(piece) for own in words if own for piece in (own, *zip(own, strict=True), *pairwise(own))}
    if not pieces:
        return {}
    rows = [*table().occasions, *table().sounds]
    cosines = best_cosines(np.array([text_embedding(piece) for piece in sorted(pieces)]), rows, "said")
    nearest = cosines * (cosines == cosines.max(axis=1, keepdims=True))  # A word means one thing.
    weights = ((nearest.max(axis=0) - _UNRELATED) / (_SAME - _UNRELATED)).clip(0, 1)
    return {row: weight for row, weight in zip(rows, weights.tolist(), strict=True) if weight}
