"""Which stretch of a song is judged against the footage: for one song, or for thousands at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutscore.analysis.segments import SEGMENT_SECONDS, segment_count
from cutscore.analysis.series import span_means
from cutscore.analysis.song import SongAnalysis
from cutscore.analysis.sound import SOUND_FEATURES
from cutscore.arrays import Floats, Ints

_QUIETEST_EXCERPT_DB = 6  # Under the song's own median. Calm footage would otherwise be given the fade-out.


class Songs(NamedTuple):
    """Songs laid end to end."""

    durations: Floats
    segment_counts: Ints
    levels: Floats
    """Of each segment, in dB over its song's median."""
    opening_counts: Ints
    openings: Floats
    """When in its song each section starts to sound."""

    @classmethod
    def of_one(cls, song: SongAnalysis) -> Songs:
        level = song.features[:, SOUND_FEATURES.index("level")]
        openings = np.clip(song.sections, song.facts.first_sound, None)
        duration, segments, sections = (np.array([value]) for value in (song.facts.duration, len(level), len(openings)))
        return cls(duration, segments, level - np.median(level), sections, openings)


class Stretches(NamedTuple):
    """One for each song."""

    start: Floats
    """In seconds of its song."""
    first: Ints
    stop: Ints
    """Among the segments of all the songs."""


def best_stretches(songs: Songs, fit: Floats, lengths: Floats) -> Stretches:
    """Of the stretches that open a section or close the song, the one with the best mean `fit` of its segments."""
    owner = np.repeat(np.arange(len(lengths)), songs.opening_counts)
    starts = np.minimum(songs.openings, np.maximum(songs.durations - lengths, 0)[owner])
    distinct, which = np.unique(lengths, return_inverse=True)
    spans = np.array([segment_count(length) for length in distinct.tolist()])[which][owner]
    ends = np.cumsum(songs.segment_counts)[owner]
    first = np.minimum(ends - songs.segment_counts[owner] + (starts // SEGMENT_SECONDS).astype(int), ends - 1)
    stop = np.minimum(first + spans, ends)
    is_quiet = span_means(songs.levels, first, stop) < -_QUIETEST_EXCERPT_DB
    merit = span_means(fit, first, stop) - 2 * is_quiet
    song_starts = np.cumsum(songs.opening_counts) - songs.opening_counts
    bests = np.flatnonzero(merit == np.maximum.reduceat(merit, song_starts)[owner])
    chosen = bests[np.searchsorted(bests, song_starts)]  # The earliest, of equals.
    return Stretches(starts[chosen], first[chosen], stop[chosen])
