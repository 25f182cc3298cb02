"""The shipped tracker, from samples to seconds."""

import subprocess
import sys
import wave

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from cutscore.analysis.models.runtime import WEIGHTS
from cutscore.analysis.sound.bar_network import shipped_bar_network
from cutscore.analysis.sound.beat_network import beat_inputs, network_odds, shipped_network
from cutscore.analysis.sound.beats import track_beats
from cutscore.analysis.sound.counting import best_count
from cutscore.analysis.sound.song import analyse_song
from cutscore.analysis.sound.spectrum import SAMPLE_RATE, Spectrum, spectrum_of
from cutscore.lab.evaluation.beats import f_measure
from cutscore.media import writer
from cutscore.media.audio import frames_of, resampled
from support.making import groove


def clicks(times, seconds, gains=1.0):
    samples, time = np.zeros(round((seconds + 1) * SAMPLE_RATE)), np.arange(SAMPLE_RATE // 5) / SAMPLE_RATE
    click = 0.8 * np.sin(2 * np.pi * 1000 * time) * np.exp(-80 * time)
    for start, gain in zip(times, np.broadcast_to(gains, len(times)), strict=True):
        samples[round(start * SAMPLE_RATE) :][: len(click)] += gain * click
    return samples[: round(seconds * SAMPLE_RATE)]


def hiss(seconds):
    return np.random.default_rng(0).normal(0, 0.05, seconds * SAMPLE_RATE)


def drone(seconds):
    time = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    return sum(0.1 * np.sin(2 * np.pi * hertz * time) * np.sin(time * hertz / 900) ** 2 for hertz in (110, 277, 415))


def track(samples):
    return track_beats(spectrum_of([samples.astype(np.float32)]))[:2]


@pytest.mark.parametrize(("first", "gap", "count"), [(0.25, 0.5, 12), (2.025, 0.5, 8), (0.73, 0.6, 9)])
def test_a_short_click_track_gives_every_beat_on_time(tmp_path, first, gap, count):
    truth = first + gap * np.arange(count)
    with wave.open(str(tmp_path / "clicks.wav"), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((clicks(truth, 6) * 2**15).astype("<i2").tobytes())
    song = analyse_song(tmp_path / "clicks.wav")
    assert song.beats == pytest.approx(truth, abs=0.01)
    assert abs(np.mean(song.beats - truth)) < 0.005
    assert song.tempo == pytest.approx(60 / gap, abs=0.5)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(tempo=st.floats(60, 190), first=st.floats(0, 3), decibels=st.floats(-40, 0))
def test_clicks_are_found_at_any_tempo_phase_and_level(tempo, first, decibels):
    truth = np.arange(first, 11.9, 60 / tempo)
    assert track(clicks(truth, 12, 10 ** (decibels / 20)))[0] == pytest.approx(truth, abs=0.015)


@pytest.mark.parametrize("metre", [3, 4])
def test_accents_give_the_bars(metre):
    truth = np.arange(0.4, 19.9, 0.55)
    accented = np.arange(len(truth)) % metre == 1
    assert track(clicks(truth, 20, np.where(accented, 1, 0.4)))[1] == pytest.approx(truth[accented], abs=0.015)


def test_a_song_that_speeds_up_for_five_minutes_is_followed():
    truth = np.cumsum(60 / np.linspace(80, 160, 580))
    assert track(clicks(truth, truth[-1] + 1))[0] == pytest.approx(truth, abs=0.015)


@pytest.mark.parametrize("tempo", [96, 150])
def test_a_tune_gives_its_beats_and_bars(tempo):
    samples = resampled(frames_of([groove(tempo, 26)[:, None]], writer.SAMPLE_RATE), rate=SAMPLE_RATE, channels=1)
    beats, downbeats, _ = track_beats(spectrum_of(samples))
    truth = np.arange(0, 26, 60 / tempo)
    assert f_measure(beats, truth, 0.03) > 0.95
    assert f_measure(downbeats, truth[::4], 0.03) > 0.9


@pytest.mark.parametrize(("gap", "first"), [(0.25, 0), (0.5, 0.25)], ids=["twice as fast", "off the beat"])
def test_a_wrong_count_is_mended_where_the_beat_network_is_unsure(gap, first):
    samples = resampled(frames_of([groove(120, 16)[:, None]], writer.SAMPLE_RATE), rate=SAMPLE_RATE, channels=1)
    inputs = beat_inputs(spectrum_of(samples))
    beats, _ = best_count(np.arange(first, 15.9, gap), np.zeros((len(inputs), 3)), inputs, shipped_bar_network())
    assert f_measure(beats, np.arange(0, 16, 0.5), 0.01) > 0.95


@pytest.mark.parametrize(
    "samples",
    [np.zeros(20 * SAMPLE_RATE), hiss(20), drone(20), clicks(np.random.default_rng(0).uniform(0, 20, 50), 20)],
    ids=["silence", "hiss", "drone", "random knocks"],
)
def test_sound_without_a_pulse_has_no_beats(samples):
    assert [len(times) for times in track(samples)] == [0, 0]


@pytest.mark.parametrize("length", [0, 1, 400, SAMPLE_RATE])
def test_a_scrap_of_sound_has_no_beats(length):
    assert [len(times) for times in track(hiss(1)[:length])] == [0, 0]


def test_an_interlude_without_a_pulse_is_left_empty():
    verse = np.arange(0.3, 12, 0.5)
    beats, _ = track(np.concatenate([clicks(verse, 12), drone(15), clicks(verse, 12)]))
    assert beats == pytest.approx(np.concatenate([verse, verse + 27]), abs=0.02)


def test_blocks_give_the_same_odds_as_one_pass():
    rng = np.random.default_rng(0)
    spectrum = Spectrum(140, rng.random((7000, 64), np.float32) ** 4, rng.random((7000, 12), np.float32))
    whole = shipped_network()(beat_inputs(spectrum)[None])[0]
    np.testing.assert_allclose(network_odds(spectrum, shipped_network()), whole, atol=1e-3)


@pytest.mark.parametrize("name", ["beats", "bars", "singing"])
def test_the_weights_are_small_and_name_no_file(name):
    graph = (WEIGHTS / f"{name}.onnx").read_bytes()
    assert len(graph) < 500_000
    assert b"site-packages" not in graph
    assert b"network.py" not in graph


def test_tracking_imports_nothing_heavy():
    script = (
        "import sys, cutscore.analysis.sound.beats; print({'torch', 'scipy', 'numba', 'librosa'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
