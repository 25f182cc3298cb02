"""Held-out lines of speech over held-out noises, with the true bounds of each line."""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from cutscore.analysis.sound.spectrum import FRAME_RATE, SAMPLE_RATE
from cutscore.analysis.speech.sentences import LONGEST_SECONDS, bridged, runs_of
from cutscore.core import CutscoreError, Floats
from cutscore.lab.training.index_files import Row, read_index
from cutscore.lab.training.speech import noises
from cutscore.lab.training.speech.noises import level_of
from cutscore.lab.training.speech.recordings import samples_in, speech_rows
from cutscore.lab.training.speech.tracks import LONGEST_PAUSE, sounding
from cutscore.media.audio import frames_of
from cutscore.media.writer import created

LINES_A_VOICE = 12
_SHORTEST_SECONDS = 0.8
_GAP_SECONDS = (1, 3)

type Background = Callable[[int, Generator], Floats]


@dataclass(frozen=True)
class Line:
    row: Row
    offset: float
    """Where its file starts in the scene, in seconds."""
    start: float
    end: float


@dataclass(frozen=True)
class Scene:
    samples: Floats
    lines: list[Line]


def lines_by_voice(data: Path, split: str) -> dict[str, list[Row]]:
    """The first few recordings of each voice that are one sentence: not too short, too long, or broken by a pause."""
    voices: dict[str, list[Row]] = defaultdict(list)
    for row in speech_rows(data, split):
        if row["kind"] == "voice" and len(voices[row["group"]]) < LINES_A_VOICE:
            bounds = _true_bounds(samples_in(Path(row["file"])))
            if len(bounds) == 1 and _SHORTEST_SECONDS <= np.ptp(bounds) < LONGEST_SECONDS - 1:
                voices[row["group"]].append(row)
    if not any(voices.values()):
        raise CutscoreError(f"{data / 'speech'}: the {split} split has no line of speech")
    return {voice: rows for voice, rows in voices.items() if rows}


def backgrounds(data: Path, split: str) -> dict[str, Background]:
    """Wind and traffic are each recorded or synthetic, by chance, where the split has recordings of them."""
    rows = speech_rows(data, split)

    def either(name: str, synthetic: Background) -> Background:
        paths = [Path(row["file"]) for row in rows if row["group"].startswith(name)]
        return lambda count, rng: (partial(_looped, paths) if paths and rng.random() < 0.5 else synthetic)(count, rng)

    songs = [data / "songs" / row["file"] for row in read_index(data / "songs", "file") if row["split"] == split]
    wind, traffic = either("wind", noises.wind), either("traffic", noises.traffic)
    return {"wind": wind, "traffic": traffic, "music": partial(_looped, songs)}


def scene_of(rows: list[Row], background: Background, decibels: float, rng: Generator, *, far: bool = False) -> Scene:
    """The lines in turn, each `decibels` louder than the background, and perhaps from across a room, through AAC."""
    parts, lines = list[Floats](), []
    for row in rows:
        parts.append(np.zeros(round(rng.uniform(*_GAP_SECONDS) * SAMPLE_RATE), np.float32))
        offset, samples = sum(map(len, parts)) / SAMPLE_RATE, samples_in(Path(row["file"]))
        start, end = _true_bounds(samples)[0]
        parts.append(samples / level_of(samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]))
        lines.append(Line(row, offset, offset + start, offset + end))
    talk = np.concatenate([*parts, np.zeros(2 * SAMPLE_RATE, np.float32)])
    other = background(len(talk), rng)
    mix = (noises.in_room(talk, rng) if far else talk) + other / level_of(other) * 10 ** (-decibels / 20)
    return Scene(_through_aac(mix / abs(mix).max() * rng.uniform(0.1, 0.9)), lines)


def _true_bounds(clean: Floats) -> Floats:
    return runs_of(bridged(sounding(clean), LONGEST_PAUSE)) / FRAME_RATE


def _looped(paths: list[Path], count: int, rng: Generator) -> Floats:
    samples = _kept_samples(paths[rng.integers(len(paths))])
    return samples.take(rng.integers(len(samples)) + np.arange(count), mode="wrap")


_kept_samples = cache(samples_in)


def _through_aac(samples: Floats) -> Floats:
    """At 32 kb/s, which leaves the band below 8 kHz no better than a phone does."""
    with tempfile.TemporaryDirectory() as folder:
        with created(path := Path(folder, "scene.mp4"), path.suffix) as container:
            stream: Any = container.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono", bit_rate=32000)
            for frame in (*frames_of([samples[:, None]], SAMPLE_RATE), None):
                container.mux(stream.encode(frame))
        return samples_in(path)[: len(samples)]
