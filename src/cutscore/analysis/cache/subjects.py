"""Tracks of subjects, from observations that are stored segment by segment, so that any later shot can reuse them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np

from cutscore.analysis.cache.analyser import Analyser, as_one_task
from cutscore.analysis.cache.ranges import analyse_ranges
from cutscore.analysis.footage.clip import ClipAnalysis
from cutscore.analysis.models.detector import DETECTOR
from cutscore.analysis.segments import segment_edges
from cutscore.analysis.subjects.observing import Observations, joined, observe
from cutscore.analysis.subjects.tracking import Track, tracks_of
from cutscore.core import Progress, TimeRange
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool

SUBJECTS_ANALYSER = Analyser("subjects", 1, "Following subjects", Observations, as_one_task(observe), DETECTOR.prepare)

_SLACK_SECONDS = Fraction(
    1, 20
)  # A range that reaches no further than this past a cut or a segment's edge stops there.
_MOST_SURVEYED_SEGMENTS = 30
_LEAST_REPORTED_CONFIDENCE = 0.7


def between_cuts(span: TimeRange[Path], clip: ClipAnalysis) -> list[TimeRange[Path]]:
    """The range, divided at each cut in it."""
    inner = span.padded(-_SLACK_SECONDS)
    cuts = clip.cuts[(clip.cuts > float(inner.start)) & (clip.cuts < float(inner.end))].tolist()
    return [TimeRange(start, end, span.source) for start, end in pairwise([span.start, *cuts, span.end])]


def observations_of(
    spans: Sequence[tuple[TimeRange[Path], ClipAnalysis]], progress: Progress, pool: Pool = LOCAL
) -> Iterator[Observations]:
    """What is seen in and around each range of a clip, none of which may hold a cut."""
    needed = [_pieces(span, clip) for span, clip in spans]
    seen = analyse_ranges((piece for pieces in needed for piece in pieces), SUBJECTS_ANALYSER, progress, pool)
    return (joined([seen[piece] for piece in pieces]) for pieces in needed)


def subjects_of(path: Path, clip: ClipAnalysis, progress: Progress) -> list[Track]:
    """The tracks in a clip, in order of start. Of one longer than a minute, only 30 evenly spread segments are seen."""
    spans = [TimeRange(0, clip.facts.duration, path)]
    if len(edges := segment_edges(clip.facts.duration)) > _MOST_SURVEYED_SEGMENTS + 1:
        chosen = np.linspace(0, len(edges) - 2, _MOST_SURVEYED_SEGMENTS).round().astype(int).tolist()
        spans = spans[0].without(TimeRange(edges[one + 1], edges[other], path) for one, other in pairwise(chosen))
    parts = [(part, clip) for span in spans for part in between_cuts(span, clip)]
    tracks = (track for seen in observations_of(parts, progress) for track in tracks_of(seen))
    sure = (track for track in tracks if track.confidence >= _LEAST_REPORTED_CONFIDENCE)
    return sorted(sure, key=lambda track: track.start)


def _pieces(span: TimeRange[Path], clip: ClipAnalysis) -> list[TimeRange[Path]]:
    """The segments, divided at cuts, that a range lies in. A photo is one piece."""
    if clip.facts.is_photo:
        return [TimeRange(0, clip.facts.duration, span.source)]
    seconds = np.append(np.array(segment_edges(clip.facts.duration), float), clip.cuts)
    edges = np.unique(np.round(1000 * seconds)).astype(int)
    inner = span.padded(-min(_SLACK_SECONDS, span.duration / 2))
    places = np.searchsorted(edges, [float(1000 * inner.start), float(1000 * inner.end)], "right")
    first, last = places.clip(1, len(edges) - 1).tolist()
    times = [Fraction(edge, 1000) for edge in edges[first - 1 : last + 1].tolist()]
    return [TimeRange(start, end, span.source) for start, end in pairwise(times)]
