"""A video's whole picture track, copied into another file bit for bit."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path

from av.container import OutputContainer

from cutscore.errors import MediaError
from cutscore.media.video import Video, opened_video
from cutscore.media.writer import Packets

# What each format holds besides H.264, HEVC and MPEG-4. Matroska holds nearly anything.
_ALSO_HELD = {
    "mp4": ("av1", "vp9", "mpeg2video", "mpeg1video", "mjpeg"),
    "mov": ("prores", "dnxhd", "mpeg2video", "mpeg1video", "mjpeg", "dvvideo", "h263", "qtrle", "png", "cfhd"),
}


def check_holds(path: Path, container_format: str) -> None:
    """Refuse a video whose picture cannot be copied, as it is, into a file of that format."""
    with opened_video(path) as video:
        if fault := _fault(video, container_format):
            raise MediaError(f"{path}: {fault}")


def holds(path: Path, container_format: str) -> bool:
    with opened_video(path) as video:
        return not _fault(video, container_format)


@contextmanager
def untouched_picture(container: OutputContainer, path: Path) -> Iterator[Packets]:
    """Add a copy of the track, with its first shown frame at time 0, and give its packets for `interleave`."""
    check_holds(path, container.format.name)
    with opened_video(path) as video:
        stream = container.add_stream_from_template(video.stream, opaque=True)
        stream.metadata.clear()
        stream.time_base = video.tick
        if video.decoder.codec.canonical_name == "hevc" and container.format.name != "matroska":
            stream.codec_context.codec_tag = "hvc1"  # Apple's players take no other.
        yield _moved(video, stream)


def _moved(video: Video, stream: object) -> Packets:
    origin = round(video.origin / video.tick)
    frame = max(round(1 / video.rate / video.tick), 1)
    delay = 2 * frame * max(video.decoder.reorder_depth, 1)
    decoded = None
    showing = _stamps_of_showing(video) if video.stamps_in_stored_order else {}
    for packet in video.packets_from(Fraction(-1)):
        if showing:
            packet.pts, packet.dts = (
                showing.get(packet.pts, packet.pts),
                None if packet.pts is None else packet.pts - delay,
            )
        # Matroska keeps no decoding times for its first frames, and AVI no times of showing.
        shown = (packet.dts or 0) if packet.pts is None else packet.pts
        due = shown - delay if packet.dts is None else packet.dts
        decoded = due if decoded is None else max(due, decoded + 1)
        packet.pts, packet.dts = max(shown, decoded) - origin, decoded - origin
        packet.stream = stream
        yield packet


def _stamps_of_showing(video: Video) -> dict[int | None, int | None]:
    """From each stamp in stored order to when its frame is shown, which only decoding tells."""
    with opened_video(video.path) as again:
        stored = chain(again.packets_from(Fraction(-1)), [None])
        stamps = [frame.pts or 0 for packet in stored for frame in again.decode(packet)]
    return dict(zip(stamps, sorted(stamps), strict=True))


def _fault(video: Video, container_format: str) -> str | None:
    codec = video.decoder.codec.canonical_name
    if container_format == "matroska":
        is_trimmed = any(packet.is_discard for packet in video.packets_from(Fraction(-1)))
        return "was trimmed in a way that .mkv cannot keep; name an output that ends in .mp4" if is_trimmed else None
    if codec not in ("h264", "hevc", "mpeg4", *_ALSO_HELD[container_format]):
        return f"its picture is {codec}, which .{container_format} cannot hold; name an output that ends in .mkv"
    return None
