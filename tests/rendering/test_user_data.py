"""No result tells where it was shot, wherever in a picture's data the camera wrote it."""

import io
import re
import zlib
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, strategies as st
from PIL import ExifTags, Image

import cutscore
from cutscore.media.nal_units import Framing
from cutscore.media.shots import shot_frames
from cutscore.media.user_data import clean_data, clean_header, clean_units
from cutscore.media.writer import write_fragment
from cutscore.rendering.spans import layout_of
from cutscore.request import EncodeOptions
from support.making import scenery, write_clip
from support.plans import plan_of, rendered
from support.reading import picture_digest, watch
from support.remuxing import copy_whole, remux

PLACE = b"N48E"  # As much as one pack of DV holds.
CAMCORDER = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM\0\0\1" + PLACE
CAPTIONS = b"\xb5\0\x31GA94\x03\x41\xff\xfc\x94\x20\xff"
LIGHT_LEVEL = b"\x03\xe8\0\0"
X265 = {"preset": "ultrafast", "x265-params": "log-level=none:pools=1"}


def sei(opening, *messages):
    body = b"".join(
        b"\xff" * (number // 255) + bytes([number % 255]) if isinstance(number, int) else number
        for kind, payload in messages
        for number in (kind, len(payload), payload)
    )
    return opening + re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", body + b"\x80")


def framed(unit):
    return len(unit).to_bytes(4) + unit


def exif():
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = 3
    tags.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = PLACE
    return tags.tobytes()


def in_h264(packet):
    messages = (5, CAMCORDER), (4, CAPTIONS), (4, b"\xb5\x12\x34" + PLACE), (144, LIGHT_LEVEL)
    return framed(sei(b"\x06", *messages)) + bytes(packet) + framed(b"\x18" + PLACE)


def in_hevc(packet):
    prefix = sei(b"\x4e\1", (4, CAPTIONS), (5, CAMCORDER), (144, LIGHT_LEVEL))
    return framed(prefix) + bytes(packet) + framed(sei(b"\x50\1", (5, CAMCORDER)))


def in_hevc_header(header):
    unit = sei(b"\x4e\1", (5, CAMCORDER))
    return header[:22] + bytes([header[22] + 1]) + header[23:] + b"\x27\0\1" + len(unit).to_bytes(2) + unit


def in_mpeg(start_code):
    return lambda packet: bytes(packet).replace(start_code, b"\0\0\1\xb2" + PLACE + start_code, 1)


def in_jpeg(packet):
    notes = (b"\xff\xe1", exif()), (b"\xff\xfe", PLACE), (b"\xff\xe7", PLACE)
    segments = b"".join(marker + (len(note) + 2).to_bytes(2) + note for marker, note in notes)
    return b"\xff\xd8" + segments + bytes(packet)[2:] + PLACE


def in_png(packet):
    named = b"eXIf" + exif()[6:], b"tEXtGPS\0" + PLACE
    chunks = b"".join((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in named)
    return bytes(packet)[:33] + chunks + bytes(packet)[33:]


def in_dv(packet):
    return bytes(packet)[:263] + b"\xf1" + PLACE + bytes(packet)[268:]


AV1_METADATA = b"\x2a\x06\x06" + PLACE + b"\x80"
CODECS = {
    "h264": (".mp4", {}, in_h264, None),
    "hevc": (".mp4", {"codec": "libx265", "options": X265}, in_hevc, in_hevc_header),
    "mpeg2": (".mov", {"codec": "mpeg2video"}, in_mpeg(b"\0\0\1\1"), None),
    "mpeg4": (".mp4", {"codec": "mpeg4"}, in_mpeg(b"\0\0\1\xb6"), lambda header: header + b"\0\0\1\xb2" + PLACE),
    "mjpeg": (".mov", {"codec": "mjpeg", "pixels": "yuvj420p"}, in_jpeg, None),
    "png": (".mov", {"codec": "png", "pixels": "rgb24"}, in_png, None),
    "dv": (".mov", {"codec": "dvvideo", "size": (720, 576), "rate": 25}, in_dv, None),
    "av1": (
        ".mp4",
        {"codec": "libsvtav1", "options": {"preset": "12"}},
        lambda packet: AV1_METADATA + bytes(packet),
        lambda header: header + AV1_METADATA,
    ),
}


def located(folder, codec, seconds=1):
    suffix, how, change, header = CODECS[codec]
    plain = write_clip(folder / f"plain{suffix}", seconds, sound=False, **how)
    clip = remux(plain, folder / f"located{suffix}", change, header=header or (lambda header: header))
    assert PLACE in clip.read_bytes()
    return clip


def picture_notes(path):
    """What the decoder reports of each frame besides its pixels, less what can hold a place."""
    with av.open(path) as container:
        return [
            {kind: bytes(frame.side_data[kind]) for kind in frame.side_data if kind.name in wanted}
            for wanted in [("A53_CC", "CONTENT_LIGHT_LEVEL", "DISPLAYMATRIX")]
            for frame in container.decode(video=0)
        ]


@pytest.mark.parametrize("codec", CODECS)
def test_a_whole_picture_is_copied_without_its_place(tmp_path, song, codec):
    clip = located(tmp_path, codec)
    for suffix in [clip.suffix] if codec in ("png", "dv") else [clip.suffix, ".mkv"]:
        output = copy_whole(clip, 1, song, tmp_path / f"out{suffix}")
        assert PLACE not in output.read_bytes()
        assert picture_digest(output) == picture_digest(clip)
        assert picture_notes(output) == picture_notes(clip)


@pytest.mark.parametrize("codec", ["h264", "hevc"])
def test_a_camcorders_transport_stream_is_scored_without_its_place(tmp_path, without_composing, codec):
    clip = remux(located(tmp_path, codec, 2), tmp_path / "00001.mts")
    assert PLACE in clip.read_bytes()
    cutscore.compose(clip, output=(output := tmp_path / "scored.mp4"), mood="calm")
    assert PLACE not in output.read_bytes()
    assert picture_digest(output) == picture_digest(clip)
    assert len(picture_notes(output)[0]) == 2


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv"])
def test_copied_shots_lose_their_place_and_nothing_else(tmp_path, song, suffix):
    clip = located(tmp_path, "h264", 2)
    plan = plan_of([(clip, 1, 1), (clip, 0, 1)], song)
    assert all(span.run for span in layout_of(plan, EncodeOptions()).spans)
    watched, output = rendered(plan, tmp_path, f"out{suffix}"), tmp_path / f"out{suffix}"
    assert PLACE not in output.read_bytes()
    assert b"x264 - core" in output.read_bytes()
    assert np.array_equal(watched.pictures, np.roll(watch(clip).pictures, 30, axis=0))
    assert picture_notes(output) == picture_notes(clip)
    assert watched.complaints == []


@pytest.mark.parametrize("codec", ["h264", "hevc", "mjpeg"])
def test_encoded_shots_photos_and_previews_carry_no_place(tmp_path, song, codec):
    clip, photo = located(tmp_path, codec), tmp_path / "photo.jpg"
    Image.fromarray(scenery(1, (320, 180))(0)).save(photo, exif=exif())
    rendered(plan_of([(clip, 0, 1), (photo, 0, 1)], song), tmp_path)
    frames = shot_frames(clip, Fraction(0), count=5, rate=Fraction(30), canvas=(320, 180))
    write_fragment(tmp_path / "preview.mp4", frames, (320, 180), Fraction(30))
    assert PLACE not in (tmp_path / "out.mp4").read_bytes() + (tmp_path / "preview.mp4").read_bytes()


def test_a_transparent_picture_keeps_its_alpha_plane(tmp_path, song):
    how = {"codec": "libvpx-vp9", "options": {"deadline": "realtime"}, "pixels": "yuva420p"}
    clip = write_clip(tmp_path / "clip.mkv", 1, sound=False, **how)
    with av.open(copy_whole(clip, 1, song, tmp_path / "out.mkv")) as container:
        assert next(container.demux(video=0)).has_sidedata("matroska_block_additional")


def test_a_codec_that_matroska_cannot_hold_is_refused_with_a_format_that_can(tmp_path, song):
    with pytest.raises(cutscore.CutscoreError, match=r"is dvvideo, which \.mkv cannot hold; .* ends in \.mov"):
        copy_whole(located(tmp_path, "dv"), 1, song, tmp_path / "out.mkv")


def test_a_jpeg_frame_keeps_its_orientation_alone():
    Image.new("RGB", (16, 16)).save(stored := io.BytesIO(), "JPEG", exif=exif())
    with Image.open(io.BytesIO(clean_data("mjpeg", stored.getvalue()))) as image:
        assert dict(image.getexif()) == {ExifTags.Base.Orientation: 3}


def test_theoras_header_loses_its_tags():
    parts = b"\x80theora" + bytes(35), b"\x81theora\0\0\0\0\1\0\0\0\4\0\0\0" + PLACE, b"\x82theora tables"
    clean = (*parts[:1], b"\x81theora" + bytes(16), *parts[2:])
    for joined in (
        lambda parts: b"".join(len(part).to_bytes(2) + part for part in parts),
        lambda parts: bytes([2, len(parts[0]), len(parts[1])]) + b"".join(parts),
    ):
        assert clean_header("theora", joined(parts)) == joined(clean)


payloads = st.lists(st.sampled_from([b"\0", b"\0\0", b"\1", b"\3", b"\x80", b"\xff" * 130]), max_size=8).map(b"".join)


@given(st.lists(st.tuples(st.sampled_from([1, 5, 6, 137, 215, 300]), payloads), min_size=1, max_size=5))
def test_the_messages_that_stay_are_as_they_were(messages):
    kept = [(kind, payload) for kind, payload in messages if kind in (1, 6, 137)]
    assert clean_units(Framing("h264", b""), [sei(b"\6", *messages)]) == ([sei(b"\6", *kept)] if kept else [])


@given(st.sampled_from([b"", b"\1", b"\0\0\1\6", b"\xff\xd8\xff\xe1\0\x30Exif\0\0II*\0"]), st.binary(max_size=200))
def test_damaged_data_is_cleaned_without_a_crash(opening, rest):
    data = opening + rest
    for codec in "mpeg4", "mjpeg", "png", "av1", "dvvideo", "theora":
        clean_data(codec, data)
        clean_header(codec, data)
    for codec in "h264", "hevc":
        framing = Framing(codec, clean_header(codec, data))
        clean_units(framing, framing.units(data))
