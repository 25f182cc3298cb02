"""The voice activity network, and its training. Tensors are (batch, channels, bands, frames), for speed."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from cutscore.analysis.sound.spectrum import MEL_BANDS
from cutscore.analysis.speech.voice_activity import SENTENCE
from cutscore.lab.training.muon import muon_step
from cutscore.lab.training.speech.mixtures import draw_batch

_WIDTH = 64
_DILATIONS = (1, 2, 4, 8, 16, 32, 3, 12)
_FLOOR = 1e-10  # The power in a band of the rounding noise of 16 bits.
_BATCH = 12
_WARM_UP_STEPS = 50
_EDGE_FRAMES = 15


def _temporal(dilation: int) -> nn.Module:
    wide = nn.Conv2d(_WIDTH, _WIDTH, (1, 3), padding=(0, dilation), dilation=(1, dilation), bias=False)
    return nn.Sequential(wide, nn.BatchNorm2d(_WIDTH), nn.ReLU(inplace=True), nn.Conv2d(_WIDTH, _WIDTH, 1))


class SpeechNetwork(nn.Module):
    """Maps (batch, frames, 64) from `mel_power` to (batch, frames, 2) log odds."""

    def __init__(self) -> None:
        super().__init__()
        self.timbre = nn.Sequential(
            nn.Conv2d(8, 32, 3, padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(32, 32, (2, 3), (2, 1), (0, 1), bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(inplace=True),
            nn.Conv2d(32, _WIDTH, (MEL_BANDS // 8, 1)),
        )
        self.blocks = nn.ModuleList(map(_temporal, _DILATIONS))
        self.head = nn.Sequential(nn.BatchNorm2d(_WIDTH), nn.ReLU(), nn.Conv2d(_WIDTH, 2, 1))

    def forward(self, power: Tensor) -> Tensor:
        bels = torch.log(power / _FLOOR + 1) / 2.3 - 5.01  # The exporter would drop a sum with so small a number.
        around = functional.avg_pool2d(bels[:, None].permute(0, 3, 1, 2), (1, 51), 1, (0, 25), count_include_pad=False)
        rises = bels - around.squeeze(2).transpose(1, 2)  # Over the mean of the second around.
        fours = (MEL_BANDS // 4, 4)  # Four neighbouring bands become channels.
        bands = torch.cat([torch.unflatten(each, 2, fours) for each in (bels / 3, rises)], dim=3)
        hidden = self.timbre(bands.transpose(1, 2).contiguous().permute(0, 3, 1, 2))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.head(hidden).squeeze(2).transpose(1, 2)


@dataclass(frozen=True)
class Stage:
    """How many new tracks to make, and how to train on mixtures of them."""

    talk_tracks: int
    other_tracks: int
    steps: int
    rate: float
    edge_weight: float = 1
    """How much more the frames near the start or end of a sentence count than others."""


def fit(network: SpeechNetwork, talk: Tensor, others: Tensor, stage: Stage, report: Callable[[int, int], None]) -> None:
    """Trains in place: by Muon, but for the biases and the last layer."""
    network.to(memory_format=torch.channels_last).train()
    hidden = {each: torch.zeros_like(each) for each in network.parameters() if each.ndim > 1 and len(each) > 2}
    optimiser = torch.optim.AdamW([each for each in network.parameters() if each not in hidden], weight_decay=0)
    for step in range(stage.steps):
        power, targets = draw_batch(talk, others, _BATCH)
        changes = targets[..., SENTENCE].diff(prepend=targets[:, :1, SENTENCE]).abs()
        is_near_edge = functional.max_pool1d(changes, 2 * _EDGE_FRAMES + 1, 1, _EDGE_FRAMES)[..., None]
        weights = 1 + (stage.edge_weight - 1) * is_near_edge
        loss = functional.binary_cross_entropy_with_logits(network(power), targets, weights)
        network.zero_grad()
        torch.autograd.backward(loss)
        rate = stage.rate * min((step + 1) / _WARM_UP_STEPS, 1, 1.3 * (1 - step / stage.steps))
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
        for weight, momentum in hidden.items():
            muon_step(weight, momentum, rate)
        report(step + 1, stage.steps)
