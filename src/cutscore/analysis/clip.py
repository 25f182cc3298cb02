"""A clip, segment by segment: the paper's colour and motion values, and what the picture shows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cutscore.analysis.picture import PICTURE_AREA, colour_theme, inside_bars, layout, motion
from cutscore.analysis.segments import segment_count, segment_edges
from cutscore.analysis.series import unit_rows
from cutscore.arrays import Floats
from cutscore.media.facts import ClipFacts, clip_facts
from cutscore.media.skim import Glimpse, skim
from cutscore.media.video import opened_video
from cutscore.models.backbone import content_of

MEASURES = ("lightness", "contrast", "saturation", "warmth", "speed", "subject_speed", "flicker", "drift")
LOW_LEVEL = 3 * len(MEASURES)

_SAME_SCENE = 0.5  # Correlation of two pictures' logits.
_SEGMENTS_A_TASK = 30  # A long clip is shared among workers, and none holds more than a minute of glimpses.
_FAINTEST_MOTION = np.array([0.003, 0.003, 0.002, 0.01])  # Below these, the four motion values are noise.

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""`map`, or an executor's."""


@dataclass(frozen=True)
class ClipAnalysis:
    facts: ClipFacts
    glimpses: Floats
    """(segments, 7): all of `MEASURES` but the drift."""
    layouts: Floats
    """(segments, 144): see `picture.layout`."""
    content: Floats
    """(segments, 1000): ImageNet logits."""

    @property
    def measures(self) -> Floats:
        """(segments, 8), in the order of `MEASURES`. Drift is how much the view changed since the segment before."""
        steps = abs(np.diff(self.layouts.astype(np.float32), axis=0)).mean(axis=1)
        drift = np.concatenate([steps[:1], steps]) if len(steps) else self.glimpses[:, MEASURES.index("flicker")]
        return np.column_stack([self.glimpses, drift])

    @property
    def features(self) -> Floats:
        """(segments, 1024): least, mean and most of each measure over a glimpse and its two neighbours; content."""
        values = self.measures
        values[:, 4:] = np.log(values[:, 4:] + _FAINTEST_MOTION)
        padded = np.pad(values, ((1, 1), (0, 0)), mode="edge")
        near = np.stack([padded[:-2], values, padded[2:]])
        return np.hstack([near.min(axis=0), near.mean(axis=0), near.max(axis=0), self.content], dtype=np.float32)


def rawness(features: Floats) -> float:
    """1 for a clip that stays on one scene, down to 0 for one that jumps to another at every fourth glimpse."""
    content = features[:, LOW_LEVEL:]
    directions = unit_rows(content - content.mean(axis=1, keepdims=True))
    jumps = ((directions[1:] * directions[:-1]).sum(axis=1) < _SAME_SCENE).sum()
    return max(1 - 4 * int(jumps) / (len(features) + 3), 0)  # One jump in a short clip proves little.


def analyse_clip(path: Path, mapper: Mapper = map, *, offset: float = 0) -> ClipAnalysis:
    """Skim a clip. An `offset` in seconds moves each glimpse later, which gives training other views of it."""
    task = partial(_analyse_span, path, offset)
    spans: list[ClipAnalysis] = list(mapper(task, [0]))
    facts = spans[0].facts
    spans += mapper(task, range(_SEGMENTS_A_TASK, segment_count(facts.duration), _SEGMENTS_A_TASK))
    columns = zip(*((span.glimpses, span.layouts, span.content) for span in spans), strict=True)
    return ClipAnalysis(facts, *(np.concatenate(column) for column in columns))


def _analyse_span(path: Path, offset: float, first_segment: int) -> ClipAnalysis:
    with opened_video(path) as video:
        duration = video.duration()
        edges = segment_edges(duration)[first_segment : first_segment + _SEGMENTS_A_TASK + 1]
        glimpses = skim(video, [edge + offset for edge in edges], area=PICTURE_AREA)
        facts = clip_facts(video, duration, glimpses[0].full_size)
    measures, layouts, content = zip(*map(_describe, glimpses), strict=True)
    return ClipAnalysis(
        facts, np.array(measures, np.float32), np.array(layouts, np.float16), np.array(content, np.float16)
    )


def _describe(glimpse: Glimpse) -> tuple[Sequence[float], Floats, Floats]:
    inside = inside_bars(glimpse.first)
    picture = glimpse.first[inside]
    moved = motion(picture, glimpse.second[inside], glimpse.seconds_apart)
    return colour_theme(picture) + moved, layout(glimpse.first), content_of(picture)
