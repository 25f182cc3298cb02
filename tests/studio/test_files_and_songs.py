"""Clips and songs come and go around a cut."""

import shutil
import wave
from dataclasses import replace

import pytest
from PIL import Image

from cutscore.studio.editing import file_changes, songs as offering
from support.making import scenery


def names(listed):
    return [each["name"] for each in listed]


def test_good_files_are_added_and_a_broken_one_is_named(launch, footage, songs, tmp_path):
    studio, broken = launch(), tmp_path / "torn.mp3"
    broken.write_bytes(b"not a song")
    Image.fromarray(scenery(1, (320, 180))(1)).save(photo := tmp_path / "beach.jpg")
    for role, file, name in (
        ("footage", footage / "clip1.mp4", "beach.mp4"),
        ("footage", photo, None),
        ("music", broken, None),
    ):
        studio.upload(role, file, name)
    studio.upload("footage", broken, "torn.mp4")
    state = studio.attempt("change", do="add")
    assert [warning.split(":")[0] for warning in state["warnings"]] == ["Skipped torn.mp4", "Skipped torn.mp3"]
    listed = [*state["view"]["footage"], *state["view"]["music"]]
    assert [(each["files"], bool(each["fault"])) for each in listed] == [(1, False), (1, False), (0, True), (0, True)]
    clips = studio.get("api/clips").json()
    assert sorted((clip["name"], bool(clip["strip"])) for clip in clips) == [
        ("beach.jpg", True),
        ("beach.mp4", True),
        ("torn.mp4", False),
    ]
    studio.upload("footage", songs[0])
    view = studio.do("add")
    assert (names(view["music"]), len(view["footage"]), len(view["songs"])) == (["torn.mp3", "Walk.wav"], 3, 1)
    assert set(names(studio.do("cut")["cut"]["shots"])) == {"beach.jpg", "beach.mp4"}


def test_new_clips_are_offered_to_the_cut_and_worked_in(launch, footage, songs):
    studio = launch(sorted(footage.iterdir())[:6], music=songs, browse=footage)
    before, (folder,) = studio.shots, studio.get("api/folders").json()["entries"]
    new = [entry["id"] for entry in studio.get(f"api/folders/{folder['id']}").json()["entries"][6:]]
    assert studio.ask("add", footage=new)["text"] == "2 new clips are not in the cut yet."
    assert studio.shots == before
    shots = studio.answer("Work them in")["view"]["cut"]["shots"]
    assert names(shots) == [*names(before), "clip7.mp4", "clip8.mp4"]
    assert (shots[0], studio.plan.shots[-1].source) == (before[0], footage / "clip8.mp4")
    assert not (studio.project / "footage").exists()


def test_the_samples_keep_songs_and_settings(studio, footage, tmp_path, monkeypatch):
    monkeypatch.setattr(file_changes, "sample_clips", lambda _: [footage / "clip1.mp4"])
    before = studio.do("set", settings={"pace": "fast", "length": 6})
    view = studio.do("samples")
    assert (view["music"], view["settings"], names(view["footage"])[1:]) == (
        before["music"],
        before["settings"],
        ["clip1.mp4"],
    )


def test_a_clip_that_the_length_needs_goes_and_the_cut_shortens(launch, footage, song):
    studio = launch(sorted(footage.iterdir())[:3], music=song)
    gone = studio.do("set", settings={"length": 17})["footage"][1]
    state = studio.attempt("change", do="remove", source=gone["id"])
    assert (state["error"], state["view"]["cut"]["frames"]) == (None, 360)
    assert state["warnings"] == ["The footage cannot fill 17 s, so the cut is shorter."]


def test_removing_a_clip_of_a_folder_changes_only_its_shots_and_asks_about_a_held_one(studio):
    first, second, *rest = studio.shots
    studio.do("remove", source=first["clip"])
    assert [shot["id"] for shot in studio.shots[1:]] == [shot["id"] for shot in (second, *rest)]
    assert first["name"] not in names(studio.get("api/clips").json())
    studio.do("pin", shot=second["id"], pinned=True)
    (choice,) = studio.ask("remove", source=second["clip"])["choices"]
    assert (second["name"] in choice["what"], "no longer be among the footage" in choice["why"]) == (True, True)
    assert second["name"] not in names(studio.answer("Give it up")["view"]["cut"]["shots"])


def test_music_is_never_replaced_without_a_question(launch, footage, songs, song):
    studio = launch(footage, music=[songs[0], song])
    walk = next(each for each in studio.settled()["view"]["songs"] if each["title"] == "Walk")
    before = studio.do("song", song=walk["id"])
    question = studio.ask("set", settings={"length": 15})
    labels = ["Make it 0:10 long", "Use “Groove”", "Compose a score", "Leave it as it is"]
    assert ([answer["label"] for answer in question["answers"]], studio.settled()["view"]) == (labels, before)
    view = studio.answer("Groove")["view"]
    assert [(each["title"], each["inUse"], each["isShort"]) for each in view["songs"]] == [
        ("Groove", True, False),
        ("Walk", False, True),
    ]
    studio.ask("song", song=walk["id"])
    assert studio.answer("Make it")["view"]["cut"]["music"]["name"] == "Walk"
    assert studio.do("set", settings={"artist": "the tests"})["cut"]["music"]["name"] == "Walk"


def test_a_song_added_to_a_composed_cut_is_only_offered(studio, song):
    with studio.plan_by_hand() as plan:
        plan["music"] = {"kind": "score", "duration": 10, "mood": "sad", "style": "piano"}
        plan["music"] |= {"key": {"tonic": "C", "mode": "minor"}, "tempo": [{"beat": 0, "bpm": 120}]}
        plan["music"]["parts"] = [{"role": "pad", "program": 0, "notes": []}]
    studio.attempt("history/redo")
    before = studio.plan
    studio.upload("music", song)
    assert (studio.ask("add")["answers"][-1]["label"], studio.plan) == ("Keep the score", before)
    assert studio.answer("Groove")["view"]["cut"]["music"]["kind"] == "song"


def test_every_song_is_offered_and_one_of_the_wrong_energy_is_not_first(launch, footage, songs, tmp_path, monkeypatch):
    (folder := tmp_path / "songs").mkdir()
    for number in range(7):
        shutil.copy(songs[number % 2], folder / f"{number}.wav")
    real = offering.offer_of
    monkeypatch.setattr(offering, "offer_of", lambda *given: replace(real(*given), title=given[1].path.stem))
    monkeypatch.setattr("cutscore.songs.order.objection", lambda wish, pairing: pairing.path.stem != "5")
    titles = [each["title"] for each in launch(footage, music=folder).settled()["view"]["songs"]]
    assert (titles[0], sorted(titles)) == ("5", list("0123456"))


def test_a_song_is_heard_from_the_part_that_will_play_and_its_start_can_be_moved(launch, footage, song, tmp_path):
    studio = launch(footage, music=song)
    (offer,) = studio.do("set", settings={"length": 16})["songs"]
    assert offer["start"] == float(studio.plan.music.excerpts[0].source_start)
    heard = studio.get(f"api/songs/{offer['id']}/audio").content
    assert heard == studio.get(f"api/songs/{offer['id']}/audio", params={"from": offer["start"]}).content
    (tmp_path / "end.wav").write_bytes(studio.get(f"api/songs/{offer['id']}/audio?from=35").content)
    with wave.open(str(tmp_path / "end.wav")) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(offer["seconds"] - 35, abs=0.01)
    outline = studio.get(f"api/songs/{offer['id']}/outline").json()
    assert (len(outline["levels"]), max(outline["levels"]), outline["bars"][2]) == (
        400,
        255,
        pytest.approx(4, abs=0.05),
    )
    studio.do("start", seconds=7.5)
    studio.do("set", settings={"length": 20})
    assert [(each.source_start, each.duration) for each in studio.plan.music.excerpts] == [(7.5, 20)]
    assert "from where you start it" in studio.ask("set", settings={"length": 38})["choices"][0]["why"]
    assert studio.answer("sooner")["view"]["songStart"] is None
