"""How a video changes from moment to moment: its cuts, its speed and its accents. This decodes every frame."""

import math
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from cutscore.analysis.cuts import find_cuts, sketch
from cutscore.analysis.picture import flow_between, flow_size
from cutscore.arrays import Floats, Pixels
from cutscore.errors import MediaError
from cutscore.media.pictures import shrinker
from cutscore.media.video import opened_video

DYNAMICS_RATE = 10
"""Values a second, whatever the video's frame rate."""

_DIRECTIONS = 8
_SAMPLED_SIZE = (96, 56)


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
        last_steps = np.ceil(self.cuts * DYNAMICS_RATE - 1e-6).astype(int) - 1
        # A step runs to the first frame after its end, which may already be past a cut in the next.
        for step in np.union1d(last_steps - 1, last_steps).clip(0, len(speed) - 1):
            speed[step] = speed[step - 1] if step else 0
        return speed

    @property
    def saliency(self) -> Floats:
        """The rise in motion since the step before, summed over directions: starts, turns and cuts all peak."""
        return np.maximum(np.diff(self.directions, axis=0, prepend=self.directions[:1]), 0).sum(axis=1)


def analyse_dynamics(path: Path, *, with_flow: bool = True) -> Dynamics:
    """Without flow, which takes most of the time, only the cuts mean anything."""
    times: list[float] = []
    sketches, directions = [], list[Floats]()
    with opened_video(path) as video:
        duration, shape = video.duration(), (round(video.decoder.width * video.pixel_shape), video.decoder.height)
        origin = float(video.origin)
        sampled = shrinker(_SAMPLED_SIZE, "rgb24", smooth=False)
        grey = shrinker(flow_size(shape), "gray", smooth=True)
        marked: tuple[float, Pixels] | None = None
        video.decode_roughly()
        for frame in video.frames_from(Fraction(0)):
            times.append(time := (frame.time or 0) - origin)
            sketches.append(sketch(sampled(frame)))
            if not with_flow:
                continue
            if marked is None:
                marked = time, grey(frame)
            elif (steps := int(time * DYNAMICS_RATE + 0.01) - len(directions)) > 0 and time > marked[0]:
                directions += [_by_direction(marked[1], picture := grey(frame)) / (time - marked[0])] * steps
                marked = time, picture
    if not times:
        raise MediaError(f"{path}: has no picture that can be decoded")
    steps = max(math.ceil(duration * DYNAMICS_RATE), 1)
    held = np.array(directions or [np.zeros(_DIRECTIONS)], np.float32).take(np.arange(steps), axis=0, mode="clip")
    return Dynamics(DynamicsFacts(duration), find_cuts(np.array(sketches), np.array(times)), held)


def _by_direction(before: Pixels, after: Pixels) -> Floats:
    across, down = flow_between(before, after).reshape(-1, 2).T
    direction = np.round(np.arctan2(down, across) / (2 * np.pi) * _DIRECTIONS).astype(int) % _DIRECTIONS
    return np.bincount(direction, np.hypot(across, down), _DIRECTIONS) / len(direction)
