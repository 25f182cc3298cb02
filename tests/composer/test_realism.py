"""The classifier that tells scores from real pieces, on cases whose answers are known."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import symusic

import cutscore
from cutscore.composer.composing import compose_candidates
from cutscore.composer.cues import Cues
from cutscore.composer.model import SHIPPED_WEIGHTS
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY
from cutscore.composer.sheet import LEAD_IN, blank_sheet
from cutscore.core import quiet
from cutscore.lab.evaluation.composer import fit, settings
from cutscore.lab.evaluation.composer.bar_statistics import bar_statistics
from cutscore.lab.evaluation.composer.excerpts import excerpts_of, matched, scrambled, sheet_of
from cutscore.lab.evaluation.composer.realism import best_hits, told_apart, told_apart_by_tokens
from cutscore.lab.evaluation.composer.settings import SETTINGS, candidates_for, minutes_of
from cutscore.lab.training.composer.corpus import pieces_in


def sheet_with(parts, bars=8):
    """Each role plays its four pitches, one a beat, in every bar."""
    sheet = blank_sheet(bars, 120)
    body = sheet[LEAD_IN:]
    for role, pitches in parts.items():
        body["playing"][:, role], body["register"][:, role] = True, 20
        body["pitch"][:, role, ::4, 0], body["duration"][:, role, ::4, 0] = pitches, 4
        body["strength"][:, role, ::4] = 1
    return sheet


def loops(count, rng, roles=(MELODY, HARMONY)):
    sheets = [sheet_with({role: rng.integers(55, 80, 4) for role in roles}, 16)[LEAD_IN:] for _ in range(count)]
    return excerpts_of(enumerate(sheets), rng)


def test_the_statistics_of_a_known_bar():
    sheet = sheet_with({MELODY: [72, 73, 76, 79], BASS: [36, 36, 36, 36], HARMONY: [64, 67, 64, 67]})
    second_bar = {name: values[0, 1] for name, values in bar_statistics(sheet[None, LEAD_IN:]).items()}
    expected = {
        "notes": 12,
        "melody range": 7,
        "melody interval": (7 + 1 + 3 + 3) / 4,
        "melody out of key": 0.25,
        "melody chord tones": 0.75,
        "melody notes as 1 before": 1,
        "bass roots": 1,
        "semitones between parts": 0.25,
        "drums plays": 0,
    }
    assert {name: second_bar[name] for name in expected} == pytest.approx(expected)
    assert np.isnan([second_bar["drums onsets"], second_bar["melody notes as 2 before"]]).all()


def test_noise_is_told_apart_and_more_of_the_same_is_not():
    rng = np.random.default_rng(0)
    real, alike = loops(60, rng), loops(60, rng)
    assert next(told_apart("", scrambled(alike, rng), real, rng)).value > 0.95
    assert next(told_apart("", alike, real, rng)).value < 0.65


def test_the_second_judge_tells_other_notes_apart_and_not_more_of_the_same(monkeypatch):
    monkeypatch.setattr("cutscore.lab.evaluation.composer.realism.FOLDS", 2)
    rng = np.random.default_rng(0)
    real, alike = loops(30, rng, (MELODY,)), loops(30, rng, (MELODY,))
    assert next(told_apart_by_tokens("", alike, real, rng)).value < 0.65
    alike.bars["duration"] //= 2
    assert next(told_apart_by_tokens("", alike, real, rng)).value > 0.95


def test_a_piece_is_never_judged_by_a_classifier_that_saw_it():
    groups = np.arange(100).repeat(6)
    features = np.random.default_rng(0).normal(size=(100, 30))[groups]
    assert best_hits(features, groups % 2, groups).mean() < 0.65
    assert best_hits(features, groups % 2, np.arange(600)).mean() > 0.95


def test_only_excerpts_of_the_same_roles_are_paired():
    rng = np.random.default_rng(0)
    ours, real = matched(loops(9, rng), loops(3, rng), rng)
    assert len(ours.bars) == len(real.bars) == len(set(ours.origin)) == 6
    assert list(told_apart("", loops(9, rng), loops(9, rng, (MELODY, DRUMS)), rng)) == []


def test_a_corpus_splits_into_its_pieces():
    corpus = np.concatenate([sheet_with({MELODY: 60}, bars) for bars in (9, 20)])
    corpus["playing"][-10:-2] = False
    assert list(map(len, pieces_in(corpus))) == [9, 20]


def test_minutes_keep_their_cuts_and_motion():
    videos = [Cues(Fraction(50), (20.0,), np.full(500, motion), np.zeros(500), 10) for motion in (0.1, 0.5, 0.9)]
    first, second = minutes_of(videos)
    assert (first.cuts, second.cuts) == ((20, 50), (10, 40))
    assert second.motion[[0, 399, 400]] == pytest.approx([0.5, 0.5, 0.9])


def test_a_score_is_read_back_with_its_whole_melody():
    (score,) = compose_candidates(Cues(Fraction(20), (), np.array([0.4, 0.8]), np.zeros(2), 2 / 20), mood="happy")
    sheet = sheet_of(score)
    tune = [note for part in score.parts if part.role == "melody" for note in part.notes]
    assert sheet["density"][:, MELODY].sum() == sum(round(4 * note.beat) < 16 * len(sheet) for note in tune) > 0


def test_only_with_control_do_scores_follow_their_video(monkeypatch):
    monkeypatch.setattr(settings, "NO_VIDEO", replace(settings.NO_VIDEO, duration=Fraction(26)))
    monkeypatch.setattr(settings, "_CANDIDATES", 2)
    cuts = np.cumsum((rng := np.random.default_rng(0)).uniform(3, 5, 5))
    motion = np.resize([0.1, 0.9, 0.4], 6)[np.searchsorted(cuts, np.arange(24))]
    cues = Cues(Fraction(24), tuple(cuts), motion, np.zeros(24), 1)
    candidates = [candidates_for([cues], setting, rng, SHIPPED_WEIGHTS, quiet)[0] for setting in SETTINGS]
    on, *others = (np.mean([fit.motion_correlation(cues, score) for score in scores]) for scores in candidates)
    assert on > 0.6 > max(others)
    assert {score.duration for scores in candidates for score in scores} == {24}


def test_a_folder_too_small_to_hold_pieces_out_is_refused(tmp_path):
    score, track = symusic.Score(480), symusic.Track()
    track.notes.extend([symusic.Note(480 * beat, 400, 60 + beat % 5, 80) for beat in range(64)])
    score.tracks.append(track)
    score.dump_midi(tmp_path / "0.mid")
    with pytest.raises(cutscore.CutscoreError, match="no piece in its test split"):
        cutscore.evaluate("composer", tmp_path)
