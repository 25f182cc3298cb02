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
_IN_VEHICLE = 0.9  # Of a passenger's box, and of their time.
_REACH_SECONDS = 0.21  # A track holds for this long past its ends, which lie on frames.
# Prominence is a size, as a share of the picture's side, times the factors below.
_FULL_SIZE = 0.45  # Larger is no more of a subject.
_CLEAR_SPEED, _BRISK_SPEED = 0.12, 0.25  # Shares of the picture a second.
_HEADLESS = 0.3  # Whoever filmed a person without the head was filming something else.
_AT_SIDE = 0.7
_SURE_FACE = 0.9  # Dough and knuckles pass for faces below this.
_EDGE = 0.015  # A box this near to the picture's edge is cut by it.
_STAND_IN = 0.35  # Of the lead's prominence, for whoever is shown while the lead is away.
_PEER = 0.5  # Of the lead's prominence through the shot.
_FACING = 1.4  # A second person whose face is seen is missed more.
_LEAST_PEER_SIZE = 0.16
_CROWD = 3.5  # People at a time, on average.
_ONLOOKER = 0.6  # Of the speed of a lead who moves in a crowd.
_SAME_THING = 0.6  # Of the smaller of two boxes, that they share.


class _Appeal(NamedTuple):
    """How a kind of thing's prominence follows from its size."""

    at_rest: float
    in_motion: float
    """Added for moving against its surroundings, and again for being followed by the camera."""
    off_centre: float
    """The share that is lost at the picture's very side."""
    least: float
    """The prominence that it needs to be a subject."""
    confidence: float
    """And the confidence. Rocks pass for animals and machines for trains, but little passes for a person."""


_APPEALS = {
    "person": _Appeal(0.4, 1, 0.35, 0.03, 0.7),
    "animal": _Appeal(0.5, 1.2, 0.35, 0.03, 0.9),
    "vehicle": _Appeal(0.18, 0.75, 0.6, 0.06, 0.9),  # Most vehicles are parked, or passing in the next lane.
    "other": _Appeal(0.4, 1, 0, 0, 0),
}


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
    faces = [
        at_times(each, each.boxes, times) for each in tracks if each.kind == "face" and each.confidence >= _SURE_FACE
    ]
    things = list(filter(_may_be_subject, tracks))
    full_speed = _full_speed(things, float(times[-1] - times[0]))
    figures = [_figure(track, faces, times, full_speed) for track in things]
    subjects = _with_mounts([figure for figure in figures if figure.is_there.any()])
    subjects = [each for each in subjects if _usual_prominence(each) >= _APPEALS[each[0].track.kind].least]
    subjects.sort(key=lambda subject: -_prominence(subject).sum())
    leads, is_vacant = [], np.ones(len(times), bool)
    for subject in subjects:
        is_shown = is_vacant & (_prominence(subject) > 0)
        if is_shown.any() and _usual_prominence(subject) >= _STAND_IN * _usual_prominence(subjects[0]):
            leads.append((subject, is_shown))
            is_vacant = is_vacant & ~is_shown
    peers = [subject for subject in subjects[1:] if _is_peer(subject, subjects[0])]
    crowd = np.sum([figure.is_there for figure in figures if figure.track.kind == "person"], axis=0)
    if np.mean(crowd) >= _CROWD:
        peers = [peer for peer in peers if not _is_onlooker(peer[0], subjects[0][0])]
    return Cast(leads, peers, faces)


def at_times(track: Track, values: Floats, times: Floats) -> Floats:
    """Rows that belong to a track's frames, at other times. They are NaN where it is away."""
    rows = np.column_stack([np.interp(times, track.times, column) for column in values.T])
    rows[(times < track.start - _REACH_SECONDS) | (times > track.end + _REACH_SECONDS)] = np.nan
    return rows


def _may_be_subject(track: Track) -> bool:
    return track.kind != "face" and track.confidence >= _APPEALS[track.kind].confidence


def _full_speed(tracks: Sequence[Track], seconds: float) -> float:
    """The speed that counts as full motion. Beside a dancer, someone who sways is at rest."""
    lasting = (track for track in tracks if track.end - track.start >= seconds / 2)
    speeds = [track.motion("stir").mean() for track in lasting if areas(track.boxes).mean() >= _LEAST_PEER_SIZE**2]
    return float(np.clip(max(speeds, default=0), _CLEAR_SPEED, _BRISK_SPEED))


def _figure(track: Track, faces: Sequence[Floats], times: Floats, full_speed: float) -> Figure:
    boxes, appeal = at_times(track, track.boxes, times), _APPEALS[track.kind]
    own = _own_faces(boxes, faces if track.kind == "person" else ())
    moving = np.mean(track.motion("stir") / full_speed).clip(0, 1)
    followed = np.mean(track.motion("followed") / _CLEAR_SPEED).clip(0, 1)
    prominence = np.minimum(np.sqrt(areas(boxes)), _FULL_SIZE) * track.confidence**2
    prominence *= appeal.at_rest + appeal.in_motion * (moving + followed)
    prominence *= 1 - appeal.off_centre * (2 * centres(boxes)[:, 0] - 1) ** 2
    prominence[(boxes[:, 0] < _EDGE) | (boxes[:, 2] > 1 - _EDGE)] *= _AT_SIDE
    prominence[_is_headless(boxes, own) & (track.kind == "person")] *= _HEADLESS
    return Figure(track, boxes, own, np.nan_to_num(prominence))


def _own_faces(boxes: Floats, faces: Sequence[Floats]) -> Floats:
    """At each time, the largest face that lies in a person's box and near its top."""
    own = np.full_like(boxes, np.nan)
    for face in faces:
        is_high = face[:, 1] - boxes[:, 1] < np.maximum(sides(boxes)[:, 1] / 3, sides(face)[:, 1] / 2)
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
        return bool(is_on.mean() > 0.5)
    # Someone who stands in front of a car is larger than one who sits in it, and one whom it passes is left behind.
    is_in = (shared > _IN_VEHICLE * areas(above)) & (sides(above)[:, 1] < sides(below)[:, 1] / 2)
    is_carried = is_in.sum() > _IN_VEHICLE * person.is_there.sum()
    return bool(is_carried and mount.track.kind == "vehicle" and mount.prominence.sum() > person.prominence.sum())


def _prominence(subject: Sequence[Figure]) -> Floats:
    return np.sum([figure.prominence for figure in subject], axis=0)


def _usual_prominence(subject: Sequence[Figure]) -> float:
    prominence = _prominence(subject)
    return float(prominence.sum() / max(int(np.count_nonzero(prominence)), 1))


def _is_onlooker(figure: Figure, lead: Figure) -> bool:
    theirs, leads = (float(np.median(each.track.motion("stir"))) for each in (figure, lead))
    return leads >= _CLEAR_SPEED and theirs < _ONLOOKER * leads


def _is_peer(subject: Sequence[Figure], lead: Sequence[Figure]) -> bool:
    def is_real(figure: Figure) -> bool:
        is_whole = figure.track.kind == "animal" or figure.is_headless[figure.is_there].mean() < 0.5
        is_large = np.nanmean(areas(figure.boxes)) >= _LEAST_PEER_SIZE**2
        return bool(figure.track.kind in ("person", "animal") and is_whole and is_large)

    weight = _prominence(subject) * np.where(np.isnan(subject[-1].faces[:, 0]), 1, _FACING)
    is_close = weight[_prominence(lead) > 0].sum() >= _PEER * _prominence(lead).sum()
    if not (is_close and any(map(is_real, subject)) and any(map(is_real, lead))):
        return False
    ours, theirs = subject[0].boxes, lead[0].boxes
    is_within = shared_areas(ours, theirs) > _SAME_THING * np.minimum(areas(ours), areas(theirs))
    is_twin = subject[0].track.name == lead[0].track.name and is_within.sum() > subject[0].is_there.sum() / 2
    has_own_face = shared_areas(subject[0].faces, lead[0].faces) == 0  # False unless both faces are seen.
    return bool(not is_twin or has_own_face.any())  # The detector may see one thing twice.
