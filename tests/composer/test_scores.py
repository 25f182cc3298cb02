"""The shipped composer, from cues to notes."""

import io
from fractions import Fraction

import numpy as np
import pretty_midi
import pytest

from cutscore.composer.composing import MOODS, compose_candidates
from cutscore.composer.cues import Cues
from cutscore.composer.midi import midi_bytes
from cutscore.composer.parts import CRASH, MELODY
from cutscore.lab.evaluation.composer import fit
from cutscore.lab.evaluation.composer.bar_statistics import bar_statistics
from cutscore.lab.evaluation.composer.excerpts import sheet_of
from cutscore.lab.evaluation.composer.pieces import piece_of
from cutscore.lab.evaluation.composer.playing import misses_of
from cutscore.plan.score import Tonic
from cutscore.request.make import STYLES


def montage_cues(seconds, seed):
    """Shots of 2 to 7 s, each with a motion of its own."""
    rng = np.random.default_rng(seed)
    cuts = np.cumsum(rng.integers(60, 210, int(seconds))) / 30
    cuts, times = cuts[cuts < seconds - 1], np.arange(round(seconds * 10)) / 10
    motion = rng.uniform(0.05, 0.95, len(cuts) + 1)[np.searchsorted(cuts, times, "right")]
    duration = Fraction(round(seconds * 30), 30)
    return Cues(duration, tuple(cuts), motion, rng.uniform(0, 0.9, len(times)), 10, rng.uniform(-1, 1, 2)[1])


def check_ending(cues, score, mood):
    piece = piece_of(score)
    pitched = piece.pitched()
    last_chord = pitched.pitch[pitched.end > pitched.end.max() - 1e-3]
    assert piece.end.max() == pytest.approx(float(cues.duration), abs=1 / 60)
    assert last_chord.min() % 12 == last_chord.max() % 12 == Tonic.__args__.index(score.key.tonic)
    assert set(piece.step // 16) == set(range(len(score.beat_times()[::4])))
    assert fit.tempo_bend(score) <= 0.06
    assert (score.key.mode == "minor") == (mood in ("sad", "tense"))


KINDS = [(mood, style) for place, style in enumerate(STYLES) for mood in MOODS[place % 2 :: 2]]  # lively, and slow


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)), ids=str)
def test_any_score_fills_its_video_and_ends_on_its_tonic(seed, kind):
    lengths = np.random.default_rng(0).permutation(np.geomspace(1.5, 20, len(KINDS)))
    cues, (mood, style) = montage_cues(lengths[seed], seed), kind
    check_ending(cues, *compose_candidates(cues, mood=mood, style=style, seed=seed), mood)


@pytest.fixture(scope="module")
def long_scores():
    return [(cues := montage_cues(55, seed), *compose_candidates(cues, mood=mood)) for seed, mood in enumerate(MOODS)]


def test_a_long_score_too_ends_with_its_video(long_scores):
    for (cues, score), mood in zip(long_scores, MOODS, strict=True):
        check_ending(cues, score, mood)


def test_cuts_land_on_played_beats(long_scores):
    hits = np.concatenate([fit.on_played_beats(score, fit.spaced_cuts(cues)) for cues, score in long_scores])
    assert hits.mean() >= 0.85
    assert max(fit.chance_on_played_beats(score) for _, score in long_scores) < 0.22


def test_more_motion_gets_more_notes(long_scores):
    assert min(fit.motion_correlation(cues, score) for cues, score in long_scores) >= 0.7


def test_themes_return(long_scores):
    for _, score in long_scores:
        names = [section.name for section in score.sections]
        assert len(names) > len(set(names)) > 1
        played = [note for part in score.parts if part.role == "melody" for note in part.notes]
        on_grid = sorted((note._replace(beat=round(4 * note.beat) / 4) for note in played), key=lambda note: note.pitch)
        tune = {note.beat: note for note in on_grid}.values()  # Horns may double it below.
        openings = [
            {(note.beat - section.beat, note.pitch) for note in tune if 0 <= note.beat - section.beat < 4}
            for section in score.sections
            if section.name == "A"
        ]
        assert openings[0]
        assert openings[0] in openings[1:]


def test_chords_change_and_the_melody_moves(long_scores):
    for _, score in long_scores:
        sheet = sheet_of(score)
        assert np.count_nonzero(np.diff(sheet["chord"].ravel())) > 0.4 * len(sheet)
        tune = sheet["pitch"][:, MELODY][sheet["pitch"][:, MELODY] > 0]
        assert len(set(tune)) >= 6
        assert np.mean(np.diff(tune) == 0) < 0.5


def test_parts_keep_to_the_chords_and_seldom_rub(long_scores):
    for _, score in long_scores:
        statistics = bar_statistics(sheet_of(score)[None])
        assert np.nanmean(statistics["harmony chord tones"]) > 0.7
        assert np.nanmean(statistics["melody out of key"]) < 0.15
        assert statistics["semitones between parts"].mean() < 0.2


def test_cymbals_crash_now_and_then(long_scores):
    for _, score in long_scores[:2]:
        crashes = sum(note.pitch == CRASH for part in score.parts if part.role == "drums" for note in part.notes)
        assert 1 < crashes < len(score.bar_times()) / 2


def test_a_pianist_pedals_and_plays_as_loosely_as_people_do(long_scores):
    for _, score in long_scores[2:]:
        misses = misses_of(midi := midi_bytes(score))
        assert np.mean(misses > 10) > 0.3
        assert 4 < np.median(misses) < 16
        assert np.percentile(misses, 90) < 44
        for track in pretty_midi.PrettyMIDI(io.BytesIO(midi)).instruments:
            moves = [change.value for change in track.control_changes if change.number == 64]
            assert len(moves) > 20
            assert moves == [127, 0] * (len(moves) // 2)


def test_notes_on_cuts_are_exact(long_scores):
    for cues, score in long_scores:
        landed = score.beats_at(cues.inner_cuts()[fit.on_played_beats(score, cues.inner_cuts())]).round()
        starts = np.array([note.beat for part in score.parts for note in part.notes])
        near = starts[abs(starts[:, None] - landed).min(axis=1) < 0.12]
        assert set(near) == set(landed)


def test_drums_settle_under_a_steady_picture():
    cues = Cues(Fraction(30), (), np.full(1, 0.6), np.zeros(1), 1)
    sheets = np.array([sheet_of(score)[-12:] for score in compose_candidates(cues, mood="happy", count=4)])
    statistics = bar_statistics(sheets)
    assert np.nanmean(statistics["drums rhythm as any before"]) > 0.85
    assert np.ptp(np.nanmean(statistics["notes"], axis=1)) > 4  # yet each candidate has an outline of its own


def test_a_seed_repeats_and_candidates_differ():
    cues = montage_cues(5, 0)
    first, second = compose_candidates(cues, seed=3, count=2)
    assert compose_candidates(cues, seed=3, count=2) == [first, second]
    assert first.parts != second.parts != compose_candidates(cues, seed=4, count=2)[1].parts
