"""Tags that are not UTF-8 lose their bad bytes, and harm nothing."""

import json

import pytest

import cutscore
from cutscore.analysis.sound.song import analyse_song
from cutscore.media.references import picture_reference
from support.making import groove, write_clip, write_song
from support.reading import invoke

NAMES = "title", "artist", "genre", "lyrics", "comment", "timecode", "date", "QQQ"


def spoiled(path):
    assert b"QQQ" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"QQQ", b"\xe9\xed\xa0"))
    return path


@pytest.fixture
def spoiled_song(tmp_path):
    return spoiled(write_song(tmp_path / "music" / "song.flac", groove(120, 12), tags=dict.fromkeys(NAMES, "cafQQQ")))


def test_a_songs_tags_reach_the_library_and_json(spoiled_song, short_footage, empty_cache):
    facts = analyse_song(spoiled_song).facts
    assert (facts.title, facts.artist, facts.genre, facts.lyrics) == ("caf",) * 4
    result = invoke("suggest", short_footage[0], "--music", spoiled_song.parent, "--json")
    assert result.returncode == 0, result.stderr
    assert '"caf"' in json.dumps(json.loads(result.stdout))


def test_a_clips_tags_harm_no_video_plan_or_timecode(spoiled_song, tmp_path):
    tags = dict.fromkeys(NAMES, "cafQQQ")
    clip = spoiled(write_clip(tmp_path / "clip.mkv", 2, tags=tags, setup=lambda stream: stream.metadata.update(tags)))
    plan = cutscore.make(clip, music=spoiled_song, output=tmp_path / "out.mp4")
    assert b"caf" not in (tmp_path / "out.mp4").read_bytes()[:2000]
    assert cutscore.Plan.model_validate_json(plan.model_dump_json()) == plan
    assert picture_reference(clip, plan.picture.rate).timecode.frame == 0
