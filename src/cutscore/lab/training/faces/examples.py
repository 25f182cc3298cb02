"""Turns the pictures of a photo or a clip into labelled examples."""

from collections.abc import Sequence

import cv2
import numpy as np

from cutscore.core import Pixels
from cutscore.lab.training.faces.batches import SIDE, Example
from cutscore.lab.training.faces.teacher import SURE, labels_of
from cutscore.lab.training.torch_graph import TorchGraph
from cutscore.media.pictures import size_within

_CLIP_WEIGHT = 6  # In photos: the frames of a clip are much alike.
_FACE_WEIGHT = 2.5  # In pictures without a face, of which there are more.


def examples_of(pictures: Sequence[Pixels], teacher: TorchGraph) -> list[Example]:
    """An example for each picture of one file."""
    examples, weight = [], min(_CLIP_WEIGHT / len(pictures), 1)
    for picture in pictures:
        size = size_within((picture.shape[1], picture.shape[0]), SIDE)
        small = np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC), np.uint8)
        faces = labels_of(small, teacher)
        has_face = np.any(faces[:, 4] >= SURE)
        examples.append(Example(small, faces, weight * (_FACE_WEIGHT if has_face else 1)))
    return examples
