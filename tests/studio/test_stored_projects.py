"""Projects as earlier formats and commits stored them. Every later release must open them: add to these, and edit none.

project-d36fef9 is from 0.1.0 and project-5049006 from 0.2.0. In both, settings were changed, another cut was made, a
shot was pinned and one banned, and a last cut was undone. The plan of 5049006 was also given a title by hand.
"""

import json
import shutil
from pathlib import Path

import pytest

import cutscore
from cutscore.core import TimeRange
from cutscore.core.migrations import migrate_step
from cutscore.studio.keeping.project import Project

EXAMPLES = Path(__file__).parent / "examples"


@pytest.fixture
def copied(tmp_path, footage, songs):
    def copy(name):
        folder = shutil.copytree(EXAMPLES / f"project-{name}", tmp_path / "project").resolve()
        shutil.copytree(footage, folder / "footage")
        shutil.copytree(songs[0].parent, folder / "music")
        return folder

    return copy


def stored_steps(name):
    """Oldest first."""
    return [json.loads(path.read_bytes()) for path in sorted((EXAMPLES / f"project-{name}" / "steps").iterdir())]


def assert_holds(folder, stored, steps=0):
    """Every value of a stored step is in the work, where the present format keeps it. Songs are ranked again."""
    work = Project(folder).work(steps).with_sources(lambda path: path.relative_to(folder))
    read, plan = json.loads(json.dumps(work.model_dump())), stored["plan"]
    moved = (
        {"seed": stored.get("seed"), "title": (plan or {}).get("title", {}).get("text")}
        if stored["version"] < 3
        else {}
    )
    settings = {name: value for name, value in (stored["settings"] | moved).items() if value is not None}
    expected = stored | {"version": 5, "settings": settings, "plan": plan and plan | {"version": 6}}
    assert {name: read[name] for name in expected.keys() - {"seed", "offers", "pins"}} == {
        name: value for name, value in expected.items() if name not in ("seed", "offers", "pins")
    }
    if "pins" in stored:
        pins = [TimeRange(pin["start"], pin["end"], Path(pin["source"])) for pin in stored["pins"]]
        assert [bool(hand.held) for hand in work.hands] == [shot.source_range.overlaps(*pins) for shot, _ in work.shots]
        assert all(pin.overlaps(*(shot.source_range for shot, _ in work.held)) for pin in pins)


@pytest.mark.parametrize("name", [path.name.removeprefix("project-") for path in sorted(EXAMPLES.iterdir())])
def test_every_stored_step_is_read_whole(tmp_path, name):
    folder = shutil.copytree(EXAMPLES / f"project-{name}", tmp_path / "project").resolve()
    steps, project = stored_steps(name), Project(folder)
    if project.can_redo:
        assert_holds(folder, steps.pop(), 1)
    for step in reversed(steps):
        assert_holds(folder, step)
        project.go(-1)
    assert not list(folder.glob("steps/*.damaged"))


@pytest.mark.parametrize("name", ["2", "4", "5"])
def test_a_stored_step_with_digests_knows_its_files(tmp_path, name):
    project = Project(shutil.copytree(EXAMPLES / f"project-{name}", tmp_path / "project").resolve())
    work = project.work()
    for source in work.plan.sources:
        source.parent.mkdir(exist_ok=True)
        source.write_text(source.name)  # No encoder gives the same bytes in every release.
    assert (work.replaced_files(), project.plan_edited_by_hand(work)) == ([], None)
    work.song.write_text("another")
    assert work.replaced_files() == [work.song]


@pytest.mark.parametrize(("name", "title"), [("d36fef9", None), ("5049006", "Été")])
def test_a_released_project_keeps_its_choices_and_history_through_a_new_cut(copied, launch, name, title):
    folder, (*earlier, last, undone) = copied(name), stored_steps(name)
    plan, studio = cutscore.load_plan(folder / "cut.cutscore.json"), launch()
    state = studio.settled()
    assert (state["notices"], studio.plan, len(state["view"]["songs"])) == ([], plan, 2)
    assert_holds(folder, last)
    assert_holds(folder, undone, 1)
    for step in reversed(earlier):
        view = studio.attempt("history/undo")["view"]
        assert len(view["cut"]["shots"] if view["cut"] else ()) == len(step["plan"]["shots"] if step["plan"] else ())
    for _ in earlier:
        view = studio.attempt("history/redo")["view"]
    assert view == state["view"]

    (pinned,), (pin,) = [shot for shot in studio.shots if shot["pinned"]], last["pins"]
    view = studio.do("cut")
    (kept,) = [shot for shot in view["cut"]["shots"] if shot["pinned"]]
    assert (kept["id"], kept["from"], kept["to"]) == (pinned["id"], pin["start"], pin["end"])
    assert (view["settings"], view["bans"]) == (state["view"]["settings"] | {"seed": 2}, state["view"]["bans"])
    assert (studio.plan.music.source, view["cut"]["title"] and view["cut"]["title"]["text"]) == (
        plan.music.source,
        title,
    )
    assert (studio.attempt("history/undo")["notices"], studio.plan) == ([], plan)


def test_a_stored_score_opens(copied, launch):
    copied("1")
    assert launch().attempt("history/redo")["view"]["cut"]["music"]["kind"] == "score"


def test_a_pin_that_no_shot_shows_becomes_a_moment_to_include():
    step = stored_steps("4")[-2]
    step["pins"].append({"source": "away/dog.mp4", "start": 1, "end": 2.5})
    assert migrate_step(step)["settings"]["include"] == ["dog.mp4@1.000-2.500"]


@pytest.mark.parametrize("newer", [{"version": 6}, {"plan": {"version": 7}}])
def test_a_project_from_a_newer_release_is_refused_and_left_alone(copied, launch, newer):
    last = max((copied("1") / "steps").glob("*.json"))
    last.write_text(json.dumps(json.loads(last.read_text()) | newer))
    before = sorted(last.parent.iterdir())
    with pytest.raises(cutscore.CutscoreError, match="from a newer cutscore"):
        launch()
    assert sorted(last.parent.iterdir()) == before
