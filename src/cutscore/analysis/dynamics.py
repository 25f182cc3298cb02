"""How a video changes from moment to moment: its cuts, its speed and its accents. This decodes every frame."""

import math
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from cutscore.analysis.cuts import find_cuts, sketch
from cutscore.analysis.picture import FLOW_AREA, flow_between, small_grey
from cutscore.arrays import Floats, Pixels
from cutscore.errors import MediaError
from cutscore.media.pictures import pixels_of, thumbnails
from cutscore.media.video import opened_video

DYNAMICS_RATE = 10
"""Values a second, whatever the video's frame rate."""

_DIRECTIONS = 8


@dataclass(frozen=True)
class DynamicsFacts:
    duration: Fraction


@dataclass(frozen=True)
class Dynamics:
    facts: DynamicsFacts
    cuts: Floats
    """Seconds."""
    directions: Floats
    """(steps, 8): mean optical flow in each direction, in picture sizes a second, from step `k` to the next."""

    @property
    def speed(self) -> Floats:
        """The flow at each step. Flow across a cut means nothing, so the step before stands in for it."""
        speed = self.directions.sum(axis=1)
        for step in (np.ceil(self.cuts * DYNAMICS_RATE - 1e-6).astype(int) - 1).clip(0, len(speed) - 1):
            speed[step] = speed[step - 1] if step else 0
        return speed

    @property
    def saliency(self) -> Floats:
        """The rise in motion since the step before, summed over directions: starts, turns and cuts all peak."""
        return np.maximum(np.diff(self.directions, axis=0, prepend=self.directions[:1]), 0).sum(axis=1)


def analyse_dynamics(path: Path) -> Dynamics:
    times: list[float] = []
    sketches, directions = [], list[Floats]()
    with opened_video(path) as video:
        duration = video.duration()
        marked: tuple[float, Pixels] | None = None
        for frame in thumbnails(video.frames_from(Fraction(0)), video.pixel_shape, area=FLOW_AREA):
            time, picture = float(video.time_of(frame)), pixels_of(frame)
            times.append(time)
            sketches.append(sketch(picture))
            if marked is None:
                marked = time, small_grey(picture)
            elif (steps := int(time * DYNAMICS_RATE + 0.01) - len(directions)) > 0 and time > marked[0]:
                grey = small_grey(picture)
                directions += [_by_direction(marked[1], grey) / (time - marked[0])] * steps
                marked = time, grey
    if not times:
        raise MediaError(f"{path}: has no picture that can be decoded")
    steps = max(math.ceil(duration * DYNAMICS_RATE), 1)
    held = np.array(directions or [np.zeros(_DIRECTIONS)], np.float32).take(np.arange(steps), axis=0, mode="clip")
    return Dynamics(DynamicsFacts(duration), find_cuts(np.array(sketches), np.array(times)), held)


def _by_direction(before: Pixels, after: Pixels) -> Floats:
    if before.shape != after.shape:
        return np.zeros(_DIRECTIONS)
    across, down = flow_between(before, after).reshape(-1, 2).T
    direction = np.round(np.arctan2(down, across) / (2 * np.pi) * _DIRECTIONS).astype(int) % _DIRECTIONS
    return np.bincount(direction, np.hypot(across, down), _DIRECTIONS) / len(direction)
