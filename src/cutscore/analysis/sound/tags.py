"""The music tagger: a small network that hears genre, instruments, voice and mood, as a few traits of each segment."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import safetensors.numpy

from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.series import span_means
from cutscore.analysis.sound.spectrum import FRAME_RATE
from cutscore.core import Floats, Ints

TRAITS = 48
FRAMES_A_STEP = 8
"""The network describes the sound once for so many frames of its spectrum."""

_BLOCK, _CONTEXT = 120 * FRAME_RATE, 8 * FRAME_RATE  # No output depends on a frame further away than the context.


@dataclass(frozen=True)
class Tags:
    """Words for music, such as "jazz", "piano" and "mellow". Their log odds are linear in the traits."""

    names: list[str]
    weights: Floats
    """(traits, tags)."""
    usual: Floats
    """The log odds of each tag for the mean of all music, whose traits are zero."""

    def odds(self, traits: Floats, name: str) -> Floats:
        """The log odds of one tag, for each row of traits."""
        return traits @ self.weights[:, self.names.index(name)] + self.usual[self.names.index(name)]


@cache
def load_tags() -> Tags:
    rows = dict(sorted(safetensors.numpy.load_file(WEIGHTS / "tags.safetensors").items()))
    table = np.column_stack(list(rows.values()))
    return Tags(list(rows), table[:-1], table[-1])


@cache
def shipped_tagger() -> Network:
    return Network(WEIGHTS / "tagger.onnx")


def traits_of(decibels: Floats, edges: Ints, network: Network) -> Floats:
    """(len(edges) − 1, 48): the mean traits between each two frames of a `Spectrum`'s decibels."""
    padded, blocks = np.pad(decibels, ((0, -len(decibels) % FRAMES_A_STEP), (0, 0)), "edge"), []
    for start in range(0, len(padded), _BLOCK):
        lead = min(start, _CONTEXT)
        traits = network(padded[None, start - lead : start + _BLOCK + _CONTEXT])[0]
        blocks.append(traits[lead // FRAMES_A_STEP : (lead + _BLOCK) // FRAMES_A_STEP])
    return span_means(np.concatenate(blocks), edges[:-1] // FRAMES_A_STEP, -(-edges[1:] // FRAMES_A_STEP))
