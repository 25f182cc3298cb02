"""What the players make of a sheet: the build, swells, strums and swing, and how the styles differ."""

import io
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pretty_midi
import pytest

from cutscore.composer.composing import MOODS, compose_candidates
from cutscore.composer.cues import Cues
from cutscore.composer.midi import midi_bytes, sounding_notes
from cutscore.composer.parts import CRASH, KICK
from cutscore.composer.styles import SETTINGS, default_style
from cutscore.plan.score import Pedal
from cutscore.request.make import STYLES
from support.scores import score_of

PEAK = 7.0
LEAP = Cues(Fraction(11), (PEAK,), np.where(np.arange(11) < PEAK, 0.5, 0.95), np.zeros(11), 1)


@cache
def scored(style):
    return compose_candidates(LEAP, mood="happy", style=style)[0]


def notes_of(score, role):
    return np.array([note for part in score.parts if part.role == role for note in part.notes])


def test_the_music_builds_into_the_peak_and_hits_it():
    score = scored("cinematic")
    peak, drums = score.beats_at(PEAK).round(), notes_of(score, "drums")
    assert {KICK, CRASH} <= set(drums[drums[:, 0] == peak, 2])
    fill = drums[(drums[:, 0] > peak - 2.1) & (drums[:, 0] < peak) & (drums[:, 2] != KICK), 3]
    assert len(fill) >= 8
    assert fill[-2:].mean() > fill[:2].mean() + 10
    harmony = notes_of(score, "harmony")
    assert harmony[harmony[:, 0] == peak, 3].min() > harmony[harmony[:, 0] < peak - 4, 3].max()
    strings = next(
        each for each in pretty_midi.PrettyMIDI(io.BytesIO(midi_bytes(score))).instruments if each.name == "harmony"
    )
    swell = np.array([(change.time, change.value) for change in strings.control_changes if change.number == 11])
    before, on = np.interp([PEAK - 3.5, PEAK], *swell.T)
    assert on > before + 5


def test_a_guitar_is_strummed_down_on_the_beat_and_up_off_it():
    beat, _, pitch, _ = notes_of(scored("acoustic"), "harmony").T
    slopes = {True: [], False: []}
    for step in np.unique((4 * beat).round())[1:-8]:
        if np.ptp(beat[chord := (4 * beat).round() == step]):
            slopes[step % 4 == 0].append(np.corrcoef(beat[chord], pitch[chord])[0, 1])
    assert np.median(slopes[True]) > 0.7
    assert np.median(slopes[False]) < -0.7


def test_lo_fi_swings_its_sixteenths():
    steps = 4 * notes_of(scored("lo-fi"), "drums")[:, 0]
    late, is_odd = steps - steps.round(), steps.round() % 2 == 1
    assert is_odd.sum() > 10
    assert late[is_odd].mean() - late[~is_odd].mean() == pytest.approx(0.24, abs=0.06)


@pytest.mark.parametrize("mood", MOODS)
def test_no_two_styles_share_their_players_their_feel_or_their_mix(mood):
    for one, other in combinations((SETTINGS[style](mood) for style in STYLES), 2):
        first, second = (
            {(role, player.program) for role, player in each.ensemble.players.items()} for each in (one, other)
        )
        assert len(first & second) < len(first | second) / 2
        assert one.feel != other.feel
        assert one.mix != other.mix


def test_an_occasions_style_is_taken_only_if_it_can_carry_the_mood():
    assert [default_style(mood) for mood in MOODS] == ["band", "orchestra", "piano", "piano"]
    assert (default_style("calm", "ambient"), default_style("tense", "ambient")) == ("ambient", "orchestra")


def test_the_pedal_holds_a_note_until_it_comes_up_or_the_key_is_struck_again():
    notes = [(0, 0.1, 50, 80), (0, 1, 60, 80), (0, 1, 64, 80), (2, 0.5, 64, 80), (3.5, 0.25, 67, 80)]
    score = score_of(4, notes, pedal=(Pedal(0.5, 2.5),))
    assert sounding_notes(score, score.parts[0])[:, 1].tolist() == [0.1, 3, 2, 3, 3.75]
