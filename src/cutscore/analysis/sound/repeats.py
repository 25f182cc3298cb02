"""A song bar by bar: how each bar sounds, and which others it is like."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from cutscore.analysis.series import span_means, unit_rows
from cutscore.analysis.sound.singing import FRAMES_A_STEP
from cutscore.analysis.sound.spectrum import Spectrum
from cutscore.core import Flags, Floats, Ints

_PARTS = 8  # Of a bar, each of which is compared with the same part of another.
_TUNE_BANDS = slice(8, 44)  # From 270 Hz to 3.3 kHz.
_WIDE_BANDS = 8
_LEAST_CHROMA_CHANGE, _LEAST_TUNE_CHANGE_DB = 0.05, 0.5  # So that the noise of a steady sound is not blown up.
_MOST_BARS = 400  # Every pair is compared, so a longer file, which is no single song, is taken in parts.
_SHORTEST_BAR, _LONGEST_BAR = 1.5, 6.0  # Seconds, for where there are no downbeats.


@dataclass(frozen=True)
class Bars:
    """Where there is no pulse, the time from one swell to a later one counts as a bar."""

    lines: Floats
    """When each bar starts, and when the last ends."""
    is_downbeat: Flags
    """By line."""
    decibels: Floats
    """(bars, parts, 8): the level in wide bands."""
    singing: Floats
    """(bars, parts): the chance that a voice sounds."""
    likeness: Floats
    """(bars, bars): 1 for the same chords and tune, and about 0 for any two bars of the song."""

    def __len__(self) -> int:
        return len(self.likeness)

    def run_likeness(self, first: Ints, second: Ints, count: Ints | int) -> Floats:
        """The mean likeness of `count` bars from each `first` to as many from each `second`, as far as both go."""
        within = np.minimum(count, len(self) - np.maximum(first, second))
        return (self._diagonal_sums[first + within, second + within] - self._diagonal_sums[first, second]) / count

    @cached_property
    def _diagonal_sums(self) -> Floats:
        sums = np.pad(self.likeness, ((1, 0), (1, 0)))
        for row in range(1, len(sums)):
            sums[row, 1:] += sums[row - 1, :-1]
        return sums


def bars_of(spectrum: Spectrum, downbeats: Floats, swells: Floats, singing: Floats) -> Iterator[Bars]:
    """The whole of a song, at once unless it is very long."""
    lines = _lines(downbeats, swells, spectrum.duration)
    decibels, chroma, bars = spectrum.decibels(), unit_rows(np.sqrt(spectrum.chroma)), len(lines) - 1
    for first, last in pairwise(np.linspace(0, bars, -(-bars // _MOST_BARS) + 1).astype(int)):
        own = lines[first : last + 1]
        edges = spectrum.frames_at(np.interp(np.arange((last - first) * _PARTS + 1) / _PARTS, range(len(own)), own))
        levels, notes = (_part_means(values, edges) for values in (decibels, chroma))
        tune = np.diff(levels[..., _TUNE_BANDS])
        likeness = (_cosines(notes, _LEAST_CHROMA_CHANGE) + _cosines(tune, _LEAST_TUNE_CHANGE_DB)) / 2
        wide = levels.reshape(len(levels), _PARTS, _WIDE_BANDS, -1).mean(axis=3)
        yield Bars(own, np.isin(own, downbeats), wide, _part_means(singing, edges // FRAMES_A_STEP), likeness)


def _lines(downbeats: Floats, swells: Floats, duration: float) -> Floats:
    lines = [0.0]
    for stop in [*downbeats[downbeats > 0], duration]:
        if stop - lines[-1] > _LONGEST_BAR:
            for swell in swells[slice(*np.searchsorted(swells, [lines[-1], stop - _SHORTEST_BAR]))]:
                lines += [swell] * bool(swell - lines[-1] >= _SHORTEST_BAR)
        lines.append(stop)
    return np.array(lines)


def _part_means(values: Floats, edges: Ints) -> Floats:
    starts = edges[:-1].clip(max=len(values) - 1)
    stops, first = np.maximum(edges[1:], starts + 1), starts[0]
    means = span_means(values[first : stops[-1]], starts - first, stops - first)
    return means.reshape(-1, _PARTS, *values.shape[1:])


def _cosines(values: Floats, least_change: float) -> Floats:
    changes = (values - values.mean(axis=(0, 1))).reshape(len(values), -1)
    unit = changes / np.sqrt((changes**2 + least_change**2 / 4).sum(axis=1, keepdims=True))
    return unit @ unit.T
