"""The trained matcher: the paper's three networks, and two heads that give emotion."""

from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path

import numpy as np

from cutscore.analysis.footage.clip import MEAN_SPEED, rawness
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.models.siglip import WIDTH as EMBEDDING_WIDTH
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.core import CutscoreError, Floats, log

SHIPPED = WEIGHTS / "matcher"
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
        """The sound features that music for one clip's picture features would have.

        Unedited footage has no cuts and is stiller than the music videos that taught MDNN, so it would get the calmest
        song. As far as a clip is unedited, its motion is raised by the mean gap between the two, it is given the cut
        rate that its speed suggests, and its pseudo song is moved by the gap that remains.
        """
        shifts = self.raw_shift(rawness(pictures) * np.column_stack([np.ones(len(pictures)), pictures[:, MEAN_SPEED]]))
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
    if matcher.image_mood.input_width != EMBEDDING_WIDTH:
        advice = "run `cutscore train matcher` again to learn your own"
        log.warning("%s: its image mood head reads older features, so the shipped head is used; %s", folder, advice)
        return replace(matcher, image_mood=load_matcher().image_mood)
    return matcher


def _by_rows(network: Network, *inputs: Floats) -> Floats:
    inputs = tuple(np.broadcast_arrays(*inputs))
    starts = range(0, len(inputs[0]), _ROWS_A_CALL)
    return np.concatenate([network(*(rows[start : start + _ROWS_A_CALL] for rows in inputs)) for start in starts])
