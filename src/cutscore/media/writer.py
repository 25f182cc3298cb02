"""Encoding pictures and sound into a file that plays in browsers and on phones."""

import heapq
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer
from av.video.frame import PictureType

from cutscore.core import Floats
from cutscore.media.audio import frames_of
from cutscore.media.colour import STANDARD, Colour
from cutscore.media.container import OWN_OUTPUT_TAG, file_url
from cutscore.media.encoders import BITS_A_PIXEL, X264, X264_DRAFT, Encoder
from cutscore.media.pictures import Size

SAMPLE_RATE = 48000
VIDEO_FORMATS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska"}
AUDIO_FORMATS = {".wav": "wav", ".flac": "flac"}
AAC_OPTIONS = {"aac_coder": "fast"}
"""The default search takes twice as long, and helps only low rates."""

_SOUND_CODECS = {"wav": "pcm_s16le", "flac": "flac"}

Output = OutputContainer
type Packets = Iterator[av.Packet[Any]]


@contextmanager
def created(path: Path, suffix: str) -> Iterator[OutputContainer]:
    """A new file in the format that `suffix` stands for. It carries none of the sources' tags."""
    name = (VIDEO_FORMATS | AUDIO_FORMATS)[suffix.lower()]
    options = {"movflags": "+faststart"} if name in ("mp4", "mov") else {}
    with av.open(file_url(path), "w", format=name, container_options=options) as container:
        container.metadata["comment"] = OWN_OUTPUT_TAG
        yield container


def suffix_of(container: OutputContainer) -> str:
    return next(suffix for suffix, name in VIDEO_FORMATS.items() if name == container.format.name)


def encoded_picture(
    container: OutputContainer,
    frames: Iterable[av.VideoFrame],
    size: Size,
    rate: Fraction,
    setting: Encoder = X264,
    colour: Colour = STANDARD,
) -> Packets:
    """Add a picture track, and return its packets for `interleave`."""
    stream: Any = container.add_stream(setting.name, rate, dict(setting.options), time_base=1 / rate)
    encoder = stream.codec_context
    encoder.width, encoder.height, encoder.pix_fmt = *size, setting.pixel_format(colour)
    if setting.is_hardware:
        encoder.bit_rate = round(BITS_A_PIXEL * size[0] * size[1] * rate)
    colour.tag(encoder)
    encoder.sample_aspect_ratio = Fraction(1)
    encoder.gop_size = max(round(2 * rate), 1)
    encoder.thread_type = "FRAME"

    def encode() -> Packets:
        for index, frame in enumerate(frames):
            frame.pts, frame.time_base, frame.pict_type = index, 1 / rate, PictureType.NONE
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return encode()


def encoded_sound(container: OutputContainer, blocks: Iterable[Floats]) -> Packets:
    """Add a stereo track, AAC wherever there is a picture, and return its packets for `interleave`."""
    codec = _SOUND_CODECS.get(container.format.name, "aac")
    stream: Any = container.add_stream(codec, SAMPLE_RATE, layout="stereo")
    if codec == "aac":
        stream.codec_context.bit_rate = 256_000
        stream.codec_context.options = dict(AAC_OPTIONS)
    return (packet for frame in chain(frames_of(blocks, SAMPLE_RATE), [None]) for packet in stream.encode(frame))


def interleave(container: OutputContainer, *tracks: Packets) -> None:
    """Write the tracks side by side in time, so that no track waits in memory for another."""
    for packet in heapq.merge(*tracks, key=lambda packet: (packet.dts or 0) * float(packet.time_base)):
        container.mux(packet)


def write_sound(path: Path, suffix: str, blocks: Iterable[Floats]) -> None:
    with created(path, suffix) as container:
        interleave(container, encoded_sound(container, blocks))


def write_opus(path: Path, samples: Floats, rate: int, bit_rate: int) -> None:
    """Mono samples at `rate`, in so many bits a second."""
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = rate
    with av.open(file_url(path), "w", format="opus") as container:
        stream: Any = container.add_stream("libopus", SAMPLE_RATE, layout="mono")
        stream.codec_context.bit_rate = bit_rate
        container.mux([*stream.encode(frame), *stream.encode(None)])


def write_span(
    path: Path, frames: Iterable[av.VideoFrame], size: Size, rate: Fraction, setting: Encoder, colour: Colour
) -> None:
    """A silent video, whose packets are to be joined to others."""
    with created(path, ".mp4") as container:
        interleave(container, encoded_picture(container, frames, size, rate, setting, colour))


def write_fragment(path: Path, frames: Iterable[av.VideoFrame], size: Size, rate: Fraction) -> None:
    """A short silent video, laid out so that a browser's Media Source Extensions can join it to others."""
    options = {"movflags": "frag_keyframe+empty_moov+default_base_moof"}
    with av.open(file_url(path), "w", format="mp4", container_options=options) as container:
        interleave(container, encoded_picture(container, frames, size, rate, X264_DRAFT))
