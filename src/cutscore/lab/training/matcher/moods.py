"""Mood heads: kernel ridge regressions to valence and arousal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from cutscore.analysis.series import unit_rows
from cutscore.analysis.sound.features import HEARD_TRAITS, MEASURED
from cutscore.core import Floats
from cutscore.lab.training.matcher.corpus import Rated
from cutscore.lab.training.matcher.folds import held_out_in_turn
from cutscore.lab.training.matcher.linear import Affine, principal_components

_SHARPNESSES, _PENALTIES = (1, 2, 3), (0.1, 0.3, 1)
_IMAGE_COMPONENTS = 160
_FOLDS = 5
_DEAFNESS = 40  # With none, clean recordings are heard as calmer and happier than they are.


@dataclass(frozen=True)
class MoodHead:
    """Maps rows of features to (rows, 2) valence and arousal, by how like each training example they are."""

    encoder: Affine
    examples: Floats
    """The training rows, encoded and scaled to length 1."""
    sharpness: float
    emotions: Affine

    def __call__(self, rows: Floats) -> Floats:
        return self.emotions(_likeness(unit_rows(self.encoder(rows)) @ self.examples.T, self.sharpness))


def fit_music_mood(songs: Sequence[Rated], recodings: Sequence[Floats] = ()) -> MoodHead:
    """A head that reads an excerpt's mean sound features, of which the tagger's traits count as much as the rest.

    It is nearly deaf to `recodings`, changes of features that only come from the bit rate.
    """
    sounds = features_of(songs)
    measured, traits = (Affine.picking(columns, sounds.shape[1]) for columns in (MEASURED, HEARD_TRAITS))
    encoder = Affine.side_by_side(measured.standardised(sounds).scaled(sounds, 1), traits.scaled(sounds, 1))
    changes = np.reshape(recodings, (-1, sounds.shape[1])) @ encoder.weight
    sizes, axes = np.linalg.eigh(changes.T @ changes / max(len(changes), 1))
    return _fit(songs, encoder.then(Affine.linear(axes / np.sqrt(1 + _DEAFNESS * sizes))))


def fit_image_mood(images: Sequence[Rated]) -> MoodHead:
    """A head that reads the image-text model's embedding of a picture."""
    return _fit(images, principal_components(features_of(images), _IMAGE_COMPONENTS))


def features_of(items: Sequence[Rated]) -> Floats:
    return np.array([item.features for item in items], float)


def emotions_of(items: Sequence[Rated]) -> Floats:
    return np.array([item.emotion for item in items], float)


def _fit(items: Sequence[Rated], encoder: Affine) -> MoodHead:
    """The kernel's sharpness and the penalty are those that cross-validate best on `items`."""
    examples, emotions = unit_rows(encoder(features_of(items))), emotions_of(items)
    cosines = examples @ examples.T
    folds = list(held_out_in_turn([item.group for item in items], _FOLDS, 1, np.random.default_rng(0)))

    def error(sharpness: float, penalty: float) -> float:
        kernel = _likeness(cosines, sharpness)
        guesses = (_solve(kernel[~held][:, ~held], emotions[~held], penalty)(kernel[held][:, ~held]) for held in folds)
        return sum(float(np.square(guess - emotions[held]).sum()) for guess, held in zip(guesses, folds, strict=True))

    sharpness, penalty = min(product(_SHARPNESSES, _PENALTIES), key=lambda choice: error(*choice))
    return MoodHead(encoder, examples, sharpness, _solve(_likeness(cosines, sharpness), emotions, penalty))


def _likeness(cosines: Floats, sharpness: float) -> Floats:
    return np.exp(sharpness * (cosines - 1))


def _solve(kernel: Floats, emotions: Floats, penalty: float) -> Affine:
    usual = emotions.mean(axis=0)
    return Affine(np.linalg.solve(kernel + penalty * np.eye(len(kernel)), emotions - usual), usual)
