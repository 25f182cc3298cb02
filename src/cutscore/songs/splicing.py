"""Shortens a song by a splice between matching downbeats, so that it keeps a chorus and its real ending."""

import numpy as np

from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, Ints, TimeRange
from cutscore.songs.breaths import entries, sung_at
from cutscore.songs.parts import chorus_share, leeway, phrased_length

_SHORTEST_SPLICED_SECONDS = 15  # In less, neither part would be long enough to settle.
_LEAST_SHARE = 0.2  # Of the length, on each side of the join.
_FEWEST_BARS, _MOST_BARS = 4, 600  # A join needs bars on both sides, and every pair of bars is tried.
_MOST_RING_CUT_SECONDS, _MOST_SILENCE_SECONDS = 2, 1.0  # How far before and after the last sound the result may end.
_MOST_MISMATCH = 0.3  # A distance between bar sketches that is hardly heard.
_TEMPO_MISMATCH = 4  # For each log ratio of two bars' lengths, so that 8% in tempo alone rules a join out.
_LEAST_CHORUS_SHARE = 0.9
_MOST_SUNG = 0.25  # How surely a voice may sound at the start.
_LONGEST_LEAD_IN = 2.1  # Seconds before a phrase, in which a beat is a pickup to it.
# Costs, in units of mismatch.
_MID_SECTION_COST, _MID_BAR_COST = 0.12, 0.2  # A start is best at a section, and next best at a bar line.
_SUNG_JOIN_COST = 0.15  # On either side. Like bars often have the same words, so it is not ruled out.
_SHORTFALL_COST = 0.01  # For each second by which the result is shorter.
_MISFIT_COST = 0.4  # For each point of mean PDSM that the parts which are heard fall short by.


def heard_ranges(
    song: SongAnalysis, start: float, length: float, fit: Floats | None, longest: float | None
) -> tuple[TimeRange, ...]:
    """What plays in a result of `length` seconds: a good splice, or else one range from `start`.

    With no `fit` there is no splice. With `longest`, the length may move a little, up to that, to end on a phrase.
    """
    if fit is not None and (spliced := splice(song, length, fit, length - leeway(length)[0] if longest else 0)):
        return spliced
    return (TimeRange.lasting(start, phrased_length(song, start, length, longest) if longest else length),)


def splice(song: SongAnalysis, length: float, fit: Floats, spare: float = 0) -> tuple[TimeRange, TimeRange] | None:
    """An opening and the song's close, `length` seconds together, or up to `spare` less.

    None if no join would pass unheard, or if the chorus would be lost. `fit` says how well each segment of the song
    suits the footage.
    """
    facts, downbeats = song.facts, song.downbeats
    has_bars = _FEWEST_BARS <= len(downbeats) <= _MOST_BARS
    if facts.dies_away is None or length < _SHORTEST_SPLICED_SECONDS or not has_bars:
        return None
    earliest_end = max(facts.dies_away, facts.last_sound - _MOST_RING_CUT_SECONDS)
    leave, enter = np.triu_indices(len(song.bars), 1)
    leave, enter = leave[leave > 0], enter[leave > 0]
    # The jump fixes where the song must start, but for the little that its last ring can be cut or waited on.
    unheard = downbeats[enter] - downbeats[leave]
    phrases = entries(song)
    openings = [np.unique([facts.first_sound, *marks]) for marks in (phrases, *_other_starts(song))]
    earliest_start = earliest_end - unheard - length
    start = np.concatenate([each.take(np.searchsorted(each, earliest_start), mode="clip") for each in openings])
    leave, enter, unheard = (np.tile(column, len(openings)) for column in (leave, enter, unheard))
    end, head = start + unheard + length, downbeats[leave] - start
    shortfall = np.maximum(end - facts.last_sound - _MOST_SILENCE_SECONDS, 0)
    fits = (end >= earliest_end) & (shortfall <= spare)
    fits &= np.minimum(head, length - shortfall - head) >= _LEAST_SHARE * length
    columns = leave, enter, start, end - shortfall, head, shortfall
    leave, enter, start, end, head, shortfall = (column[fits] for column in columns)

    # The bar that is entered must be like the one it replaces, and so must the bars before them.
    mismatch = np.mean([_unlike(song, leave - back, enter - back) for back in (0, 1)], axis=0)
    suited = np.cumulative_sum(fit, dtype=float, include_initial=True) * SEGMENT_SECONDS
    heard = np.interp([start, start + head, downbeats[enter], end], np.arange(len(suited)) * SEGMENT_SECONDS, suited)
    cost = mismatch - _MISFIT_COST * (heard[1] - heard[0] + heard[3] - heard[2]) / length
    cost += _MID_SECTION_COST * ~np.isin(start, phrases[np.isin(song.phrases, song.sections)])
    cost += _MID_BAR_COST * ~np.isin(start, [*phrases, *downbeats]) + _SHORTFALL_COST * shortfall
    cost += _SUNG_JOIN_COST * (sung_at(song, downbeats[leave]) + sung_at(song, downbeats[enter]))
    is_good = (mismatch < _MOST_MISMATCH) & ((sung_at(song, start) < _MOST_SUNG) | (start == facts.first_sound))
    if len(song.choruses):
        shares = (
            chorus_share(song.choruses, *part, length) for part in ((start, start + head), (downbeats[enter], end))
        )
        is_good &= np.maximum(*shares) >= _LEAST_CHORUS_SHARE
    if not is_good.any():
        return None
    best = np.argmin(np.where(is_good, cost, np.inf))
    opening = TimeRange.lasting(float(start[best]), float(head[best]))
    return opening, TimeRange.lasting(float(downbeats[enter[best]]), float(length - shortfall[best] - head[best]))


def _other_starts(song: SongAnalysis) -> tuple[Floats, ...]:
    """The beats that lead into a phrase. A song with no chorus has no sure phrases, so any bar or beat will do."""
    if not len(song.choruses):
        return song.downbeats, song.beats
    to_phrase = np.append(song.phrases, np.inf)[np.searchsorted(song.phrases, song.beats)] - song.beats
    return (song.beats[to_phrase <= _LONGEST_LEAD_IN],)


def _unlike(song: SongAnalysis, first: Ints, second: Ints) -> Floats:
    seconds = np.diff(song.downbeats)
    tempo_change = abs(np.log(seconds[first] / seconds[second]))
    return np.linalg.norm(song.bars[first] - song.bars[second], axis=1) + _TEMPO_MISMATCH * tempo_change
