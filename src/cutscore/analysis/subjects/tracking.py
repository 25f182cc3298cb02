"""Joins detections into tracks, and fills the frames between them by optical flow."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from cutscore.analysis.models.detector import ANIMALS, PERSON, VEHICLES
from cutscore.analysis.series import moving_mean
from cutscore.analysis.subjects.boxes import areas, centres, sides
from cutscore.analysis.subjects.flow import BoxMotion, box_motion, carried, mover
from cutscore.analysis.subjects.observing import CLASS, CONFIDENCE, FACE, Observations
from cutscore.core import Floats

type Kind = Literal["person", "face", "animal", "vehicle", "other"]
type _Chain = dict[int, Floats]
"""One thing's detections, by frame."""

_NAMES = {FACE: "face", PERSON: "person"} | ANIMALS | VEHICLES
_MOST_GAP_SECONDS = 2.1  # So a thing can be missed once.
# The cost of taking two detections for one thing. The unit is a jump by its own size.
_MOST_COST = 1.6
_WITHOUT_FLOW_COST = 0.3
_OTHER_KIND_COST = 0.7  # A tumbling person is now and then taken for a bird.
_MISSED_COST = 0.3
_LEAST_SIDE = 0.08  # Added to a box's sides, since flow follows small things worst.
_LEAST_INSIDE = 0.3  # Of a box that flow carries out of the picture.
_LEAST_MOVER_PRESENCE = 0.6  # Of the frames.
_MOVER_JUMP = 0.08  # Shares of the picture from one frame to the next.
_MOVER_SMOOTHING_FRAMES = 2


@dataclass(frozen=True)
class Track:
    """One thing, for as long as it is seen with no cut. Its `kind` is "other" if only its movement gave it away."""

    kind: Kind
    name: str
    """Such as "dog"."""
    confidence: float
    times: Floats
    """Seconds of the clip, about ten to the second."""
    boxes: Floats
    """(times, 4): left, top, right and bottom, as shares of the picture."""
    motions: Floats
    """(times, 6): see `BoxMotion`."""

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    def motion(self, name: str) -> Floats:
        return self.motions[:, BoxMotion._fields.index(name)]


def tracks_of(seen: Observations) -> list[Track]:
    """Every person, face, animal and vehicle, in order of appearance."""
    tracks = []
    for chain in _chains(seen):
        first, boxes = _filled(chain, seen)
        found = np.array(list(chain.values()))
        number = Counter(found[:, CLASS].astype(int).tolist()).most_common(1)[0][0]
        confidence = float(found[:, CONFIDENCE].mean())
        tracks.append(_track(_kind(number), _NAMES[number], confidence, first, boxes, seen))
    return tracks


def moving_thing(seen: Observations) -> Track | None:
    """Something that the detector has no name for, if it alone moves against the camera, and does so steadily."""
    found = {frame: box for frame in range(len(seen.times)) if (box := mover(_velocities(seen, frame))) is not None}
    if len(found) < max(_LEAST_MOVER_PRESENCE * len(seen.times), 2):
        return None
    frames, boxes = np.array(list(found)), np.array(list(found.values()))
    jumps = abs(np.diff(centres(boxes), axis=0)).max(axis=1) / np.diff(frames)
    if np.percentile(jumps, 85) > _MOVER_JUMP:
        return None
    filled = np.column_stack([np.interp(np.arange(len(seen.times)), frames, edge) for edge in boxes.T])
    return _track("other", "thing", 1, 0, moving_mean(filled, _MOVER_SMOOTHING_FRAMES), seen)


def _kind(number: int) -> Kind:
    return (
        "animal" if number in ANIMALS else "vehicle" if number in VEHICLES else "face" if number == FACE else "person"
    )


def _track(kind: Kind, name: str, confidence: float, first: int, boxes: Floats, seen: Observations) -> Track:
    motions = np.array([box_motion(box, _velocities(seen, frame)) for frame, box in enumerate(boxes, first)])
    return Track(kind, name, confidence, seen.times[first : first + len(boxes)], boxes, motions)


def _velocities(seen: Observations, frame: int) -> Floats:
    """The flow for a second. The last frame takes the one before's, since its own may lead across a cut."""
    if (frame := min(frame, len(seen.times) - 2)) < 0:
        return np.zeros(seen.flows.shape[1:])
    return seen.flows[frame] / (seen.times[frame + 1] - seen.times[frame])


def _chains(seen: Observations) -> list[_Chain]:
    """Each frame's detections go to the things of earlier frames that they best continue, cheapest first."""
    chains: list[_Chain] = []
    recent: list[_Chain] = []
    for before, key in pairwise([0, *seen.keys.tolist()]):
        first, stop = np.searchsorted(seen.detected_in, [key, key + 1])
        found = dict(enumerate(seen.detections[first:stop]))
        recent = [chain for chain in recent if seen.times[key] - seen.times[max(chain)] <= _MOST_GAP_SECONDS]
        pairs = []
        for place, chain in enumerate(recent):
            last = max(chain)
            expected = carried(chain[last], seen.flows[last:key])[-1]
            missed = _MISSED_COST * (last < before)
            pairs += [(_cost(chain[last], expected, each) + missed, place, number) for number, each in found.items()]
        for cost, place, number in sorted(pairs):
            if cost < _MOST_COST and number in found and key not in recent[place]:
                recent[place][key] = found.pop(number)
        fresh = [{key: each} for each in found.values()]
        chains += fresh
        recent += fresh
    return chains


def _cost(before: Floats, expected: Floats, after: Floats) -> float:
    kinds = {_kind(int(each[CLASS])) for each in (before, after)}
    if len(kinds) > 1 and "face" in kinds:
        return np.inf
    size = (sides(before) + sides(after)) / 2 + _LEAST_SIDE
    by_flow, in_place = (np.hypot(*(centres(after) - centres(box)) / size) for box in (expected, before))
    growth = abs(np.log((areas(after) + 1e-4) / (areas(before) + 1e-4))) / 2
    return float(min(by_flow, in_place + _WITHOUT_FLOW_COST) + growth + _OTHER_KIND_COST * (len(kinds) - 1))


def _filled(chain: _Chain, seen: Observations) -> tuple[int, Floats]:
    """The first frame of a thing, and its box in each. It lasts until halfway to the frames that it was missed in."""
    first, last = min(chain), max(chain)
    stretches = [_between(chain[one], chain[other], seen.flows[one:other]) for one, other in pairwise(chain)]
    earlier, later = seen.keys[seen.keys < first], seen.keys[seen.keys > last]
    start = (int(earlier[-1]) + first) // 2 if len(earlier) else 0
    end = (int(later[0]) + last) // 2 if len(later) else len(seen.times) - 1
    trusts = [is_trusted for _, is_trusted in stretches] or [True]
    opening = carried(chain[first], seen.flows[start:first] * trusts[0], backwards=True)[:-1]
    closing = carried(chain[last], seen.flows[last:end] * trusts[-1])
    boxes = np.vstack([opening, *(path[:-1] for path, _ in stretches), closing])
    inside = np.flatnonzero(areas(boxes.clip(0, 1)) >= _LEAST_INSIDE * areas(boxes))
    return start + int(inside[0]), boxes[inside[0] : inside[-1] + 1].clip(0, 1)


def _between(before: Floats, after: Floats, flows: Floats) -> tuple[Floats, bool]:
    """The boxes from one detection to the next, and whether flow led there. If it did not, they go straight."""
    shares = np.linspace(0, 1, len(flows) + 1)[:, None]
    onwards, back = carried(before, flows), carried(after, flows, backwards=True)
    misses = [np.hypot(*centres(one) - centres(other)) for one, other in ((onwards[-1], after), (back[0], before))]
    if min(misses) > np.hypot(*centres(after) - centres(before)) + _LEAST_SIDE / 2:
        return before[:4] + shares * (after[:4] - before[:4]), False
    if misses[0] <= misses[1]:
        return onwards + shares * (after[:4] - onwards[-1]), True
    return back + (1 - shares) * (before[:4] - back[0]), True
