"""`find`, `--show` and `--avoid`, on drawings that the real image-text model knows."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

import cutscore
from cutscore.analysis.footage.embeddings import frame_picture, instant
from cutscore.analysis.footage.queries import detected_classes
from cutscore.analysis.models.detector import PERSON
from cutscore.core import quiet
from cutscore.edit.footage.reading import read_footage
from cutscore.media import discovery
from cutscore.request import FootageOptions
from support.drawings import chessboard, rainbow
from support.making import write_clip
from support.reading import invoke


def places(moments):
    return sorted((moment.path.name, round(moment.start), round(moment.end)) for moment in moments)


def shown(plan):
    """What each shot shows."""
    ranges = {
        "rainbow": [("a.mp4", 0, 6), ("c.mp4", 4, 7)],
        "chessboard": [("b.mp4", 0, 6)],
        "smiley": [("c.mp4", 0, 4)],
    }
    return {
        thing
        for shot in plan.shots
        for thing, own in ranges.items()
        for name, start, end in own
        if shot.source.name == name and shot.source_start < end - 0.01 and shot.source_range.end > start + 0.01
    }


def test_moments_end_at_cuts_and_come_best_first(drawn):
    moments = cutscore.find("a rainbow", drawn)
    assert places(moments) == [("a.mp4", 0, 6), ("c.mp4", 4, 7)]
    assert 1 >= moments[0].score >= moments[1].score > 0.9
    assert cutscore.find("a rainbow", drawn, top=1) == moments[:1]
    assert places(cutscore.find("smiley face", drawn)) == [("c.mp4", 0, 4)]


@pytest.mark.parametrize("typed", ["Rainbow", "  the  rainbow. ", "my\N{NO-BREAK SPACE}RAINBOW!", "ｒａｉｎｂｏｗ"])  # noqa: RUF001
def test_a_phrase_is_read_as_people_type_it(drawn, typed):
    assert cutscore.find(typed, drawn) == cutscore.find("rainbow", drawn)


def test_the_word_for_a_kind_finds_its_members(drawn):
    assert places(cutscore.find("the weather", drawn)) == places(cutscore.find("rainbow", drawn))


@pytest.mark.parametrize("text", ["an elephant", "animals", "the", "</s>"])
def test_nothing_is_an_answer(drawn, text):
    assert cutscore.find(text, drawn) == []


def test_people_are_also_sought_by_the_detector(tmp_path, empty_cache):
    stages, clip = set(), write_clip(tmp_path / "rainbow.mp4", 2, paint=rainbow, sound=False)
    assert cutscore.find("people", clip, progress=lambda stage, *_: stages.add(stage)) == []
    assert "Looking for subjects" in stages


def test_the_command_prints_json_and_draws_a_sheet(drawn, tmp_path):
    (moment,) = json.loads(invoke("find", "a chessboard", drawn, "--json", "--sheet", tmp_path / "sheet.png").stdout)
    assert moment == {"path": str(drawn / "b.mp4"), "start": 0, "end": 6, "score": pytest.approx(1, abs=0.05)}
    pixels = np.array(Image.open(tmp_path / "sheet.png").convert("RGB")).astype(int)
    assert (abs(pixels - (70, 40, 20)).max(axis=2) < 12).sum() > 15_000
    with pytest.raises(cutscore.CutscoreError, match="already exists"):
        cutscore.find("a chessboard", drawn, sheet=tmp_path / "sheet.png")


def test_a_picture_finds_more_like_it_and_photos_are_found(drawn, tmp_path):
    Image.fromarray(chessboard(2)[20:, 40:]).resize((840, 480)).save(photo := tmp_path / "Like this.JPG")
    assert places(cutscore.find(str(photo), drawn)) == [("b.mp4", 0, 6)]
    assert places(cutscore.find("chessboard", [photo, drawn / "a.mp4"])) == [(photo.name, 0, 5)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "some words"),
        ("?!", "some words"),
        ("x" * 201, "at most 200"),
        ("a.webp", "JPEG"),
        ("gone.png", "gone.png"),
    ],
)
def test_what_cannot_be_sought_is_refused(drawn, text, fault):
    with pytest.raises(cutscore.CutscoreError, match=fault):
        cutscore.find(text, drawn)


def test_a_view_is_embedded_once_and_a_changed_file_again(tmp_path, drawn):
    def embedded():
        steps = []
        moments = cutscore.find("rainbow", tmp_path, progress=lambda *step: steps.append(step))
        return len(moments), max((total for stage, _, total in steps if stage.startswith("Recognising")), default=0)

    write_clip(tmp_path / "still.mp4", 12, paint=lambda _: rainbow(1), sound=False)
    (tmp_path / "torn.mp4").write_bytes(b"not a video")
    assert [embedded(), embedded()] == [(1, 1), (1, 0)]
    shutil.copy(drawn / "b.mp4", tmp_path / "still.mp4")
    assert embedded()[0] == 0


@pytest.mark.parametrize(
    ("options", "things"),
    [
        ({"show": "a rainbow"}, {"rainbow"}),
        ({"show": ["chessboard", "a smiley face"], "length": 9}, {"chessboard", "smiley"}),
        ({"avoid": "rainbows", "length": 9, "dissolve": 0.3}, {"chessboard", "smiley"}),
        ({"show": "chessboard", "include": "a.mp4@1-3", "length": 7}, {"chessboard", "rainbow"}),
    ],
)
def test_only_what_is_wanted_or_included_is_shown(drawn, song, tmp_path, options, things):
    assert shown(cutscore.make(drawn, music=song, output=tmp_path / "plan.json", **options)) == things


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"show": ["rainbow", "an elephant"]}, '--show "an elephant": nothing in the footage shows that'),
        ({"show": "chessboard", "length": 20}, 'more than the 6.00 s of footage that is left by --show "chessboard"'),
        ({"show": "rainbow", "avoid": "rainbow"}, "all of it is ruled out"),
        ({"show": "chessboard", "exclude": "b.mp4@0-3"}, "only 3.0 s of footage"),
    ],
)
def test_too_little_to_show_is_said_and_nothing_is_written(drawn, song, tmp_path, options, fault):
    with pytest.raises(cutscore.CutscoreError, match=fault):
        cutscore.make(drawn, music=song, output=tmp_path / "out.mp4", **options)
    assert not any(tmp_path.iterdir())


def test_a_batch_finds_a_picture_beside_its_list(drawn, song, tmp_path):
    Image.fromarray(chessboard(2)).save(tmp_path / "like.png")
    (tmp_path / "list.csv").write_text(f"footage,output,show,show\n{drawn},out.json,like.png,smiley face\n")
    (result,) = cutscore.batch(tmp_path / "list.csv", music=song)
    assert shown(cutscore.load_plan(result.output)) == {"chessboard", "smiley"}


def test_a_damaged_stretch_stops_no_search(tmp_path, song):
    options = {"preset": "ultrafast", "x265-params": "log-level=none:keyint=30"}
    faststart = {"movflags": "+faststart"}
    clip = write_clip(tmp_path / "a.mp4", 8, codec="libx265", options=options, container_options=faststart, sound=False)
    data = clip.read_bytes()
    clip.write_bytes(data[: len(data) * 6 // 10].ljust(len(data), b"\0"))
    assert frame_picture(instant(clip, 6)).std() > 10
    assert cutscore.find("an elephant", tmp_path) == []


@pytest.mark.parametrize("phrase", ["man", "women", "faces", "children", "people"])
def test_avoiding_any_kind_of_person_avoids_all(phrase):
    assert detected_classes(phrase, thorough=True) == {PERSON}
    assert bool(detected_classes(phrase, thorough=False)) == (phrase == "people")


def test_a_pinned_clip_stays_though_it_is_unwanted(drawn):
    files, options = discovery.find([drawn], discovery.FOOTAGE), FootageOptions.read({"show": "chessboard"})
    assert read_footage(files, options, quiet, [drawn / "a.mp4"]).story.paths == [drawn / "a.mp4", drawn / "b.mp4"]
