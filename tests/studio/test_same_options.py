"""The command, the Python call, a batch and the studio's server take the same options, with the same result."""

import csv
import inspect
import os
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import click
import pytest

import cutscore
from cutscore.cli import app
from cutscore.core import TimeRange, quiet
from cutscore.edit.footage.reading import read_footage
from cutscore.jobs.batch_list import read_rows
from cutscore.media.discovery import FOOTAGE, find
from cutscore.request import EditOptions, MakeRequest
from cutscore.studio.keeping.work import shares_frames
from support.making import write_clip
from support.reading import run

OPTIONS = set(MakeRequest.model_fields)
FOR_A_SONG = {
    "length": "0:09",
    "seed": "3",
    "pace": "1,5",
    "aspect": "7:4",
    "include": "clip2.mp4@1-3",
    "exclude": "clip3.mp4",
    "dissolve": "0.2",
    "title": "Hello, sea",
    "tempo": "100-140",
    "artist": "the tests",
    "any_order": True,
    "keep_sound": True,
    "splice": False,
    "words": False,
}
FOR_A_SCORE = {"length": "6", "mood": "Sad", "style": "band", "seed": "1", "keep_speech": True}


def arguments_for(options):
    flags = {name: name.replace("_", "-") for name in options}
    spelt = {True: "--{0}", False: "--no-{0}"}
    return [spelt.get(value, "--{0}={1}").format(flags[name], value) for name, value in options.items()]


def ranges_shown(plan):
    """What each shot shows, with what it runs on for under a dissolve."""
    run_ons = [*(shot.dissolve for shot in plan.shots[1:]), 0]
    return [
        shot.but(duration=shot.duration + more).source_range for shot, more in zip(plan.shots, run_ons, strict=True)
    ]


def with_footage(launch, folder, settings):
    """A studio whose very first cut has these settings, which spares it composing a score for nothing."""
    studio = launch(browse=folder)
    studio.do("set", settings=settings)
    studio.do("add", footage=[studio.get("api/folders").json()["entries"][-1]["id"]])
    studio.do("cut")
    return studio


def write_list(path, cells):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([cells, [{True: "yes", False: "no"}.get(cell, cell) for cell in cells.values()]])
    return path


def test_every_way_in_knows_every_option(tmp_path, launch):
    command = app.commands["make"]
    context = click.Context(command, **app.context_settings)  # Click keeps the help option of the first context.
    assert {each.name for each in command.get_params(context) if each.expose_value} - {"json"} == OPTIONS
    assert set(inspect.signature(cutscore.make).parameters) - {"progress"} == OPTIONS
    assert set(read_rows(write_list(tmp_path / "list.csv", dict.fromkeys(OPTIONS, "x")))[0].cells) == OPTIONS
    (studio := launch()).settled()
    offered = studio.get("api/choices").json()["options"]
    assert {each["name"] for each in offered} == OPTIONS - {"footage", "music"}
    assert not [each for each in offered if re.search("--|`|repeats", each["label"] + each["help"])]
    for name in OPTIONS:  # No option takes this, so each is refused for its value and not for its name.
        refusal = studio.post("api/change", json={"do": "set", "settings": {name: {"no": "value"}}})
        assert (refusal.status_code, "is not an option" in refusal.json()["error"]) == (422, False)
    refusal = studio.post("api/change", json={"do": "set", "settings": {"colour": "red"}})
    assert refusal.json()["error"].endswith("Colour is not an option")


@pytest.mark.parametrize("options", [FOR_A_SONG, FOR_A_SCORE], ids=["song", "score"])
def test_every_way_in_gives_the_same_plan(tmp_path, footage, song, launch, options):
    music = {"music": song} if options is FOR_A_SONG else {}
    plan = cutscore.make(footage, output=tmp_path / "python.json", **music, **options)
    assert run("make", footage, "-o", tmp_path / "command.json", *arguments_for(music | options)).returncode == 0
    cells = {"footage": footage, "output": "batch.json"} | music | options
    assert [result.error for result in cutscore.batch(write_list(tmp_path / "list.csv", cells))] == [None]
    studio = launch(footage, **music) if music else with_footage(launch, footage, options)
    studio.do("set", settings=options)
    assert [studio.plan, *(cutscore.load_plan(tmp_path / f"{way}.json") for way in ("command", "batch"))] == [plan] * 3


EVERY_WAY_IN = """
import sys
from pathlib import Path
import cutscore
from cutscore.cli import app
from cutscore.request.jobs import StudioRequest
from cutscore.studio.launch import serving
from support.studio import Studio

footage, song = sys.argv[1:]
options = {"length": "4", "title": "hi", "shout": True}
cutscore.make(footage, music=song, output="python.json", **options)
cutscore.batch("list.csv")
with serving(StudioRequest(footage=footage, music=song, project=".")) as address, Studio(address, Path()) as studio:
    assert "shout" in [option["name"] for option in studio.get("api/choices").json()["options"]]
    studio.do("set", settings=options)
app(["make", footage, "--music", song, "-o", "command.json", "--length=4", "--title=hi", "--shout"])
"""


def test_a_new_option_needs_only_its_declaration_and_its_use(tmp_path, footage, song):
    source = shutil.copytree(Path(cutscore.__file__).parent, tmp_path / "source" / "cutscore")
    for file, old, new in [
        ("request/make.py", "    keep_speech: bool", '    shout: bool = switch("In capitals.")\n    keep_speech: bool'),
        ("edit/plans.py", "text=options.title,", "text=options.title.upper() if options.shout else options.title,"),
    ]:
        (source / file).write_text((source / file).read_text("utf-8").replace(old, new), "utf-8")
    cells = {"footage": footage, "output": "batch.json", "music": song, "length": "4", "title": "hi", "shout": True}
    write_list(tmp_path / "list.csv", cells)
    paths = {"PYTHONPATH": os.pathsep.join(map(os.fspath, [source.parent, Path(__file__).parents[1]]))}
    subprocess.run(
        [sys.executable, "-c", EVERY_WAY_IN, footage, song], cwd=tmp_path, env=os.environ | paths, check=True
    )
    ways = "python", "command", "batch", "cut.cutscore"
    assert [cutscore.load_plan(tmp_path / f"{way}.json").title.text for way in ways] == ["HI"] * 4


def test_the_page_cannot_name_a_path(launch, footage):
    (studio := launch()).settled()
    names = ["font", "soundfont", "matcher", "output", "include", "exclude", "music", "footage", "like"]
    paths = str(footage / "clip1.mp4"), "../clip1.mp4", "..", "~", "*"
    for name, path in [*product(names, paths), *product(["show", "avoid"], ["../a.jpg", str(footage / "a.jpg")])]:
        settings = {name: path, "title": "Hi"}
        answer = studio.post("api/change", json={"do": "set", "settings": settings})
        kept = studio.settled()["view"]["settings"].get(name)
        assert kept is None or (name, path, answer.status_code) in [("output", "~", 200), ("output", "*", 200)]
        studio.do("set", settings={name: None})


def test_the_studio_exports_as_its_settings_say(launch, footage, song):
    studio = launch(footage, music=song)
    studio.do("set", settings={"length": 4})
    plan = studio.plan
    studio.do("set", settings={"output": "trip.mp4", "variants": 2, "storyboard": True, "overwrite": True})
    for _ in range(2):
        state = studio.attempt("export/edl")
    assert (studio.plan, state["error"]) == (plan, None)
    assert sorted(state["exported"]) == ["trip-2.edl", "trip-2.storyboard.png", "trip.edl", "trip.storyboard.png"]


def test_the_studio_offers_the_librarys_songs(launch, songs, empty_cache, tmp_path):
    cutscore.index(songs)
    folder = write_clip(tmp_path / "trip" / "clip.mp4", 4).parent
    studio = with_footage(launch, folder, {"library": True, "length": 4, "words": False})
    view = studio.settled()["view"]
    assert (len(view["songs"]), studio.plan.music.source in songs) == (len(songs), True)


def test_a_batch_finds_what_it_excludes_from_its_own_folder(tmp_path, footage, song):
    shutil.copytree(footage, tmp_path / "trip")
    names = ["trip/clip1.mp4", "clip2.mp4", "clip[34].mp4", "trip/**/clip5.mp4"]
    rows = f"footage,output,length{',exclude' * 4},variants\ntrip,out.json,12,{','.join(names)},2"
    (tmp_path / "list.csv").write_text(rows)
    assert [result.error for result in cutscore.batch(tmp_path / "list.csv", music=song)] == [None]
    shown = {
        shot.source.stem for name in ("out", "out-2") for shot in cutscore.load_plan(tmp_path / f"{name}.json").shots
    }
    assert shown == {"clip6", "clip7", "clip8"}


def test_a_batch_excludes_a_clip_by_name_though_its_own_folder_has_such_a_file(tmp_path, footage, song):
    write_clip(tmp_path / "clip1.mp4", 3, seed=40)
    cells = {"footage": footage, "output": "out.json", "exclude": "clip1.mp4", "library": False}
    assert [result.song for result in cutscore.batch(write_list(tmp_path / "list.csv", cells), music=song)] == [song]
    assert "clip1" not in {shot.source.stem for shot in cutscore.load_plan(tmp_path / "out.json").shots}


def test_no_swap_runs_on_into_what_is_excluded(launch, footage, song):
    studio, bans = launch(footage, music=song), [TimeRange(3.5, 6, clip) for clip in sorted(footage.iterdir())]
    studio.do("set", settings={"length": 8, "dissolve": 1, "exclude": [f"{ban.source.name}@3.5-6" for ban in bans]})
    for place in range(len(studio.plan.shots) - 1):
        for other in -1, -2:
            studio.swap(place, other)
            assert not any(shares_frames(ban, ranges_shown(studio.plan)) for ban in bans)


def test_settings_and_marks_that_cannot_both_hold_are_refused(launch, footage, song):
    studio = launch(footage, music=song)
    view = studio.do("set", settings={"length": 6, "include": "clip1.mp4@1-3", "compose": "no"})
    assert (view["settings"]["compose"], view["cut"]["shots"][0]["name"]) == (False, "clip1.mp4")
    state = studio.attempt("change", do="ban", shot=studio.shots[0]["id"])
    assert ("both included and excluded" in state["error"], state["view"]) == (True, view)
    studio.do("set", settings={"include": None})
    studio.do("ban", shot=studio.shots[0]["id"])
    assert "keep to bans" in studio.attempt("change", do="set", settings={"editor": "paper"})["error"]


def test_a_clip_that_a_setting_names_can_be_removed(launch, footage, song):
    studio = launch(sorted(footage.iterdir()), music=song)
    view = studio.do("set", settings={"length": 6, "exclude": "clip1.mp4"})
    assert len(studio.do("remove", source=view["footage"][0]["id"])["footage"]) == 7
    assert studio.do("cut")["cut"]["frames"] == 180


def test_a_pin_that_starts_on_a_cut_stays_in_the_take_after_it(footage):
    story = read_footage(find([footage], FOOTAGE), EditOptions(), quiet).story
    (pin,) = story.ranges_of([TimeRange(cut := Fraction(62, 15), 6, story.paths[0])])
    assert (pin.start, pin.overlaps(TimeRange(0, float(cut), 0))) == (float(cut), False)


def test_none_stands_for_an_options_default():
    assert MakeRequest.read(dict.fromkeys(OPTIONS) | {"footage": "a"}) == MakeRequest.read({"footage": "a"})
