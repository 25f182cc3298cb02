"""Each format is read back by OpenTimelineIO, or, for FCPXML, by the timing rules of its specification."""

import json
import os
import re
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlparse
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image

import cutscore
from cutscore.plan.storage import plan_bytes
from support.otio import ask_otio
from support.reading import hear, invoke, watch

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)
SUFFIXES = [".otio", ".xml", ".edl", ".fcpxml"]
# A rate, a camera's first timecode, and that label's frame, worked out apart from the code.
CAMERAS = [
    (FILM, "01:00:00:00", 3600 * 24),
    (Fraction(25), "10:20:30:12", 37230 * 25 + 12),
    (NTSC, "01:00:58:00", 3658 * 30),
    (NTSC, "01:00:58;00", 107_892 + 58 * 30),
    (Fraction(60), "00:59:59:50", 3599 * 60 + 50),
]
SCORE = {
    "kind": "score",
    "duration": 3,
    "mood": "calm",
    "style": "piano",
    "key": {"tonic": "C", "mode": "major"},
    "tempo": [{"beat": 0, "bpm": 120}],
    "sections": [{"beat": 0, "name": "A"}],
    "parts": [{"role": "melody", "program": 0, "notes": [[beat, 1, 60 + beat, 90] for beat in range(6)]}],
}


class Read(NamedTuple):
    """`source` is seconds from timecode zero; `start` and `frames` are frames of the timeline."""

    path: Path
    source: float
    start: float
    frames: float


def path_of(url):
    return Path(os.fsdecode(unquote_to_bytes(urlparse(url).path)))


def read_back(path, rate):
    """The pictures, the music, and the frames that are marked."""
    if path.suffix == ".fcpxml":
        return read_fcpxml(path, rate)
    timeline = ask_otio("timeline", path, float(rate))

    def clips(tracks):
        return [Read(path_of(url), *times) for track in tracks for url, *times in track["clips"]]

    marked = timeline["marked"]
    if path.suffix == ".edl":  # The adapter skips drop-frame locators.
        marked = [
            ask_otio("frame", label, float(rate)) for label in re.findall(r"(?m)^\* LOC: (\S+)", path.read_text())
        ]
    if path.suffix == ".otio":  # No field is missing or unknown.
        assert ask_otio("rewritten", path) == json.loads(path.read_bytes())
    return clips(timeline["video"]), clips(timeline["audio"][: 1 if path.suffix == ".edl" else None]), marked


def seconds(element, name):
    time = Fraction(element.get(name).removesuffix("s"))
    assert time.denominator < 2**32
    return time


def read_fcpxml(path, rate):
    root = ElementTree.parse(path).getroot()
    resources, sequence = {each.get("id"): each for each in root.find("resources")}, root.find(".//sequence")
    assert seconds(resources[sequence.get("format")], "frameDuration") == 1 / Fraction(rate)
    # In the order of the DTD.
    order = ["note", "conform-rate", "adjust-conform", "adjust-transform", "adjust-volume", "asset-clip", "marker"]

    def read(clip, offset):
        asset, start, duration = resources[clip.get("ref")], seconds(clip, "start"), seconds(clip, "duration")
        assert [child.tag for child in clip] == sorted((child.tag for child in clip), key=order.index)
        assert clip.tag == "video" or 0 <= start - seconds(asset, "start") <= seconds(asset, "duration") - duration
        return Read(path_of(asset.find("media-rep").get("src")), float(start), offset * rate, duration * rate)

    spine = [clip for clip in sequence.find("spine") if clip.tag != "transition"]
    assert sum(seconds(clip, "duration") for clip in spine) == seconds(sequence, "duration")
    # A child's offset counts on its parent's own clock.
    music = {clip: seconds(clip, "offset") - seconds(spine[0], "start") for clip in spine[0].findall("asset-clip")}
    marked = [
        (offset + seconds(marker, "start") - seconds(clip, "start")) * rate
        for clip, offset in music.items()
        for marker in clip.findall("marker")
    ]
    return [read(clip, seconds(clip, "offset")) for clip in spine], [read(*each) for each in music.items()], marked


def written(plan, path):
    cutscore.render(plan, output=path, overwrite=True)
    return read_back(path, plan.picture.rate)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(("rate", "label", "origin"), CAMERAS)
def test_a_timeline_matches_its_plan_to_the_frame(camera, plan_of, song, tmp_path, suffix, rate, label, origin):
    coded, plain = camera(rate, label), camera(rate)
    plan = plan_of(rate, [(coded, 7 / rate, 61), (plain, 0, 1), (coded, 50 / rate, 43), (plain, 33 / rate, 37)])
    pictures, music, marked = written(plan, tmp_path / f"cut{suffix}")
    assert [(clip.path, round(clip.source * rate, 3), clip.start, clip.frames) for clip in pictures] == [
        (coded, origin + 7, 0, 61),
        (plain, 0, 61, 1),
        (coded, origin + 50, 62, 43),
        (plain, 33, 105, 37),
    ]
    assert music == [(song, pytest.approx(2, abs=0.5 / rate), 0, 142)]
    beats = [float(beat * rate / 2) for beat in range(1, 20) if beat * rate / 2 < 140]  # The song is at 120 BPM.
    assert [frame for frame in marked if 3 < frame < 140] == pytest.approx(beats, abs=0.5 + 0.03 * rate)


@settings(max_examples=12)
@given(st.sampled_from(CAMERAS), st.lists(st.tuples(st.integers(0, 40), st.integers(100, 2000)), min_size=1))
def test_cuts_between_frames_never_drift(camera, plan_of, tmp_path, setting, shots):
    rate, label, origin = setting
    plan = plan_of(rate, [(camera(rate, label), first / rate, rate * ms / 1000) for first, ms in shots[:15]])
    cuts = [int(rate * ms / 1000 + Fraction(1, 2)) for ms in accumulate((ms for _, ms in shots[:15]), initial=0)]
    for suffix in SUFFIXES:
        pictures, _, _ = written(plan, tmp_path / f"cut{suffix}")
        assert [*(clip.start for clip in pictures), pictures[-1].start + pictures[-1].frames] == cuts
        assert [round(clip.source * rate) - origin for clip in pictures] == [first for first, _ in shots[:15]]


def test_a_timeline_opens_each_shot_on_the_frame_that_the_video_shows(footage, plan_of, tmp_path):
    shots = [(footage / "clip1.mp4", Fraction(ms, 1000), 5) for ms in (0, 1010, 2021, 3333)]
    plan = plan_of(30, shots, picture={"width": 320, "height": 180, "rate": 30})
    cutscore.render(plan, output=tmp_path / "cut.mp4")
    shown = [number for _, number in watch(tmp_path / "cut.mp4").codes[::5]]
    assert [round(clip.source * 30) for clip in written(plan, tmp_path / "cut.otio")[0]] == shown


@pytest.mark.parametrize("suffix", [".otio", ".fcpxml", ".xml"])
@pytest.mark.parametrize("rate", [FILM, Fraction(25), NTSC, Fraction(60)])
def test_clips_of_mixed_rates_keep_their_own_timecode(camera, plan_of, tmp_path, suffix, rate):
    plan = plan_of(rate, [(camera(own, label), 31 / own, 29) for own, label, _ in CAMERAS])
    pictures, _, _ = written(plan, tmp_path / f"cut{suffix}")
    assert [(clip.start, clip.frames) for clip in pictures] == [(29 * place, 29) for place in range(len(CAMERAS))]
    for clip, (own, _, origin) in zip(pictures, CAMERAS, strict=True):
        frame = round(clip.source * own, 4) - origin
        if suffix == ".xml" and own > rate:  # It counts in the timeline's frames, which here are the longer.
            assert abs(frame - 31) <= own / rate / 2
        else:
            assert (int(frame) if suffix == ".xml" else frame) == 31


def test_an_edl_relabels_other_rates_and_says_so(camera, plan_of, tmp_path, caplog):
    shots = [(camera(NTSC, "01:00:58;00"), 60 / NTSC, 30), (camera(25, "10:20:30:12"), Fraction(8, 25), 30)]
    pictures, _, _ = written(plan_of(NTSC, shots), tmp_path / "cut.edl")
    assert [(clip.start, clip.frames) for clip in pictures] == [(0, 30), (30, 30)]
    lines = [line for line in (tmp_path / "cut.edl").read_text().splitlines() if re.match(r"FCM|00[12]|\* SOU", line)]
    assert lines == [
        "FCM: DROP FRAME",
        "001  10058D00 V     C        01:01:00;02 01:01:01;02 00:00:00;00 00:00:01;00",
        "FCM: NON-DROP FRAME",
        "002  10203012 V     C        10:20:30:24 10:20:31:24 00:00:01;00 00:00:02;00",
        "* SOURCE STARTS AT 10:20:30:20 AT 25 FPS",
    ]
    assert "clip of another rate" in caplog.text


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_dissolve_covers_the_same_frames(camera, plan_of, tmp_path, suffix):
    first, second = camera(25), camera(25, "10:20:30:12")
    plan = plan_of(25, [(first, 0, 40), (second, 1, 40, {"dissolve": "2/5"}), (first, 2, 20)])
    pictures, _, _ = written(plan, path := tmp_path / f"cut{suffix}")
    if suffix == ".fcpxml":
        dissolve = ElementTree.parse(path).find(".//transition")
        covered = seconds(dissolve, "offset") * 25, seconds(dissolve, "duration") * 25
    else:
        (covered,) = map(tuple, ask_otio("timeline", path, 25)["video"][0]["dissolves"])
    assert covered == (40, 10)
    # Wherever the format puts the edit, the same frame of each clip lies at each frame of the timeline.
    assert [round(clip.source * 25 - clip.start) for clip in pictures] == [0, CAMERAS[1][2] + 25 - 40, 50 - 80]
    assert [clip.path for clip in pictures] == [first, second, first]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_spliced_song_stays_in_step(camera, plan_of, song, tmp_path, suffix):
    excerpts = [
        {"source_start": 4, "start": 0, "duration": 1.98, "fade_out": 0.04},
        {"source_start": 35.94, "start": 1.94, "duration": 1.06, "fade_in": 0.04, "fade_out": 0.3},
    ]
    plan = plan_of(25, [(camera(25), 0, 75)], music={"source": song, "excerpts": excerpts})
    _, music, marked = written(plan, tmp_path / f"cut{suffix}")
    assert [clip.source - clip.start / 25 for clip in music] == pytest.approx([4, 34])
    assert music[0].frames >= music[1].start
    assert music[1].start + music[1].frames == 75
    assert [frame for frame in marked if 3 < frame < 72] == pytest.approx([12.5, 25, 37.5, 50, 62.5], abs=1.1)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_score_is_written_beside_its_timeline(camera, plan_of, tmp_path, suffix):
    _, (music,), marked = written(plan_of(60, [(camera(60), 0, 180)], music=SCORE), tmp_path / f"cut{suffix}")
    assert music == (tmp_path / f"cut{suffix}.wav", 0, 0, 180)
    assert len(hear(music.path)) == 3 * 48000
    assert hear(music.path).std() > 0.02
    assert marked == [0, 30, 60, 90, 120, 150]


def test_a_sound_file_in_the_way_is_kept(camera, plan_of, tmp_path):
    (tmp_path / "cut.otio.wav").write_text("mine")
    with pytest.raises(cutscore.CutscoreError, match=r"cut\.otio\.wav: already exists"):
        cutscore.render(plan_of(60, [(camera(60), 0, 180)], music=SCORE), output=tmp_path / "cut.otio")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("cut.otio.wav", "mine")]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_odd_names_and_photos_are_linked(camera, plan_of, tmp_path, suffix):
    odd = tmp_path / os.fsdecode('<b>&"海 100%#\n002  X V C\x01'.encode() + b"\xff.mov")
    odd.write_bytes(camera(25).read_bytes())
    Image.new("RGB", (90, 120), "teal").save(photo := tmp_path / "bl.jpg")
    plan = plan_of(25, [(odd, 0, 20, {"why": "]]> <i>\x00"}), (photo, 0, 30, {"crop": True})])
    pictures, _, _ = written(plan, tmp_path / f"a <cut> & more{suffix}")
    assert [(clip.path, clip.frames) for clip in pictures] == [(odd, 20), (photo, 30)]


@pytest.mark.parametrize(
    ("suffix", "lost", "kept"),
    [
        (".otio", ["crops", "fades"], ["own sound"]),
        (".xml", [], ["crops", "fades", "own sound"]),
        (".fcpxml", [], ["crops", "fades", "own sound"]),
        (".edl", ["crops", "fades", "own sound"], []),
    ],
)
def test_what_a_format_cannot_carry_is_said(camera, plan_of, song, tmp_path, caplog, suffix, lost, kept):
    music = {"source": song, "excerpts": [{"source_start": 0, "start": 0, "duration": 2, "fade_out": 1}]}
    shots = [(camera(25), 0, 25), (camera(25), 2, 25, {"crop": True, "steady": True, "sound": True})]
    picture = {"width": 36, "height": 36, "rate": 25}
    plan = plan_of(25, shots, music=music, title={"text": "Hello"}, picture=picture)
    _, sounds, _ = written(plan, path := tmp_path / f"cut{suffix}")
    assert all(name in caplog.text for name in ["title", "steadying", "blurred fill", *lost])
    assert not any(name in caplog.text for name in ["exposure", *kept])
    if suffix in (".otio", ".xml"):
        assert sounds[-1] == (camera(25), 2, 25, 25)
    root = ElementTree.parse(path) if "xml" in suffix else None
    if suffix == ".xml":
        assert [scale.text for scale in root.iterfind(".//parameter[name='Scale']/value")] == ["56.25", "100.0"]
        assert [(key[0].text, key[1].text) for key in root.iterfind(".//keyframe")][:2] == [("25", "1"), ("50", "0")]
    if suffix == ".fcpxml":
        assert [clip.get("srcEnable") for clip in root.find(".//spine")] == ["video", "all"]
        assert (root.find(".//adjust-conform").get("type"), root.find(".//fadeOut").get("duration")) == ("fill", "1s")


@pytest.mark.parametrize(("zoom", "percent", "scale"), [(0.8, "80.0", "0.8 0.8"), (0.2, "56.25", "0.5625 0.5625")])
def test_a_wider_view_is_as_large_as_in_the_video(camera, plan_of, tmp_path, caplog, zoom, percent, scale):
    shots = [(camera(25), 0, 25, {"crop": True, "views": [{"zoom": zoom}]})]
    plan = plan_of(25, shots, picture={"width": 36, "height": 36, "rate": 25})
    for name in "cut.xml", "cut.fcpxml":
        written(plan, tmp_path / name)
    assert ElementTree.parse(tmp_path / "cut.xml").findtext(".//parameter[name='Scale']/value") == percent
    assert ElementTree.parse(tmp_path / "cut.fcpxml").find(".//adjust-transform").get("scale") == scale
    assert "blurred fill" in caplog.text


@pytest.mark.parametrize(
    ("suffix", "rate", "shots", "frames", "message"),
    [
        (".xml", Fraction(25, 2), 1, 10, "cannot count 12.5 frames a second"),
        (".edl", 120, 1, 10, "60 frames a second"),
        (".edl", 30, 1000, 1, "at most 999 clips"),
        (".otio", 25, 12, 100, "past the end of"),
    ],
)
def test_what_cannot_be_written_is_refused(camera, plan_of, tmp_path, suffix, rate, shots, frames, message):
    with pytest.raises(cutscore.PlanError, match=message):
        cutscore.render(plan_of(rate, [(camera(25), 0, frames)] * shots), output=tmp_path / f"cut{suffix}")
    assert not list(tmp_path.iterdir())


def test_the_command_writes_a_timeline_and_warns_on_stderr(camera, plan_of, tmp_path):
    plan = plan_of(25, [(camera(25), 0, 75, {"steady": True})], music=SCORE)
    (tmp_path / "cut.json").write_bytes(plan_bytes(plan, tmp_path))
    result = invoke("render", "cut.json", "-o", "cut.XML", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "cut.XML does not carry steadying.\n")
    assert "cut.XML.wav" in result.stdout
    linked = [path_of(url.text) for url in ElementTree.parse(tmp_path / "cut.XML").iter("pathurl")]
    assert linked == [camera(25), tmp_path / "cut.XML.wav"]
