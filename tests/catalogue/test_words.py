import hashlib
import shutil
import struct
import tomllib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

import cutscore
from cutscore.analysis.models import text
from cutscore.analysis.models.fetching import FetchError, Published
from cutscore.analysis.models.vocabulary import reference, things, things_shown
from cutscore.analysis.sound.song import SongFacts, analyse_song
from cutscore.core import quiet
from cutscore.core.limits import MOST_LYRICS_BYTES
from cutscore.lab.evaluation.words import SET
from cutscore.songs.lyrics.reading import LyricsFiles, sung_lines
from cutscore.songs.lyrics.theme import theme_of
from support.making import groove, write_song

SEA = "Waves roll in on the sandy beach\nThe ocean's café is out of reach"
OFFICE = "The meeting runs till half past four\nThere's paperwork on every floor"
UNTAGGED = SongFacts(10, 0, 10, None, None, None)


@pytest.fixture
def offline(monkeypatch):
    """Only the picture model is to be had. Returns what else was asked for."""
    asked, fetch = [], Published.fetch

    def refuse(published, progress=quiet):
        if published.what == "the picture model":
            return fetch(published)
        asked.append(published)
        raise FetchError("cannot download it")

    monkeypatch.setattr(Published, "fetch", refuse)
    text._loaded.cache_clear()
    return asked


def showing(*shown):
    """Embeddings of views that show these things."""
    return reference().things[[things().index(thing) for thing in shown]]


def scores(clip, **options):
    return {song.path.stem: song.score for song in cutscore.suggest(clip, **options)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("song.txt", SEA.encode()),
        ("Song.TXT", ("[Verse 1]\r\n" + SEA + "  \n\nChorus:\n" + SEA + "\x1a").encode("utf-8-sig")),
        ("song.txt", SEA.replace("'", "\u2019").replace("\n", "\r\n").encode("cp1252")),
        ("song.mp3.txt", SEA.replace("é", "e\u0301").replace("\n", "\r").encode("utf-16")),
        (
            "song.lrc",
            ("[ar:Us]\n[00:01.00][01:01.00]" + SEA.replace("\n", "\n[00:05]<00:05.10>") + "\n[00:09.00]♪").encode(),
        ),
    ],
)
def test_lyrics_read_the_same_however_they_were_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert LyricsFiles().words_of(tmp_path / "song.mp3", replace(UNTAGGED, lyrics=OFFICE)) == (SEA, True)


def test_a_lyrics_file_that_is_too_big_is_named_and_passed_over(tmp_path, caplog):
    (tmp_path / "song.txt").write_text("la " * MOST_LYRICS_BYTES)
    assert LyricsFiles().words_of(tmp_path / "song.mp3", replace(UNTAGGED, lyrics="[Instrumental]")) == ("", False)
    assert "song.txt: is past the limit of 256 kB" in caplog.text


@given(st.lists(st.text(st.characters(exclude_characters="[]<", exclude_categories=["Cs"]), max_size=12), max_size=6))
def test_times_and_repeats_do_not_change_the_lines(lines):
    timed = [f"[01:{second:02}.50]{line}" for second, line in enumerate(lines * 2)]
    assert sung_lines("\n".join(timed)) == sung_lines("\n".join(lines))


@pytest.mark.parametrize("suffix", [".flac", ".opus", ".m4a", ".mp3"])
def test_lyrics_and_genre_are_read_from_tags(tmp_path, suffix):
    song = write_song(tmp_path / f"song{suffix}", groove(120, 2), tags={"lyrics": SEA, "genre": "Folk"})
    if suffix == ".mp3":  # Taggers write a USLT frame, which FFmpeg's own muxer does not.
        bodies = {b"USLT": b"\0eng\0" + SEA.encode("latin-1"), b"TCON": b"\0Folk"}
        frames = b"".join(name + struct.pack(">IH", len(body), 0) + body for name, body in bodies.items())
        sound = write_song(song, groove(120, 2), container_options={"id3v2_version": "0"}).read_bytes()
        song.write_bytes(b"ID3\3\0\0" + struct.pack(">I", len(frames)) + frames + sound)
    facts = analyse_song(song).facts
    assert (facts.lyrics, facts.genre) == (SEA, "Folk")


def test_what_the_footage_shows_lifts_the_song_about_it():
    assert list(things_shown(showing("a beach", "a dog", "a dog"), 2)) == ["a dog", "a beach"]
    embeddings = np.array([text.text_embedding(SEA), text.text_embedding(OFFICE), np.zeros(text.WIDTH)])
    sea, office, wordless = theme_of(showing("a beach"), None).matches(embeddings)
    assert (sea.lift > 0.1, "a beach" in sea.subject, office, wordless) == (True, True, None, None)


@pytest.mark.parametrize("library", [False, True])
def test_about_lifts_its_song_and_leaves_a_wordless_one_alone(music, clip, tmp_path, library):
    write_song(music / "wordless.flac", groove(100, 6))
    source = {"library": True} if library else {"music": music}
    cutscore.index(music)
    by_sound = scores(clip, **source)
    told = scores(clip, **source, about="a day at the beach")  # That steers the sound too.
    worst = min(set(told) - {"wordless"}, key=told.get)
    (music / f"{worst}.txt").write_text(SEA)
    cutscore.index(music, words=library)
    with_words = scores(clip, **source, about="a day at the beach")
    assert (next(iter(with_words)), with_words["wordless"]) == (worst, told["wordless"])
    assert scores(clip, **source, words=False) == by_sound
    song = cutscore.make(clip, **source, about="a day at the beach", output=tmp_path / "plan.json").music
    assert (song.source.stem, 'Its words suit "a day at the beach".' in song.reason) == (worst, True)


def test_words_bring_a_song_onto_the_shortlist(music, clip, monkeypatch):
    cutscore.index(music)
    worst = list(scores(clip, library=True))[-1]
    (music / f"{worst}.lrc").write_text(SEA)
    cutscore.index(music)
    monkeypatch.setattr("cutscore.songs.library.searching._SHORTEST_LIST", 1)
    assert list(scores(clip, library=True, about="a day at the beach")) == [worst]


def test_the_model_is_fetched_only_when_needed_and_being_offline_stops_only_a_call_for_it(music, clip, offline, caplog):
    cutscore.index(music)
    by_sound = scores(clip, music=music, occasion=False)
    assert (set(scores(clip, library=True, occasion=False)), offline) == (set(by_sound), [])
    (music / "slow.txt").write_text(SEA)
    assert (scores(clip, music=music), "Lyrics are left out" in caplog.text) == (by_sound, True)
    with pytest.raises(cutscore.CutscoreError, match="cannot download"):
        scores(clip, music=music, about="the sea")


def test_the_model_labelled_set_is_frozen():
    digest = hashlib.sha256(SET.read_text("utf-8").encode()).hexdigest()
    assert digest == "27f4a812ad1de9acc99836830b0829357daa296414168c764cd0196d172363b3"


def test_where_pictures_say_nothing_words_are_no_better_than_their_control(tmp_path, clip, empty_cache):
    cases = [case for case in tomllib.loads(SET.read_text("utf-8"))["cases"] if case["split"] == "valid"]
    (tmp_path / "footage").mkdir()
    rows = ["file,quadrant,split"]
    for number, case in enumerate(cases * 2):
        shutil.copy2(clip, tmp_path / "footage" / case["clip"])
        write_song(tmp_path / "music_moods" / f"{number}.wav", groove(80 + 3 * number, 2), layout="mono")
        rows.append(f"{number}.wav,{case['mood']},valid")
    (tmp_path / "music_moods" / "index.csv").write_text("\n".join(rows))
    figures = {figure.name: figure.value for figure in cutscore.evaluate("words", tmp_path, split="valid")}
    assert figures["ranking: no song has words"] == figures["ranking: sound alone"] == pytest.approx(0.54, abs=0.15)
    assert figures["ranking: titles and lyrics"] == figures["ranking: another clip's pseudo lyrics"]
