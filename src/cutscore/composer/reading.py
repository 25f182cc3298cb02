"""Makes cues from the analysis of a finished video, or of an edit."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from cutscore.analysis.footage.dynamics import DYNAMICS_RATE, Dynamics
from cutscore.composer.cues import Cues
from cutscore.core import Floats

# Percentiles over the first 10 s of 24 unedited clips, in picture sizes a second, whatever the frame's size or rate.
_PERCENTILES = np.array([0, 0.05, 0.25, 0.5, 0.75, 0.9, 0.97, 1])
_SPEEDS = np.array([0, 0.0045, 0.025, 0.063, 0.13, 0.29, 0.58, 1.65])
_RISES = np.array([0, 0.0001, 0.0045, 0.013, 0.031, 0.079, 0.19, 0.96])


def cues_of_video(dynamics: Dynamics) -> Cues:
    """Cues for a finished video."""
    motion = np.interp(dynamics.speed, _SPEEDS, _PERCENTILES)
    saliency = np.interp(dynamics.saliency, _RISES, _PERCENTILES)
    return Cues(dynamics.facts.duration, tuple(dynamics.cuts.tolist()), motion, saliency, DYNAMICS_RATE)


def cues_of_edit(duration: Fraction, starts: Sequence[float], speeds: Floats) -> Cues:
    """Cues for an edit not yet rendered, from each shot's start in seconds and its speed in picture sizes a second."""
    steps = np.arange(0, float(duration), 1 / DYNAMICS_RATE)
    motion = np.interp(speeds, _SPEEDS, _PERCENTILES)[np.searchsorted(starts, steps, side="right") - 1]
    return Cues(duration, tuple(starts[1:]), motion, np.zeros(len(steps)), DYNAMICS_RATE)
