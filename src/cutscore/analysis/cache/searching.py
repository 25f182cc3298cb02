"""Where in the footage something is shown."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from cutscore.analysis.cache.analyser import Analyser, as_one_task
from cutscore.analysis.cache.embeddings import frame_embeddings
from cutscore.analysis.cache.ranges import analyse_ranges
from cutscore.analysis.footage import queries
from cutscore.analysis.footage.embeddings import ClipEmbeddings, instant
from cutscore.analysis.footage.sightings import Match, matches_in
from cutscore.analysis.models.detector import DETECTOR
from cutscore.analysis.models.siglip import prepare_for_phrases
from cutscore.core import Floats, Progress

_DETECTIONS = Analyser(
    "things", 1, "Looking for subjects", queries.FrameThings, as_one_task(queries.detect_in_frame), DETECTOR.prepare
)


def segment_odds(
    query: str | Path, clips: Mapping[Path, ClipEmbeddings], progress: Progress, *, thorough: bool = False
) -> dict[Path, Floats]:
    """The log odds that each segment of each clip shows a phrase, or is like the picture in a file.

    The image-text model sees what a picture is about, and passes over people and small things. So the detector looks
    too: for people always and, if `thorough`, for whatever else it knows by name.
    """
    views = np.concatenate([clip.embeddings for clip in clips.values()], dtype=np.float32)
    if isinstance(query, Path):
        odds = queries.picture_odds(frame_embeddings([instant(query)], progress)[0], views)
    else:
        prepare_for_phrases(progress)
        odds = queries.phrase_odds(phrase := queries.plain_phrase(query), views)
        if classes := queries.detected_classes(phrase, thorough=thorough):
            frames = [instant(path, time) for path, clip in clips.items() for time in clip.view_times]
            found = analyse_ranges(frames, _DETECTIONS, progress)
            odds = np.maximum(odds, [queries.detected_odds(found[frame], classes) for frame in frames])
    parts = np.split(odds, np.cumsum([len(clip.embeddings) for clip in clips.values()])[:-1])
    return {path: part[clip.facts.views] for (path, clip), part in zip(clips.items(), parts, strict=True)}


def matches(query: str | Path, clips: Mapping[Path, ClipEmbeddings], progress: Progress) -> list[Match]:
    """The ranges that show a phrase or are like a picture, best first."""
    likely = {path: odds for path, odds in segment_odds(query, clips, progress).items() if odds.max() > 0}
    found = [match for path, odds in likely.items() for match in matches_in(path, clips[path].sampling, odds)]
    return sorted(found, key=lambda match: -match.odds)
