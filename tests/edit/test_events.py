"""Events and sentences are kept whole, peaks land on beats, and the shots make a story."""

from fractions import Fraction
from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import cutscore
from cutscore.analysis.events.finding import find_event
from cutscore.analysis.events.rough import rough_events
from cutscore.analysis.footage.appraisal import appraise
from cutscore.core import TimeRange, quiet
from cutscore.edit.footage.reading import read_footage
from cutscore.edit.revising.reviser import Reviser
from cutscore.jobs.make import Job
from cutscore.media.discovery import FOOTAGE, find
from cutscore.request import EditOptions, MakeRequest
from support.making import clicks, groove, scenery, write_clip, write_song
from support.speaking import talking

SIZE = 192, 108
IMPACTS = {"a.mp4": 1.9, "b.mp4": 4.43, "c.mp4": 3.17}
LINES = {1.0: "We finally made it to the top.", 7.5: "Look at the size of that wave, it is enormous."}


def ball_clip(path, place, seed, *, seconds=6, pan=0, **options):
    """`place(time)` is where the ball is, in shares of the picture."""
    view = scenery(seed, SIZE, speed=pan)

    def paint(time):
        centre = np.round(16 * np.multiply(place(float(time)), SIZE)).astype(int).tolist()
        return cv2.circle(view(time).copy(), centre, 16 * 7, (255, 0, 0), -1, cv2.LINE_AA, 4)

    return write_clip(path, seconds, paint=paint, **{"sound": False} | options)


def dropped(impact):
    return lambda time: (0.5, 0.75 + 1.4 * min(time - impact, 0))


def event_of(path, seconds=6):
    return find_event(TimeRange(0, seconds, path)).facts


def when_shown(plan, name, time, margin=0.3):
    """When in the result a time of a clip is shown, with the margin on either side."""
    (shot,) = (shot for shot in plan.shots if shot.source.name == name)
    assert shot.source_start <= time - margin
    assert shot.source_range.end >= time + margin
    return float(shot.start + (time - shot.source_start) / shot.speed)


def off_beat(plan, time):
    """For a song at 120 BPM."""
    excerpt = [each for each in plan.music.excerpts if each.start <= time][-1]
    return abs((time + float(excerpt.source_start - excerpt.start) + 0.25) % 0.5 - 0.25)


@pytest.fixture(scope="module")
def drops(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drops")
    return [ball_clip(folder / name, dropped(time), 40 + seed) for seed, (name, time) in enumerate(IMPACTS.items())]


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    sound, bounds = talking(LINES, 12)
    path = write_clip(tmp_path_factory.mktemp("talk") / "talk.mp4", 12, rate=10, paint=scenery(50, SIZE), sound=sound)
    return path, [TimeRange(start + 0.08, end - 0.08, path) for start, end in bounds]


@pytest.fixture
def edit(tmp_path, song):
    return lambda clips, **options: cutscore.make(
        clips, **{"music": song} | options, output=tmp_path / "plan.json", overwrite=True
    )


@pytest.mark.parametrize("pan", [0, 15])
def test_a_rebound_is_found_to_the_frame_whether_or_not_the_camera_moves(tmp_path, pan):
    clip = ball_clip(tmp_path / "wall.mp4", lambda time: (0.7 - 0.8 * abs(time - 2.4), 0.5), 3, pan=pan)
    event = event_of(clip)
    assert event.is_impact
    assert event.peak == pytest.approx(2.4, abs=1 / 30)
    assert event.start < 1.8 < 3 < event.end


def test_a_sharp_sound_gives_the_peak_of_what_is_seen_but_is_no_event_alone(tmp_path):
    knock = clicks([3.2], 6)
    passing = ball_clip(tmp_path / "pass.mp4", lambda time: (0.6 * (time - 2.2), 0.5), 3, sound=knock)
    assert event_of(passing).peak == pytest.approx(3.2, abs=0.02)
    assert event_of(ball_clip(tmp_path / "still.mp4", lambda time: (0.5, 0.5), 3, sound=knock)) is None


def test_a_pan_and_a_repeated_flash_are_no_events(tmp_path, footage):
    assert event_of(write_clip(tmp_path / "pan.mp4", 6, paint=scenery(4, SIZE), sound=False)) is None
    assert event_of(footage / "clip1.mp4") is None


def test_a_jump_that_the_camera_follows_is_one_event(tmp_path):
    world = np.vstack([scenery(seed, SIZE)(0) for seed in (1, 3)])
    jump = write_clip(
        tmp_path / "jump.mp4", 6, paint=lambda time: world[round(min(20 + 30 * (time - 3) ** 2, 87)) :][:108]
    )
    event = event_of(jump)
    assert (event.start, event.peak, event.end) == pytest.approx((1.6, 3, 4.4), abs=0.2)


@settings(max_examples=6)
@given(st.sampled_from(["slow", "normal", "fast"]), st.integers(0, 99))
def test_impacts_are_shown_whole_and_on_a_beat(edit, drops, footage, pace, seed):
    clips = sorted(footage.iterdir())
    plan = edit([clips[0], drops[0], clips[1], drops[1], clips[2], drops[2], clips[3]], length=16, pace=pace, seed=seed)
    assert max(off_beat(plan, when_shown(plan, name, time)) for name, time in IMPACTS.items()) < 0.06
    assert max(off_beat(plan, float(shot.start)) for shot in plan.shots[1:]) < 0.05


@pytest.mark.parametrize("length", [16, 17.5])
def test_with_little_to_spare_impacts_are_still_whole(edit, drops, length):
    plan = edit(drops, length=length)
    assert all(when_shown(plan, name, time) for name, time in IMPACTS.items())


def test_impacts_land_on_the_beats_of_a_composed_score(edit, drops):
    plan = edit(drops, length=9, music=None, mood="happy")
    for name, time in IMPACTS.items():
        assert abs(plan.music.beat_times() - when_shown(plan, name, time)).min() < 0.06


def test_the_best_event_lands_where_the_drums_come_in(tmp_path, edit, drops, footage):
    song = write_song(tmp_path / "drop.flac", groove(120, 24, loud=lambda time: time >= 12))
    clips = sorted(footage.iterdir())
    plan = edit([*clips[:3], drops[1], *clips[3:]], music=song, length=24)
    assert when_shown(plan, "b.mp4", IMPACTS["b.mp4"]) == pytest.approx(12, abs=0.06)


def test_a_shot_ends_when_its_subject_has_left(tmp_path, edit, footage):
    passing = ball_clip(tmp_path / "pass.mp4", lambda time: (0.7 * (time - 2), 0.5), 3, seconds=9)
    plan = edit([footage / "clip1.mp4", passing, footage / "clip2.mp4", footage / "clip3.mp4"], length=14, pace="slow")
    (shown,) = (shot.source_range for shot in plan.shots if shot.source == passing)
    assert shown.start < 2
    assert 3.5 < shown.end < 4.5


@pytest.mark.parametrize("length", [8, None])
def test_fast_footage_is_slowed_as_far_as_leaves_every_frame_new(tmp_path, edit, footage, length):
    fast = ball_clip(tmp_path / "fast.mp4", dropped(1.5), 3, seconds=4, rate=120)
    clips = [footage / "clip1.mp4", fast, footage / "clip2.mp4"]
    plan = edit(clips, length=length)
    assert off_beat(plan, when_shown(plan, "fast.mp4", 1.5, margin=0.2)) < 0.06
    (speed,) = (shot.speed for shot in plan.shots if shot.source == fast)
    assert speed in (Fraction(1, 4), Fraction(1, 2))
    assert {shot.speed for shot in edit(clips, length=length, keep_sound=True).shots} == {1}


def test_a_clip_that_is_included_is_shown_by_its_event(edit, drops, footage):
    plan = edit([drops[1], footage], length=8, include="b.mp4")
    assert off_beat(plan, when_shown(plan, "b.mp4", IMPACTS["b.mp4"])) < 0.06


def test_swaps_offer_an_event_whole_or_not_at_all(edit, drops, footage):
    clips = [*drops, *sorted(footage.iterdir())[:3]]
    request = MakeRequest.read({"footage": clips})
    material = Job.of(request, read_footage(find(clips, FOOTAGE), request, quiet), quiet).material
    reviser = Reviser(edit(clips[3:], length=7), material, request)
    offered = [other.shot.source_range for other in reviser.others(1) if other.shot.source in drops]
    falls = [TimeRange(time - 0.5, time + 0.3, path) for path, time in zip(drops, IMPACTS.values(), strict=True)]
    assert {round(float(shown.overlap(fall)), 3) for shown in offered for fall in falls} == {0, 0.8}


def shares_heard(plan, lines):
    sounds = filter(None, (shot.own_sound(shot.result_range, TimeRange(0, plan.duration)) for shot in plan.shots))
    heard = [TimeRange.lasting(sound.source_start, sound.duration, sound.source) for sound in sounds]
    return [sum(map(line.overlap, heard)) / line.duration for line in lines]


@settings(max_examples=20)
@given(st.floats(2, 23), st.sampled_from(["slow", "fast"]), st.booleans(), st.booleans())
def test_no_sentence_is_ever_chopped(edit, talk, footage, length, pace, keep_sound, is_paper):
    clips, editor = [footage / "clip1.mp4", talk[0], footage / "clip2.mp4"], "paper" if is_paper else "beat"
    plan = edit(
        clips,
        length=length,
        keep_speech=True,
        keep_sound=keep_sound,
        editor=editor,
        **{} if is_paper else {"pace": pace},
    )
    shares = shares_heard(plan, talk[1])
    assert set(shares) <= {0, 1}
    assert is_paper or length < 12 or shares == [1, 1]


def test_a_sentence_that_is_partly_excluded_is_not_heard(edit, talk, footage):
    plan = edit([talk[0], footage / "clip1.mp4"], keep_speech=True, exclude="talk.mp4@2.5-4")
    assert shares_heard(plan, talk[1]) == [0, 1]


def test_every_outing_is_covered_in_the_order_of_the_day(tmp_path, edit):
    def shot_at(clock, seed, speed):
        tags, paint = {"creation_time": f"2026-06-14T{clock}:00Z"}, scenery(seed, SIZE, speed)
        return write_clip(tmp_path / "day" / f"{90 - seed}.mp4", 6, rate=10, paint=paint, sound=False, tags=tags)

    morning = [shot_at(f"09:0{minute}", 60 + minute, 40) for minute in range(7)]
    noon, evening = shot_at("13:00", 68, 0), shot_at("19:00", 69, 0)
    sources = [shot.source for shot in edit(tmp_path / "day", length=10).shots]
    assert sources[-2:] == [noon, evening]
    assert sources[:-2] == [clip for clip in morning if clip in sources]
    assert all(first != second for first, second in pairwise(sources))


def test_a_cut_that_the_close_look_finds_is_no_event(tmp_path):
    first, second = scenery(1, SIZE, speed=0), scenery(2, SIZE)
    clip = write_clip(tmp_path / "cut.mp4", 4, paint=lambda time: (first if time < 1 else second)(time), sound=False)
    finding = find_event(TimeRange(0, 4, clip))
    assert (finding.facts, finding.cuts.tolist()) == (None, [1])


def test_a_clip_in_which_the_camera_swings_after_something_is_held_and_an_even_pan_is_not(tmp_path, footage):
    scene = scenery(3, (320, 180), speed=60)

    def paint(time):
        picture = scene(float(time) ** 2 / 4).copy()
        picture[50:130, 120:200] = scenery(4, (320, 180), speed=-90)(time)[50:130, 120:200]
        return picture

    swung = write_clip(tmp_path / "swung.mp4", 6, paint=paint, sound=False)
    story = read_footage(find([swung, footage / "clip1.mp4"], FOOTAGE), EditOptions(), quiet).story
    held = {
        story.paths[span.source]: (event.start, event.end)
        for span, event in rough_events(story, appraise(story).action)
    }
    assert held == {swung: pytest.approx((0.6, 5.4))}
