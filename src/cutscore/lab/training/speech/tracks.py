"""Random tracks of 8 s, of talk alone or of other sounds alone. Clean speech tells where the voice is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cutscore.analysis.sound.spectrum import FRAME_RATE, HOP, SAMPLE_RATE
from cutscore.analysis.speech.sentences import bridged, runs_of
from cutscore.analysis.speech.voice_activity import mel_power
from cutscore.core import Flags, Floats
from cutscore.lab.training.speech import noises
from cutscore.lab.training.speech.noises import in_room, level_of

LONGEST_PAUSE = round(0.4 * FRAME_RATE)
"""In frames. A longer silence ends a sentence."""

_FAINTEST_DB = (-35, -24)  # In a clean line, and in one with hiss. Anything fainter is breath or echo.
_SHORTEST_SOUND = 3  # In frames. Anything shorter that stands alone is a click.
_FRAMES, _LEAD = 400, FRAME_RATE  # The lead, which holds the echoes that wrap round, is cut off.
_COUNT = (_FRAMES + _LEAD) * HOP
_SYNTHETIC = (*(noises.wind, noises.traffic) * 2, noises.hiss, noises.horns, noises.barks, noises.drum_machine)

type Groups = Sequence[Sequence[Floats]]


@dataclass(frozen=True)
class Sounds:
    """Mono recordings, in groups such as one speaker's. Only `voices` hold speech."""

    voices: Groups
    noises: Groups
    music: Groups


def frame_levels(line: Floats) -> Floats:
    """The level of each whole frame, in decibels below the loudest."""
    power = line[: len(line) // HOP * HOP].reshape(-1, HOP).var(axis=1) + 1e-12
    return 10 * np.log10(power / power.max())


def sounding(line: Floats) -> Flags:
    """Whether the voice sounds in each whole frame of a clean recording of speech."""
    levels = frame_levels(line)
    flags = levels > np.clip(np.percentile(levels, 5) + 6, *_FAINTEST_DB)
    for start, stop in runs_of(bridged(flags, _SHORTEST_SOUND)):
        flags[start:stop] &= stop - start >= _SHORTEST_SOUND
    return flags


def talk_track(sounds: Sounds, rng: Generator) -> Floats:
    """(frames, 66): the mel power of talk alone, which is 1 while a voice sounds, then the network's targets."""
    talk, flags = _talk(sounds.voices, rng)
    power = _power(talk, rng) * flags[_LEAD:].mean()
    return np.column_stack([power, bridged(flags, LONGEST_PAUSE)[_LEAD:], flags[_LEAD:]]).astype(np.float32)


def other_track(sounds: Sounds, rng: Generator) -> Floats:
    """(frames, 64): the mel power of something that is no speech, which is 1 on average."""
    return _power(_other_sound(sounds, rng), rng)


def _power(samples: Floats, rng: Generator) -> Floats:
    heard = in_room(samples, rng) if rng.random() < 0.4 else samples
    level = level_of(heard[_LEAD * HOP :])
    loudest = level * rng.uniform(2, 8) if rng.random() < 0.05 else np.inf  # As when a microphone is overloaded.
    return mel_power(heard.clip(-loudest, loudest)[_LEAD * HOP :] / level)[:_FRAMES]


def _talk(voices: Groups, rng: Generator) -> tuple[Floats, Flags]:
    """Lines one after another, and whether a voice sounds in each frame. Sped up, a voice is like a child's."""
    track, flags = np.zeros(_COUNT, np.float32), np.zeros(_FRAMES + _LEAD, bool)
    frame, voice, speed, gain = int(rng.integers(5 * FRAME_RATE // 2)), _group(voices, rng), _speed(rng), 1.0
    while frame < len(flags):
        line = _sped(voice[int(rng.integers(len(voice)))], speed)
        own = sounding(line)
        line = line[: len(own) * HOP] * (gain * own.mean() ** 0.5 / level_of(line))
        first, last = np.flatnonzero(own)[[0, -1]] if own.any() else (0, 0)
        start = max(frame - first, 0)
        flags[start : start + len(own)] |= own[: len(flags) - start]
        track[start * HOP : start * HOP + len(line)] += line[: _COUNT - start * HOP]
        frame = start + last + 1
        if rng.random() < (0.7 if last - first < FRAME_RATE else 0.25):  # Single words are mostly strung together.
            frame += round(rng.triangular(-0.1, -0.05, 0.3) * FRAME_RATE) + 2
        else:
            frame += round(rng.triangular(0.5, 0.7, 4) * FRAME_RATE)
            if rng.random() < 0.3:
                voice, speed, gain = _group(voices, rng), _speed(rng), 10 ** rng.uniform(-0.4, 0.4)
    return track, flags


def _other_sound(sounds: Sounds, rng: Generator) -> Floats:
    draw = rng.random()
    if draw < 0.32:
        return _SYNTHETIC[rng.integers(len(_SYNTHETIC))](_COUNT, rng)
    is_music = draw < 0.72
    group = _group(sounds.music if is_music else sounds.noises, rng)
    track, place, speed = np.zeros(_COUNT, np.float32), 0, float(np.exp(rng.normal(0, 0.1 if is_music else 0.18)))
    needed = round(_COUNT * speed) + 2
    while place < _COUNT:
        sound = group[int(rng.integers(len(group)))]
        start = rng.integers(max(len(sound) - needed, 1))
        part = _sped(sound[start : start + needed], speed * rng.uniform(0.95, 1))[: _COUNT - place]
        track[place : place + len(part)] = part / level_of(part) * rng.uniform(0.5, 1)
        place += len(part) + (0 if is_music else round(rng.exponential(0.5) * SAMPLE_RATE))
    return track


def _group(groups: Groups, rng: Generator) -> Sequence[Floats]:
    """Larger groups are drawn more often, but not in proportion."""
    weights = np.array([sum(map(len, group)) + 20 * SAMPLE_RATE for group in groups]) ** 0.75
    return groups[rng.choice(len(groups), p=weights / weights.sum())]


def _speed(rng: Generator) -> float:
    return rng.uniform(1.1, 1.5) if rng.random() < 0.15 else rng.uniform(0.85, 1.15)


def _sped(samples: Floats, speed: float) -> Floats:
    places = np.arange(0, len(samples) - 1, speed)
    return np.interp(places, np.arange(len(samples)), samples).astype(np.float32)
