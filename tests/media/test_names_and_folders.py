import json
import shutil
import socket

import av
import pytest
from PIL import Image

import cutscore
from support.making import as_frame, scenery, write_clip
from support.plans import plan_of
from support.reading import run, watch

NAMES = [
    "été 海辺 🎬.mp4",
    'it\'s "x" [1];a=b,c:d.MP4',
    "100%d %s.mp4",
    "-i.mp4",
    "concat:a|b.mp4",
    "~tilde.mp4",
    "caf\udce9.mp4",
]


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_any_name_serves_for_input_and_output(tmp_path, monkeypatch, footage, song, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(footage / "clip1.mp4", name)
    cutscore.make(name, music=song, length=2, output=f"{name}.mp4", storyboard=True)
    assert cutscore.load_plan(tmp_path / f"{name}.cutscore.json").shots[0].source == tmp_path / name
    assert len(watch(tmp_path / f"{name}.mp4").codes) == 60


def test_a_name_survives_a_plain_locale(tmp_path, short_song):
    clip, options = write_clip(tmp_path / NAMES[0], 2), ["--music", short_song, "-o", tmp_path / "plan.json", "--json"]
    result = run("make", clip, *options, environment={"LC_ALL": "C"})
    assert [shot["source"] for shot in json.loads(result.stdout)["shots"]] == [str(clip)]


def test_a_camera_card_gives_only_its_footage(tmp_path, song):
    card = tmp_path / "card"
    write_clip(card / "CLIP" / "C0001.MP4", 3, seed=1)
    write_clip(card / "DCIM" / "GH010001.MP4", 3, seed=2)
    small = write_clip(card / "SUB" / "C0001S03.MP4", 3, seed=3, size=(160, 90))
    for name in "DCIM/GL010001.LRV", "DCIM/._GH010001.MP4", ".Trashes/old.mp4":
        (card / name).parent.mkdir(exist_ok=True)
        shutil.copy(small, card / name)
    write_clip(card / "DCIM" / "GH010001_proxy.mp4", 3, seed=2, store=lambda picture: as_frame(picture[::2, ::2]))
    (card / "THMBNL").mkdir()
    Image.new("RGB", (1280, 720), "teal").save(card / "THMBNL" / "C0001T01.JPG")
    (card / "CLIP" / "C0001M01.XML").write_text("<x/>")
    (card / "DCIM" / "loop").symlink_to(card)
    plan = cutscore.make(card, music=song, output=tmp_path / "plan.json")
    assert [shot.source.name for shot in plan.shots] == ["C0001.MP4", "GH010001.MP4"]


def test_our_own_results_are_not_footage(tmp_path, footage, song):
    shutil.copy(footage / "clip1.mp4", tmp_path)
    for name in "first.mp4", "second.mp4", "second.mp4":
        plan = cutscore.make(tmp_path, music=song, output=tmp_path / name, storyboard=True, overwrite=True)
        assert {shot.source.name for shot in plan.shots} == {"clip1.mp4"}


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv"])
def test_the_place_of_shooting_does_not_reach_the_output(tmp_path, song, without_composing, suffix):
    place = {"location": "+48.8584+002.2945/", "com.apple.quicktime.location.ISO6709": "+48.8584+002.2945/"}
    clip = write_clip(tmp_path / "clip.mov", 2, tags=place, container_options={"movflags": "use_metadata_tags"})
    assert b"48.8584" in clip.read_bytes()
    cutscore.make(clip, music=song, output=tmp_path / f"made{suffix}")
    cutscore.compose(clip, output=tmp_path / f"scored{suffix}", mood="calm")
    for output in tmp_path / f"made{suffix}", tmp_path / f"scored{suffix}":
        with av.open(output) as container:
            assert not any("location" in name.lower() for name in container.metadata)
        assert b"48.8584" not in output.read_bytes()


def test_no_file_can_open_the_network(tmp_path, footage, song):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/clip.mp4"
        lures = {
            "stream.mp4": f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{address}\n#EXT-X-ENDLIST\n",
            "joined.mov": f"ffconcat version 1.0\nfile '{address}'\n",
            "radio.m3u": address,
        }
        for name, text in lures.items():
            (lure := tmp_path / name).write_text(text)
            for clip, music in (lure, song), (footage / "clip1.mp4", lure):
                with pytest.raises(cutscore.CutscoreError, match=name):
                    cutscore.make(clip, music=music, output=tmp_path / "out.mp4")
        with pytest.raises(cutscore.PlanError, match="shot 1, source"):
            cutscore.render(plan_of([(address, 0, 1)], song), output=tmp_path / "out.mp4")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_photo_named_as_a_video_goes_only_if_that_video_stands_for_it(tmp_path, song):
    for seed, (name, seconds) in enumerate({"live": 2, "blink": 0.7, "unrelated": 5}.items()):
        write_clip(tmp_path / "roll" / f"{name}.mov", seconds, paint=scenery(seed, (320, 180)))
        picture = scenery(seed if name == "live" else 10 + seed, (320, 180))(0.5)
        Image.fromarray(picture).resize((640, 360)).save(tmp_path / "roll" / f"{name}.jpg")
    plan = cutscore.make(tmp_path / "roll", music=song, output=tmp_path / "plan.json")
    assert {shot.source.name for shot in plan.shots} == {"live.mov", "blink.jpg", "unrelated.jpg", "unrelated.mov"}
