"""Holds: the ranges that a shot must show whole or not at all, which are events, sentences and pins."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from cutscore.analysis.events.finding import Event
from cutscore.analysis.footage.clip import SLOW_MOTION_RATE
from cutscore.analysis.footage.story import ClipRange, Story
from cutscore.core import TimeRange
from cutscore.edit.footage.happenings import Happenings
from cutscore.request import EditOptions

MOST_UNSEEN_SECONDS = 1
"""For how long a sentence may be heard before its shot, and after it."""
CLEAR_PAUSE_SECONDS = 1
"""Between two holds. A shorter pause leaves no room for a cut on a beat."""

_EVENT_MARGIN, _SPEECH_MARGIN = 0.35, 0.2  # Seconds that are shown on either side.
_LEAST_EVENT_SHARE = 0.75  # With less of it in one take, an event is lost anyway.
_FAINT_STRENGTH = 0.6
_SHORT_PAUSE_SECONDS, _TALK_SECONDS = 2, 10  # Sentences this close are one hold, until it is this long.
_USUAL_SECONDS = 60  # Of a result whose length is not given.
_NUDGE = Fraction(1, 20)  # Of speed: too little to be seen.
_SLOWEST, _LEAST_SLOWING, _SLOWED_SECONDS = Fraction(1, 4), Fraction(2, 3), 6


@dataclass(frozen=True)
class Hold:
    need: ClipRange
    """What its shot must show."""
    room: ClipRange
    """All that its shot may show: its take, as far as halfway to the next hold."""
    event: Event | None = None
    sentences: int = 0
    is_pinned: bool = False
    speeds: tuple[Fraction, ...] = (Fraction(1),)
    """Those at which it may play, the best first."""

    @property
    def seconds(self) -> float:
        """How long it takes in the result."""
        return float(self.need.duration / self.speeds[0])


def event_range(clip: int, event: Event) -> ClipRange:
    """An event with the margins that let a viewer take it in."""
    return TimeRange(event.start - _EVENT_MARGIN, event.end + _EVENT_MARGIN, clip)


def holds_of(
    story: Story, takes: Sequence[ClipRange], pins: Sequence[ClipRange], happenings: Happenings, options: EditOptions
) -> list[Hold]:
    """The holds in the takes, in order. What overlaps is one hold. Each pin must overlap a take."""
    takes_of, by_take = defaultdict[int, list[ClipRange]](list), defaultdict[ClipRange, list[Hold]](list)
    for take in takes:
        takes_of[take.source].append(take)

    def take_with(span: ClipRange) -> ClipRange:
        return max(takes_of[span.source], key=span.overlap, default=TimeRange(0, 0, span.source))

    for pin in pins:
        by_take[take := take_with(pin)].append(Hold(pin, take.joined(pin), is_pinned=True))
    for clip, event in happenings.events:
        span = TimeRange(event.start, event.end, clip).within(story.whole(clip))
        take = take_with(span)
        is_in_take = take.start <= event.peak < take.end and span.overlap(take) >= _LEAST_EVENT_SHARE * span.duration
        # What is said is a surer guide than a faint event, which would only draw the shot out.
        is_faint = event.strength < _FAINT_STRENGTH and event_range(clip, event).overlaps(*happenings.sentences)
        if is_in_take and not is_faint:
            by_take[take].append(Hold(event_range(clip, event).within(take), take, event))
    for sentence in happenings.sentences:
        take = take_with(sentence)
        if sentence.overlaps(take) and sentence.within(take.padded(MOST_UNSEEN_SECONDS / 2)) == sentence:
            by_take[take].append(Hold(sentence.padded(_SPEECH_MARGIN).within(take), take, sentences=1))
    longest_talk = (options.length or _USUAL_SECONDS) / 2
    holds = (hold for take in takes for hold in _apart(_joined(by_take[take], longest_talk)))
    return [_with_speeds(story, hold, options) for hold in holds]


def _joined(holds: Sequence[Hold], longest_talk: float) -> list[Hold]:
    joined: list[Hold] = []
    for hold in sorted(holds, key=lambda hold: hold.need):
        is_joined = joined and _belong_together(joined[-1], hold, longest_talk)
        joined.append(joined_holds(joined.pop(), hold) if is_joined else hold)
    return joined


def joined_holds(first: Hold, second: Hold) -> Hold:
    """One hold for both and all between them, at its own speed, with the stronger event."""
    event = max(filter(None, [first.event, second.event]), key=lambda event: event.strength, default=None)
    need, room = first.need.joined(second.need), first.room.joined(second.room)
    return Hold(need, room, event, first.sentences + second.sentences, first.is_pinned or second.is_pinned)


def _belong_together(first: Hold, second: Hold, longest_talk: float) -> bool:
    pause, seconds = second.need.start - first.need.end, first.need.joined(second.need).duration
    if not (first.sentences and second.sentences) or pause < -2 * _SPEECH_MARGIN:
        return pause < 0
    is_brief = pause < _SHORT_PAUSE_SECONDS and seconds <= min(_TALK_SECONDS, longest_talk)
    return is_brief or (pause < CLEAR_PAUSE_SECONDS and seconds <= longest_talk)


def _apart(holds: Sequence[Hold]) -> Iterator[Hold]:
    """The holds of one take, with the footage between each two shared out, so that no frame is shown twice."""
    for place, hold in enumerate(holds):
        start = (holds[place - 1].need.end + hold.need.start) / 2 if place else hold.room.start
        end = (hold.need.end + holds[place + 1].need.start) / 2 if place + 1 < len(holds) else hold.room.end
        room = TimeRange(start, end, hold.room.source)
        yield replace(hold, need=hold.need.within(room), room=room)


def _with_speeds(story: Story, hold: Hold, options: EditOptions) -> Hold:
    """The hold with the speeds that repeat no frame. Sound is never stretched, so a shot that has it keeps its own."""
    if hold.event is None or hold.sentences or options.keep_sound:
        return hold
    rate = story.clips[hold.need.source].facts.rate
    every_frame = story.rate / rate
    if rate > SLOW_MOTION_RATE and every_frame <= _LEAST_SLOWING:
        # Taking every n-th frame keeps the motion even.
        wanted = max(_SLOWEST * Fraction(99, 100), hold.need.duration / _SLOWED_SECONDS)
        fastest = math.floor(_LEAST_SLOWING / every_frame) * every_frame
        return replace(hold, speeds=(min(math.ceil(wanted / every_frame) * every_frame, fastest), fastest, Fraction(1)))
    nudged = (speed for speed in (1 + _NUDGE, 1 - _NUDGE) if speed >= every_frame)
    return replace(hold, speeds=(Fraction(1), *nudged))
