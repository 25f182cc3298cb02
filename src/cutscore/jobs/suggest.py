"""Ranking songs for a video."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from cutscore.core import Progress, quiet
from cutscore.edit.footage.material import material_of
from cutscore.edit.footage.reading import Footage, read_footage
from cutscore.jobs.calls import public_call
from cutscore.media.discovery import FOOTAGE, SONGS, Found, find
from cutscore.request import EditOptions, FootageOptions, SongOptions
from cutscore.request.jobs import SuggestRequest
from cutscore.songs.choosing import ranked_songs
from cutscore.songs.library.searching import check_library
from cutscore.songs.matching.matcher import Matcher, load_matcher
from cutscore.songs.matching.ranking import Ranker
from cutscore.songs.matching.reasons import reason_for


class Suggestion(BaseModel, frozen=True):
    path: Path
    score: float
    """Higher is better: about 1 for music of another mood, 2 for the right mood, 3 for a perfect fit; plus lifts."""
    reason: str
    title: str | None
    artist: str | None
    start: float
    """Where the stretch that was judged starts in the file, in seconds."""
    track: int | None = None
    """The song's number, if its file holds a whole album."""


@public_call
def suggest(request: SuggestRequest, *, progress: Progress = quiet) -> list[Suggestion]:
    """The songs in `music`, best first for `video`: all, or the first `top`. `make` uses the first.

    Of the `library`, only a shortlist is ranked. docs/library.md describes the filters, and docs/words.md the words.
    """
    if request.library:
        check_library()
    clips, songs = find(request.video, FOOTAGE), find(request.music or (), SONGS)
    matcher = load_matcher(request.matcher)
    return suggestions(matcher, read_footage(clips, FootageOptions(), progress), songs, request, progress, request.top)


def suggestions(
    matcher: Matcher,
    footage: Footage,
    songs: Sequence[Found],
    options: SongOptions,
    progress: Progress,
    top: int | None,
) -> list[Suggestion]:
    """The `top` of `songs` or, with none, of the library."""
    material = material_of(footage, EditOptions())
    ranker, usable = Ranker(matcher, footage.story, material.prominence), material.usable_seconds
    return [
        Suggestion(
            path=entry.pairing.path,
            score=round(entry.rating, 4),
            reason=reason_for(ranker, entry.pairing),
            title=entry.pairing.song.facts.title,
            artist=entry.pairing.song.facts.artist,
            start=round(entry.pairing.source_start, 3),
            track=entry.pairing.track,
        )
        for entry in ranked_songs(ranker, songs, options, usable, progress, top)[:top]
    ]
