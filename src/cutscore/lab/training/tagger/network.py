"""The tagger's network."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cutscore.analysis.sound.spectrum import MEL_BANDS
from cutscore.analysis.sound.tags import TRAITS
from cutscore.lab.training.graphs import exported
from cutscore.lab.training.half_precision import halved

DETAILS = 160
"""How many principal components of the teachers' convolutions it learns to follow, step by step."""

_SHAPES, _SHAPE_BANDS, _SHAPE_FRAMES = 96, 19, 4
_WIDTH, _HIDDEN = 192, 256
_DILATIONS = (1, 2, 4)
_STEPS_POOLED = 19  # The 3 s that the teachers judge at once.
_USUAL_DB, _RANGE_DB = -30, 12


class Tagger(nn.Module):
    """Maps (batch, frames, 64) decibels to (batch, frames / 8, 48) traits.

    Its first filters slide over pitch and keep their best match, so that they hear a timbre at any pitch.
    """

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Linear(_SHAPE_BANDS * _SHAPE_FRAMES, _SHAPES)
        self.balance = nn.Linear(MEL_BANDS * _SHAPE_FRAMES, _SHAPES)
        self.first = nn.Sequential(nn.BatchNorm1d(2 * _SHAPES), nn.ReLU(), _block(2 * _SHAPES, _WIDTH, 1))
        self.joined = _block(2 * _WIDTH, _WIDTH, 1)
        self.blocks = nn.ModuleList(_block(_WIDTH, _WIDTH, 3, dilation) for dilation in _DILATIONS)
        self.details = nn.Conv1d(2 * _WIDTH, DETAILS, 1)
        self.gist = nn.Sequential(_block(4 * _WIDTH, _HIDDEN, 1), nn.Conv1d(_HIDDEN, TRAITS, 1))

    def both_tasks(self, decibels: Tensor) -> tuple[Tensor, Tensor]:
        """The traits and the details."""
        padded = functional.pad((decibels - _USUAL_DB) / _RANGE_DB, (0, 0, 1, 1))
        count = decibels.shape[1]
        frames = torch.stack([padded[:, shift : shift + count - 1 : 2] for shift in range(_SHAPE_FRAMES)], dim=-1)
        pitches = range(0, MEL_BANDS - _SHAPE_BANDS + 1, 3)
        patches = torch.stack([frames[:, :, low : low + _SHAPE_BANDS].flatten(2) for low in pitches], dim=2)
        heard = torch.cat([self.shapes(patches).max(dim=2).values, self.balance(frames.flatten(2))], dim=-1)
        fine = self.first(heard.transpose(1, 2))
        near = wide = self.joined(_pooled(fine, 4, 4))
        for block in self.blocks:
            wide = wide + block(wide)
        steps = torch.cat([near, wide], dim=1)
        traits = self.gist(_pooled(steps, _STEPS_POOLED, 1, _STEPS_POOLED // 2))
        return traits.transpose(1, 2), self.details(steps).transpose(1, 2)

    def forward(self, decibels: Tensor) -> Tensor:
        return self.both_tasks(decibels)[0]


def graph_of(network: Tagger) -> bytes:
    return halved(exported(network, [torch.zeros(1, 400, MEL_BANDS)], free_axis=1)).SerializeToString()


def _block(inputs: int, outputs: int, reach: int, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv1d(inputs, outputs, reach, padding=reach // 2 * dilation, dilation=dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(outputs), nn.ReLU())


def _pooled(values: Tensor, size: int, stride: int, padding: int = 0) -> Tensor:
    means = functional.avg_pool1d(values, size, stride, padding, count_include_pad=False)
    return torch.cat([means, functional.max_pool1d(values, size, stride, padding)], dim=1)
