"""Where in its clip the shot of a hold starts, and how fast it plays, so that it is whole and its peak is on a beat."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutscore.analysis.footage.story import Story
from cutscore.core import Floats, Ints
from cutscore.edit.footage.holds import Hold
from cutscore.edit.subclip import Subclip

_MOST_SPEEDS = 3
_LEAD_SHARE = 0.6  # Of a shot's spare time, which goes before an event: the wait is worth more than what follows.
_SLACK_SECONDS = 1e-6
_BEAT_SECONDS = 0.75  # A hold with less spare room than this gives up a little, or no beat might fall at its end.


@dataclass(frozen=True)
class PlacingWeights:
    """In the units of the editor's `Weights`."""

    off_beat: float = 7.0
    """For an impact that falls on no beat."""
    soft_off_beat: float = 1.5
    """For any other peak that does."""
    climax: float = 9.0
    """Gained by the strongest event if its peak is the song's biggest moment."""
    empty: float = 6.0
    """Per second after the subject has left, and half as much before it enters."""
    off_centre: float = 0.3
    """Per second by which the hold is further from the middle of its shot than it need be."""
    nudge: float = 1.0
    """For a speed that is a little off the best."""
    not_slowed: float = 8.0
    """For playing slow-motion footage at its own speed."""
    trimmed: float = 8.0
    """Per second of a hold that is not seen."""


class Beats(NamedTuple):
    """The beats inside one shot."""

    times: Floats
    """Seconds from the shot's start."""
    weakness: Floats
    """What a peak costs on each."""
    climax: Floats
    """From 0 to 1: how big a moment of the song each is."""

    @classmethod
    def alike(cls, times: Floats) -> Beats:
        return cls(times, np.zeros(len(times)), np.zeros(len(times)))


class Placing(NamedTuple):
    """Each array has a value for each hold."""

    cost: Floats
    """Infinite if the shot cannot hold it."""
    start: Floats
    speed: Ints
    """A place in its `speeds`."""


def least_seconds(hold: Hold) -> float:
    """The least of its clip that a hold's shot must show."""
    need = float(hold.need.duration)
    return min(need, max(float(hold.room.duration) - _BEAT_SECONDS, need / 2))


class Placer:
    """Places many holds at once. Its arrays are shaped to broadcast as (holds, speeds, beats)."""

    def __init__(self, holds: Sequence[Hold], weights: PlacingWeights | None = None) -> None:
        self.holds, self._weights = holds, weights or PlacingWeights()
        strongest = max((hold.event.strength for hold in holds if hold.event), default=1)
        rows = [self._row(hold, strongest) for hold in holds]
        self._columns = np.array(rows, float).reshape(-1, 11).T[..., None, None]
        speeds = [(hold.speeds + hold.speeds[-1:] * _MOST_SPEEDS)[:_MOST_SPEEDS] for hold in holds]
        self._speeds = np.array(speeds, float).reshape(-1, _MOST_SPEEDS, 1)
        keeps_end = [bool(hold.event) and not (hold.sentences or hold.is_pinned) for hold in holds]
        self._keeps_end, best = np.array(keeps_end, bool).reshape(-1, 1, 1), self._speeds[:, :1]
        change = np.where(self._speeds == 1, self._weights.not_slowed, self._weights.nudge)
        self._speed_cost = (self._speeds != best) * change

    def _row(self, hold: Hold, strongest: float) -> list[float | Fraction]:
        weights, ranges = self._weights, [hold.need.start, hold.need.end, hold.room.start, hold.room.end]
        if (event := hold.event) is None:
            return [*ranges, least_seconds(hold), np.nan, 0, 0, 0, 0, 0.5 * bool(hold.sentences)]
        off_beat = weights.off_beat if event.is_impact else weights.soft_off_beat * (not event.is_rough)
        climax = weights.climax * (1 if event.strength == strongest else event.strength / strongest / 3)
        empty = [weights.empty * event.enters / 2, weights.empty * event.leaves]
        lead_share = 1 if event.leaves else 0 if event.enters else _LEAD_SHARE
        return [*ranges, least_seconds(hold), event.peak, off_beat, climax, *empty, lead_share]

    def place(self, some: slice, seconds: float, beats: Beats, *, trimmed_first: float = 0.5) -> Placing:
        """The best way to show each of `some` holds in a shot of so many `seconds`.

        Of what speech or a pin must give up to fit, the share `trimmed_first` is at its start. An event gives it all up
        there, since its outcome matters most.
        """
        first, last, opens, closes, least, peak, off_beat, climax, before, after, lead_share = self._columns[:, some]
        speeds, weights = self._speeds[some], self._weights
        shown = seconds * speeds
        spare = shown - (last - first)
        trimmed = np.maximum(-spare, 0)
        share = np.where(self._keeps_end[some], 1, trimmed_first)
        earliest = np.where(spare < 0, first + share * trimmed, np.maximum(opens, last - shown))
        latest = np.where(spare < 0, earliest, np.minimum(first, closes - shown))
        ideal = np.minimum(np.maximum(first - lead_share * spare, earliest), latest)
        starts = np.concatenate([ideal, peak - beats.times * speeds], axis=2)
        costs = weights.off_centre * abs(starts - ideal) + self._speed_cost[some] + weights.trimmed * trimmed
        costs += before * np.maximum(first - starts, 0) + after * np.maximum(starts + shown - last, 0)
        costs[..., :1] += off_beat
        costs[..., 1:] += beats.weakness - climax * beats.climax
        fits = (starts >= earliest - _SLACK_SECONDS) & (starts <= latest + _SLACK_SECONDS)
        costs = np.where(fits & (shown >= least - _SLACK_SECONDS), costs, np.inf)
        shape = len(costs), costs.shape[1] * costs.shape[2]
        rows, best = np.arange(len(costs)), costs.reshape(shape).argmin(axis=1)
        return Placing(costs.reshape(shape)[rows, best], starts.reshape(shape)[rows, best], best // costs.shape[2])

    def subclip(
        self, story: Story, number: int, frames: int, beats: Beats, *, trimmed_first: float = 0.5
    ) -> Subclip | None:
        """The shot of one hold, starting on one of its clip's frames, or None if so many `frames` cannot hold it."""
        hold, seconds = self.holds[number], float(frames / story.rate)
        placing = self.place(slice(number, number + 1), seconds, beats, trimmed_first=trimmed_first)
        if not np.isfinite(placing.cost[0]):
            return None
        speed, rate = hold.speeds[placing.speed[0]], float(story.clips[hold.room.source].facts.rate)
        start = min(round(placing.start[0] * rate) / rate, float(hold.room.end) - seconds * speed)
        if hold.event and hold.event.is_rough:
            keyframe = story.clips[hold.room.source].keyframe_near(start, *_starts_for(hold, float(seconds * speed)))
            start = start if keyframe is None else keyframe
        return Subclip(hold.room, max(start, float(hold.room.start)), frames, speed, hold)


def _starts_for(hold: Hold, shown: float) -> tuple[float, float]:
    """The earliest and the latest start from which `shown` seconds show all the hold."""
    need, room = hold.need, hold.room
    return max(float(room.start), float(need.end) - shown), min(float(need.start), float(room.end) - shown)


def on_beats(story: Story, subclips: Sequence[Subclip], beats: Floats) -> list[Subclip]:
    """The subclips at their own lengths, with each hold placed again for its peak to fall on one of `beats`."""
    placed, position, rate = [], 0, float(story.rate)
    for subclip in subclips:
        times = np.round(beats * rate) - position
        inside = Beats.alike(times[(times > 0) & (times < subclip.frames)] / rate)
        can_move = subclip.hold and subclip.hold.event
        again = subclip.hold and can_move and Placer([subclip.hold]).subclip(story, 0, subclip.frames, inside)
        placed.append(again or subclip)
        position += subclip.frames
    return placed
