"""A few numbers for each bar, which are stored so that a song can be spliced without hearing it again."""

import numpy as np

from cutscore.analysis.series import span_means, unit_rows
from cutscore.analysis.sound.spectrum import Spectrum
from cutscore.core import Floats

_BAR_BANDS = 8


def bar_sketches(spectrum: Spectrum, downbeats: Floats) -> Floats:
    """(downbeats − 1, 32): each bar's harmony and timbre, scaled so that a distance of 0.3 is hardly heard."""
    lines = spectrum.frames_at(downbeats)
    starts, middles, stops = lines[:-1], (lines[:-1] + lines[1:]) // 2, lines[1:]
    halves = [unit_rows(span_means(spectrum.chroma, *half)) for half in ((starts, middles), (middles, stops))]
    bands = spectrum.decibels().reshape(len(spectrum.mel), _BAR_BANDS, -1).mean(axis=2)
    return np.hstack([0.4 * halves[0], 0.4 * halves[1], span_means(bands, starts, stops) / 40], dtype=np.float32)
