"""What is done to the picture, judged by the written file."""

from fractions import Fraction
from itertools import product

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

import cutscore
from cutscore.media.colour import BT2020, HLG, STANDARD, Colour
from cutscore.media.filters import filtered
from cutscore.media.pictures import Turn, turned
from cutscore.media.planes import Planes, frame_of, planes_of
from cutscore.rendering.effects import exposed
from support.making import as_frame, marked, scenery, write_clip
from support.plans import plan_of, rendered, unfaded
from support.reading import watch

SIZE = 320, 180


@pytest.mark.parametrize(("aspect", "size"), [("9:16", (180, 320)), ("1:1", (180, 180))])
@pytest.mark.parametrize("path", [lambda time: 270 + 4 * time, lambda time: 50 + 25 * time], ids=["right", "crossing"])
def test_a_crop_keeps_an_off_centre_subject_in_frame(tmp_path, song, aspect, size, path):
    ground = scenery(4, SIZE, speed=0)(0).mean(axis=2, keepdims=True).repeat(3, axis=2).astype(np.uint8)

    def paint(time):
        return cv2.circle(
            ground.copy(), (round(path(time)), 90 + round(20 * np.sin(3 * float(time)))), 16, (250, 20, 20), -1
        )

    cutscore.make(
        write_clip(tmp_path / "ball.mp4", 6, paint=paint), music=song, aspect=aspect, output=tmp_path / "out.mp4"
    )
    watched = unfaded(tmp_path / "out.mp4")
    red = ((watched.pictures[..., 0] > 200) & (watched.pictures[..., 1] < 70)).sum(axis=(1, 2))
    assert watched.size == size
    assert red.min() > 0.8 * np.pi * (16 * size[1] / 180) ** 2


def test_a_little_shake_is_stabilised(tmp_path, song):
    rng, scene = np.random.default_rng(0), scenery(6, SIZE, speed=0)
    clip = write_clip(tmp_path / "hand.mp4", 4, paint=lambda time: np.roll(scene(0), rng.integers(-2, 3, 2), (0, 1)))
    plan = cutscore.make(clip, music=song, output=tmp_path / "out.mp4")

    def restlessness(watched):
        return abs(np.diff(watched.pictures[:, 20:-20, 20:-20].astype(np.int16), axis=0)).mean()

    assert plan.shots[0].steady
    assert restlessness(unfaded(tmp_path / "out.mp4")) < restlessness(watch(clip)) / 2


def test_exposure_is_evened_out_between_neighbours(tmp_path, song):
    scene = scenery(8, SIZE)
    clips = [
        write_clip(
            tmp_path / f"{number}.mp4",
            3,
            paint=lambda time, gain=gain, skip=20 * number: (scene(time + skip) * gain).astype(np.uint8),
        )
        for number, gain in enumerate([1, 0.55])
    ]
    cutscore.make(clips, music=song, output=tmp_path / "out.mp4")
    pictures, (before, after) = unfaded(tmp_path / "out.mp4").pictures, (watch(clip).pictures.mean() for clip in clips)
    assert abs(pictures[:60].mean() - pictures[-60:].mean()) < 0.6 * (before - after)


def test_a_photo_drifts_among_the_clips(tmp_path, footage, song):
    Image.fromarray(scenery(9, (960, 540))(0)).save(photo := tmp_path / "view.png")
    plan = cutscore.make([footage / "clip1.mp4", photo], music=song, output=tmp_path / "out.mp4")
    pictures = unfaded(tmp_path / "out.mp4").pictures[plan.cut_frames[-2] :].astype(int)
    assert plan.shots[-1].source == photo
    assert abs(pictures[1] - pictures[0]).mean() < 1.5 < abs(pictures[-1] - pictures[0]).mean()


def test_a_phones_heic_photo_is_shown_upright(tmp_path, song, without_recognition):
    stored, exif = Image.fromarray(np.rot90(marked(scenery(1, (480, 640))(0), 0.5))), Image.Exif()
    exif[0x0112] = 6
    pillow_heif.from_pillow(stored).save(photo := tmp_path / "IMG_1.HEIC", exif=exif.tobytes())
    watched = rendered(plan_of([(photo, 0, 0.3)], song, size=(120, 160)), tmp_path)
    assert cutscore.analyze(photo).height == 640
    assert watched.band() == pytest.approx((252, 0, 0), abs=12)


def test_a_dissolve_passes_evenly_from_one_shot_to_the_next(tmp_path, song):
    clips = [
        write_clip(tmp_path / f"{grey}.mp4", 2, paint=lambda _, grey=grey: np.full((180, 320, 3), grey, np.uint8))
        for grey in (40, 200)
    ]
    plan = plan_of([(clips[0], 0, 1), (clips[1], 0, 1, {"dissolve": Fraction(1, 2)})], song)
    levels = rendered(plan, tmp_path).pictures.mean(axis=(1, 2, 3))
    assert levels == pytest.approx(np.interp(range(60), (29, 45), (40, 200)), abs=3)


def test_a_title_is_drawn_as_it_was_typed_and_then_goes(tmp_path, song):
    clip = write_clip(tmp_path / "plain.mp4", 3, paint=lambda _: np.full((180, 320, 3), 60, np.uint8))
    plan = plan_of([(clip, 0, 3)], song, title={"text": "Sam's 100% {day}: a,b;c", "duration": 2})
    white = (rendered(plan, tmp_path).pictures.min(axis=3) > 200).sum(axis=(1, 2))
    assert white[30] > 300
    assert white[0] == white[60:].max() == 0


def test_a_draft_is_small_and_as_long(tmp_path, footage, song):
    watched = rendered(plan_of([(footage / "clip1.mp4", 0.5, 1)], song, size=(1280, 720)), tmp_path, draft=True)
    assert (watched.size, len(watched.codes)) == ((640, 360), 30)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize("turn", [Turn(*each) for each in product([False, True], repeat=3)], ids=str)
def test_a_turn_is_ffmpegs_to_the_bit_and_can_be_taken_back(turn, pixels):
    def planes(frames):
        return [plane.tolist() for frame in frames for plane in planes_of(frame)]

    frame = as_frame(np.random.default_rng(0).integers(256, size=(7, 11, 3), dtype=np.uint8)).reformat(format=pixels)
    frame.time_base = Fraction(1)
    assert planes(turned([frame], turn)) == planes(filtered([frame], turn.steps))
    assert planes(turned(turned([frame], turn), turn.back)) == planes([frame])


@pytest.mark.parametrize("colour", [STANDARD, Colour(10, BT2020, BT2020, HLG)], ids=["standard", "HDR"])
def test_exposure_raises_the_middle_tones_and_leaves_black_the_peak_and_grey(colour):
    kind, middle = "u1" if colour.bits == 8 else "u2", (colour.black + colour.peak) // 2
    luma, grey = np.tile([colour.black, middle, middle, colour.peak], (2, 1)), np.full((1, 2), colour.grey_chroma)
    frame = frame_of(Planes(luma.astype(kind), grey.astype(kind), grey.astype(kind)), colour)
    (black, raised, _, peak), (blue, _), (red, _) = (
        plane[0].tolist() for plane in planes_of(exposed(frame, 1, colour))
    )
    assert (black, peak, blue, red) == (colour.black, colour.peak, colour.grey_chroma, colour.grey_chroma)
    assert 1.1 * middle < raised < 1.25 * middle
