"""A room: convolution with noise that dies away, the sooner the higher it is."""

import math
from collections.abc import Iterator

import numpy as np

from cutscore.core import Floats
from cutscore.media.track import Track
from cutscore.media.writer import SAMPLE_RATE

# Bands that fade into each other: the centre in hertz, the level, and the decay time as a share of the room's.
_BANDS = ((60, 0.0, 1), (300, 0.9, 1.1), (1_200, 1.0, 1), (4_000, 0.8, 0.7), (9_000, 0.45, 0.35), (18_000, 0.0, 1))
_MIDDLE_HERTZ = 300, 2_000  # Here the reverb is as loud as what is sent to it.
_GAP_SECONDS, _BUILD_UP_SECONDS = 0.02, 0.015  # The gap before the first reflection keeps each attack clear.


def reverberation(sent: Track, seconds: float) -> Iterator[Floats]:
    """Blocks of a room's answer to `sent`, with none of the direct sound. It falls by 60 dB in `seconds`."""
    response = _impulse_response(seconds)
    size = 2 ** math.ceil(math.log2(3 * response.shape[1]))
    hop, transfer = size - response.shape[1], np.fft.rfft(response, size)
    middle = slice(*(hertz * size // SAMPLE_RATE for hertz in _MIDDLE_HERTZ))
    transfer /= np.sqrt(np.mean(abs(transfer[:, middle]) ** 2))
    tail = np.zeros((2, size - hop), np.float32)
    for start in range(0, sent.length, hop):
        left, right = sent.read(start, hop).T
        wet = np.fft.irfft(np.fft.rfft((left + right) / 2, size) * transfer)
        wet[:, : size - hop] += tail
        tail = wet[:, hop:]
        yield wet[:, :hop].T


def _impulse_response(seconds: float) -> Floats:
    """(2, samples). Each side has noise of its own, which makes the room wide."""
    count = round(seconds * SAMPLE_RATE)
    size = 2 ** math.ceil(math.log2(count))
    noise = np.fft.rfft(np.random.default_rng(0).standard_normal((2, size), np.float32))
    octaves = np.log2(np.fft.rfftfreq(size, 1 / SAMPLE_RATE).clip(1))
    centres, times = np.log2([band[0] for band in _BANDS]), np.arange(count, dtype=np.float32) / SAMPLE_RATE
    response = np.zeros((2, count), np.float32)
    for own, (_, level, decay) in zip(np.eye(len(_BANDS)), _BANDS, strict=True):
        if level:
            band = np.fft.irfft(noise * np.interp(octaves, centres, own).astype(np.float32))[:, :count]
            response += level * band * 10 ** (-3 * times / (decay * seconds))
    response *= 1 - np.exp(-times / _BUILD_UP_SECONDS)
    return np.pad(response, ((0, 0), (round(_GAP_SECONDS * SAMPLE_RATE), 0)))
