"""The decoder alone, on odds with a known answer."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from cutscore.analysis.sound.beats import bar_starts, decode_beats
from cutscore.analysis.sound.spectrum import FRAME_RATE
from cutscore.lab.evaluation.beats import lags

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def odds_for(beats, seconds, heights=0.9):
    """What a sure network would say of these beats, with every fourth a downbeat."""
    times = np.arange(round(seconds * FRAME_RATE)) / FRAME_RATE
    away = lags(times, beats)
    nearest = np.searchsorted(beats, times - away - 1e-6)
    beat = np.broadcast_to(heights, len(beats))[nearest] * np.exp(-0.5 * (away / 0.022) ** 2) + 1e-3
    downbeat, pulse = np.where(nearest % 4 == 0, 3, -3), np.where(abs(away) < 0.6, 4, -4)
    return np.column_stack([np.log(beat / (1 - beat)), downbeat, pulse]).astype(np.float32)


def downbeat_odds(bars):
    return np.concatenate([[3.0] + [-3.0] * (length - 1) for length in bars])


@seeded
@given(tempo=st.floats(50, 220), first=st.floats(0.05, 3))
def test_a_steady_beat_is_found_to_a_fraction_of_a_frame(tempo, first):
    truth = np.arange(first, 19.9, 60 / tempo)
    beats, downbeats = decode_beats(odds_for(truth, 20))
    assert beats == pytest.approx(truth, abs=0.004)
    assert downbeats == pytest.approx(truth[::4], abs=0.004)


def test_five_minutes_of_drifting_and_jumping_tempo_are_followed():
    tempos = np.concatenate([np.linspace(80, 150, 250), np.full(100, 96), 125 + 12 * np.sin(np.arange(230) / 6)])
    truth = np.cumsum(60 / tempos)
    assert decode_beats(odds_for(truth, truth[-1] + 1))[0] == pytest.approx(truth, abs=0.004)


def test_a_busy_passage_is_not_counted_twice_as_fast_as_the_rest():
    truth = np.arange(0.5, 60, 0.7)
    heard = np.sort(np.concatenate([truth, truth[30:55] + 0.35]))
    assert decode_beats(odds_for(heard, 61))[0] == pytest.approx(truth, abs=0.004)


def test_a_silent_beat_is_counted():
    truth = np.arange(0.5, 20, 0.5)
    heights = np.where(np.arange(len(truth)) == 17, 0, 0.9)
    assert decode_beats(odds_for(truth, 20, heights))[0] == pytest.approx(truth, abs=0.021)


def test_a_long_break_stays_empty_and_the_beat_returns_in_a_new_phase():
    truth = np.concatenate([np.arange(0.5, 10, 0.5), np.arange(20.23, 30, 0.5)])
    assert decode_beats(odds_for(truth, 30))[0] == pytest.approx(truth, abs=0.004)


@seeded
@given(seed=st.integers(0, 2**32), frames=st.integers(1, 1500), level=st.floats(-8, 4))
def test_any_odds_give_ordered_beats_inside_the_song(seed, frames, level):
    odds = np.random.default_rng(seed).normal(level, 3, (frames, 3)).astype(np.float32)
    beats, downbeats = decode_beats(odds)
    assert all(later - earlier > 0.15 for earlier, later in pairwise(beats))
    assert all(0 <= beat < frames / FRAME_RATE for beat in beats)
    assert set(downbeats) <= set(beats)


@pytest.mark.parametrize(
    "bars",
    [[4] * 8, [3] * 8, [4] * 6 + [2] + [4] * 6, [4] * 6 + [5] + [4] * 6, [3] * 6 + [4] + [3] * 6, [4] * 8 + [3] * 8],
    ids=["four", "three", "short bar", "long bar", "long bar in three", "change of metre"],
)
def test_bars_follow_the_metre(bars):
    assert bar_starts(downbeat_odds(bars)).tolist() == np.cumsum([0, *bars[:-1]]).tolist()


def test_one_misleading_bar_does_not_move_the_bar_line():
    odds = downbeat_odds([4] * 9)
    odds[16], odds[18] = -2, 2
    assert bar_starts(odds[1:]).tolist() == list(range(3, 35, 4))


def test_the_bar_network_settles_a_doubt_between_the_first_beat_and_the_third():
    odds = np.tile([0.3, -4, 0, -4], 8)
    places = np.log(0.05 + 0.65 * np.eye(7)[(np.arange(32) + 2) % 4])
    assert (bar_starts(odds)[0], bar_starts(odds, places)[0]) == (0, 2)
