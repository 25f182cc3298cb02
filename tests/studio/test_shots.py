"""Changing one shot, and what becomes of it in a new cut."""

import io
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

import cutscore
from cutscore.core import TimeRange
from cutscore.edit.revising.captions import lines_of, with_corrections
from cutscore.edit.revising.hands import Correction, new_hands
from cutscore.plan import Caption
from support.making import scenery
from support.plans import plan_of
from support.reading import watch


def facts(shot, names="id clip from to start end"):
    return [shot[name] for name in names.split()]


def beats_of(view):
    return {marker["frame"] for marker in view["cut"]["markers"]}


def other_song(studio):
    return next(song["id"] for song in studio.settled()["view"]["songs"] if not song["inUse"])


def test_a_swap_a_moved_cut_and_a_pinned_trim_hold_through_another_song_and_length(studio):
    studio.do("trim", shot=studio.shots[0]["id"], **{"from": 1.2, "to": 2.9})
    studio.do("pin", shot=studio.shots[0]["id"], pinned=True)
    studio.swap(1, other=1)
    opening, swapped, moved, *_ = studio.do("move", shot=studio.shots[2]["id"], frame=127)["cut"]["shots"]
    for name, fields in ("song", {"song": other_song(studio)}), ("set", {"settings": {"length": 8}}), ("cut", {}):
        view = studio.do(name, **fields)
        shots = view["cut"]["shots"]
        assert [facts(shot) for shot in shots[:2]] == [facts(opening), facts(swapped)]
        assert facts(shots[2], "id clip from start") == facts(moved, "id clip from start")
        assert {shot["start"] for shot in shots[3:]} <= beats_of(view)
    assert view["cut"]["frames"] == 240


def test_a_choice_that_cannot_be_kept_is_named_and_asked_about(studio):
    last = studio.shots[-1]
    before = studio.do("move", shot=last["id"], frame=last["start"] + 4)
    question = studio.ask("set", settings={"length": 4})
    assert [(each["shot"], each["what"][:20]) for each in question["choices"]] == [(last["id"], "The cut that you set")]
    state = studio.answer("Keep it")
    assert (state["view"], state["question"], state["settings"]["length"]) == (before, None, None)
    studio.ask("set", settings={"length": 4})
    cut = studio.answer("Give it up")["view"]["cut"]
    assert (cut["frames"], facts(cut["shots"][-1], "id held")) == (120, [last["id"], ["shot"]])


def test_a_swap_remakes_only_its_own_part_of_the_preview(studio):
    before, offered = studio.settled()["view"]["cut"], studio.others(studio.shots[1])[0]
    after = studio.swap(1)["cut"]
    new = [piece["start"] for piece in after["pieces"] if piece not in before["pieces"]]
    assert after["shots"][1]["start"] == new[0] <= new[-1] < after["shots"][1]["end"]
    assert (after["sound"], facts(after["shots"][1], "clip from")) == (before["sound"], facts(offered, "clip from"))
    assert not offered["isRepeat"]


def test_with_no_footage_to_spare_a_ban_changes_one_shot_and_a_delete_shortens_the_cut(launch, footage, song):
    studio = launch(sorted(footage.iterdir())[:4], music=song)
    studio.do("set", settings={"splice": False})  # To meet the song's ending, a cut may leave a little footage over.
    before = studio.shots
    assert sum(shot["to"] - shot["from"] for shot in before) == 24
    state = studio.attempt("change", do="ban", shot=before[1]["id"])
    assert [facts(shot) for shot in studio.shots if facts(shot) in map(facts, before)] == [
        facts(shot) for shot in (before[0], *before[2:])
    ]
    assert "shown twice" in state["warnings"][0]
    studio.attempt("history/undo")
    view = studio.do("delete", shot=before[1]["id"])
    assert [shot["id"] for shot in studio.shots] == [shot["id"] for shot in (before[0], *before[2:])]
    assert view["cut"]["frames"] == pytest.approx(720 - before[1]["end"] + before[1]["start"], abs=15)
    assert {shot["start"] for shot in studio.shots} <= beats_of(view)
    assert before[1]["name"] not in {shot["name"] for shot in studio.do("cut")["cut"]["shots"]}


def test_shots_are_inserted_reordered_and_deleted_on_beats(studio):
    before, clip = studio.shots, studio.get("api/clips").json()[1]
    for _ in range(2):
        view = studio.do("insert", clip=clip["id"], at=1.5, before=before[1]["id"])
    new, ids = view["cut"]["shots"][1], [shot["id"] for shot in before]
    assert [shot["id"] for shot in studio.shots] == [ids[0], new["id"], *ids[1:]]
    assert (new["clip"], new["from"] < 1.5 < new["to"], facts(studio.shots[-1])) == (
        clip["id"],
        True,
        facts(before[-1]),
    )
    assert studio.get("api/clips").json()[1]["used"][-1] == {"shot": new["id"], "from": new["from"], "to": new["to"]}
    shots = studio.shots
    view = studio.do("reorder", shot=ids[0], before=ids[2])
    assert [facts(shot, "id from to") for shot in studio.shots] == [
        facts(shot, "id from to") for shot in (*shots[1:3], shots[0], *shots[3:])
    ]
    view = studio.do("delete", shot=ids[1])
    assert [shot["id"] for shot in studio.shots] == [new["id"], ids[0], *ids[2:]]
    assert (view["cut"]["frames"], {shot["start"] for shot in studio.shots} <= beats_of(view)) == (300, True)


def test_a_crop_a_speed_and_a_sound_hold_through_another_shape(launch, footage, songs):
    studio = launch(footage / "clip1.mp4", music=songs[0])
    studio.do("set", settings={"length": 2, "title": "Hi", "look": "label"})
    before, shot = studio.plan, studio.shots[0]["id"]
    studio.do("crop", shot=shot, crop={"x": 0.3, "y": 0.6, "zoom": 2})
    studio.do("speed", shot=shot, speed=0.5)
    studio.do("sound", shot=shot, sound=True)
    assert studio.plan.but(shots=()) == before.but(shots=())
    studio.do("set", settings={"aspect": "1:1"})
    (kept,) = studio.do("cut")["cut"]["shots"]
    assert facts(kept, "speed sound held") == [0.5, True, ["crop", "speed", "sound"]]
    assert kept["crop"] == {"x": 0.3, "y": 0.6, "zoom": 2, "width": 9 / 16, "height": 1}
    studio.do("speed", shot=shot, speed=None)
    assert facts(studio.do("sound", shot=shot, sound=None)["cut"]["shots"][0], "speed sound held") == [
        1,
        False,
        ["crop"],
    ]


def test_a_title_a_look_and_dissolves_keep_the_shots(studio):
    before = studio.do("ban", shot=studio.shots[1]["id"])["cut"]
    cut = studio.do("set", settings={"title": "The coast", "look": "elegant", "dissolve": 0.3})["cut"]
    assert list(map(facts, cut["shots"])) == list(map(facts, before["shots"]))
    assert (cut["title"]["text"], studio.plan.look, max(shot["dissolve"] for shot in cut["shots"])) == (
        "The coast",
        "elegant",
        9,
    )
    assert studio.do("set", settings={"title": None, "dissolve": None})["cut"]["pieces"] == before["pieces"]


def test_the_preview_is_the_result(studio, tmp_path):
    with studio.plan_by_hand() as plan:
        plan["shots"] = [plan["shots"][0] | {"source_start": 1, "duration": 1, "speed": 0.5}, plan["shots"][1]]
        plan["shots"][1] |= {"start": 1, "duration": 2, "dissolve": 0.5, "crop": True, "views": [{"x": 0.3, "zoom": 2}]}
        plan |= {"title": {"text": "The coast", "duration": 1}, "look": "bold", "fade_out": 0.5}
        plan["captions"] = [{"text": "Look at that", "start": 1.6, "duration": 0.8}]
    pictures, plan = [], (studio.attempt("history/redo"), studio.plan)[1]
    for piece in studio.settled()["view"]["cut"]["pieces"]:
        (tmp_path / "piece.mp4").write_bytes(studio.get(f"previews/{piece['key']}").content)
        pictures += list(watch(tmp_path / "piece.mp4").pictures)

    def errors(plan):
        cutscore.render(plan, output=tmp_path / "out.mp4", overwrite=True)
        return abs(np.array(pictures, int) - watch(tmp_path / "out.mp4").pictures).mean(axis=(1, 2, 3))

    with_all = errors(plan)
    bare = errors(
        plan.but(title=None, captions=(), fade_out=0, shots=tuple(shot.but(dissolve=0) for shot in plan.shots))
    )
    assert with_all.max() < 4
    assert all(bare[frame] > 1.5 * with_all[frame] for frame in (15, 33, 60, 86))


def test_a_banned_photo_is_gone_whole(launch, songs, tmp_path):
    for seed in range(1, 5):
        Image.fromarray(scenery(seed, (240, 135))(0)).save(tmp_path / f"{seed}.jpg")
    studio = launch(sorted(tmp_path.glob("*.jpg")), music=songs)
    assert [clip["fault"] for clip in studio.settled() and studio.get("api/clips").json()] == [None] * 4
    banned = studio.shots[0]
    piece = studio.do("ban", shot=banned["id"])["cut"]["pieces"][0]
    assert studio.get(f"previews/{piece['key']}").content[4:8] == b"ftyp"
    assert banned["name"] not in [other["name"] for other in studio.others(studio.shots[1])]
    assert "banned" in studio.attempt("change", do="insert", clip=banned["clip"], at=0)["error"]
    studio.do("trim", shot=studio.shots[0]["id"], **{"from": 0, "to": 5.5})
    shots = studio.do("cut")["cut"]["shots"]
    assert (banned["name"] in [shot["name"] for shot in shots], shots[0]["end"]) == (False, 165)
    assert studio.do("unban", ban=None)["bans"] == []


def test_a_clip_has_a_filmstrip_and_any_frame(studio):
    clip = studio.get("api/clips").json()[2]
    strip, frame, last = (
        np.array(Image.open(io.BytesIO(studio.get(path).content)), int)
        for path in (f"previews/{clip['strip']}", *(f"api/clips/{clip['id']}/frame?at={at}" for at in (2, 99)))
    )
    assert strip.shape == (72, 128 * clip["tiles"], 3)
    errors = [abs(frame - scenery(3, (320, 180))(time)).mean() for time in (1.5, 2, 2.5)]
    assert (np.argmin(errors), last.shape) == (1, (180, 320, 3))


def test_a_correction_follows_its_words_and_waits_while_they_are_not_captioned(footage, song):
    plan = plan_of([(footage / "clip1.mp4", 0, 2), (footage / "clip2.mp4", 3, 2)], song)
    hands = list(new_hands(plan.shots))
    corrections = Correction(start=3.2, end=4, text="Right"), Correction(start=4, end=4.5, text="")
    hands[1] = hands[1].but(corrections=corrections)
    assert with_corrections(plan, hands) == plan
    heard = [("Kept", 1, 1), ("Wr", 2.2, 0.4), ("ong", 2.6, 0.4), ("Um", 3, 0.5)]
    plan = plan.but(captions=tuple(Caption(text=text, start=start, duration=seconds) for text, start, seconds in heard))
    lines = lines_of(corrected := with_corrections(plan, hands), hands)
    assert [(line.words.text, line.is_corrected) for line in lines] == [("Kept", False), ("Right", True), ("", True)]
    assert lines[1].shown == TimeRange(Fraction(11, 5), 3)
    assert with_corrections(corrected, hands) == corrected
