"""Reads a SoundFont whose samples are Ogg Vorbis (SF3). Names and numbers are those of the SoundFont 2.04 standard."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutscore.core import CutscoreError
from cutscore.core.outputs import make_folder, written_whole
from cutscore.media.audio import ogg_samples

INSTRUMENT, KEY_RANGE, VELOCITY_RANGE, SAMPLE = 41, 43, 44, 53  # generators
PRESET_HEADER, INSTRUMENT_HEADER, SAMPLE_HEADER = "<20sHHHIII", "<20sH", "<20sIIIIIBbHH"
BAG, GENERATOR, MODULATOR = "<HH", "<Hh", "<HHhHH"
DRUM_BANK = 128

_FULL_RANGE = 127 << 8  # The low byte is the least value, and the high byte the greatest.
_CHUNK_HEADER_BYTES = 8


class Route(NamedTuple):
    """What a modulator reads, and the generator that it changes."""

    source: int
    generator: int
    amount_source: int


class Zone(NamedTuple):
    """A range of keys and velocities, with what its preset's or instrument's global zone gives it."""

    generators: dict[int, int]
    modulators: dict[Route, int]

    def holds(self, key: int, velocity: int) -> bool:
        keys, velocities = self.generators.get(KEY_RANGE, _FULL_RANGE), self.generators.get(VELOCITY_RANGE, _FULL_RANGE)
        return keys & 0xFF <= key <= keys >> 8 and velocities & 0xFF <= velocity <= velocities >> 8


class Sample(NamedTuple):
    start: int  # bytes into the compressed samples
    end: int
    loop_start: int  # points into this sample
    loop_end: int
    rate: int
    key: int
    correction: int  # cents


class SampledBank:
    """A trusted SF3 file. Each sample is decoded when it is first played, and kept in the folder `decoded`."""

    def __init__(self, file: Path, *, decoded: Path) -> None:
        self._file, self._decoded = file, decoded
        places = dict(_chunks(file))
        self._samples_at = places[b"smpl"][0]
        tables = {name: self._read(*place) for name, place in places.items() if name != b"smpl"}
        presets = list(struct.iter_unpack(PRESET_HEADER, tables[b"phdr"]))
        zones = _zones(tables, b"p", [preset[3] for preset in presets], INSTRUMENT)
        self._presets = {(bank, program): own for (_, program, bank, *_), own in zip(presets, zones, strict=False)}
        first_bags = [bag for _, bag in struct.iter_unpack(INSTRUMENT_HEADER, tables[b"inst"])]
        self._instruments = _zones(tables, b"i", first_bags, SAMPLE)
        self.samples = [Sample(*header[1:8]) for header in struct.iter_unpack(SAMPLE_HEADER, tables[b"shdr"])]

    def layers(self, bank: int, program: int, key: int, velocity: int) -> Iterator[tuple[Zone, Zone]]:
        """The preset's and the instrument's zone for each sample that a note plays. A missing kit is the first."""
        for outer in self._presets.get((bank, program)) or self._presets[bank, 0]:
            if outer.holds(key, velocity):
                inners = self._instruments[outer.generators[INSTRUMENT]]
                yield from ((outer, inner) for inner in inners if inner.holds(key, velocity))

    def points(self, number: int) -> bytes:
        """A sample as 16-bit points."""
        kept, sample = self._decoded / f"{number}.pcm", self.samples[number]
        with suppress(OSError):
            if (points := kept.read_bytes()) and len(points) >= 2 * sample.loop_end:
                return points
        wave = ogg_samples(self._read(self._samples_at + sample.start, sample.end - sample.start))
        wave = np.pad(wave, (0, max(sample.loop_end - len(wave), 0)))
        points = (wave * 2**15).round().clip(-(2**15), 2**15 - 1).astype("<i2").tobytes()
        with suppress(OSError, CutscoreError):  # The models may lie in a folder that cannot be written to.
            make_folder(self._decoded)
            with written_whole(kept) as draft:
                draft.write_bytes(points)
        return points

    def _read(self, start: int, size: int) -> bytes:
        with self._file.open("rb") as content:
            content.seek(start)
            return content.read(size)


def _chunks(file: Path) -> Iterator[tuple[bytes, tuple[int, int]]]:
    """The name, start and size of each innermost chunk. SF3 does not pad one of odd size."""
    with file.open("rb") as content:
        while len(header := content.read(_CHUNK_HEADER_BYTES)) == _CHUNK_HEADER_BYTES:
            name, size = struct.unpack("<4sI", header)
            if name in (b"RIFF", b"LIST"):
                content.read(4)
            else:
                yield name, (content.tell(), size)
                content.seek(size, 1)


def _zones(tables: dict[bytes, bytes], level: bytes, first_bags: list[int], link: int) -> list[list[Zone]]:
    """The zones of each preset (`level` b"p") or instrument (b"i"). One without the generator `link` is global."""
    generators = list(struct.iter_unpack(GENERATOR, tables[level + b"gen"]))
    modulators = [
        (Route(source, generator, amount_source), amount)
        for source, generator, amount, amount_source, _ in struct.iter_unpack(MODULATOR, tables[level + b"mod"])
    ]
    bags = [
        Zone(dict(generators[first[0] : last[0]]), dict(modulators[first[1] : last[1]]))
        for first, last in pairwise(struct.iter_unpack(BAG, tables[level + b"bag"]))
    ]

    def with_global(own: list[Zone]) -> list[Zone]:
        shared = own[0] if own and link not in own[0].generators else Zone({}, {})
        linked = (zone for zone in own if link in zone.generators)
        return [Zone(shared.generators | zone.generators, shared.modulators | zone.modulators) for zone in linked]

    return [with_global(bags[first:last]) for first, last in pairwise(first_bags)]
