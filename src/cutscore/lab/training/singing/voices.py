"""A made singer: syllables spoken by espeak-ng, each held for its note and bent to its pitch."""

import io
import shutil
import subprocess
import wave
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutscore.analysis.sound.spectrum import HOP, SAMPLE_RATE
from cutscore.core import CutscoreError, Flags, Floats
from cutscore.lab.training.beats.sounds import add_at, silence

_WORDS = [
    "love",
    "you",
    "so",
    "far",
    "high",
    "night",
    "we",
    "go",
    "down",
    "may",
    "street",
    "all",
    "my",
    "heart",
    "feel",
    "the",
    "sun",
    "now",
    "take",
    "home",
]
_SHORTEST_NOTE, _LONGEST_NOTE = 0.12, 2.5  # Seconds.
_SLURRED_SECONDS = 0.2  # A singer holds a note through a rest that is any shorter.
_CONSONANT_SECONDS = 0.06  # The start and the end of a word keep their own speed.
_PERIODS = slice(SAMPLE_RATE // 300, SAMPLE_RATE // 60)  # Of a speaking voice, in samples.
_FAINTEST_POWER = 0.01  # Of the voice's usual power.


class Word(NamedTuple):
    samples: Floats
    period: int
    """Of its one pitch, in samples."""


def spoken_words(voice: str) -> list[Word]:
    """Some words on a monotone, by one of espeak-ng's voices, such as `en-us+f3`."""
    if not (program := shutil.which("espeak-ng")):
        raise CutscoreError("Making a singer needs espeak-ng: install it.")
    words = []
    for word in _WORDS:
        command = [program, "--stdout", "-m", "-s", "130", "-v", voice, f'<prosody range="0">{word}</prosody>']
        with wave.open(io.BytesIO(subprocess.check_output(command))) as file:
            rate, said = file.getframerate(), np.frombuffer(file.readframes(2**20), "<i2")
        first, last = np.flatnonzero(abs(said) > 600)[[0, -1]]
        samples = np.fft.irfft(np.fft.rfft(said[first:last]), (last - first) * SAMPLE_RATE // rate)
        likeness = np.fft.irfft(abs(np.fft.rfft(samples, 2 * len(samples))) ** 2)
        words.append(Word(samples / samples.std(), _PERIODS.start + int(likeness[_PERIODS].argmax())))
    return words


def sung(notes: Floats, words: Sequence[Word], seconds: float, rng: np.random.Generator) -> Floats:
    """So many seconds of a voice that sings a word to each of a `Part`'s notes, which are timed in seconds."""
    track = silence(seconds)
    notes = notes[np.diff(notes[:, 0], prepend=-np.inf) > _SHORTEST_NOTE]
    octaves = round((np.median(notes[:, 2]) - rng.uniform(52, 67)) / 12) if len(notes) else 0
    for (start, end, pitch, _), following in zip(notes, [*notes[1:, 0], np.inf], strict=False):
        held = np.clip(
            (following if following < end + _SLURRED_SECONDS else end) - start, _SHORTEST_NOTE, _LONGEST_NOTE
        )
        word = _held(words[rng.integers(len(words))], held + 0.02, pitch - 12 * octaves, rng)
        add_at(track, word * rng.lognormal(0, 0.25), start + rng.normal(-0.03, 0.02))
    return track


def is_sounding(voice: Floats) -> Flags:
    """Whether a voice alone sounds in each frame, or stops there for no longer than a consonant does."""
    power = np.convolve(voice[: len(voice) // HOP * HOP].reshape(-1, HOP).var(axis=1), np.ones(3), "same")
    return power > _FAINTEST_POWER * np.percentile(power, 95) + 1e-12


def _held(word: Word, seconds: float, pitch: float, rng: np.random.Generator) -> Floats:
    """Overlapping grains of the word, one for each cycle of the note: its pitch changes, and its formants do not."""
    time, length = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE, len(word.samples)
    scoop, vibrato = (
        rng.normal(-0.5, 1) * np.exp(-12 * time),
        np.sin(time * rng.uniform(28, 42)) * (time * 3).clip(0, 1),
    )
    bends = scoop + rng.uniform(0, 0.6) * vibrato + rng.normal(0, 0.5) * time / seconds
    cycles = np.cumsum(440 / SAMPLE_RATE * np.exp2((np.clip(pitch, 43, 81) + bends - 69) / 12))
    pulses = np.interp(np.arange(int(cycles[-1]) + 2), cycles, np.arange(len(time)))
    edge = min(_CONSONANT_SECONDS * SAMPLE_RATE, len(time) / 3, length / 3)
    places = np.interp(pulses, [0, edge, len(time) - edge, len(time)], [0, edge, length - edge, length])
    marks, sound = places // word.period * word.period, np.zeros(len(time))
    for grain in cycles.astype(int), cycles.astype(int) + 1:
        away = np.arange(len(time)) - pulses[grain]
        taper = np.maximum(1 - abs(away) / word.period, 0)
        sound += taper * word.samples.take((marks[grain] + away).astype(int), mode="clip")
    return (sound * np.minimum(np.minimum(time, time[::-1]) / 0.015, 1) / (sound.std() + 1e-9)).astype(np.float32)
