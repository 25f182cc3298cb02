"""Skimming: a pair of frames from each stretch of a clip, for a small part of the cost of decoding it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, pairwise, takewhile

import av
import numpy as np

from cutscore.core import Flags, Floats, Ints, MediaError, Pixels
from cutscore.media.packet_table import PacketTable
from cutscore.media.pictures import Look, Size, pixels_of, thumbnails
from cutscore.media.video import Video

_BEST_GAP, _SHORTEST_GAP, _LONGEST_GAP = 0.1, 0.06, 0.15  # Seconds between the two frames of a pair.
_MOST_PACKETS_APART = 64
_B_FRAMES = 16  # The most in a row.
_LARGE_AREA = 1280 * 720
_DAMAGE_SECONDS = 2  # Damage spreads to the next keyframe.


@dataclass(frozen=True)
class FramePair:
    """Two RGB pictures, shaped (height, width, 3), a moment apart: what a stretch shows, and how it moves."""

    first: Pixels
    second: Pixels
    time: float
    seconds_apart: float
    is_near_damage: bool = False


@dataclass(frozen=True)
class Skim:
    frame_pairs: list[FramePair]
    size: Size
    """Of the first frame, as shown."""
    packets: PacketTable


@dataclass(frozen=True)
class Pick:
    """The packets of a frame pair, and of the keyframe that they need, by place in stored order."""

    keyframe: int
    first: int
    second: int


def pick_packets(times: Floats, keyframes: Ints, edges: Sequence[float]) -> list[Pick]:
    """The cheapest pair to decode between each two `edges`. `times` is when each packet is shown; NaN if never."""
    shown = np.flatnonzero(~np.isnan(times))
    shown = shown[np.argsort(times[shown], kind="stable")]
    bounds = np.searchsorted(times[shown], np.asarray(edges) - 1e-6)
    keys = set(keyframes.tolist())
    picks = []
    for start, stop in pairwise(bounds):
        # A stretch with no frame of its own still shows the one before.
        inside = (shown[start:stop] if stop > start else shown[[max(start - 1, 0)]]).tolist()
        followed = [place for place in inside if times[place] + _SHORTEST_GAP <= times[inside[-1]]] or inside
        first = next((place for place in followed if place in keys), min(followed))
        keyframe = keyframes[bisect_right(keyframes, first) - 1]
        if times[keyframe] > times[first]:  # Shown before its keyframe, so it also needs the group before.
            keyframe = keyframes[max(bisect_left(keyframes, keyframe) - 1, 0)]
        picks.append(Pick(int(keyframe), first, _partner(times, first)))
    return picks


def _partner(times: Floats, first: int) -> int:
    gaps = times[first : first + _MOST_PACKETS_APART] - times[first]
    if len(good := np.flatnonzero((gaps >= _SHORTEST_GAP) & (gaps <= _LONGEST_GAP))):
        return first + int(good[0])
    return first + int(np.argmin(np.where(gaps > 0, abs(gaps - _BEST_GAP), np.inf)))


def skim(video: Video, edges: Sequence[float], *, area: int, first_only: bool = False) -> Skim:
    """A pair of frames, of about `area` pixels each, for each stretch between two `edges`, which are in seconds.

    With `first_only`, each pair holds its first frame twice, which spares decoding the frames up to its second.
    """
    start = Fraction(edges[0])
    table = PacketTable.of(video, start, edges[-1])
    times = table.times
    picks = [] if np.isnan(times).all() else pick_packets(times, np.flatnonzero(table.is_keyframe), edges)
    picks = [replace(pick, second=pick.first) for pick in picks] if first_only else picks
    looks = []

    def wanted_frames() -> Iterator[av.VideoFrame]:
        for frame in _decode(video, start, picks, times < np.fmax.accumulate(times)):
            looks.append(Look.of(frame, video.pixel_shape))
            yield frame

    pictures = {frame.pts: pixels_of(frame) for frame in thumbnails(wanted_frames(), video.pixel_shape, area=area)}
    decoded = sorted(place for place in pictures if place is not None)
    if not decoded:
        raise MediaError(f"{video.path}: no picture can be decoded at {edges[0]:.0f} s")

    broken = times[:-1][table.is_broken[:-1]]  # A file that was cut off ends in a torn packet, which harms no other.

    def pair_of(pick: Pick) -> FramePair:
        if pick.first in pictures and pick.second in pictures:
            seconds = times[pick.second] - times[pick.first]
            is_near_damage = bool((abs(broken - times[pick.first]) < _DAMAGE_SECONDS).any())
            return FramePair(pictures[pick.first], pictures[pick.second], times[pick.first], seconds, is_near_damage)
        nearest = pictures[min(decoded, key=lambda place: abs(place - pick.first))]  # Stands in for a damaged frame.
        return FramePair(nearest, nearest, times[pick.first], 0, is_near_damage=True)

    return Skim([pair_of(pick) for pick in picks], looks[0].size, table)


def every_frame(
    video: Video, start: float, end: float, *, area: int, stride: int = 1
) -> Iterator[tuple[float, Pixels]]:
    """A dense decode: the time and an RGB thumbnail of each `stride`-th frame from `start` to `end` seconds."""
    frames = takewhile(lambda frame: video.time_of(frame) <= end, video.frames_from(Fraction(max(start, 0) + 1e-6)))
    shown = (frame for frame in frames if video.time_of(frame) > start - 1e-6)
    for frame in thumbnails(islice(shown, 0, None, stride), video.pixel_shape, area=area):
        yield float(video.time_of(frame)), pixels_of(frame)


def _decode(video: Video, start: Fraction, picks: list[Pick], is_b: Flags) -> Iterator[av.VideoFrame]:
    """The picked frames, each with its packet's place for a time stamp. `is_b` says which packets are B-frames."""
    needed = np.zeros(max((pick.second + 2 for pick in picks), default=0), bool)
    for pick in picks:
        needed[pick.keyframe : pick.second + 1] = True
    wanted = {place for pick in picks for place in (pick.first, pick.second)}
    near = {place for pick in picks for place in range(pick.first - _B_FRAMES * is_b[pick.first], pick.second)}
    if not video.decoder.is_open:
        video.decoder.thread_count = 1  # Threads would act late on `skip_frame`, and other clips have the cores.
        if video.decoder.width * video.decoder.height >= _LARGE_AREA:
            video.decode_roughly()
    for place, packet in zip(range(len(needed) - 1), video.packets_from(start), strict=False):
        if not needed[place]:
            continue
        video.decoder.skip_frame = "DEFAULT" if place in wanted else "NONREF" if place in near else video.needless
        packet.pts = place  # The decoder hands it on to the frame, whichever order that comes out in.
        frames = video.decode(packet)
        if not needed[place + 1]:
            frames += video.decode(None)
            video.decoder.flush_buffers()
        yield from (frame for frame in frames if frame.pts in wanted)
