"""Whom a frame shows, and how, for made-up tracks."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from cutscore.edit.framing.casting import cast_of
from cutscore.edit.framing.composition import costs_of, zoom_for
from cutscore.edit.framing.operator import operated, places_within
from support.subjects import track

FRAME = 81 / 256
TIMES = np.linspace(0, 4, 21)


def framing(*tracks, axis=0):
    """The frame's two edges at each time, and its zoom."""
    cast = cast_of(tracks, TIMES)
    length = FRAME / (zoom := zoom_for(cast, axis, FRAME))
    places = places_within(1 / length - 1)
    starts = np.interp(TIMES, *operated(costs_of(cast, TIMES, axis, length, places), TIMES, places)) * length
    return np.column_stack([starts, starts + length]), zoom


def holds(edges, shown, axis=0):
    low, high = (np.interp(TIMES, shown.times, side) for side in shown.boxes[:, axis::2].T)
    return bool(np.all((edges[:, 0] <= low + 0.005) & (high - 0.005 <= edges[:, 1])))


@pytest.mark.parametrize(
    ("subject", "others"),
    [
        (track("person", 0.8, size=(0.08, 0.3), stir=0.2), [track("car", 0.3, size=(0.4, 0.4))]),
        (track("person", 0.2, stir=0.3), [track("person", x) for x in (0.5, 0.7, 0.9)]),
        (track("person", 0.2, stir=0.3), [track("person", x, size=(0.2, 0.7), stir=0.06) for x in (0.5, 0.7, 0.85)]),
        (track("car", 0.7, size=(0.25, 0.2), stir=0.2, followed=0.2), [track("car", 0.3, size=(0.3, 0.25), stir=0.2)]),
        (track("dog", 0.2, size=(0.2, 0.3), stir=0.2), [track("person", 0.6, 0.4, (0.2, 0.8), stir=0.2)]),
    ],
    ids=["parked car", "onlookers", "restless crowd", "traffic", "legs"],
)
def test_the_subject_is_what_moves_or_is_followed(subject, others):
    edges, zoom = framing(subject, *others)
    assert (holds(edges, subject), zoom) == (True, 1)


def test_someone_whom_a_car_passes_is_no_passenger():
    car = track("car", 0.3, size=(0.5, 0.5), seconds=(1, 3), speed=0.15)
    driver, bystander = (
        track("person", 0.3, 0.45, (0.05, 0.1), seconds=(1, 3), speed=0.15),
        track("person", 0.45, size=(0.05, 0.15)),
    )
    ((subject, _), *_) = cast_of([car, driver, bystander], TIMES).leads
    assert [id(figure.track) for figure in subject] == [id(car), id(driver)]


def test_distant_traffic_is_no_subject():
    assert cast_of([track("car", 0.1, size=(0.1, 0.08), stir=0.1)], TIMES).leads == []


def test_a_rider_and_a_horse_are_one_subject():
    rider, horse = track("person", 0.7, 0.35, (0.1, 0.45), stir=0.2), track("horse", 0.7, 0.65, (0.5, 0.5), stir=0.2)
    edges, zoom = framing(rider, horse)
    assert (holds(edges, rider), zoom) == (True, 1)


@settings(max_examples=12)
@given(st.floats(0.1, 0.45), st.floats(0.55, 0.9))
def test_two_subjects_are_both_shown_and_the_view_is_no_wider_than_that_needs(left, right):
    edges, zoom = framing(*(track("person", x) for x in (left, right)))
    assert all(holds(edges, track("person", x, size=(0.08, 0.6))) for x in (left, right))
    assert np.ptp(edges[:, 0]) == 0
    assert FRAME / zoom <= max(FRAME / 0.93, 1.1 * (right - left + 0.12)) + 1e-9


@pytest.mark.parametrize("speed", [0.12, -0.12])
def test_the_frame_is_ahead_of_a_walker(speed):
    walker = track("person", 0.5 - 2 * speed, speed=speed)
    edges, _ = framing(walker)
    assert holds(edges, walker)
    assert np.mean(edges.mean(axis=1) - (0.5 + speed * (TIMES - 2))) * np.sign(speed) > 0.01


@settings(max_examples=12)
@given(st.floats(-0.22, 0.22), st.floats(0.06, 0.3), st.floats(-0.03, 0.03))
def test_a_head_is_never_cut_from_a_broad_body(lean, width, speed):
    face = track("face", 0.5 + lean, 0.3, (width, 0.3), speed=speed)
    edges, zoom = framing(track("person", 0.5, 0.55, (0.76, 0.9), speed=speed), face)
    assert holds(edges, track("face", 0.5 + lean, 0.3, (1.3 * width, 0.3), speed=speed))
    assert zoom == 1 or 1.4 * width > FRAME


@settings(max_examples=8)
@given(st.floats(0.05, 0.4))
def test_a_wide_crop_of_an_upright_picture_keeps_a_head_whose_face_is_not_seen(top):
    edges, zoom = framing(track("person", 0.5, top + 0.28, (0.4, 0.56)), axis=1)
    assert zoom == 1
    assert top - 0.1 < edges[0, 0] < top


def test_an_animal_in_close_up_gets_a_wider_view_and_a_whole_one_does_not():
    assert framing(track("dog", 0.5, 0.52, (0.7, 0.96)))[1] < 0.7
    assert framing(track("dog", 0.5, 0.55, (0.7, 0.7)))[1] == 1
