"""How likely a beat, a downbeat and a pulse are in each frame, by a small convolutional network."""

from functools import cache

import numpy as np

from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.sound.spectrum import FRAME_RATE, Spectrum
from cutscore.core import Floats

BEAT, DOWNBEAT, PULSE = range(3)
"""The network's outputs. `DOWNBEAT` holds given that there is a beat; `PULSE` is whether any beat is near."""

FLOOR_BELS = -7
_CONTEXT = 10 * FRAME_RATE  # No output depends on a frame further away.
_BLOCK = 120 * FRAME_RATE


@cache
def shipped_network() -> Network:
    return Network(WEIGHTS / "beats.onnx")


def beat_inputs(spectrum: Spectrum, frames: slice = slice(None)) -> Floats:
    """(frames, 76): mel power in bels, then chroma, both relative to the song's usual level."""
    bels = np.log10(spectrum.mel[frames] / spectrum.usual_power + 10.0**FLOOR_BELS)
    return np.hstack([bels, spectrum.chroma[frames] / spectrum.usual_power**0.5], dtype=np.float32)


def network_odds(spectrum: Spectrum, network: Network, frames_a_row: int = 1) -> Floats:
    """A network's log odds for `beat_inputs`. Blocks overlap by its reach, so their edges leave no trace."""
    blocks = []
    for start in range(0, len(spectrum.mel), _BLOCK):
        lead = min(start, _CONTEXT)
        inputs = beat_inputs(spectrum, slice(start - lead, start + _BLOCK + _CONTEXT))
        blocks.append(network(inputs[None])[0, lead // frames_a_row : (lead + _BLOCK) // frames_a_row])
    return np.concatenate(blocks)
