"""Which occasion, and what kind of music, the text of `--about` names."""

import re
from itertools import pairwise

import numpy as np

from cutscore.analysis.models.text import text_embedding
from cutscore.songs.occasions.table import Row, phrase_embeddings, table

_UNRELATED, _SAME = 0.62, 0.82  # Cosines of two text embeddings, between which a phrase counts more and more.
_VERBATIM, _SURE = 0.95, 0.5  # A cosine, and a weight.
_THING = r"(?:(?!(?:and|but|or|with)\b)[\w&'-]+\b ?){1,3}"
_REFUSAL = re.compile(
    r"\b(?:(?:any|every)thing but|except(?: for)?|do(?:n['\u2019]?t| not) (?:want|like)|no|not|nothing|without|avoid) "
    rf"(?:too |very |any |so )?((?:{_THING})(?:(?:, {_THING})*,? ?n?or {_THING})?)",
    re.IGNORECASE,
)
"""A word of refusal, and what it refuses: a few words, or a list of such that ends with "or"."""


def rows_named(text: str) -> dict[Row, float]:
    """How surely, up to 1, the text names each row that it does. What it refuses, as in "no vocals", is negative."""
    wanted = _named(without_refusals(text))
    # Of two occasions the more telling stands: "in memory of grandpa" is no family gathering.
    most = max((row.telling for row, weight in wanted.items() if row.looks and weight >= _SURE), default=0)
    wanted = {row: weight for row, weight in wanted.items() if not row.looks or row.telling >= most}
    refused = _named(", ".join(_REFUSAL.findall(text)))
    return wanted | {row: -weight for row, weight in refused.items()}


def without_refusals(text: str) -> str:
    return _REFUSAL.sub(", ", text).strip(", ")


def _named(text: str) -> dict[Row, float]:
    """Each clause is read whole, in pairs of words and word by word. A word means one thing."""
    rows, named = [row for row in table().rows for _ in row.said], dict[Row, float]()
    phrases = np.concatenate([phrase_embeddings(row, "said") for row in table().rows if row.said])
    is_one_word = np.array([" " not in phrase for row in table().rows for phrase in row.said])
    for words in filter(None, (re.findall(r"[\w&'-]+", clause) for clause in re.split(r"[,;.]|\b(?:but|or)\b", text))):
        spoken_for = set[str]()  # As "rock" is, in "rock climbing".
        for piece in dict.fromkeys([tuple(words), *pairwise(words), *zip(words, strict=True)]):
            if len(piece) == 1 and piece[0] in spoken_for:
                continue
            cosines = phrases @ text_embedding(" ".join(piece))
            if len(piece) == 1 < len(words):
                cosines *= is_one_word  # The "house" of "our new house" is no house music.
            spoken_for.update(piece if cosines.max() > _VERBATIM else ())
            if (weight := min(float(cosines.max() - _UNRELATED) / (_SAME - _UNRELATED), 1)) > 0:
                row = rows[cosines.argmax()]
                named[row] = max(named.get(row, 0), weight)
    return named
