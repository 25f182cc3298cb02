"""However a file keeps time, each frame is shown when it should be, with its sound."""

import os
from fractions import Fraction

import av
import numpy as np
import pytest

import cutscore
from support.making import SOUND_RATE, clicks, marked, scenery, write_clip, write_song
from support.plans import plan_of, rendered, unfaded
from support.reading import click_times, hear, watch

pytestmark = pytest.mark.usefixtures("without_recognition", "without_composing")


@pytest.fixture(scope="module")
def hush(tmp_path_factory):
    """A hum that leaves the clicks to be heard."""
    hum = 0.1 * np.sin(500 * np.pi * np.arange(40 * SOUND_RATE) / SOUND_RATE)
    return write_song(tmp_path_factory.mktemp("hush") / "hush.flac", hum)


def check_marks(clip, song, seconds, flashes, heard=None):
    """Through `analyze`, `make` and `compose`."""
    assert cutscore.analyze(clip).duration == pytest.approx(seconds, abs=0.04)
    made, scored = clip.with_name("made.mp4"), clip.with_name("scored.mov")
    plan = cutscore.make(clip, music=song, output=made, keep_sound=True)
    cutscore.compose(clip, output=scored, mood="calm")
    assert float(plan.duration) == pytest.approx(seconds, abs=0.04)
    assert len(hear(scored)) / SOUND_RATE == pytest.approx(seconds, abs=0.04)
    for output in made, scored:
        watched = watch(output)
        assert watched.complaints == []
        assert watched.flashes == pytest.approx(flashes, abs=0.021)
        if heard != []:
            assert click_times(hear(output)) == pytest.approx(heard or flashes, abs=0.025)
    return unfaded(made)


def remuxed(source, target, change):
    with av.open(source) as reading, av.open(target, "w") as writing:
        streams = [writing.add_stream_from_template(stream) for stream in reading.streams]
        for packet in reading.demux():
            if packet.size:
                change(packet)
                packet.stream = streams[packet.stream.index]
                writing.mux(packet)
    return target


def test_a_rate_that_varies(tmp_path, hush):
    times = [Fraction(number, 30) for number in range(180) if not 60 <= number < 150 or number % 3 == 0]
    check_marks(write_clip(tmp_path / "vfr.mp4", 6, times=times), hush, 6, range(6))


@pytest.mark.parametrize(("rate", "shown"), [("30000/1001", "30000/1001"), ("24000/1001", "24000/1001"), (120, 60)])
def test_ntsc_and_high_rates(tmp_path, song, rate, shown):
    plan = cutscore.make(write_clip(tmp_path / "clip.mp4", 3, rate=rate), music=song, output=tmp_path / "out.mp4")
    numbers = [number for _, number in unfaded(tmp_path / "out.mp4").codes]
    assert plan.picture.rate == Fraction(shown)
    assert numbers == list(range(0, round(3 * Fraction(rate)), Fraction(rate) // Fraction(shown)))


def test_an_edit_list_hides_its_frames(tmp_path, hush):
    def earlier(packet):
        shift = int(Fraction(3, 2) / packet.time_base)
        packet.pts, packet.dts = packet.pts - shift, packet.dts - shift

    clip = remuxed(write_clip(tmp_path / "whole.mp4", 6), tmp_path / "trimmed.mp4", earlier)
    watched = check_marks(clip, hush, 4.5, [0.5, 1.5, 2.5, 3.5])
    assert [number for _, number in watched.codes] == list(range(45, 180))


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_a_clock_that_starts_late(tmp_path, hush, suffix):
    clip = write_clip(tmp_path / f"late{suffix}", 2, clock_start=600, sound_codec="aac")
    assert len(check_marks(clip, hush, 2, range(2)).codes) == 60


def test_sound_that_starts_late_and_ends_early(tmp_path, hush):
    clip = write_clip(tmp_path / "short.mkv", 5, sound=clicks(range(4), 3.5), sound_start=0.5, sound_codec="flac")
    check_marks(clip, hush, 5, range(5), [1, 2, 3])
    rendered(plan_of([(clip, 0, 5, {"sound": True})] * 2, hush), tmp_path)
    assert click_times(hear(tmp_path / "out.mp4")) == pytest.approx([1, 2, 3, 6, 7, 8], abs=0.01)


@pytest.mark.parametrize("sound", [{"layout": "5.1"}, {"sound_rate": 8000}, {"sound": False}], ids=str)
def test_surround_low_rates_and_no_sound(tmp_path, hush, sound):
    check_marks(write_clip(tmp_path / "clip.mp4", 2, **sound), hush, 2, range(2), [] if "sound" in sound else None)


def test_tracks_that_no_decoder_knows_are_ignored(tmp_path, hush):
    plain = write_clip(tmp_path / "plain.mov", 2)
    with av.open(plain) as reading, av.open(clip := tmp_path / "more.mov", "w") as writing:
        streams = [writing.add_stream_from_template(stream) for stream in reading.streams]
        extra = writing.add_stream("pcm_s16le", SOUND_RATE, layout="stereo")
        noise = av.AudioFrame.from_ndarray(np.ones((1, 4 * SOUND_RATE), np.int16) * 9000, "s16", "stereo")
        noise.sample_rate, noise.pts = SOUND_RATE, 0
        writing.mux(extra.encode(noise))
        for packet in filter(lambda packet: packet.size, reading.demux()):
            packet.stream = streams[packet.stream.index]
            writing.mux(packet)
    clip.write_bytes(clip.read_bytes().replace(b"sowt", b"zzzz"))
    check_marks(clip, hush, 2, range(2))


def test_avi_with_tags_that_are_not_utf8(tmp_path, hush):
    clip = write_clip(
        tmp_path / "old.avi", 2, codec="mpeg4", options={"b": "2M"}, sound_codec="pcm_s16le", tags={"title": "cafX"}
    )
    clip.write_bytes(clip.read_bytes().replace(b"cafX", b"caf\xe9"))
    check_marks(clip, hush, 2, range(2))


def test_a_file_with_no_length_in_its_header(tmp_path, hush):
    check_marks(write_clip(tmp_path / "live.mkv", 3, container_options={"live": "1"}), hush, 3, range(3))


@pytest.mark.parametrize(("suffix", "options"), [(".mp4", {"movflags": "faststart"}), (".mkv", {}), (".ts", {})])
def test_a_file_that_was_cut_off_gives_what_it_has(tmp_path, song, suffix, options):
    clip = write_clip(tmp_path / f"torn{suffix}", 10, container_options=options)
    os.truncate(clip, clip.stat().st_size // 2)
    cutscore.make(clip, music=song, output=tmp_path / "out.mp4")
    watched = unfaded(tmp_path / "out.mp4")
    assert 120 < len(watched.codes) < 170
    assert [number for _, number in watched.codes][:-3] == list(range(len(watched.codes) - 3))
    assert watched.complaints == []


@pytest.mark.parametrize("encode", [False, True])
def test_open_groups_give_exactly_the_frames_asked_for(tmp_path, song, encode):
    clip = write_clip(tmp_path / "open.mp4", 6, options={"x264-params": "open-gop=1:scenecut=0:b-adapt=0"})
    stretches = [(30, 30), (89, 20), (0, 29), (118, 40)]
    plan = plan_of([(clip, Fraction(first, 30), Fraction(count, 30)) for first, count in stretches], song)
    watched = rendered(plan, tmp_path, encode=encode)
    assert [number for _, number in watched.codes] == [first + n for first, count in stretches for n in range(count)]
    assert watched.complaints == []


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_clips_with_different_parameter_sets(tmp_path, song, order):
    options = [{"bf": "0"}, {"preset": "veryfast", "profile": "high"}]
    clips = [write_clip(tmp_path / f"{seed}.mp4", seed=seed, options=options[seed]) for seed in order]
    watched = rendered(plan_of([(clip, 0, 4) for clip in clips], song), tmp_path)
    assert watched.codes == [(seed, number) for seed in order for number in range(120)]
    assert watched.complaints == []


def test_chapters_stay_together_and_lose_no_frame(tmp_path, song):
    for name, seed, minute, first in ("GH010042", 1, 0, 0), ("GH020042", 1, 0, 4), ("GH010043", 2, 5, 0):
        background = scenery(seed, (320, 180))

        def paint(time, seed=seed, first=first, background=background):
            return marked(background(time + first), time, int((time + first) * 30), seed)

        write_clip(
            tmp_path / "card" / f"{name}.MP4", paint=paint, tags={"creation_time": f"2026-06-01T10:0{minute}:00Z"}
        )
    cutscore.make(tmp_path / "card", music=song, output=tmp_path / "out.mp4")
    assert unfaded(tmp_path / "out.mp4").codes == [(1, n) for n in range(240)] + [(2, n) for n in range(120)]


def test_shooting_order_across_cameras(tmp_path, song):
    tagged = {"z.mp4": "2026-06-01T09:00:00Z", "a.mov": "2026-06-03T09:00:00Z", "VID_20260602_120000.mp4": None}
    for seed, (name, date) in enumerate(tagged.items()):
        write_clip(tmp_path / "clips" / name, 2, seed=seed, tags=date and {"creation_time": date})
    plan = cutscore.make(tmp_path / "clips", music=song, output=tmp_path / "plan.json")
    assert [shot.source.name for shot in plan.shots] == ["z.mp4", "VID_20260602_120000.mp4", "a.mov"]


def test_an_accidental_press(tmp_path, song, footage):
    blink = write_clip(tmp_path / "blink.mp4", 0.3)
    with pytest.raises(cutscore.CutscoreError, match="too little footage"):
        cutscore.make(blink, music=song, output=tmp_path / "out.mp4")
    with pytest.raises(cutscore.CutscoreError, match="too little footage"):
        cutscore.compose(blink, output=tmp_path / "out.mp4")
    plan = cutscore.make([blink, footage / "clip1.mp4"], music=song, output=tmp_path / "plan.json")
    assert {shot.source.name for shot in plan.shots} == {"clip1.mp4"}


def test_two_hundred_shots_from_mixed_sources_stay_in_sync(tmp_path, hush):
    rng = np.random.default_rng(0)
    kinds = [(".mp4", 25, 44100), (".mov", "30000/1001", 48000), (".mkv", 60, 32000), (".ts", 24, 48000)]
    clips = [
        write_clip(tmp_path / f"{n}{kind}", 3, size=(128, 72), rate=rate, sound_rate=sound)
        for n, (kind, rate, sound) in enumerate(kinds)
    ]
    shots = [
        (
            clips[n % 4],
            Fraction(int(rng.integers(910, 950)), 1000),
            Fraction(int(rng.integers(205, 245)), 1000),
            {"sound": True},
        )
        for n in range(200)
    ]
    plan = plan_of(shots, hush, size=(128, 72), rate="30000/1001")
    flashes, heard = rendered(plan, tmp_path).flashes, click_times(hear(tmp_path / "out.mp4"))
    assert len(flashes) == 200
    assert heard == pytest.approx(flashes, abs=1001 / 30000)


def test_b_frames_in_avi_keep_their_order(tmp_path, hush):
    clip = write_clip(tmp_path / "reordered.avi", 2, sound_codec="pcm_s16le")
    assert [number for _, number in check_marks(clip, hush, 2, range(2)).codes] == list(range(60))
    assert (np.diff(watch(tmp_path / "scored.mov").times) > 0).all()


@pytest.mark.parametrize("second_start", [1, 900])
def test_streams_joined_with_a_jump_in_their_clock_are_refused(tmp_path, song, second_start):
    parts = [write_clip(tmp_path / f"{start}.ts", 3, clock_start=start).read_bytes() for start in (2, second_start)]
    (clip := tmp_path / "joined.ts").write_bytes(b"".join(parts))
    for job, options in (cutscore.make, {"music": song}), (cutscore.compose, {}):
        with pytest.raises(cutscore.MediaError, match=r"joined\.ts: its clock jumps at 2\.9 s"):
            job(clip, output=tmp_path / "out.mp4", **options)


def test_a_damaged_stretch_is_left_out_and_never_copied(tmp_path, song):
    clip = write_clip(tmp_path / "clip.mp4", 16, sound=False)
    with av.open(clip) as container:
        places = [packet.pos for packet in container.demux(video=0)]
    with clip.open("r+b") as file:
        file.seek(places[215] + 9)
        file.write(bytes(places[235] - places[215]))
    cutscore.make(clip, music=song, output=tmp_path / "out.mp4")
    watched = unfaded(tmp_path / "out.mp4")
    numbers = [number for _, number in watched.codes]
    assert len(set(numbers)) == len(numbers) > 200
    assert not set(numbers) & set(range(213, 240))
    assert rendered(plan_of([(clip, 6, 3)], song), tmp_path).complaints == watched.complaints == []


def test_a_rate_that_is_near_no_standard_one_is_kept(tmp_path):
    assert cutscore.analyze(write_clip(tmp_path / "odd.mp4", 2, rate=Fraction(35, 2))).rate == 17.5
