"""The part of a song that plays, for an analysis that is written by hand."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image

from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.analysis.sound.singing import SINGING_RATE
from cutscore.analysis.sound.song import SongAnalysis, SongFacts
from cutscore.core import PlanError, TimeRange
from cutscore.rendering.checks import check_sources
from cutscore.songs.excerpts import excerpts_of
from cutscore.songs.matching.stretches import Songs, best_stretches
from cutscore.songs.parts import part_in_words, phrased_start
from cutscore.songs.splicing import heard_ranges, splice
from support.plans import plan_of

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)

FORM = "ivvccvvccbbcco"  # A letter for each phrase of 8 s: intro, verse, chorus, bridge and outro.
SECONDS = 8 * len(FORM)
CHORUSES = np.array([[24.0, 40], [56, 72], [88, 104]])
PICKUP = 0.8
EVEN_FIT = np.full(SECONDS // 2 + 1, 2.0)


def is_sung(seconds):
    """A line of 3.2 s to every two bars, which starts just before its bar line."""
    return ((seconds + PICKUP) % 4 < 3.2) & (seconds > 8 - PICKUP) & (seconds < 103)


def made_song():
    kinds = np.array(["ivcbo".index(letter) for letter in FORM]).repeat(4)
    return SongAnalysis(
        SongFacts(SECONDS + 2, 0, SECONDS + 1, SECONDS + 0.5, None, None),
        features=np.zeros((len(EVEN_FIT), len(SOUND_FEATURES))),
        beats=np.arange(0, SECONDS + 0.1, 0.5),
        downbeats=np.arange(0, SECONDS + 0.1, 2),
        sections=np.array([0.0, 8, 24, 40, 56, 72, 88, 104]),
        swells=np.zeros(0),
        bars=np.eye(32)[4 * kinds + np.arange(len(kinds)) % 4],
        phrases=np.arange(0.0, SECONDS, 8),
        choruses=CHORUSES,
        singing=is_sung(np.arange(SECONDS * SINGING_RATE + 25) / SINGING_RATE).astype(np.float16),
    )


SONG = made_song()
INSTRUMENTAL = replace(SONG, singing=np.zeros_like(SONG.singing))


def played(song, length, fit=EVEN_FIT, *, is_open=False, splices=False):
    start = phrased_start(song, float(best_stretches(Songs.of_one(song), fit, np.array([length])).seconds[0]), length)
    heard = heard_ranges(song, start, length, fit if splices else None, 2 * length if is_open else None)
    return excerpts_of(heard, song, sum(each.duration for each in heard))


def seconds_of(excerpt):
    return float(excerpt.source_start), float(excerpt.source_start + excerpt.duration)


@seeded
@given(length=st.floats(12, 100), seed=st.integers(0, 99), is_open=st.booleans(), splices=st.booleans())
def test_the_part_holds_a_chorus_and_starts_in_the_breath_before_a_phrase(length, seed, is_open, splices):
    fit = np.random.default_rng(seed).uniform(1, 3, len(EVEN_FIT))
    excerpts = played(SONG, length, fit, is_open=is_open, splices=splices)
    ranges = list(map(seconds_of, excerpts))
    start, total = ranges[0][0], float(excerpts[-1].start + excerpts[-1].duration)
    assert any(first <= begins <= last - min(14, length / 2) for first, last in ranges for begins in CHORUSES[:, 0])
    assert not is_sung(start)
    assert -start % 8 <= 2.1
    assert (0.8 * length - 0.1 <= total <= 1.07 * length) if is_open else (length - 1.21 <= total <= length + 0.01)


@pytest.mark.parametrize("length", [30, 45, 60])
def test_an_open_length_ends_in_the_breath_after_a_phrase(length):
    _, end = seconds_of(*played(SONG, length, is_open=True))
    assert not is_sung(end)
    assert -end % 8 <= 1.6


def test_a_short_result_reaches_its_chorus_early_and_takes_in_the_pickup():
    (excerpt,) = played(SONG, 12)
    assert 22.4 < excerpt.source_start < 24 - PICKUP


def test_the_chorus_that_suits_the_footage_is_taken():
    fit = np.where(np.arange(len(EVEN_FIT)) * 2 >= 80, 2.5, 2)
    start, end = seconds_of(*played(SONG, 24, fit))
    assert start < 88 < 100 < end


def test_a_given_length_stops_in_a_breath_where_one_is_near():
    (excerpt,) = excerpts_of([TimeRange.lasting(15, 25)], SONG, Fraction(25))
    assert 38.4 < seconds_of(excerpt)[1] < 40 - PICKUP


def test_a_plan_whose_song_stops_in_a_breath_can_be_rendered_again(song, tmp_path):
    Image.new("RGB", (16, 16)).save(photo := tmp_path / "photo.png")

    def plan_with(excerpts, seconds):
        plan = plan_of([(photo, 0, seconds)], song)
        return plan.but(music=plan.music.but(excerpts=excerpts))

    silences = []
    for seconds in (Fraction(tenths, 10) for tenths in range(150, 190, 3)):
        excerpts = excerpts_of([TimeRange.lasting(15, seconds)], SONG, seconds)
        check_sources(plan_with(excerpts, seconds))
        silences.append(seconds - excerpts[-1].end)
    assert max(silences) > 1
    with pytest.raises(PlanError, match="but the picture runs to"):
        check_sources(plan_with(excerpts, excerpts[-1].end + Fraction(3, 2)))


def test_without_a_voice_nothing_moves_and_the_fade_spares_the_last_whole_phrase():
    (excerpt,) = played(INSTRUMENTAL, 26)
    assert (excerpt.source_start, excerpt.duration, excerpt.fade_out) == (16, 26, 2)


def test_a_splice_that_would_lose_the_chorus_is_not_made():
    early = replace(INSTRUMENTAL, choruses=np.array([[8.0, 24]]), bars=np.zeros_like(SONG.bars))
    opening, _ = splice(early, 34, EVEN_FIT)
    assert opening.start <= 8 < 22 <= opening.end
    unlike_at_first = replace(early, bars=np.eye(32)[np.minimum(np.arange(len(SONG.bars)), 31)])
    assert splice(replace(unlike_at_first, choruses=CHORUSES[:0]), 34, EVEN_FIT)
    assert splice(unlike_at_first, 34, EVEN_FIT) is None


def test_a_song_with_no_chorus_offers_every_section():
    assert Songs.of_one(SONG).openings.tolist() == [16, 48, 80]
    assert Songs.of_one(replace(SONG, choruses=CHORUSES[:0])).openings.tolist() == SONG.sections.tolist()


@pytest.mark.parametrize(
    ("song", "ranges", "words"),
    [
        (SONG, [(0, 114)], "from start to end"),
        (SONG, [(0, 20)], "from the start"),
        (SONG, [(0, 40)], "from the start, into the first chorus"),
        (SONG, [(55, 70)], "from the second chorus, at 0:55"),
        (SONG, [(79, 104)], "from 1:19, into the last chorus"),
        (SONG, [(15, 32), (96, 113)], "from 0:15, into the first chorus, and on to the ending"),
        (SONG, [(72, 86)], "from 1:12"),
        (INSTRUMENTAL, [(24, 40)], "from the main theme, at 0:24"),
    ],
)
def test_the_part_is_named(song, ranges, words):
    assert part_in_words(song, [TimeRange(*each) for each in ranges]) == words
