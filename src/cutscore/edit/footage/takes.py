"""Takes: the ranges of footage that a shot may be cut from, which are unbroken, unflawed, and not excluded."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from cutscore.analysis.footage.appraisal import HOPELESS, UNUSABLE
from cutscore.analysis.footage.likeness import duplicate_clips
from cutscore.analysis.footage.story import ClipRange, Story
from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.core import Flags, Floats, TimeRange

_SHORTEST_SECONDS = 0.8
_LEAST_KEPT_SHARE, _TOLERATED_FLAW = 0.3, 0.2  # Where most is flawed, the bar rises to just over this best share.
_NEXT_WORSE_FLAW = 0.5
_SAFE_SECONDS = 0.5  # How far a good frame pair vouches for what lies towards a flawed one.


def total_seconds(takes: Iterable[ClipRange]) -> float:
    return sum(float(take.duration) for take in takes)


def frames_in(story: Story, *takes: ClipRange) -> int:
    """How many frames the takes can fill. A clip's last frame may be shown a little long, but not one before a cut."""
    counts = ((float(take.duration) * float(story.rate), take.end >= story.whole(take.source).end) for take in takes)
    return sum(math.ceil(frames - 0.02) if is_last else int(frames + 0.02) for frames, is_last in counts)


def find_takes(
    story: Story, flaw: Floats, pins: Sequence[ClipRange], bans: Sequence[ClipRange], needed: float
) -> list[ClipRange]:
    """The good takes or, if they last less than `needed` seconds, the fewest worse ones with them that suffice.

    `flaw` has each segment's degree of flaw. What lies around `pins` always counts as good, and `bans` are taken out.
    """
    is_copy = duplicate_clips(story, flaw)[story.clip_of]
    order = np.argsort(flaw)
    usual = flaw[order][np.searchsorted(np.cumsum(story.weights[order]), _LEAST_KEPT_SHARE * story.weights.sum())]
    bar = float(np.clip(usual + _TOLERATED_FLAW, UNUSABLE, HOPELESS))
    is_pinned = np.zeros(len(flaw), bool)
    for pin in pins:
        is_pinned[story.segments_in(pin.padded(SEGMENT_SECONDS))] = True
    bars = bar, bar + _NEXT_WORSE_FLAW, HOPELESS + _NEXT_WORSE_FLAW, np.inf
    clips = range(len(story.clips))
    for is_good in [*((flaw < each) & ~is_copy for each in bars), *(flaw < each for each in bars[2:])]:
        unbroken = (take for clip in clips for take in _takes_of(story, clip, is_good | is_pinned))
        takes = [
            piece for take in unbroken for piece in take.without(bans) if float(piece.duration) >= _SHORTEST_SECONDS
        ]
        if takes and total_seconds(takes) >= needed:
            return takes
    return [piece for clip in clips for piece in story.whole(clip).without(bans)]


def _takes_of(story: Story, clip: int, is_good: Flags) -> Iterator[ClipRange]:
    own = is_good[story.first_segments[clip] : story.first_segments[clip + 1]]
    return (TimeRange(*ends, clip) for ends in story.clips[clip].sampling.ranges_where(own, _SAFE_SECONDS))
