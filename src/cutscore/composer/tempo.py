"""Fits a tempo to a video, bending it slightly so that cuts land on beats."""

from typing import NamedTuple

import numpy as np

from cutscore.composer.cues import Cues
from cutscore.composer.metres import Metre
from cutscore.core import Floats, Ints

MOST_BEND = 0.058
"""How far the tempo may stray from its mean, as a share of it."""

_SLACK_SECONDS = np.array([0.0, -0.03, 0.03])  # where a beat may lie from its cut
_MOST_DRIFT_BEATS = 3
_MOST_SKIPPED_CUTS = 6
_TEMPI_TRIED = 16
_SPACED_SECONDS = 2.0

# Rewards and costs. Landing a cut on a beat earns 1, if the cut before is _SPACED_SECONDS away.
_CROWDED_CUT_REWARD = 0.25
_DOWNBEAT_REWARD = 0.12
_TURNING_POINT_REWARD = 0.8  # for a downbeat where the motion changes completely
_SLACK_COST = 0.06
_BEND_COST = 0.035  # for each second at MOST_BEND
_OFF_CENTRE_COST = 0.1  # for each cut, at the far end of the mood's range


class Pulse(NamedTuple):
    """A tempo map. The tempo is constant between its knots, which start at beat 0 and end with the video."""

    metre: Metre
    knot_beats: Floats
    knot_seconds: Floats
    cut_beats: Ints  # the beats on which cuts land

    @property
    def beats(self) -> int:
        return round(self.knot_beats[-1])

    @property
    def bars(self) -> int:
        return -(-self.beats // self.metre.beats)

    @property
    def mean_tempo(self) -> float:
        return 60 * self.beats / self.knot_seconds[-1]

    def bar_lines(self) -> Floats:
        """The time at which each bar starts, and then the end: (bars + 1,)."""
        return np.interp(np.arange(self.bars + 1) * self.metre.beats, self.knot_beats, self.knot_seconds)


def fit_pulse(cues: Cues, tempo_range: tuple[float, float], metre: Metre) -> Pulse:
    """The best of several mean tempi within the range, leaning to its fast end for a busy or aroused video.

    The range is that for 4/4. The last bar is whole or has three beats, so that the final chord has time to ring.
    """
    slowest, fastest = np.multiply(tempo_range, metre.pace)
    seconds = float(cues.duration)
    liveliness = np.clip(0.5 * cues.motion.mean() + 0.25 * (cues.arousal + 1), 0, 1)
    wanted = slowest + liveliness * (fastest - slowest)
    counts = np.arange(1, int(seconds * fastest / 60) + 2 * metre.beats)
    counts = counts[np.isin(counts % metre.beats, (0, 3))]
    tempi = 60 * counts / seconds
    outside = np.maximum(slowest - tempi, tempi - fastest).clip(0)
    counts = counts[outside == outside.min()]
    counts = counts[np.unique(np.linspace(0, len(counts) - 1, _TEMPI_TRIED).round().astype(int))]

    def merit(fit: tuple[float, Pulse]) -> float:
        reward, pulse = fit
        off_centre = (pulse.mean_tempo - wanted) / (fastest - slowest)
        return float(reward - _OFF_CENTRE_COST * (len(cues.cuts) + 1) * off_centre**2)

    return max((_land_cuts(cues, int(beats), metre) for beats in counts), key=merit)[1]


def _land_cuts(cues: Cues, beats: int, metre: Metre) -> tuple[float, Pulse]:
    """The best path of knots through exactly `beats` beats, and its reward, by dynamic programming over the cuts."""
    beat, second, reward = _knots(cues, beats, metre.beats)
    mean_rate = beats / float(cues.duration)
    choices = beat.shape[1]
    total = np.full(beat.shape, -np.inf)
    total[0] = 0
    before = np.zeros(beat.shape, int)
    for cut in range(1, len(beat)):
        first = max(cut - 1 - _MOST_SKIPPED_CUTS, 0)
        span = second[cut, :, None] - second[first:cut].ravel()
        bend = ((beat[cut, :, None] - beat[first:cut].ravel()) / span.clip(1e-9) / mean_rate - 1) / MOST_BEND
        paths = np.where(np.abs(bend) <= 1, total[first:cut].ravel() - _BEND_COST * span * bend**2, -np.inf)
        total[cut] = paths.max(axis=1) + reward[cut]
        before[cut] = first * choices + paths.argmax(axis=1)

    path = [(len(beat) - 1) * choices]
    while path[0] >= choices:
        path.insert(0, int(before.flat[path[0]]))
    landed = [knot for knot in path if reward.flat[knot] > 0]
    # Only landed cuts need be knots: the tempo between two of them is a mean of tempi that were allowed.
    kept = [path[0], *landed, path[-1]]
    return float(total[-1, 0]), Pulse(metre, beat.flat[kept], second.flat[kept], beat.flat[landed].astype(int))


def _knots(cues: Cues, beats: int, bar_beats: int) -> tuple[Floats, Floats, Floats]:
    """Beat, time and reward of the knots that the start, each cut and the end may take: (cuts + 2, choices)."""
    seconds, cuts = float(cues.duration), cues.inner_cuts()
    steady = cuts[:, None] * beats / seconds
    drifts = np.arange(-_MOST_DRIFT_BEATS, _MOST_DRIFT_BEATS + 1)
    drift, slack = (grid.ravel() for grid in np.meshgrid(drifts, _SLACK_SECONDS))
    beat = np.round(steady) + drift
    is_spaced = np.diff(cuts, prepend=-np.inf) >= _SPACED_SECONDS
    on_downbeat = _DOWNBEAT_REWARD + _TURNING_POINT_REWARD * cues.change_at(cuts)
    reward = np.where(is_spaced, 1, _CROWDED_CUT_REWARD)[:, None] * (
        1 + (beat % bar_beats == 0) * on_downbeat[:, None] - _SLACK_COST * (slack != 0)
    )
    reward[(beat <= 0) | (beat >= beats)] = -np.inf

    def framed(passing: Floats, landing: Floats, end: float) -> Floats:
        # The first choice lets the cut pass at the steady tempo, so that there is always a path.
        rows = np.hstack([passing, landing])
        return np.vstack([np.zeros(rows.shape[1]), rows, np.full(rows.shape[1], end)])

    second = framed(cuts[:, None], cuts[:, None] + slack, seconds)
    return framed(steady, beat, beats), second, framed(0 * steady, reward, 0)
