"""Narrows the songs by length, tempo, mood, artist and genre."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats
from cutscore.request import SongFilter
from cutscore.songs.matching.mood import mood_of
from cutscore.songs.matching.profile import MOOD, profile_of

NONE_PASSES = "no song passes the filters; widen them, or leave one out"

_STRUCK_LETTERS = str.maketrans("øłđðħ\u0131", "olddhi")  # Unicode does not count their marks as accents.


class Card(NamedTuple):
    """What the filters look at in a song."""

    title: str | None
    artist: str | None
    genre: str | None
    duration: float
    tempo: float | None
    mood: str


def song_filter(wanted: SongFilter) -> Callable[[Card], bool]:
    """A test of whether a song passes all the filters."""
    artist, genre = _plain(wanted.artist), _plain(wanted.genre)
    return lambda card: (
        _is_within(card.duration, wanted.song_length)
        and _is_within(card.tempo and round(card.tempo), wanted.tempo)
        and wanted.mood in (None, card.mood)
        and (not artist or artist in _plain(card.artist))
        and (not genre or genre in _plain(card.genre))
    )


def card_of(song: SongAnalysis, profile: Floats | None = None) -> Card:
    """A song's card. Its mood is that of its `profile`, which is worked out unless it is given."""
    facts, profile = song.facts, profile_of(song.features) if profile is None else profile
    return Card(facts.title, facts.artist, facts.genre, facts.seconds, song.tempo, mood_of(*profile[MOOD]))


def _is_within(value: float | None, limits: tuple[float, float] | None) -> bool:
    return limits is None or (value is not None and limits[0] <= value <= limits[1])


def _plain(text: str | None) -> str:
    """Without case, accents, spaces or punctuation, so that "bjork" finds Björk and "hip hop" Hip-Hop."""
    letters = unicodedata.normalize("NFKD", (text or "").casefold())
    return "".join(filter(str.isalnum, letters.translate(_STRUCK_LETTERS))) or letters.strip()
