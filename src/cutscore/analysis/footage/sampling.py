"""From what is known at a clip's sampled frames to what holds over its ranges."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from cutscore.core import Flags, Floats, Ints


@dataclass(frozen=True)
class Sampling:
    """When in a clip each segment has its frame pair, and where the clip is cut, in seconds."""

    times: Floats
    cuts: Floats
    duration: Fraction

    @property
    def takes(self) -> Ints:
        """How many cuts come before each frame pair."""
        return np.searchsorted(self.cuts, self.times + 1e-3)

    def opening(self, segment: int) -> float:
        """When what a segment shows began: at the cut before it, or else halfway from the frame pair before."""
        if segment == 0:
            return 0
        earlier, take = np.searchsorted(self.cuts, self.times[segment - 1 : segment + 1] + 1e-3)
        return float(self.cuts[take - 1] if take > earlier else self.times[segment - 1 : segment + 1].mean())

    def segments_in(self, start: float, end: float) -> Ints:
        """The segments sampled between two times, or else the nearest one on the same side of any cut."""
        first, stop = np.searchsorted(self.times, [start - 1e-3, end - 1e-3])
        if stop == first:
            middle = (start + end) / 2
            is_across = self.takes != np.searchsorted(self.cuts, middle)
            first, stop = np.argmin(abs(self.times - middle) + 10 * is_across) + np.array([0, 1])
        return np.arange(first, stop)

    def ranges_where(self, holds: Flags, reach: float) -> Iterator[tuple[float, float]]:
        """The start and end of each uncut run of segments for which something `holds`.

        A run goes on for `reach` seconds towards a frame pair for which it does not, and all the way to a cut.
        """
        for start, end in pairwise([0, *self.cuts.tolist(), float(self.duration)]):
            segments = self.segments_in(start, end)
            times = self.times[segments].tolist()
            changes = np.flatnonzero(np.diff(holds[segments], prepend=False, append=False))
            for begin, stop in changes.reshape(-1, 2).tolist():
                opens = start if begin == 0 else max(times[begin] - reach, times[begin - 1])
                yield opens, end if stop == len(times) else min(times[stop - 1] + reach, times[stop])
