"""Ranking songs for a video."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from cutscore.core import Progress, quiet
from cutscore.edit.editor import Editor
from cutscore.edit.footage.happenings import Happenings, happenings_in
from cutscore.edit.footage.material import material_of
from cutscore.edit.footage.reading import Footage, read_footage
from cutscore.edit.plans import editor_for, heard_ranges_of
from cutscore.jobs.calls import public_call
from cutscore.media.discovery import FOOTAGE, SONGS, Found, find
from cutscore.request import EditOptions, FootageOptions, SongOptions
from cutscore.request.jobs import SuggestRequest
from cutscore.songs.choosing import ranked_songs
from cutscore.songs.library.searching import check_library
from cutscore.songs.matching.matcher import Matcher, load_matcher
from cutscore.songs.matching.ranking import Ranked, Ranker
from cutscore.songs.matching.reasons import reason_for


class Suggestion(BaseModel, frozen=True):
    path: Path
    score: float
    """Higher is better: about 1 for music of another mood, 2 for the right mood, 3 for a perfect fit; plus lifts."""
    reason: str
    title: str | None
    artist: str | None
    start: float
    """Where the part that would play starts in the file, in seconds."""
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
    editing = EditOptions()
    # Events only have a say in the length that `make` would choose, and so in the part of a song that plays.
    happenings = Happenings() if options.length else happenings_in(footage, editing, progress)
    material = material_of(footage, editing, happenings)
    ranker = Ranker(matcher, footage.story, material.prominence)
    editor = editor_for(material, ranker, editing.but(length=options.length))
    ranked = ranked_songs(ranker, songs, options, editor.usable_seconds, progress, top)[:top]
    return [_suggestion(editor, entry) for entry in ranked]


def _suggestion(editor: Editor, entry: Ranked) -> Suggestion:
    pairing = entry.pairing
    heard = heard_ranges_of(editor, pairing)
    return Suggestion(
        path=pairing.path,
        score=round(entry.rating, 4),
        reason=reason_for(editor.ranker, pairing, heard),
        title=pairing.song.facts.title,
        artist=pairing.song.facts.artist,
        start=round(pairing.offset + float(heard[0].start), 3),
        track=pairing.track,
    )
