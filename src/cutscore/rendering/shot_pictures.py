"""One shot's frames, framed, stabilised and exposed as its plan says."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from cutscore.analysis.footage.picture import FLOW_AREA
from cutscore.analysis.footage.shake import camera_path
from cutscore.analysis.series import moving_mean
from cutscore.core import Floats
from cutscore.media.pictures import Frame, Size, even, fitted, has_shape_of
from cutscore.media.planes import frame_of, planes_of
from cutscore.media.shots import shot_frames, shot_thumbnails, shown_size
from cutscore.plan import Shot, View
from cutscore.plan.shot import STABILISING_ZOOM
from cutscore.rendering.effects import exposed, windowed

_SMOOTHING_SECONDS = 0.3  # The camera's path is smoothed twice over this much on each side.


def shot_pictures(shot: Shot, count: int, rate: Fraction, canvas: Size) -> Iterator[Frame]:
    """`count` frames of the size `canvas`, at `rate` frames a second of the result. They may run past its end."""
    if shot.crop or shot.views or shot.steady:
        frames = fitted(_framed(shot, count, rate, canvas), Fraction(1), canvas)
    else:
        frames = shot_frames(shot.source, shot.source_start, count=count, rate=shot.source_rate(rate), canvas=canvas)
    return (exposed(frame, shot.exposure) for frame in frames) if shot.exposure else frames


def _framed(shot: Shot, count: int, rate: Fraction, canvas: Size) -> Iterator[Frame]:
    """A moving window on a picture that is made just large enough for the closest view."""
    source = shown_size(shot.source)
    least, most = sorted([canvas[0] / source[0], canvas[1] / source[1]])
    cover = max(most * shot.crop_zoom, least) if shot.crop else most if has_shape_of(source, canvas) else least
    size = min(even(source[0] * cover), canvas[0]), min(even(source[1] * cover), canvas[1])
    views = shot.views or (View(),)
    keys = np.array([(view.time, view.x, view.y, view.zoom) for view in views]).T
    x, y, zooms = (np.interp(np.arange(count) / float(rate), keys[0], values) for values in keys[1:])
    widest = cover / most if shot.crop else 1  # The zoom at which the window just covers `size`.
    zooms = np.maximum(zooms / widest, 1) * (STABILISING_ZOOM if shot.steady else 1)
    enlarged = min(cover * zooms.max(), max(1, cover))  # Enlarging past the source's own size is left to the window.
    whole = np.array([even(source[0] * enlarged), even(source[1] * enlarged)])
    scales = (whole / size).min() / zooms
    room = (whole - scales[:, None] * size).clip(0)
    # The margin that stabilising needs is kept clear of the picture's edges.
    margin = np.minimum(scales[:, None] * size * (STABILISING_ZOOM - 1) * shot.steady, room) / 2
    corners = (np.column_stack([x, y]) * whole - (whole - room) / 2).clip(margin, room - margin)
    if shot.steady:
        corners = (corners + _jitter(shot, count, rate) * np.sqrt(whole.prod())).clip(0, room)
    decoded = int(whole[0]), int(whole[1])
    frames = shot_frames(shot.source, shot.source_start, count=count, rate=shot.source_rate(rate), canvas=decoded)
    for frame, (left, top), scale in zip(frames, corners, scales, strict=False):
        yield frame_of(windowed(planes_of(frame), left, top, scale, size))


def _jitter(shot: Shot, count: int, rate: Fraction) -> Floats:
    """How far the scene is, in each frame, from where a steady camera would have it: (count, 2) in picture sizes."""
    source_rate, area = shot.source_rate(rate), 2 * FLOW_AREA
    path, _ = camera_path(shot_thumbnails(shot.source, shot.source_start, count=count, rate=source_rate, area=area))
    clock = np.column_stack([np.ones(count), np.arange(count)])
    path = path - clock @ np.linalg.lstsq(clock, path)[0]  # Or smoothing would bend a pan at both ends.
    reach = max(round(_SMOOTHING_SECONDS * rate), 1)
    return path - moving_mean(moving_mean(path, reach), reach)
