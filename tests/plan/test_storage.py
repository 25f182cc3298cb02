import json
import shutil
from fractions import Fraction
from pathlib import Path
from unittest.mock import ANY

import pytest
from hypothesis import given, settings, strategies as st

import cutscore
from cutscore.core.limits import MOST_PLAN_BYTES
from cutscore.plan.storage import plan_bytes
from support.plans import plan_of
from support.reading import watch

EXAMPLES = Path(__file__).parent / "examples"
"""Plans as each format version stored them. Every later release must open them: add to these, and never edit one."""


@pytest.fixture
def folder(tmp_path, footage, song):
    shutil.copytree(EXAMPLES, folder := tmp_path / "project")
    shutil.copytree(footage, folder / "clips")
    shutil.copytree(song.parent, folder / "music")
    return folder


@pytest.mark.parametrize(("name", "frames"), [("song-1", 90), ("score-1", 180), ("score-5", 180), ("score-6", 180)])
def test_a_stored_example_opens_whole_and_renders(folder, name, frames):
    plan = cutscore.render(stored := folder / f"{name}.cutscore.json", output=folder / "out.mp4")
    expected = json.loads(stored.read_text(encoding="utf-8").replace('"1001/1000"', "1.001"))
    assert json.loads(plan_bytes(plan, folder)) == expected | {
        "version": 6,
        "saved_in": folder.as_posix(),
        "digests": ANY,
    }
    assert len(watch(folder / "out.mp4").times) == frames


@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_stored_example_with_digests_opens_whole_and_knows_its_files(folder, version):
    for name in "clips/clip1.mp4", "clips/clip2.mp4", "music/groove.flac":
        (folder / name).write_text(name)  # No encoder gives the same bytes in every release.
    plan = cutscore.load_plan(stored := folder / f"song-{version}.cutscore.json")
    expected = json.loads(stored.read_bytes()) | {"version": 6, "saved_in": folder.as_posix()}
    assert json.loads(plan_bytes(plan, folder)) == expected
    (folder / "clips" / "clip2.mp4").write_text("another")
    with pytest.raises(cutscore.PlanError, match=r"clip2\.mp4 is not the file"):
        cutscore.load_plan(stored)


def test_a_plan_opens_after_a_move_with_its_media_or_without(folder, tmp_path):
    plan = cutscore.make(folder / "clips", music=folder / "music", length=5, output=folder / "plan.json")
    assert cutscore.load_plan(Path(shutil.copy(folder / "plan.json", tmp_path))) == plan
    moved = folder.rename(tmp_path / "elsewhere")
    assert all(
        source.is_relative_to(moved) and source.exists() for source in cutscore.load_plan(moved / "plan.json").sources
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_plan_as_an_editor_saves_it(folder, encoding):
    text = (clean := folder / "song-1.cutscore.json").read_text(encoding="utf-8")
    (folder / "saved.json").write_bytes(text.replace("\n", " \r\n").replace("  ", "\t").encode(encoding))
    assert cutscore.load_plan(folder / "saved.json") == cutscore.load_plan(clean)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"steady"', '"stedy"', "shot 2, stedy: is not a field"),
        ('"duration": 2.002', '"duration": "2,002"', "shot 2, duration: must be a number"),
        ('"duration": 2.002', '"duration": -1', "shot 2, duration: must not be negative"),
        ('"duration": 2.002', '"duration": NaN', "shot 2, duration: must be a number"),
        ('"duration": 2.002', '"duration": 7', "shot 2, duration: runs to 7.33333 s"),
        ('"1/3"', "60", "shot 2, source_start"),
        ('"1/3"', '"1/0"', "shot 2, source_start"),
        ('"start": 1.001', '"start": 2', "shot 2, start: is 2"),
        ("clip2", "clip22", "shot 2, source: .*clip22.mp4"),
        ("groove", "gone", "music, source"),
        ("35.94", "39.9", "music, excerpt 2, duration"),
        ('"saved_in"', '"digests": [], "saved_in"', "digests: must be"),
        ('"width": 180', '"width": 100000', "picture, width"),
        ('"version": 1', '"version": 7', "from a newer cutscore"),
        ('"version": 1,', "", "version: is missing"),
        ('"sound": true,', '"sound": true, "sound": false,', "`sound` is given twice"),
        ('"faces"}', '"faces" 1}', "not valid JSON at line 13"),
        ('"It fits."', "[" * 100_000, "not a plan"),
        ('"It fits."', " " * MOST_PLAN_BYTES, "past the limit"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_named_with_its_place(folder, old, new, message):
    path = folder / "song-1.cutscore.json"
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(cutscore.PlanError, match=rf"song-1\.cutscore\.json: .*{message}"):
        cutscore.render(path, output=folder / "out.mp4")
    assert not list(folder.glob("*out*")) + list(folder.glob(".*"))


names = st.text(st.characters(exclude_characters="/\0", exclude_categories=["Cs"]), min_size=1, max_size=20)
times = st.fractions(Fraction(1, 30), 1000, max_denominator=90000)
fields = st.fixed_dictionaries({}, optional={"why": st.text(), "exposure": st.floats(-4, 4), "dissolve": times})


@settings(max_examples=150)
@given(st.lists(st.tuples(names, times, times, fields), min_size=1, max_size=6))
def test_any_plan_survives_saving_and_loading(tmp_path, song, shots):
    plan = plan_of([(tmp_path / f"{name}.mp4", *rest) for name, *rest in shots], song)
    (tmp_path / "plan.json").write_bytes(plan_bytes(plan, tmp_path))
    assert cutscore.load_plan(tmp_path / "plan.json") == plan


def test_a_plan_is_loaded_by_its_name_as_text(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert cutscore.load_plan("song-1.cutscore.json").music.source == folder / "music" / "groove.flac"


def test_a_plan_opens_as_people_leave_it(folder):
    plan = cutscore.load_plan(path := folder / "song-1.cutscore.json")
    text = path.read_text("utf-8").replace('"faces"}', '"faces",} /* Mine */').replace('"version": 1', '"version": "1"')
    path.write_text("```json\n" + text.replace('"song"', '"Song "') + "```", "utf-16")
    assert cutscore.load_plan(path) == plan
