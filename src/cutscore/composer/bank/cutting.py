"""Cuts from the sampled bank a small SF2 file, with a zone for each layer of each note that is to be played."""

import math
import struct
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple

from cutscore.composer.bank import reading
from cutscore.composer.bank.modulators import ATTENUATION, ATTENUATION_SCALE, generators_for, with_bite
from cutscore.composer.bank.reading import INSTRUMENT, KEY_RANGE, SAMPLE, VELOCITY_RANGE, SampledBank

MOST_NOTES = 500
"""A SoundFont counts its generators in 16 bits, and a note of this bank can have 100."""

_GAP = bytes(2 * 46)  # The silence that the standard asks for after each sample.
_MONO = 1  # Each side of a stereo sample has a zone with its own pan.


class Cut(NamedTuple):
    soundfont: bytes
    gain: float
    """What its sound must be multiplied by, to be as loud as the whole bank's."""


def cut(
    bank: SampledBank, preset: tuple[int, int], notes: Iterable[tuple[int, int]], headroom_db: float, bite: float = 0
) -> Cut | None:
    """A SoundFont whose one `preset`, a bank and a program, plays `notes`, each a key and a velocity, if any sounds.

    The loudest layer is raised to `headroom_db` under full level, since the synthesiser gives only 16 bits.
    """
    layers = [
        (
            key,
            velocity,
            with_bite(generators_for(outer, inner, key, velocity), bank.samples[inner.generators[SAMPLE]], bite),
        )
        for key, velocity in sorted(set(notes))
        for outer, inner in bank.layers(*preset, key, velocity)
    ]
    if not layers:
        return None
    lift = min(values[ATTENUATION] for *_, values in layers) - 10 * headroom_db
    used = sorted({int(values[SAMPLE]) for *_, values in layers})
    zones = []
    for key, velocity, values in layers:
        own_loss = 400 * math.log10(127 / velocity)  # The synthesiser adds this itself.
        values[ATTENUATION] = (values[ATTENUATION] - own_loss - lift) / ATTENUATION_SCALE
        sample = used.index(int(values.pop(SAMPLE)))
        settings = ((generator, round(min(max(value, -(2**15)), 2**15 - 1))) for generator, value in values.items())
        zones.append([(KEY_RANGE, key * 257), (VELOCITY_RANGE, velocity * 257), *settings, (SAMPLE, sample)])
    return Cut(_soundfont(bank, preset, zones, used), 10 ** (-lift / 200))


def _soundfont(
    bank: SampledBank, preset: tuple[int, int], zones: list[list[tuple[int, int]]], used: list[int]
) -> bytes:
    """Each table ends with a record that only marks its end."""
    waves, samples = [bank.points(number) for number in used], [bank.samples[number] for number in used]
    starts = accumulate(((len(wave) + len(_GAP)) // 2 for wave in waves), initial=0)
    headers = [
        (b"", at, at + len(wave) // 2, at + sample.loop_start, at + sample.loop_end, *sample[4:], 0, _MONO)
        for at, wave, sample in zip(starts, waves, samples, strict=False)
    ]
    tables = [
        *_table(b"phdr", reading.PRESET_HEADER, [(b"", *preset[::-1], 0, 0, 0, 0), (b"", 0, 0, 1, 0, 0, 0)]),
        *_table(b"pbag", reading.BAG, [(0, 0), (1, 0)]),
        *_table(b"pmod", reading.MODULATOR, [(0,) * 5]),
        *_table(b"pgen", reading.GENERATOR, [(INSTRUMENT, 0), (0, 0)]),
        *_table(b"inst", reading.INSTRUMENT_HEADER, [(b"", 0), (b"", len(zones))]),
        *_table(b"ibag", reading.BAG, [(first, 0) for first in accumulate(map(len, zones), initial=0)]),
        *_table(b"imod", reading.MODULATOR, [(0,) * 5]),
        *_table(b"igen", reading.GENERATOR, [*(each for zone in zones for each in zone), (0, 0)]),
        *_table(b"shdr", reading.SAMPLE_HEADER, [*headers, (b"", *(0,) * 9)]),
    ]
    lists = {
        b"INFO": _table(b"ifil", "<HH", [(2, 1)]),
        b"sdta": _chunk(b"smpl", [piece for wave in waves for piece in (wave, _GAP)]),
        b"pdta": tables,
    }
    body = [piece for name, content in lists.items() for piece in _chunk(b"LIST", [name, *content])]
    return b"".join(_chunk(b"RIFF", [b"sfbk", *body]))


def _table(name: bytes, layout: str, records: Iterable[tuple[Any, ...]]) -> list[bytes]:
    return _chunk(name, [b"".join(struct.pack(layout, *record) for record in records)])


def _chunk(name: bytes, pieces: list[bytes]) -> list[bytes]:
    """A chunk in pieces, so that the samples are copied only once."""
    return [name, struct.pack("<I", sum(map(len, pieces))), *pieces]
