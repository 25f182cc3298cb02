"""How the frame moves, whatever it is asked to show."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from cutscore.edit.framing.operator import STEP_SECONDS, operated, places_within

ROOM = 2.16  # Of a 9:16 frame in a 16:9 picture.
PLACES = places_within(ROOM)
RATE = 30


def path_after(aims, slack=0.15):
    """The frame's place in each frame of the result, and its keys, if it should stay within `slack` of `aims`."""
    times = np.arange(len(aims)) * STEP_SECONDS
    costs = 30 * (abs(PLACES - np.array(aims)[:, None]) - slack).clip(0, 1)
    keys, places = operated(costs, times, PLACES)
    return np.interp(np.arange(0, times[-1] + 1e-6, 1 / RATE), keys, places), keys


@settings(max_examples=15)
@given(st.floats(0.2, ROOM - 0.2), st.lists(st.floats(-0.12, 0.12), min_size=1, max_size=15))
def test_it_holds_still_while_it_can(middle, fidgets):
    path, keys = path_after(middle + np.array(fidgets))
    assert len(keys) == 1
    assert abs(path[0] - middle) < 0.3


@settings(max_examples=15)
@given(st.lists(st.floats(0, ROOM), min_size=2, max_size=15))
def test_however_the_subject_leaps_it_stays_in_the_picture_and_never_jolts(aims):
    path, keys = path_after(np.repeat(aims, 2))
    speeds = np.diff(path) * RATE
    assert 0 <= path.min() <= path.max() <= ROOM
    assert (np.diff(keys) > 0).all()
    assert abs(speeds).max() <= 3.01
    assert abs(np.diff(speeds)).max() < 0.6


@settings(max_examples=10)
@given(st.floats(0.2, 0.7), st.booleans())
def test_an_even_walk_is_one_even_pan_from_cut_to_cut(speed, is_mirrored):
    aims = speed * np.arange(16) * STEP_SECONDS
    aims = ROOM - aims if is_mirrored else aims
    path, keys = path_after(aims, slack=0.05)
    assert len(keys) <= 6
    assert abs(path[:: round(RATE * STEP_SECONDS)] - aims).max() < 0.1
    assert abs(np.diff(path)).min() > 0


def test_a_move_eases_between_two_holds_and_sets_off_before_the_subject_is_lost():
    aims = np.interp(np.arange(31), [12, 18], [0.3, 1.6])
    path, keys = path_after(aims)
    speeds = np.diff(path) * RATE
    assert np.ptp(path[:40]) == np.ptp(path[-40:]) == pytest.approx(0, abs=1e-9)
    assert speeds.min() > -1e-9
    assert abs(np.diff(speeds)).max() < speeds.max() / 3
    assert abs(path[::6] - aims).max() < 0.22
    assert len(keys) < 20


def test_a_glance_elsewhere_is_not_followed():
    assert len(path_after([0.3] * 8 + [1.9] + [0.3] * 8)[1]) == 1
