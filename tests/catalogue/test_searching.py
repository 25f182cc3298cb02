import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

import cutscore
from cutscore.analysis.cache.analysers import CLIP_ANALYSER
from cutscore.analysis.cache.analysing import analyse_one
from cutscore.analysis.cache.store import opened_store
from cutscore.analysis.footage.story import story_of
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.analysis.sound.song import SongAnalysis, SongFacts
from cutscore.core import quiet
from cutscore.lab.training.anchors import fit_anchors
from cutscore.request import SongFilter
from cutscore.songs.library import searching
from cutscore.songs.library.anchors import load_anchors, pdsm_logits
from cutscore.songs.library.catalogue import Catalogue
from cutscore.songs.library.estimator import Estimator, summary_of
from cutscore.songs.library.gists import BestFirst, gist_of, unpacked
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.profile import profile_of
from cutscore.songs.matching.ranking import Ranker
from cutscore.songs.matching.stretches import Songs, best_stretches
from support.making import groove, write_song

WIDTH = len(SOUND_FEATURES)


def made_up_songs(count, seed=0):
    """Songs of 20 to 80 s whose sections each have a sound of their own."""
    rng, songs, none = np.random.default_rng(seed), {}, np.zeros(0)
    for number in range(count):
        segments = int(rng.integers(10, 40))
        sections = np.append(0, np.sort(rng.uniform(0, 2 * segments - 1, 3)))
        section_of = np.searchsorted(sections, 2 * np.arange(segments), side="right") - 1
        draws = rng.normal(0, 0.8, WIDTH) + rng.normal(0, 0.5, (4, WIDTH))[section_of]
        features = load_anchors().sound_of(draws + rng.normal(0, 0.3, draws.shape)).astype(np.float32)
        facts = SongFacts(2.0 * segments, 0, 2.0 * segments, None, None, None)
        songs[Path(str(number))] = SongAnalysis(facts, features, none, none, sections, none, none)
    return songs


def summed_up(song):
    return summary_of(song, load_anchors().codes_of(song.features))


@pytest.fixture(scope="module")
def seen(clip):
    return analyse_one(clip, CLIP_ANALYSER, quiet)


def ranker_for(seen, views):
    """For clips that have the pseudo songs of the anchors' `views`."""
    ranker = Ranker(load_matcher(), story_of({Path(str(place)): seen for place in range(len(views))}))
    ranker.pseudo = load_anchors().usual_songs(ranker.matcher)[views].repeat(len(seen.pair_measures), axis=0)
    return ranker


@pytest.fixture(scope="module")
def catalogue():
    songs = made_up_songs(300)
    return songs, list(map(summed_up, songs.values()))


@pytest.mark.parametrize("first_view", [0, 12])
def test_the_estimator_puts_the_best_songs_near_the_top(seen, catalogue, first_view):
    (songs, summaries), usual, places = catalogue, load_anchors().usual_songs(load_matcher()), []
    durations = np.array([song.facts.duration for song in songs.values()])
    for views, length in ([3], None), (list(range(8)), 10), (list(range(12)), None):
        ranker = ranker_for(seen, [first_view + view for view in views])
        usable = float(ranker.story.duration)
        order = np.argsort(
            -Estimator(ranker, usual).ratings(summaries, durations, 0 * durations, length, usable)
        ).tolist()
        best = ranker.rank(songs, length, usable, None, usual)[:10]
        places += [order.index(int(entry.pairing.path.name)) for entry in best]
    assert max(places) < 40
    assert np.mean(np.array(places) < 30) >= 0.95


def test_a_shortlist_is_scored_as_it_would_be_among_all_the_songs(seen, catalogue):
    (songs, summaries), ranker = catalogue, ranker_for(seen, list(range(10)))
    ranker.pseudo = load_anchors().usual_songs(ranker.matcher)[: len(ranker.pseudo)]
    estimator, durations = Estimator(ranker, None), np.array([song.facts.duration for song in songs.values()])
    estimator.ratings(summaries, durations, 0 * durations, 14, 40)
    best = {entry.pairing.path: entry.rating for entry in ranker.rank(songs, 14, 40)[:10]}

    def worst_error(usual_join):
        ranked = ranker.rank({path: songs[path] for path in best}, 14, 40, usual_join=usual_join)
        return max(abs(entry.rating - best[entry.pairing.path]) for entry in ranked)

    assert worst_error(estimator.usual_join) < worst_error(None) / 3


def best_first(count, noise, taken, seed=0):
    """The first songs given out, their true places, and how many were rated. Gists foretell all but the `noise`."""
    rng, rated = np.random.default_rng(seed), []
    gists, lifts = rng.normal(size=(count, 6)).astype(np.float16), rng.normal(size=count)
    ratings = gists @ rng.normal(size=6) + lifts + noise * rng.normal(size=count)
    search, songs = BestFirst(gists, lifts, lambda songs: rated.extend(songs) or ratings[songs]), []
    for song in islice(search, taken):
        search.taken += 1
        songs.append(song)
    assert len(rated) == len(set(rated))
    return np.argsort(np.argsort(-ratings))[songs].tolist(), len(rated)


def test_the_first_stage_rates_few_songs_if_their_gists_tell_and_more_if_they_do_not():
    assert best_first(40_000, 0.5, 10) == (list(range(10)), 5000)
    places, rated = best_first(40_000, 30, 10)
    assert (places, rated > 30_000) == (list(range(10)), True)


@pytest.mark.parametrize("count", [1, 2, 1001, 5000, 5001])
def test_the_first_stage_gives_out_every_song_of_a_small_library_in_order(count):
    places, _ = best_first(count, 1, count)
    assert (places[:100], sorted(places)) == (list(range(min(count, 100))), list(range(count)))


def test_a_search_reads_its_gists_from_the_index_alone(empty_cache):
    with opened_store() as store:
        run, plans = store.run, []
        store.run = lambda query, *values: plans.extend(run(f"EXPLAIN QUERY PLAN {query}", *values))
        list(Catalogue(store).searchable("", bool, with_vectors=True))
    assert "COVERING INDEX songs_to_search (recipe=? AND path>?)" in plans[0][-1]
    assert not any("TEMP" in step[-1] for step in plans)


def test_the_anchors_still_hold_what_the_shipped_matcher_listens_for():
    """If this fails after the matcher is retrained, run `cutscore train landmarks`."""
    anchors, matcher, rng = load_anchors(), load_matcher(), np.random.default_rng(0)
    sound, pseudo = anchors.sound_of(rng.normal(size=(400, WIDTH))), anchors.usual_songs(matcher)
    scores = pdsm_logits(matcher, pseudo, sound).T
    for each in anchors, fit_anchors(matcher, anchors.views, pseudo, sound, 0):
        codes = np.column_stack([each.codes_of(sound), np.ones(len(sound))])
        assert np.std(codes @ np.linalg.lstsq(codes, scores)[0] - scores) < 0.05 * scores.std()


@pytest.fixture(scope="module")
def rankings(seen):
    """Of the same songs for each of the anchors' views: without the handicap, and with it."""
    songs, usual = made_up_songs(40), load_anchors().usual_songs(load_matcher())
    rankers = [ranker_for(seen, [view]) for view in range(len(usual))]
    return [[ranker.rank(songs, 4, 4, None, others) for ranker in rankers] for others in (None, usual)]


def test_the_handicap_shares_out_the_first_places(rankings):
    plain, held = ([ranking[0].pairing.path for ranking in each] for each in rankings)
    assert len(set(held)) > len(set(plain))
    assert max(map(held.count, held)) < max(map(plain.count, plain))


def test_the_handicap_holds_back_the_songs_that_suit_every_video(rankings):
    def ratings(ranking):
        return [entry.rating for entry in sorted(ranking, key=lambda entry: entry.pairing.path)]

    plain, held = (np.mean(list(map(ratings, each)), axis=0) for each in rankings)
    assert np.corrcoef(plain, plain - held)[0, 1] > 0.3
    assert held.max() - held.mean() < plain.max() - plain.mean()


@given(st.integers(0, 999), st.floats(1, 90))
def test_a_songs_stretch_does_not_depend_on_its_neighbours(seed, length):
    songs = list(made_up_songs(4, seed).values())
    fits, each = [song.features[:, 9] for song in songs], list(map(Songs.of_one, songs))
    together = Songs(*map(np.concatenate, zip(*each, strict=True)))
    owner, starts = best_stretches(together, np.concatenate(fits), np.full(4, length))
    alone = [best_stretches(one, fit, np.array([length])).seconds[0] for one, fit in zip(each, fits, strict=True)]
    assert starts[np.searchsorted(owner, range(4))].tolist() == alone
    assert (starts <= np.maximum(together.durations[owner] - length, 0)).all()


def test_a_song_of_one_segment_has_a_summary_and_a_gist(seen):
    (song,) = made_up_songs(1).values()
    song = replace(song, facts=replace(song.facts, duration=1.2), features=song.features[:1], sections=np.zeros(1))
    ranker = ranker_for(seen, [0])
    estimate = Estimator(ranker, None).ratings([summed_up(song)], np.array([1.2]), np.zeros(1), None, 4)
    assert estimate == pytest.approx([ranker.rank({Path("a"): song}, None, 4)[0].rating], abs=0.02)
    assert np.isfinite(
        unpacked([gist_of(song, profile_of(song.features), load_anchors().codes_of(song.features))])
    ).all()


def test_make_takes_the_librarys_best_song(music, clip, tmp_path):
    shutil.copy(music / "fast.flac", music / "twin.flac")
    cutscore.index(music)
    ranking = cutscore.suggest(clip, library=True)
    assert sorted(song.title[:3] for song in ranking) == ["100", "Num", "Qui"]
    assert cutscore.make(clip, library=True, output=tmp_path / "plan.json").music.source == ranking[0].path
    assert cutscore.make(clip, library=True, genre="ambient", output=tmp_path / "a.json").music.title == "Quiet Hours"


def test_the_shortlist_passes_over_songs_that_are_too_short_or_out_of_reach(music, clip, monkeypatch, caplog):
    write_song(music / "jingle.flac", groove(120, 2))
    cutscore.index(music)
    monkeypatch.setattr(searching, "_SHORTEST_LIST", 1)
    order = []
    for _ in range(3):
        (best,) = cutscore.suggest(clip, library=True)
        order.append(best.path.stem)
        best.path.unlink()
    assert (sorted(order), "2 of the library's songs cannot be found" in caplog.text) == (
        ["fast", "middling", "slow"],
        True,
    )
    with pytest.raises(cutscore.CutscoreError, match=r"the longest, .*jingle.flac, lasts 2.00 s"):
        cutscore.suggest(clip, library=True, length=3)


def test_a_refusal_keeps_a_song_off_the_shortlist(music, clip, monkeypatch):
    cutscore.index(music)
    monkeypatch.setattr(searching, "_SHORTEST_LIST", 1)
    offered = [cutscore.refuse_songs(cutscore.suggest(clip, library=True)[0].path)[0].path for _ in range(3)]
    assert sorted(offered) == sorted(music.iterdir())


def test_filters_agree_wherever_they_are_used(music, clip):
    cutscore.index(music)
    moods = {song.path.stem: song.mood for song in cutscore.list_library()}
    for wanted, expected in [
        ({"song_length": "7-"}, ["fast", "middling"]),
        ({"song_length": "-0:07"}, ["slow"]),
        ({"tempo": 110}, ["middling"]),
        ({"artist": "BJORK'S"}, ["slow"]),
        ({"genre": "rock", "song_length": (9, 11)}, ["fast"]),
        ({"mood": moods["slow"]}, sorted(name for name in moods if moods[name] == moods["slow"])),
    ]:
        sources = {"library": True}, {"music": music}
        for songs in cutscore.list_library(**wanted), *(cutscore.suggest(clip, **each, **wanted) for each in sources):
            assert sorted(song.path.stem for song in songs) == expected
    for text in "%", "_", "' OR 1=1 --", "\udce9":
        with pytest.raises(cutscore.CutscoreError, match="no song passes the filters"):
            cutscore.suggest(clip, library=True, artist=text)


@given(st.text("0123456789-–.: ae", max_size=9))
def test_a_range_is_read_in_order_or_refused(text):
    try:
        low, high = SongFilter.read({"song_length": text}).song_length
    except cutscore.UsageError as error:
        message = str(error)
        assert message.startswith("--song-length must be a range")
    else:
        assert 0 <= low <= high


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"library": True}, "the library holds no songs"),
        ({"library": True, "music": "."}, "either --music or --library"),
        ({"about": "the sea"}, "add --music or --library"),
        ({"tempo": "90-120"}, "add --music or --library"),
        ({"library": True, "tempo": "120-90"}, "--tempo must be a range"),
        ({"library": True, "mood": "jolly"}, "--mood must be one of"),
        ({"library": True, "about": "sea" * 400}, "--about must have at most 1000 characters"),
        ({"library": True, "about": "sea", "words": False}, "--about cannot go with --no-words"),
    ],
)
def test_a_wrong_call_is_refused_before_any_footage_is_read(empty_cache, tmp_path, options, message):
    with pytest.raises(cutscore.CutscoreError, match=message):
        cutscore.make(tmp_path / "absent.mp4", output=tmp_path / "out.mp4", **options)
