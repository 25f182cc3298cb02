"""Converting decoded frames to upright, square-pixel pictures of a chosen size and colour."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain, compress, groupby
from typing import NamedTuple, Self

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from cutscore.core import Pixels
from cutscore.media.colour import (
    BT601_MATRICES,
    BT709,
    BT2020,
    FULL_RANGE,
    STANDARD,
    STANDARD_SPACE,
    UNSPECIFIED,
    Colour,
    Space,
)
from cutscore.media.filters import Step, filtered
from cutscore.media.planes import frame_of, planes_of
from cutscore.media.tone_mapping import cube_steps, tone_mapped, usual_colour

Frame = av.VideoFrame
Size = tuple[int, int]
"""Width and height in pixels."""


_NEARLY_SAME_SHAPE = 0.03
_PIXEL_SHAPE = "cutscore.pixel_shape"  # A key of a frame's metadata.
_BITS_OF_420 = {"yuv420p": 8, "yuvj420p": 8, "yuv420p10le": 10}
_KEPT_BY_A_TURN = "pts", "time_base", "colorspace", "color_range", "color_trc", "color_primaries"


class Turn(NamedTuple):
    """What is done to a stored picture, in this order, to show it upright."""

    transposed: bool = False
    mirrored: bool = False
    flipped: bool = False

    def of(self, size: Size) -> Size:
        return size[::-1] if self.transposed else size

    def upright(self, picture: Pixels) -> Pixels:
        """A stored picture, shaped (height, width, channels), as it is shown."""
        picture = picture.swapaxes(0, 1) if self.transposed else picture
        return np.ascontiguousarray(picture[:: -1 if self.flipped else 1, :: -1 if self.mirrored else 1])

    @property
    def steps(self) -> list[Step]:
        return list(compress([("transpose", {"dir": "cclock_flip"}), ("hflip", {}), ("vflip", {})], self))

    @property
    def back(self) -> Turn:
        """The turn from the upright picture to the stored one."""
        return Turn(True, self.flipped, self.mirrored) if self.transposed else self

    @property
    def display_matrix(self) -> list[int]:
        """As FFmpeg and MP4 hold it."""
        across, down = (-(2**16) if is_reversed else 2**16 for is_reversed in (self.mirrored, self.flipped))
        a, b, c, d = (0, down, across, 0) if self.transposed else (across, 0, 0, down)
        return [a, b, 0, c, d, 0, 0, 0, 2**30]


class Part(NamedTuple):
    """A rectangle of an upright picture whose size is `whole`."""

    whole: Size
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Look:
    """A frame's stored size, pixel aspect ratio, colour format and orientation. These can change within a file."""

    stored: Size
    pixel_shape: Fraction
    pixel_format: str
    matrix: int
    value_range: int
    transfer: int
    primaries: int
    turn: Turn
    interlaced: bool

    @classmethod
    def of(cls, frame: av.VideoFrame, pixel_shape: Fraction) -> Self:
        """`pixel_shape` is the track's pixel aspect ratio. A frame from after a change in that carries its own."""
        a, b, c, d = 1, 0, 0, 1
        if (display := frame.side_data.get("DISPLAYMATRIX")) is not None:
            # A stored point (x, y) is shown at (ax + cy, bx + dy).
            a, b, _, c, d = np.frombuffer(bytes(display), np.int32)[:5].tolist()
        transposed = abs(b) > abs(a)
        across, down = (c, b) if transposed else (a, d)
        colour = frame.format.name, frame.colorspace, frame.color_range, frame.color_trc, frame.color_primaries
        turn = Turn(transposed, across < 0, down < 0)
        shape = Fraction(frame.metadata.get(_PIXEL_SHAPE, pixel_shape))
        return cls((frame.width, frame.height), shape, *colour, turn, frame.interlaced_frame)

    @property
    def size(self) -> Size:
        """The size as shown."""
        return self.turn.of((round(self.stored[0] * self.pixel_shape), self.stored[1]))

    @property
    def space(self) -> Space:
        return Space.of(self.transfer, self.primaries, self.matrix)

    @property
    def likely_matrix(self) -> int:
        """Where it names none, the one that players guess from its size."""
        is_large = self.stored[0] >= 1280 or self.stored[1] > 576
        return self.matrix if self.matrix != UNSPECIFIED else BT709 if is_large else BT601_MATRICES[-1]

    @property
    def colour(self) -> Colour | None:
        """Its colour, if a result can keep that: 4:2:0 with a usual matrix, and ten bits of BT.2020 for HDR."""
        if not (bits := _BITS_OF_420.get(self.pixel_format)):
            return None
        colour = Colour(bits, self.likely_matrix, self.primaries, self.transfer, self.value_range == FULL_RANGE)
        if colour.is_hdr:
            return colour if (bits, self.matrix, self.primaries) == (10, BT2020, BT2020) else None
        return colour if self.matrix in (BT709, UNSPECIFIED, *BT601_MATRICES) else None


def with_pixel_shape(frame: av.VideoFrame, shape: Fraction) -> av.VideoFrame:
    """The frame, marked for `Look` with its pixel aspect ratio, which PyAV does not give.

    The mark is not PyAV's `opaque`, since Python crashes if that is freed while an exception is under way.
    """
    return next(filtered([frame], [("metadata", {"mode": "add", "key": _PIXEL_SHAPE, "value": shape})]))


def even(length: float) -> int:
    return max(2, 2 * round(length / 2))


def has_shape_of(size: Size, other: Size) -> bool:
    """Whether the aspect ratios are so close that cropping a sliver looks better than showing thin bars."""
    return abs(math.log(size[0] * other[1] / (size[1] * other[0]))) < _NEARLY_SAME_SHAPE


def size_within(size: Size, side: int) -> Size:
    """The size made smaller, if need be, until neither side is longer than `side`."""
    zoom = min(side / max(size), 1)
    return even(size[0] * zoom), even(size[1] * zoom)


def size_with_area(size: Size, area: int) -> Size:
    zoom = math.sqrt(area / (size[0] * size[1]))
    return even(size[0] * zoom), even(size[1] * zoom)


def pixels_of(frame: av.VideoFrame) -> Pixels:
    """A copy of an RGB frame, shaped (height, width, 3)."""
    return np.array(frame.to_ndarray(), np.uint8, order="C")


def pixels_from(frame: av.VideoFrame) -> Pixels:
    """A frame from `fitted`, of standard colour, as RGB, shaped (height, width, 3)."""
    return pixels_of(frame.reformat(format="rgb24", src_colorspace="ITU709"))


def frames_of_pixels(
    pictures: Iterable[Pixels], rate: Fraction, space: Space = STANDARD_SPACE
) -> Iterator[av.VideoFrame]:
    """The pictures are RGB, of eight or sixteen bits."""
    for index, picture in enumerate(pictures):
        frame = av.VideoFrame.from_ndarray(picture, "rgb24" if picture.itemsize == 1 else "rgb48le")
        frame.color_trc, frame.color_primaries = space
        frame.pts, frame.time_base = index, 1 / rate
        yield frame


def thumbnails(frames: Iterable[av.VideoFrame], pixel_shape: Fraction, *, area: int) -> Iterator[av.VideoFrame]:
    """Each frame as standard RGB in its own shape, with about `area` pixels."""
    for look, run in groupby(frames, partial(Look.of, pixel_shape=pixel_shape)):
        size = size_with_area(look.size, area)
        scale = _scale_from(look, look.turn.of(size)) | {"flags": "area" if size < look.size else "bicubic"}
        mapping = [*cube_steps(look.space, STANDARD_SPACE), ("scale", {})] if look.space != STANDARD_SPACE else []
        yield from filtered(run, [("scale", scale), *mapping, ("format", {"pix_fmts": "rgb24"}), *look.turn.steps])


def shrinker(size: Size, pixel_format: str, *, smooth: bool) -> Callable[[av.VideoFrame], Pixels]:
    """A function that only shrinks a frame as it is stored: enough to see change, and quicker than `thumbnails`."""
    scaler, method = VideoReformatter(), "AREA" if smooth else "POINT"
    return lambda frame: pixels_of(scaler.reformat(frame, *size, pixel_format, interpolation=method, threads=1))


def fitted(
    frames: Iterable[av.VideoFrame], pixel_shape: Fraction, canvas: Size, colour: Colour = STANDARD
) -> Iterator[av.VideoFrame]:
    """Each frame as 4:2:0 of the size `canvas`. A picture of another shape sits on a blurred copy of itself."""
    for look, run in groupby(frames, partial(Look.of, pixel_shape=pixel_shape)):
        width, height = look.size
        least, most = sorted([canvas[0] / width, canvas[1] / height])
        if has_shape_of(look.size, canvas):
            size = max(even(width * most), canvas[0]), max(even(height * most), canvas[1])
            last: list[Step] = [("crop", {"w": canvas[0], "h": canvas[1]})]
        else:
            size, last = (even(width * least), even(height * least)), _on_blurred_copy(canvas, colour)
        scaled = _converted(run, look, [], look.stored, look.turn.of(size), colour)
        yield from filtered(turned(scaled, look.turn), last)


def cropped(
    frames: Iterable[av.VideoFrame], pixel_shape: Fraction, part: Part, size: Size, colour: Colour
) -> Iterator[av.VideoFrame]:
    """A part of each frame, as 4:2:0 of that size. No work is spent on the rest."""
    for look, run in groupby(frames, partial(Look.of, pixel_shape=pixel_shape)):
        if look.size != part.whole and not has_shape_of(look.size, part.whole):
            whole = even(part.whole[0]), even(part.whole[1])
            filled = (frame_of(planes_of(frame), colour) for frame in fitted(run, pixel_shape, whole, colour))
            yield from cropped(filled, Fraction(1), part._replace(whole=whole), size, colour)
            continue
        across, down = np.divide(look.turn.of(look.stored), part.whole)
        box = np.array([part.left * across, part.top * down, part.width * across, part.height * down])
        left, top, width, height = np.maximum(box.round(), [0, 0, 2, 2]).astype(int).tolist()
        crop = {"x": left, "y": top, "w": f"min({width},iw)", "h": f"min({height},ih)"}
        yield from _converted(turned(run, look.turn), look, [("crop", crop)], (width, height), size, colour)


def turned(frames: Iterable[av.VideoFrame], turn: Turn) -> Iterator[av.VideoFrame]:
    """Frames of one format after a turn. OpenCV lays 4:2:0 on its side up to four times as quickly as FFmpeg does."""
    remaining = iter(frames)
    if (first := next(remaining, None)) is None:
        return
    frames = chain([first], remaining)
    if turn.transposed and first.format.name in _BITS_OF_420:
        yield from (_turned_by_planes(frame, turn) for frame in frames)
    else:
        yield from filtered(frames, turn.steps) if any(turn) else frames


def deinterlaced(frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Progressive frames as they are, and a whole frame for each field of the others."""
    for (interlaced, *_), run in groupby(frames, lambda frame: (frame.interlaced_frame, frame.width, frame.height)):
        yield from filtered(run, [("bwdif", {"mode": "send_field"})]) if interlaced else run  # noqa: B031 - one runs.


def _converted(
    frames: Iterable[av.VideoFrame],
    look: Look,
    first: list[Step],
    own: Size,
    size: Size,
    colour: Colour,
) -> Iterator[av.VideoFrame]:
    """The frames after the `first` steps, which leave the size `own`, at `size` and `colour`."""
    scale = _scale_from(look, size)
    if look.space != colour.space:  # It is costly, so it is done at the smaller of the two sizes.
        smaller = _scale_from(look, min(size, (even(own[0]), even(own[1])), key=math.prod))
        usual = filtered(frames, first + _scaled(smaller, usual_colour(look.space)))
        frames = tone_mapped(usual, look.space, colour.space, colour.bits)
        first, scale = [], {"w": size[0], "h": size[1]}
    return filtered(frames, first + _scaled(scale, colour))


def _turned_by_planes(frame: av.VideoFrame, turn: Turn) -> av.VideoFrame:
    result = av.VideoFrame(*turn.of((frame.width, frame.height)), frame.format.name)
    for name in _KEPT_BY_A_TURN:
        setattr(result, name, getattr(frame, name))
    for source, target in zip(planes_of(frame), planes_of(result), strict=True):
        cv2.transpose(source, target)
        if turn.mirrored or turn.flipped:
            cv2.flip(target, -1 if turn.mirrored and turn.flipped else int(turn.mirrored), target)
    return result


def _scale_from(look: Look, size: Size) -> dict[str, object]:
    guessed = {"in_color_matrix": _matrix_name(look.likely_matrix)} if look.matrix == UNSPECIFIED else {}
    return {"w": size[0], "h": size[1], **guessed}


def _scaled(scale: dict[str, object], colour: Colour) -> list[Step]:
    matrix, value_range = _matrix_name(colour.matrix), "full" if colour.is_full_range else "limited"
    options = scale | {"flags": "bicubic", "out_color_matrix": matrix, "out_range": value_range}
    return [("scale", options), ("format", {"pix_fmts": colour.pixel_format})]


def _matrix_name(matrix: int) -> str:
    return {BT709: "bt709", BT2020: "bt2020"}.get(matrix, "bt601")


def _on_blurred_copy(canvas: Size, colour: Colour) -> list[Step]:
    zoom = 96 / max(canvas)  # Blurring a small copy costs next to nothing.
    small = {"w": even(canvas[0] * zoom), "h": even(canvas[1] * zoom)}
    return [
        ("split", {}),
        ("scale", small | {"force_original_aspect_ratio": "increase", "flags": "area"}),
        ("crop", small),
        ("gblur", {"sigma": 3}),
        ("lutyuv", {"y": f"{colour.black}+(val-{colour.black})*0.75"}),
        ("scale", {"w": canvas[0], "h": canvas[1], "flags": "bilinear"}),
        ("overlay", {"x": "(W-w)/2", "y": "(H-h)/2", "format": "yuv420" if colour.bits == 8 else "yuv420p10"}),
    ]
