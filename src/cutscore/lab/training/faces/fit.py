"""Fits the face network to batches, over the frozen backbone."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cutscore.analysis.models.backbone import imagenet_planes
from cutscore.core import Progress
from cutscore.lab.training.faces.batches import Batches
from cutscore.lab.training.faces.network import FaceNetwork
from cutscore.lab.training.torch_graph import TorchGraph

_SHAPES = ((168, 296), (224, 224), (296, 168), (128, 224), (256, 384))  # The backbone's gates see the whole picture.
_RATE, _WEIGHT_DECAY, _WARM_UP_SHARE = 5e-3, 0.05, 0.03


def fit(network: FaceNetwork, backbone: TorchGraph, batches: Batches, steps: int, size: int, progress: Progress) -> None:
    """Trains `network` in place, for `steps` batches of `size` views."""
    device = backbone.device
    black, white = torch.tensor(imagenet_planes(np.array([[[0] * 3, [255] * 3]], np.uint8)), device=device).split(1, 2)
    optimiser = torch.optim.AdamW(network.to(device).train().parameters(), _RATE, weight_decay=_WEIGHT_DECAY)
    for step in range(steps):
        pictures, cells = batches.draw(size, *_SHAPES[step % len(_SHAPES)])
        planes = black.lerp(white, pictures).contiguous(memory_format=torch.channels_last)
        with torch.autocast(device, torch.float16, enabled=device == "cuda"):
            maps = backbone(planes)
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            guesses = network(*maps)
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(guesses.float(), cells))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / (_WARM_UP_SHARE * steps), 1 - step / steps)
        optimiser.step()
        progress("Training", step + 1, steps)


def loss_of(guesses: Tensor, cells: Tensor) -> Tensor:
    """Focal loss (Lin et al. 2017) on which cells hold a face, plus the error of their boxes, in face sizes."""
    is_face, weights = cells[:, 0], cells[:, 5]
    surprise = functional.binary_cross_entropy_with_logits(guesses[:, 0], is_face, reduction="none")
    focal = surprise * (guesses[:, 0].sigmoid() - is_face).abs()
    errors = (guesses[:, 1:] - cells[:, 1:5]).abs()
    box_errors = (2 * errors[:, :2] / cells[:, 3:5].exp() + errors[:, 2:]).sum(1)
    return (weights * (focal + 0.5 * is_face * box_errors)).sum() / (weights * is_face).sum().clamp(min=1)
