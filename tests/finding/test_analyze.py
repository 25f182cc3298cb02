"""What `analyze` reports of a clip's scenes and speech."""

import json

import pytest
from PIL import Image

from support.drawings import rainbow, smiley
from support.making import write_clip
from support.reading import invoke
from support.speaking import talking


def test_scenes_and_sentences_are_reported_and_drawn(tmp_path, without_detection):
    sound, [(start, end)] = talking({2.0: "Look at the beautiful rainbow over there."}, 7)
    clip = write_clip(
        tmp_path / "clip.mp4", 7, paint=lambda time: rainbow(time) if time < 3 else smiley(time), sound=sound
    )
    report = json.loads(invoke("analyze", clip, "--json", "-o", tmp_path / "chart.png").stdout)
    scenes = [(scene["start"], scene["end"], scene["things"][0]) for scene in report["scenes"]]
    assert scenes == [(0, 3, "a rainbow"), (3, 7, "a face")]
    (sentence,) = report["sentences"]
    assert (sentence["start"], sentence["end"]) == pytest.approx((start, end), abs=0.15)
    assert "beautiful" in sentence["text"]
    assert all(start - 0.2 < word["start"] < word["end"] < end + 0.2 for word in sentence["words"])
    assert (0xB7, 0xCF, 0xEC) in {colour for _, colour in Image.open(tmp_path / "chart.png").getcolors(2**16)}
