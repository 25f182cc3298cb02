"""Fits the face network to batches, over the frozen backbone."""

from collections import deque
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cutscore.analysis.models.backbone import imagenet_planes
from cutscore.core import Progress
from cutscore.lab.training.faces.batches import Batches
from cutscore.lab.training.faces.network import FaceNetwork
from cutscore.lab.training.torch_graph import TorchGraph

_SHAPES = ((128, 224), (160, 192), (224, 128), (128, 160), (168, 296))  # The backbone's gates see the whole picture.
_USES = 3  # Of each batch, on average: making one costs more than learning from it.
_KEPT_VIEWS = 6400  # About 1 GB of feature maps.
_RATE, _WEIGHT_DECAY, _WARM_UP_SHARE = 5e-3, 0.05, 0.03
_LAST_RATE = 2e-4  # Of the last layer, whose steps would otherwise swing the size of every box.


def fit(
    network: FaceNetwork, backbone: TorchGraph, batches: Batches, steps: int, size: int, progress: Progress
) -> None:
    """Trains `network` in place, for `steps` batches of `size` views."""
    device, kept = backbone.device, deque[list[Tensor]](maxlen=_KEPT_VIEWS // size)
    parameters = list(network.to(device).train().parameters())
    *hidden, last, last_bias = parameters
    # Muon takes matrices, so it is given flat views of the convolutions that mix channels.
    flat = {each: each.detach().flatten(1) for each in hidden if each.ndim > 1 and each.shape[1] > 1}
    optimisers = [
        torch.optim.Muon(flat.values(), _RATE, weight_decay=_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(each for each in hidden if each not in flat),
        torch.optim.Adam([last, last_bias]),
    ]
    for step in range(steps):
        if is_fresh := step % _USES == 0:
            pictures, cells = batches.draw(size, *_SHAPES[step % len(_SHAPES)])
            kept.append([*(each.half() for each in backbone(_normalised(pictures))), cells])
        *maps, cells = kept[-1 if is_fresh else int(torch.randint(len(kept), ()))]
        guesses = network(*(each.float() for each in maps))
        network.zero_grad()
        torch.autograd.backward(loss_of(guesses, cells))
        torch.nn.utils.clip_grad_norm_(parameters, 1)
        for weight, matrix in flat.items():
            matrix.grad = cast(Tensor, weight.grad).flatten(1)
        for optimiser, rate in zip(optimisers, (_RATE, _RATE, _LAST_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / (_WARM_UP_SHARE * steps), 1 - step / steps)
            optimiser.step()
        progress("Training", step + 1, steps)


def _normalised(pictures: Tensor) -> Tensor:
    extremes = imagenet_planes(np.array([[[0] * 3, [255] * 3]], np.uint8))
    black, white = torch.split(torch.tensor(extremes, device=pictures.device), 1, 2)
    return black.lerp(white, pictures).contiguous(memory_format=torch.channels_last)


def loss_of(guesses: Tensor, cells: Tensor) -> Tensor:
    """Focal loss (Lin et al. 2017) on which cells hold a face, plus the error of their boxes, in face sizes."""
    is_face, weights, box_weights = cells[:, 0], cells[:, 5], cells[:, 6]
    surprise = functional.binary_cross_entropy_with_logits(guesses[:, 0], is_face, reduction="none")
    focal = surprise * (guesses[:, 0].sigmoid() - is_face).abs()
    errors = (guesses[:, 1:] - cells[:, 1:5]).abs()
    box_errors = (2 * errors[:, :2] / cells[:, 3:5].exp() + errors[:, 2:]).sum(1)
    return (weights * focal + 0.4 * box_weights * box_errors).sum() / (weights * is_face).sum().clamp(min=1)
