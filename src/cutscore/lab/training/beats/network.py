"""The beat network and its export. Tensors are (batch, channels, bands, frames), which convolves fastest on a CPU."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cutscore.analysis.sound.spectrum import MEL_BANDS
from cutscore.lab.training.graphs import exported
from cutscore.lab.training.half_precision import halved

INPUTS = MEL_BANDS + 12

_WIDTH = 48
_DILATIONS = (1, 2, 4, 8, 16, 32, 64, 5, 11, 25, 49, 2)
_HARMONY_REACHES = (3, 8, 20, 45)


class _Convolution(nn.Module):
    """A convolution that keeps the number of frames. Its weights are one matrix, as the Muon optimiser needs."""

    def __init__(
        self, inputs: int, outputs: int, frames: int = 1, bands: int = 1, *, dilation: int = 1, gain: float = 1
    ) -> None:
        super().__init__()
        self.shape, self.dilation = (outputs, bands, frames, inputs), dilation
        fan_in = frames * bands * inputs
        self.weight = nn.Parameter(torch.randn(outputs, fan_in) * gain / fan_in**0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, values: Tensor) -> Tensor:
        _, bands, frames, _ = self.shape
        kernel = self.weight.view(self.shape).permute(0, 3, 1, 2)
        padding = (0, frames // 2 * self.dilation)
        return functional.conv2d(values, kernel, self.bias, (bands, 1), padding, (1, self.dilation))


class BeatNetwork(nn.Module):
    """Maps (batch, frames, 76) from `beat_inputs` to (batch, frames, 3) log odds."""

    def __init__(self) -> None:
        super().__init__()
        self.timbre = nn.Sequential(
            _Convolution(8, 24, 3, gain=1.4),
            nn.ReLU(),
            _Convolution(24, 32, 3, 2, gain=1.4),
            nn.ReLU(),
            _Convolution(32, _WIDTH, 1, MEL_BANDS // 8),
        )
        self.harmony = _Convolution(2 * len(_HARMONY_REACHES), _WIDTH)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                _Convolution(_WIDTH, _WIDTH, 5, dilation=dilation), nn.ReLU(), _Convolution(_WIDTH, _WIDTH, gain=0.3)
            )
            for dilation in _DILATIONS
        )
        self.head = _Convolution(_WIDTH, 3, gain=0.1)

    def forward(self, inputs: Tensor) -> Tensor:
        bels, chroma = inputs[..., :MEL_BANDS], inputs[..., MEL_BANDS:]
        rises = functional.pad(bels[:, 1:] - bels[:, :-1], (0, 0, 1, 0)).clamp(-1, 2)
        fours = (MEL_BANDS // 4, 4)  # Four neighbouring bands become channels.
        bands = torch.cat([torch.unflatten(each, 2, fours) for each in (bels / 2 + 1.5, rises * 3)], dim=3)
        bass = torch.exp(bels[..., :12] * 1.15)  # Magnitudes, near enough: 1.15 is ln 10 / 2.
        changes = torch.cat([_changes(chroma), _changes(bass)], dim=2)
        hidden = self.timbre(bands.transpose(1, 2).contiguous().permute(0, 3, 1, 2))
        hidden = hidden + self.harmony(changes[:, None].permute(0, 3, 1, 2))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.head(hidden).squeeze(2).transpose(1, 2)


def _changes(magnitudes: Tensor) -> Tensor:
    """How far the notes after each frame are from those before it, over each reach: the same in any key."""
    distances = []
    for reach in _HARMONY_REACHES:
        padded = functional.pad(magnitudes, (0, 0, reach, reach - 1))[:, :, None].permute(0, 3, 1, 2)
        means = functional.avg_pool2d(padded, (reach, 1), 1).squeeze(3).transpose(1, 2)
        unit = means / (means.square().sum(dim=2, keepdim=True) + 1e-5).sqrt()
        distances.append((unit[:, reach:] - unit[:, :-reach]).square().sum(dim=2).sqrt())
    return 3 * torch.stack(distances, dim=2) - 1


def graph_of(network: nn.Module) -> bytes:
    """A network that reads `beat_inputs` as ONNX, with its weights stored in half precision."""
    return halved(exported(network, [torch.zeros(1, 100, INPUTS)], free_axis=1)).SerializeToString()
