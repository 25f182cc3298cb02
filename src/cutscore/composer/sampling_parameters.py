"""Draws how busy and how high each part of a candidate is, so that candidates differ as real pieces do."""

from typing import NamedTuple

import numpy as np

from cutscore.composer.ensemble import Ensemble
from cutscore.composer.moods import Character
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY, PAD, ROLES
from cutscore.core import Floats

# Evenly spaced quantiles, from 5% to 95%, of a part's median notes a bar over the pieces of the training split.
_NOTES = {
    MELODY: (2, 3, 4, 4, 5, 6, 7.5),
    BASS: (2, 3, 4, 5, 6, 8, 9),
    HARMONY: (3, 6, 8, 10, 13, 17, 28),
    PAD: (1, 2, 3, 3, 4, 4, 6),
    DRUMS: (7, 12, 13, 15, 18, 22, 33),
}
_SOLO_NOTES = _NOTES | {MELODY: (3, 4, 5, 6, 6, 7, 9), HARMONY: (8, 10, 12, 14, 15, 16, 19)}
# Within the same pieces' range of mean pitch, narrowed so that the parts keep out of each other's way.
_PITCHES = {MELODY: (74, 78), BASS: (35, 41), HARMONY: (56, 63), PAD: (60, 69), DRUMS: (0, 0)}
_BLOCK_CHORD_SHARE = 0.45
_PERIOD_SHARE = 0.6


class SamplingParameters(NamedTuple):
    notes: Floats  # (roles,): notes a bar, at middling energy
    pitch: Floats  # (roles,): the mean MIDI pitch
    has_block_chords: bool  # all the harmony's chords in a bar are equally full
    has_periods: bool  # a theme's second phrase sets out exactly as its first did


def draw_parameters(character: Character, ensemble: Ensemble, rng: np.random.Generator) -> SamplingParameters:
    notes = _SOLO_NOTES if ensemble.is_solo else _NOTES
    return SamplingParameters(
        np.array([np.quantile(notes[role], rng.uniform(*character.busyness)) for role in range(len(ROLES))]),
        np.array([rng.uniform(*_PITCHES[role]) for role in range(len(ROLES))]),
        has_block_chords=not ensemble.is_solo and rng.random() < _BLOCK_CHORD_SHARE,
        has_periods=rng.random() < _PERIOD_SHARE,
    )
