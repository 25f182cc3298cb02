"""Keeping one song from winning for every video.

This is cross-domain similarity local scaling: a song loses half of its mean score for the videos that it suits best.
"""

import numpy as np

from cutscore.arrays import Floats

_BEST_SHARE = 0.25
_PLAIN_SCORE = 2  # PDSM's score for the right mood. Taking it off keeps handicapped scores on the same scale.


def handicap(scores: Floats) -> Floats:
    """From a song's PDSM score for each of the usual videos, along the last axis."""
    count = max(round(_BEST_SHARE * scores.shape[-1]), 1)
    return (np.sort(scores)[..., -count:].mean(axis=-1) - _PLAIN_SCORE) / 2
