"""Decodes a short range of a clip for all that tracking needs: flow throughout, and detections in a few frames."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import cv2
import numpy as np

from cutscore.analysis.models.detector import DETECTOR_AREA, PERSON, things_in
from cutscore.analysis.models.faces import faces_in
from cutscore.analysis.subjects.boxes import areas, centres, overlaps, shared_areas
from cutscore.analysis.subjects.flow import carried, flow_from, flow_grey
from cutscore.core import Floats, Ints, Pixels, TimeRange
from cutscore.media.photos import is_photo
from cutscore.media.pictures import Size
from cutscore.media.shots import shot_thumbnails

FACE = 0
"""A class number that COCO leaves free."""
CONFIDENCE, CLASS = 4, 5
"""Columns of a detection, after its box."""

_FRAMES_A_SECOND = 10
_FRAMES_A_DETECTION = 10
_MOST_THINGS = 12  # In one frame. The rest of a crowd is background.
_LEAST_CONFIDENCE, _SURE = 0.7, 0.9  # Below the first, motion blur gives boxes that lead tracks astray.
_SAME_THING = 0.6  # Intersection over union.
_PART_OF_THING = 0.8  # Of an unsure box, lying inside a surer one of its class.
_AGREEMENT = 0.55  # Intersection over union, of a box that flow has carried and the one that is detected there.
_NO_LIKENESS = 0.1  # Likewise, of two detected boxes.
_FAST = 0.2  # Shares of the picture travelled between two detections.
_NOTABLE_AREA, _NOTABLE_SHARE = 0.003, 0.2  # Of the picture, and of its largest thing.
_MOST_NOTABLE = 2


@dataclass(frozen=True)
class Observations:
    facts: Size
    """Of the pictures that were looked at."""
    times: Floats
    """Of each frame, in seconds of the clip."""
    flows: Floats
    """(frames, rows, columns, 2): from each frame to the next, which for the last lies at the range's end."""
    keys: Ints
    """The frames that the detector saw."""
    detections: Floats
    """(detections, 6): box, confidence and class number."""
    detected_in: Ints
    """The frame of each detection."""


def observe(span: TimeRange[Path]) -> Observations:
    """Detect once a second, and between those frames too if flow does not lead from one's things to the other's."""
    count = 1 if is_photo(span.source) else math.ceil(span.duration * _FRAMES_A_SECOND)
    rate = (count / span.duration).limit_denominator(10_000)
    first, *later = shot_thumbnails(span.source, span.start, count=count + 1, rate=rate, area=DETECTOR_AREA)
    size = first.shape[1], first.shape[0]
    pictures = [first, *(np.asarray(cv2.resize(each, size), np.uint8) for each in later)]  # A clip can change shape.
    flows = np.array([flow_from(*pair) for pair in pairwise(map(flow_grey, pictures))])
    halves = np.linspace(0, count, 2 * max(round(count / _FRAMES_A_DETECTION), 1), endpoint=False).astype(int).tolist()
    found = {key: _detections(pictures[key]) for key in halves[1::2]}
    if any(_is_in_doubt(found[before], found[after], flows[before:after]) for before, after in pairwise(found)):
        found |= {key: _detections(pictures[key]) for key in halves[::2]}
        for before, after in pairwise(sorted(found)):
            if _comes_or_goes(found[before], found[after]):
                found[(before + after) // 2] = _detections(pictures[(before + after) // 2])
    keys = sorted(found)
    times = float(span.start) + np.arange(count) / float(rate)
    detections, counts = np.vstack([found[key] for key in keys]), [len(found[key]) for key in keys]
    return Observations(size, times, flows.astype(np.float16), np.array(keys), detections, np.repeat(keys, counts))


def joined(parts: Sequence[Observations]) -> Observations:
    """The observations of ranges that follow each other with no cut, as one."""
    placed = list(zip(parts, accumulate((len(part.times) for part in parts), initial=0), strict=False))
    rows, columns = parts[0].flows.shape[1:3]
    flows = [cv2.resize(flow, (columns, rows)) for part in parts for flow in part.flows.astype(np.float32)]
    return Observations(
        parts[0].facts,
        np.concatenate([part.times for part in parts]),
        np.array(flows, np.float32),
        np.concatenate([part.keys + first for part, first in placed]),
        np.vstack([part.detections for part in parts]),
        np.concatenate([part.detected_in + first for part, first in placed]),
    )


def _detections(picture: Pixels) -> Floats:
    """One row for each thing, the most prominent first, and then one for each face."""
    things, kept = things_in(picture), np.zeros((0, 6))
    for thing in things[np.argsort(-things[:, CONFIDENCE])]:
        is_part = (shared_areas(kept, thing) > _PART_OF_THING * areas(thing)) & (kept[:, CLASS] == thing[CLASS])
        is_repeat = (overlaps(kept, thing) > _SAME_THING) & ((kept[:, CLASS] == PERSON) == (thing[CLASS] == PERSON))
        if thing[CONFIDENCE] >= _LEAST_CONFIDENCE and not (is_repeat | is_part & (thing[CONFIDENCE] < _SURE)).any():
            kept = np.vstack([kept, thing])
    kept = kept[np.argsort(-areas(kept) * kept[:, CONFIDENCE] ** 4)[:_MOST_THINGS]]
    if PERSON not in kept[:, CLASS]:
        return kept
    faces = faces_in(picture)[:_MOST_THINGS]
    return np.vstack([kept, np.insert(faces, CLASS, FACE, axis=1)])


def _notable(detections: Floats) -> Floats:
    is_large = areas(detections) >= max(_NOTABLE_AREA, _NOTABLE_SHARE * float(areas(detections).max(initial=0)))
    is_sure = (detections[:, CONFIDENCE] >= _SURE) & (detections[:, CLASS] != FACE)
    return detections[is_large & is_sure][:_MOST_NOTABLE]


def _comes_or_goes(before: Floats, after: Floats) -> bool:
    """Whether the most prominent thing of either frame has nothing like it in the other."""
    pairs = ((thing, others) for these, others in ((before, after), (after, before)) for thing in _notable(these)[:1])
    return any(overlaps(others, thing).max(initial=0) < _NO_LIKENESS for thing, others in pairs)


def _is_in_doubt(before: Floats, after: Floats, flows: Floats) -> bool:
    """Whether a prominent thing of either frame is fast, or is not in the other frame where flow says."""
    for these, others, backwards in (before, after, False), (after, before, True):
        for thing in _notable(these):
            path = carried(thing, flows, backwards=backwards)
            is_fast = abs(np.diff(centres(path), axis=0)).sum() > _FAST
            if is_fast or overlaps(others, path[0 if backwards else -1]).max(initial=0) < _AGREEMENT:
                return True
    return False
