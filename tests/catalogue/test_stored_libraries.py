"""Libraries that earlier commits wrote, each named for its commit."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

import cutscore
from cutscore.analysis.cache.analysers import SONG_ANALYSER
from support.making import groove, write_song

EXAMPLES = Path(__file__).parent / "examples"
FIRST, SECOND, FIFTH, SIXTH = "d36fef9", "5049006", "d7c92ea", "d207e32"  # Releases 0.1.0, 0.2.0, 0.5.0 and 0.6.0.
LISTING = "import cutscore; call = cutscore.list_library; print(flush=True); print(len(call()))"

either = pytest.mark.parametrize("commit", [FIRST, SECOND])
outdated = pytest.mark.parametrize("commit", [FIRST, SECOND, FIFTH])


def connected(cache):
    connection = sqlite3.connect(cache / "library.sqlite", isolation_level=None)
    connection.row_factory = sqlite3.Row
    return closing(connection)


def rows(cache, selection):
    with connected(cache) as connection:
        return [dict(row) for row in connection.execute(f"SELECT * FROM {selection}")]


def schema(cache):
    """Tables go by their columns, since `ALTER TABLE` leaves its own spelling in their SQL."""
    return {
        each["name"]: (
            each["tbl_name"],
            rows(cache, f"pragma_{each['type']}_xinfo('{each['name']}')"),
            each["type"] == "index" and each["sql"],
        )
        for each in rows(cache, "sqlite_master")
    } | {"version": rows(cache, "pragma_user_version")}


@pytest.fixture
def cache(commit, empty_cache):
    empty_cache.mkdir()
    with connected(empty_cache) as connection:
        connection.executescript((EXAMPLES / f"library-{commit}.sql").read_text("utf-8"))
    return empty_cache


@pytest.fixture
def folder(cache, tmp_path):
    """The files that were indexed, with the library's paths pointed at them."""
    folder = tmp_path.resolve() / "stored"
    tags = {"title": "Marée", "artist": "The Tests", "genre": "Folk"}
    write_song(folder / "tide.flac", groove(120, 3), tags=tags, layout="mono")
    write_song(folder / "rush.flac", groove(150, 3), tags={"title": "Rush"}, layout="mono")
    (folder / "tide.lrc").write_text("[00:00.50]The tide comes in\n")
    (folder / "broken.mp3").write_text("no")
    with connected(cache) as connection:
        for file in folder.iterdir():
            places = map(os.fsencode, [file, folder, f"/stored/{file.name}"])
            connection.execute("UPDATE songs SET path = ?, root = ? WHERE path = ?", list(places))
    return folder


@either
def test_a_migration_keeps_every_value_that_can_be_trusted(cache, commit):
    songs, texts, analyses = (rows(cache, table) for table in ("songs", "wordings", "analyses WHERE kind != 'song'"))
    assert (len(songs), len(analyses), [bool(text["vector"]) for text in texts]) == (3, 2, [True, True])
    cutscore.list_library()

    for song in songs:
        del song["identity"]
        song |= {"text_key": song.pop("wording"), "gist": None}
        if commit == FIRST:  # Its summaries were made from fewer features, so it is marked for analysis.
            song |= {"recipe": "", "openings": None, "codes": None}
    for analysis in analyses:
        analysis["digest"] = analysis.pop("identity")
    assert [rows(cache, table) for table in ("songs", "texts", "analyses")] == [songs, texts, analyses]


@pytest.mark.parametrize("commit", [FIFTH])
def test_a_migration_from_the_second_format_only_adds(cache):
    songs, *others = (rows(cache, table) for table in ("songs", "texts", "analyses"))
    cutscore.list_library()
    assert [rows(cache, table) for table in ("texts", "analyses")] == others
    assert rows(cache, "songs") == [song | {"gist": None} for song in songs]


@pytest.mark.parametrize("commit", [SIXTH])
def test_a_library_of_the_third_format_opens_whole_and_is_searched(cache, folder, clip):
    tables = ("songs", "texts", "analyses")
    stored = [rows(cache, table) for table in tables]
    assert ([*map(len, stored)], [bool(song["gist"]) for song in stored[0]]) == ([3, 2, 2], [True, True, False])
    broken, rush, tide = cutscore.list_library()
    assert [rows(cache, table) for table in tables] == stored
    assert (tide.title, tide.artist, tide.genre, tide.has_lyrics) == ("Marée", "The Tests", "Folk", True)
    assert (round(tide.tempo), round(rush.tempo), "not a video or audio file" in broken.fault) == (120, 150, True)
    found = cutscore.suggest(clip, library=True, words=False, occasion=False)
    assert {song.title for song in found} == {"Marée", "Rush"}


@pytest.mark.parametrize("commit", [FIRST, SECOND, FIFTH, SIXTH])
def test_a_migrated_library_has_the_schema_of_a_fresh_one(cache, tmp_path, monkeypatch):
    cutscore.list_library()
    monkeypatch.setenv("CUTSCORE_CACHE", str(tmp_path / "fresh"))
    cutscore.list_library()
    assert schema(cache) == schema(tmp_path / "fresh")


@either
def test_a_migrated_library_is_listed_and_indexed_again(cache, folder):
    texts = rows(cache, "wordings ORDER BY key")
    for is_indexed_again in False, True:
        if is_indexed_again:
            report = cutscore.index(folder)
            assert (len(report.changed), len(report.skipped), report.decoded) == (2, 1, 2)
        broken, rush, tide = cutscore.list_library()
        assert (tide.title, tide.artist, tide.genre, tide.duration) == ("Marée", "The Tests", "Folk", 3)
        assert (tide.has_lyrics, rush.has_lyrics, round(tide.tempo), round(rush.tempo)) == (True, False, 120, 150)
        assert {(song.state, song.copy_of) for song in (broken, rush, tide)} == {("present", None)}
        assert "not a video or audio file" in broken.fault
    assert rows(cache, "texts ORDER BY key") == texts
    assert len(cutscore.index(folder).unchanged) == 2


@outdated
def test_a_song_on_an_unplugged_drive_keeps_its_card_and_comes_back_with_the_drive(folder, clip, tmp_path, caplog):
    def search():
        steps = []
        found = cutscore.suggest(clip, library=True, words=False, progress=lambda *step: steps.append(step))
        return {song.title for song in found}, sorted({step[1:] for step in steps if step[0] == SONG_ANALYSER.stage})

    folder.rename(drawer := tmp_path / "drawer")
    with pytest.raises(cutscore.CutscoreError, match=r"2 of the library's songs cannot be found.*plug in the drive"):
        search()
    (tide,) = cutscore.list_library(genre="folk")
    assert (tide.state, tide.title, tide.artist, round(tide.tempo)) == ("away", "Marée", "The Tests", 120)
    assert cutscore.prune_library().forgotten == []

    drawer.rename(folder)
    (folder / "tide.flac").rename(tmp_path / "tide.flac")
    assert search() == ({"Rush"}, [(0, 1), (1, 1)])
    assert (cutscore.list_library(genre="folk")[0].title, "1 songs from another" in caplog.text) == ("Marée", True)
    (tmp_path / "tide.flac").rename(folder / "tide.flac")
    assert [search(), search()] == [({"Marée", "Rush"}, [(0, 1), (1, 1)]), ({"Marée", "Rush"}, [])]


@pytest.mark.parametrize("commit", [FIFTH])
def test_a_batch_shows_its_progress_with_the_songs_that_it_indexes_again(folder, clip, tmp_path):
    (tmp_path / "list.csv").write_text(f"footage,output\n{clip},out.json")
    steps = []
    (result,) = cutscore.batch(tmp_path / "list.csv", library=True, words=False, progress=lambda *at: steps.append(at))
    assert (result.song.parent, (SONG_ANALYSER.stage, 1, 2) in steps) == (folder, True)


@pytest.mark.parametrize("commit", [SECOND])
def test_two_processes_that_migrate_at_once_do_no_harm(cache):
    with connected(cache) as holder, ExitStack() as stack:
        holder.execute("BEGIN IMMEDIATE")  # Both can see the old format, and neither can change it yet.
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        runs = [stack.enter_context(subprocess.Popen([sys.executable, "-c", LISTING], **pipes)) for _ in range(2)]
        for run in runs:
            run.stdout.readline()
        time.sleep(0.5)
        holder.execute("ROLLBACK")
        assert [run.communicate() for run in runs] == [("3\n", "")] * 2
    assert rows(cache, "pragma_integrity_check") == [{"integrity_check": "ok"}]
    assert not (cache / "library.damaged").exists()
