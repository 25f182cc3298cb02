"""Spoken lines whose bounds are known. They need `espeak-ng` on the path."""

import io
import subprocess
from functools import cache

import av
import numpy as np

from cutscore.media.audio import resampled
from support.making import SOUND_RATE


@cache
def spoken(text, voice="en-us"):
    """The line at SOUND_RATE, from its first sound to its last, with a root mean square of 0.05."""
    sound = subprocess.check_output(["espeak-ng", "-v", voice, "-s", "160", "--stdout", "--", text])
    with av.open(io.BytesIO(sound)) as container:
        samples = np.concatenate(list(resampled(container.decode(audio=0), rate=SOUND_RATE, channels=1))).ravel()
    audible = np.flatnonzero(abs(samples) > 0.02 * abs(samples).max())
    line = samples[audible[0] : audible[-1] + 1]
    return line * (0.05 / line.std())


def talking(lines, seconds, voice="en-us"):
    """A sound in which each of `lines`, {start: text}, is said, and the (start, end) of each."""
    samples, bounds = np.zeros(round(seconds * SOUND_RATE), np.float32), []
    for start, text in lines.items():
        line = spoken(text, voice)
        samples[round(start * SOUND_RATE) :][: len(line)] += line
        bounds.append((start, start + len(line) / SOUND_RATE))
    return samples, bounds
