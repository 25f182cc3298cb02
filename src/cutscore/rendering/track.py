"""A stereo track kept in a temporary file, so that memory does not grow with the length of the result."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import IO

import numpy as np

from cutscore.arrays import Floats
from cutscore.media.loudness import SILENCE_LUFS, integrated_loudness, limited
from cutscore.media.writer import SAMPLE_RATE

TARGET_LUFS = -14

_CEILING_DB = -2  # Leaves room for the peaks that AAC adds.
_MOST_GAIN_DB = 40
_BYTES_A_SAMPLE = 8
_BLOCK_SAMPLES = SAMPLE_RATE


def samples_in(seconds: Fraction) -> int:
    return round(seconds * SAMPLE_RATE)


class Track:
    """Silence of `length` samples, into which sounds are mixed."""

    def __init__(self, file: IO[bytes], length: int) -> None:
        self._file, self.length = file, length
        file.truncate(length * _BYTES_A_SAMPLE)

    def add(self, blocks: Iterable[Floats], start: int = 0) -> int:
        """Mix in samples from `start` on, and return how many fitted."""
        position = start
        for block in blocks:
            present = self.read(position, len(block))
            self._file.seek(position * _BYTES_A_SAMPLE)
            self._file.write((present + block[: len(present)]).astype(np.float32).tobytes())
            position += len(present)
        return position - start

    def read(self, start: int, count: int) -> Floats:
        self._file.seek(start * _BYTES_A_SAMPLE)
        return np.frombuffer(self._file.read(count * _BYTES_A_SAMPLE), np.float32).reshape(-1, 2)

    def blocks(self) -> Iterator[Floats]:
        return (self.read(start, _BLOCK_SAMPLES) for start in range(0, self.length, _BLOCK_SAMPLES))

    def mastered(self) -> Iterator[Floats]:
        """The track at `TARGET_LUFS`, with its peaks limited."""
        loudness = integrated_loudness(self.blocks(), SAMPLE_RATE)
        gain = TARGET_LUFS - loudness if loudness > SILENCE_LUFS else 0

        def at(gain: float) -> Iterator[Floats]:
            return limited(self.blocks(), SAMPLE_RATE, gain_db=min(gain, _MOST_GAIN_DB), ceiling_db=_CEILING_DB)

        if max(abs(block).max() for block in self.blocks()) > 10 ** ((_CEILING_DB - gain) / 20):
            gain += min(TARGET_LUFS - integrated_loudness(at(gain), SAMPLE_RATE), 3)  # What the limiter takes away.
        return at(gain)


@contextmanager
def silent_track(duration: Fraction) -> Iterator[Track]:
    with tempfile.TemporaryFile() as file:
        yield Track(file, samples_in(duration))
