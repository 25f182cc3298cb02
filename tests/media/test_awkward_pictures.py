"""However a picture is stored, every job shows it upright, in its own shape and in its own colours."""

from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

import cutscore
from cutscore.media.shots import shown_size
from support.making import as_frame, marked, scenery, write_clip
from support.plans import plan_of, rendered, unfaded
from support.reading import picture_digest, watch

pytestmark = pytest.mark.usefixtures("without_recognition", "without_composing")


def through_every_job(clip, song, size, seconds=2, cuts=()):
    """What `make` shows of the clip, once `analyze` and `compose` have been checked on it."""
    report = cutscore.analyze(clip)
    assert (report.width, report.height) == size
    assert report.duration == pytest.approx(seconds, abs=0.02)
    assert report.cuts == list(cuts)
    scored = clip.with_name("scored.mkv" if clip.suffix == ".mkv" else "scored.mov")
    cutscore.compose(clip, output=scored, mood="calm")
    assert picture_digest(scored) == picture_digest(clip)
    assert shown_size(scored) == size
    cutscore.make(clip, music=song, codec="h264", output=(made := clip.with_name("made.mp4")))
    with av.open(made) as container:
        stream, frame = container.streams.video[0], next(container.decode(video=0))
        assert (stream.codec_context.name, frame.format.name.replace("j", "")) == ("h264", "yuv420p")
        assert (stream.sample_aspect_ratio or 1, frame.interlaced_frame) == (1, False)
    watched = unfaded(made, codec="h264")
    assert watched.complaints == []
    assert watched.flashes == pytest.approx(range(seconds), abs=0.021)
    return watched


def is_red(colour):
    return colour[0] >= 180 and max(colour[1:]) <= 40


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_every_rotation_and_flip(tmp_path, song, quarters, mirrored):
    def store(picture):
        return as_frame(np.rot90(picture[:, ::-1] if mirrored else picture, -quarters))

    clip = write_clip(
        tmp_path / "turned.mp4",
        2,
        size=(180, 320),
        seed=5,
        store=store,
        setup=lambda stream: stream.set_display_rotation(90 * quarters, hflip=mirrored),
    )
    watched = through_every_job(clip, song, (180, 320))
    assert watched.size == (180, 320)
    assert is_red(watched.band())
    assert watched.codes == [(5, number) for number in range(60)]
    half_encoded = plan_of([(clip, Fraction(1, 2), 1)], song, size=(180, 320))
    assert rendered(half_encoded, tmp_path).codes == [(5, number) for number in range(15, 45)]


def test_odd_sides_become_even(tmp_path, song):
    clip = write_clip(tmp_path / "odd.mp4", 2, size=(321, 181), pixels="yuv444p")
    watched = through_every_job(clip, song, (321, 181))
    assert watched.size == (320, 180)


def test_wide_pixels_become_square(tmp_path, song):
    def setup(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(64, 45)

    def store(picture):
        return as_frame(picture).reformat(360, 288)

    clip = write_clip(tmp_path / "wide.mp4", 2, size=(512, 288), rate=25, store=store, setup=setup)
    watched = through_every_job(clip, song, (512, 288))
    white = watched.pictures[0].min(axis=2) > 240
    assert watched.size == (512, 288)
    assert white[144].sum() == pytest.approx(white[:250, 256].sum(), abs=2)


def test_fields_are_not_combed(tmp_path, song):
    background = scenery(2, (320, 240), speed=300)

    def paint(time):
        picture = background(time)
        picture[1::2] = background(time + Fraction(1, 50))[1::2]
        return marked(picture, time)

    options = {"flags": "+ildct+ilme", "x264-params": "tff=1"}
    clip = write_clip(tmp_path / "fields.mp4", 4, rate=25, paint=paint, options=options)

    def combing(pictures):
        rows = pictures[10, 30:200].astype(float)
        return abs(rows[:-2] - 2 * rows[1:-1] + rows[2:]).mean()

    assert combing(through_every_job(clip, song, (320, 240), 4).pictures) < combing(watch(clip).pictures) / 3


@pytest.mark.parametrize(
    ("transfer", "red", "white"),
    [(18, (0.70, 0.27, 0.13), 1.0), (18, (0.663, 0.282, 0.157), 1.0), (16, (0.5325, 0.327, 0.2201), 0.75)],
    ids=["HLG", "HLG by zimg", "PQ"],
)
def test_hdr_becomes_bt709(tmp_path, song, transfer, red, white):
    """`red` is BT.709's primary at reference white, as a BT.2100 signal."""

    def store(picture):
        signal = picture / 255 * 0.55
        signal[:18], signal[picture.min(axis=2) == 255] = red, white
        luma = signal @ [0.2627, 0.678, 0.0593]
        chroma = (signal[..., 2] - luma) / 1.8814, (signal[..., 0] - luma) / 1.4746
        planes = [64 + 876 * luma, *(512 + 896 * plane[::2, ::2] for plane in chroma)]
        frame = av.VideoFrame(320, 180, "yuv420p10le")
        for plane, values in zip(frame.planes, planes, strict=True):
            np.frombuffer(plane, np.uint16).reshape(plane.height, -1)[:, : plane.width] = values
        return frame

    def setup(stream):
        encoder = stream.codec_context
        encoder.color_primaries, encoder.color_trc, encoder.colorspace, encoder.color_range = 9, transfer, 9, 1

    options = {"preset": "ultrafast", "x265-params": "log-level=none:qp=12"}
    clip = write_clip(
        tmp_path / "hdr.mov", 2, codec="libx265", options=options, pixels="yuv420p10le", store=store, setup=setup
    )
    assert is_red(through_every_job(clip, song, (320, 180)).band())
    with av.open(tmp_path / "made.mp4") as container:
        decoder = container.streams.video[0].codec_context
        assert (decoder.color_primaries, decoder.color_trc, decoder.colorspace) == (1, 1, 1)


@pytest.mark.parametrize(
    ("codec", "pixels"),
    [("mjpeg", "yuvj420p"), ("libx264", "yuvj420p"), ("libx264", "yuv422p10le"), ("prores", "yuv422p10le")],
)
def test_range_depth_and_chroma_keep_their_colours(tmp_path, song, codec, pixels):
    def store(picture):
        picture[30:50, :40], picture[30:50, 40:80] = 30, 220
        return as_frame(picture).reformat(format=pixels, dst_color_range="JPEG" if "j" in pixels else "MPEG")

    clip = write_clip(tmp_path / "deep.mov", 2, codec=codec, pixels=pixels, store=store)
    watched = through_every_job(clip, song, (320, 180))
    assert watched.band() == pytest.approx((252, 0, 0), abs=8)
    assert watched.pictures[5, 40, [20, 60], 1] == pytest.approx((30, 220), abs=4)


def test_a_size_that_changes_mid_file(tmp_path, song):
    halves = [
        write_clip(tmp_path / f"{half}.ts", 2, size=size, sound=False, clock_start=2 * half + 1).read_bytes()
        for half, size in enumerate([(320, 180), (480, 270)])
    ]
    (clip := tmp_path / "joined.ts").write_bytes(b"".join(halves))
    watched = through_every_job(clip, song, (320, 180), 4, cuts=[2])
    assert [number for _, number in watched.codes] == [*range(60), *range(60)]


def test_another_shape_sits_on_a_blurred_fill(tmp_path, song):
    clip = write_clip(tmp_path / "tall.mp4", 1, size=(180, 320))
    picture = rendered(plan_of([(clip, 0, 1)], song), tmp_path).pictures[5, 30:150].astype(float)
    fill, middle = (abs(np.diff(part, axis=1)).max() for part in (picture[:, :100], picture[:, 115:205]))
    assert fill < 20 < middle
    assert picture[:, :100].mean() > 40


@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_are_upright_and_last(tmp_path, song, orientation):
    upright = Image.fromarray(marked(scenery(1, (480, 640))(0), 0.5))
    turn = [None, *(Image.Transpose(number) for number in (0, 3, 1, 5, 2, 6, 4))][orientation - 1]
    exif = Image.Exif()
    exif[0x0112] = orientation
    (upright if turn is None else upright.transpose(turn)).save(photo := tmp_path / "photo.JPG", exif=exif)
    report = cutscore.analyze(photo)
    assert (report.kind, report.width, report.height) == ("photo", 480, 640)
    plan = cutscore.make(photo, music=song, output=tmp_path / "plan.json")
    watched = rendered(plan_of([(photo, 0, 0.3)], song, size=(120, 160)), tmp_path)
    assert plan.duration >= 2
    assert is_red(watched.band())
