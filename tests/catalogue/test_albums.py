"""An album in one file is as many songs as its cue sheet has tracks."""

import shutil
import struct
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

import cutscore
from cutscore.analysis.sound.song import SongAnalysis, SongFacts
from cutscore.core import TimeRange
from cutscore.media.audio import AlbumTrack, song_samples
from cutscore.media.cue_sheets import CueSheets, read_sheet
from cutscore.media.discovery import SONGS, find
from cutscore.rendering.timelines.markers import markers_of
from cutscore.songs.albums import TrackFacts
from cutscore.songs.excerpts import excerpts_of
from cutscore.studio.editing.cutting import Cutter
from cutscore.studio.editing.sources import chosen
from cutscore.studio.keeping.work import Work
from support.making import SOUND_RATE, groove, write_song

SECOND_START = 5 + Fraction(19, 75)
SHEET = """REM GENRE "Folk Rock"
PERFORMER "Band"
TITLE "Album"
FILE "album.flac" WAVE
  TRACK 01 AUDIO
    TITLE "One"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "Été"
    PERFORMER "Guest"
    INDEX 00 00:05:00
    INDEX 01 00:05:19
"""
TRACKS = [(1, 0, 5, "One", "Band", "Folk Rock"), (2, SECOND_START, None, "Été", "Guest", "Folk Rock")]
SOUND = np.concatenate([groove(90, 5), np.zeros(round(SOUND_RATE * 19 / 75)), groove(150, 6)])


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("album") / "album.flac", SOUND, layout="mono", tags={"title": "Album"})


@pytest.fixture
def album(recording, tmp_path):
    (folder := tmp_path.resolve() / "rip").mkdir()
    (folder / "album.cue").write_text(SHEET)
    return shutil.copy(recording, folder / "album.flac")


def tracks_of(file):
    return [tuple(vars(track).values())[1:] for track in CueSheets().tracks_of(file)]


SAVINGS = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda text: text.encode("utf-16"),
    "tabs and a mark": lambda text: text.replace("  ", "\t").replace("INDEX ", "index\t").encode("utf-8-sig"),
    "no quotes": lambda text: text.replace('"', "").encode(),
    "ripped as WAV": lambda text: text.replace("album.flac", r"C:\Rips\ALBUM.wav").encode(),
    "renamed": lambda text: text.replace("album.flac", "CDImage.ape").encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_sheet_reads_the_same_however_it_was_saved(album, saving):
    album.with_suffix(".cue").write_bytes(SAVINGS[saving](SHEET))
    assert tracks_of(album) == TRACKS


@pytest.mark.parametrize(
    ("title", "encoding"), [("Звезда по имени Солнце", "cp1251"), ("夜に駆けるあなたのうた", "cp932")]
)
def test_titles_are_read_in_the_sheets_own_code_page(album, title, encoding):
    album.with_suffix(".cue").write_bytes(SHEET.replace("Été", title).encode(encoding))
    assert CueSheets().tracks_of(album)[1].title == title


def test_a_sheet_is_found_by_what_it_names_and_can_be_named_itself(album, tmp_path):
    sheet = album.with_suffix(".cue").rename(album.with_name("Band - Album.CUE"))
    assert tracks_of(album) == TRACKS
    (far := tmp_path / "far.cue").write_text(SHEET.replace("album.flac", str(album)))
    (playlist := tmp_path / "list.m3u").write_text("far.cue")
    for named, used in (sheet, sheet), (far, far), (playlist, far):
        assert [(file.path, file.sheet) for file in find([named], SONGS)] == [(album, used)]


def test_a_sheet_inside_the_file(tmp_path):
    assert tracks_of(write_song(tmp_path / "tagged.flac", SOUND, tags={"CUESHEET": SHEET})) == TRACKS
    assert tracks_of(write_song(tmp_path / "split.flac", SOUND[:SOUND_RATE], tags={"CUESHEET": SHEET})) == []


def test_flacs_own_kind_of_sheet(recording, tmp_path):
    def track(number, sample, indexes):
        return struct.pack(">QB12s14xB", sample, number, b"GBAAA2600001", indexes) + struct.pack(">8xB3x", 1) * indexes

    block = bytes(395) + b"\3" + track(1, 0, 1) + track(2, 5 * SOUND_RATE, 1) + track(170, len(SOUND), 0)
    data, after_first_block = recording.read_bytes(), 42
    (file := tmp_path / "block.flac").write_bytes(
        data[:after_first_block] + b"\5" + len(block).to_bytes(3) + block + data[after_first_block:]
    )
    assert tracks_of(file) == [(1, 0, 5, None, None, None), (2, 5, None, None, None, None)]


def test_a_sheet_of_several_files_and_a_data_track(tmp_path):
    for name in "a.wav", "b.wav", "c.wav":
        (tmp_path / name).touch()
    (sheet := tmp_path / "set.cue").write_text(
        "FILE a.wav WAVE\nTRACK 1 AUDIO\nINDEX 1 0:00:00\nTRACK 2 AUDIO\nINDEX 1 3:00:00\n"
        "TRACK 3 AUDIO\nINDEX 0 5:00:00\n"
        "FILE b.wav WAVE\nINDEX 1 0:00:00\n"
        "FILE c.wav WAVE\nTRACK 4 AUDIO\nINDEX 1 0:00:00\nTRACK 5 MODE1/2352\nINDEX 1 120:00:00\n"
    )
    times = {file.name: [(each.start, each.end) for each in tracks] for file, tracks in read_sheet(sheet).items()}
    assert times == {"a.wav": [(0, 180), (180, 300)], "b.wav": [(0, None)], "c.wav": [(0, 7200)]}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("00:05:19", "00:05:80", "line 12: '00:05:80' is not minutes, seconds and 75ths"),
        ("00:05:00", "00:00:00", "line 11: track 2 starts no later than the one before"),
        ("INDEX 01 00:00:00", "", "track 1 has no INDEX 01"),
        ("TRACK", "", "has no TRACK"),
    ],
)
def test_a_faulty_sheet_is_refused_if_named_and_else_skipped(album, caplog, old, new, message):
    (sheet := album.with_suffix(".cue")).write_text(SHEET.replace(old, new))
    with pytest.raises(cutscore.CutscoreError, match=message):
        find([sheet], SONGS)
    assert tracks_of(album) == []
    assert message in caplog.text


@pytest.mark.parametrize("suffix", [".flac", ".wav", ".mp3", ".m4a", ".opus"])
def test_a_track_is_the_same_samples_as_that_part_of_its_file(tmp_path, suffix):
    file = write_song(tmp_path / f"album{suffix}", SOUND[: 4 * SOUND_RATE], layout="mono")
    whole, track = (
        np.concatenate(list(song_samples(each, rate=SOUND_RATE, channels=1)))
        for each in (file, AlbumTrack(file, 2, Fraction(5, 2), Fraction(7, 2)))
    )
    assert np.allclose(track, whole[SOUND_RATE * 5 // 2 : SOUND_RATE * 7 // 2], atol=0.01)


@given(st.integers(0, 300_000), st.integers(75, 30_000), st.floats(0, 0.9))
def test_an_excerpt_never_leaves_its_track(tmp_path, first, frames, share):
    track = AlbumTrack(tmp_path, 2, Fraction(first, 75), Fraction(first + frames, 75))
    seconds = frames / 75
    facts = TrackFacts(**vars(SongFacts(seconds, 0, seconds, None, None, None)), track=track)
    duration = Fraction(int(24 * seconds * (1 - share)) + 1, 24)  # Rounded up to a frame.
    song = SongAnalysis(facts, *np.zeros((6, 0)))
    (excerpt,) = excerpts_of([TimeRange.lasting(share * seconds, duration)], song, duration)
    assert track.start <= excerpt.source_start < excerpt.source_start + excerpt.duration <= track.end
    assert float(excerpt.source_start - track.start) == pytest.approx(share * seconds, abs=0.002)


def test_each_track_is_ranked_and_cut_to(album, clip, tmp_path):
    ranked = cutscore.suggest(clip, music=album.parent)
    assert sorted((each.path, each.title, each.artist) for each in ranked) == [
        (album, "One", "Band"),
        (album, "Été", "Guest"),
    ]
    plan = cutscore.make(clip, music=album, artist="guest", output=tmp_path / "plan.json")
    assert (plan.music.source, plan.music.title) == (album, "Été")
    assert all(excerpt.source_start >= SECOND_START for excerpt in plan.music.excerpts)
    beats = [marker.frame for marker in markers_of(plan, cutscore.core.quiet)]
    assert np.median(np.diff(beats)) == 12  # At 150 BPM.
    with pytest.raises(cutscore.CutscoreError, match=r"the longest, .*album\.flac, track 2, lasts 6"):
        cutscore.suggest(clip, music=album, length=8)


def test_the_library_follows_an_albums_sheet(album, clip, empty_cache, sql, caplog):
    def listed():
        return sorted((song.path.name, song.title) for song in cutscore.list_library())

    assert cutscore.index(album.parent).added == [album, album]
    assert [round(song.duration) for song in cutscore.list_library()] == [5, 6]
    assert [song.title for song in cutscore.suggest(clip, library=True, artist="guest")] == ["Été"]
    assert cutscore.index(album.parent).unchanged == [album, album]

    (sheet := album.with_suffix(".cue")).write_text(SHEET.replace("One", "Uno") + "TRACK 03 AUDIO\nINDEX 01 09:00:00")
    assert cutscore.index(album.parent).changed == [album, album]
    assert "album.flac, track 3: holds less than 1 s" in caplog.text
    assert listed() == [("album.flac", "Uno"), ("album.flac", "Été")]

    moved = album.parent.rename(album.parent.with_name("moved")) / album.name
    assert (report := cutscore.index(moved.parent)).moved == [moved, moved]
    assert (report.decoded, {song.path for song in cutscore.list_library()}) == (0, {moved})

    (moved.parent / sheet.name).unlink()
    cutscore.index(moved.parent)
    assert listed() == [("album.flac", "Album")]
    (moved.parent / sheet.name).write_text(SHEET)
    cutscore.index(moved.parent)
    assert listed() == [("album.flac", "One"), ("album.flac", "Été")]
    cutscore.prune_library(paths=[moved], forget=True)
    assert sql(empty_cache, "SELECT kind FROM analyses WHERE kind LIKE 'song%'") == []


def test_a_track_is_named_by_its_number_and_chosen_in_the_studio(album, clip, tmp_path):
    ranked = {each.track: each.start for each in cutscore.suggest(clip, music=album)}
    assert ranked[1] < 5 < ranked[2]
    cutter = Cutter(tmp_path, cutscore.core.quiet)
    work = cutter.cut(Work(footage=(chosen(clip, "footage"),), music=(chosen(album, "music"),)))
    for offer in cutter.offers(work):
        assert cutter.cut(work.but(track=offer.track)).plan.music.title == offer.title
    assert sorted(offer.title for offer in cutter.offers(work)) == ["One", "Été"]


def test_a_track_is_picked_and_forgotten_by_itself(album):
    assert [song.title for song in cutscore.pick_songs(album)] == ["One", "Été"]
    cutscore.refuse_songs(album, track=2)
    assert [song.opinion for song in cutscore.clear_taste(album, track=1)] == ["picked"]
    assert [(song.track, song.opinion) for song in cutscore.show_taste()] == [(2, "refused")]
