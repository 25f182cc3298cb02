"""MiniLM, which turns English text into a text embedding. Nothing is fetched or loaded until it is called."""

from functools import cache, partial
from typing import Any

import numpy as np

from cutscore.analysis.models.fetching import Published
from cutscore.analysis.models.runtime import Network
from cutscore.core import Floats, Progress

WIDTH = 384
_published = partial(Published, "the text model", "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
_GRAPH_SHA256 = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
_GRAPH = _published("onnx/model_quantized.onnx", 22_972_370, _GRAPH_SHA256)
_TOKENIZER = _published("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0")
_TOKENS_A_PASSAGE, _MOST_PASSAGES = 126, 4  # With its two marks, a passage is as long as those it was trained on.
_MOST_CHARACTERS = 10 * _TOKENS_A_PASSAGE * _MOST_PASSAGES


def fetch_text_model(progress: Progress) -> None:
    _TOKENIZER.fetch(progress)
    _GRAPH.fetch(progress)


def text_embedding(text: str) -> Floats:
    """(384,): a unit vector along the mean state of the tokens of the text's first few passages."""
    tokenizer, encoder = _loaded()
    opening, *tokens, closing = tokenizer.encode(text[:_MOST_CHARACTERS]).ids
    starts = range(0, max(len(tokens), 1), _TOKENS_A_PASSAGE)[:_MOST_PASSAGES]
    passages = (np.array([[opening, *tokens[start : start + _TOKENS_A_PASSAGE], closing]]) for start in starts)
    # One passage at a time: the graph is quantised by batch, so other passages would change a result.
    states = [encoder(ids, np.ones_like(ids), np.zeros_like(ids))[0] for ids in passages]  # With mask and type ids.
    total = np.concatenate(states).sum(axis=0)
    return total / np.linalg.norm(total)


@cache
def _loaded() -> tuple[Any, Network]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(_TOKENIZER.fetch()))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile(), Network(_GRAPH.fetch())
