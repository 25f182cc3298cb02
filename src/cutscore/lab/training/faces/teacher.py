"""CenterFace (Xu et al. 2019), a larger detector that labels the pictures. It is used in the lab only."""

from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from cutscore.analysis.models.faces import boxes_of, distinct
from cutscore.core import CutscoreError, Floats, Pixels
from cutscore.lab.training.torch_graph import TorchGraph

SURE = 0.5
"""The teacher's confidence from which a box counts as a face."""
_DOUBTFUL = 0.25  # A box between this and `SURE` counts neither as a face nor as a mistake.
_STRIDE, _SIDE_STEP = 4, 32  # Pixels: between its cells, and what each side of its input must be a multiple of.
_LONG_SIDES = (288, 576)  # Pixels. It is surer of a close-up at the first, and of a small face at the second.


def load_teacher(data: Path, device: str) -> TorchGraph:
    file = data / "teachers" / "centerface.onnx"
    if not file.is_file():
        raise CutscoreError(f"{file}: no such file; docs/faces.md says where to get it")
    return TorchGraph(file.read_bytes(), slice(3), device)


def labels_of(pictures: Pixels, teacher: TorchGraph) -> list[Floats]:
    """The faces in each of `pictures` (n, height, width, 3), in the form of `faces_in`, doubtful ones included."""
    planes = torch.tensor(pictures, device=teacher.device).permute(0, 3, 1, 2).float()
    found = []
    for side in _LONG_SIDES:
        zoom = side / max(planes.shape[2:])
        shape = [_SIDE_STEP * max(round(length * zoom / _SIDE_STEP), 1) for length in planes.shape[2:]]
        heat, sizes, offsets = teacher(functional.interpolate(planes, shape, mode="bicubic").clamp(0, 255))
        cells = torch.cat([heat, offsets.flip(1), sizes.flip(1)], 1).cpu().numpy()  # It gives y before x.
        found.append([boxes_of(each, _STRIDE, shape, _DOUBTFUL) for each in cells])
    return [distinct(np.vstack(boxes)) for boxes in zip(*found, strict=True)]
