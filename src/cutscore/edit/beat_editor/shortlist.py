"""The candidate shots: the best of each part of the story, a few for every shot that is needed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from cutscore.analysis.footage.story import ClipRange, Story
from cutscore.core import Flags, Floats, Ints, TimeRange
from cutscore.edit.footage.holds import Hold
from cutscore.edit.rhythm import SHORTEST_SHOT

WORTH_STEP_SECONDS = 0.5

_WORTH_STEPS = 24
_LEAD_SECONDS = 0.5  # A shot opens a little before the moment for which it was chosen.
_HOLD_LEAD_SECONDS = 3  # How long before a hold its shot may open.
_HOLD_WEIGHT = 2  # Times the usual candidate's.
_WORTH_POWER = 1.5  # A highlight gets e^1.5 times the share of the story that a plain moment does.
_LENGTH_POWER = 0.6  # A take's share grows by its length to the power of 1 less this, so that no long one takes over.
_ROOMY_SECONDS = 2  # A candidate with less of its take left leaves little room for a shot.


@dataclass(frozen=True)
class Shortlist:
    """Each array has a row for each candidate, in the order in which they may be shown. Times are within the clip."""

    segment: Ints
    clip: Ints
    take: Ints
    start: Floats
    lead: Floats
    """How much sooner it may start, if it would otherwise run out of room before the cut."""
    opens: Floats
    end: Floats
    """Its room: its take, as far as the holds on either side."""
    hold: Ints
    """Its place among `holds`, or −1."""
    progress: Floats
    """How far through the story, from 0 to 1."""
    worth: Floats
    """(candidates, steps): the mean worth of a shot that lasts each number of WORTH_STEP_SECONDS, from one."""
    holds: list[Hold]
    """In the order of their candidates."""

    def of_holds(self, values: Sequence[float]) -> Floats:
        """A value for each of `holds` as one for each candidate, which is 0 for those that have no hold."""
        return np.array([*values, 0], float)[self.hold]

    @property
    def is_pinned(self) -> Flags:
        return self.of_holds([hold.is_pinned for hold in self.holds]) > 0


class _Candidate(NamedTuple):
    take: int
    start: float
    segment: int
    opens: float
    end: float
    weight: float
    lead: float = 0
    hold: int = -1


def shortlist(
    story: Story, takes: Sequence[ClipRange], worth: Floats, holds: Sequence[Hold], *, size: int, roomy: bool = False
) -> Shortlist:
    """About `size` candidates from what lies between the holds, and one for each of the best holds.

    `worth` has a value for each segment. With `roomy`, a hold's shot may open any time before it.
    """
    in_clip = defaultdict[int, list[Hold]](list)
    for hold in holds:
        in_clip[hold.need.source].append(hold)
    chosen, listed = set(_best_holds(story, holds, worth, size)), list[Hold]()
    plain, held = list[_Candidate](), list[_Candidate]()
    for number, take in enumerate(takes):
        inside = [hold for hold in in_clip[take.source] if hold.need.overlaps(take)]
        for piece in take.without(hold.need for hold in inside):
            if not inside or piece.duration >= SHORTEST_SHOT:
                plain += _candidates(story, number, piece, worth)
        for hold in filter(chosen.__contains__, inside):
            chosen.remove(hold)  # A pin may lie across two takes.
            opens = hold.room.start if roomy else max(hold.room.start, hold.need.start - _HOLD_LEAD_SECONDS)
            listed.append(replace(hold, room=TimeRange(opens, hold.room.end, take.source)))
            held.append(_held(story, number, listed[-1], len(held)))
    plain = [_on_keyframe(story, each) for each in _best_of_each_share(story, plain, worth, size)]
    hold_weight = _HOLD_WEIGHT * float(np.mean([each.weight for each in plain] or [1]))
    candidates = sorted([*plain, *(each._replace(weight=hold_weight) for each in held)])
    numbers, start, segment, first, end, weight, lead, place = map(np.array, zip(*candidates, strict=True))
    segments_of = cache(lambda number: story.segments_in(takes[number]))
    worths = [_mean_worth(story, segments_of(number), at, worth) for number, at in zip(numbers, start, strict=True)]
    progress = (np.cumsum(weight) - weight / 2) / weight.sum()
    clips = story.clip_of[segment]
    return Shortlist(segment, clips, numbers, start, lead, first, end, place, progress, np.array(worths), listed)


def _best_holds(story: Story, holds: Sequence[Hold], worth: Floats, size: int) -> list[Hold]:
    """Every pin, and up to `size` other holds."""

    def merit(hold: Hold) -> float:
        return float(worth[story.segments_in(hold.need)].mean()) + (hold.event.strength if hold.event else 1)

    others = sorted((hold for hold in holds if not hold.is_pinned), key=merit, reverse=True)
    return [hold for hold in holds if hold.is_pinned] + others[:size]


def _held(story: Story, take: int, hold: Hold, place: int) -> _Candidate:
    start, opens = float(hold.need.start), float(hold.room.start)
    segment = int(story.segments_in(hold.need)[0])
    return _Candidate(take, start, segment, opens, float(hold.room.end), 0, start - opens, place)


def _candidates(story: Story, number: int, take: ClipRange, worth: Floats) -> list[_Candidate]:
    """A candidate's weight is its share of the story: more if it is good and new, and less in a long take."""
    segments = story.segments_in(take)
    first, end = float(take.start), float(take.end)
    if story.clips[take.source].facts.is_photo:
        weight = float(np.exp(_WORTH_POWER * worth[segments[0]]))
        return [_Candidate(number, first, int(segments[0]), first, end, weight)]
    starts = np.append(first, np.maximum(story.times[segments[1:]] - _LEAD_SECONDS, first))
    weights = np.exp(_WORTH_POWER * worth[segments]) * story.novelty[segments] / len(segments) ** _LENGTH_POWER
    columns = zip(starts.tolist(), segments.tolist(), weights.tolist(), strict=True)
    return [_Candidate(number, start, segment, first, end, weight) for start, segment, weight in columns]


def _best_of_each_share(story: Story, candidates: list[_Candidate], worth: Floats, size: int) -> list[_Candidate]:
    """Divide the story into `size` equal shares by weight, and keep the best candidate of each outing in each."""
    if len(candidates) <= size:
        return candidates
    weights = np.array([candidate.weight for candidate in candidates])
    # No candidate can fill more than one share, so what the heaviest cannot use goes to the rest.
    share = weights.sum() / size
    for _ in range(20):
        share = np.minimum(weights, share).sum() / size
    used = np.minimum(weights, share)
    shares = ((np.cumsum(used) - used / 2) / share).astype(int)
    if story.outings[-1] < size:
        outings = story.outings[story.clip_of[[each.segment for each in candidates]]]
        shares += np.cumsum(np.diff(outings, prepend=0) != 0)
    merit = np.array(
        [worth[each.segment] - max(_ROOMY_SECONDS - (each.end - each.start), 0) / 2 for each in candidates]
    )
    groups = np.split(np.arange(len(candidates)), np.flatnonzero(np.diff(shares)) + 1)
    return [candidates[group[merit[group].argmax()]]._replace(weight=weights[group].sum()) for group in groups]


def _on_keyframe(story: Story, candidate: _Candidate) -> _Candidate:
    """The candidate moved a little to a keyframe, if there is one. It loses no room by that."""
    clip, moment = story.clips[story.clip_of[candidate.segment]], story.times[candidate.segment]
    earliest = max(candidate.opens, candidate.start - _LEAD_SECONDS)
    latest = min(max(moment, candidate.start), candidate.start + _LEAD_SECONDS)
    start = clip.keyframe_near(candidate.start + 0.05, earliest - 1e-3, latest + 1e-3)  # Of two as near, the later.
    return candidate if start is None else candidate._replace(start=start, lead=max(start - candidate.start, 0))


def _mean_worth(story: Story, segments: Ints, start: float, worth: Floats) -> Floats:
    steps = np.arange(1, _WORTH_STEPS + 1)
    ahead = np.interp(start + (steps - 0.5) * WORTH_STEP_SECONDS, story.times[segments], worth[segments])
    return np.cumsum(ahead) / steps
