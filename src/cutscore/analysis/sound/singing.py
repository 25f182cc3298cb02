"""When someone sings, finely enough to find the breaths, by a small convolutional network."""

from functools import cache

import numpy as np

from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.sound.beat_network import network_odds
from cutscore.analysis.sound.spectrum import FRAME_RATE, Spectrum
from cutscore.core import Floats

FRAMES_A_STEP = 4
SINGING_RATE = FRAME_RATE / FRAMES_A_STEP
"""Steps a second. Step `k` is centred on `k / SINGING_RATE` seconds."""
SUNG_CHANCE = 0.35
"""A passage is sung if the mean chance of a voice in it is at least this."""


@cache
def shipped_network() -> Network:
    return Network(WEIGHTS / "singing.onnx")


def singing_chances(spectrum: Spectrum) -> Floats:
    """The chance that a voice sounds at each step, in half precision."""
    odds = network_odds(spectrum, shipped_network(), FRAMES_A_STEP)[:, 0]
    return (0.5 + np.tanh(odds / 2) / 2).astype(np.float16)
