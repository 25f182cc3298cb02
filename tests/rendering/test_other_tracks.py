"""A video that is given a new sound keeps all else, but for the place of shooting."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

import cutscore
from cutscore.media.references import picture_reference
from cutscore.media.subtitle_tracks import may_hold_a_place
from support.making import write_clip
from support.muxing import add_box, box, raw_track, subtitle_track, tone_track, with_data_track, with_tracks
from support.plans import plan_of
from support.reading import picture_digest

SIZE = 64, 36
CHAPTERS = [(0, 1, "Arrival"), (1, 2, "Départ")]
CUES = [(500, 400, "Hello"), (1200, 600, "Grüße, 北京")]
SAMPLE_ENTRY = b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd"
DOLBY_8_4 = box(b"dvvC", bytes.fromhex("0100102540").ljust(24, b"\0"))
SPHERE = box(
    b"uuid",
    bytes.fromhex("ffcc8263f8554a938814587a02521fdd")
    + b"<GSpherical:Spherical>true</GSpherical:Spherical><GSpherical:Stitched>true</GSpherical:Stitched>"
    b"<GSpherical:StitchingSoftware>x</GSpherical:StitchingSoftware>"
    b"<GSpherical:ProjectionType>equirectangular</GSpherical:ProjectionType>",
)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("plain") / "plain.mp4", 2, size=SIZE)


@pytest.fixture
def rescored(song, tmp_path):
    def render(clip, suffix, *, sound=True):
        picture = {"width": SIZE[0], "height": SIZE[1], "rate": 30, "untouched": True}
        plan = plan_of([(clip, 0, 2, {"sound": sound})], song, picture=picture)
        cutscore.render(plan, output=(output := tmp_path / f"out{suffix}"))
        assert picture_digest(output) == picture_digest(clip)
        return output

    return render


def tracks_of(path):
    with av.open(path) as container:
        return [(stream.type, stream.language) for stream in container.streams if stream.type != "data"]


def cues_of(path):
    with av.open(path) as container:
        origin = container.streams.video[0].start_time * container.streams.video[0].time_base
        return [
            (
                round(1000 * (packet.pts * packet.time_base - origin)),
                round(1000 * packet.duration * packet.time_base),
                text,
            )
            for packet in container.demux(subtitles=0)
            for text in (each.dialogue.decode() for each in (packet.decode() if packet.size else ()))
        ]


def chapters_of(path):
    with av.open(path) as container:
        chapters = container.chapters()
    return [(c["start"] * c["time_base"], c["end"] * c["time_base"], c["metadata"]["title"]) for c in chapters]


def second_sound(path):
    with av.open(path) as container:
        return [bytes(packet) for packet in container.demux(audio=1) if packet.size]


@pytest.mark.parametrize("output", [".mp4", ".mov", ".mkv"])
@pytest.mark.parametrize(("suffix", "codec"), [(".mp4", "mov_text"), (".mkv", "subrip")])
def test_sound_tracks_subtitles_and_chapters_stay(plain, rescored, tmp_path, caplog, suffix, codec, output):
    tracks = tone_track(3100, language="fra", title="Microphone"), subtitle_track(codec, *CUES, language="deu")
    clip = with_tracks(plain, tmp_path / f"clip{suffix}", *tracks, chapters=CHAPTERS)
    result = rescored(clip, output)
    assert [kind for kind, _ in tracks_of(result)] == ["video", "audio", "audio", "subtitle"]
    assert [language for _, language in tracks_of(result)[2:]] in (["fra", "deu"], ["fra", "ger"])
    assert second_sound(result) == second_sound(clip)
    assert cues_of(result) == cues_of(clip)
    assert [text for *_, text in cues_of(result)] == [text for *_, text in CUES]
    assert [title for *_, title in chapters_of(result)] == ["Arrival", "Départ"]
    assert chapters_of(result)[1][0] == pytest.approx(1, abs=0.1)
    with av.open(result) as container:
        assert [bool(stream.disposition.value & 1) for stream in container.streams.audio] == [True, False]
    assert b"Microphone" in result.read_bytes()
    assert b"48.8577" not in result.read_bytes()
    assert "Left out" not in caplog.text


def test_compose_keeps_them_too(tmp_path, without_composing):
    tracks = tone_track(3100, seconds=3), subtitle_track("mov_text", *CUES)
    clip = with_tracks(write_clip(tmp_path / "game.mp4", 3), tmp_path / "clip.mp4", *tracks, chapters=CHAPTERS)
    cutscore.compose(clip, output=(output := tmp_path / "out.mp4"), mood="calm")
    assert (second_sound(output), cues_of(output)) == (second_sound(clip), CUES)
    assert chapters_of(output) == chapters_of(clip)


def test_a_late_clock_moves_every_track_alike(plain, rescored, tmp_path):
    tracks = tone_track(440, "flac"), subtitle_track("subrip", *CUES)
    clip = with_tracks(plain, tmp_path / "clip.mkv", *tracks, chapters=[(5, 6, "One"), (6, 7, "Two")], shift=5)
    result = rescored(clip, ".mp4")
    assert cues_of(result) == CUES
    assert chapters_of(result) == [(0, 1, "One"), (1, 2, "Two")]
    with av.open(result) as container:
        assert container.streams.audio[1].start_time == 0


@pytest.mark.parametrize("output", [".mp4", ".mov", ".mkv"])
@pytest.mark.parametrize("record", ["dovi_conf", "spherical"])
def test_dolby_vision_and_360_degree_records_stay(rescored, tmp_path, record, output):
    how = {"codec": "libx265", "options": {"preset": "ultrafast", "x265-params": "log-level=none"}}
    clip = write_clip(tmp_path / "clip.mov", 2, size=SIZE, sound=False, **how)
    add_box(clip, *(([*SAMPLE_ENTRY, b"hev1"], DOLBY_8_4) if record == "dovi_conf" else (SAMPLE_ENTRY[:2], SPHERE)))
    with av.open(clip) as before, av.open(result := rescored(clip, output)) as after:
        kept, original = (each.streams.video[0].codec_context.coded_side_data[record] for each in (after, before))
    assert kept == original
    assert output == ".mkv" or (b"dvvC" if record == "dovi_conf" else b"sv3d") in result.read_bytes()


@pytest.mark.parametrize("kind", [b"gpmd", b"camm", b"djmd", b"mebx"])
def test_a_data_track_is_left_out_and_named(plain, rescored, tmp_path, caplog, kind):
    clip = with_data_track(plain, tmp_path / "clip.mp4", kind, b"GPS5 somewhere secret")
    assert b"somewhere secret" in clip.read_bytes()
    assert b"somewhere secret" not in rescored(clip, ".mp4").read_bytes()
    assert f"Left out track 3 of {clip} (data): cameras write the place" in caplog.text


LOGS = [
    "F/2.8, SS 320, ISO 100, GPS (8.5432, 47.3769, 19), D 24.26m",
    "[iso : 100] [latitude: 47.376900] [longtitude: 8.543200]",
    "HOME(8.54,47.37) 2026.05.02 10:00:00",
    "gsensor,4,512;$GNRMC,101010.00,A,4722.61,N,00832.59,E",
    "N47.37690 E8.54320 62km/h",
    "47°22'36\"N 8°32'35\"E",
    "\x02\x11scrambled\x05",
]
WORDS = [
    "The GPS says left. Go home (now).",
    "It was 21.5° at 10:00, and pi is 3.14159.",
    r"{\pos(10.12345,20.12345)}Hi",
]


@pytest.mark.parametrize("text", LOGS + WORDS)
def test_a_cameras_log_is_told_from_words(plain, tmp_path, text):
    clip = with_tracks(plain, tmp_path / "clip.mp4", subtitle_track("mov_text", (0, 500, "Start"), (500, 500, text)))
    assert may_hold_a_place(clip, 2) == (text in LOGS)


def test_a_drones_subtitles_are_left_out_and_named(plain, rescored, tmp_path, caplog):
    tracks = subtitle_track("mov_text", (0, 1000, LOGS[0])), subtitle_track("mov_text", *CUES)
    result = rescored(with_tracks(plain, tmp_path / "clip.mp4", *tracks), ".mp4")
    assert b"47.3769" not in result.read_bytes()
    assert cues_of(result) == CUES
    assert "(subtitles): it seems to be a camera's record of the place" in caplog.text


def test_what_the_format_cannot_hold_is_named(plain, rescored, tmp_path, caplog):
    def attach(container):
        container.add_attachment("Face.ttf", "font/ttf", b"glyphs")
        container.add_attachment("walk.gpx", "application/gpx+xml", b"<trkpt>")
        return list

    clip = with_tracks(plain, tmp_path / "clip.mkv", tone_track(440, "wavpack"), attach)
    assert len(tracks_of(rescored(clip, ".mp4"))) == 2
    assert "(sound): .mp4 cannot hold wavpack; name an output that ends in .mkv" in caplog.text
    assert "(an attached file): .mp4 cannot hold it" in caplog.text
    kept = rescored(clip, ".mkv")
    assert second_sound(kept) == second_sound(clip)
    assert (b"glyphs" in kept.read_bytes(), b"<trkpt>" in kept.read_bytes()) == (True, False)
    assert "walk.gpx is not a font" in caplog.text


def test_muting_silences_every_track_of_the_videos_own(plain, rescored, tmp_path, caplog):
    clip = with_tracks(plain, tmp_path / "clip.mp4", tone_track(3100))
    assert len(tracks_of(rescored(clip, ".mp4", sound=False))) == 2
    assert "the video's own sound is muted" in caplog.text


@pytest.mark.parametrize("output", [".mp4", ".mkv"])
def test_a_cover_and_a_second_picture_stay_without_their_notes(plain, rescored, tmp_path, output):
    Image.new("RGB", SIZE, "teal").save(jpeg := io.BytesIO(), "JPEG", comment="somewhere secret")

    def picture(disposition):
        def make_stream(container):
            stream = container.add_mux_stream("mjpeg", 1, width=SIZE[0], height=SIZE[1])
            stream.disposition = disposition
            return stream

        return raw_track(make_stream, [(0, 1000, jpeg.getvalue())])

    flags = av.stream.Disposition
    clip = with_tracks(plain, tmp_path / "clip.mp4", picture(flags(0)), picture(flags.attached_pic))
    assert clip.read_bytes().count(b"somewhere secret") == 2
    with av.open(result := rescored(clip, output)) as container:
        _, *others = container.streams.video
        assert [bool(stream.disposition & flags.attached_pic) for stream in others] == [False, True]
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(*others)]
    assert np.allclose(frames, [[[(0, 128, 128)]]] * 2, atol=4)
    assert b"somewhere secret" not in result.read_bytes()


def test_timecode_stays(rescored, tmp_path, caplog):
    clip = write_clip(tmp_path / "clip.mov", 2, size=SIZE, tags={"timecode": "10:20:30:12"})
    assert str(picture_reference(rescored(clip, ".mp4"), Fraction(30)).timecode) == "10:20:30:12"
    assert "Left out" not in caplog.text
