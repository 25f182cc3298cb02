"""The singing network and its training. It hears about a second either way, so it cannot go by genre alone."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cutscore.analysis.sound.singing import FRAMES_A_STEP
from cutscore.analysis.sound.spectrum import MEL_BANDS
from cutscore.lab.training.muon import descend
from cutscore.lab.training.singing.mixtures import Tracks, mixed, recorded

_WIDTH = 48
_DILATIONS = (1, 2, 4, 1)
_USUAL_REACH = 25  # Frames.
_MIXED, _RECORDED = 12, 4  # Crops in a batch.
_SURELY_SUNG, _SURELY_NOT = 0.35, 0.08  # The least shares of a sung recording in which the voice sounds, and rests.
_RECORDED_WEIGHT = 0.25


class SingingNetwork(nn.Module):
    """Maps (batch, frames, 76) from `beat_inputs` to (batch, steps, 1) log odds. It leaves the chroma aside."""

    def __init__(self) -> None:
        super().__init__()
        self.timbre = nn.Sequential(
            nn.Conv2d(2, 24, (7, 5), (FRAMES_A_STEP, 2), (3, 2)),
            nn.ReLU(),
            nn.Conv2d(24, 32, (3, 4), (1, 4), (1, 0)),
            nn.ReLU(),
            nn.Conv2d(32, _WIDTH, (1, MEL_BANDS // 8)),
        )
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.ReLU(), nn.Conv2d(_WIDTH, _WIDTH, (3, 1), padding=(away, 0), dilation=(away, 1)))
            for away in _DILATIONS
        )
        self.head = nn.Conv2d(_WIDTH, 1, 1)

    def forward(self, inputs: Tensor) -> Tensor:
        bels = inputs[..., :MEL_BANDS].clamp(min=-5.5)  # Fainter detail depends on the encoding.
        channels_last = bels[:, :, None].permute(0, 3, 1, 2)
        window = (2 * _USUAL_REACH + 1, 1)
        usual = functional.avg_pool2d(channels_last, window, 1, (_USUAL_REACH, 0), count_include_pad=False)
        heard = torch.stack([bels + 2.5, 2.5 * (bels - usual.squeeze(3).transpose(1, 2))], dim=3)
        hidden = self.timbre(heard.permute(0, 3, 1, 2))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.head(hidden).squeeze(1)


def fit(
    network: SingingNetwork, tracks: Tracks, *, steps: int, rng: np.random.Generator, report: Callable[[int, int], None]
) -> list[float]:
    """Trains in place, and returns each step's loss.

    Nobody marked when the voice sounds in a recording. All that is asked is that it sounds for part of the time, in
    the steps that the network finds likeliest, and rests in those that it finds least likely.
    """

    def next_loss() -> Tensor:
        bels, is_sung = mixed(tracks, _MIXED, rng)
        odds = network(torch.cat([bels, recorded(tracks.sung, _RECORDED, rng)]))[..., 0]
        ranked = odds[_MIXED:].sort().values
        least, most = (round(share * odds.shape[1]) for share in (_SURELY_NOT, _SURELY_SUNG))
        unmarked = functional.softplus(-ranked[:, -most:]).mean() + functional.softplus(ranked[:, :least]).mean()
        return functional.binary_cross_entropy_with_logits(odds[:_MIXED], is_sung) + _RECORDED_WEIGHT * unmarked

    return descend(network, next_loss, steps=steps, rate=4e-3, report=report)
