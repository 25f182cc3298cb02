"""A stereo track kept in a temporary file, so that memory does not grow with the length of the result."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import IO

import numpy as np

from cutscore.core import Floats
from cutscore.media.audio import frames_of, samples_of
from cutscore.media.filters import Step, filtered
from cutscore.media.loudness import PEAK_STEPS_A_SECOND, SILENCE_LUFS, integrated_loudness, limiting_gains, true_peaks
from cutscore.media.writer import SAMPLE_RATE

TARGET_LUFS = -14

_CEILING_DB = -2  # Leaves room for the peaks that AAC adds.
_MOST_MAKE_UP_DB = 12
_FAINTEST_PEAK = 10 ** (-70 / 20)  # Less is the noise of a silent recording, which must not be raised.
_BYTES_A_SAMPLE = 8
_FADE_STEPS = 256
_BLOCK_SAMPLES = SAMPLE_RATE
_CLICK_SAMPLES = SAMPLE_RATE // 200  # Even a hard edge gets 5 ms of fade, or it would click.


def samples_in(seconds: Fraction) -> int:
    return round(seconds * SAMPLE_RATE)


def faded(blocks: Iterable[Floats], count: int, fade_in: Fraction, fade_out: Fraction) -> Iterator[Floats]:
    """Fade the ends of a sound of `count` samples. The fades are in seconds, and of equal power for an even splice."""
    rise, fall = (max(samples_in(fade), _CLICK_SAMPLES) for fade in (fade_in, fade_out))
    position = 0
    for block in blocks:
        if position < rise or position + len(block) > count - fall:
            places = position + np.arange(len(block))
            openness = np.minimum(np.minimum(places / rise, (count - 1 - places) / fall), 1)
            block = block * np.sin(openness * np.pi / 2, dtype=np.float32)[:, None]
        yield block
        position += len(block)


def through(blocks: Iterable[Floats], filters: Iterable[Step]) -> Iterable[Floats]:
    """Blocks at `SAMPLE_RATE`, passed through a chain of FFmpeg's filters, which may be empty."""
    if not (steps := list(filters)):
        return blocks
    return map(samples_of, filtered(frames_of(blocks, SAMPLE_RATE), [*steps, ("aformat", {"sample_fmts": "flt"})]))


class Track:
    """Silence of `length` samples at `SAMPLE_RATE`, into which blocks shaped (samples, 2) are mixed."""

    def __init__(self, file: IO[bytes], length: int) -> None:
        self._file, self.length = file, length
        file.truncate(length * _BYTES_A_SAMPLE)

    @property
    def duration(self) -> Fraction:
        return Fraction(self.length, SAMPLE_RATE)

    def add(self, blocks: Iterable[Floats], start: int = 0) -> int:
        """Mix in samples from `start` on, and return how many fitted."""
        position = start
        for block in blocks:
            present = self.read(position, len(block))
            self._write(position, present + block[: len(present)])
            position += len(present)
        return position - start

    def replace(self, blocks: Iterable[Floats], start: int = 0) -> None:
        """Write over the samples from `start` on. The blocks may be made from the track's own, as they are read."""
        for block in blocks:
            self._write(start, block)
            start += len(block)

    def read(self, start: int, count: int) -> Floats:
        self._file.seek(start * _BYTES_A_SAMPLE)
        return np.frombuffer(self._file.read(count * _BYTES_A_SAMPLE), np.float32).reshape(-1, 2)

    def blocks(self) -> Iterator[Floats]:
        return (self.read(start, _BLOCK_SAMPLES) for start in range(0, self.length, _BLOCK_SAMPLES))

    def powers(self, steps_a_second: int) -> Floats:
        """The mean square of the samples in each step of time. The last step may be short."""
        step, powers = 2 * (SAMPLE_RATE // steps_a_second), list[Floats]()
        for block in self.blocks():
            whole, rest = np.split(np.square(block).ravel(), [block.size // step * step])
            powers += [*whole.reshape(-1, step).mean(axis=1), *([rest.mean()] if len(rest) else [])]
        return np.array(powers)

    def scale(self, gains: Floats, first: int = 0) -> None:
        """Multiply by a curve whose values are spread evenly over the track, from sample number `first` on."""
        self.replace(self._scaled(gains, first, (self.length - first) / len(gains)), first)

    def fade_out(self, seconds: Fraction) -> None:
        """Fade the last `seconds` to silence, along a curve that eases out of the sound and into the silence."""
        self.scale(np.cos(np.linspace(0, np.pi / 2, _FADE_STEPS)) ** 2, max(self.length - samples_in(seconds), 0))

    def gain_to_target(self) -> float:
        """The decibels that would bring the track to `TARGET_LUFS`, or 0 if it measures as silence."""
        if (peak := max((float(abs(block).max()) for block in self.blocks()), default=0)) < _FAINTEST_PEAK:
            return 0
        # The meter passes over all that is under -70 LUFS, which may be most of a very quiet song.
        loudness = integrated_loudness((block / peak for block in self.blocks()), SAMPLE_RATE)
        return TARGET_LUFS - loudness - 20 * math.log10(peak) if loudness > SILENCE_LUFS else 0

    def mastered(self) -> Iterator[Floats]:
        """The track at `TARGET_LUFS`, with its true peaks limited."""
        gain, peaks = self.gain_to_target(), true_peaks(self.blocks(), SAMPLE_RATE)

        def at(gain: float) -> Iterator[Floats]:
            gains = limiting_gains(peaks, gain_db=gain, ceiling_db=_CEILING_DB)
            return self._scaled(gains, 0, SAMPLE_RATE / PEAK_STEPS_A_SECOND)

        if peaks.max() + gain > _CEILING_DB:
            most = gain + _MOST_MAKE_UP_DB
            for boldness in 1, 1.5, 2:  # The harder the limiter works, the less each further decibel gives.
                shortfall = TARGET_LUFS - integrated_loudness(at(gain), SAMPLE_RATE)
                gain = min(gain + boldness * shortfall, most)
                if shortfall < 0.5:
                    break
        return at(gain)

    def _scaled(self, gains: Floats, first: int, step: float) -> Iterator[Floats]:
        """The blocks from sample number `first` on, times a curve that has a value for each `step` samples."""
        places, gains = first + (np.arange(len(gains)) + 0.5) * step, gains.astype(float)
        for start in range(first, self.length, _BLOCK_SAMPLES):
            block = self.read(start, _BLOCK_SAMPLES)
            curve = np.interp(np.arange(start, start + len(block)), places, gains)
            yield block * curve.astype(np.float32)[:, None]

    def _write(self, start: int, block: Floats) -> None:
        self._file.seek(start * _BYTES_A_SAMPLE)
        self._file.write(block.astype(np.float32).tobytes())


@contextmanager
def silent_track(duration: Fraction) -> Iterator[Track]:
    with tempfile.TemporaryFile() as file:
        yield Track(file, samples_in(duration))
