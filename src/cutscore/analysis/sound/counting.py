"""Whether to count a run of beats as it was tracked, or twice as fast, half as fast or off the beat."""

import numpy as np

from cutscore.analysis.models.runtime import Network
from cutscore.analysis.sound.bar_network import (
    AS_TRACKED,
    OTHER_COUNTS,
    TAPPED,
    TICKS,
    Count,
    counted,
    tick_inputs,
    tick_times,
)
from cutscore.analysis.sound.beat_network import BEAT
from cutscore.analysis.sound.spectrum import FRAME_RATE
from cutscore.core import Floats

_BEAT_SECONDS = (0.24, 1.3)
_FEWEST_BEATS = 12  # A shorter run stays as it was tracked.
_MOST_TAPPED_ODDS = 3.0  # The bar network is surer than it should be where both tempos are defensible.
_BEAT_ODDS_WEIGHT, _MOST_BEAT_ODDS = 2.0, 6.0
_RECOUNT_COST = 1.0  # In log odds.


def best_count(beats: Floats, odds: Floats, inputs: Floats, network: Network) -> tuple[Floats, Floats]:
    """The seconds of the beats that both networks favour, and (beats, 7) the log chances of their `PLACES`.

    `beats` is an unbroken run. `odds` and `inputs` are the beat network's, for the whole song.
    """
    first = max(int(beats[0] * FRAME_RATE) - FRAME_RATE, 0)
    heard = inputs[first : int(beats[-1] * FRAME_RATE) + 2 * FRAME_RATE]
    ticks = np.pad(tick_inputs(heard, beats - first / FRAME_RATE), ((0, TICKS), (0, 0)), "edge")
    times, best = tick_times(beats)[:-TICKS], -np.inf
    for count in (AS_TRACKED, *(each for each in OTHER_COUNTS if _is_usual(each, beats))):
        own = times[count.first :: count.ticks]
        lead = _mean_odds(np.setdiff1d(own, beats), odds) - _mean_odds(np.setdiff1d(beats, own), odds)
        prior = _BEAT_ODDS_WEIGHT * lead - _RECOUNT_COST * (count != AS_TRACKED)
        if prior + _MOST_TAPPED_ODDS > best:  # Most cannot win, and need not be heard.
            outputs = network(counted(ticks, count)[None, : len(own)])[0]
            merit = prior + float(outputs[:, TAPPED].mean().clip(-_MOST_TAPPED_ODDS, _MOST_TAPPED_ODDS))
            if merit > best:
                best, found = merit, (own, outputs[:, :TAPPED])
    return found


def _is_usual(count: Count, beats: Floats) -> bool:
    seconds = float(np.median(np.diff(beats))) * count.ticks / TICKS
    return len(beats) >= _FEWEST_BEATS and _BEAT_SECONDS[0] < seconds < _BEAT_SECONDS[1]


def _mean_odds(seconds: Floats, odds: Floats) -> float:
    """The mean log odds of a beat at some times, and 0 for none."""
    frames = np.round(seconds * FRAME_RATE).astype(int)[:, None] + [-1, 0, 1]
    peaks = odds[frames.clip(0, len(odds) - 1), BEAT].max(axis=1)
    return float(peaks.clip(-_MOST_BEAT_ODDS, _MOST_BEAT_ODDS).sum()) / max(len(seconds), 1)
