"""The shipped face detector's figures, against what its teacher finds in pictures that it was not trained on."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutscore.analysis.models.backbone import backbone_pass, fetch_backbone
from cutscore.analysis.models.faces import faces_in, faces_on
from cutscore.core import Floats, Pixels, Progress
from cutscore.lab.evaluation.figures import Figure, plain, pooled, with_interval
from cutscore.lab.training.faces.sources import Source, pictures_of, sources_in
from cutscore.lab.training.faces.teacher import SURE, labels_of, load_teacher
from cutscore.request.jobs import EvaluateRequest

_SECONDS_APART = 2  # As in the skim.
_LEAST_OVERLAP = 0.3  # Intersection over union. Detectors differ on whether a face has a forehead, so 0.5 is unfair.
_SMALL_FACE, _LARGE_FACE = 12, 24  # Pixels of height, from which the two figures for recall count a face.


class Labelled(NamedTuple):
    source: Source
    picture: Pixels
    faces: Floats
    """The teacher's, doubtful ones included."""


def evaluate_faces(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """Figures for the request's split, and then the count over the photos of people in every split."""
    teacher, sources = load_teacher(request.data, "cpu"), sources_in(request.data, request.split)
    fetch_backbone(progress)
    items = []
    for done, source in enumerate(sources, 1):
        for picture in pictures_of(source.path, _SECONDS_APART):
            items.append(Labelled(source, picture, labels_of(picture[None], teacher)[0]))
        progress("Labelling faces", done, len(sources))
    found = [faces_in(item.picture) for item in items]
    people = [each for each in sources_in(request.data, "train", "valid", "test") if each.category == "person"]
    with_face = sum(len(faces_in(pictures_of(each.path, _SECONDS_APART)[0])) > 0 for each in people)
    return [
        *photo_counts("cutscore", items, found),
        *photo_counts("teacher", items, [item.faces[item.faces[:, 4] >= SURE] for item in items]),
        *agreement("cutscore", items, found),
        plain("photos of people with a face, partly trained on", with_face, len(people)),
        *_costs([item.picture for item in items]),
    ]


def photo_counts(detector: str, items: Sequence[Labelled], found: Sequence[Floats]) -> list[Figure]:
    """In how many photos of people, and of anything else, a face is `found`."""
    photos = [(item.source.category, len(faces) > 0) for item, faces in zip(items, found, strict=True)]
    people = [has_face for category, has_face in photos if category == "person"]
    others = [has_face for category, has_face in photos if category not in ("person", "")]
    return [
        plain(f"photos of people with a face, {detector}", sum(people), len(people)),
        plain(f"other photos with a face, {detector}", sum(others), len(others)),
    ]


def agreement(detector: str, items: Sequence[Labelled], found: Sequence[Floats]) -> list[Figure]:
    """Precision and recall against the teacher, for each folder."""
    folders = np.array([item.source.path.parent.name for item in items])
    groups = np.array([item.source.group for item in items])
    counts = np.array([tally(faces, item.faces, len(item.picture)) for item, faces in zip(items, found, strict=True)])
    names = "precision", f"recall from {_SMALL_FACE} px", f"recall from {_LARGE_FACE} px"
    return [
        with_interval(f"{name}, {folder}, {detector}", rows, groups[folders == folder].tolist(), pooled)
        for folder in dict.fromkeys(folders.tolist())
        for name, rows in zip(names, counts[folders == folder].swapaxes(0, 1), strict=True)
        if rows[:, 1].any()
    ]


def tally(found: Floats, labels: Floats, height: int) -> list[tuple[int, int]]:
    """Hits and tries in a picture `height` pixels tall: for precision, and for recall of small and of large faces.

    Each label is matched once, to the first box that overlaps it. A box on a doubtful label counts neither way.
    """
    is_matched = np.zeros(len(labels), bool)
    for box in found if len(labels) else ():
        overlaps = _overlaps(box, labels) * ~is_matched
        is_matched[overlaps.argmax()] |= overlaps.max() >= _LEAST_OVERLAP
    is_sure, heights = labels[:, 4] >= SURE, (labels[:, 3] - labels[:, 1]) * height
    right, wrong = int(is_matched[is_sure].sum()), len(found) - int(is_matched.sum())
    wanted = (is_matched[is_sure & (heights >= least)] for least in (_SMALL_FACE, _LARGE_FACE))
    return [(right, right + wrong), *((int(each.sum()), len(each)) for each in wanted)]


def _overlaps(box: Floats, others: Floats) -> Floats:
    sides = np.minimum(box[2:4], others[:, 2:4]) - np.maximum(box[:2], others[:, :2])
    shared = sides.clip(0).prod(axis=1)
    areas = (others[:, 2:4] - others[:, :2]).prod(axis=1) + (box[2:4] - box[:2]).prod()
    return shared / (areas - shared)


def _costs(pictures: Sequence[Pixels]) -> list[Figure]:
    backbone = detector = 0.0
    for picture in pictures:
        start = time.process_time()
        maps = backbone_pass(picture).maps
        middle = time.process_time()
        faces_on(maps, picture.shape[:2])
        backbone, detector = backbone + middle - start, detector + time.process_time() - middle
    seconds = {"on top of the backbone": detector, "with the backbone": backbone + detector}
    return [
        plain(f"CPU ms a frame, {how}", 1000 * each / len(pictures), len(pictures)) for how, each in seconds.items()
    ]
