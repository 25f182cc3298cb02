"""Beats and downbeats: one network's odds are decoded into runs of beats, which another counts in bars."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutscore.analysis.models.runtime import Network
from cutscore.analysis.sound.bar_network import METRES, PLACES, shipped_bar_network
from cutscore.analysis.sound.beat_network import BEAT, DOWNBEAT, PULSE, beat_inputs, network_odds, shipped_network
from cutscore.analysis.sound.beat_path import follow_beats
from cutscore.analysis.sound.counting import best_count
from cutscore.analysis.sound.spectrum import FRAME_RATE, Spectrum
from cutscore.core import Floats, Ints

_NEARBY = np.arange(-2, 3)
_FEWEST_BEATS = 4
_SILENT_SHARE = 1e-6  # 60 dB below the song's usual level.
_LEAST_ODDS_AT_AN_END = -1.0
_CUT_OFF_FRAMES = 2  # The last windows run past the file's end, which can sound like an onset.

_PLACE_WEIGHT = 0.35  # A place is heard at every beat and a downbeat once a bar, so this gives each network a like say.
_LEAST_PLACE_CHANCE = -5  # A logarithm.
_ODDS_BY_CHANCE = -1.1  # One beat in four is a downbeat.
_ODD_BAR_COST = 30.0  # Three to five bars must agree before the bar line moves.
_METRE_CHANGE_COST, _TRIPLE_COST_A_BEAT = 24.0, 0.1


class Tracked(NamedTuple):
    """The beats of a song, in seconds. Every downbeat is a beat, and where there is no pulse there are neither."""

    beats: Floats
    downbeats: Floats
    odds: Floats
    """(frames, 3): see `network_odds`."""


def track_beats(spectrum: Spectrum) -> Tracked:
    odds = network_odds(spectrum, shipped_network())
    # The network would count on into silence.
    odds[spectrum.mel.sum(axis=1) < _SILENT_SHARE * spectrum.usual_power, BEAT] = -np.inf
    return Tracked(*decode_beats(odds, beat_inputs(spectrum), shipped_bar_network()), odds)


def decode_beats(odds: Floats, inputs: Floats | None = None, bars: Network | None = None) -> tuple[Floats, Floats]:
    """The seconds of the beats and of the downbeats, from the beat network's odds.

    With that network's `inputs`, the bar network `bars` has a say in how fast to count, and in where bars start.
    """
    beats: list[Floats] = [np.zeros(0)]
    downbeats: list[Floats] = [np.zeros(0)]
    for run in beat_runs(odds):
        times, places = best_count(run, odds, inputs, bars) if bars and inputs is not None else (run, 0)
        beats.append(times)
        downbeats.append(times[bar_starts(odds[np.round(times * FRAME_RATE).astype(int), DOWNBEAT], places)])
    return np.concatenate(beats), np.concatenate(downbeats)


def beat_runs(odds: Floats) -> Iterator[Floats]:
    """The seconds of each unbroken run of beats, less any faint ones at its ends."""
    for run in follow_beats(odds[:, BEAT], odds[:, PULSE]):
        heard = np.flatnonzero((odds[run, BEAT] > _LEAST_ODDS_AT_AN_END) & (run < len(odds) - _CUT_OFF_FRAMES))
        if len(heard) >= _FEWEST_BEATS:
            yield _exact_times(run[heard[0] : heard[-1] + 1], odds[:, BEAT])


def _exact_times(frames: Ints, odds: Floats) -> Floats:
    """The centre of the network's peak around each frame."""
    nearby = (frames[:, None] + _NEARBY).clip(0, len(odds) - 1)
    weights = (1 + np.exp(-odds[nearby].clip(-20, 20), dtype=np.float64)) ** -2
    return (nearby * weights).sum(axis=1) / weights.sum(axis=1) / FRAME_RATE


def bar_starts(downbeat_odds: Floats, places: Floats | int = 0) -> Ints:
    """Which of an unbroken run of beats begin a bar: the likeliest path through `PLACES`.

    It goes by the log odds that each beat does, and by the bar network's log chances of its `places`.
    """
    gains = np.outer(downbeat_odds.clip(-5, 4) - _ODDS_BY_CHANCE, PLACES == 0) - _TRIPLE_COST_A_BEAT * (METRES == 3)
    gains += _PLACE_WEIGHT * np.maximum(places, _LEAST_PLACE_CHANCE)
    costs, best = _step_costs(), np.zeros(len(PLACES))
    came_from = np.empty(gains.shape, np.int8)
    for beat, gain in enumerate(gains):
        ways = best - costs
        came_from[beat], best = ways.argmax(axis=1), ways.max(axis=1) + gain
    states = [best.argmax()]
    for previous in came_from[:0:-1]:
        states.append(previous[states[-1]])
    return np.flatnonzero(PLACES[states[::-1]] == 0)


def _step_costs() -> Floats:
    """(to, from): the cost of each step between states. An odd bar ends early, or holds its last place for longer."""
    place, from_last, same_metre = PLACES[:, None], PLACES == METRES - 1, METRES[:, None] == METRES
    is_next = same_metre & (place == (PLACES + 1) % METRES)
    is_odd = same_metre & (((place == 0) & (PLACES > 0)) | ((place == PLACES) & from_last))
    return np.select([is_next, is_odd, (place == 0) & from_last], [0, _ODD_BAR_COST, _METRE_CHANGE_COST], np.inf)
