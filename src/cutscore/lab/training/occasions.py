"""Embedding the phrases of the table of occasions."""

from pathlib import Path

import numpy as np
import safetensors.numpy

from cutscore.analysis.models.siglip import phrase_embedding, prepare_for_phrases
from cutscore.analysis.models.text import fetch_text_model, text_embedding
from cutscore.core import Progress
from cutscore.core.outputs import check_writable, make_folder, written_whole
from cutscore.request.jobs import TrainRequest
from cutscore.songs.occasions.table import SHIPPED, table

_EMBEDDERS = {"looks": phrase_embedding, "said": text_embedding}


def train_occasions(request: TrainRequest, progress: Progress) -> list[Path]:
    """It reads nothing of the data folder."""
    make_folder(request.output)
    check_writable(file := request.output / SHIPPED.name, inputs=[], overwrite=request.overwrite)
    prepare_for_phrases(progress)
    fetch_text_model(progress)
    phrases = [(field, phrase) for field in _EMBEDDERS for row in table().rows for phrase in getattr(row, field)]
    embeddings = {}
    for done, (field, phrase) in enumerate(phrases, 1):
        embeddings[f"{field} {phrase}"] = _EMBEDDERS[field](phrase).astype(np.float16)
        progress("Reading phrases", done, len(phrases))
    with written_whole(file) as draft:
        draft.write_bytes(safetensors.numpy.save(embeddings))
    return [file]
