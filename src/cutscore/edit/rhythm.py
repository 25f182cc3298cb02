"""The moments at which the music allows a cut, and how long it asks a shot to last."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Flags, Floats, Ints, TimeRange

SHORTEST_SHOT = 0.45
"""Seconds. A shorter shot is a flash."""

LEAST_JUMP_SECONDS = 5
"""A cut that skips less of one take looks like a fault."""
_USUAL_SHOT_SECONDS = 2.5
_OCTAVES_BY_ENERGY = 1.6  # Shots in the calmest music last three times as long as in the most forceful.
_LEAST_RANGE_DB = 8  # Or the small swells of an even song would count as verses and choruses.
_LONGEST_GAP = 2.5  # Seconds. Longer gaps get filler points, so that a cut is always possible.
_SWELL_SECONDS, _FULL_RISE = 4, 0.3  # Energy that is this much higher for so long makes a big moment.
# What it costs to cut on each kind of moment.
_DOWNBEAT, _HALF_BAR, _BEAT, _SWELL, _FILLER = 0.0, 0.25, 0.6, 0.4, 1.8


@dataclass(frozen=True)
class Rhythm:
    """The points at which a cut may fall, from the first frame to just past the last. A gap lies between each two."""

    rate: Fraction
    frames: Ints
    """By point: its frame in the result."""
    weakness: Floats
    """By point: what a cut there costs."""
    opens_section: Flags
    energy: Floats
    """By gap, from 0 to 1."""
    shot_seconds: Floats
    """By gap: how long the music asks a shot to last."""
    segments: Ints
    """By gap: the song's segment that is heard."""

    @property
    def times(self) -> Floats:
        return self.frames / float(self.rate)

    @cached_property
    def is_beat(self) -> Flags:
        """By point: whether the music marks it."""
        return self.weakness < _FILLER

    @cached_property
    def climax(self) -> Floats:
        """By point: up to 1 where the music rises most to its full force, and a little just after. Elsewhere 0."""
        times = self.times
        total = np.append(0, np.cumsum(self.energy * np.diff(times)))
        ahead, behind = (np.clip(times + way * _SWELL_SECONDS, 0, times[-1]) for way in (1, -1))
        after = (np.interp(ahead, times, total) - total) / _SWELL_SECONDS
        before = (total - np.interp(behind, times, total)) / np.maximum(times - behind, 1e-9)
        rise = np.where(times < _SWELL_SECONDS / 2, 0, after - before)
        best = int(np.argmax(rise + after / 2 + (self.opens_section - self.weakness) / 3))
        is_soon_after = (times > times[best]) & (times <= times[best] + _SWELL_SECONDS)
        return np.clip(rise[best] / _FULL_RISE, 0, 1) * np.where(times == times[best], 1, is_soon_after / 3)

    @property
    def shots(self) -> float:
        """About how many shots it calls for."""
        return float((np.diff(self.times) / self.shot_seconds).sum())


def song_rhythm(song: SongAnalysis, heard: Sequence[TimeRange], rate: Fraction, frames: int, pace: float) -> Rhythm:
    """The rhythm of `frames` frames under the `heard` ranges of a song, which play one after the other.

    `pace` is how many times faster than usual to cut.
    """
    stretches = [(float(each.start), float(each.duration)) for each in heard]
    marks, costs = _marks(song)
    offsets = np.cumsum([0, *(seconds for _, seconds in stretches)])
    points = {0: _DOWNBEAT, frames: _DOWNBEAT}
    sections = []
    for (start, seconds), offset in zip(stretches, offsets, strict=False):
        for time, cost in zip((marks - start).tolist(), costs.tolist(), strict=True):
            if -0.02 <= time < seconds - 0.02 and SHORTEST_SHOT <= offset + time <= frames / rate - SHORTEST_SHOT:
                points.setdefault(round((offset + time) * rate), cost)
        sections += [offset + time for time in song.sections - start if 0 <= time < seconds]
    for before, after in pairwise(sorted(points)):
        parts = int(np.ceil(float((after - before) / rate) / _LONGEST_GAP))
        points |= {before + (after - before) * part // parts: _FILLER for part in range(1, parts)}
    at, weakness = map(np.array, zip(*sorted(points.items()), strict=True))

    times = at / float(rate)
    opens_section = np.zeros(len(at), bool)
    for time in sections:
        opens_section[np.argmin(abs(times - time) + weakness / 4)] |= abs(times - time).min() < 1
    middles = (times[:-1] + times[1:]) / 2
    stretch = (np.searchsorted(offsets, middles) - 1).clip(0, len(stretches) - 1)
    in_song = np.array(stretches)[stretch, 0] + middles - offsets[stretch]
    segments = (in_song // SEGMENT_SECONDS).astype(int).clip(0, len(song.features) - 1)
    energy = _energy(song.features[segments])
    return Rhythm(rate, at, weakness, opens_section, energy, _shot_seconds(energy, pace), segments)


def even_rhythm(tempo: float, bar_beats: int, rate: Fraction, frames: int, pace: float) -> Rhythm:
    """Bars at about `tempo` that build and then settle, for an edit whose music is yet to be written."""
    beats = bar_beats * max(round(frames / rate * tempo / 60 / bar_beats), 1)
    at, first = np.unique(np.round(np.linspace(0, frames, beats + 1)).astype(int), return_index=True)
    weakness = np.array([_DOWNBEAT, _BEAT, _HALF_BAR if bar_beats == 4 else _BEAT, _BEAT])[first % bar_beats]
    energy = np.interp(at[:-1] / frames, (0, 0.7, 1), (0.25, 0.8, 0.3))
    nothing = np.zeros(len(at), bool)
    return Rhythm(rate, at, weakness, nothing, energy, _shot_seconds(energy, pace), np.zeros(len(energy), int))


def _marks(song: SongAnalysis) -> tuple[Floats, Floats]:
    """The beats, and the swells wherever there are none, each with its cost."""
    beats = song.beats
    bar_starts = np.flatnonzero(np.isin(beats, song.downbeats))
    costs = np.full(len(beats), _BEAT if len(bar_starts) else _HALF_BAR)
    costs[bar_starts[:-1][np.diff(bar_starts) == 4] + 2] = _HALF_BAR
    costs[bar_starts] = _DOWNBEAT
    around = np.concatenate([[-np.inf], beats, [np.inf]])
    after = np.searchsorted(around, song.swells)
    swells = song.swells[np.minimum(around[after] - song.swells, song.swells - around[after - 1]) > _LONGEST_GAP / 2]
    return np.append(beats, swells), np.append(costs, np.full(len(swells), _SWELL))


def _energy(sound: Floats) -> Floats:
    level, onset_rate = (sound[:, SOUND_FEATURES.index(name)] for name in ("level", "onset_rate"))
    force = level + 0.4 * onset_rate
    low, high = np.percentile(force, [12, 88])
    return (0.5 + (force - (low + high) / 2) / max(high - low, _LEAST_RANGE_DB)).clip(0, 1)


def _shot_seconds(energy: Floats, pace: float) -> Floats:
    return np.clip(_USUAL_SHOT_SECONDS / pace * 2 ** (_OCTAVES_BY_ENERGY * (0.5 - energy)), 0.5, 10)
