"""Each beat's place in its bar, and whether a listener would tap that beat, by a network that steps beat by beat.

It hears the chords, the bass and the drums of several bars alike at any tempo, which the beat network cannot.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.sound.spectrum import FRAME_RATE, MEL_BANDS
from cutscore.core import Floats

PLACES, METRES = np.array([0, 1, 2, 3, 0, 1, 2]), np.array([4, 4, 4, 4, 3, 3, 3])
"""The network's first outputs stand for each place in a bar of four, and then of three."""
TAPPED = len(PLACES)
"""Its last output: whether these are the beats that a listener would tap."""

TICKS = 8
"""How many equal parts a tracked beat is divided into."""
STEPS = 4
"""How many parts of a beat the network hears."""
RISE_BANDS = 16
BELS, CHROMA, RISES, LENGTH = slice(64), slice(64, 76), slice(76, 92), 92
"""The columns of a tick: `beat_inputs`, how much each wide band rises, and the logarithm of its seconds."""

_RISE_LEAD = 2  # Frames: the window hears a note coming, and players may be early.


class Count(NamedTuple):
    """One way to count along with some tracked beats: every so many ticks, from a first one."""

    ticks: int
    first: int = 0


AS_TRACKED = Count(TICKS)
OTHER_COUNTS = Count(TICKS // 2), Count(2 * TICKS), Count(2 * TICKS, TICKS), Count(TICKS, TICKS // 2)
"""Twice as fast; half as fast, from the first beat or the second; and off the beat."""


@cache
def shipped_bar_network() -> Network:
    return Network(WEIGHTS / "bars.onnx")


def tick_inputs(inputs: Floats, beats: Floats) -> Floats:
    """(ticks, 93): the mean sound of each tick from the first beat to a beat past the last, from `beat_inputs`."""
    edges = tick_times(beats) * FRAME_RATE
    bels = inputs[:, BELS].astype(np.float32)
    risen = np.maximum(np.diff(bels, axis=0, prepend=bels[:1]), 0)
    by_band = risen @ np.eye(RISE_BANDS, dtype=np.float32).repeat(MEL_BANDS // RISE_BANDS, axis=0)
    lengths = np.log(np.diff(edges) / FRAME_RATE)[:, None]
    return np.hstack([_means(inputs, edges), _means(by_band, edges - _RISE_LEAD), lengths], dtype=np.float32)


def tick_times(beats: Floats) -> Floats:
    """When each tick starts, and when the last one ends."""
    lines = np.append(beats, 2 * beats[-1] - beats[-2])
    return np.interp(np.arange(len(beats) * TICKS + 1) / TICKS, np.arange(len(lines)), lines)


def counted(ticks: Floats, count: Count) -> Floats:
    """(beats, STEPS, 93): the network's input for one way of counting. The last column is now for a whole beat."""
    beats = (len(ticks) - count.first) // count.ticks
    whole = ticks[count.first :][: beats * count.ticks]
    steps = whole.reshape(beats, STEPS, -1, ticks.shape[1]).mean(axis=2, dtype=np.float32)
    steps[..., LENGTH] += np.log(count.ticks)
    return steps


def _means(values: Floats, edges: Floats) -> Floats:
    """The mean of the rows between each two fractional frames. Past either end, the nearest frame goes on."""
    places = edges + 0.5  # A frame is centred on its time.
    whole = places.astype(int).clip(0, len(values) - 1)
    sums = np.cumsum(values[whole[0] : whole[-1] + 1], axis=0, dtype=np.float64)[whole - whole[0]]
    return np.diff(sums + values[whole] * (places - whole - 1)[:, None], axis=0) / np.diff(places)[:, None]
