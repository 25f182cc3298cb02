"""Finds the one thing, if any, that happens in a few seconds of uncut footage."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from cutscore.analysis.events.change import Change, change_of
from cutscore.analysis.events.impacts import Mover
from cutscore.analysis.footage.clip import SLOW_MOTION_RATE
from cutscore.analysis.footage.picture import FLOW_AREA
from cutscore.analysis.series import moving_mean
from cutscore.analysis.sound.spectrum import SAMPLE_RATE
from cutscore.analysis.sound.strikes import sounds_of
from cutscore.analysis.speech.sentences import bridged, runs_of
from cutscore.core import Flags, Floats, MediaError, TimeRange
from cutscore.media.clip_sound import video_samples
from cutscore.media.skim import every_frame
from cutscore.media.video import Video, opened_video

_STEPS_A_SECOND = 30
_LEAST_STEPS = 8
_SMOOTHING_SECONDS, _LONGEST_LULL_SECONDS, _HANDLING_SECONDS = 0.2, 0.8, 0.6
_LONGEST_SECONDS, _MOST_SHARE = 6, 0.7  # Action that goes on for longer, or for more of the time, is steady.
_BOUT_LEVELS = 0.25, 0.4, 0.55  # Shares of the way up to its height at which a bout may be cut off, lowest first.
_LEAST_AMOUNT = 0.03  # Levels: a ball a fiftieth of the picture wide changes it by more.
_CALM_PERCENTILE, _FAINT_ACTIVITY = 30, 0.03
_LEAST_PROMINENCE = 2  # Of a bout's height over the calm.
_CLEAR_LEAD, _FULL_LEAD = 1.6, 8  # Of its height over the next highest. A long bout must lead clearly.
_LEAST_RISE, _FULL_RISE, _AIRBORNE, _LONGEST_FLIGHT_SECONDS = 0.12, 0.4, 0.2, 9  # The first two in picture heights.
_BEFORE_IMPACT_SECONDS, _AFTER_IMPACT_SECONDS, _AROUND_PEAK_SECONDS = 1, 0.7, 0.4
_BRIEF_SECONDS, _LAST_MOVES_SECONDS = 2, 3.2
_LONE_JOLT = 2  # Times any other.
_EMPTY = 0.05  # Of a bout's height.
_LEAST_STRENGTH, _IMPACT_STRENGTH = 0.3, 0.6


@dataclass(frozen=True)
class Event:
    """Something that happens, from its lead-in to its follow-through. Times are seconds into its clip."""

    start: float
    peak: float
    end: float
    strength: float
    """From 0 to 1."""
    is_impact: bool = False
    """Its peak is one frame, so that the eye notices whether it falls on a beat."""
    enters: bool = False
    leaves: bool = False
    """Its subject is out of the picture before its start, and after its end."""
    is_flight: bool = False
    is_feat: bool = False
    """It looks like a jump or a trick."""
    is_rough: bool = False
    """Its times are known only to a second or two, so its peak cannot be put on a beat."""

    def at_most(self, seconds: float) -> Event:
        """As much of it around its peak as lasts `seconds`."""
        start = max(min(self.peak - seconds / 2, self.end - seconds), self.start)
        end = min(start + seconds, self.end)
        return replace(self, start=start, end=end, leaves=self.leaves and end == self.end)


@dataclass(frozen=True)
class Finding:
    facts: Event | None
    cuts: Floats
    """Those that the skim missed."""


def find_event(span: TimeRange[Path]) -> Finding:
    """Decode every frame of an uncut range, and listen to it. One that cannot be decoded has no event."""
    start, end = float(span.start), float(span.end)
    with suppress(MediaError), opened_video(span.source) as video:
        video.decoder.thread_count = 1  # Other ranges have the cores.
        video.decode_roughly()
        stride = max(round(video.rate / _STEPS_A_SECOND), 1)
        change, cuts = change_of(every_frame(video, start, end - 1e-3, area=FLOW_AREA, stride=stride))
        return Finding(event_in(change, _lone_strike(video, span), is_sure=video.rate > SLOW_MOTION_RATE), cuts)
    return Finding(None, np.zeros(0))


def find_strike(span: TimeRange[Path]) -> Finding:
    """Only listen to a range. A lone sharp sound is taken for an impact."""
    with suppress(MediaError), opened_video(span.source) as video:
        if (strike := _lone_strike(video, span)) is not None:
            return Finding(_around(strike, _IMPACT_STRENGTH, is_impact=True), np.zeros(0))
    return Finding(None, np.zeros(0))


def _lone_strike(video: Video, span: TimeRange[Path]) -> float | None:
    samples = video_samples(video, span.start, int(span.duration * SAMPLE_RATE), rate=SAMPLE_RATE, channels=1)
    return sounds_of(samples, float(span.start)).lone_strike()


def event_in(change: Change, strike: float | None, *, is_sure: bool = False) -> Event | None:
    """The strongest event. `strike` is the time of a lone sharp sound. With `is_sure`, the liveliest moment will do."""
    if len(change.times) < _LEAST_STEPS or change.step_seconds <= 0:
        return None
    mover, reach = Mover(change), change.steps_in(_SMOOTHING_SECONDS)
    activity = moving_mean(change.activity, reach)
    is_seen = moving_mean(change.amount, reach) > _LEAST_AMOUNT
    # The first and last moments of a clip often show only the hand on the camera.
    margins = np.minimum(change.times - change.times[0], change.times[-1] - change.times)
    top = int(np.argmax(activity * np.interp(margins, (0, _HANDLING_SECONDS), (0.5, 1))))
    found: list[Event] = [*_flight(change)]
    if is_seen[top]:
        found += chain(_bout(mover, activity, top, strike), _lone_jolt(mover))
    if strike is not None and is_seen[abs(change.times - strike).argmin()]:
        found.append(_around(strike, _IMPACT_STRENGTH, is_impact=True))
    # What is at its height as the frames begin is the hand on the camera, or began before them.
    found = [event for event in found if event.peak > change.times[0] + _HANDLING_SECONDS]
    if is_sure:
        found.append(_around(float(change.times[top]), _LEAST_STRENGTH, is_impact=False))
    return max(found, key=lambda event: event.strength, default=None)


def _bout(mover: Mover, activity: Floats, top: int, strike: float | None) -> Iterator[Event]:
    """The run of action around step `top`, if that stands out from the rest and comes to an end."""
    change, times = mover.change, mover.change.times
    calm, height = float(np.percentile(activity, _CALM_PERCENTILE)), float(activity[top])
    if height < _LEAST_PROMINENCE * (calm + _FAINT_ACTIVITY):
        return
    for level in _BOUT_LEVELS:
        runs = runs_of(bridged(activity > calm + level * (height - calm), change.steps_in(_LONGEST_LULL_SECONDS)))
        first, stop = runs[np.searchsorted(runs[:, 1], top, "right")].tolist()
        if times[stop - 1] - times[first] <= _LONGEST_SECONDS and stop - first <= _MOST_SHARE * len(times):
            break
    else:
        return
    lull = change.steps_in(_LONGEST_LULL_SECONDS)
    rival = max(activity[: max(first - lull // 2, 0)].max(initial=calm), activity[stop + lull // 2 :].max(initial=calm))
    lead = height / (rival + _FAINT_ACTIVITY)
    if lead < _CLEAR_LEAD and times[stop - 1] - times[first] > _BRIEF_SECONDS:
        yield _last_moves(change, activity > calm + _BOUT_LEVELS[0] * (height - calm), activity)
        return
    strength = np.interp(np.log(lead), (0, np.log(_FULL_LEAD)), (_LEAST_STRENGTH, 0.8))
    strength += 0.2 * np.tanh(change.amount[first:stop].max() / 5)  # Of two that stand out alike, the larger.
    sides = activity[max(first - 2 * lull, 0) : max(first - lull // 2, 0)], activity[stop + lull // 2 : stop + 2 * lull]
    is_empty = [len(side) > 0 and side.max() < _EMPTY * height for side in sides]
    enters, leaves = (np.array(is_empty) & mover.is_at_edge[[first, stop - 1]]).tolist()
    start, peak, end = times[[first, top, stop - 1]].tolist()
    event = Event(min(start, peak - _AROUND_PEAK_SECONDS), peak, end, float(strength), enters=enters, leaves=leaves)
    if strike is not None and event.start - _SMOOTHING_SECONDS < strike < event.end + _SMOOTHING_SECONDS:
        yield _struck(event, mover, strike)
    elif (impact := mover.impact(slice(first, stop))) is not None:
        near = abs(times - impact) < _AROUND_PEAK_SECONDS
        # The jolt of a large, loose shape is still the best guess at its peak, but nothing is seen to strike.
        is_plain = mover.is_one_body(near) or mover.burst(slice(first, stop)) is not None
        yield _struck(event, mover, impact) if is_plain else replace(event, peak=max(impact, event.start))
    else:
        yield event


def _last_moves(change: Change, is_active: Flags, activity: Floats) -> Event:
    """Of many like moves, the last few: whoever films stops once the thing has come off."""
    starts, stops = runs_of(is_active).T.tolist()
    stop = stops[-1]
    earliest = stop - change.steps_in(_LAST_MOVES_SECONDS)
    first = next((start for start in starts if start >= earliest), earliest)
    start, peak, end = change.times[[first, first + int(activity[first:stop].argmax()), stop - 1]].tolist()
    return Event(min(start, peak - _BEFORE_IMPACT_SECONDS), peak, end, _LEAST_STRENGTH)


def _struck(bout: Event, mover: Mover, peak: float) -> Event:
    """The bout with an impact for its peak. One small body's long way there, and its rolling on, are left out."""
    times = mover.change.times
    start, end = min(bout.start, peak - _SMOOTHING_SECONDS), max(bout.end, peak + _SMOOTHING_SECONDS)
    if mover.is_one_body((times >= start) & (times <= end)):
        start, end = max(start, peak - _BEFORE_IMPACT_SECONDS), min(end, peak + _AFTER_IMPACT_SECONDS)
    enters, leaves = bout.enters and start <= bout.start, bout.leaves and end >= bout.end
    strength = max(bout.strength, _IMPACT_STRENGTH + 0.01)
    return replace(
        bout, start=start, peak=peak, end=end, strength=strength, is_impact=True, enters=enters, leaves=leaves
    )


def _lone_jolt(mover: Mover) -> Iterator[Event]:
    """An impact of something that is on the move all the time, if there is no other like it."""
    times = mover.change.times
    if (impact := mover.impact(slice(0, len(times)))) is not None:
        is_near = abs(times - impact) < _BEFORE_IMPACT_SECONDS
        is_alone = mover.jolts[is_near].max() > _LONE_JOLT * mover.jolts[~is_near].max(initial=0)
        if is_alone and mover.is_one_body(is_near):
            yield _around(impact, _IMPACT_STRENGTH - 0.01, is_impact=True)


def _flight(change: Change) -> Iterator[Event]:
    """A jump that the camera follows, by tilting up and down again. The subject then hardly moves in the picture."""
    height, times = np.cumsum(change.shifts[:, 1]), change.times
    climbed, to_fall = height - np.minimum.accumulate(height), height - np.minimum.accumulate(height[::-1])[::-1]
    apex = int(np.minimum(climbed, to_fall).argmax())
    if (rise := float(min(climbed[apex], to_fall[apex]))) > _LEAST_RISE:
        first = np.flatnonzero(climbed[: apex + 1] <= _AIRBORNE * climbed[apex])[-1]
        last = apex + np.flatnonzero(to_fall[apex:] <= _AIRBORNE * to_fall[apex])[0]
        if times[last] - times[first] < _LONGEST_FLIGHT_SECONDS:
            strength = float(np.interp(rise, (_LEAST_RISE, _FULL_RISE), (0.5, 1)))
            # A flight is highest halfway, where an empty sky gives no measure of the tilt.
            start, peak, end = times[[first, (first + last) // 2, last]].tolist()
            yield Event(start, peak, end, strength, is_flight=True)


def _around(peak: float, strength: float, *, is_impact: bool) -> Event:
    return Event(peak - _AROUND_PEAK_SECONDS, peak, peak + _AROUND_PEAK_SECONDS, strength, is_impact)
