"""The face detector: a feature pyramid (Lin et al. 2017) over the backbone's maps, with a box for each cell."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_MAP_CHANNELS = (24, 40, 112, 160)  # At strides 4, 8, 16 and 32.
_WIDTH = 64
_PRIOR_LOG_ODDS = -4.0  # Few cells hold a face.


def _layer(inputs: int, outputs: int, side: int = 1, *, stride: int = 1, groups: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class _Block(nn.Module):
    """An inverted residual block, as in MobileNetV2."""

    def __init__(self, wide: int) -> None:
        super().__init__()
        spatial = _layer(wide, wide, 5, groups=wide)
        self.layers = nn.Sequential(_layer(_WIDTH, wide), nn.ReLU(), spatial, nn.ReLU(), _layer(wide, _WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layers(x)


class FaceNetwork(nn.Module):
    """From the four feature maps to cells (n, 5, rows, columns), as `boxes_of` reads them but with log odds first."""

    def __init__(self) -> None:
        super().__init__()
        self.detail = _layer(_MAP_CHANNELS[0], _WIDTH, 3, stride=2)
        self.laterals = nn.ModuleList(_layer(channels, _WIDTH) for channels in _MAP_CHANNELS[1:])
        self.fine = nn.Sequential(_Block(128), _Block(128))
        self.middle = nn.Sequential(_Block(192), _Block(192))
        self.coarse = nn.Sequential(_Block(192), _Block(192))
        self.head = nn.Sequential(_Block(128), _Block(128), nn.ReLU(), last := nn.Conv2d(_WIDTH, 5, 3, padding=1))
        assert last.bias is not None
        last.bias.data = torch.tensor([_PRIOR_LOG_ODDS, 0, 0, 1, 1])

    def forward(self, detail: Tensor, *maps: Tensor) -> Tensor:
        fine, middle, coarse = (lateral(each) for lateral, each in zip(self.laterals, maps, strict=True))
        fine = self.fine(fine + self.detail(detail))
        middle = middle + functional.max_pool2d(fine, 3, 2, 1)
        middle = self.middle(middle + _doubled(self.coarse(coarse), middle))
        return self.head(fine + _doubled(middle, fine))


def _doubled(coarse: Tensor, like: Tensor) -> Tensor:
    return functional.interpolate(coarse, scale_factor=2.0)[:, :, : like.shape[2], : like.shape[3]]
