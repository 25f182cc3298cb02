"""The part of a song that plays: it holds a chorus, and it starts and ends on a phrase."""

from collections.abc import Sequence

import numpy as np

from cutscore.analysis.sound.singing import SINGING_RATE, SUNG_CHANCE
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, TimeRange
from cutscore.core.time import clock
from cutscore.songs.breaths import breaths_before, entries, exits, sung_at

_MOST_SHORTER, _MOST_SHORTER_SECONDS, _MOST_LONGER = 0.2, 8.0, 0.07  # Shares of a length that the user left open.
_MOST_SILENCE, _MOST_SILENT_SHARE = 1.2, 0.08  # Seconds, and a share of the result, after a song stops in a breath.
_LONGEST_WAIT = 0.45  # The share of the result by which the chorus should have begun.
_ENOUGH_CHORUS = 0.55  # The share of the result that a long chorus should fill.
_FURTHEST_MOVE_SECONDS = 10  # In a song with no chorus, from the stretch that was judged against the footage.
# What a start costs. The first three are for the whole of the chorus, or of the result.
_MISSED_COST, _WAIT_COST, _AFTER_CHORUS_COST = 3.0, 3.0, 0.6
_CUT_WORD_COST, _MID_SECTION_COST, _OPEN_END_COST, _MOVE_COST = 1.0, 0.25, 0.25, 0.01
_SAME_PLACE_SECONDS = 2.5  # A start this near to a chorus is its pickup.
_ORDINALS = ("first", "second", "third")


def phrased_start(song: SongAnalysis, start: float, length: float) -> float:
    """Where to start `length` seconds of a song, given the `start` that `best_stretches` chose.

    It is a phrase that leads in good time into the chorus which follows `start`, or else a phrase near `start`.
    """
    latest = max(song.facts.end - length, 0)
    starts = entries(song)
    starts[0] = min(starts[0], latest)
    is_possible = starts <= latest
    ends = starts + length
    costs = _CUT_WORD_COST * (sung_at(song, starts) + sung_at(song, last_breaths(song, ends, length)))
    costs += _MID_SECTION_COST * ~np.isin(song.phrases, song.sections) + _MOVE_COST * abs(starts - start)
    costs += _OPEN_END_COST * (abs(exits(song) - ends[:, None]).min(axis=1) > _MOST_SILENCE)
    if len(ahead := song.choruses[song.choruses[:, 1] > start + _SAME_PLACE_SECONDS]):
        chorus = ahead[:1]
        costs += _MISSED_COST * (1 - chorus_share(chorus, starts, ends, length))
        costs += _WAIT_COST * np.maximum((chorus[0, 0] - starts) / length - _LONGEST_WAIT, 0)
        costs += _AFTER_CHORUS_COST * np.maximum(ends - chorus[0, 1], 0) / length
    else:
        is_possible &= abs(starts - start) <= _FURTHEST_MOVE_SECONDS
    return float(starts[np.where(is_possible, costs, np.inf).argmin()]) if is_possible.any() else start


def chorus_share(choruses: Floats, starts: Floats, ends: Floats, length: float) -> Floats:
    """How much each range holds of a chorus from its start on: 1 for all of one, or enough for `length` seconds."""
    begins, stops = choruses.T[:, :, None]
    heard = np.where(starts <= begins + _SAME_PLACE_SECONDS / 2, np.minimum(ends, stops) - begins, 0)
    return (heard / np.minimum(stops - begins, _ENOUGH_CHORUS * length)).clip(0, 1).max(axis=0)


def leeway(length: float) -> tuple[float, float]:
    """The shortest and the longest that a result may be to end on a phrase, if the user gave no length."""
    return length - min(_MOST_SHORTER * length, _MOST_SHORTER_SECONDS), length * (1 + _MOST_LONGER)


def phrased_length(song: SongAnalysis, start: float, length: float, longest: float) -> float:
    """A length near `length`, and at most `longest`, that ends on a phrase or, failing that, in a breath."""
    least, most = leeway(length)
    lengths = exits(song) - start
    lengths = lengths[(lengths >= least) & (lengths <= min(most, longest))]
    if start + length >= song.facts.last_sound:
        return length
    if not len(lengths):
        return float(breaths_before(song, np.array([start + length]), length - least)[0]) - start
    return float(lengths[np.argmin(abs(lengths / length - 1) + sung_at(song, start + lengths))])


def last_breaths(song: SongAnalysis, ends: Floats, length: float) -> Floats:
    """When the music should be over in results of `length` seconds that end at these times in the song."""
    return breaths_before(song, ends, closing_silence(length))


def closing_silence(length: float) -> float:
    """The most seconds by which a song may fade out before a result of `length` seconds ends."""
    return min(_MOST_SILENCE, _MOST_SILENT_SHARE * length)


def part_in_words(song: SongAnalysis, heard: Sequence[TimeRange]) -> str:
    """Says which part of a song is heard, as in "from 0:42, into the first chorus". `heard` is one range, or two."""
    start, end, facts = float(heard[0].start), float(heard[-1].end), song.facts
    is_opening, is_ending = start <= facts.first_sound + 1, end >= (facts.dies_away or facts.last_sound) - 1
    if is_opening and is_ending and len(heard) == 1:
        return "from start to end"
    where = "from the start" if is_opening else f"from {clock(start)}"
    for number, (begins, stops) in enumerate(song.choruses):
        if any(each.start - _SAME_PLACE_SECONDS <= begins < each.end - _SAME_PLACE_SECONDS for each in heard):
            name = _chorus_name(song, number, begins, stops)
            is_at_once = abs(begins - start) <= _SAME_PLACE_SECONDS and not is_opening
            where = f"from {name}, at {clock(start)}" if is_at_once else f"{where}, into {name}"
            break
    return where + ", and on to the ending" * (len(heard) > 1)


def _chorus_name(song: SongAnalysis, number: int, begins: float, stops: float) -> str:
    steps = np.arange(int(begins * SINGING_RATE), int(stops * SINGING_RATE))
    if song.singing.take(steps, mode="clip").mean(dtype=float) < SUNG_CHANCE:
        return "the main theme"
    if number and number == len(song.choruses) - 1:
        return "the last chorus"
    return f"the {_ORDINALS[number]} chorus" if number < len(_ORDINALS) and len(song.choruses) > 1 else "the chorus"
