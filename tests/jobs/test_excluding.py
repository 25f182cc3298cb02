"""What a user excludes never appears, and a command that could mean two things is refused."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import cutscore
from cutscore.analysis.footage.watching import analyse_clip
from cutscore.cli import app
from cutscore.edit.footage import exclusions
from cutscore.edit.footage.exclusions import whole_file
from support.making import as_frame, fixed_camera, scenery, write_clip
from support.reading import invoke

SIZE = 320, 180


@pytest.fixture
def trip(tmp_path, monkeypatch, footage, song):
    """The working folder holds `trip`, with two private clips and one that is not, and `more`, `songs` and `albums`."""
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["trip/beach", "trip/private1", "trip/private2", "more/private3", "more/hill"], 1):
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy2(footage / f"clip{seed}.mp4", f"{name}.mp4")
    for name in "songs/a.flac", "songs/b.flac", "albums/x/a.flac", "albums/y/a.flac":
        Path(name).parent.mkdir(exist_ok=True, parents=True)
        Path(name).symlink_to(song)
    Image.new("RGB", (500, 500)).save("albums/y/cover.jpg")
    return Path("trip")


@pytest.fixture
def shots(song):
    def shots(footage, **options):
        return cutscore.make(footage, music=song, output="plan.json", overwrite=True, **options).shots

    return shots


def names(shots):
    return {shot.source.name for shot in shots}


def live_photo(folder, seconds=2.5, speed=30):
    scene = scenery(11, SIZE, speed)
    write_clip(folder / "IMG_1.MOV", seconds, paint=scene)
    Image.fromarray(scene(1)).resize((640, 360)).save(folder / "IMG_1.JPG")


def test_a_pattern_that_the_shell_expanded_is_refused(trip):
    result = invoke("make", trip, "--exclude", *sorted(trip.glob("private*")), "--music", "songs", "-o", "plan.json")
    assert (result.returncode, os.path.exists("plan.json")) == (2, False)
    assert "private2.mp4: follows `--exclude" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "make --exclude trip/private1.mp4 trip/private2.mp4 trip",
        "make --exclude trip/private1.mp4 trip/private2.mp4",
        "make trip --exclude trip/private1.mp4 more/private3.mp4",
        "make trip --exclude=trip/private1.mp4 trip/private2.mp4",
        "make trip/beach.mp4 --exclude trip more",
        "make trip --exclude private1.mp4@1-2 private2.mp4@1-2",
        "make trip --include trip/private1.mp4 trip/private2.mp4",
        "make trip --music songs/a.flac songs/b.flac",
        "make --music albums/x albums/y trip",
        "make trip --music albums/y/a.flac albums/y/cover.jpg",
        "suggest trip --music songs/a.flac songs/b.flac",
        "studio trip --music songs/a.flac songs/b.flac",
    ],
)
def test_a_path_that_may_belong_to_the_option_before_it_is_refused(trip, monkeypatch, line):
    monkeypatch.setattr(cutscore, "studio", lambda *_, **__: None)
    error = CliRunner().invoke(app, line.split()).exception
    assert (type(error), "would be taken for footage" in str(error)) == (cutscore.UsageError, True)


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("--music songs trip", "trip"),
        ("--music songs trip more", "trip more"),
        ("trip --music songs/a.flac more/hill.mp4", "trip more/hill.mp4"),
        ("--exclude trip/private1.mp4 trip more", "trip more"),
        ("--exclude more/private3.mp4 trip more", "trip more"),
        ("--exclude private1.mp4 trip", "trip"),
        ("--exclude trip/private*.mp4 trip", "trip"),
        ("--include trip/beach.mp4@2 trip/beach.mp4 more", "trip/beach.mp4 more"),
        ("more --exclude more/private3.mp4 --length 5 trip/beach.mp4", "more trip/beach.mp4"),
        ("more --exclude more/private3.mp4 -- trip/beach.mp4", "more trip/beach.mp4"),
    ],
)
def test_footage_may_follow_an_option_where_that_is_clear(trip, monkeypatch, line, paths):
    def make(footage, **_):
        raise LookupError(list(footage))

    monkeypatch.setattr(cutscore, "make", make)
    assert CliRunner().invoke(app, ["make", *line.split()]).exception.args == (paths.split(),)


@pytest.mark.parametrize("pattern", ["trip/private*.mp4", "PRIVATE?.mp4", "**/private[12].*"])
def test_a_pattern_that_no_shell_expanded_excludes_all_that_fit(trip, shots, pattern):
    assert names(shots(trip, exclude=pattern)) == {"beach.mp4"}


def test_a_pattern_that_fits_nothing_is_refused(trip, shots):
    with pytest.raises(cutscore.CutscoreError, match="is not among"):
        shots(trip, exclude="trip/privte*.mp4")


@pytest.mark.parametrize("excluded", ["more/private3.mp4", "more"])
@pytest.mark.parametrize("copy", [os.link, shutil.copyfile, lambda old, new: Path(new).symlink_to(Path(old).resolve())])
def test_a_link_or_copy_of_an_excluded_file_is_left_out(trip, shots, copy, excluded):
    copy("more/private3.mp4", "trip/other.mp4")
    assert names(shots(trip, exclude=excluded)) == {"beach.mp4", "private1.mp4", "private2.mp4"}


def test_an_excluded_folder_takes_what_its_links_lead_to(trip, shots):
    (trip / "no").mkdir()
    (trip / "no" / "link.mp4").symlink_to("../private1.mp4")
    assert names(shots(trip, exclude=trip / "no")) == {"beach.mp4", "private2.mp4"}


def test_a_clip_takes_its_proxy_even_if_both_are_named(trip, shots, caplog):
    write_clip(trip / "Proxy" / "private1.mp4", 6, seed=2, store=lambda picture: as_frame(picture[::2, ::2] // 2))
    assert names(shots(sorted(trip.rglob("*.mp4")), exclude="trip/private1.mp4")) == {"beach.mp4", "private2.mp4"}
    assert "it shows what is excluded" in caplog.text


@pytest.mark.parametrize("excluded", ["private1.mp4", "same.mp4"])
def test_an_excluded_stretch_is_not_taken_from_a_copy(trip, shots, excluded):
    shutil.copy(trip / "private1.mp4", trip / "same.mp4")
    starts = [
        shot.source_start
        for shot in shots(trip, exclude=f"{excluded}@0-4")
        if shot.source.name in ("private1.mp4", "same.mp4")
    ]
    assert min(starts) >= 4


def test_an_excluded_excerpt_is_not_taken_from_the_whole_clip(trip, shots):
    scene = scenery(12, SIZE)
    write_clip(trip / "whole.mp4", 14, paint=scene)
    write_clip(trip / "excerpt.mp4", 4, paint=lambda time: scene(time + 6))
    used = [shot for shot in shots(trip, exclude="excerpt.mp4") if shot.source.name == "whole.mp4"]
    assert used
    assert all(shot.source_start >= 10 or shot.source_start + shot.duration <= 6 for shot in used)
    assert "excerpt.mp4" not in names(shots(trip, exclude="whole.mp4"))


@pytest.mark.parametrize(("half", "seconds"), [("IMG_1.JPG", 2.5), ("IMG_1.MOV", 2.5), ("IMG_1.MOV", 0.7)])
def test_either_half_of_a_live_photo_takes_the_other(trip, shots, half, seconds):
    live_photo(trip, seconds)
    for footage in trip, sorted(trip.iterdir()):
        assert names(shots(footage, exclude=trip / half)) == {"beach.mp4", "private1.mp4", "private2.mp4"}


def test_including_one_half_and_excluding_the_other_is_refused(trip, shots):
    live_photo(trip)
    with pytest.raises(cutscore.CutscoreError, match=r"IMG_1\.MOV: is included, but shows the same as"):
        shots(trip, include="IMG_1.MOV", exclude="IMG_1.JPG")


@pytest.mark.parametrize("name", ["private*", "PRIV*", "private", "trip/private", "private/*"])
@pytest.mark.parametrize("footage_named", ["../trip", "../trip/*", "../trip/**/*.mp4"])
def test_a_folder_in_the_footage_is_excluded_by_name_from_anywhere(trip, shots, monkeypatch, name, footage_named):
    (trip / "private" / "day").mkdir(parents=True)
    (trip / "private2.mp4").rename(trip / "private" / "day" / "a.mp4")
    monkeypatch.chdir("more")
    Path("private").mkdir()
    used = names(shots(sorted(Path().glob(footage_named)), exclude=name))
    assert used - {"private1.mp4"} == {"beach.mp4"}


def test_a_pattern_fits_folders_below_the_footage_and_none_above(trip, shots):
    Path("private trips/2026").mkdir(parents=True)
    trip.rename("private trips/2026/trip")
    os.chdir("private trips/2026")
    assert names(shots(trip, exclude="private*")) == {"beach.mp4"}
    Path("all").mkdir()
    trip.rename("all/private")
    with pytest.raises(cutscore.CutscoreError, match="every clip is excluded"):
        shots("all", exclude="private*")


def test_a_name_that_two_folders_share_is_refused(trip, shots):
    for day in "12":
        (trip / day / "no").mkdir(parents=True)
        (trip / f"private{day}.mp4").rename(trip / day / "no" / "a.mp4")
    with pytest.raises(cutscore.CutscoreError, match="2 folders have this name"):
        shots(trip, exclude="no")
    assert names(shots(trip, exclude="**/no")) == {"beach.mp4"}


@pytest.mark.parametrize("half", ["IMG_1.JPG", "IMG_1_HEVC.MOV"])
@pytest.mark.parametrize("speed", [30, 400])
def test_the_halves_of_a_live_photo_go_together_whatever_their_names(trip, shots, half, speed):
    live_photo(trip, speed=speed)
    (trip / "IMG_1.MOV").rename(trip / "IMG_1_HEVC.MOV")
    write_clip(trip / "short.mp4", 2.5, seed=8)
    assert names(shots(trip, exclude=half)) == {"beach.mp4", "private1.mp4", "private2.mp4", "short.mp4"}


def test_excluding_our_own_result_keeps_the_clips_that_it_was_cut_from(trip, shots, song, caplog):
    cutscore.make(trip, music=song, output=trip / "first.mp4")
    assert names(shots(trip, exclude=trip / "first.mp4")) == {"beach.mp4", "private1.mp4", "private2.mp4"}
    assert "Left out" not in caplog.text


def test_a_take_from_a_fixed_camera_takes_its_copy_and_no_other_take(trip, shots, caplog):
    for take in 0, 1:
        write_clip(trip / f"take{take}.mp4", 6, paint=fixed_camera(take))
    scene, coarse = fixed_camera(0), {"g": "17", "qp": "34"}
    write_clip(trip / "sent.mp4", 5.8, rate=15, paint=lambda time: scene(time + 0.2)[::2, ::2], options=coarse)
    assert "take1.mp4" in names(shots(trip, exclude="take0.mp4", include="take1.mp4"))
    assert [message.split(": ")[0] for message in caplog.messages] == [f"Left out {trip.absolute() / 'sent.mp4'}"]


def test_a_copy_that_is_skimmed_at_other_moments_is_left_out(trip, shots):
    view = fixed_camera(0)

    def scene(time):  # Only the copy has a keyframe in the flash.
        return 255 - view(time) if 6.6 < time < 7 else view(time)

    write_clip(trip / "secret.mp4", 12, paint=scene, options={"g": "60"})
    write_clip(trip / "sent.mp4", 12, paint=scene, options={"g": "100"})
    assert names(shots(trip, exclude="secret.mp4")) == {"beach.mp4", "private1.mp4", "private2.mp4"}


@pytest.fixture
def proxy(trip):
    return write_clip(trip / "Proxy" / "private1.mp4", 6, seed=2, store=lambda picture: as_frame(picture[::2, ::2]))


@pytest.mark.parametrize("name", ["trip/Proxy", "Proxy", "prox*"])
def test_excluding_a_folder_of_proxies_keeps_their_originals(trip, shots, proxy, name):
    used = {shot.source for shot in shots([trip, proxy], exclude=name)}
    assert used == set(trip.absolute().glob("*.mp4"))


def test_a_folder_named_as_for_proxies_still_takes_full_copies(trip, shots):
    (trip / "misc").mkdir()
    shutil.copy(trip / "private1.mp4", trip / "misc")
    assert names(shots(trip, exclude="trip/misc")) == {"beach.mp4", "private2.mp4"}


def test_excluding_a_proxy_without_its_original_is_refused(trip, shots, proxy):
    with pytest.raises(cutscore.UsageError, match=r"is a proxy of .*private1\.mp4; exclude that original"):
        shots(trip, exclude=proxy)
    assert names(shots(trip, exclude=[proxy, trip / "private1.mp4"])) == {"beach.mp4", "private2.mp4"}


def test_only_files_with_a_like_subject_are_compared_with_an_excluded_one(footage, monkeypatch):
    clip, rng, compared = analyse_clip(footage / "clip1.mp4"), np.random.default_rng(0), []
    subjects = [replace(clip, content=rng.normal(size=clip.content.shape)) for _ in range(30)]
    clips = {Path(f"{side}{number}.mp4"): each for side in "ab" for number, each in enumerate(subjects)}
    monkeypatch.setattr(exclusions, "is_part_of", lambda *pair: not compared.append(pair))
    copies = exclusions.copies_of([whole_file(Path(f"a{number}.mp4")) for number in range(30)], clips)
    assert copies == {whole_file(Path(f"b{number}.mp4")): Path(f"a{number}.mp4") for number in range(30)}
    assert len(compared) == 30
