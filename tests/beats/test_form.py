"""Sections, choruses and breaths, from the samples of a song that is written here."""

import numpy as np
import pytest
import symusic
from hypothesis import given, settings, strategies as st

from cutscore.analysis.sound.form import form_of
from cutscore.analysis.sound.singing import FRAMES_A_STEP
from cutscore.analysis.sound.song import song_of
from cutscore.analysis.sound.spectrum import FRAME_RATE, Spectrum, spectrum_of
from cutscore.lab.evaluation.form import VOICE, song_measures
from cutscore.lab.evaluation.known_songs import read_chart, rendered
from cutscore.lab.training.beats.instruments import installed_soundfonts, sample_bank
from cutscore.lab.training.beats.pieces import DRUMS
from cutscore.lab.training.composer.sources import Source
from cutscore.lab.training.singing.voices import spoken_words

FORM = [("Intro", 4), ("Verse", 8), ("Chorus", 8), ("Verse", 8), ("Chorus", 8), ("Bridge", 8), ("Chorus", 8)]
ROOTS = {"Intro": [48, 48, 53, 48], "Verse": [45, 50, 45, 52], "Chorus": [48, 55, 53, 55], "Bridge": [46, 51, 44, 43]}


def midi():
    """At 120 BPM. Each line of the tune starts on a bar line and rests for the last three beats of the next bar."""
    score, bar = symusic.Score(2), 0
    piano, drums, tune = symusic.Track(), symusic.Track(is_drum=True), symusic.Track("Melody")
    for name, bars in FORM:
        score.markers.append(symusic.TextMeta(8 * bar, name))
        is_chorus, steps = name == "Chorus", np.random.default_rng(len(name) + ROOTS[name][0]).choice([0, 2, 7, 12], 32)
        for beat in range(4 * bars):
            tick, root = 8 * bar + 2 * beat, ROOTS[name][beat // 4 % 4]
            for pitch in [root - 12, root, root + 7] + [root + 16, root + 24] * is_chorus:
                piano.notes.append(symusic.Note(tick, 2 if beat % 4 else 8, pitch, 60 + 25 * is_chorus))
            for key in [38 if beat % 2 else 36, 49 if beat == 0 else 46 if is_chorus else 42]:
                drums.notes.append(symusic.Note(tick, 1, key, 70 + 30 * is_chorus))
            if name != "Intro" and beat % 8 < 5:
                tune.notes.append(symusic.Note(tick, 2, root + 12 + steps[beat], 90))
        bar += bars
    score.tracks.extend([piano, drums, tune])
    return score.dumps_midi()


@pytest.fixture(scope="module")
def known():
    chart = read_chart(Source("song", "train", midi()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cutscore.lab.training.beats.instruments._KITS", (0,))
        bank = sample_bank(installed_soundfonts()[0], {0, DRUMS})
    samples, truth = rendered(chart, bank, spoken_words(VOICE), np.random.default_rng(0))
    return song_of(spectrum_of([samples]), {}), truth


def test_sections_phrases_and_choruses_are_found(known):
    song, _ = known
    assert song.sections == pytest.approx([0, 8, 24, 40, 56, 72, 88], abs=0.05)
    assert song.phrases == pytest.approx(np.arange(0, 104, 8), abs=0.05)
    assert song.choruses[:, 0] == pytest.approx([24, 56, 88], abs=0.05)


def test_the_voice_is_heard_and_so_are_its_breaths(known):
    song, truth = known
    is_sung = truth.is_sung[::FRAMES_A_STEP]
    heard = song.singing[: len(is_sung)] > 0.5
    assert heard[is_sung].mean() > 0.85
    assert heard[~is_sung].mean() < 0.15


def test_the_measures_of_a_plain_song_are_perfect(known):
    measures = dict(song_measures(*known, np.random.default_rng(0)))
    for kind in "given", "open":
        assert measures[f"holds a chorus, length {kind}"] == measures[f"starts on a phrase, length {kind}"] == 1
        assert measures[f"starts inside a word, length {kind}"] == 0
    assert (measures["section F"], measures["ends inside a word, length open"]) == (1, 0)


def looped(frames, seed=0):
    rng = np.random.default_rng(seed)
    mel, chroma = (np.resize(rng.random((8 * FRAME_RATE, width), np.float32), (frames, width)) for width in (64, 12))
    return Spectrum(frames / FRAME_RATE, mel, chroma)


def test_an_unchanging_loop_has_one_section_and_no_chorus():
    form = form_of(looped(96 * FRAME_RATE), np.arange(0.0, 96, 2), np.zeros(0), np.zeros(1200))
    assert (form.sections.tolist(), form.phrases.tolist(), len(form.choruses)) == ([0], list(range(0, 96, 8)), 0)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(frames=st.integers(50, 3000), seed=st.integers(0, 99), bars=st.sampled_from([0, 1, 2, 9, 30, 450]))
def test_any_sound_has_an_ordered_form_inside_it(frames, seed, bars):
    spectrum, rng = looped(frames, seed), np.random.default_rng(seed)
    spectrum.mel[:] *= rng.lognormal(0, 2, 8).repeat(400)[:frames, None]
    downbeats, swells = (np.sort(rng.uniform(0, spectrum.duration, count)) for count in (bars, seed))
    form = form_of(spectrum, downbeats, swells, rng.random(-(-frames // FRAMES_A_STEP)))
    assert form.sections[0] == 0
    assert (np.diff([*form.phrases, spectrum.duration]) > 0).all()
    assert set(form.choruses[:, 0]) <= set(form.sections) <= set(form.phrases)
    assert (np.diff([*form.choruses.ravel(), spectrum.duration]) >= 0).all()
