"""Where the clips' own sound lies, how the music gives way to it, and how loud the result is."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import cutscore
from cutscore.core import quiet
from cutscore.media.audio import frames_of
from cutscore.media.filters import filtered
from cutscore.media.loudness import limiting_gains
from cutscore.rendering.ducking import STEPS_A_SECOND, balance
from cutscore.rendering.soundtrack import sound_recipe, soundtrack
from support.making import SOUND_RATE, clicks, groove, write_clip, write_song
from support.plans import plan_of
from support.reading import click_times, hear

TIME = np.arange(4 * SOUND_RATE) / SOUND_RATE
HISS = np.diff(np.random.default_rng(0).normal(size=len(TIME) + 1))


@pytest.fixture(scope="module")
def hum(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("hum") / "hum.flac", 0.3 * np.sin(2 * np.pi * 250 * TIME))


@pytest.fixture(scope="module")
def ticking(tmp_path_factory):
    """It clicks at 0.25 s, and every half second after."""
    sound = clicks(np.arange(0.25, 4, 0.5), 4)
    return write_clip(tmp_path_factory.mktemp("ticking") / "ticking.mp4", 4, size=(64, 36), sound=sound)


def mixed(plan):
    with soundtrack(plan, quiet) as blocks:
        return np.concatenate(list(blocks))


@pytest.mark.parametrize(
    ("source_start", "fields", "heard"),
    [
        (1, {}, [1.25, 1.75]),
        (1, {"sound_lead": 0.5, "sound_trail": 0.5}, [0.75, 1.25, 1.75, 2.25]),
        (1, {"sound_lead": -0.5, "sound_trail": 9}, [1.75, 2.25, 2.75]),
        (0.5, {"sound_lead": 9, "sound_trail": -0.5}, [0.75, 1.25]),
        (1, {"speed": 0.5}, [1.25]),
        (1, {"speed": 2}, [1.25, 1.75]),
    ],
)
def test_a_shots_sound_is_heard_in_step_for_as_long_as_it_says(ticking, hum, source_start, fields, heard):
    plan = plan_of([(ticking, 0, 1), (ticking, source_start, 1, {"sound": True} | fields), (ticking, 0, 1)], hum)
    assert len(samples := mixed(plan)) == 3 * SOUND_RATE
    assert click_times(samples) == pytest.approx(heard, abs=0.005)


def test_a_sound_that_runs_through_two_shots_is_heard_once(ticking, hum):
    shots = [(ticking, 0, 1, {"sound": True, "sound_trail": 0.5}), (ticking, 1, 1, {"sound": True, "sound_lead": 0.5})]
    assert np.array_equal(mixed(plan_of(shots, hum)), mixed(plan_of([(ticking, 0, 2, {"sound": True})], hum)))


def test_the_cached_sound_is_known_by_all_that_changes_it_and_no_more(ticking, hum):
    def recipe(more=None, **fields):
        return repr(sound_recipe(plan_of([(ticking, 1, 1, {"sound": True} | fields)], hum, **more or {})))

    assert len({recipe(), recipe(sound_lead=-0.1), recipe(sound_trail=-0.1), recipe({"fade_out": 0.5})}) == 4
    assert recipe(exposure=1, why="faces") == recipe()


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(3, 10), st.integers(1, 30), st.floats(-6, 6)), min_size=2, max_size=12))
def test_the_music_holds_one_level_through_speech_and_moves_gently_around_it(words):
    """Each word has its steps, those of the pause after it, and its decibels."""
    speech = np.concatenate([[10 ** (level / 10 - 2.5)] * steps + [0] * pause for steps, pause, level in words])
    own = np.pad(speech, 4 * STEPS_A_SECOND) + 1e-7
    music = 0.03 * (1 + 0.8 * np.sin(np.arange(len(own))))
    gain, gains = balance(own, music)
    dips, spoken = -20 * np.log10(gains), np.flatnonzero(own > 1e-6)
    assert np.ptp(dips[spoken[0] : spoken[-1] + 1]) < 1e-6
    assert gain**2 * own[spoken].mean() > 10 * (gains**2 * music)[spoken].mean()
    assert dips[: spoken[0] - STEPS_A_SECOND].max() < 0.01
    assert dips[spoken[-1] + 2 * STEPS_A_SECOND :].max() < 0.01
    assert np.diff(dips).max() < dips.max() / 6
    assert np.diff(dips).min() > -dips.max() / 12


@given(st.lists(st.floats(-60, 10), min_size=1, max_size=60), st.floats(-20, 20))
def test_the_limiter_lets_no_peak_through(peaks, gain):
    gains = 20 * np.log10(limiting_gains(np.array(peaks), gain_db=gain, ceiling_db=-2))
    beside = np.pad(gains, 1, "edge")  # Between steps, the gain glides towards its neighbour's.
    assert (peaks + np.maximum.reduce([beside[:-2], gains, beside[2:]])).max() <= -2 + 1e-6
    assert gains.max() <= gain + 1e-6


def test_music_ends_in_silence_under_the_closing_fade(ticking, hum):
    level = abs(mixed(plan_of([(ticking, 0, 3)], hum, fade_out=1))[:, 0]).reshape(30, -1).max(axis=1)
    assert level[:20] == pytest.approx(level[5], rel=0.01)
    assert (np.diff(level[20:]) < 0).all()
    assert level[-1] < level[5] / 30


@pytest.mark.parametrize(
    "make",
    [
        lambda song: 0.6 * song + 0.2 * HISS * np.exp(-25 * (TIME % 0.25)),
        lambda song: (30 * song).clip(-1, 1),
        lambda song: (0.2 * song + np.sign(HISS) * (TIME % 0.5 < 0.03)).clip(-1, 1),
        lambda song: 0.002 * song,
    ],
    ids=["bright", "hard-limited", "bright and hard-limited", "very quiet"],
)
@pytest.mark.true_sound
def test_a_video_is_at_one_loudness_with_its_true_peaks_clear_of_full_scale(ticking, tmp_path, make):
    song = write_song(tmp_path / "song.wav", make(groove(120, 4)), codec="pcm_f32le")
    cutscore.render(plan_of([(ticking, 0, Fraction(4))], song, size=(64, 36)), output=tmp_path / "out.mp4")
    frames = frames_of([hear(tmp_path / "out.mp4")], SOUND_RATE)
    metered = [dict(frame.metadata) for frame in filtered(frames, [("ebur128", {"metadata": 1, "peak": "true"})])]
    *_, last = filter(None, metered)
    assert float(last["lavfi.r128.I"]) == pytest.approx(-14, abs=1)
    assert 20 * np.log10(float(last["lavfi.r128.true_peak"])) < -1
