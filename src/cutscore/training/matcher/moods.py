"""Mood heads: ridge regressions to valence and arousal, which lend the matcher what larger collections know."""

from collections.abc import Sequence

import numpy as np

from cutscore.training.matcher.corpus import Rated
from cutscore.training.matcher.linear import Affine, ridge, standardiser

_MUSIC_PENALTY = 30
_IMAGE_PENALTY = 3000


def fit_music_mood(songs: Sequence[Rated]) -> Affine:
    """From sound features, of one segment or averaged over many."""
    means = np.array([song.features.mean(axis=0) for song in songs])
    standard = standardiser(means)
    return standard.then(ridge(standard(means), np.array([song.mood for song in songs]), _MUSIC_PENALTY))


def fit_image_mood(images: Sequence[Rated]) -> Affine:
    """From ImageNet logits."""
    logits = np.array([image.features for image in images])
    return ridge(logits, np.array([image.mood for image in images]), _IMAGE_PENALTY)
