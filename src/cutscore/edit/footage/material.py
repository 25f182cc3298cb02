"""The footage as the editor gets it: appraised, cut into takes, and with the user's moments placed in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from cutscore.analysis.footage.appraisal import HOPELESS, UNUSABLE, Appraisal, Scale
from cutscore.analysis.footage.story import ClipRange, Story
from cutscore.core import CutscoreError, Floats, TimeRange, limits, log
from cutscore.edit.footage.happenings import Happenings
from cutscore.edit.footage.holds import Hold, event_range, holds_of
from cutscore.edit.footage.naming import files_named
from cutscore.edit.footage.reading import Footage, check_start
from cutscore.edit.footage.showing import wishes_of
from cutscore.edit.footage.takes import find_takes, frames_in, total_seconds
from cutscore.request import EditOptions, Moment

_WHOLE_UP_TO_SECONDS, _TRIMMED_SHARE = 30, 0.06
_ONE_SHOT_SECONDS, _DRAGS = 4, Scale(0.2, 0.3)  # The second of staleness: from 15 s of one view, to 28 s.
_SPARED_SHARE, _LEAST_SECONDS = 0.6, 15
_BEFORE_AN_INSTANT, _AFTER_AN_INSTANT = 0.7, 0.5  # Seconds that are shown with an instant that was included.
_LEAST_SHOWN_SECONDS = 4  # Less is a clip, and no music video.
_SHORTEST_SECONDS = 1  # Of a pin, of a gap between two, and of a take that has been shortened.
_HIGHLIGHT_ODDS, _PINNED_ODDS, _BANNED_ODDS = 4.0, 12, 0.001  # Of being shown, against a plain moment.
_NOTHING = Happenings()


@dataclass(frozen=True)
class Material:
    story: Story
    appraisal: Appraisal
    takes: list[ClipRange]
    pins: list[ClipRange]
    """What must be shown, in order."""
    bans: list[ClipRange]
    """What must not be shown."""
    frames: int
    """The most that the takes can fill."""
    holds: list[Hold]
    sentences: list[ClipRange]
    """All that is said, if speech is kept."""
    prominence: Floats
    """About how much of the result each segment will fill. The song is chosen for those that will be shown."""

    @property
    def usable_seconds(self) -> float:
        """Short footage is used whole. Of longer, a view that it dwells on counts for one shot.

        A little more is kept back, so that cuts can be trimmed to the beat.
        """
        if (seconds := float(self.frames / self.story.rate)) <= _WHOLE_UP_TO_SECONDS:
            return seconds
        stale = sum(map(self._stale_seconds, self.takes))
        # If the rest had to be shown to its last frame, the stale views would still fill the time between its shots.
        seconds = max((seconds - stale) * (1 - _SPARED_SHARE * stale / seconds), _LEAST_SECONDS)
        return seconds - _TRIMMED_SHARE * max(seconds - _WHOLE_UP_TO_SECONDS, 0) * (len(self.takes) > 1)

    def _stale_seconds(self, take: ClipRange) -> float:
        """How much of a take would only drag: what is left of a stale view after one shot and its holds."""
        held = sum(hold.need.overlap(take) for hold in self.holds if hold.need.source == take.source)
        staleness = float(self.appraisal.staleness[self.story.segments_in(take)].mean())
        return max(float(take.duration - held) - _ONE_SHOT_SECONDS, 0) * float(_DRAGS.share(np.array(staleness)))


def material_of(footage: Footage, options: EditOptions, happenings: Happenings = _NOTHING) -> Material:
    """Find enough takes for the length that was asked for, from the best footage down, or say why there are none."""
    story, skimmed = footage.story, footage.appraisal
    appraisal = skimmed.with_feats(_feat_strengths(story, happenings))
    bans = story.ranges_of(footage.bans)
    pins = _joined([pin for moment in options.include for pin in _pins(story, appraisal, happenings, moment)], bans)
    if clash := next((pin for pin in pins if pin.overlaps(*bans)), None):
        path = story.paths[clash.source]
        raise CutscoreError(f"{path}: the moment at {float(clash.start):.1f} s is both included and excluded")
    bans += [piece for each in story.ranges_of(footage.unwanted) for piece in each.without(pins)]

    left = f"is left by {wishes_of(options)}" if options.show or options.avoid else "there is"
    length = options.length or limits.SHORTEST_SECONDS
    flaw = _pardoned(story, appraisal.flaw, happenings)
    good = find_takes(story, flaw, pins, bans, limits.SHORTEST_SECONDS)
    for needed in None, length - 0.01, np.inf:
        takes = good if needed is None else find_takes(story, flaw, pins, bans, needed)
        if frames_in(story, options, *takes) >= length * story.rate - (needed == np.inf) - 0.5:
            break
    else:
        asked = f"--length {length:g} is more than" if options.length else "too little footage is left:"
        raise CutscoreError(f"{asked} the {total_seconds(takes):.2f} s of footage that {left}")
    if options.show and not options.length and (seconds := total_seconds(takes)) < _LEAST_SHOWN_SECONDS:
        raise CutscoreError(f"only {seconds:.1f} s of footage {left}; give a --length to use it all the same")
    if (seconds := float(frames_in(story, options, *good) / story.rate)) < length - 0.5:
        log.warning("Only %.0f s of the footage is sharp, lit, steady and new, so some of the rest is used.", seconds)
    uncut = [piece for take in takes for piece in _between_cuts(take, happenings.cuts, pins)]
    takes = uncut if frames_in(story, options, *uncut) >= length * story.rate else takes
    for reserve in (options.dissolve, options.dissolve / 2) if options.dissolve else ():
        shorter = [*(_shortened(story, take, pins, reserve) for take in takes[:-1]), takes[-1]]
        if frames_in(story, options, *shorter) >= length * story.rate:
            takes = shorter
            break
    with_pins = sorted([*takes, *(pin for pin in pins if not pin.overlaps(*takes))])
    audible = [each for each in happenings.sentences if not each.overlaps(*bans)]
    holds = holds_of(story, with_pins, pins, Happenings(happenings.events, audible), options)
    frames = frames_in(story, options, *takes)
    prominence = _prominence(story, skimmed, pins, bans)
    return Material(story, appraisal, with_pins, pins, bans, frames, holds, [*happenings.sentences], prominence)


def _prominence(story: Story, skimmed: Appraisal, pins: Sequence[ClipRange], bans: Sequence[ClipRange]) -> Floats:
    """It goes by the skim alone, so that `suggest` and every version of an edit judge songs by the same views."""
    odds = _HIGHLIGHT_ODDS**skimmed.worth
    for ranges, value in (bans, _BANNED_ODDS), (pins, _PINNED_ODDS):
        for each in ranges:
            odds[story.segments_in(each)] = value
    return story.weights * odds


def _feat_strengths(story: Story, happenings: Happenings) -> Floats:
    strengths = np.zeros(len(story.times))
    for clip, event in happenings.events:
        if event.is_feat:
            strengths[story.segments_in(event_range(clip, event))] = event.strength
    return strengths


def _pardoned(story: Story, flaw: Floats, happenings: Happenings) -> Floats:
    """Each segment's flaw, but for the blur and shake that come with an event in a clip that is otherwise sound."""
    pardoned = flaw.copy()
    for clip, event in happenings.events:
        if np.median(flaw[story.segments_in(story.whole(clip))]) < UNUSABLE:
            segments = story.segments_in(event_range(clip, event).padded(_SHORTEST_SECONDS))
            pardoned[segments[flaw[segments] < HOPELESS]] = 0
    return pardoned


def _between_cuts(take: ClipRange, cuts: Sequence[tuple[int, float]], pins: Sequence[ClipRange]) -> list[ClipRange]:
    """The take's parts, without the scraps that a cut leaves. One with a pin stays whole."""
    inside = [time for clip, time in cuts if clip == take.source and take.start < time < take.end]
    if not inside or take.overlaps(*pins):
        return [take]
    parts = (
        TimeRange(start, end, take.source) for start, end in pairwise([take.start, *map(Fraction, inside), take.end])
    )
    return [part for part in parts if part.duration >= _SHORTEST_SECONDS]


def _shortened(story: Story, take: ClipRange, pins: Sequence[ClipRange], seconds: float) -> ClipRange:
    """The take without its last `seconds`, which a dissolve needs after a shot's end. No pin loses any time."""
    if story.clips[take.source].facts.is_photo or story.runs_on(take.source):
        return take
    ends = [take.start + _SHORTEST_SECONDS, *(pin.end for pin in pins if pin.overlaps(take))]
    end = max(Fraction(take.end - seconds), *ends)
    return TimeRange(take.start, min(end, take.end), take.source)


def _pins(story: Story, appraisal: Appraisal, happenings: Happenings, moment: Moment) -> Iterator[ClipRange]:
    """What to show of each clip that an included moment names. For a whole clip, that is its best event or instant."""
    if not (paths := files_named(moment, story.paths)):
        raise CutscoreError(f"{moment.path}: is not among the usable footage")
    for clip in map(story.paths.index, paths):
        check_start(moment, story.paths[clip], story.clips[clip])
        whole = story.whole(clip)
        if moment.start is not None and moment.end is not None:
            yield TimeRange(moment.start, moment.end, clip).within(whole)
            continue
        segments = story.segments_in(whole)
        peaks = [(event.strength, event.peak) for place, event in happenings.events if place == clip]
        best = max(peaks)[1] if peaks else float(story.times[segments[appraisal.worth[segments].argmax()]])
        time = best if moment.start is None else moment.start
        edges = np.array([0, *story.clips[clip].cuts, float(whole.end)])
        opens, closes = edges[np.searchsorted(edges, time + 1e-3).clip(1, len(edges) - 1) + np.array([-1, 0])].tolist()
        start = max(min(time - _BEFORE_AN_INSTANT, closes - 2), opens)
        yield TimeRange(start, min(max(time + _AFTER_AN_INSTANT, start + _SHORTEST_SECONDS), closes), clip)


def _joined(pins: Sequence[ClipRange], bans: Sequence[ClipRange]) -> list[ClipRange]:
    """The pins in order, and as one where two lie too near for a cut between them."""
    joined: list[ClipRange] = []
    for pin in sorted(pins):
        is_near = joined and pin.padded(_SHORTEST_SECONDS).overlaps(joined[-1])
        if is_near and not joined[-1].joined(pin).overlaps(*bans):
            pin = joined.pop().joined(pin)
        joined.append(pin)
    return joined
