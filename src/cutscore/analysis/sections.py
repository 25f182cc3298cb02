"""Where a song turns from one section to the next: peaks of difference between what came before and what follows."""

import numpy as np

from cutscore.analysis.pulse import mel_decibels
from cutscore.analysis.series import is_peak, span_means, unit_rows
from cutscore.analysis.spectrum import FRAME_RATE, Spectrum
from cutscore.arrays import Floats

_SHORTEST_SECONDS = 8
_STEP_FRAMES = FRAME_RATE // 5
_LEAST_CHANGE_DB = 2.0
_DB_PER_HARMONY = 8  # Weighs a change of pitch classes against a change of timbre.


def section_starts(spectrum: Spectrum, downbeats: Floats) -> Floats:
    """Seconds, beginning with 0. A start moves to the downbeat nearest to it."""
    reach = _SHORTEST_SECONDS * FRAME_RATE
    frames = np.arange(reach, len(spectrum.mel) - reach, _STEP_FRAMES)
    if not len(frames):
        return np.zeros(1)

    def change(values: Floats) -> Floats:
        return span_means(values, frames, frames + reach) - span_means(values, frames - reach, frames)

    timbre = np.sqrt((change(mel_decibels(spectrum)) ** 2).mean(axis=1))
    novelty = timbre + _DB_PER_HARMONY * np.linalg.norm(change(unit_rows(spectrum.chroma)), axis=1)
    marked = is_peak(novelty, reach // _STEP_FRAMES) & (novelty > max(np.median(novelty), _LEAST_CHANGE_DB))
    starts = frames[marked] / FRAME_RATE
    if len(downbeats):
        nearest = downbeats[abs(starts[:, None] - downbeats).argmin(axis=1)]
        starts = np.where(abs(nearest - starts) < 2, nearest, starts)
    return np.unique([0, *starts])
