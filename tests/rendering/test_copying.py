"""Copying packets and encoding are two ways to render one plan."""

from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from playwright.sync_api import sync_playwright

import cutscore
from cutscore.core import TimeRange, quiet
from cutscore.edit.beat_editor.shortlist import shortlist
from cutscore.edit.footage.reading import read_footage
from cutscore.media.discovery import FOOTAGE, find
from cutscore.request import EditOptions
from support.browsing import CHROMIUM
from support.making import SOUND_RATE
from support.plans import plan_of, rendered, unfaded
from support.reading import hear


def packets_of(path):
    with av.open(path) as container:
        return {bytes(packet)[-24:] for packet in container.demux(video=0)}  # A slice's opening may be renumbered.


def planned(plan):
    return [
        (int(shot.source.stem[-1]), int(30 * shot.source_start) + frame)
        for shot in plan.shots
        for frame in range(int(30 * shot.duration))
    ]


@pytest.fixture(scope="module")
def made(tmp_path_factory, footage, song):
    output = tmp_path_factory.mktemp("made") / "copied.mp4"
    return cutscore.make(footage, music=song, length=16, output=output), output


def test_like_clips_are_copied_and_show_exactly_the_planned_frames(made, footage, tmp_path):
    plan, output = made
    copied, encoded = unfaded(output), rendered(plan.but(fade_out=0), tmp_path, encode=True)
    # At most the closing fade and the two B-frames before it or at a plain shot's end need encoding.
    fade = plan.cut_frames[-1] - 21
    plain = sum(min(frames, fade - first) - 2 for shot, first, frames, _ in plan.visible_shots if not shot.is_retouched)
    assert len(packets_of(output) & set().union(*map(packets_of, footage.iterdir()))) >= plain > 0.6 * len(copied.times)
    assert not packets_of(output) & packets_of(tmp_path / "out.mp4") - {b""}
    assert copied.codes == encoded.codes == planned(plan)
    assert copied.times == pytest.approx(encoded.times)
    assert copied.complaints == []


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
@pytest.mark.parametrize("encode", [False, True])
def test_the_result_plays_and_seeks_in_a_browser(made, tmp_path, encode):
    cutscore.render(made[0].but(fade_out=0), output=tmp_path / "out.mp4", encode=encode)
    (tmp_path / "page.html").write_text('<video src="out.mp4" muted></video>')
    script = """async times => {
        const video = document.querySelector("video"), pen = new OffscreenCanvas(320, 180).getContext("2d"), codes = [];
        const shown = () => new Promise(done => video.requestVideoFrameCallback((_, frame) => done(frame)));
        await video.play();
        await shown();
        video.pause();
        for (const time of times) {
            video.currentTime = time;
            // `seeked` can fire before the new frame is there to draw.
            const presented = (async () => { while (Math.abs((await shown()).mediaTime - time) > 0.03); })();
            await new Promise(done => video.onseeked = done);
            await Promise.race([presented, new Promise(done => setTimeout(done, 2000))]);
            pen.drawImage(video, 0, 0);
            const bit = place => (pen.getImageData(10 + 20 * place, 174, 1, 1).data[1] > 110) << place;
            codes.push([...Array(16).keys()].reduce((code, place) => code | bit(place), 0));
        }
        return [codes, video.duration, video.webkitAudioDecodedByteCount > 0];
    }"""
    frames = [400, *made[0].cut_frames[1:-1], *(frame - 1 for frame in made[0].cut_frames[1:]), 3]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--allow-file-access-from-files", "--disable-gpu"]
        )
        page = browser.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        codes, duration, has_sound = page.evaluate(script, [(frame + 0.5) / 30 for frame in frames])
    assert [divmod(code, 2**11) for code in codes] == [planned(made[0])[frame] for frame in frames]
    assert duration == pytest.approx(float(made[0].duration), abs=0.03)
    assert has_sound


effects = st.fixed_dictionaries(
    {},
    optional={
        "crop": st.booleans(),
        "steady": st.booleans(),
        "sound": st.booleans(),
        "exposure": st.floats(-2, 2),
        "dissolve": st.fractions(0, 2, max_denominator=30),
        "views": st.just([{"x": 0.1, "zoom": 2}, {"time": 1, "y": 1}]),
    },
)
starts = st.one_of(st.integers(0, 4), st.fractions(0, 5, max_denominator=1000))
lengths = st.one_of(st.just(1), st.fractions(Fraction(1, 100), 1, max_denominator=1000))


@settings(max_examples=20)
@given(
    shots=st.lists(st.tuples(st.integers(1, 8), starts, lengths, effects), max_size=4),
    size=st.sampled_from([(320, 180), (2, 2), (90, 160), (202, 36)]),
    rate=st.sampled_from([30, 1, 25, "24000/1001", 60]),
)
def test_any_plan_renders_to_exactly_its_length(tmp_path, footage, song, shots, size, rate):
    listed = [(footage / f"clip{seed}.mp4", *rest) for seed, *rest in [*shots, (1, 0, 1)]]
    plan = plan_of(listed, song, size=size, rate=rate)
    watched = rendered(plan, tmp_path)
    assert watched.times == pytest.approx([float(frame / plan.picture.rate) for frame in range(plan.cut_frames[-1])])
    assert 0 <= len(hear(tmp_path / "out.mp4")) - round(plan.duration * SOUND_RATE) < 1024  # AAC pads its last frame.
    assert (watched.size, watched.complaints) == (size, [])


def test_every_moment_stays_on_offer_and_opens_on_a_keyframe_that_is_near(footage):
    story = read_footage(find([footage / "clip1.mp4"], FOOTAGE), EditOptions(), quiet).story
    assert shortlist(story, [TimeRange(0, 6, 0)], np.zeros(3), (), size=9).start.round(2).tolist() == [0, 2, 4]
