"""Crops for the singing network. Voices and music are mixed as spectra, which is far quicker than as samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cutscore.analysis.sound.singing import FRAMES_A_STEP
from cutscore.analysis.sound.spectrum import FRAME_RATE, MEL_BANDS
from cutscore.core import Floats

_CROP = 6 * FRAME_RATE
_VOICED_SHARE, _REAL_BACKING_SHARE = 0.6, 0.6
_VOICE_BELS = (-1.0, 0.5)  # Over the music's usual level.


class Tracks(NamedTuple):
    """Each track is in bels, with the 64 mel bands first, as `beat_inputs` gives them."""

    voices: Sequence[Floats]
    """Made voices alone, with a last column that is 1 where they sound."""
    backings: Sequence[Floats]
    """Rendered music with no voice."""
    instrumental: Sequence[Floats]
    sung: Sequence[Floats]


def mixed(tracks: Tracks, count: int, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Bels (count, frames, 64) of music, some with a voice added, and whether that sounds at each step."""
    real = round(count * _REAL_BACKING_SHARE)
    music = torch.cat([recorded(tracks.instrumental, real, rng), recorded(tracks.backings, count - real, rng)])
    voices = _crops(tracks.voices, count, rng)
    is_voiced = torch.tensor(rng.random((count, 1)) < _VOICED_SHARE)
    level = torch.tensor(rng.uniform(*_VOICE_BELS, (count, 1))).float().where(is_voiced, -20)[..., None]
    voice = _equalised(voices[..., :MEL_BANDS], rng) + level
    bels = torch.logaddexp(2.3 * music, 2.3 * voice) / 2.3 - torch.log10(1 + 10**level)
    return bels, voices[:, ::FRAMES_A_STEP, -1] * is_voiced


def recorded(tracks: Sequence[Floats], count: int, rng: np.random.Generator) -> Tensor:
    """Bels (count, frames, 64) from some tracks, with another tone."""
    return _equalised(_crops(tracks, count, rng)[..., :MEL_BANDS], rng)


def _crops(tracks: Sequence[Floats], count: int, rng: np.random.Generator) -> Tensor:
    chosen = (tracks[index] for index in rng.integers(len(tracks), size=count))
    return torch.from_numpy(np.stack([each[rng.integers(len(each) - _CROP) :][:_CROP] for each in chosen])).float()


def _equalised(bels: Tensor, rng: np.random.Generator) -> Tensor:
    gains = torch.tensor(rng.normal(0, 0.3, (len(bels), 1, 7))).float()
    return bels + functional.interpolate(gains, MEL_BANDS, mode="linear")
