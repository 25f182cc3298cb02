"""A skim decodes few frames, and those exactly."""

import numpy as np
import pytest

from cutscore.media.skim import every_frame, skim
from cutscore.media.video import opened_video
from support.making import write_clip

AREA = 320 * 180


@pytest.mark.parametrize(
    ("preset", "more", "is_lone"),
    [("veryfast", "b-adapt=0", True), ("superfast", "bframes=7:b-adapt=0", True), ("medium", "b-adapt=0", False)],
)
def test_frames_far_from_a_keyframe_are_those_of_a_full_decode(tmp_path, preset, more, is_lone):
    options = {"preset": preset, "x264-params": f"keyint=250:scenecut=0:{more}"}
    clip = write_clip(tmp_path / "sparse.mp4", 7, options=options, sound=False)
    with opened_video(clip) as video:
        assert (video.needless == "BIDIR") == is_lone
        pairs = skim(video, [0, 1.9, 2.05, 4, 6, 7], area=AREA).frame_pairs
    with opened_video(clip) as video:
        lone = skim(video, [0, 1.9, 2.05, 4, 6, 7], area=AREA, first_only=True).frame_pairs
    assert np.array_equal([pair.first for pair in lone], [pair.first for pair in pairs])
    with opened_video(clip) as video:
        frames = {round(30 * time): picture for time, picture in every_frame(video, 0, 7, area=AREA)}
        for start in range(60, 70):
            _, picture = next(every_frame(video, start / 30, 7, area=AREA))
            assert np.array_equal(picture, frames[start])
    for pair in pairs:
        assert not pair.is_near_damage
        assert np.array_equal(pair.first, frames[round(30 * pair.time)])
        assert np.array_equal(pair.second, frames[round(30 * (pair.time + pair.seconds_apart))])
