"""Picks, refusals and `--like`: how they move a ranking, and how they are kept."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, strategies as st

import cutscore
from cutscore.cli import app
from cutscore.core import limits
from cutscore.songs.matching.profile import PROFILE_WIDTH
from cutscore.songs.taste.liking import Liking
from cutscore.songs.taste.verdicts import Verdict, read_verdicts, record

EXAMPLE = Path(__file__).parent / "examples" / "taste-1.json"


@pytest.fixture
def songs(originals, tmp_path):
    """Copies that a test may change. The shared cache has heard them."""
    return shutil.copytree(originals, tmp_path / "songs").resolve()


@pytest.fixture
def ranking(clip, songs):
    def ranked(**options):
        found = cutscore.suggest(clip, **{"music": songs, "words": False} | options)
        return {song.path.stem: song for song in found}

    return ranked


def verdict(number, profile=(), opinion="picked"):
    names = {"path": Path(f"/{number}"), "digest": str(number), "title": f"No. {number}", "artist": None}
    return Verdict(**names, opinion=opinion, profile=list(profile), analyser=0)


def opinions():
    return [(song.path.stem, song.opinion) for song in cutscore.show_taste()]


def as_if_heard_by_another_analyser(file):
    stored = json.loads(file.read_text())
    stored["verdicts"] = [each | {"analyser": 0, "profile": [1.0]} for each in stored["verdicts"]]
    file.write_text(json.dumps(stored))


def test_picks_and_refusals_move_the_ranking_until_they_are_cleared(ranking, songs, clip, tmp_path, taste_file):
    plain = ranking()
    best, _, worst = plain
    cutscore.make(clip, music=songs, words=False, output=tmp_path / "plan.json")
    assert not taste_file.parent.exists()

    cutscore.pick_songs(songs / f"{worst}.flac")
    cutscore.refuse_songs(songs / f"{best}.flac")
    moved = ranking()
    assert (list(moved)[-1], "You refused it." in moved[best].reason) == (best, True)
    assert (moved[best].score < plain[best].score - 1, ranking(taste=False)) == (True, plain)
    cutscore.clear_taste(songs / f"{best}.flac")
    assert (opinions(), "a song that you picked." in ranking()[worst].reason) == ([(worst, "picked")], True)
    assert (len(cutscore.clear_taste()), taste_file.exists(), ranking()) == (1, False, plain)


def test_like_lifts_a_song_in_every_way_in_and_is_not_remembered(ranking, songs, clip, tmp_path, taste_file):
    *_, worst = plain = ranking()
    liked = ranking(like=(example := songs / f"{worst}.flac"))
    assert (liked[worst].score > plain[worst].score, "you asked for." in liked[worst].reason) == (True, True)
    (tmp_path / "list.csv").write_text(f"footage,output,like\n{clip},own.json,songs/{worst}.flac\n{clip},all.json,")
    results = cutscore.batch(tmp_path / "list.csv", music=songs, words=False, like=example)
    first = next(iter(liked.values()))
    assert [cutscore.load_plan(each.output).music.reason for each in results] == [first.reason] * 2
    assert not taste_file.parent.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"like": "a.mp3"}, "add --music or --library"), ({"like": "a.mp3", "music": "."}, "a.mp3: no such file")],
)
def test_a_wrong_example_is_refused_before_any_footage_is_read(tmp_path, options, message):
    with pytest.raises(cutscore.CutscoreError, match=message):
        cutscore.make(tmp_path / "absent.mp4", output=tmp_path / "out.mp4", **options)


@given(st.integers(0, 999), st.integers(0, 30), st.integers(0, 30))
def test_taste_moves_songs_apart_by_a_point_at_most_however_much_there_is(seed, picks, refusals):
    rng = np.random.default_rng(seed)
    profiles = rng.normal(0, 3, PROFILE_WIDTH) + rng.normal(size=(picks + refusals + 40, PROFILE_WIDTH))
    verdicts = [verdict(n, profiles[n], "picked" if n < picks else "refused") for n in range(picks + refusals)]
    lifts = Liking.of([], verdicts).lifts(np.vstack([profiles[-40:], -profiles[-40:]]))
    assert np.ptp(lifts) <= 1 + 1e-6


def test_picks_of_two_kinds_lift_both_and_the_reason_names_the_nearest():
    rng = np.random.default_rng(0)
    kinds = rng.normal(size=(3, 1, PROFILE_WIDTH))
    first, second, third = kinds + rng.normal(0, 0.5, (3, 9, PROFILE_WIDTH))
    liking = Liking.of([], [verdict(n, profile) for n, profile in enumerate([*first[:5], *second[:3]])])
    assert min(liking.lifts(first[5:]).min(), liking.lifts(second[3:]).min()) > 2 * liking.lifts(third).max()
    assert liking.reason(second[1] + 0.2 * third[0]) == "It is like “No. 6”, which you picked."
    assert liking.reason(-first[0] - second[0]) is None


def test_the_last_verdict_on_a_song_stands_though_it_was_moved(songs):
    cutscore.pick_songs(songs)
    cutscore.refuse_songs((songs / "fast.flac").rename(songs / "moved.flac"))
    assert opinions() == [("middling", "picked"), ("slow", "picked"), ("moved", "refused")]
    shutil.rmtree(songs)
    assert [len(cutscore.clear_taste(path)) for path in (songs / "slow.flac", songs.parent, songs)] == [1, 2, 0]


def test_taste_needs_neither_the_cache_nor_the_picked_file(ranking, songs, tmp_path, monkeypatch):
    cutscore.pick_songs(away := shutil.copy(songs / "slow.flac", tmp_path))
    before, verdicts = ranking(), read_verdicts()
    Path(away).unlink()
    assert ranking() == before
    monkeypatch.setenv("CUTSCORE_CACHE", str(tmp_path / "new"))
    assert (opinions(), read_verdicts()) == ([("slow", "picked")], verdicts)
    assert not (tmp_path / "new").exists()


def test_a_new_analyser_hears_the_songs_again_and_one_that_is_away_waits(music, taste_file, tmp_path, clip, caplog):
    cutscore.refuse_songs(music / "fast.flac")
    cutscore.pick_songs(music / "slow.flac")
    before = read_verdicts()
    as_if_heard_by_another_analyser(taste_file)
    (music / "fast.flac").rename(moved := tmp_path.resolve() / "moved.flac")
    assert [song.is_waiting for song in cutscore.show_taste()] == [True, False]
    cutscore.suggest(clip, music=music / "slow.flac", words=False)
    assert "1 songs of your taste wait" in caplog.text
    cutscore.index(moved)
    assert not any(song.is_waiting for song in cutscore.show_taste())
    assert read_verdicts() == [before[0].but(path=moved), before[1]]


def test_the_first_format_opens_whole(taste_file):
    taste_file.parent.mkdir(parents=True)
    shutil.copy(EXAMPLE, taste_file)
    shown = [(song.title, song.artist, song.track, song.opinion) for song in cutscore.show_taste()]
    assert shown == [("Marée", "The Tests", None, "picked"), ("Rush", None, 2, "refused")]


@pytest.mark.parametrize("content", ["", "[]", '{"version": 1, "verdicts": [{}]}', "[" * 10**5, '{"version": 2}'])
def test_a_file_that_cannot_be_read_stops_no_job_and_is_never_lost(ranking, songs, taste_file, caplog, content):
    plain, is_newer = ranking(), "2" in content
    taste_file.parent.mkdir(parents=True)
    taste_file.write_text(content)
    assert (ranking(), "Your taste is left out" in caplog.text) == (plain, True)
    for call in [cutscore.show_taste, lambda: cutscore.pick_songs(songs), *[cutscore.clear_taste] * is_newer]:
        with pytest.raises(cutscore.CutscoreError, match="newer cutscore" if is_newer else "is damaged"):
            call()
    if not is_newer:
        assert (cutscore.clear_taste(), cutscore.show_taste()) == ([], [])
    assert (taste_file if is_newer else Path(f"{taste_file}.damaged")).read_text() == content


def test_writers_at_once_lose_nothing_and_there_is_a_limit(monkeypatch):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: record([verdict(number)]), range(12)))
    monkeypatch.setattr(limits, "MOST_TASTE_SONGS", 12)
    with pytest.raises(cutscore.CutscoreError, match="past the limit of 12 songs"):
        record([verdict(12)])
    assert sorted(int(each.digest) for each in read_verdicts()) == list(range(12))


def test_the_commands_teach_show_and_clear_whatever_a_name_holds(songs):
    def run(*arguments):
        return CliRunner().invoke(app, ["taste", *map(str, arguments)], catch_exceptions=False).stdout

    odd = (songs / "slow.flac").rename(songs / "\x1b[2J.flac")
    assert run("pick", odd) == f"picked   {songs}/\\x1b[2J.flac  Quiet Hours by Björk's Cousin\n"
    assert json.loads(run("refuse", songs / "fast.flac", "--json"))[0]["title"] == "Number Three"
    assert (run("show").splitlines()[-1], run("clear").splitlines()[-1]) == ("1 picked, 1 refused.", "2 forgotten.")
    with pytest.raises(cutscore.CutscoreError, match="is not an album with a track 2"):
        run("pick", odd, "--track", 2)
