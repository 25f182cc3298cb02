import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest

import cutscore
from cutscore.jobs.samples.files import sample_songs
from support.making import scenery, write_clip
from support.reading import ONE_WORKER, invoke


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    """A playlist of the sample songs, since those in a folder are skipped as cutscore's own."""
    folder = tmp_path_factory.mktemp("tunes")
    songs = [Path(shutil.copy(song, folder)) for song in sample_songs()]
    (playlist := songs[0].with_name("tunes.m3u")).write_text("\n".join(song.name for song in songs))
    return playlist


def test_the_calm_sample_song_is_heard_as_calmer_than_the_tense_one(music):
    calm, lively = (cutscore.analyze(music.parent / f"{name}.flac") for name in ("Still Water", "Night Chase"))
    assert calm.arousal < lively.arousal - 0.3


@pytest.mark.parametrize(
    ("speed", "seen", "wanted"), [(0, "hardly any motion", "calm"), (200, "fast motion", "energetic")]
)
def test_the_reason_says_what_the_footage_is_like_and_calls_for(tmp_path, music, speed, seen, wanted):
    clip = write_clip(tmp_path / "clip.mp4", 12, paint=scenery(3, (320, 180), speed), sound=False)
    ranking = cutscore.suggest(clip, music=music, occasion=False)
    assert [entry.score for entry in ranking] == sorted((entry.score for entry in ranking), reverse=True)
    assert all(f"{seen}, and calls for {wanted} music" in entry.reason for entry in ranking)


def test_livelier_footage_favours_livelier_music(tmp_path, music):
    def lead_of_the_lively_song(speed):
        clip = write_clip(tmp_path / f"{speed}.mp4", 12, paint=scenery(3, (320, 180), speed), sound=False)
        scores = {entry.path.stem: entry.score for entry in cutscore.suggest(clip, music=music, occasion=False)}
        return scores["Night Chase"] - scores["Still Water"]

    assert lead_of_the_lively_song(0) < 0 < lead_of_the_lively_song(200)


def test_bright_fast_footage_is_reported_as_happier_and_livelier_than_dark_still_footage(tmp_path, without_detection):
    fast, still = scenery(3, (320, 180), 200), scenery(3, (320, 180), 0)
    bright, dark = (
        cutscore.analyze(write_clip(tmp_path / f"{name}.mp4", 2, paint=paint, sound=False))
        for name, paint in (("bright", fast), ("dark", lambda time: still(time) // 4))
    )
    assert dark.arousal < 0 < bright.arousal
    assert dark.valence < bright.valence


def test_make_takes_the_song_that_suggest_puts_first(tmp_path, footage, music):
    ranking = json.loads(invoke("suggest", footage, "--music", music, "--length", 10, "--top", 2, "--json").stdout)
    plan = cutscore.make(footage, music=music, length=10, output=tmp_path / "plan.json")
    assert (len(ranking), ranking[0]["path"]) == (2, str(plan.music.source))


def test_with_no_length_too_it_plays_the_part_that_suggest_names(tmp_path, short_footage, music):
    first = cutscore.suggest(short_footage, music=music, occasion=False)[0]
    song = cutscore.make(short_footage, music=music, occasion=False, output=tmp_path / "plan.json").music
    assert (song.reason, float(song.excerpts[0].source_start)) == (first.reason, pytest.approx(first.start, abs=0.002))


def test_analyze_reports_and_draws(tmp_path, song):
    sights = [scenery(seed, (320, 180)) for seed in (1, 2, 3)]
    clip = write_clip(
        tmp_path / "edited.mp4", 4, paint=lambda time: sights[np.searchsorted([1.49, 2.69], float(time))](time)
    )
    seen, heard = (
        json.loads(invoke("analyze", file, "--json", "--plot", cwd=tmp_path).stdout) for file in (clip, song)
    )
    assert (seen["cuts"], seen["duration"], seen["width"], seen["height"]) == ([1.5, 2.7], 4, 320, 180)
    assert (heard["tempo"], heard["duration"], heard["sections"][0]) == (120, 40, 0)
    assert heard["downbeats"][:5] == pytest.approx([0, 2, 4, 6, 8], abs=0.02)
    for report, analysis in (seen, cutscore.analyze(clip)), (heard, cutscore.analyze(song)):
        assert (report["valence"], report["arousal"]) == (analysis.valence, analysis.arousal)
    assert {path.name for path in tmp_path.glob("*.png")} == {"edited.analysis.png", "groove.analysis.png"}


def test_the_demo_needs_no_files_and_no_image_text_model(tmp_path, empty_cache):
    smaller = "from cutscore.jobs.samples import scenes; scenes.SIZE, scenes.RATE = (384, 216), 15"
    no_model = "from cutscore.analysis.models import siglip; del siglip.PICTURE_WEIGHTS"
    command = [sys.executable, "-c", f"{smaller}; {no_model}; import cutscore.cli as cli; cli.main()", "demo"]
    result = subprocess.run(command, cwd=tmp_path, env=os.environ | ONE_WORKER, capture_output=True, text=True)
    plan = cutscore.load_plan(tmp_path / "demo.cutscore.json")
    assert (result.returncode, result.stderr, plan.music.kind) == (0, "", "score")
    assert len({shot.source for shot in plan.shots}) >= 5
    with av.open(tmp_path / "demo.mp4") as container:
        assert max(frame.time for frame in container.decode(video=0)) == pytest.approx(20, abs=0.07)
