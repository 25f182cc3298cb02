"""The image-text model's embeddings of a clip: one for each distinct view, however long the clip dwells on it."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutscore.analysis.footage.clip import ClipAnalysis
from cutscore.analysis.footage.picture import inside_bars
from cutscore.analysis.footage.sampling import Sampling
from cutscore.analysis.footage.story import Story
from cutscore.analysis.models.siglip import SIDE, picture_embedding
from cutscore.analysis.segments import segment_edges
from cutscore.analysis.series import centred_rows
from cutscore.core import Floats, Ints, MediaError, Pixels, TimeRange
from cutscore.media.photos import is_photo, photo_facts, photo_pixels
from cutscore.media.pictures import size_with_area
from cutscore.media.skim import skim
from cutscore.media.video import opened_video

PICTURE_AREA = 2 * SIDE**2
"""Pixels to decode for the model, so that neither side of a wide picture has to be enlarged."""

_SAME_CONTENT = 0.9  # Correlation of two segments' image features.
_SAME_LAYOUT = 0.2  # The most by which any patch differs: more is something that has come or gone.
_REMEMBERED_VIEWS = 64  # Keeps the work linear in the length of the clip.
_STAND_IN_SECONDS = 64  # As far as the skim of one span reaches.
_INSTANT = Fraction(1, 1000)


@dataclass(frozen=True)
class ViewFacts:
    """A clip's `Sampling`, and the number of each segment's view. As facts they load faster than arrays would."""

    times: list[float]
    cuts: list[float]
    duration: Fraction
    views: list[int]


@dataclass(frozen=True)
class ClipEmbeddings:
    facts: ViewFacts
    embeddings: Floats
    """(distinct views, 768)."""

    @property
    def view_times(self) -> list[float]:
        """When each distinct view was embedded."""
        return [self.facts.times[first] for first in np.unique(self.facts.views, return_index=True)[1].tolist()]

    @property
    def sampling(self) -> Sampling:
        return Sampling(np.array(self.facts.times), np.array(self.facts.cuts), self.facts.duration)


@dataclass(frozen=True)
class FrameEmbedding:
    facts: None
    embedding: Floats


class Views(NamedTuple):
    """A few segments of a story that stand for it, with their embeddings."""

    segments: Ints
    embeddings: Floats

    def nearest(self, story: Story) -> Floats:
        """For every segment of the story, the embedding of the view that it is most like."""
        return self.embeddings[(story.content @ story.content[self.segments].T).argmax(axis=1)]


def first_of_view(clip: ClipAnalysis) -> Ints:
    """For each segment, the earlier one that has the same view, or else itself."""
    content, layouts = centred_rows(clip.content), clip.layouts.astype(np.float32)
    firsts, distinct = np.arange(len(content)), [0]
    for segment in range(1, len(content)):
        known = distinct[-_REMEMBERED_VIEWS:]
        is_unchanged = abs(layouts[known] - layouts[segment]).max(axis=1) < _SAME_LAYOUT
        likeness = content[known] @ content[segment] * is_unchanged
        if likeness.max() > _SAME_CONTENT:
            firsts[segment] = known[likeness.argmax()]
        else:
            distinct.append(segment)
    return firsts


def instant(path: Path, time: float = 0) -> TimeRange[Path]:
    """The range that stands for the frame at `time`, or for a photo."""
    return TimeRange.lasting(time, _INSTANT, path)


def frame_picture(frame: TimeRange[Path], area: int = PICTURE_AREA) -> Pixels:
    """The RGB picture at an `instant`, with about `area` pixels."""
    if is_photo(frame.source):
        return photo_pixels(frame.source, size_with_area(photo_facts(frame.source).size, area))
    with opened_video(frame.source) as video:
        with suppress(MediaError):
            return skim(video, [float(frame.start), float(frame.end)], area=area, first_only=True).frame_pairs[0].first
        # The frame is damaged, so the nearest sound one stands in for it, as it did when the clip was skimmed.
        edges = np.array(segment_edges(video.duration()))
        edges = edges[abs(edges - float(frame.start)) <= _STAND_IN_SECONDS]
        pairs = skim(video, edges.tolist(), area=area).frame_pairs
        return min(pairs, key=lambda pair: abs(pair.time - float(frame.start))).first


def embed_frame(frame: TimeRange[Path]) -> FrameEmbedding:
    return FrameEmbedding(None, embedding_of(frame_picture(frame)).astype(np.float16))


def embedding_of(picture: Pixels) -> Floats:
    """The embedding of an RGB picture, without any black bars that it has."""
    return picture_embedding(picture[inside_bars(picture)])
