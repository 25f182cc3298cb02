"""The song suits the occasion that is seen or named, and its reason is true."""

import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, strategies as st
from PIL import Image

import cutscore
from cutscore.analysis.footage.embeddings import Views
from cutscore.analysis.models.fetching import FetchError
from cutscore.analysis.models.siglip import phrase_embedding
from cutscore.analysis.sound.song import analyse_song
from cutscore.analysis.sound.tags import load_tags
from cutscore.composer.scoring import with_mood
from cutscore.composer.styles import SETTINGS
from cutscore.core import quiet
from cutscore.edit.footage.material import material_of
from cutscore.edit.footage.reading import read_footage
from cutscore.jobs.samples.files import sample_songs
from cutscore.media.discovery import FOOTAGE, find
from cutscore.request import EditOptions, FootageOptions, ScoreOptions
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.profile import PROFILE_WIDTH
from cutscore.songs.matching.ranking import Pairing, Ranked, Ranker
from cutscore.songs.matching.reasons import GENRES, objection
from cutscore.songs.occasions.seeing import occasions_shown
from cutscore.songs.occasions.table import phrase_embeddings, table
from cutscore.songs.occasions.telling import rows_named
from cutscore.songs.occasions.wishing import wish_for
from cutscore.songs.order import in_order
from cutscore.songs.taste.liking import Kind, Liking
from support.making import scenery

ROWS = {row.name: row for row in table().rows}


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("occasions")
    return [Path(shutil.copy(song, folder)) for song in sample_songs()]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Though as small as thumbnails they are used, since there is nothing else."""
    folder = tmp_path_factory.mktemp("stills")
    for seed in range(3):
        Image.fromarray(scenery(seed, (320, 180))(0)).save(folder / f"{seed}.png")
    return folder


def showing(monkeypatch, phrase):
    """Tests have no real photos, so a phrase's embedding, as faint as a picture's, stands in for every view."""
    view = phrase_embedding(phrase) / 8
    monkeypatch.setattr(Ranker, "views", lambda *_: Views(np.zeros(1, int), view[None]))


def test_every_phrase_is_embedded_and_every_tag_is_the_taggers():
    for row in table().rows:
        assert len(phrase_embeddings(row, "looks")) == len(row.looks)
        assert len(phrase_embeddings(row, "said")) == len(row.said)
        assert {*row.likes, *row.dislikes, *GENRES} <= set(load_tags().names)


def test_the_same_still_photos_get_a_calm_song_for_a_memorial_and_a_lively_one_for_a_match(photos, music, monkeypatch):
    showing(monkeypatch, "gravestones in a cemetery")
    solemn = cutscore.suggest(photos, music=music)[0]
    showing(monkeypatch, "players at a football match")
    lively = cutscore.suggest(photos, music=music)[0]
    assert (solemn.path.stem, "looks like a memorial" in solemn.reason) == ("Still Water", True)
    assert (lively.path.stem != "Still Water", "looks like a match" in lively.reason) == (True, True)


def test_the_occasion_sets_a_scores_mood_and_style_unless_they_are_given(photos, monkeypatch):
    showing(monkeypatch, "gravestones in a cemetery")
    ranker = Ranker(load_matcher(), read_footage(find([photos], FOOTAGE), FootageOptions(), quiet).story)
    given = ScoreOptions(), ScoreOptions(style="band"), ScoreOptions(mood="happy")
    chosen = [(each.mood, each.style) for each in (with_mood(options, ranker, quiet) for options in given)]
    assert chosen == [("sad", "piano"), ("sad", "band"), ("happy", None)]
    assert with_mood(ScoreOptions(), ranker, quiet, by_occasion=False).style is None
    assert {row.style for row in table().occasions} <= set(SETTINGS)


def test_about_steers_the_sound_against_what_is_seen(photos, music, monkeypatch):
    showing(monkeypatch, "gravestones in a cemetery")
    first = cutscore.suggest(photos, music=music, about="a skateboarding contest")[0]
    assert first.path.stem != "Still Water"
    assert first.reason.startswith(
        'You asked for "a skateboarding contest". With this footage, that calls for energetic music.'
    )


def test_offline_it_warns_and_chooses_and_one_song_or_no_occasion_needs_no_look(photos, music, monkeypatch, caplog):
    def offline(*_):
        raise FetchError("no network")

    monkeypatch.setattr(Ranker, "views", offline)
    blind = cutscore.suggest(photos, music=music, occasion=False)
    assert (len(cutscore.suggest(photos, music=music[0])), caplog.text) == (1, "")
    assert cutscore.suggest(photos, music=music) == blind
    assert "without knowing the occasion: no network" in caplog.text


def test_excluded_footage_has_no_say_and_an_included_moment_has_more(footage):
    read = read_footage(find([footage], FOOTAGE), FootageOptions(exclude=[f"{footage}/clip1.mp4@0-4"]), quiet)
    plain, pinned = (material_of(read, EditOptions(include=each)).prominence for each in ([], [f"{footage}/clip2.mp4"]))
    second = read.story.clip_of == 1
    assert plain[:2].sum() < 0.001 * plain.sum()
    assert pinned[second].sum() > 2 * plain[second].sum()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Anna and Tom's wedding", {"a wedding": 1}),
        ("in memory of grandpa", {"a memorial": 1}),
        ("hiking in the Alps", {"a hike": 1}),
        ("upbeat jazz, no vocals", {"cheerful": 1, "jazz": 1, "sung": -1}),
        ("something calm but not sad", {"calm": 1, "sad": -1}),
        ("our new house", {}),
        ("anything but metal", {"metal": -1}),
        ("I don't want sad music", {"sad": -1}),
        ("no rock, metal or rap", {"rock": -1, "metal": -1, "hip-hop": -1}),
        ("no rock and lots of piano", {"rock": -1, "piano": 1}),
        ("no vocals, piano", {"sung": -1, "piano": 1}),
        ("a day I will never forget at our wedding", {"a wedding": 1}),
        ("Mum's 60th birthday", {"a celebration": 1}),
        ("rock climbing", {"action sport": 1}),
        ("quarterly tax figures", {}),
        ("…!", {}),
    ],
)
def test_what_a_text_names(text, named):
    assert {row.name: np.sign(weight) for row, weight in rows_named(text).items() if abs(weight) > 0.4} == named


def test_a_genre_that_is_asked_for_overrules_calm_footage():
    wish = wish_for(-0.8, {ROWS["a peaceful scene"]: 1}, rows_named("heavy metal"), "heavy metal", 1)
    assert (wish.mood.arousal > 0.5, wish.tags["metal"] > 0) == (True, True)


def test_a_refused_song_is_last_though_something_speaks_against_every_other(heard):
    wish, profiles = wish_for(0, {ROWS["a baby"]: 1}, {}, None, 1), np.eye(2, PROFILE_WIDTH, 1)
    refused, lively = (replace(heard, profile=profile, wish=wish) for profile in profiles[::-1])
    liking = SimpleNamespace(is_refused=lambda profile: profile is refused.profile, examples=Kind([]))
    assert objection(wish, lively)
    assert in_order([Ranked(refused, 3), Ranked(lively, 1)], liking)[0].pairing is lively


def test_the_liked_kind_gets_third_place_however_badly_it_suits(heard):
    profiles = np.eye(8, PROFILE_WIDTH, 2)
    liking = Liking.of([], [SimpleNamespace(profile=profiles[-1] + 0.1, opinion="picked")] * 5)
    ranked = [Ranked(replace(heard, path=Path(str(n)), profile=each), 3 - n) for n, each in enumerate(profiles)]
    assert "".join(str(entry.pairing.path) for entry in in_order(ranked, liking)) == "01723456"


def test_mixed_footage_goes_by_what_it_shows_most():
    party, sunset = (phrase_embeddings(ROWS[name], "looks")[0] / 8 for name in ("a night out", "a peaceful scene"))
    wish = wish_for(0, occasions_shown(np.array([party] * 7 + [sunset] * 3)), {}, None, 1)
    assert (wish.occasion, wish.mood.arousal > 0.5) == ("a night out", True)


@given(st.dictionaries(st.sampled_from(table().occasions + table().sounds), st.sampled_from([-1, 0.01, 1]), max_size=4))
def test_any_words_give_a_sound_wish(told):
    wish = wish_for(0.2, {ROWS["pets"]: 1}, told, "text", 1)
    assert max(map(abs, wish.mood)) <= 1
    assert np.isfinite(wish.lifts(np.random.default_rng(0).normal(size=(5, PROFILE_WIDTH)))).all()


@given(st.integers(0, 1000))
def test_nothing_speaks_against_the_first_song_and_a_copy_is_not_among_the_first_five(heard, seed):
    rng, wish = np.random.default_rng(seed), wish_for(0, {ROWS["a baby"]: 1}, {}, None, 1)
    profiles = rng.uniform(-1, 1, (8, PROFILE_WIDTH)).repeat(2, axis=0)
    pairings = [replace(heard, path=Path(str(n // 2)), profile=each, wish=wish) for n, each in enumerate(profiles)]
    ordered = in_order([Ranked(each, 3 - n / 16) for n, each in enumerate(pairings)], None)
    assert not objection(wish, ordered[0].pairing) or all(objection(wish, each) for each in pairings)
    assert (len({entry.pairing.path for entry in ordered[:5]}), len(ordered)) == (5, 16)
    assert [entry.rating for entry in ordered] == sorted((entry.rating for entry in ordered), reverse=True)


@pytest.fixture(scope="module")
def heard(short_song):
    return Pairing(short_song, analyse_song(short_song), 0, 5, np.zeros(PROFILE_WIDTH))
