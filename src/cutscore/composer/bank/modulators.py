"""Works a SoundFont's modulators into its generators, for one key and velocity.

The synthesiser knows only generators, and a good bank shapes each note's tone and attack by modulators. Those that
read the key or the velocity are constant through a note, so a zone for that one note can stand in for them exactly.
"""

import math

from cutscore.composer.bank.reading import INSTRUMENT, KEY_RANGE, VELOCITY_RANGE, Route, Sample, Zone

ATTENUATION = 48
ATTENUATION_SCALE = 0.4
"""Synthesisers apply this share of the generator, as the first sound cards did, but all of a modulator."""

_START, _COARSE_START, _CUTOFF, _RESONANCE, _ENVELOPE_TO_CUTOFF, _CHORUS_SEND, _REVERB_SEND = 0, 4, 8, 9, 11, 15, 16
_COARSE_POINTS = 2**15
_LOWEST_CUTOFF, _HIGHEST_CUTOFF = 1_500, 13_500  # cents, for 20 Hz and 20 kHz
_ENVELOPE_TIMES = (21, 23, 25, 26, 27, 28, 30, 33, 34, 35, 36, 38)
_ATTACK, _RELEASE = 34, 38
_CRISP = {_ATTACK: -8_400, _RELEASE: -2_000}  # 8 ms and 0.3 s, as 1,200 times their logarithms to base 2
_SWELL_SECONDS = 0.1  # in which a bowed or blown note reaches its tone
_DEFAULTS = {_CUTOFF: _HIGHEST_CUTOFF, 56: 100} | dict.fromkeys(_ENVELOPE_TIMES, -12_000)  # 56 is cents a key.
_DEFAULT_MODULATORS = {Route(0x502, ATTENUATION, 0): 960}  # Velocity sets loudness.
_DROPPED = (INSTRUMENT, KEY_RANGE, VELOCITY_RANGE, _REVERB_SEND, _CHORUS_SEND)  # The mix has its own room.
# The bits of a modulator's source.
_INDEX, _IS_FALLING, _IS_BIPOLAR, _CURVE_SHIFT = 0xFF, 0x100, 0x200, 10
_NO_SOURCE, _VELOCITY, _KEY = 0, 2, 3
_LINEAR, _CONCAVE, _CONVEX = range(3)


def generators_for(preset: Zone, instrument: Zone, key: int, velocity: int) -> dict[int, float]:
    """The generators of one layer of a note. ATTENUATION is its whole loss in centibels, velocity's included."""
    values: dict[int, float] = dict(instrument.generators)

    def add(generator: int, amount: float) -> None:
        values[generator] = values.get(generator, _DEFAULTS.get(generator, 0)) + amount

    for generator, amount in preset.generators.items():
        add(generator, amount)
    values[ATTENUATION] = ATTENUATION_SCALE * values.get(ATTENUATION, 0)
    for route, amount in (*(_DEFAULT_MODULATORS | instrument.modulators).items(), *preset.modulators.items()):
        if change := amount * _reading(route.source, key, velocity) * _reading(route.amount_source, key, velocity):
            add(route.generator, change)
    return {generator: value for generator, value in _in_range(values).items() if generator not in _DROPPED}


def with_bite(values: dict[int, float], sample: Sample, bite: float) -> dict[int, float]:
    """A layer's generators with the share `bite` of a slow attack, and of a long release, left out."""
    if not bite:
        return values
    times = {each: values.get(each, _DEFAULTS[each]) for each in _CRISP}
    crisp = {each: time - bite * max(time - _CRISP[each], 0) for each, time in times.items()}
    if times[_ATTACK] > _CRISP[_ATTACK] and not values[_COARSE_START]:
        # The recording swells too, so it is entered later. Up to its loop, it is sure to have points.
        crisp[_START] = max(values[_START], min(bite * _SWELL_SECONDS * sample.rate, sample.loop_start))
    return values | crisp


def _in_range(values: dict[int, float]) -> dict[int, float]:
    """The generators within the standard's bounds. Past them the synthesiser's filter howls, or it reads astray."""
    cutoff = min(max(values.get(_CUTOFF, _HIGHEST_CUTOFF), _LOWEST_CUTOFF), _HIGHEST_CUTOFF)
    start = max(values.get(_START, 0) + _COARSE_POINTS * values.get(_COARSE_START, 0), 0)
    return values | {
        ATTENUATION: max(values[ATTENUATION], 0),
        _RESONANCE: max(values.get(_RESONANCE, 0), 0),
        _CUTOFF: cutoff,
        _ENVELOPE_TO_CUTOFF: min(values.get(_ENVELOPE_TO_CUTOFF, 0), _HIGHEST_CUTOFF - cutoff),
        _START: start % _COARSE_POINTS,
        _COARSE_START: start // _COARSE_POINTS,
    }


def _reading(source: int, key: int, velocity: int) -> float:
    """A source's value, from -1 or 0 to 1. A controller reads as 0, since the bank's plain presets use none."""
    if source & _INDEX not in (_VELOCITY, _KEY):
        return float(source == _NO_SOURCE)
    place = (velocity if source & _INDEX == _VELOCITY else key) / 127
    place = 1 - place if source & _IS_FALLING else place
    curve = source >> _CURVE_SHIFT
    if curve > _CONVEX:  # a switch
        return 1.0 if place >= 0.5 else -float(bool(source & _IS_BIPOLAR))
    if source & _IS_BIPOLAR:
        return math.copysign(_bent(abs(2 * place - 1), curve), place - 0.5)
    return _bent(place, curve)


def _bent(place: float, curve: int) -> float:
    if curve == _LINEAR:
        return place
    if curve == _CONCAVE:
        return min(-40 / 96 * math.log10(max(1 - place, 1e-9)), 1)
    return 1 - _bent(1 - place, _CONCAVE)
