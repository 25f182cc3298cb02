"""A plan to a finished video."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

from cutscore.errors import MediaError, PlanError
from cutscore.media.shots import shot_frames
from cutscore.media.video import opened_video
from cutscore.media.writer import created, encoded_picture, encoded_sound, interleave
from cutscore.plan.model import Plan
from cutscore.progress import Progress
from cutscore.rendering.song_track import add_song
from cutscore.rendering.track import silent_track


def check_shots(plan: Plan) -> None:
    """Refuse a plan whose shots are not in their files, before any time goes into encoding."""
    durations: dict[Path, Fraction] = {}
    for number, shot in enumerate(plan.shots, 1):
        if shot.source not in durations:
            try:
                with opened_video(shot.source) as video:
                    durations[shot.source] = video.duration()
            except MediaError as error:
                raise PlanError(f"shot {number}, source: {error}") from error
        available, end = durations[shot.source], shot.source_start + shot.duration
        if end > available + 1 / plan.picture.rate:
            field = "source_start" if shot.source_start >= available else "duration"
            raise PlanError(
                f"shot {number}, {field}: runs to {float(end):g} s, but {shot.source} ends at {float(available):g} s"
            )


def write_video(plan: Plan, path: Path, suffix: str, progress: Progress) -> None:
    """Write `plan` to `path`, in the container format that `suffix` names."""
    canvas = plan.picture.width, plan.picture.height
    with silent_track(plan.duration) as track:
        add_song(track, plan.music)
        with created(path, suffix) as container:
            picture = encoded_picture(container, _frames(plan, progress), canvas, plan.picture.rate)
            interleave(container, picture, encoded_sound(container, track.mastered()))


def _frames(plan: Plan, progress: Progress) -> Iterator[Any]:
    picture, cuts = plan.picture, plan.cut_frames
    for shot, (first, stop) in zip(plan.shots, pairwise(cuts), strict=True):
        if stop == first:
            continue
        canvas = picture.width, picture.height
        frames = shot_frames(shot.source, shot.source_start, count=stop - first, rate=picture.rate, canvas=canvas)
        for done, frame in enumerate(frames, first + 1):
            yield frame
            progress("Rendering", done, cuts[-1])
