"""Turns the pictures of a photo or a clip into labelled examples."""

from collections.abc import Sequence
from itertools import batched

import cv2
import numpy as np

from cutscore.core import Pixels
from cutscore.lab.training.faces.batches import SIDE, Example
from cutscore.lab.training.faces.teacher import SURE, labels_of
from cutscore.lab.training.torch_graph import TorchGraph

_CLIP_WEIGHT = 6  # In photos: the frames of a clip are much alike.
_FACE_WEIGHT = 2.5  # In pictures without a face, of which there are more.
_LABELLED_AT_ONCE = 4


def examples_of(pictures: Sequence[Pixels], teacher: TorchGraph) -> list[Example]:
    """An example for each picture of one file."""
    zoom = SIDE / max(pictures[0].shape)
    size = [round(side * zoom) for side in pictures[0].shape[1::-1]]
    pictures = [cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC).astype(np.uint8) for picture in pictures]
    stacks = (np.stack(batch) for batch in batched(pictures, _LABELLED_AT_ONCE, strict=False))
    labels = [faces for stack in stacks for faces in labels_of(stack, teacher)]
    weight = min(_CLIP_WEIGHT / len(pictures), 1)
    return [
        Example(picture, faces, weight * (_FACE_WEIGHT if np.any(faces[:, 4] >= SURE) else 1))
        for picture, faces in zip(pictures, labels, strict=True)
    ]
