"""Where an event is likely, by what the skim has found, so that only those seconds need be decoded in full."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from cutscore.analysis.events.rough import is_followed
from cutscore.analysis.footage.appraisal import HOPELESS, UNUSABLE, Appraisal, Scale
from cutscore.analysis.footage.classes import sportiness
from cutscore.analysis.footage.story import ClipRange, Story
from cutscore.analysis.sound.strikes import SHARP_DB
from cutscore.core import Floats, TimeRange

# Seconds of a core that close looks may take, or this share of looking at everything; and more, for slow motion.
_LEAST_EFFORT, _EFFORT_SHARE, _SLOW_MOTION_EFFORT = 7, 1 / 25, 60
_A_STEP, _A_PIXEL, _A_BYTE = 1e-3, 1.5e-9, 1.6e-7  # What each costs, in those seconds.
_MOST_LOOKS = 200  # In one uncut range.
_SOME_ACTION, _FOLLOWED_HINT = 0.2, 1
_LOOK_SECONDS, _SHORTEST_SECONDS = 12, 1.5  # The first holds an event, and enough around it to tell what is usual.
_LEAST_HINT = 0.2
_BURST, _SHARPNESS = Scale(0.3, 1.7), Scale(SHARP_DB, 10)  # Of the traits `packet_burst` and `sound_sharpness`.
_MOST_FEAT_SECONDS = 75  # The image-text model looks at a frame of each, for about a quarter of a second of a core.
_LEAST_SPORTINESS, _FEAT_ACTION = 0.14, 0.4
_FOLLOWED_ODDS = 2  # Times those of a range in which the camera follows nothing.
_LEAST_SIDE, _SHORTEST_FEAT_SECONDS = 200, 3.5  # The first in pixels: the model makes nothing of a smaller picture.
_STEADY_ACTION, _STALE_LOSS, _SLOW_MOTION_HINT = 0.5, 0.7, 3


def likely_ranges(
    story: Story, appraisal: Appraisal, bans: Sequence[ClipRange]
) -> tuple[list[ClipRange], list[ClipRange]]:
    """Uncut ranges that do not overlap: the likeliest, to be decoded, and of the rest those with a sharp sound."""
    hints, costs = _hints(story, appraisal), [_cost(story, clip) for clip in range(len(story.clips))]
    whole = sum(cost * clip.facts.duration for cost, clip in zip(costs, story.clips, strict=True))
    left = max(_LEAST_EFFORT, _EFFORT_SHARE * whole)
    looks = [look for clip in range(len(story.clips)) for look in _looks(story, clip, hints)]
    seen, heard, action = [], [], appraisal.action
    for _, span in sorted(looks, key=lambda look: -look[0] - _FOLLOWED_HINT * is_followed(story, action, look[1])):
        segments, cost = story.segments_in(span), costs[span.source] * float(span.duration)
        is_usable = np.median(appraisal.flaw[segments]) < HOPELESS
        if not (is_usable and any(piece.duration >= _SHORTEST_SECONDS for piece in span.without(bans))):
            continue
        # Slow motion was shot for one moment, which must be found to be slowed.
        is_slow_motion = story.clips[span.source].is_slow_motion
        if cost <= left or (is_slow_motion and left > -_SLOW_MOTION_EFFORT):
            seen.append(span)
            left -= cost
        elif story.column("sound_sharpness")[segments].max() >= SHARP_DB and action[segments].max() > _SOME_ACTION:
            heard.append(span)
    return seen, heard


def feat_ranges(story: Story, appraisal: Appraisal, bans: Sequence[ClipRange]) -> list[ClipRange]:
    """Uncut ranges that do not overlap, in which the skim sees most sign of sport."""
    hints, sport, ranked = _hints(story, appraisal), sportiness(story) * (1 - appraisal.staleness) ** 2, []
    for clip in (place for place, clip in enumerate(story.clips) if min(clip.facts.size) >= _LEAST_SIDE):
        for _, span in _looks(story, clip, hints):
            segments = story.segments_in(span)
            odds = float(sport[segments].mean()) * _FOLLOWED_ODDS ** is_followed(story, appraisal.action, span)
            is_fit = np.median(appraisal.flaw[segments]) < UNUSABLE and appraisal.action[segments].max() > _FEAT_ACTION
            is_open = any(piece.duration >= _SHORTEST_FEAT_SECONDS for piece in span.without(bans))
            if odds >= _LEAST_SPORTINESS and is_fit and is_open:
                ranked.append((odds, span))
    spans = [span for _, span in sorted(ranked, reverse=True)]
    return spans[: bisect(list(accumulate(span.duration for span in spans)), _MOST_FEAT_SECONDS)]


def _cost(story: Story, clip: int) -> float:
    """About how many seconds of a core it takes to look closely at a second of a clip."""
    facts = story.clips[clip].facts
    if facts.is_photo:
        return 0
    pixels, bytes_ = facts.rate * math.prod(facts.size), story.paths[clip].stat().st_size / facts.duration
    return float(_A_STEP * min(float(facts.rate), 30.0) + _A_PIXEL * pixels + _A_BYTE * bytes_)


def _hints(story: Story, appraisal: Appraisal) -> Floats:
    """For each segment: about 1 where there is one clear sign of an event."""
    action, parts = appraisal.action, story.first_segments[1:-1]

    def over_calm(values: Floats) -> Floats:
        return np.concatenate([part - np.percentile(part, 25) for part in np.split(values, parts)]).clip(0)

    seen = _STEADY_ACTION * action + over_calm(action) + over_calm(_BURST.share(story.column("packet_burst")))
    heard = over_calm(_SHARPNESS.share(story.column("sound_sharpness")))
    is_fast = np.array([clip.is_slow_motion for clip in story.clips])[story.clip_of]
    hints = (seen * (1 - _STALE_LOSS * appraisal.staleness) + heard) / np.maximum(appraisal.flaw, UNUSABLE)
    # What the editor is likely to use anyway comes first, since that is where an event would be chopped.
    return hints + (hints >= _LEAST_HINT) * appraisal.worth.clip(0) / 2 + _SLOW_MOTION_HINT * is_fast


def _looks(story: Story, clip: int, hints: Floats) -> Iterator[tuple[float, ClipRange]]:
    """Ranges around a clip's strongest hints, each with its hint."""
    if (analysis := story.clips[clip]).facts.is_photo:
        return
    for opens, closes in pairwise([0, *analysis.cuts.tolist(), float(analysis.facts.duration)]):
        segments, taken = story.segments_in(TimeRange(opens, closes, clip)), list[tuple[float, float]]()
        for segment in segments[np.argsort(-hints[segments], kind="stable")].tolist():
            if hints[segment] < _LEAST_HINT or len(taken) == _MOST_LOOKS:
                break
            time = min(max(float(story.times[segment]) + 1, opens), closes - 0.01)  # The middle of the segment.
            if any(start <= time < end for start, end in taken):
                continue
            earliest = max([opens, *(end for _, end in taken if end <= time)])
            latest = min([closes, *(start for start, _ in taken if start > time)])
            start = max(min(time - _LOOK_SECONDS / 2, latest - _LOOK_SECONDS), earliest)
            taken.append((start, min(start + _LOOK_SECONDS, latest)))
            # A short clip was shot for one thing, and each of its seconds is the likelier to be shown.
            yield float(hints[segment]) / max((closes - opens) / _LOOK_SECONDS, 1) ** 0.5, TimeRange(*taken[-1], clip)
