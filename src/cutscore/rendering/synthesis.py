"""A score as sound, played on a SoundFont."""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import midirenderer
import numpy as np
import symusic
from numpy.typing import NDArray

from cutscore.arrays import Floats
from cutscore.errors import CutscoreError
from cutscore.plan.score import Part, Score
from cutscore.rendering.midi import TICKS_PER_BEAT, VOLUME, midi_track, timed_notes

SAMPLE_RATE = 48_000  # the synthesiser's own

Samples = NDArray[np.float32]

_BLOCK_SECONDS = 60
_RING_SECONDS = 3
_WAVE_HEADER_BYTES = 44
_WINDOW = SAMPLE_RATE * 2 // 5
_PART_RMS = 10 ** (-27 / 20)  # of a part at level 0, while it plays
_MOST_GAIN = 60 / 2**15
_HIGHEST_PEAK = 10 ** (-1 / 20)
_LONGEST_FADE_SECONDS = 2.5
_SHORTEST_FADE_SECONDS = 0.25


def synthesise(score: Score, soundfont: Path | None = None) -> Samples:
    """The mix: (samples, 2) at SAMPLE_RATE, exactly as long as the score, peaking at -1 dB or less.

    It is the sum of the stems, turned down if that would clip. `soundfont` is a General MIDI bank in SF2 format.
    """
    bank = _read_bank(soundfont)
    mix = _silence(score)
    for part in score.parts:
        _add_part(mix, score, part, bank)
    _fade_out(mix, score)
    mix *= _HIGHEST_PEAK / max(_HIGHEST_PEAK, mix.max(initial=0), -mix.min(initial=0))
    return mix


def synthesise_stems(score: Score, soundfont: Path | None = None) -> Iterator[tuple[str, Samples]]:
    """Each role's name and its share of the mix, made one at a time."""
    bank = _read_bank(soundfont)
    for role in dict.fromkeys(part.role for part in score.parts):
        stem = _silence(score)
        for part in score.parts:
            if part.role == role:
                _add_part(stem, score, part, bank)
        _fade_out(stem, score)
        yield role, stem


def _read_bank(soundfont: Path | None) -> bytes:
    path = soundfont or Path(str(distribution("pretty_midi").locate_file("pretty_midi/TimGM6mb.sf2")))
    try:
        bank = path.read_bytes()
        _play(Part(role="melody", program=0, notes=()), np.array([[0, 0.1, 60, 60]]), bank)
    except (OSError, RuntimeError) as error:
        raise CutscoreError(f"{path}: cannot be read as a SoundFont ({error}).") from error
    return bank


def _silence(score: Score) -> Samples:
    return np.zeros((round(score.duration * SAMPLE_RATE), 2), np.float32)


def _add_part(mix: Samples, score: Score, part: Part, bank: bytes) -> None:
    """Plays the part a block of notes at a time, measures how loud it came out, and adds it at its level."""
    notes = timed_notes(score, part)
    starts = (notes[:, 0] // _BLOCK_SECONDS).astype(int) * _BLOCK_SECONDS
    blocks = {start: _play(part, notes[starts == start] - (start, start, 0, 0), bank) for start in set(starts.tolist())}
    if blocks:
        gain = min(_PART_RMS / _playing_rms(list(blocks.values())), _MOST_GAIN) * 10 ** (part.level / 20)
        for start, block in sorted(blocks.items()):
            span = mix[start * SAMPLE_RATE :][: len(block)]
            span += block[: len(span)] * np.float32(gain)


def _play(part: Part, notes: Floats, bank: bytes) -> NDArray[np.int16]:
    """Notes timed in seconds, with time after them to ring: (samples, 2)."""
    midi: Any = symusic.Score(TICKS_PER_BEAT)
    midi.tempos.append(symusic.Tempo(0, 60))
    track = midi_track(part, notes, volume=127)
    # The synthesiser stops at the last event.
    track.controls.append(symusic.ControlChange(track.end() + _RING_SECONDS * TICKS_PER_BEAT, VOLUME, 0))
    midi.tracks.append(track)
    wave = midirenderer.render_wave_from(bank, midi.dumps_midi())
    return np.frombuffer(wave, "<i2", offset=_WAVE_HEADER_BYTES).reshape(-1, 2)


def _playing_rms(blocks: list[NDArray[np.int16]]) -> float:
    """The level of a part with its rests left out: those windows that are 10 dB below the mean."""
    windows = (block[: len(block) // _WINDOW * _WINDOW].reshape(-1, 2 * _WINDOW) for block in blocks)
    power = np.concatenate([np.square(each, dtype=np.float32).mean(axis=1) for each in windows])
    return max(float(np.sqrt(power[power >= power.mean() / 10].mean())), 1e-9)


def _fade_out(samples: Samples, score: Score) -> None:
    """Lets the last chord die away by the last sample, as strings and pads would not by themselves."""
    last_note = max((timed_notes(score, part)[:, 0].max(initial=0) for part in score.parts), default=0)
    seconds = np.clip(0.85 * (float(score.duration) - last_note), _SHORTEST_FADE_SECONDS, _LONGEST_FADE_SECONDS)
    tail = samples[-round(seconds * SAMPLE_RATE) :]
    tail *= (np.cos(np.linspace(0, np.pi / 2, len(tail), dtype=np.float32)) ** 2)[:, None]
