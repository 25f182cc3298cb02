"""One shot's frames, framed, stabilised and exposed as its plan says."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from fractions import Fraction
from itertools import islice, repeat

import numpy as np

from cutscore.analysis.footage.picture import FLOW_AREA
from cutscore.analysis.footage.trims import trimmed
from cutscore.core import Floats
from cutscore.core.streams import forked
from cutscore.media.colour import STANDARD, Colour
from cutscore.media.photos import is_photo
from cutscore.media.pictures import Frame, Size, cropped, even, fitted, pixels_of, thumbnails
from cutscore.media.planes import frame_of, planes_of
from cutscore.media.shots import StoredFrames, clip_frames, photo_frame, shot_frames, shown_size
from cutscore.plan import Shot
from cutscore.rendering.effects import exposed, windowed
from cutscore.rendering.stabilising import jitter, smoothing_frames
from cutscore.rendering.windows import Windows

_MOST_HELD_PIXELS = 10**8  # While stabilising looks ahead. Larger frames are decoded twice instead.


def shot_pictures(
    shot: Shot, count: int, rate: Fraction, canvas: Size, colour: Colour = STANDARD, *, first: int = 0
) -> Iterator[Frame]:
    """The frames from `first` up to `count`, at `rate` frames a second of the result. They may run past its end."""
    if shot.is_framed:
        windows = Windows.of(shot, shown_size(shot.source), count, rate, canvas)
        frames = fitted(_through(windows, shot, range(first, count), rate, colour), Fraction(1), canvas, colour)
    else:
        start, source_rate = shot.source_time(first / rate), shot.source_rate(rate)
        frames = shot_frames(shot.source, start, count=count - first, rate=source_rate, canvas=canvas, colour=colour)
    return (exposed(frame, shot.exposure, colour) for frame in frames) if shot.exposure else frames


def _through(windows: Windows, shot: Shot, shown: range, rate: Fraction, colour: Colour) -> Iterator[Frame]:
    part, zoom = windows.part_of_source, windows.zoom
    scaled = windows.size if windows.is_still else (even(part.width * zoom), even(part.height * zoom))
    jitters: Iterator[Floats] = repeat(np.zeros(2))
    with ExitStack() as held:
        if is_photo(shot.source):
            whole = min(part.whole, (even(part.whole[0] * zoom), even(part.whole[1] * zoom)))
            parts: Iterator[Frame] = repeat(
                next(cropped(*photo_frame(shot.source, whole, colour), part, scaled, colour))
            )
        else:
            lead = min(shown.start, smoothing_frames(rate)) * shot.steady
            frames, pixel_shape = _decoded(held, shot, range(shown.start - lead, shown.stop), rate)
            if shot.steady:
                if math.prod(part.whole) * smoothing_frames(rate) <= _MOST_HELD_PIXELS:
                    frames, ahead = forked(frames)
                else:
                    ahead, _ = _decoded(held, shot, range(shown.start - lead, shown.stop), rate)
                small = map(pixels_of, thumbnails(ahead, pixel_shape, area=2 * FLOW_AREA))
                jitters = jitter((trimmed(picture, shot.trim) for picture in small), rate)  # Bars stand still.
                frames, jitters = islice(frames, lead, None), islice(jitters, lead, None)
            parts = cropped(frames, pixel_shape, part, scaled, colour)
        for number, frame, shift in zip(shown, parts, jitters, strict=False):
            planes, window = planes_of(frame), windows.on_part(number, shift, scaled)
            # Always a new frame, since the decoded one still says how to turn and stretch it.
            yield frame_of(planes if windows.is_still else windowed(planes, *window, windows.size), colour)


def _decoded(held: ExitStack, shot: Shot, frames: range, rate: Fraction) -> StoredFrames:
    start = shot.source_time(frames.start / rate)
    return held.enter_context(clip_frames(shot.source, start, count=len(frames), rate=shot.source_rate(rate)))
