"""Which stretch of a song is judged against the footage: for one song, or for thousands at once."""

from typing import NamedTuple

import numpy as np

from cutscore.analysis.segments import SEGMENT_SECONDS, segment_count
from cutscore.analysis.series import span_means
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, Ints

_QUIETEST_EXCERPT_DB = 6  # Under the song's own median. Calm footage would otherwise be given the fade-out.


class Songs(NamedTuple):
    """What choosing a stretch needs of some songs. Their segments, and their openings, are laid end to end."""

    durations: Floats
    segment_counts: Ints
    levels: Floats
    """The level of each segment, in dB over its song's median."""
    opening_counts: Ints
    openings: Floats
    """When a stretch may start in its song: a phrase before each chorus or, with no chorus, at each section."""

    @classmethod
    def of_one(cls, song: SongAnalysis) -> Songs:
        level = song.features[:, SOUND_FEATURES.index("level")]
        lead_ins = song.phrases[np.maximum(np.searchsorted(song.phrases, song.choruses[:, 0]) - 1, 0)]
        openings = np.clip(lead_ins if len(lead_ins) else song.sections, song.facts.first_sound, None)
        segments, count = np.array([len(level)]), np.array([len(openings)])
        return cls(np.array([song.facts.end]), segments, level - np.median(level), count, openings)

    def segments_at(self, songs: Ints, seconds: Floats) -> Ints:
        """The segment that plays at each time in each song, counted through all the songs."""
        ends, counts = np.cumsum(self.segment_counts)[songs], self.segment_counts[songs]
        return np.minimum(ends - counts + (seconds / SEGMENT_SECONDS).astype(int), ends - 1)


class StartTimes(NamedTuple):
    """Where in which song each of some stretches starts. They are in order, and every song has at least one."""

    song: Ints
    seconds: Floats


def best_stretches(songs: Songs, fit: Floats, lengths: Floats, slack: float = 0) -> StartTimes:
    """Of the stretches that start at an opening or close a song, those whose mean `fit` is within `slack` of its best.

    `fit` has a value for each segment, and `lengths` has the seconds wanted of each song.
    """
    owner = np.repeat(np.arange(len(lengths)), songs.opening_counts)
    starts = np.minimum(songs.openings, np.maximum(songs.durations - lengths, 0)[owner])
    is_new = np.append(True, (np.diff(starts) != 0) | (np.diff(owner) != 0))
    owner, starts = owner[is_new], starts[is_new]
    distinct, which = np.unique(lengths, return_inverse=True)
    spans = np.array([segment_count(length) for length in distinct.tolist()])[which]
    first = songs.segments_at(owner, starts)
    stop = np.minimum(first + spans[owner], np.cumsum(songs.segment_counts)[owner])
    is_quiet = span_means(songs.levels, first, stop) < -_QUIETEST_EXCERPT_DB
    merit = span_means(fit, first, stop) - 2 * is_quiet
    is_best = merit >= np.maximum.reduceat(merit, np.searchsorted(owner, np.arange(len(lengths))))[owner] - slack
    return StartTimes(owner[is_best], starts[is_best])


def slot_middles(start: float | Floats, length: float | Floats, slots: int) -> Floats:
    """When the middle of each of `slots` equal parts of a stretch is heard."""
    return start + (np.arange(slots) + 0.5) * length / slots
