"""Training batches: labelled pictures that are zoomed, turned, lit anew and pasted over one another."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cutscore.analysis.models.faces import STRIDE
from cutscore.core import Floats, Pixels
from cutscore.lab.training.faces.teacher import SURE

SIDE = 256
"""Pixels on the longer side of an example, at most."""
_MOST_FACES = 48
_SMALLEST_FACE = 10  # Pixels of height. Smaller ones count neither way.
_CORE = 0.4  # The cells that answer for a face lie within this share of the way from its middle to its edge.
_RIM = 0.8  # Those out to here may answer or not, and learn its box in case they do.


class Example(NamedTuple):
    picture: Pixels
    faces: Floats
    """The teacher's."""
    weight: float
    """How often it is drawn."""


class Views(NamedTuple):
    pictures: Tensor
    """(n, 3, height, width): RGB from 0 to 1."""
    cells: Tensor
    """(n, 7, rows, columns): what the network should give, then the loss weights of its confidence and its box."""


class Batches:
    """Holds the examples on `device`, and draws on PyTorch's own random numbers."""

    def __init__(self, examples: Sequence[Example], device: str) -> None:
        pictures = np.zeros((len(examples), SIDE, SIDE, 3), np.uint8)
        faces = np.zeros((len(examples), _MOST_FACES, 5), np.float32)
        sizes = np.array([each.picture.shape[1::-1] for each in examples], np.float32)
        for place, (picture, boxes, _) in enumerate(examples):
            pictures[place, : picture.shape[0], : picture.shape[1]] = picture
            corners, confidences = boxes[:_MOST_FACES, :4] * np.tile(sizes[place], 2), boxes[:_MOST_FACES, 4]
            starts, stops = corners[:, :2], corners[:, 2:]
            faces[place, : len(corners)] = np.column_stack([(starts + stops) / 2, stops - starts, confidences])
        self._device = device
        self._pictures, self._faces, self._sizes = (torch.from_numpy(x).to(device) for x in (pictures, faces, sizes))
        self._weights = torch.tensor([float(each.weight) for each in examples], device=device)

    def draw(self, count: int, height: int, width: int) -> Views:
        """`count` views, whose sides must be multiples of `STRIDE`."""
        with torch.device(self._device):
            (pictures, cells), shown = self._views(count, height, width)
            # What a picture leaves bare shows the next one. So does a strip of some, which cuts faces as edges do.
            across = torch.linspace(0, 1, width) - _between(0.2, 0.8, count)
            shown &= (across * torch.randn(count, 1, 1, 1) > 0) | _chosen(0.75, count)
            behind = pictures.roll(1, 0) * shown.roll(1, 0)
            is_cell_shown = shown[..., STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
            nothing = torch.tensor([0.0, 0, 0, 0, 0, 1, 0]).view(7, 1, 1)
            cells_behind = cells.where(is_cell_shown, nothing).roll(1, 0)
            return Views(pictures.where(shown, behind), cells.where(is_cell_shown, cells_behind))

    def _views(self, count: int, height: int, width: int) -> tuple[Views, Tensor]:
        """Views of one example each, and (n, 1, height, width): which of their pixels it covers."""
        drawn = torch.multinomial(self._weights, count, replacement=True)
        faces, sizes = self._faces[drawn], self._sizes[drawn]
        # Most views are aimed near a face, if there is one, and the others anywhere.
        face = faces[torch.arange(count), (torch.rand(faces.shape[:2]) * (faces[..., 4] >= SURE)).argmax(1)]
        is_aimed = (face[:, 4:] >= SURE) & (torch.rand(count, 1) < 0.65)
        zoom = _between(math.log(0.55), math.log(2.2), count).exp().view(-1, 1)
        zoom = zoom * torch.where(is_aimed & (torch.rand(count, 1) < 0.2), 1.7, 1)
        canvas = torch.tensor([width, height])
        near_face = face[:, :2] + (torch.rand(count, 2) - 0.5) * canvas / zoom * 0.9
        anywhere = sizes / 2 + (torch.rand(count, 2) - 0.5) * (sizes - canvas / zoom).abs()
        aim = near_face.where(is_aimed, anywhere)[:, None]

        angle = torch.randn(count) * torch.where(torch.rand(count) < 0.2, 0.5, 0.12)  # Radians.
        stretch = zoom * (0.07 * torch.randn(count, 2)).exp()
        mirror = torch.stack([torch.randn(count).sign(), torch.ones(count)], 1)
        turn = torch.stack([angle.cos(), -angle.sin(), angle.sin(), angle.cos()], 1).view(-1, 2, 2)
        scale = (stretch * mirror)[:, None]
        places = ((_middles(height, width) - canvas / 2) / scale) @ turn.mT + aim
        planes = self._pictures[drawn].permute(0, 3, 1, 2) / 255
        grid = (2 * places / SIDE - 1).view(count, height, width, 2)
        pictures = functional.grid_sample(planes, grid, align_corners=False)
        shown = ((places > 0) & (places < sizes[:, None])).all(2).view(count, 1, height, width)

        middles = ((faces[..., :2] - aim) @ turn) * scale + canvas / 2
        cells = _cells(middles, faces[..., 2:4] * scale.abs(), faces[..., 4], height, width)
        return Views(_degraded(_relit(pictures)), cells), shown


def _cells(middles: Tensor, sizes: Tensor, confidences: Tensor, height: int, width: int) -> Tensor:
    """The `cells` of views with faces whose `middles` and `sizes` are (n, faces, 2), in pixels."""
    rows, columns = height // STRIDE, width // STRIDE
    sizes = sizes.clamp(min=1) / STRIDE
    offsets = middles[:, None] / STRIDE - _middles(rows, columns)[:, None]
    # Even the smallest face has a cell in its core.
    distances = (offsets / (sizes[:, None] / 2).clamp(min=0.72 / _CORE)).norm(dim=3)
    distance, nearest = distances.masked_fill(confidences[:, None] == 0, math.inf).min(2)
    offset = offsets.take_along_dim(nearest[..., None, None], 2)[:, :, 0]
    size, confidence = sizes.take_along_dim(nearest[..., None], 1), confidences.gather(1, nearest)
    is_face = (distance < _CORE) & (confidence >= SURE) & (size[..., 1] >= _SMALLEST_FACE / STRIDE)
    # A large face has many cells, which share its weight.
    core_cells = (size.prod(2) * math.pi * _CORE**2 / 4).clamp(min=1.6)
    share, is_near = 4 * core_cells**-0.75, distance < _RIM
    weights = torch.stack([share.where(is_face, ~is_near), share * is_near * torch.where(is_face, 1, 0.15)], 2)
    cells = torch.cat([is_face[..., None], offset, size.log(), weights], 2)
    return cells.mT.reshape(-1, 7, rows, columns)


def _relit(pictures: Tensor) -> Tensor:
    """The pictures with other colours, contrast and exposure. Some are grey, and some very dark."""
    count = len(pictures)
    grey = pictures.mean(1, keepdim=True)
    pictures = grey + (pictures - grey) * _between(0.5, 1.6, count) * _chosen(0.9, count)
    cast = torch.randn(count, 3, 1, 1) * torch.where(_chosen(0.15, count), 0.35, 0.07)
    pictures = pictures.clamp(0, 1) ** _between(-0.5, 0.6, count).exp() * cast.exp()
    exposure = torch.where(_chosen(0.2, count), _between(0.2, 0.6, count), _between(0.7, 1.3, count))
    shading = functional.interpolate(0.25 * torch.randn(count, 1, 4, 4), pictures.shape[2:], mode="bilinear")
    haze = _between(0, 0.35, count) * _chosen(0.2, count)
    return ((pictures * exposure * shading.exp()).clamp(0, 1) * (1 - haze) + 0.7 * haze).clamp(0, 1)


def _degraded(pictures: Tensor) -> Tensor:
    """The pictures blurred or sharpened, with noise, and with patches that hide things as hands and glasses do."""
    count, _, height, width = pictures.shape
    patches = functional.interpolate(torch.randn(count, 1, height // 12, width // 12), (height, width), mode="bilinear")
    is_hidden = (patches > 1.1) & _chosen(0.25, count)
    pictures = (torch.rand(count, 3, 1, 1) * torch.rand(count, 1, 1, 1)).where(is_hidden, pictures)
    blurred = functional.avg_pool2d(pictures, 3, 1, 1, count_include_pad=False)
    pictures = pictures.lerp(blurred, _between(-1.5, 1, count) * _chosen(0.6, count))
    return (pictures + torch.randn_like(pictures) * _between(0, 0.03, count) * _chosen(0.4, count)).clamp(0, 1)


def _middles(rows: int, columns: int) -> Tensor:
    """(rows × columns, 2): x and y of the middle of each square of a grid."""
    return torch.cartesian_prod(torch.arange(rows), torch.arange(columns)).flip(1) + 0.5


def _between(low: float, high: float, count: int) -> Tensor:
    return low + (high - low) * torch.rand(count, 1, 1, 1)


def _chosen(share: float, count: int) -> Tensor:
    return torch.rand(count, 1, 1, 1) < share
