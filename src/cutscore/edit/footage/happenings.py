"""What happens in the footage and what is said in it, which the editor must know before it cuts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutscore.analysis.cache.events import feats_in, findings_in
from cutscore.analysis.cache.speech import sentences_of
from cutscore.analysis.events.finding import Event
from cutscore.analysis.events.hints import feat_ranges, likely_ranges
from cutscore.analysis.events.rough import is_followed, rough_events
from cutscore.analysis.footage.story import ClipRange, Story
from cutscore.core import Floats, Progress
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool
from cutscore.edit.footage.reading import Footage
from cutscore.request import EditOptions

_LEFT_RUNNING_SECONDS, _FIXED_CAMERA_SPEED = 20, 0.01  # The second in picture sizes a second.
_STIR, _MANY_STIRS, _APART_SECONDS = 0.1, 3, 4  # So much action in so many segments, this far from an event's peak.
_MOST_ROUGH_SHARE = 1 / 3  # Of the result. A guess is not worth more of it.
_MOST_FEAT_SHARE = 0.6
_ROUTINE_LOSS, _LEAST_STRENGTH = 0.7, 0.3


@dataclass(frozen=True)
class Happenings:
    events: Sequence[tuple[int, Event]] = ()
    """Each with the place of its clip in the story."""
    sentences: Sequence[ClipRange] = ()
    """Only those that may be heard: none without `--keep-speech`."""
    cuts: Sequence[tuple[int, float]] = ()
    """Those that only the close look found: the place of a clip, and a time in it."""


def happenings_in(footage: Footage, options: EditOptions, progress: Progress, pool: Pool = LOCAL) -> Happenings:
    """Look closely where the skim hints at an event and, with `keep_speech`, listen to every clip."""
    story, sentences = footage.story, list[ClipRange]()
    if options.keep_speech:
        spoken = sentences_of(story.paths, progress, pool)
        sentences = story.ranges_of(each for path in story.paths for each in spoken[path])
    if options.editor == "paper":
        return Happenings((), sentences)
    appraisal, bans = footage.appraisal, story.ranges_of([*footage.bans, *footage.unwanted])
    seen, heard = likely_ranges(story, appraisal, bans)
    findings = findings_in(story, seen, progress, pool) + findings_in(story, heard, progress, pool, by_ear=True)
    action, events = appraisal.action, defaultdict[int, list[Event]](list)
    for clip, found in findings:
        if event := found.facts and _weighed(story, action, clip, found.facts):
            events[clip].append(event)
    feats, length = feats_in(story, feat_ranges(story, appraisal, bans), progress, pool), options.length or np.inf
    for span, feat in feats.items():
        if feat:
            feat = feat.at_most(_MOST_FEAT_SHARE * length)
            events[span.source] = _with_feat(story, action, span, feat, events[span.source])
    for span, rough in rough_events(story, action):
        if rough.end - rough.start <= _MOST_ROUGH_SHARE * length:
            events[span.source] = _with_rough(story, action, span, rough, events[span.source])
    cuts = [(clip, cut) for clip, found in findings for cut in found.cuts.tolist()]
    return Happenings([(clip, event) for clip in sorted(events) for event in events[clip]], sentences, cuts)


def _with_feat(story: Story, action: Floats, span: ClipRange, feat: Event, found: list[Event]) -> list[Event]:
    """The events `found` in a clip, with the feat of a range in place of those there. One of them may time its peak."""
    inside, outside = _split_by(span, found)
    strikes = [each for each in inside if each.is_impact and not is_followed(story, action, span)]
    if exact := next((each for each in strikes + inside if feat.start < each.peak < feat.end), None):
        feat = replace(feat, peak=exact.peak, is_impact=exact in strikes, is_rough=False)
        if story.clips[span.source].is_slow_motion:  # Slowed, the whole run-up would drag.
            feat = replace(feat, start=max(feat.start, exact.start), end=min(feat.end, exact.end))
        elif not (feat.leaves or exact.is_flight):
            feat = replace(feat, end=max(feat.end, exact.end))
    return [feat, *(each for each in found if each in outside or (each in strikes and each is not exact))]


def _with_rough(story: Story, action: Floats, span: ClipRange, rough: Event, found: list[Event]) -> list[Event]:
    """The events `found` in a clip, with the rough one of a range in it unless one there is surer."""
    (inside, outside), is_swung = _split_by(span, found), is_followed(story, action, span)
    # Under a swinging camera much seems to strike, and only a feat or a flight is sure.
    is_surer = any(each.is_feat or each.is_flight or not is_swung for each in inside)
    if is_surer or (inside and story.clips[span.source].is_slow_motion):
        return found
    return [rough, *outside]


def _split_by(span: ClipRange, events: list[Event]) -> tuple[list[Event], list[Event]]:
    """The events of a clip that peak in a range of it, and the others."""
    inside = [each for each in events if span.start <= each.peak < span.end]
    return inside, [each for each in events if each not in inside]


def _weighed(story: Story, action: Floats, clip: int, event: Event) -> Event | None:
    """The event, weakened or dropped if it is one of many stirs before a camera that was left running."""
    facts, segments = story.clips[clip].facts, story.segments_in(story.whole(clip))
    is_fixed = np.median(story.column("camera_speed")[segments]) < _FIXED_CAMERA_SPEED
    if facts.duration < _LEFT_RUNNING_SECONDS or not is_fixed or story.clips[clip].is_slow_motion:
        return event
    apart = segments[abs(story.times[segments] - event.peak) > _APART_SECONDS]
    routine = min(int((action[apart] > _STIR).sum()) / _MANY_STIRS, 1)
    strength = event.strength * (1 - _ROUTINE_LOSS * routine)
    return replace(event, strength=strength) if strength >= _LEAST_STRENGTH or event.is_impact else None
