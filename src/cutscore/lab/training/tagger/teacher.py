"""musicnn (Pons and Serra 2019), two larger taggers that label the sound. They are used in the lab only."""

import ast
import re
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor
from torch.nn import functional

from cutscore.analysis.sound.spectrum import SAMPLE_RATE
from cutscore.core import CutscoreError, Floats
from cutscore.lab.training.tagger.checkpoint import arrays_of

WHEEL = "musicnn-0.1.0-py3-none-any.whl"
COLLECTIONS = ("MSD", "MTT")
"""What each learnt from: the Million Song Dataset's genres and moods, and MagnaTagATune's instruments and voices."""
STEP_SECONDS = 0.16
"""How often it describes the sound: ten of its frames."""

_WINDOW, _HOP, _BANDS = 512, 256, 96
_FRAMES_A_STEP, _STEPS_A_PATCH = 10, 19  # A patch is the 3 s that it was trained on.
_LOUDNESS = 0.12  # The root mean square of a usual record. The student ignores level, so its teacher must.
_EPSILON = 1e-3


class Lesson(NamedTuple):
    """What a teacher hears in a sound, at each step."""

    details: Floats
    """(steps, 753): its convolutions' outputs."""
    gist: Floats
    """(steps, 200): its last hidden layer, for the 3 s around."""


class Teacher:
    def __init__(self, wheel: ZipFile, collection: str) -> None:
        index, data = (wheel.read(f"musicnn/{collection}_musicnn/.{end}") for end in ("index", "data-00000-of-00001"))
        self._weights = {name: torch.tensor(array) for name, array in arrays_of(index, data).items()}
        listed = re.findall(rf"{collection}_LABELS = (.*)", wheel.read("musicnn/configuration.py").decode())[0]
        self.tags: list[str] = [tag.lower() for tag in ast.literal_eval(listed)]

    @torch.no_grad()
    def __call__(self, bands: Tensor) -> Lesson:
        """The lesson for a sound's `teachers_bands`."""
        heard = self._normed(0, bands[None, None])
        front = torch.cat([self._first_layer(layer, heard) for layer in range(5)], dim=1)
        layers = [front := front.repeat_interleave(2, dim=2)[..., : len(bands)]]
        for layer in 5, 6, 7:
            kernel, bias = self._layer("conv2d", layer)
            output = functional.conv1d(layers[-1], kernel[:, :, 0].permute(2, 1, 0), bias, padding=3).relu()
            layers.append(self._normed(layer + 1, output) + (layers[-1] if layer > 5 else 0))
        frames = torch.cat(layers, dim=1)
        means, peaks = (pool(frames, _FRAMES_A_STEP) for pool in (functional.avg_pool1d, functional.max_pool1d))
        patch = _STEPS_A_PATCH, 1, _STEPS_A_PATCH // 2
        around = functional.max_pool1d(peaks, *patch), functional.avg_pool1d(means, *patch, count_include_pad=False)
        pooled = self._normed(9, torch.stack(around, dim=2).flatten(1, 2))[0].T
        weight, bias = self._layer("dense", 0)
        return Lesson(means[0].T.numpy(), self._normed(10, (pooled @ weight + bias).relu()).numpy())

    def tag_odds(self, gist: Floats) -> Floats:
        """The log odds of each of `tags`."""
        weight, bias = self._layer("dense", 1)
        return gist @ weight.numpy() + bias.numpy()

    def _first_layer(self, layer: int, heard: Tensor) -> Tensor:
        """(1, filters, frames / 2): each filter's highest output at any pitch. Every other frame is enough."""
        kernel, bias = self._layer("conv2d", layer)
        frames, bands, _, filters = kernel.shape
        sign = self._weights[f"{_numbered('batch_normalization', layer + 1)}/gamma"].sign()
        padded = functional.pad(heard[0, 0], (0, 0, (frames - 1) // 2, frames // 2))
        patches = padded.unfold(0, frames, 2).unfold(1, bands, 1).flatten(2)
        signed = kernel.reshape(-1, filters) * sign  # Where the norm turns a filter over, its lowest is the highest.
        highest = torch.cat([(some @ signed).amax(dim=1) for some in torch.split(patches, 16)]) * sign
        return self._normed(layer + 1, (highest + bias).relu()).T[None]

    def _layer(self, kind: str, number: int) -> tuple[Tensor, Tensor]:
        return self._weights[f"{_numbered(kind, number)}/kernel"], self._weights[f"{_numbered(kind, number)}/bias"]

    def _normed(self, number: int, values: Tensor) -> Tensor:
        parts = ("moving_mean", "moving_variance", "gamma", "beta")
        mean, variance, gain, bias = (self._weights[f"{_numbered('batch_normalization', number)}/{p}"] for p in parts)
        return functional.batch_norm(values, mean, variance, gain, bias, eps=_EPSILON)


def load_teachers(data: Path) -> list[Teacher]:
    file = data / "teachers" / WHEEL
    if not file.is_file():
        raise CutscoreError(f"{file}: no such file; docs/tagger.md says where to get it")
    with ZipFile(file) as wheel:
        return [Teacher(wheel, collection) for collection in COLLECTIONS]


def teachers_bands(samples: Floats) -> Tensor:
    """(frames, 96): the logarithmic mel bands that the teachers read, of mono samples at `SAMPLE_RATE`."""
    padded = np.pad(samples * (_LOUDNESS / (samples.std() + 1e-6)), _WINDOW // 2)
    power = abs(np.fft.rfft(sliding_window_view(padded, _WINDOW)[::_HOP] * np.hanning(_WINDOW + 1)[:-1])) ** 2
    return torch.tensor(np.log10(10_000 * power @ _mel_filters() + 1), dtype=torch.float32)


def _mel_filters() -> Floats:
    """Triangles of equal area on Slaney's scale, which is even up to 1 kHz, or 15 mels, and geometric above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    frequencies = np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE)
    return np.column_stack(
        [np.interp(frequencies, ends, [0, 2 / np.ptp(ends), 0]) for ends in sliding_window_view(edges, 3)]
    )


def _numbered(kind: str, number: int) -> str:
    return f"{kind}_{number}" if number else kind
