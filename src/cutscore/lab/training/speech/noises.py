"""Synthetic sounds that are no speech, and rooms. Each sound takes a number of samples and a random generator."""

import numpy as np
from numpy.random import Generator

from cutscore.analysis.sound.spectrum import SAMPLE_RATE
from cutscore.core import Floats

_CYCLE = 2048  # Samples in the table that a tone is read from.


def level_of(samples: Floats) -> float:
    """The root mean square, which is never quite 0."""
    return float(np.mean(samples**2)) ** 0.5 + 1e-9


def drift(count: int, rng: Generator, turns_a_second: float) -> Floats:
    """A curve that wanders about 0 by about 1."""
    knots = rng.standard_normal(int(count / SAMPLE_RATE * turns_a_second) + 2)
    places = np.linspace(0, len(knots) - 1, count)
    return np.interp(places, np.arange(len(knots)), knots).astype(np.float32)


def hiss(count: int, rng: Generator) -> Floats:
    """Steady noise, from white to brown."""
    return _coloured(count, rng, 50, rng.uniform(0, 1))


def wind(count: int, rng: Generator) -> Floats:
    """Gusts that rumble and buffet on the microphone, and rush higher up."""
    gusts = np.exp(rng.uniform(0.3, 0.9) * drift(count, rng, rng.uniform(0.4, 3)))
    buffets = np.exp(rng.uniform(0, 0.7) * drift(count, rng, rng.uniform(4, 20)))
    rumble = _coloured(count, rng, rng.uniform(60, 500), rng.uniform(1, 2.5))
    rush = _coloured(count, rng, rng.uniform(400, 2000), rng.uniform(0.7, 2))
    return gusts * (rumble * buffets + rng.uniform(0, 0.5) * rush)


def traffic(count: int, rng: Generator) -> Floats:
    """Tyres and engines that come and go, and sometimes horns."""
    near = np.exp(0.6 * drift(count, rng, 0.5))
    tyres = _coloured(count, rng, rng.uniform(300, 1500), rng.uniform(1, 2))
    pitch = rng.uniform(25, 160) * np.exp(rng.uniform(0.02, 0.3) * drift(count, rng, rng.uniform(0.3, 2)))
    road = near * (tyres + rng.uniform(0, 1.5) * _tone(pitch, rng))
    return road + rng.uniform(0.5, 3) * horns(count, rng) if rng.random() < 0.4 else road


def horns(count: int, rng: Generator) -> Floats:
    """Blasts of one or two notes, which may wail as a siren does."""
    wail = rng.choice([0.002, 0.01, 0.25]) * drift(count, rng, rng.uniform(0.5, 6))
    pitch = rng.uniform(150, 900) * np.exp(wail)
    notes = _tone(pitch, rng) + rng.integers(2) * _tone(pitch * rng.uniform(1.15, 1.35), rng)
    return notes * np.clip(20 * (drift(count, rng, rng.uniform(1, 6)) - 0.6), 0, 1)


def barks(count: int, rng: Generator) -> Floats:
    """Bursts of one rough note that rises and falls, as of a dog or a crow."""
    length = round(rng.uniform(0.08, 0.35) * SAMPLE_RATE)
    progress = np.linspace(0, 1, length, dtype=np.float32)
    arch = np.sin(np.pi * progress ** rng.uniform(0.3, 0.8)).clip(0)
    pitch = rng.uniform(180, 700) * np.exp(rng.uniform(0.1, 0.6) * arch + 0.03 * drift(length, rng, 200))
    bark = arch**2 * (_tone(pitch, rng) + rng.uniform(0, 1) * _coloured(length, rng, 1200, 2))
    track, place = np.zeros(count, np.float32), int(rng.integers(SAMPLE_RATE))
    while place + length < count:
        track[place : place + length] += rng.uniform(0.5, 1) * bark
        place += length + round(rng.choice([0.15, 0.3, 1.5]) * rng.uniform(0.3, 1) * SAMPLE_RATE)
    return track


def drum_machine(count: int, rng: Generator) -> Floats:
    """A loop of hits that die away: bursts of noise, kicks and chords."""
    seconds = np.arange(SAMPLE_RATE, dtype=np.float32) / SAMPLE_RATE
    snare = _coloured(SAMPLE_RATE, rng, rng.uniform(1000, 8000), rng.uniform(0, 1)) * np.exp(
        -rng.uniform(12, 60) * seconds
    )
    kick = np.sin(2 * np.pi * np.cumsum(50 + 120 * np.exp(-30 * seconds)) / SAMPLE_RATE) * np.exp(-15 * seconds)
    track, beat = np.zeros(count + SAMPLE_RATE, np.float32), round(rng.uniform(0.2, 0.7) * SAMPLE_RATE)
    pattern, decay, root = rng.random((4, 3)) * (rng.random((4, 3)) < 0.6), rng.uniform(1, 12), rng.uniform(100, 400)
    for number, place in enumerate(range(int(rng.integers(beat)), count, beat)):
        pitches = root * 2 ** (rng.choice([0, 4, 7, 9, 12, 16, 19], (3, 1)) / 12)
        chord = np.sin(2 * np.pi * pitches * seconds).mean(axis=0) * np.exp(-decay * seconds)
        track[place : place + SAMPLE_RATE] += pattern[number % 4] @ np.array([snare, kick, chord])
    return track[:count]


def in_room(samples: Floats, rng: Generator) -> Floats:
    """The sound from across a random room. The last echoes wrap round to the start."""
    spectrum = np.fft.rfft(samples) * np.fft.rfft(_room(rng), len(samples))
    return np.fft.irfft(spectrum, len(samples))


def _room(rng: Generator) -> Floats:
    """An impulse response: the direct sound, then echoes that fall by 60 dB in 0.15 to 1 s."""
    seconds = np.arange(SAMPLE_RATE, dtype=np.float32) / SAMPLE_RATE
    decay = 1e-3 ** (seconds / rng.uniform(0.15, 1)) * (seconds > rng.uniform(0.002, 0.02))
    echoes = _coloured(SAMPLE_RATE, rng, 4000, 1) * decay
    response = echoes / np.linalg.norm(echoes) * 10 ** (rng.uniform(-15, 5) / 20)
    response[0] = 1
    return response.astype(np.float32)


def _coloured(count: int, rng: Generator, corner_hertz: float, order: float) -> Floats:
    """Noise of level 1, which falls by `order` times 6 dB an octave above the corner."""
    hertz = np.fft.rfftfreq(count, 1 / SAMPLE_RATE).astype(np.float32)
    gains = (1 + (hertz / corner_hertz) ** 2) ** (-order / 2)
    white = rng.standard_normal(2 * len(gains), np.float32).view(np.complex64)
    noise = np.fft.irfft(white * gains, count)
    return noise / level_of(noise)


def _tone(pitch: Floats, rng: Generator) -> Floats:
    """A note of level 1 with random harmonics, which follows `pitch` in hertz."""
    numbers = np.arange(1, max(int(SAMPLE_RATE / 2 / pitch.max()), 1) + 1)
    harmonics = np.exp(rng.normal(0, 0.7, len(numbers)) + 2j * np.pi * rng.random(len(numbers)))
    cycle = np.fft.irfft(np.pad(harmonics / numbers ** rng.uniform(0.3, 1.8), (1, 0)), _CYCLE)
    places = np.cumsum(pitch, dtype=np.float64) * (_CYCLE / SAMPLE_RATE)
    return (cycle / level_of(cycle)).astype(np.float32)[places.astype(int) % _CYCLE]
