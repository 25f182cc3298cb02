from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st
from PIL import Image

from cutscore.analysis.cache.speech import SPEECH_ANALYSER, sentences_of
from cutscore.analysis.sound.spectrum import FRAME_RATE, SAMPLE_RATE
from cutscore.analysis.speech.sentences import LONGEST_SECONDS, analyse_speech, sentence_bounds
from cutscore.analysis.speech.voice_activity import mel_power, shipped_network, speech_odds
from cutscore.core import MediaError, quiet
from cutscore.lab.training.speech import noises
from support.making import SOUND_RATE, clicks, groove, write_clip
from support.speaking import talking

LINES = {1: "The ferry leaves in twenty minutes.", 4.5: "Come over here, and bring the dog.", 8.5: "What a view!"}
DRUMMED = pytest.param(
    "en-gb-scotland",
    "music",
    marks=pytest.mark.xfail(reason="A snare just after the last line makes it end 190 ms late", raises=AssertionError),
)


def clip_of(path, sound, **options):
    return write_clip(path, len(sound) / SOUND_RATE, size=(64, 48), rate=5, sound=sound, **options)


def background(name, seconds):
    """With a root mean square of 1."""
    if name == "music":
        samples = groove(110, seconds)
    else:
        slow = getattr(noises, name)(seconds * SAMPLE_RATE, np.random.default_rng(1))
        samples = np.fft.irfft(np.fft.rfft(slow), seconds * SOUND_RATE)
    return samples / samples.std()


def odds_of(*stretches):
    """From (seconds, odds of a sentence, odds of a sounding voice)."""
    return [np.tile(odds, (round(seconds * FRAME_RATE), 1)) for seconds, *odds in stretches]


@pytest.mark.parametrize(
    ("voice", "noise"), [("en-us+m3", "wind"), ("en+f4", "traffic"), ("en-us+m3", "music"), DRUMMED]
)
def test_lines_are_found_within_150_ms(tmp_path, voice, noise):
    talk, truth = talking(LINES, 11, voice)
    found = analyse_speech(clip_of(tmp_path / "clip.mp4", talk + 0.015 * background(noise, 11))).sentences
    assert found == pytest.approx(np.array(truth), abs=0.15)


def test_barks_horns_wind_and_music_are_no_speech(tmp_path):
    sounds = [0.05 * background(name, 4) for name in ("barks", "horns", "wind", "traffic", "music")]
    clip = clip_of(tmp_path / "clip.mp4", np.concatenate([*sounds, clicks([0, 0.3, 0.5], 2)]))
    assert analyse_speech(clip).sentences.shape == (0, 2)


def test_sentences_are_on_the_pictures_clock_and_are_kept(tmp_path):
    talk, [(start, end)] = talking({2: LINES[1]}, 5)
    clip = clip_of(tmp_path / "late.mkv", talk, sound_start=1, clock_start=7)
    stages = []
    found = sentences_of([clip], lambda stage, *_: stages.append(stage))
    [sentence] = found[clip]
    assert (sentence.source, sentence.start.denominator <= FRAME_RATE) == (clip, True)
    assert (float(sentence.start), float(sentence.end)) == pytest.approx((start, end), abs=0.15)
    assert SPEECH_ANALYSER.stage in stages
    assert sentences_of([clip], lambda stage, *_: pytest.fail(stage)) == found


def test_a_line_that_the_clip_cuts_off_ends_with_the_clip(tmp_path):
    clip = clip_of(tmp_path / "clip.mp4", talking({0: LINES[1]}, 3)[0][: SOUND_RATE * 7 // 5])
    [(start, end)] = analyse_speech(clip).sentences
    assert 0 <= start < 0.1
    assert 1.3 < end <= Fraction(7, 5)


def test_photos_and_silent_clips_have_no_sentences(tmp_path):
    Image.new("RGB", (64, 48)).save(photo := tmp_path / "photo.jpg")
    mute, blink = write_clip(tmp_path / "mute.mp4", 1, sound=False), write_clip(tmp_path / "blink.mp4", 1 / 30)
    silent = clip_of(tmp_path / "silent.mp4", np.zeros(SOUND_RATE))
    assert sentences_of([photo, mute, blink, silent], quiet) == {photo: [], mute: [], blink: [], silent: []}


def test_a_file_that_is_no_clip_is_named(tmp_path):
    (path := tmp_path / "notes.mp4").write_text("Buy milk")
    with pytest.raises(MediaError, match=r"notes\.mp4"):
        sentences_of([path], quiet)


@pytest.mark.parametrize("block", [50_001, 10**7])
def test_long_sound_gives_the_same_odds_as_if_heard_at_once(block):
    samples = np.tile(np.pad(0.05 * noises.traffic(6 * SAMPLE_RATE, np.random.default_rng(0)), 8000), 18)
    blocks = (samples[start : start + block] for start in range(0, len(samples), block))
    streamed = np.concatenate(list(speech_odds(blocks, shipped_network())))
    np.testing.assert_allclose(streamed, shipped_network()(mel_power(samples)[None])[0], atol=1e-3, equal_nan=False)


def test_a_short_gap_is_bridged_and_blips_and_doubts_are_dropped():
    silence, voice, doubt = (-8, -8), (8, 8), (0.5, 0.5)
    stretches = [(1, *voice), (0.1, *silence), (1, *voice), (1, *silence), (0.1, *voice), (1, *silence), (2, *doubt)]
    assert sentence_bounds(odds_of(*stretches)).tolist() == [[0, 2.1]]


def test_unbroken_talk_is_split_at_its_longest_pause():
    talk = odds_of((3, 8, 8), (0.06, 8, -8), (3, 8, 8), (0.3, 8, -6), (6, 8, 8), (1, -8, -8))
    assert sentence_bounds(talk).tolist() == [[0, 6.06], [6.36, 12.36]]


@given(st.lists(st.tuples(st.floats(0.02, 25), st.floats(-9, 9), st.floats(-9, 9)), min_size=1, max_size=12))
def test_sentences_are_in_order_and_never_too_long(stretches):
    odds = odds_of(*stretches)
    bounds = sentence_bounds(odds)
    assert all(early <= late for early, late in pairwise([0, *bounds.ravel(), sum(map(len, odds)) / FRAME_RATE]))
    assert all(0.2 < end - start < LONGEST_SECONDS + 1e-9 for start, end in bounds)
