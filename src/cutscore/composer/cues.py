"""What the composer knows about a video."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutscore.core import Floats, UsageError


@dataclass(frozen=True, eq=False)
class Cues:
    """A video's length, cuts and motion.

    `motion` is flow speed and `saliency` the rise in motion, each from 0 to 1 as a percentile of real footage. Sample
    i of either stands for the time from i / `rate` to (i + 1) / `rate`.
    """

    duration: Fraction
    cuts: tuple[float, ...]
    motion: Floats
    saliency: Floats
    rate: float

    def __post_init__(self) -> None:
        if not self.duration > 0 or not 0 < self.rate < np.inf:
            raise UsageError("Cues need a duration and a rate above zero.")
        for name, curve in (("motion", self.motion), ("saliency", self.saliency)):
            if curve.ndim != 1 or not len(curve) or not np.all((curve >= 0) & (curve <= 1)):
                raise UsageError(f"The {name} curve must be a row of at least one value, each from 0 to 1.")
        if not np.isfinite(self.cuts).all():
            raise UsageError("Cut times must be finite.")

    def inner_cuts(self) -> Floats:
        """The cuts that lie inside the video, in order."""
        cuts = np.unique(np.array(self.cuts, float))
        return cuts[(cuts > 0) & (cuts < float(self.duration))]

    def motion_between(self, starts: Floats, ends: Floats) -> Floats:
        """The mean motion over each span of seconds. The curve keeps its first and last values beyond its ends."""
        edges = np.arange(len(self.motion) + 1) / self.rate
        area = np.cumulative_sum(self.motion, dtype=float, include_initial=True) / self.rate

        def area_until(times: Floats) -> Floats:
            beyond = np.minimum(times, 0) * self.motion[0] + np.maximum(times - edges[-1], 0) * self.motion[-1]
            return np.interp(times, edges, area) + beyond

        return (area_until(ends) - area_until(starts)) / (ends - starts)

    def change_at(self, times: Floats) -> Floats:
        """How much the motion of the few seconds after each time differs from that before, from 0 to 1."""
        return np.abs(self.motion_between(times, times + 4) - self.motion_between(times - 4, times))
