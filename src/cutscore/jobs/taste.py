"""Telling cutscore which songs the user likes, and showing or clearing what it has been told."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from cutscore.core import CutscoreError, Progress, quiet
from cutscore.core.digests import digests_of
from cutscore.jobs.calls import public_call
from cutscore.media.discovery import SONGS, find
from cutscore.request.jobs import ClearTasteRequest, ShowTasteRequest, VerdictRequest
from cutscore.songs.taste.hearing import place_of, renewed_verdicts, songs_named, verdicts_on
from cutscore.songs.taste.verdicts import Opinion, Verdict, changed_verdicts, clear_verdicts, record, standing, without


class TasteSong(BaseModel, frozen=True):
    path: Path
    """Where it was when it was last heard."""
    opinion: Opinion
    title: str | None
    artist: str | None
    track: int | None
    """The song's number, if its file holds a whole album."""
    is_waiting: bool
    """An upgrade must hear it again, and cannot find it. Until then it moves no ranking."""


@public_call
def pick_songs(request: VerdictRequest, *, progress: Progress = quiet) -> list[TasteSong]:
    """Have later rankings lift songs like these, and return them. docs/taste.md says by how much."""
    return _judge(request, "picked", progress)


@public_call
def refuse_songs(request: VerdictRequest, *, progress: Progress = quiet) -> list[TasteSong]:
    """Have later rankings hold these songs back, and a little those like them. They are returned."""
    return _judge(request, "refused", progress)


@public_call
def show_taste(request: ShowTasteRequest, *, progress: Progress = quiet) -> list[TasteSong]:
    """The songs that were picked or refused, oldest first."""
    return _listed(renewed_verdicts(progress))


@public_call
def clear_taste(request: ClearTasteRequest) -> list[TasteSong]:
    """Forget every pick and refusal, or only those of `songs`, whose files may be gone. Return what was forgotten."""
    if request.songs is None:
        return _listed(clear_verdicts())
    files = [file.path for file in find(filter(Path.is_file, request.songs), SONGS)]
    places, digests = {*map(place_of, request.songs), *map(Path.resolve, request.songs)}, {*digests_of(files).values()}
    with changed_verdicts() as verdicts:
        named = (each for each in verdicts if each.digest in digests or places & {each.path, *each.path.parents})
        forgotten = [each for each in named if request.track in (None, each.track)]
        verdicts[:] = without(verdicts, forgotten)
    return _listed(forgotten)


def _judge(request: VerdictRequest, opinion: Opinion, progress: Progress) -> list[TasteSong]:
    files = [replace(file, track=request.track) for file in songs_named(request.songs)]
    if not (
        verdicts := [each for each in verdicts_on(files, opinion, progress) if request.track in (None, each.track)]
    ):
        raise CutscoreError(f"{request.songs[0]}: is not an album with a track {request.track}")
    record(standing(verdicts))
    return _listed(verdicts)


def _listed(verdicts: Sequence[Verdict]) -> list[TasteSong]:
    return [TasteSong.model_validate(dict(each) | {"is_waiting": not each.is_current}) for each in standing(verdicts)]
