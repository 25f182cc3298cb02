"""Three short songs of different temper, from plucked tones and noise."""

from dataclasses import dataclass

import numpy as np

from cutscore.arrays import Floats
from cutscore.media.writer import SAMPLE_RATE

_SECONDS = 26


@dataclass(frozen=True)
class Tune:
    name: str
    tempo: int
    chords: tuple[tuple[int, int, int], ...]
    notes_a_beat: int
    drums: float
    edge: float
    """From 0 to 1: bright, driven tones and a wash of cymbals."""


TUNES = (
    Tune("Still Water", 72, ((60, 64, 67), (57, 60, 64), (53, 57, 60), (55, 59, 62)), 2, 0, 0),
    Tune("Open Road", 112, ((62, 66, 69), (57, 61, 64), (59, 62, 66), (55, 59, 62)), 2, 0.6, 0.45),
    Tune("Night Chase", 150, ((57, 60, 64), (53, 57, 60), (50, 53, 57), (52, 56, 59)), 4, 1, 1),
)


def play(tune: Tune) -> Floats:
    """Stereo samples."""
    rng = np.random.default_rng(tune.tempo)
    mix = np.zeros(((_SECONDS + 4) * SAMPLE_RATE, 2), np.float32)
    time = np.arange(SAMPLE_RATE, dtype=np.float32) / SAMPLE_RATE

    def add(sound: Floats, beat: float, pan: float = 0.5) -> None:
        start = round(beat * 60 / tune.tempo * SAMPLE_RATE)
        mix[start : start + len(sound)] += sound[:, None] * np.array([1 - pan, pan], np.float32)

    def pluck(pitch: int) -> Floats:
        phase = 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time
        damping = 3 * (1 - 0.9 * tune.edge)
        tone = np.sum(
            [np.sin(phase * n) * np.exp(-damping * n * time) / n for n in range(1, 5 + int(12 * tune.edge))], axis=0
        )
        return tone * np.minimum(time * 300, 1) * (1 - time)

    plucks = {
        pitch + octave: pluck(pitch + octave) for chord in tune.chords for pitch in chord for octave in (-24, 0, 12)
    }
    kick = np.sin(2 * np.pi * (50 * time - 3 * np.exp(-30 * time))) * np.exp(-14 * time)
    noise = rng.normal(size=SAMPLE_RATE)
    for beat in range(_SECONDS * tune.tempo // 60):
        chord = tune.chords[beat // 4 % len(tune.chords)]
        add(0.5 * plucks[chord[0] - 24], beat)
        for step in range(tune.notes_a_beat):
            pitch = chord[(beat * tune.notes_a_beat + step) % 3] + 12 * int(rng.random() < 0.4)
            add(0.3 * plucks[pitch], beat + step / tune.notes_a_beat, rng.uniform(0.25, 0.75))
        add(tune.drums * (0.25 * noise * np.exp(-22 * time) if beat % 2 else kick), beat)
        add(tune.drums * 0.05 * np.diff(noise, prepend=0) * np.exp(-70 * time), beat + 0.5)
        add(tune.edge**2 * 0.12 * np.roll(noise, 999 * beat) * np.exp(-4 * time), beat)
    driven = np.tanh((0.5 + 5 * tune.edge**2) * mix[: (_SECONDS + 1) * SAMPLE_RATE] / abs(mix).max())
    return 0.9 * driven / abs(driven).max()
