"""The picture track of a file: its clock, its length and its frames."""

import math
import re
import struct
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from itertools import chain, dropwhile, islice, pairwise
from pathlib import Path
from typing import Any, Literal

import av
from av.container import InputContainer
from av.stream import Disposition

from cutscore.core import MediaError, limits
from cutscore.media.container import DECODER_OPTIONS, decode, fraction, opened, packets
from cutscore.media.filters import Step, filtered
from cutscore.media.frame_rates import recorded_rate
from cutscore.media.nal_units import NAL_CODECS, Framing
from cutscore.media.parameter_sets import ParameterSets, takes_header_in_band
from cutscore.media.pictures import Look, deinterlaced, with_pixel_shape

_BEFORE_START = Fraction(-1)  # Packets can be stored, and hidden, before the first shown frame.
_MOST_HIDDEN_PACKETS = 2000
_JOINABLE_FORMATS = ("mpegts", "mpeg")
_MOST_STEP_BACK_SECONDS, _MOST_STEP_ON_SECONDS = 0.7, 60
_SETTLING_SECONDS = 0.4  # After B-frames were skipped, later ones are right again within this time.
_DEINTERLACING_SECONDS = 0.05  # The deinterlacer also looks at the frame before.
# x264 writes its settings into the first packet. These are those of its quick presets, which recorders use.
_LONE_REFERENCES = re.compile(rb"x264 - core .* ref=1 .* interlaced=0 .* open_gop=0 weightp=[01] ")
_MOST_SETTINGS_BYTES = 2000
_TIMED_PACKETS = 1000  # Enough to tell the rate by.


def picture_streams(container: InputContainer) -> list[av.VideoStream]:
    """The streams that hold moving pictures, which a song's cover does not."""
    still = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if stream.codec_context and not stream.disposition & still]
    return sorted(streams, key=lambda stream: stream.frames == 1)  # An animated AVIF holds a still before its track.


class Video:
    """An open picture track. Times are seconds from its first shown frame."""

    def __init__(self, path: Path, container: InputContainer, *, is_probed: bool = True) -> None:
        if not (streams := picture_streams(container)):
            raise MediaError(f"{path}: has no moving picture")
        self.path, self.container, self.stream = path, container, streams[0]
        self.decoder = self.stream.codec_context
        self.decoder.options = dict(DECODER_OPTIONS)
        if self.decoder.width * self.decoder.height > limits.MOST_FRAME_PIXELS:
            raise MediaError(f"{path}: its frames are past the limit of {limits.MOST_FRAME_PIXELS:,} pixels")
        self.tick = fraction(self.stream.time_base) or Fraction(1, av.time_base)
        self.origin = (self.stream.start_time or 0) * self.tick
        self.aperture = _aperture(self.decoder.coded_side_data.get("frame_cropping", b""))
        """The filter that takes off an edge which the container says to hide, if there is one."""
        self._clock = float(self.tick), float(self.origin)
        self.codec = self.decoder.codec.canonical_name
        self._coded_shape = fraction(self.decoder.sample_aspect_ratio)
        self._is_shape_unread = not (is_probed or self.stream.sample_aspect_ratio)
        self._later_shape: Fraction | None = None
        self._is_rough = False
        self._has_sample_descriptions = "mp4" in container.format.name
        first = next(packets(container, self.stream), None) if self._has_sample_descriptions else None
        self._has_lone_references = bool(first and _LONE_REFERENCES.search(memoryview(first)[:_MOST_SETTINGS_BYTES]))
        self.header = self.decoder.extradata or b""
        self.parameter_sets = ParameterSets(self.codec, self.header, first)
        self.framing = Framing(self.codec, self.header) if self.codec in NAL_CODECS else None
        self.has_framed_units = self.framing is not None and self.framing.length_size == 4
        """Whether it is H.264 or HEVC with four bytes of length before each unit, as MP4 and Matroska hold them."""

    @property
    def pixel_shape(self) -> Fraction:
        """The pixel aspect ratio. Where the header lacks it, it is sure only once a frame has been decoded."""
        return fraction(self.stream.sample_aspect_ratio or self.decoder.sample_aspect_ratio) or Fraction(1)

    @cached_property
    def rate(self) -> Fraction:
        """Frames a second. A rate that wavers, or pauses, counts as the standard one that it aims at."""
        times = map(self.seconds_of, islice(_packets_anew(self.path), _TIMED_PACKETS))
        return recorded_rate(fraction(self.stream.average_rate), fraction(self.stream.guessed_rate), times)

    @property
    def needless(self) -> Literal["BIDIR", "NONREF"]:
        """The frames that no later P-frame depends on: all B-frames, if each P-frame is known to need only the last.

        B-frames that closely follow a skipped one may then decode wrongly, so this serves only a skim.
        """
        return "BIDIR" if self._has_lone_references and not self.parameter_sets.have_changed else "NONREF"

    def time_of(self, item: av.Packet[Any] | av.VideoFrame) -> Fraction:
        stamp = item.dts if item.pts is None else item.pts
        return (stamp or 0) * (fraction(item.time_base) or self.tick) - self.origin

    def seconds_of(self, packet: av.Packet[Any]) -> float:
        """As `time_of`, but a float, which is quick enough for every packet."""
        tick, origin = self._clock
        return ((packet.dts if packet.pts is None else packet.pts) or 0) * tick - origin

    def first_look(self) -> Look | None:
        """How the first frame that can be decoded is stored."""
        for packet in islice(self.packets_from(Fraction(0)), _MOST_HIDDEN_PACKETS):
            frames = self.decode(packet)
            if packet.is_keyframe and not packet.is_discard:  # It needs no later packet, so need not wait for one.
                frames += self.decode(None)
                self.decoder.flush_buffers()
            if frames:
                return Look.of(frames[0], self.pixel_shape)
        return None

    def duration(self) -> Fraction:
        """The length in seconds, by the last packets that are really there, since headers lie and files get cut off."""
        claimed = (self.stream.duration or 0) * self.tick or Fraction(self.container.duration or 0, av.time_base)
        frame = 1 / self.rate
        ends = (
            self.time_of(packet) + ((packet.duration or 0) * self.tick or frame)
            for packet in self.packets_from(claimed - 1)
            if not (packet.is_discard or packet.is_corrupt)
        )
        duration = max(ends, default=Fraction(0))
        if duration <= 0:
            raise MediaError(f"{self.path}: has no picture that can be read")
        if duration > limits.MOST_CLIP_HOURS * 3600:
            raise MediaError(f"{self.path}: is past the limit of {limits.MOST_CLIP_HOURS} hours for one clip")
        whole_frames = round(duration / frame) * frame
        return whole_frames if abs(whole_frames - duration) <= min(self.tick, frame / 4) else duration

    def packets_from(self, time: Fraction = _BEFORE_START) -> Iterator[av.Packet[Any]]:
        """Packets in stored order, from a keyframe at or before `time`. By default, all of them."""
        margin = 0
        while True:
            # A seek can land late: indexes go by decoding time, and some formats have none.
            target = max(time - margin, Fraction(0)) if margin <= time else _BEFORE_START
            found = dropwhile(lambda packet: not packet.is_keyframe, self._packets_after_seek(target))
            first = list(islice(found, 1))
            if target < 0 or (first and self.time_of(first[0]) <= time):
                stored = chain(first, found)
                return map(_stamped_as_stored, stored) if self.stamps_in_stored_order else stored
            margin = 4 * margin or 1

    def _packets_after_seek(self, time: Fraction) -> Iterator[av.Packet[Any]]:
        if self.container.format.name == "webp_anim":  # FFmpeg cannot seek in it, and it has only one keyframe.
            return _packets_anew(self.path)
        if self._has_sample_descriptions:
            # FFmpeg announces a description only if it differs from that of the packet read last, by anyone.
            self.seek(_BEFORE_START)
            next(packets(self.container, self.stream), None)
        self.seek(time)
        return self.parameter_sets.followed(packets(self.container, self.stream))

    def decode_roughly(self) -> None:
        """Skip deblocking, which saves time and does not show in a thumbnail. Call this before the first frame."""
        self.decoder.options |= {"skip_loop_filter": "all"}
        self._is_rough = True

    def frames_from(self, time: Fraction) -> Iterator[av.VideoFrame]:
        """Progressive frames in shown order, from at or before `time`, decoded on all cores."""
        if not self.decoder.is_open:
            self.decoder.thread_type = "AUTO"
        stored = self.packets_from(time)
        frames = self._restamped(stored) if self.stamps_in_stored_order else self._decoded(stored, float(time))
        return deinterlaced(frames)

    @property
    def stamps_in_stored_order(self) -> bool:
        """Whether time stamps give the decoding order only, as in an AVI file of H.264 or HEVC with B-frames."""
        is_reordered = self.decoder.name in ("h264", "hevc") and self.decoder.has_b_frames
        return self.container.format.name == "avi" and is_reordered

    def check_clock(self) -> None:
        """Refuse streams that were joined byte for byte, in which one time can name several frames."""
        if self.container.format.name in _JOINABLE_FORMATS:
            self.container.seek(0, unsupported_byte_offset=True)
            for before, after in pairwise(map(self.seconds_of, packets(self.container, self.stream))):
                if not -_MOST_STEP_BACK_SECONDS < after - before < _MOST_STEP_ON_SECONDS:
                    fault = f"its clock jumps at {before:.1f} s, as where files were joined"
                    raise MediaError(f"{self.path}: {fault}; give the parts, or convert it to MP4")

    def _restamped(self, stored: Iterator[av.Packet[Any]]) -> Iterator[av.VideoFrame]:
        """Decode, and give each frame the earliest stamp that is left, since the decoder puts them in shown order."""
        self.decoder.skip_frame = "DEFAULT"
        stamps: deque[int | None] = deque()
        for packet in chain(stored, [None]):
            stamps.append(None if packet is None else packet.pts)
            for frame in self.decode(packet):
                frame.pts = stamps.popleft()
                yield frame

    def _decoded(self, stored: Iterator[av.Packet[Any]], start: float) -> Iterator[av.VideoFrame]:
        """Decode, skipping the frames that are over before `start` and that no other depends on."""
        latest = -math.inf  # Of the frames so far that are shown by `start`.
        for packet, following in pairwise(chain(stored, [None])):
            if packet is None or (packet.is_corrupt and following is None):
                break  # A packet torn by the file's end would take the frames that are held back with it.
            if (time := self.seconds_of(packet)) <= start:
                latest = max(latest, time)
            needless = self.needless if self._is_rough and latest < start - _SETTLING_SECONDS else "NONREF"
            self.decoder.skip_frame = needless if time < latest < start - _DEINTERLACING_SECONDS else "DEFAULT"
            yield from self.decode(packet)
        yield from self.decode(None)

    def decode(self, packet: av.Packet[Any] | None) -> list[av.VideoFrame]:
        frames = decode(self.decoder, None if packet is None else self.parameter_sets.decodable(packet))
        for place, frame in enumerate(frames):
            frame.time_base = self.tick
            if self.aperture:
                frames[place] = frame = next(filtered([frame], [self.aperture]))
            if frame.key_frame:
                self._later_shape = self._changed_pixel_shape()
            if self._later_shape:
                frames[place] = with_pixel_shape(frame, self._later_shape)
        return frames

    def _changed_pixel_shape(self) -> Fraction | None:
        """The decoder's present pixel aspect ratio, if it is not the one that the track began with."""
        shape = fraction(self.decoder.sample_aspect_ratio)
        can_tell = takes_header_in_band(self.codec) and (self._coded_shape or self.parameter_sets.have_changed)
        can_tell = can_tell or self._is_shape_unread
        return shape or Fraction(1) if can_tell and shape != self._coded_shape else None

    def seek(self, time: Fraction) -> None:
        stamp = int((time + self.origin) / self.tick)
        try:
            self.container.seek(stamp, stream=self.stream)
        except av.PermissionError:  # FFmpeg's word for "no keyframe that early".
            self.container.seek(stamp, stream=self.stream, backward=False)


def _packets_anew(path: Path) -> Iterator[av.Packet[Any]]:
    """All of a file's packets, read without disturbing whoever has it open."""
    with opened(path, probe=False) as container:
        for stream in picture_streams(container)[:1]:
            yield from packets(container, stream)


def _aperture(cropping: bytes) -> Step | None:
    """From FFmpeg's record of a clean aperture in MOV or MP4, or of a pixel crop in Matroska."""
    if not any(cropping):
        return None
    top, bottom, left, right = struct.unpack_from("<4I", cropping)
    # An even top keeps the order of fields. An aperture that would leave nothing is passed over.
    width, height = (
        f"if(gt({side},{cut + 1}),{side}-{cut},{side})" for side, cut in (("iw", left + right), ("ih", top + bottom))
    )
    return "crop", {"x": left, "y": top // 2 * 2, "w": width, "h": height}


def _stamped_as_stored(packet: av.Packet[Any]) -> av.Packet[Any]:
    packet.pts = packet.dts  # FFmpeg's own guess is a frame late.
    return packet


@contextmanager
def opened_video(path: Path, *, probe: bool = False) -> Iterator[Video]:
    """A file is probed if asked, or if its header alone may not give its size, its rate and its first frame's time."""
    if not probe:
        with opened(path, probe=False) as container:
            streams = picture_streams(container) if "mp4" in container.format.name else []
            if streams and streams[0].frames and streams[0].codec_context.name in NAL_CODECS:
                yield Video(path, container, is_probed=False)
                return
    with opened(path) as container:
        yield Video(path, container)
