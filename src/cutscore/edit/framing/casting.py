"""Which of a shot's tracks it is about, and which are only passing by."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutscore.analysis.subjects.boxes import areas, centres, shared_areas, sides
from cutscore.analysis.subjects.tracking import Track
from cutscore.core import Flags, Floats

_MOUNTS = ("bicycle", "motorcycle", "horse", "elephant", "cow")  # A camel is taken for a horse or a cow.
_ON_MOUNT = 0.1  # Of the smaller of the two boxes, that they share.
_IN_VEHICLE = 0.9
_REACH_SECONDS = 0.21  # A track holds for this long past its ends, which lie on frames.
# Prominence is a size, as a share of the picture's side, times the factors below.
_FULL_SIZE = 0.45  # Larger is no more of a subject.
_AT_REST = {"person": 0.4, "animal": 0.5, "vehicle": 0.12, "other": 0.4}
_IN_MOTION = {"person": 1, "animal": 1.2, "vehicle": 0.8, "other": 1}
_CLEAR_SPEED = 0.12  # Shares of the picture a second.
_HEADLESS = 0.45  # Whoever filmed a person without the head was filming something else.
_AT_SIDE = 0.7
_OFF_CENTRE = 0.35  # Lost at the picture's very side.
_LEAST_PROMINENCE = 0.03
_EDGE = 0.015  # A box this near to the picture's edge is cut by it.
_STAND_IN = 0.35  # Of the lead's prominence, for whoever is shown while the lead is away.
_PEER = 0.6  # Of the lead's prominence through the shot.
_LEAST_PEER_SIZE = 0.16


@dataclass(frozen=True)
class Figure:
    """A track at the operator's times. Arrays are NaN while it is away."""

    track: Track
    boxes: Floats
    faces: Floats
    """(times, 4), NaN also where a person's face is not seen."""
    prominence: Floats
    """Zero while it is away."""

    @property
    def is_there(self) -> Flags:
        return ~np.isnan(self.boxes[:, 0])

    @property
    def is_headless(self) -> Flags:
        return _is_headless(self.boxes, self.faces)


class Cast(NamedTuple):
    """Each subject is one figure, or a rider and their mount."""

    leads: list[tuple[list[Figure], Flags]]
    """The main subject and its stand-ins, each with the times at which it is the one to show."""
    peers: list[list[Figure]]
    """People and animals that matter about as much as the main subject, and are there with it."""
    faces: list[Floats]
    """Everyone's, (times, 4)."""


def cast_of(tracks: Sequence[Track], times: Floats) -> Cast:
    """There are no leads if nothing is prominent enough to be the subject."""
    faces = [at_times(track, track.boxes, times) for track in tracks if track.kind == "face"]
    figures = [_figure(track, faces, times) for track in tracks if track.kind != "face"]
    subjects = _with_mounts([figure for figure in figures if figure.is_there.any()])
    subjects = [subject for subject in subjects if _usual_prominence(subject) >= _LEAST_PROMINENCE]
    subjects.sort(key=lambda subject: -_prominence(subject).sum())
    leads, is_vacant = [], np.ones(len(times), bool)
    for subject in subjects:
        is_shown = is_vacant & (_prominence(subject) > 0)
        if is_shown.any() and _usual_prominence(subject) >= _STAND_IN * _usual_prominence(subjects[0]):
            leads.append((subject, is_shown))
            is_vacant = is_vacant & ~is_shown
    return Cast(leads, [subject for subject in subjects[1:] if _is_peer(subject, subjects[0])], faces)


def at_times(track: Track, values: Floats, times: Floats) -> Floats:
    """Rows that belong to a track's frames, at other times. They are NaN where it is away."""
    rows = np.column_stack([np.interp(times, track.times, column) for column in values.T])
    rows[(times < track.start - _REACH_SECONDS) | (times > track.end + _REACH_SECONDS)] = np.nan
    return rows


def _figure(track: Track, faces: Sequence[Floats], times: Floats) -> Figure:
    boxes = at_times(track, track.boxes, times)
    own = _own_faces(boxes, faces if track.kind == "person" else ())
    moving = np.mean(track.motion("stir") / _CLEAR_SPEED).clip(0, 1)
    followed = np.mean(track.motion("followed") / _CLEAR_SPEED).clip(0, 1)
    prominence = np.minimum(np.sqrt(areas(boxes)), _FULL_SIZE) * track.confidence**2
    prominence *= _AT_REST[track.kind] + _IN_MOTION[track.kind] * (moving + followed)
    prominence *= 1 - _OFF_CENTRE * (2 * centres(boxes)[:, 0] - 1) ** 2
    prominence[(boxes[:, 0] < _EDGE) | (boxes[:, 2] > 1 - _EDGE)] *= _AT_SIDE
    prominence[_is_headless(boxes, own) & (track.kind == "person")] *= _HEADLESS
    return Figure(track, boxes, own, np.nan_to_num(prominence))


def _own_faces(boxes: Floats, faces: Sequence[Floats]) -> Floats:
    """At each time, the largest face that lies in a person's box and near its top."""
    own = np.full_like(boxes, np.nan)
    for face in faces:
        is_high = face[:, 1] - boxes[:, 1] < np.maximum(sides(boxes)[:, 1] / 3, sides(face)[:, 1])
        is_theirs = is_high & (shared_areas(face, boxes) > 0.7 * areas(face)) & ~(areas(own) > areas(face))
        own[is_theirs] = face[is_theirs]
    return own


def _is_headless(boxes: Floats, faces: Floats) -> Flags:
    return (boxes[:, 1] < _EDGE) & np.isnan(faces[:, 0])


def _with_mounts(figures: Sequence[Figure]) -> list[list[Figure]]:
    """Each person goes with what they ride, and every other figure is a subject by itself."""
    subjects = [[figure] for figure in figures if figure.track.kind != "person"]
    mounts = subjects.copy()
    for person in (figure for figure in figures if figure.track.kind == "person"):
        if ridden := [subject for subject in mounts if _rides(person, subject[0])]:
            max(ridden, key=lambda subject: subject[0].prominence.sum()).append(person)
        else:
            subjects.append([person])
    return subjects


def _rides(person: Figure, mount: Figure) -> bool:
    if not (together := person.is_there & mount.is_there).any():
        return False
    above, below = person.boxes[together], mount.boxes[together]
    shared, (x, y) = shared_areas(above, below), centres(above).T
    if mount.track.name in _MOUNTS:
        is_astride = (below[:, 0] < x) & (x < below[:, 2]) & (y < centres(below)[:, 1])
        is_on = is_astride & (shared > _ON_MOUNT * np.minimum(areas(above), areas(below)))
    else:  # Someone who stands in front of a car is larger than one who sits in it.
        is_on = (shared > _IN_VEHICLE * areas(above)) & (sides(above)[:, 1] < sides(below)[:, 1] / 2)
        is_on &= mount.track.kind == "vehicle" and mount.prominence.sum() > person.prominence.sum()
    return bool(is_on.mean() > 0.5)


def _prominence(subject: Sequence[Figure]) -> Floats:
    return np.sum([figure.prominence for figure in subject], axis=0)


def _usual_prominence(subject: Sequence[Figure]) -> float:
    prominence = _prominence(subject)
    return float(prominence.sum() / max(np.count_nonzero(prominence), 1))


def _is_peer(subject: Sequence[Figure], lead: Sequence[Figure]) -> bool:
    def is_real(figure: Figure) -> bool:
        is_whole = figure.track.kind == "animal" or figure.is_headless[figure.is_there].mean() < 0.5
        is_large = np.nanmean(areas(figure.boxes)) >= _LEAST_PEER_SIZE**2
        return bool(figure.track.kind in ("person", "animal") and is_whole and is_large)

    is_close = _prominence(subject)[_prominence(lead) > 0].sum() >= _PEER * _prominence(lead).sum()
    return bool(is_close and any(map(is_real, subject)) and any(map(is_real, lead)))
