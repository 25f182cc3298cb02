"""Turns the stretches of a song that are heard into the excerpts of a plan, with their fades."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import TimeRange
from cutscore.media.audio import AlbumTrack
from cutscore.plan import Excerpt
from cutscore.songs.albums import track_of
from cutscore.songs.breaths import exits, sung_at
from cutscore.songs.parts import last_breaths

_USUAL_FADE = Fraction(3)
_FITTED_FADES = (0.4, 1.35)  # Shares of the usual fade, between which one may start as a phrase ends.
_FADE_IN = Fraction(1, 4)
_RING_OUT = Fraction(3, 10)
# A splice is over just before the downbeat, whose attack then hides it.
_CROSSFADE, _BEFORE_THE_BEAT = Fraction(4, 100), Fraction(2, 100)


def excerpts_of(stretches: Sequence[TimeRange], song: SongAnalysis, duration: Fraction) -> tuple[Excerpt, ...]:
    """The plan's excerpts for one range of a song, or for two with a splice between, in a result of `duration`."""
    excerpts = _within_song(stretches, song, duration)
    return tuple(_in_album(each, track) for each in excerpts) if (track := track_of(song.facts)) else excerpts


def _in_album(excerpt: Excerpt, track: AlbumTrack) -> Excerpt:
    """The excerpt timed from the start of the album's file, and cut short if it would reach the next track."""
    start = Fraction(math.ceil((track.start + excerpt.source_start) * 1000), 1000)
    duration = excerpt.duration if track.end is None else min(excerpt.duration, _to_millisecond(track.end - start))
    return excerpt.but(source_start=start, duration=duration)


def _within_song(stretches: Sequence[TimeRange], song: SongAnalysis, duration: Fraction) -> tuple[Excerpt, ...]:
    facts, start = song.facts, _to_millisecond(stretches[0].start)
    is_sung_at_once = sung_at(song, np.array([float(start + _FADE_IN)]))[0] > 0
    fade_in = (_CROSSFADE if is_sung_at_once else _FADE_IN) * (start > facts.first_sound + 0.1)
    if len(stretches) == 1:
        is_cut_short = start + duration < (facts.last_sound - 0.1 if facts.dies_away else math.inf)
        duration, fade_out = _faded(song, start, duration) if is_cut_short else (duration, Fraction(0))
        return (Excerpt(source_start=start, start=Fraction(0), duration=duration, fade_in=fade_in, fade_out=fade_out),)
    join = _to_millisecond(stretches[0].duration) - _BEFORE_THE_BEAT
    entry = _to_millisecond(stretches[1].start) - _BEFORE_THE_BEAT - _CROSSFADE
    rest = min(duration - join + _CROSSFADE, _to_millisecond(facts.duration) - entry)
    return (
        Excerpt(source_start=start, start=Fraction(0), duration=join, fade_in=fade_in, fade_out=_CROSSFADE),
        Excerpt(source_start=entry, start=join - _CROSSFADE, duration=rest, fade_in=_CROSSFADE, fade_out=_RING_OUT),
    )


def _faded(song: SongAnalysis, start: Fraction, duration: Fraction) -> tuple[Fraction, Fraction]:
    """How long a song that is cut short plays, to stop in a breath, and a fade that spares its last whole phrase."""
    end = float(start + duration)
    stop = last_breaths(song, np.array([end]), float(duration))[0]
    usual = min(_USUAL_FADE, Fraction(math.ceil(duration), 5))
    fitted = (stop - each for each in exits(song) if _FITTED_FADES[0] < (stop - each) / usual < _FITTED_FADES[1])
    return duration - _to_millisecond(end - stop), _to_millisecond(next(fitted, usual))


def _to_millisecond(seconds: Fraction | float) -> Fraction:
    return Fraction(math.floor(float(seconds) * 1000), 1000)
