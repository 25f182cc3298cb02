"""How likely speech is in each frame of a sound, by a small convolutional network."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.sound.spectrum import FRAME_RATE, FULL_SCALE_POWER, HOP, spectrum_of
from cutscore.core import Floats

SENTENCE, SOUNDING = range(2)
"""The network's outputs. `SENTENCE` holds through the short pauses in a sentence, and `SOUNDING` does not."""

_CONTEXT = 3 * FRAME_RATE  # No output depends on a frame further away.
_BLOCK = 60 * FRAME_RATE


@cache
def shipped_network() -> Network:
    return Network(WEIGHTS / "speech.onnx")


def mel_power(samples: Floats) -> Floats:
    """(frames, 64): the network's input, for mono samples at the spectrum's rate. A frame sums to its mean square."""
    return spectrum_of([samples]).mel / np.float32(FULL_SCALE_POWER)


def speech_odds(blocks: Iterable[Floats], network: Network) -> Iterator[Floats]:
    """Blocks of (frames, 2) log odds, for mono samples in blocks of any length. It holds a minute of sound at a time.

    Each minute is heard with its surroundings, so the joins leave no trace.
    """
    waiting: list[Floats] = [np.zeros(0, np.float32)]
    count = lead = 0
    for block in blocks:
        waiting.append(block.ravel())
        count += len(block)
        while count >= (needed := (lead + _BLOCK + _CONTEXT) * HOP):
            samples = np.concatenate(waiting)
            yield network(mel_power(samples[:needed])[None])[0, lead : lead + _BLOCK]
            waiting, lead = [samples[(lead + _BLOCK - _CONTEXT) * HOP :]], _CONTEXT
            count = len(waiting[0])
    yield network(mel_power(np.concatenate(waiting))[None])[0, lead:]
