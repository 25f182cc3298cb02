"""The trained matcher: the paper's three networks, and two heads that give emotion."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from cutscore.analysis.footage.clip import CONTENT, MEAN_SPEED, rawness
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.models.siglip import WIDTH as EMBEDDING_WIDTH
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.core import CutscoreError, Floats

SHIPPED = WEIGHTS / "matcher"
# The columns that `with_embeddings` adds to picture features. Without them, MDNN goes by the rest.
EMBEDDING = slice(CONTENT.stop, CONTENT.stop + EMBEDDING_WIDTH)
IS_EMBEDDED = EMBEDDING.stop
PICTURE_WIDTH = IS_EMBEDDED + 1

_ROWS_A_CALL = 2048  # Keeps the networks' working memory small however long the footage is.


@dataclass(frozen=True)
class Matcher:
    """Every network maps rows to rows. A row is one 2 s segment."""

    mdnn: Network
    raw_shift: Network
    pdsm: Network
    pdcc: Network
    music_mood: Network
    image_mood: Network

    def pseudo_song(self, pictures: Floats) -> Floats:
        """The sound features that music for one clip would have, from its picture features, `with_embeddings` or not.

        Unedited footage has no cuts and is stiller than the music videos that taught MDNN, so it would get the calmest
        song. As far as a clip is unedited, its motion is raised by the mean gap between the two, it is given the cut
        rate that its speed suggests, and its pseudo song is moved by the gap that remains.
        """
        pictures = np.pad(pictures, ((0, 0), (0, PICTURE_WIDTH - pictures.shape[1])))
        causes = np.column_stack([np.ones(len(pictures)), pictures[:, [MEAN_SPEED, IS_EMBEDDED]]])
        shifts = self.raw_shift(rawness(pictures) * causes)
        seen, heard = np.hsplit(shifts, [pictures.shape[1]])
        return _by_rows(self.mdnn, pictures + seen) + heard

    def similarity(self, pseudo: Floats, music: Floats) -> Floats:
        """PDSM for each row: from 1 (another mood) through 2 (the same mood) to 3 (made for each other)."""
        return _by_rows(self.pdsm, pseudo, music)

    def continuity(self, earlier: Floats, later: Floats) -> Floats:
        """PDCC for each pair of rows of a pseudo song: from 1 to 3 (as two adjacent segments of a music video)."""
        return _by_rows(self.pdcc, earlier, later)


@cache
def load_matcher(folder: Path | None = None) -> Matcher:
    """The shipped matcher, or the one that `cutscore train matcher` wrote to `folder`."""
    files = [(folder or SHIPPED) / f"{field.name}.onnx" for field in fields(Matcher)]
    for file in files:
        if not file.is_file():
            raise CutscoreError(f"{file}: no such file; `cutscore train matcher` writes a matcher's folder")
    matcher = Matcher(*map(Network, files))
    if matcher.mdnn.output_width != len(SOUND_FEATURES):
        raise CutscoreError(f"{folder}: was trained for other features; run `cutscore train matcher` again")
    return matcher


def with_embeddings(pictures: Floats, embeddings: Floats) -> Floats:
    """Rows of picture features, each with the image-text model's embedding of a view like it."""
    return np.column_stack([pictures, embeddings, np.ones(len(pictures), np.float32)])


def _by_rows(network: Network, *inputs: Floats) -> Floats:
    inputs = tuple(np.broadcast_arrays(*inputs))
    starts = range(0, len(inputs[0]), _ROWS_A_CALL)
    return np.concatenate([network(*(rows[start : start + _ROWS_A_CALL] for rows in inputs)) for start in starts])
