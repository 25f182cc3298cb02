"""Sounds that no SoundFont has: voices, noises and metronomes, each as `SAMPLES` mono samples."""

import numpy as np

from cutscore.analysis.sound.spectrum import SAMPLE_RATE
from cutscore.core import Floats
from cutscore.lab.training.beats.examples import NO_BEATS
from cutscore.lab.training.beats.timing import SECONDS

SAMPLES = SECONDS * SAMPLE_RATE

_FORMANT_HZ = np.array([[280, 850], [850, 2300], [2300, 3200], [3200, 4500]])


def silence(seconds: float = SECONDS) -> Floats:
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def add_at(track: Floats, sound: Floats, seconds: float) -> None:
    """Adds as much of `sound`, starting at `seconds`, as falls within `track`."""
    start = round(seconds * SAMPLE_RATE)
    sound = sound[max(-start, 0) : max(len(track) - start, 0)]
    track[max(start, 0) :][: len(sound)] += sound


def singing(notes: Floats, rng: np.random.Generator) -> Floats:
    """A voice that sings one loosely timed syllable to each of a `Part`'s notes."""
    track, free_from = silence(), -np.inf
    for start, end, pitch, _ in notes:
        if start >= free_from:
            seconds = float(np.clip(end - start, 0.1, 1.5))
            _add_syllable(track, start + rng.normal(0.01, 0.03), seconds, 48 + (pitch - 48) % 24, 0.7, rng)
            free_from = start + 0.8 * seconds
    return track


def speech(rng: np.random.Generator) -> Floats:
    track, start, pitch, pace = silence(), 0.0, rng.uniform(42, 60), rng.uniform(0.13, 0.24)
    unevenness = rng.uniform(0.3, 0.5)
    while start < SECONDS:
        seconds = float(np.clip(pace * rng.lognormal(0, unevenness), 0.05, 0.8))
        _add_syllable(track, start, seconds * rng.uniform(0.7, 1.1), pitch + rng.normal(0, 2), 2, rng)
        start += seconds + (rng.uniform(0.15, 0.9) if rng.random() < 0.1 else 0)
    return track


def noise(rng: np.random.Generator) -> Floats:
    """Constant hiss or rumble, of any colour."""
    spectrum = np.fft.rfft(rng.standard_normal(SAMPLES, np.float32))
    sound = np.fft.irfft(spectrum * (np.arange(len(spectrum), dtype=np.float32) + 300) ** -rng.uniform(0, 1))
    return sound / sound.std()


def surroundings(rng: np.random.Generator) -> Floats:
    """Noise that may swell like wind, with random knocks like rain or applause."""
    swells = np.interp(np.arange(SAMPLES), np.sort(rng.uniform(0, SAMPLES, 16)), rng.lognormal(0, 1, 16))
    track = (noise(rng) * swells ** rng.choice([0, 1]) * 10 ** rng.uniform(-3, -0.5)).astype(np.float32)
    knock = _click(rng)
    for start in rng.uniform(0, SECONDS, int(rng.choice([0, 8, 25, 60, 300]))):
        add_at(track, knock * rng.uniform(0.3, 1), start)
    return track


def metronome(rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """Samples, and the seconds of their beats and downbeats. A metronome with no accent has no downbeats."""
    first, last = rng.uniform(0, 4) * rng.choice([0.2, 1]), SECONDS - rng.uniform(0, 6) * rng.choice([0, 1])
    beats = np.arange(first, last, 60 / rng.uniform(55, 205))
    downbeats = beats[rng.integers(3) :: rng.choice([3, 4])] if rng.random() < 0.5 else NO_BEATS
    track, weak = silence(), _click(rng)
    strong = rng.uniform(1.6, 3) * (weak if rng.random() < 0.5 else _click(rng))
    for beat in beats:
        add_at(track, strong if beat in downbeats else weak, beat)
    return track, beats, downbeats


def _click(rng: np.random.Generator) -> Floats:
    time = np.arange(SAMPLE_RATE // 4) / SAMPLE_RATE
    tone = np.sin(2 * np.pi * 60 * 2 ** rng.uniform(0, 6) * time)
    body = tone if rng.random() < 0.7 else rng.normal(0, 0.5, len(time))
    return (body * np.exp(-time * 25 * 2 ** rng.uniform(0, 4))).astype(np.float32)


def _add_syllable(
    track: Floats, start: float, seconds: float, pitch: float, glide: float, rng: np.random.Generator
) -> None:
    """A sawtooth through random formants, often after a hissed consonant. `glide` is in semitones."""
    time = np.arange(round(seconds * SAMPLE_RATE), dtype=np.float32) / SAMPLE_RATE
    bends = rng.normal(0, glide) * np.exp(-time * 10) + rng.uniform(0, 0.5) * np.sin(time * rng.uniform(28, 40))
    cycles = np.cumsum(440 / SAMPLE_RATE * np.exp2((float(pitch) + bends - 69) / 12))
    size = 2 ** len(time).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE).astype(np.float32)
    centres = np.asarray(rng.uniform(*_FORMANT_HZ.T)).tolist()
    formants = sum(1 / (1 + ((hertz - centre) / 130) ** 2) for centre in centres)
    vowel = np.fft.irfft(np.fft.rfft(cycles - np.floor(cycles) - 0.5, size) * formants)[: len(time)]
    shape = np.minimum(np.minimum(time / rng.uniform(0.01, 0.06), time[::-1] / rng.uniform(0.02, 0.08)), 1)
    add_at(track, vowel * shape * (rng.lognormal(0, 0.35) / vowel.std()), start)
    if rng.random() < 0.5:
        hiss = np.diff(rng.normal(0, rng.uniform(0.03, 0.35), rng.integers(200, 1500)))
        add_at(track, hiss * np.hanning(len(hiss)), start - 0.8 * len(hiss) / SAMPLE_RATE)
