"""Where a new chord, note or swell begins. In music with no beat, these are the places to cut."""

import numpy as np

from cutscore.analysis.series import is_peak, span_means, unit_rows
from cutscore.analysis.sound.spectrum import FRAME_RATE, Spectrum
from cutscore.core import Floats

_REACH = FRAME_RATE * 2 // 5
_DB_PER_HARMONY = 8  # Weighs a change of pitch classes against a change of timbre.


def swell_starts(spectrum: Spectrum) -> Floats:
    """The seconds at which what follows most exceeds what came before."""
    frames = np.arange(_REACH, len(spectrum.mel) - _REACH, 2)
    if not len(frames):
        return np.zeros(0)

    def rise(values: Floats) -> Floats:
        starts = np.append(frames - _REACH, frames)
        before, after = np.split(span_means(values, starts, starts + _REACH), 2)
        return np.maximum(after - before, 0)

    timbre = np.sqrt((rise(spectrum.decibels()) ** 2).mean(axis=1))
    novelty = timbre + _DB_PER_HARMONY * np.linalg.norm(rise(unit_rows(spectrum.chroma)), axis=1)
    return frames[is_peak(novelty, _REACH) & (novelty > np.median(novelty))] / FRAME_RATE
