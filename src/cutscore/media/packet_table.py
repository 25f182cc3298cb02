"""What can be learnt of a stretch of video from its packets, with nothing decoded."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile
from typing import Any, Self

import av
import numpy as np

from cutscore.arrays import Flags, Floats, Ints
from cutscore.media.video import Video

REORDER_SECONDS = 1
"""No encoder stores a frame further than this from where it is shown."""


@dataclass(frozen=True)
class PacketTable:
    """One row for each packet, in stored order."""

    times: Floats
    """When each is shown, in seconds; NaN if never."""
    is_keyframe: Flags
    sizes: Ints

    @classmethod
    def of(cls, video: Video, start: Fraction, end: float) -> Self:
        rows = [
            (np.nan if packet.is_discard else video.seconds_of(packet), packet.is_keyframe, packet.size)
            for packet in packets_between(video, start, end)
        ]
        times, is_keyframe, sizes = np.array(rows, float).reshape(-1, 3).T
        return cls(times, is_keyframe > 0, sizes.astype(int))

    @property
    def is_seam(self) -> Flags:
        """Whether all that is stored before each packet is also shown before all that is stored from it on."""
        shown = np.nan_to_num(self.times, nan=-np.inf)
        return np.maximum.accumulate(np.append(-np.inf, shown[:-1])) < self.earliest_from

    @property
    def earliest_from(self) -> Floats:
        """For each packet, the first time shown by it or by any stored after it."""
        return np.minimum.accumulate(np.nan_to_num(self.times, nan=-np.inf)[::-1])[::-1]


def packets_between(video: Video, start: Fraction, end: float) -> Iterator[av.Packet[Any]]:
    """From the keyframe at or before `start`, until no later packet can be shown before `end`."""
    return takewhile(lambda packet: video.seconds_of(packet) < end + REORDER_SECONDS, video.packets_from(start))
