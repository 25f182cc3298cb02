"""A file whose parameter sets or size change midway is shown right, wherever reading starts."""

from fractions import Fraction

import av
import numpy as np
import pytest
from av.packet import PacketSideData, packet_sidedata_type_from_literal

import cutscore
from cutscore.media.pictures import Look
from cutscore.media.skim import skim
from cutscore.media.video import opened_video
from support.making import write_clip
from support.plans import plan_of, rendered, unfaded
from support.reading import Watched, picture_digest, watch
from support.remuxing import copy_whole, moved, remux

X265 = "keyint=30:min-keyint=30:scenecut=0:open-gop=0:bframes=2:log-level=none:pools=1"
HALVES = {
    "h264": ("libx264", {}, {"preset": "veryfast", "qp": "30"}),
    "hevc": ("libx265", *({"preset": "ultrafast", "x265-params": X265 + more} for more in ("", ":ctu=16:sao=1"))),
    "mpeg4": ("mpeg4", {"b": "1M", "g": "30", "bf": "0"}, {"b": "1M", "g": "30", "bf": "0", "mpeg_quant": "1"}),
}
KINDS = [
    *(("h264", way, width) for way, width in [("described", 320), ("described", 480), ("in band", 320)]),
    *(("hevc", way, width) for way, width in [("described", 480), ("stream", 320), ("in band", 320)]),
    ("mpeg4", "described", 480),
]
EVERY_FRAME = [(seed, number) for seed in (1, 2) for number in range(90)]


def joined(folder, codec, way, width, pixel_shape=1):
    """Two halves of 3 s, with seeds 1 and 2, and the second's parameter sets given in one of the ways that files do."""
    encoder, *options = HALVES[codec]
    sizes, suffix = [(320, 180), (int(width / pixel_shape), width * 9 // 16)], ".ts" if way == "stream" else ".mp4"
    halves = [
        write_clip(
            folder / f"half{half}{suffix}",
            3,
            seed=half + 1,
            size=sizes[half],
            codec=encoder,
            options=options[half],
            setup=lambda stream, shape=(1, pixel_shape)[half]: setattr(stream.cctx, "sample_aspect_ratio", shape),
            sound=False,
            clock_start=3 * half + 1 if way == "stream" else 0,
        )
        for half in range(2)
    ]
    clip = folder / f"joined{suffix}"
    if way == "stream":
        clip.write_bytes(b"".join(half.read_bytes() for half in halves))
        return clip, halves
    with av.open(halves[0]) as first, av.open(halves[1]) as second, av.open(clip, "w") as container:
        stream = container.add_stream_from_template(first.streams.video[0], opaque=True)
        container.mux([moved(packet, packet, stream) for packet in first.demux() if packet.size])
        header = second.streams.video[0].codec_context.extradata
        for place, packet in enumerate(packet for packet in second.demux() if packet.size):
            data = packet
            if way == "described" and place == 0:
                side_data = PacketSideData(packet_sidedata_type_from_literal("new_extradata"), len(header))
                side_data.update(header)
                packet.set_sidedata(side_data)
            elif (way == "in band" and packet.is_keyframe) or (way == "once" and place == 0):
                data = framed_sets(halves[1], codec) + bytes(packet)
            container.mux(moved(packet, data, stream, round(3 / float(packet.time_base))))
    return clip, halves


def framed_sets(path, codec):
    with av.open(path) as container:
        converter = av.BitStreamFilterContext(f"{codec}_mp4toannexb", container.streams.video[0])
        data = bytes(converter.filter(next(container.demux()))[0])
    units = [unit.rstrip(b"\0") for unit in data.split(b"\0\0\1")[1:]]
    openings = b"\x67\x68" if codec == "h264" else b"\x40\x42\x44"
    return b"".join(len(unit).to_bytes(4) + unit for unit in units if unit[0] in openings)


def codes_of(pictures):
    return [Watched(picture[None], np.zeros(1), []).codes[0] for picture in pictures]


def planes(frames):
    return [frame.to_ndarray().tobytes() for frame in frames]


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: "-".join(map(str, kind)))
def changing(request, tmp_path_factory):
    return joined(tmp_path_factory.mktemp("changing"), *request.param)


@pytest.mark.parametrize("encode", [False, True])
def test_shots_from_both_halves_show_the_planned_frames(changing, song, tmp_path, encode):
    watched = rendered(plan_of([(changing[0], start, 1) for start in (5, 0)], song), tmp_path, encode=encode)
    assert watched.codes == EVERY_FRAME[150:] + EVERY_FRAME[:30]
    assert watched.complaints == []


def test_skimming_sees_the_right_frames_after_any_seek(changing):
    with opened_video(changing[0]) as video:
        video.duration()
        for edges in [4, 6], [0, 2], [0, 2, 4, 6], [1, 2]:
            frame_pairs = skim(video, edges, area=320 * 180).frame_pairs
            assert codes_of(each.first for each in frame_pairs) == [
                EVERY_FRAME[round(30 * each.time)] for each in frame_pairs
            ]


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv"])
def test_the_whole_picture_is_copied_and_can_be_entered_anywhere(changing, song, tmp_path, suffix):
    clip, halves = changing
    truth = []
    for half in halves:
        with av.open(half) as container:
            truth += planes(container.decode(video=0))
    with av.open(copy_whole(clip, 6, song, tmp_path / f"out{suffix}")) as container:
        assert planes(container.decode(video=0)) == truth
        for second in 1, 4, 0:
            container.seek(round((second + 0.5) * av.time_base))
            assert planes([next(container.decode(video=0))]) == [truth[30 * second]]


@pytest.mark.parametrize("codec", ["h264", "hevc"])
def test_sets_that_were_given_once_are_repeated_in_the_copy(song, tmp_path, codec):
    output = copy_whole(joined(tmp_path, codec, "once", 320)[0], 6, song, tmp_path / "whole.mp4")
    watched = rendered(plan_of([(output, 5, 1), (output, 0, 1)], song), tmp_path)
    assert watched.codes == EVERY_FRAME[150:] + EVERY_FRAME[:30]


def test_compose_and_make_keep_every_frame_of_a_changing_stream(tmp_path, song, without_composing):
    clip, _ = joined(tmp_path, "hevc", "stream", 480)
    cutscore.compose(clip, output=tmp_path / "scored.mp4", mood="calm")
    assert picture_digest(tmp_path / "scored.mp4") == picture_digest(clip)
    cutscore.make(clip, music=song, output=tmp_path / "made.mp4")
    assert unfaded(tmp_path / "made.mp4").codes == EVERY_FRAME


def test_a_damaged_frame_that_looks_like_a_parameter_set_harms_no_later_shot(tmp_path, footage, song):
    def damaged(packet):
        return (
            bytes(packet)[:4] + b"\x67" + bytes(packet)[5:] if 14 <= 30 * packet.dts * packet.time_base < 15 else packet
        )

    clip = remux(footage / "clip1.mp4", tmp_path / "damaged.mp4", damaged)
    with opened_video(clip) as video:
        assert skim(video, [0, 2, 4, 6], area=320 * 180).frame_pairs[-1].is_near_damage is False
        assert not video.parameter_sets.have_changed
    assert watch(copy_whole(clip, 6, song, tmp_path / "out.mp4")).codes[-60:] == [(1, each) for each in range(120, 180)]


def test_an_unchanging_hevc_stream_keeps_the_tag_that_apple_plays(tmp_path, song):
    _, halves = joined(tmp_path, "hevc", "stream", 320)
    with av.open(copy_whole(halves[0], 3, song, tmp_path / "out.mp4")) as container:
        assert container.streams.video[0].codec_context.codec_tag == "hvc1"


@pytest.mark.parametrize("way", ["described", "stream"])
def test_pixels_that_change_their_shape_still_fill_the_picture(tmp_path, song, way):
    clip, _ = joined(tmp_path, "h264", way, 320, Fraction(4, 3))
    watched = rendered(plan_of([(clip, 5, 1), (clip, 2, 2)], song), tmp_path)
    assert watched.codes == EVERY_FRAME[150:] + EVERY_FRAME[60:120]


def test_decoding_can_stop_midway_where_only_the_frames_give_their_pixel_shape(tmp_path):
    """cutscore's own results are such files. A frame that was marked by PyAV's `opaque` would crash Python here."""
    clip = write_clip(
        tmp_path / "clip.mp4", 1, sound=False, setup=lambda stream: setattr(stream.cctx, "sample_aspect_ratio", 1)
    )
    clip.write_bytes(clip.read_bytes().replace(b"pasp", b"free"))
    with opened_video(clip) as video:
        for _ in range(2):
            frames = video.frames_from(Fraction(0))
            assert Look.of(next(frames), Fraction(2)).pixel_shape == 1
            frames.close()
