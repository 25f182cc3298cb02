"""The sound track of a file, as blocks of float samples shaped (samples, channels)."""

import io
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, dropwhile, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from cutscore.core import Floats, MediaError
from cutscore.media.container import decode, fraction, opened, packets, tags

_BLOCK_SAMPLES = 2**15
_LAYOUTS = {1: "mono", 2: "stereo"}
_LEAD_SECONDS = 1  # A decoder needs a few frames to settle.


@dataclass(frozen=True)
class AlbumTrack:
    """One song of a file that holds a whole album. Times are seconds into the file."""

    path: Path
    number: int
    """Its place on the album, from 1."""
    start: Fraction
    end: Fraction | None
    """None for the last, which runs to the file's end."""
    title: str | None = None
    artist: str | None = None
    genre: str | None = None

    def __str__(self) -> str:
        return f"{self.path}, track {self.number}"


type SongSource = Path | AlbumTrack


def file_of(song: SongSource) -> Path:
    return song.path if isinstance(song, AlbumTrack) else song


def sound_streams(container: InputContainer) -> list[av.AudioStream]:
    """The sound tracks that have a decoder, the file's default one first."""
    streams = [stream for stream in container.streams.audio if stream.codec_context]
    return sorted(streams, key=lambda stream: not stream.disposition & av.stream.Disposition.default)


def song_stream(path: Path, container: InputContainer) -> av.AudioStream:
    if not (streams := sound_streams(container)):
        raise MediaError(f"{path}: has no sound that can be decoded")
    return streams[0]


def song_tags(song: SongSource) -> dict[str, str]:
    """The tags of the song's file."""
    with opened(path := file_of(song)) as container:
        return tags(container, song_stream(path, container))


def song_samples(song: SongSource, *, rate: int, channels: int) -> Iterator[Floats]:
    """Decode a whole song. Its file is read from the start, since seeking in most song formats is only approximate."""
    with opened(path := file_of(song)) as container:
        stream = song_stream(path, container)
        if isinstance(song, AlbumTrack):
            yield from _track_samples(container, stream, song, rate, channels)
        else:
            yield from resampled(audio_frames(container, stream), rate=rate, channels=channels)


def whole_song(song: SongSource, *, rate: int) -> Floats:
    """All of a song in memory, as mono: (samples,)."""
    return np.concatenate(list(song_samples(song, rate=rate, channels=1))).ravel()


def _track_samples(
    container: InputContainer, stream: av.AudioStream, track: AlbumTrack, rate: int, channels: int
) -> Iterator[Floats]:
    """The packets before the track are passed over, so that an album's tracks together cost one decoding of it."""
    tick, origin = fraction(stream.time_base), stream.start_time or 0
    lead = origin + int((track.start - _LEAD_SECONDS) / tick)
    stored = dropwhile(lambda packet: (packet.pts or 0) + (packet.duration or 0) < lead, packets(container, stream))
    frames = (frame for packet in chain(stored, [None]) for frame in decode(stream.codec_context, packet))
    if first := next(frames, None):
        skipped = round((track.start - ((first.pts or 0) - origin) * tick) * rate)
        count = sys.maxsize if track.end is None else round((track.end - track.start) * rate)
        yield from window(resampled(chain([first], frames), rate=rate, channels=channels), max(skipped, 0), count)


def ogg_samples(content: bytes) -> Floats:
    """A short mono sound in Ogg Vorbis, decoded at its own rate: (samples,)."""
    with av.open(io.BytesIO(content), "r", format="ogg") as container:
        return np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])


def audio_frames(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    for packet in chain(packets(container, stream), [None]):
        yield from decode(stream.codec_context, packet)


def resampled(frames: Iterable[av.AudioFrame], *, rate: int, channels: int) -> Iterator[Floats]:
    """Blocks at `rate` samples a second, from frames whose format may change midway. NaN and infinity become 0."""
    for _, run in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = av.AudioResampler("flt", _LAYOUTS[channels], rate, frame_size=_BLOCK_SAMPLES)
        for frame in chain(run, [None]):
            yield from (np.nan_to_num(samples_of(block), posinf=0, neginf=0) for block in resampler.resample(frame))


def samples_of(frame: av.AudioFrame) -> Floats:
    """The samples of a frame in the interleaved float format."""
    return frame.to_ndarray().reshape(frame.samples, -1)


def frames_of(blocks: Iterable[Floats], rate: int) -> Iterator[av.AudioFrame]:
    position = 0
    for block in blocks:
        if len(block):
            interleaved = np.ascontiguousarray(block, np.float32).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(interleaved, "flt", _LAYOUTS[block.shape[1]])
            frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), position
            position += len(block)
            yield frame


def window(blocks: Iterable[Floats], start: int, count: int) -> Iterator[Floats]:
    """The `count` samples from sample number `start` on, or as many of them as there are."""
    if count <= 0:
        return
    position = 0
    for block in blocks:
        if len(part := block[max(start - position, 0) : start + count - position]):
            yield part
        position += len(block)
        if position >= start + count:
            return
