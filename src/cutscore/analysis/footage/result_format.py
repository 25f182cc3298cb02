"""The size and the frame rate of a result, which follow the footage that fills most of it."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from cutscore.analysis.footage.clip import SLOW_MOTION_RATE, ClipAnalysis
from cutscore.analysis.footage.trims import trim_for
from cutscore.media.facts import ClipFacts
from cutscore.media.pictures import Size

PANORAMA_SHAPE = 2.4
"""A photo is a panorama if its long side is over this many times its short one. No phone's screen is as long."""

_PHOTO_WEIGHT = 1  # As a clip of one segment has.
_SLIDESHOW = 0.75  # With more photos than this share, clips have no say.
_PHOTOS_SIDE, _SMALL_SIDE = 1920, 1280  # Pixels. Photos are not shrunk to suit clips that are smaller than the second.
_WIDESCREEN = 16 / 9
_HIGHEST_USEFUL_RATE, _PHOTOS_RATE = 60, Fraction(30)
_LEAST_SMOOTH_RATE = 23


class Vote(NamedTuple):
    """The format that would suit a clip, and about how much of a result the clip fills."""

    facts: ClipFacts
    weight: float


def vote_of(clip: ClipAnalysis, weight: float) -> Vote:
    """`weight` is the sum of `Story.weights` in the clip. A photo asks for no bars, and for a screen's size."""
    if not clip.facts.is_photo:
        return Vote(clip.facts, weight)
    width, height = trim_for(clip, 0, 1).size_of(clip.facts.size)
    longest = min(width, height) * _WIDESCREEN if is_panorama((width, height)) else math.inf
    sides = min(width, longest), min(height, longest)
    zoom = min(_PHOTOS_SIDE / max(sides), 1)
    return Vote(replace(clip.facts, size=(round(sides[0] * zoom), round(sides[1] * zoom))), _PHOTO_WEIGHT)


def is_panorama(size: Size) -> bool:
    return max(size) > PANORAMA_SHAPE * min(size)


def size_for(votes: Sequence[Vote]) -> Size:
    """Upright or not, as most of the footage is. Among that, clips decide unless they are few, or small and fewer."""
    votes = _sharing_commonest(votes, lambda facts: facts.size[0] < facts.size[1])
    photos, clips = ([vote for vote in votes if vote.facts.is_photo == kind] for kind in (True, False))
    if (share := _weight(photos) / _weight(votes)) > _SLIDESHOW:
        return _commonest_size(photos)
    size = _commonest_size(clips)
    is_outweighed = share > 1 / 2 and max(size) < _SMALL_SIDE
    return max(size, _commonest_size(photos), key=math.prod) if is_outweighed else size


def rate_for(votes: Sequence[Vote]) -> Fraction:
    """The commonest rate of the clips that are not slow motion, divided down to one that every phone plays."""
    clips = [vote for vote in votes if not vote.facts.is_photo]
    if _weight(clips) < (1 - _SLIDESHOW) * _weight(votes):
        return _PHOTOS_RATE
    usual = [vote for vote in clips if vote.facts.rate <= SLOW_MOTION_RATE]
    deciding = _sharing_commonest(usual or clips, lambda facts: facts.rate)
    rate = max(deciding[0].facts.rate, Fraction(1))
    if rate < _LEAST_SMOOTH_RATE and 2 * _weight(deciding) < _weight(votes):  # It would make all the rest stutter.
        return _PHOTOS_RATE
    return rate / -(-rate // _HIGHEST_USEFUL_RATE)


def _commonest_size(votes: Sequence[Vote]) -> Size:
    """The commonest size among those that have the commonest shape."""
    alike = _sharing_commonest(votes, lambda facts: round(10 * math.log(facts.size[0] / facts.size[1])))
    return _sharing_commonest(alike, lambda facts: facts.size)[0].facts.size


def _sharing_commonest(votes: Sequence[Vote], key: Callable[[ClipFacts], Hashable]) -> list[Vote]:
    groups: defaultdict[Hashable, list[Vote]] = defaultdict(list)
    for vote in votes:
        groups[key(vote.facts)].append(vote)
    return max(groups.values(), key=_weight)


def _weight(votes: Sequence[Vote]) -> float:
    return sum(vote.weight for vote in votes)
