"""Scores in 3/4 and 6/8, and with swing."""

import io
from fractions import Fraction

import numpy as np
import pretty_midi
import pytest

import cutscore
from cutscore.composer.composing import compose_candidates
from cutscore.composer.cues import Cues
from cutscore.composer.metres import Metre
from cutscore.composer.midi import midi_bytes
from cutscore.composer.parts import KICK, SNARE
from cutscore.lab.evaluation.composer import fit
from cutscore.lab.evaluation.composer.pieces import piece_of
from cutscore.plan.score import Tonic
from cutscore.request.make import STYLES

CUTS = (4.0, 8.1)
CUES = Cues(Fraction(12), CUTS, np.full(1, 0.7), np.zeros(1), 1)


def starts_of(score, role, pitch=None):
    notes = (note for part in score.parts if part.role == role for note in part.notes)
    return np.array([note.beat for note in notes if pitch in (None, note.pitch)])


@pytest.mark.parametrize(("signature", "beats", "backbeat"), [("3/4", 3, 2), ("6/8", 2, 1)])
def test_another_program_finds_the_bars_where_the_drums_and_the_cuts_are(signature, beats, backbeat):
    [score] = compose_candidates(CUES, mood="happy", metre=Metre(signature))
    midi = pretty_midi.PrettyMIDI(io.BytesIO(midi_bytes(score)))
    [written] = midi.time_signature_changes
    assert f"{written.numerator}/{written.denominator}" == score.metre == signature
    assert midi.get_end_time() == pytest.approx(12, abs=0.01)
    assert midi.get_downbeats()[: len(score.bar_times())] == pytest.approx(score.bar_times(), abs=0.002)
    assert np.diff(score.bar_times()).mean() == pytest.approx(beats * 60 / score.mean_tempo(), rel=0.03)
    assert fit.on_played_beats(score, np.array(CUTS)).all()
    for drum, beat in (KICK, 0), (SNARE, backbeat):
        assert np.mean(starts_of(score, "drums", drum).round(1) % beats == beat) > 0.6


def test_a_beat_of_six_eight_has_three_eighths():
    [score] = compose_candidates(CUES, mood="calm", style="acoustic", metre=Metre("6/8"))
    assert set((3 * starts_of(score, "harmony")).round() % 3) == {0, 1, 2}
    assert np.median(abs(3 * (starts := starts_of(score, "harmony")) - (3 * starts).round())) < 0.06


@pytest.mark.parametrize(("mood", "style"), [("happy", "lo-fi"), ("sad", "band")])
def test_swing_makes_the_first_eighth_of_a_beat_the_longer_and_has_no_sixteenths(mood, style):
    [score] = compose_candidates(CUES, mood=mood, style=style, metre=Metre(is_swung=True))
    within = np.array([note.beat for part in score.parts for note in part.notes]) % 1
    assert not ((abs(within - 0.32) < 0.08) | (abs(within - 0.82) < 0.04)).any()
    assert np.median(within[(within > 0.4) & (within < 0.75)]) == pytest.approx(0.64, abs=0.03)
    assert fit.on_played_beats(score, np.array(CUTS[1:])).all()  # At lo-fi's tempo, only one of them can land.


@pytest.mark.parametrize(("seed", "style"), list(enumerate(STYLES)))
def test_in_any_metre_a_score_fills_its_video_and_ends_on_its_tonic(seed, style):
    rng = np.random.default_rng(seed)
    metre = (Metre("3/4"), Metre("6/8"), Metre("3/4", is_swung=True))[seed % 3]
    seconds = Fraction(int(np.geomspace(45, 300, len(STYLES))[seed]), 30)
    cues = Cues(seconds, tuple(rng.uniform(0, seconds, 3)), rng.random(10), rng.random(10), 1)
    [score] = compose_candidates(cues, mood=("tense", "calm")[seed % 2], style=style, metre=metre, seed=seed)
    piece = piece_of(score).pitched()
    last_chord = piece.pitch[piece.end > float(seconds) - 0.02]
    assert last_chord.min() % 12 == last_chord.max() % 12 == Tonic.__args__.index(score.key.tonic)
    assert set(piece.step // 16) == set(range(len(score.bar_times())))
    assert fit.tempo_bend(score) <= 0.06


def test_make_cuts_on_the_beats_of_a_waltz_and_its_plan_keeps_the_metre(tmp_path, short_footage):
    plan = cutscore.make(short_footage, length=6, mood="happy", metre="3/4", output=tmp_path / "plan.json")
    cuts = [float(shot.start) for shot in plan.shots[1:]]
    assert abs(plan.music.beat_times()[:, None] - cuts).min(axis=0).max() <= 0.04
    assert cutscore.load_plan(tmp_path / "plan.json").music.metre == "3/4"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"metre": "5/4"}, "--metre must be one of"), ({"metre": "6/8", "swing": True}, "--swing is for 4/4 and 3/4")],
)
def test_a_metre_that_cannot_be_played_is_named(tmp_path, options, message):
    with pytest.raises(cutscore.CutscoreError, match=message):
        cutscore.compose(tmp_path / "clip.mp4", **options)
