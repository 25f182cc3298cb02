"""Times, encodings and Windows paths, as people type and save them."""

import json
import os
from contextlib import suppress

import pytest
from hypothesis import given, strategies as st

import cutscore
from cutscore.cli import with_patterns_attached
from cutscore.jobs.batch_list import read_rows
from cutscore.media.playlists import playlist_files
from cutscore.request import EditOptions, SongFilter
from cutscore.studio.editing.settings import Settings
from support.reading import invoke

TITLES = [
    ("cp1251", "Лето на море"),
    ("cp1251", "Отпуск в Крыму"),
    *(
        (encoding, title)
        for encoding in ("mac_roman", "cp1252")
        for title in ("Été à la plage", "Grüße aus München", "Mañana en España", "São João")
    ),
    ("cp1252", "café"),
    ("cp1252", "Tom\u2019s day – part 1"),
]


def saved(folder, title, encoding, plain_rows=0):
    rows = ["footage,output,title", f"{title},a.mp4,{title}", *["clips,b.mp4,The beach"] * plain_rows]
    (folder / "list.csv").write_bytes("\r\n".join(rows).encode(encoding))
    return folder / "list.csv"


def test_a_length_and_a_dissolve_may_be_clock_times(tmp_path, footage, song):
    options = "--music", song, "--length", "0:09", "--dissolve", "0:00.5", "-o", tmp_path / "plan.json", "--json"
    assert json.loads(invoke("make", footage, *options).stdout)["shots"][1]["dissolve"]
    assert cutscore.load_plan(tmp_path / "plan.json").duration == 9
    assert cutscore.suggest(footage, music=song, length="0:09") == cutscore.suggest(footage, music=song, length=9)
    with pytest.raises(cutscore.UsageError, match="--length must be a time such as"):
        cutscore.make(footage, length="soon")


@given(st.integers(1, 3599), st.sampled_from(["", ".5", ",5"]), st.integers(0, 2))
def test_a_time_reads_the_same_wherever_it_is_typed(tmp_path, whole, half, colons):
    text = [f"{whole}", f"{whole // 60}:{whole % 60:02}", f"0:{whole // 60:02}:{whole % 60:02}"][colons] + half
    (tmp_path / "list.csv").write_text(f"footage;output;length\na;b;{text}")
    assert {
        EditOptions(include=f"a.mp4@{text}").include[0].start,
        EditOptions(include=cutscore.Moment("a.mp4", text)).include[0].start,
        SongFilter(song_length=f"{text}-").song_length[0],
        SongFilter(song_length=(0, text)).song_length[1],
        read_rows(tmp_path / "list.csv")[0].request({}).length,
        Settings(length=text).length,
    } == {whole + 0.5 * bool(half)}


@pytest.mark.parametrize("plain_rows", [0, 200])
@pytest.mark.parametrize(("encoding", "title"), TITLES, ids=ascii)
def test_a_list_in_a_usual_code_page_is_read(tmp_path, encoding, title, plain_rows, caplog):
    request = read_rows(saved(tmp_path, title, encoding, plain_rows))[0].request({})
    assert (request.title, request.footage, title in caplog.text) == (title, (tmp_path / title,), True)


@pytest.mark.parametrize(
    ("encoding", "title"), [("cp1250", "Příliš žluťoučký kůň"), ("cp1253", "Καλοκαίρι"), ("cp932", "夏の海")], ids=ascii
)
def test_a_list_in_another_code_page_is_refused_with_the_cause(tmp_path, encoding, title):
    with pytest.raises(cutscore.CutscoreError, match=r"encoding.*save the list as UTF-8"):
        read_rows(saved(tmp_path, title, encoding))


def test_a_playlists_comments_may_be_in_any_encoding(tmp_path, song):
    (tmp_path / "songs.m3u").write_bytes(f"#EXTM3U\r\n#EXTINF:1,Tiësto\r\n{song}".encode("cp1252"))
    assert list(playlist_files(tmp_path / "songs.m3u")) == [song]


def test_a_pattern_to_exclude_is_kept_from_windows_own_expansion():
    typed = ["make", "a*.mp4", "--exclude", "p*.mp4", "--include", "b.mp4"]
    assert with_patterns_attached(typed) == ["make", "a*.mp4", "--exclude=p*.mp4", "--include", "b.mp4"]


@pytest.mark.parametrize("title", ['"Été à Paris"', "Déjà vu", "Anna\u2019s day"])
def test_a_western_title_is_not_taken_for_another_code_page(tmp_path, title):
    (tmp_path / "list.csv").write_bytes(f"footage,output,title\r\nclips,a.mp4,{title}".encode("cp1252"))
    with pytest.raises(cutscore.CutscoreError, match="encoding is unclear"):
        read_rows(tmp_path / "list.csv")


def test_a_list_that_reads_two_ways_is_refused_with_both(tmp_path):
    with pytest.raises(cutscore.CutscoreError, match="could say 'cafŽ' or 'café'"):
        read_rows(saved(tmp_path, "café", "mac_roman"))


@given(
    st.text(st.characters(categories=["L"]), min_size=1, max_size=12),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"]),
)
def test_a_list_in_unicode_is_always_read(tmp_path, title, encoding):
    assert read_rows(saved(tmp_path, title, encoding))[0].cells["title"] == [title]


@given(st.binary(max_size=30))
def test_any_bytes_are_read_or_refused(tmp_path, data):
    (tmp_path / "list.csv").write_bytes(b"footage,output\na," + data)
    with suppress(cutscore.CutscoreError):
        read_rows(tmp_path / "list.csv")


@pytest.mark.skipif(os.name == "nt", reason="These are real paths there.")
@pytest.mark.parametrize("output", [r"C:\Users\me\v.json", "c:/Users/v.json", r"\\nas\v.json", "C:Usersmev.json"])
def test_a_windows_path_is_refused_as_an_output(tmp_path, monkeypatch, footage, song, output):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cutscore.UsageError, match="Windows"):
        cutscore.make(footage, music=song, output=output)
    (tmp_path / "list.csv").write_text(f"footage,output\n{footage},{output}")
    (result,) = cutscore.batch("list.csv", music=song)
    assert ("Windows" in result.error, list(tmp_path.iterdir())) == (True, [tmp_path / "list.csv"])
