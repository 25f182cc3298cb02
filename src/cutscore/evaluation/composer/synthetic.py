"""Cues for imaginary montages, for trying the composer where there is no footage."""

from fractions import Fraction

import numpy as np

from cutscore.composer import Cues

_RATE = 10
_FRAME_RATE = 30


def synthetic_cues(seconds: float, seed: int, *, shot_seconds: tuple[float, float] = (2.0, 7.0)) -> Cues:
    """Shots of random length, each with a motion of its own that wanders a little, and a random mood."""
    rng = np.random.default_rng(seed)
    cuts = np.cumsum(rng.uniform(*shot_seconds, int(seconds / shot_seconds[0]) + 1))
    cuts = np.round(cuts[cuts < seconds - 0.5] * _FRAME_RATE) / _FRAME_RATE
    times = np.arange(max(round(seconds * _RATE), 1)) / _RATE
    shots = rng.uniform(0.05, 0.95, len(cuts) + 1)[np.searchsorted(cuts, times, side="right")]
    motion = (shots + 0.08 * np.sin(times + rng.uniform(0, 6)) + rng.normal(0, 0.03, len(times))).clip(0, 1)
    saliency = rng.uniform(0, 1, len(times)) ** 2 * 0.93
    saliency[np.searchsorted(times, cuts)] = 1
    valence, arousal = rng.uniform(-1, 1, 2)
    duration = Fraction(round(seconds * _FRAME_RATE), _FRAME_RATE)
    return Cues(duration, tuple(cuts.tolist()), motion, saliency, _RATE, valence, arousal)
