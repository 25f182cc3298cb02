"""How far from the grid scores are played, beside MIDI that people played in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import symusic

from cutscore.composer.midi import SUSTAIN, midi_bytes
from cutscore.composer.sheet import STEPS_PER_BEAT
from cutscore.core import Floats
from cutscore.lab.evaluation.figures import Figure, plain
from cutscore.lab.training.composer.sources import find_sources, read_tracks
from cutscore.plan import Score

OFF_GRID_MS = 5
LEAST_LOOSE_SHARE = 0.3  # of its notes off the grid, for a real piano part to count as played in

_PIANOS = range(8)  # General MIDI's programs
_LEAST_NOTES = 100


def misses_of(midi: bytes) -> Floats:
    """How many milliseconds each note of a MIDI file's pianos lies from the nearest sixteenth."""
    piece: Any = symusic.Score.from_midi(midi)
    pianos = (track for track in piece.tracks if track.program in _PIANOS and not track.is_drum)
    ticks = np.concatenate([[], *(track.notes.numpy()["time"] for track in pianos)])
    steps = ticks * STEPS_PER_BEAT / piece.ticks_per_quarter
    starts, tempi = np.array([(0, 120), *((tempo.time, tempo.qpm) for tempo in piece.tempos)]).T
    return abs(steps - steps.round()) * 60_000 / STEPS_PER_BEAT / tempi[starts.searchsorted(ticks, "right") - 1]


def playing_figures(scores: Sequence[Score], midi: Path, split: str) -> Iterator[Figure]:
    """Timing and pedal, read from the MIDI files of piano `scores`. The control is the pianos of the folder `midi`."""
    files, real = [midi_bytes(score) for score in scores], []
    for source in find_sources(midi) if midi.is_dir() else ():
        # POP909 was put on its grid, and its files have no true tempo map.
        with suppress(RuntimeError, ValueError):
            if source.split == split and source.beats is None and read_tracks(source)[0]:
                real.append(misses_of(source.midi))
    loose = [each for each in real if len(each) >= _LEAST_NOTES and np.mean(each > OFF_GRID_MS) > LEAST_LOOSE_SHARE]
    for name, pieces in ("piano scores", list(map(misses_of, files))), ("loosely played pianos", loose):
        if pieces:
            rows = [
                (np.mean(each > OFF_GRID_MS), np.mean(each > 2 * OFF_GRID_MS), *np.percentile(each, (50, 90)))
                for each in pieces
            ]
            what = (
                f"notes over {OFF_GRID_MS} ms off the grid",
                f"notes over {2 * OFF_GRID_MS} ms off the grid",
                "median miss in ms",
                "miss of one note in ten, in ms",
            )
            yield from (
                plain(f"{each}, {name}", value, len(pieces))
                for each, value in zip(what, np.median(rows, axis=0), strict=True)
            )
    bars = sum(len(score.bar_times()) for score in scores)
    yield plain("presses of the pedal a bar, piano scores", sum(map(_presses_in, files)) / bars, len(files))


def _presses_in(midi: bytes) -> int:
    piece: Any = symusic.Score.from_midi(midi)
    return max(sum(each.number == SUSTAIN and each.value >= 64 for each in track.controls) for track in piece.tracks)
