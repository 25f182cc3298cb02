"""The views of a shot that is cropped, from what was observed in it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutscore.analysis.footage.trims import trimmed
from cutscore.analysis.subjects.boxes import areas
from cutscore.analysis.subjects.flow import swing
from cutscore.analysis.subjects.observing import Observations
from cutscore.analysis.subjects.tracking import moving_thing, tracks_of
from cutscore.core import Floats
from cutscore.edit.framing.casting import Cast, cast_of
from cutscore.edit.framing.composition import costs_of, zoom_for
from cutscore.edit.framing.operator import STEP_SECONDS, operated, places_within
from cutscore.media.pictures import Size
from cutscore.plan import Shot, Trim, View
from cutscore.plan.shot import LEAST_ZOOM, NO_TRIM, STABILISING_ZOOM

_MOST_SWING = 0.2  # Of the crop.
_JUMP_SECONDS = 0.01  # The frame jumps this long before a cut, and so between two frames.


def frame_within(size: Size, canvas: Size) -> Floats:
    """The shares of a picture's width and height that the largest crop of the canvas's shape takes."""
    zooms = np.divide(canvas, size)
    return zooms / zooms.max()


def seen_within(seen: Observations, trim: Trim) -> Observations:
    """The observations, in shares of what a trim leaves. What was detected in the bars is gone."""
    if trim == NO_TRIM:
        return seen
    detections = seen.detections.copy()
    shifted = detections[:, :4] - np.tile((trim.left, trim.top), 2)
    detections[:, :4] = (shifted / np.tile(trim.kept, 2)).clip(0, 1)
    is_left = areas(detections) > 0
    flows = np.array([trimmed(flow, trim) for flow in seen.flows]) / trim.kept
    size, frames = trim.size_of(seen.facts), seen.detected_in[is_left]
    return replace(seen, facts=size, flows=flows.astype(np.float32), detections=detections[is_left], detected_in=frames)


def can_be_steadied(seen: Observations, frame: Floats) -> bool:
    """Whether stabilising leaves the subject in the crop. It takes a swing after a fast subject for shake."""
    axis = frame.argmin()
    return len(seen.flows) < 2 or bool(swing(seen.flows[:-1])[axis] < _MOST_SWING * frame[axis])


def clip_views(shot: Shot, parts: Sequence[tuple[float, float, Observations]], frame: Floats) -> tuple[View, ...]:
    """Views that follow the subject through each part of a shot between cuts, given by its seconds in the clip.

    Where there is no subject they hold the shot's present view.
    """
    axis, origin = int(frame.argmin()), float(shot.source_start)
    length = float(frame[axis]) / (STABILISING_ZOOM if shot.steady else 1)
    step = STEP_SECONDS * (speed := float(shot.speed))
    clocks = [np.linspace(start, end, math.ceil((end - start) / step) + 1) for start, end, _ in parts]
    casts = [_cast(seen, times) for (_, _, seen), times in zip(parts, clocks, strict=True)]
    zoom = _rounded_down(min(zoom_for(cast, axis, length) for cast in casts))
    views: list[View] = []
    for cast, times in zip(casts, clocks, strict=True):
        keys, middles = _path(cast, times, axis, length / zoom, speed) if cast.leads else (times[:1], _held(shot, axis))
        seconds = (keys - origin) / speed
        if views:
            views = [view for view in views if view.time < seconds[0] - 2 * _JUMP_SECONDS] or views[:1]
            views.append(views[-1].but(time=round(seconds[0] - _JUMP_SECONDS, 3)))
            seconds[0] -= _JUMP_SECONDS / 2
        for time, middle in zip(seconds.round(3).tolist(), middles.round(4).tolist(), strict=True):
            if not views or time > views[-1].time:
                views.append(View(time=abs(time), zoom=zoom).but(**{"xy"[axis]: middle}))
    return tuple(views)


def photo_views(shot: Shot, seen: Observations, frame: Floats) -> tuple[View, ...]:
    """The shot's present slow move, aimed at the photo's subject, and made wider if that would not fit."""
    if not (cast := cast_of(tracks_of(seen), seen.times)).leads:
        return shot.views
    closest, axis = max(view.zoom for view in shot.views), int(frame.argmin())
    lengths = frame / closest
    wider = max(zoom_for(cast, axis, float(lengths[axis])), float(frame[axis]))
    lengths[axis] /= wider
    x, y = (round(float(_path(cast, seen.times, each, float(lengths[each]))[1][0]), 4) for each in range(2))
    first, *later = (view.but(x=x, y=y, zoom=_rounded_down(view.zoom * wider)) for view in shot.views)
    return first.but(**{"yx"[axis]: 0.5}), *later  # At first the frame spans the other axis.


def _cast(seen: Observations, times: Floats) -> Cast:
    cast = cast_of(tracks_of(seen), times)
    return cast_of([thing], times) if not cast.leads and (thing := moving_thing(seen)) else cast


def _path(cast: Cast, times: Floats, axis: int, length: float, speed: float = 1) -> tuple[Floats, Floats]:
    """The times of the keys, and the middle of a frame of `length` at each, as shares of the picture.

    Times are the clip's. The operator works in the result's, in which a slowed subject is easy to keep up with.
    """
    length = min(length, 1)
    places = places_within(1 / length - 1)
    keys, starts = operated(costs_of(cast, times, axis, length, places), times / speed, places)
    return keys * speed, (starts + 0.5) * length


def _held(shot: Shot, axis: int) -> Floats:
    view = shot.views[0] if shot.views else View()
    return np.array([(view.x, view.y)[axis]])


def _rounded_down(zoom: float) -> float:
    return max(math.floor(1000 * zoom + 1e-6) / 1000, LEAST_ZOOM)
