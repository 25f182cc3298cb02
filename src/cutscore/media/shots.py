"""A stretch of a clip as frames at a constant rate."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av

from cutscore.errors import MediaError
from cutscore.media.pictures import Size, fitted
from cutscore.media.video import Video, opened_video


def shot_frames(path: Path, start: Fraction, *, count: int, rate: Fraction, canvas: Size) -> Iterator[av.VideoFrame]:
    """Exactly `count` frames of `path` from `start` seconds on, ready to encode."""
    with opened_video(path) as video:
        yield from fitted(_at_constant_rate(video, start, count, rate), video.pixel_shape, canvas)


def _at_constant_rate(video: Video, start: Fraction, count: int, rate: Fraction) -> Iterator[av.VideoFrame]:
    # Just under half a frame, so that wavering time stamps neither drop nor repeat frames.
    tolerance = Fraction(49, 100) / max(rate, video.rate)
    showing, done = None, 0
    for upcoming in chain(video.frames_from(start), [None]):
        due = None if upcoming is None else video.time_of(upcoming) - tolerance
        while showing is not None and (due is None or start + done / rate < due):
            showing.pts, showing.time_base = done, 1 / rate
            yield showing
            done += 1
            if done == count:
                return
        showing = upcoming
    raise MediaError(f"{video.path}: no picture can be decoded at {float(start):.1f} s")
