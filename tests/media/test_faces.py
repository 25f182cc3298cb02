"""The shipped detector finds drawn faces where they are, and they become the subject."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from cutscore.analysis.footage.clip import TRAITS
from cutscore.analysis.footage.subject import subject_of
from cutscore.analysis.footage.watching import analyse_clip
from cutscore.analysis.models.faces import GRAPH, distinct, faces_in
from support.faces import BACKGROUND, DARK_SKIN, LIGHT_SKIN, portrait
from support.making import scenery, write_clip


def subject_in(picture):
    return subject_of(picture, None, faces_in(picture))


@pytest.mark.parametrize("skin", [LIGHT_SKIN, DARK_SKIN])
def test_a_drawn_face_is_the_subject(skin):
    assert subject_in(np.full((180, 320, 3), BACKGROUND, np.uint8)).faces == 0
    assert subject_in(portrait(skin)) == pytest.approx((1, 0.75, 0.5), abs=0.05)


@pytest.mark.parametrize("size", [(224, 126), (299, 167), (640, 360)])
def test_a_face_has_the_same_box_at_any_size(size):
    (face,) = faces_in(cv2.resize(portrait(), size, interpolation=cv2.INTER_AREA))
    assert face[:4] == pytest.approx([204 / 320, 42 / 180, 276 / 320, 138 / 180], abs=0.08)


def test_each_of_two_faces_is_found_once():
    half = portrait()[:, 160:]
    faces = faces_in(np.hstack([half, half]))
    assert sorted((faces[:, 0] + faces[:, 2]) / 2) == pytest.approx([0.25, 0.75], abs=0.05)


def test_a_small_face_counts_as_part_of_one_and_hardly_moves_the_subject():
    faces = np.array([[0.6, 0.2, 0.8, 0.7, 0.9], [0.1, 0.1, 0.13, 0.15, 0.9]])
    assert subject_of(portrait(), None, faces) == pytest.approx((1.25, 0.7, 0.45), abs=0.01)


@pytest.mark.parametrize(("bars", "place"), [((0, 160), (0.625, 0.25)), ((180, 0), (0.75, 0.375))])
def test_a_face_between_bars_is_placed_in_the_whole_frame(tmp_path, bars, place):
    picture = np.pad(portrait(), [(0, 180), (0, 0), (0, 0)], "edge")
    frame = np.pad(picture, [bars[:1] * 2, bars[1:] * 2, (0, 0)])
    clip = write_clip(tmp_path / "bars.mp4", 0.5, rate=10, paint=lambda time: frame, sound=False)
    traits = dict(zip(TRAITS, analyse_clip(clip, dense=False).traits[0], strict=True))
    assert traits["faces"] > 0.8
    assert (traits["subject_x"], traits["subject_y"]) == pytest.approx(place, abs=0.03)


@pytest.mark.parametrize("seed", range(6))
def test_shapes_are_no_faces(seed):
    assert faces_in(scenery(seed, (298, 168))(0)).shape == (0, 5)


@settings(max_examples=25)
@given(st.integers(1, 180), st.integers(1, 120))
def test_boxes_lie_inside_a_picture_of_any_shape(height, width):
    faces = faces_in(portrait()[:height, 200 : 200 + width])
    assert faces.shape[1] == 5
    assert np.all((faces >= 0) & (faces <= 1))
    assert np.all(faces[:, :2] < faces[:, 2:4])


def test_the_surest_of_boxes_that_overlap_is_kept():
    boxes = np.array([[0.1, 0.1, 0.3, 0.3, 0.6], [0.11, 0.1, 0.31, 0.3, 0.9], [0.28, 0.1, 0.48, 0.3, 0.7]])
    assert distinct(boxes).tolist() == boxes[1:].tolist()


def test_the_detector_is_under_a_megabyte():
    assert GRAPH.stat().st_size < 1e6
