"""Made clips in which one impact happens, or lines are spoken, at known times."""

import io
import shutil
import subprocess
import wave
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from cutscore.core import CutscoreError, Floats, TimeRange
from cutscore.lab.evaluation.montage import kept_clip
from cutscore.media.pictures import Frame, frames_of_pixels
from cutscore.media.writer import SAMPLE_RATE

_SIZE, _RATE = (384, 216), Fraction(30)
_IMPACT_CLIP_SECONDS = 7
_GRAVITY = 2.5  # Picture heights a second, each second.
_NOISE_LEVELS, _ROOM_LEVEL, _VOICE_LEVEL = 2, 0.002, 0.06

type Bodies = list[tuple[float, float, float]]
"""The x, y and size of each ball, where 1 is the picture's width, its height, and the usual size."""


def _bounce(time: float) -> Bodies:
    speed, rest = 2.0, max(time, -0.8)
    while rest > 0 and speed > 0.1:
        speed *= 0.55
        rest -= 2 * speed / _GRAVITY
    return [(0.45 + 0.08 * min(time, 1.6), 0.8 - max(-speed * rest - _GRAVITY / 2 * rest**2, 0), 1)]


def _thud(time: float) -> Bodies:
    return [(0.55, 0.75 + 1.2 * min(time, 0), 1)]


def _rebound(time: float) -> Bodies:
    return [(0.75 - (0.45 if time < 0 else 0.3) * abs(time), 0.55, 1)]


def _long_roll(time: float) -> Bodies:
    return [(0.8 - 0.17 * abs(time), 0.6, 1)]


def _collision(time: float) -> Bodies:
    return [(0.5 + side * (0.035 + 0.5 * abs(time)), 0.5 - 0.2 * max(time, 0), 1) for side in (-1, 1)]


def _kick(time: float) -> Bodies:
    return [(0.33 + 0.3 * min(time, 0), 0.7, 0.8), (0.4 + 0.9 * max(time, 0), 0.7 - 0.5 * max(time, 0), 1)]


def _burst(time: float) -> Bodies:
    if time < 0:
        return [(0.5, 0.4 - 0.5 * time, 0.6)]
    reach, angles = 0.04 + 0.3 * (1 - np.exp(-4 * time)), np.arange(12) * np.pi / 6
    return [(0.5 + 0.56 * reach * np.cos(at), 0.4 + reach * np.sin(at), 0.8 - time) for at in angles if time < 0.7]


_KINDS = _bounce, _thud, _rebound, _long_roll, _collision, _kick, _burst


class Impact(NamedTuple):
    path: Path
    time: float
    has_sound: bool


def impact_clip(number: int, seed: int) -> Impact:
    """Successive numbers give each kind of impact in turn. Every second has sound, and every third a moving camera."""
    rng, has_sound = np.random.default_rng([seed, number]), number % 2 == 0
    time, kind = float(rng.uniform(1.5, _IMPACT_CLIP_SECONDS - 1.5)), _KINDS[number % len(_KINDS)]
    sound = rng.normal(0, _ROOM_LEVEL, _IMPACT_CLIP_SECONDS * SAMPLE_RATE)
    knock = rng.normal(0, 0.2, SAMPLE_RATE // 4) * np.exp(-np.arange(SAMPLE_RATE // 4) / (0.03 * SAMPLE_RATE))
    sound[round(time * SAMPLE_RATE) :][: len(knock)] += knock
    frames = _frames(lambda at: kind(at - time), _IMPACT_CLIP_SECONDS, rng, is_moving=number % 3 == 0)
    return Impact(
        kept_clip(("impact", number, seed), frames, _SIZE, _RATE, sound if has_sound else None), time, has_sound
    )


def talking_clip(lines: Sequence[str], voice: str, seed: int) -> tuple[Path, list[TimeRange[Path]]]:
    """A pan over a scene, in which espeak-ng says the lines between pauses, and the range of each line."""
    rng, parts, bounds = np.random.default_rng(seed), [], []
    for line in lines:
        parts += [np.zeros(round(rng.uniform(0.8, 4) * SAMPLE_RATE)), _spoken(line, voice)]
        end = sum(map(len, parts)) / SAMPLE_RATE
        bounds.append((end - len(parts[-1]) / SAMPLE_RATE, end))
    sound = np.concatenate([*parts, np.zeros(round(rng.uniform(0.5, 3) * SAMPLE_RATE))])
    sound += rng.normal(0, _ROOM_LEVEL, len(sound))
    path = sounding_clip(("talk", lines, voice, seed), sound, rng)
    return path, [TimeRange(start, end, path) for start, end in bounds]


def sounding_clip(recipe: object, sound: Floats, rng: np.random.Generator) -> Path:
    """A pan over a scene, with a mono `sound` that the `recipe` stands for."""
    frames = _frames(lambda time: [], len(sound) / SAMPLE_RATE, rng, is_moving=True)
    return kept_clip(recipe, frames, _SIZE, _RATE, sound)


def _spoken(line: str, voice: str) -> Floats:
    """The line from its first sound to its last."""
    if not shutil.which("espeak-ng"):
        raise CutscoreError("measuring spoken lines needs espeak-ng")
    with wave.open(io.BytesIO(subprocess.check_output(["espeak-ng", "-v", voice, "--stdout", "--", line]))) as file:
        samples, rate = np.frombuffer(file.readframes(file.getnframes()), np.int16).astype(float), file.getframerate()
    audible = np.flatnonzero(abs(samples) > 0.02 * abs(samples).max())
    said = np.interp(np.arange(audible[0], audible[-1], rate / SAMPLE_RATE), np.arange(len(samples)), samples)
    return said * _VOICE_LEVEL / said.std()


def _frames(
    bodies_at: Callable[[float], Bodies], seconds: float, rng: np.random.Generator, *, is_moving: bool
) -> Iterator[Frame]:
    """Balls before random shapes, with a sensor's noise. A moving camera pans and sways."""
    (width, height), base = _SIZE, rng.integers(60, 200, 3)
    world = np.full((2 * height, 3 * width, 3), base, np.uint8)
    for x, y, side in rng.integers([0, 0, 8], [3 * width, 2 * height, 60], (250, 3)).tolist():
        cv2.rectangle(world, (x, y), (x + side, y + side // 2), (base + rng.integers(-60, 56, 3)).tolist(), -1)
    colour, radius = (255 * (base < 128)).tolist(), rng.uniform(0.04, 0.07) * height
    pan, is_flipped = rng.uniform(4, 9) * is_moving, rng.random() < 0.5
    noise = rng.normal(0, _NOISE_LEVELS, (8, height, width, 3))

    def picture(time: float) -> Floats:
        shift = np.array([pan * (time - seconds / 2), 0]) + 2 * is_moving * np.sin(np.array([2.3, 3.1]) * time)
        view = cv2.getRectSubPix(world, _SIZE, (shift + np.array([1.5 * width, height])).tolist())
        for x, y, size in bodies_at(time):
            centre = np.round(16 * (np.array([x * width, y * height]) - shift)).astype(int).tolist()
            cv2.circle(view, centre, round(16 * radius * size), colour, -1, cv2.LINE_AA, 4)
        return (view[:, :: -1 if is_flipped else 1] + noise[rng.integers(len(noise))]).clip(0, 255)

    times = np.arange(round(seconds * _RATE)) / float(_RATE)
    yield from frames_of_pixels((picture(time).astype(np.uint8) for time in times), _RATE)
