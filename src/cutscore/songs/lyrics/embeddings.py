"""The text embeddings of songs' words, each worked out once and kept in the library."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing

import numpy as np

from cutscore.analysis.cache.store import Store
from cutscore.analysis.models.text import WIDTH, fetch_text_model, text_embedding
from cutscore.core import CutscoreError, Floats, Progress
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool

_MODEL = "all-MiniLM-L6-v2 1"
"""Raise the number whenever the same text would give another embedding."""
_STAGE = "Reading titles and lyrics"
_STEPS = 400  # No value of these unit vectors comes near 127 steps.
_NO_WORDS = bytes(WIDTH)
_TEXTS_A_TASK = 32


def key_of(text: str) -> str:
    """The key under which a text and its embedding are stored."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def stacked(vectors: Sequence[bytes | None]) -> Floats:
    """(songs, 384): embeddings from their stored form, with zeros for a song that has no words."""
    steps = np.frombuffer(b"".join(vector or _NO_WORDS for vector in vectors), np.int8)
    return steps.reshape(-1, WIDTH).astype(np.float32) / _STEPS


def embeddings_of(store: Store, texts: Sequence[str], progress: Progress) -> Floats:
    """(texts, 384): the embedding of each text. Those that the library lacks are worked out and kept."""
    query, distinct = "SELECT vector FROM texts WHERE key = ? AND model = ?", dict.fromkeys(filter(None, texts))
    vectors = {text: vector for text in distinct for (vector,) in store.run(query, key_of(text), _MODEL)}
    missing = [text for text in distinct if not vectors.get(text)]
    for done, text in enumerate(missing, 1):
        vectors |= (embedded := _embed([text]))
        _keep(store, embedded)
        progress(_STAGE, done, len(missing))
    return stacked([vectors.get(text) for text in texts])


def embed_catalogue(store: Store, pool: Pool, progress: Progress) -> None:
    """Work out every embedding that the catalogue lacks."""
    if not (total := store.run("SELECT count(*) FROM texts WHERE model IS NOT ?", _MODEL)[0][0]):
        return
    if pool is LOCAL:
        fetch_text_model(progress)
    done = 0
    with closing(pool.each(_embed, _unembedded(store))) as finished:
        for texts, future in finished:
            if isinstance(future.exception(), BrokenExecutor):
                raise CutscoreError("a worker crashed while reading lyrics; run this again, or pass --no-words")
            _keep(store, future.result())
            progress(_STAGE, done := done + len(texts), total)


def _unembedded(store: Store) -> Iterator[list[str]]:
    query, last = "SELECT key, text FROM texts WHERE key > ? AND model IS NOT ? ORDER BY key LIMIT ?", ""
    while rows := store.run(query, last, _MODEL, _TEXTS_A_TASK):
        yield [text for _, text in rows]
        last = rows[-1][0]


def _embed(texts: list[str]) -> dict[str, bytes]:
    return {text: (text_embedding(text) * _STEPS).round().clip(-127, 127).astype(np.int8).tobytes() for text in texts}


def _keep(store: Store, vectors: dict[str, bytes]) -> None:
    query = "INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?)"
    store.run_together((query, [key_of(text), _MODEL, vector, text]) for text, vector in vectors.items())
