"""Turns songs into verdicts, and hears them again when the analyser has changed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.cache.store import opened_store
from cutscore.core import CutscoreError, MediaError, Progress, limits
from cutscore.core.digests import digests_of
from cutscore.media.audio import file_of
from cutscore.media.discovery import SONGS, Found, find
from cutscore.songs.albums import analyse_songs, track_of
from cutscore.songs.library.catalogue import Catalogue
from cutscore.songs.matching.profile import profile_of
from cutscore.songs.taste.verdicts import Opinion, Verdict, changed_verdicts, read_verdicts

_DECIMALS = 3


def songs_named(paths: Sequence[Path]) -> list[Found]:
    """The song files that some files, folders and playlists lead to."""
    if len(files := find(paths, SONGS)) > limits.MOST_TASTE_SONGS:
        raise CutscoreError(f"{paths[-1]}: past the limit of {limits.MOST_TASTE_SONGS:,} songs to learn from")
    return files


def verdicts_on(files: Sequence[Found], opinion: Opinion, progress: Progress) -> list[Verdict]:
    """One opinion of each song in the files."""
    songs = analyse_songs(files, progress)
    digests = digests_of(dict.fromkeys(map(file_of, songs)))
    return [
        Verdict(
            opinion=opinion,
            path=place_of(path),
            track=track.number if (track := track_of(song.facts)) else None,
            digest=digests[path],
            title=song.facts.title,
            artist=song.facts.artist,
            profile=profile_of(song.features).astype(float).round(_DECIMALS).tolist(),
            analyser=SONG_ANALYSER.version,
        )
        for source, song in songs.items()
        if (path := file_of(source)) in digests
    ]


def place_of(path: Path) -> Path:
    """The one spelling of a song's path, as in the library."""
    return path.parent.resolve() / path.name


def renewed_verdicts(progress: Progress) -> list[Verdict]:
    """The stored verdicts. Those of another analyser are heard again if their songs can be found, and else wait."""
    verdicts, heard = read_verdicts(), dict[object, Verdict]()
    if files := _files_of([verdict for verdict in verdicts if not verdict.is_current]):
        with suppress(MediaError):
            heard = {key: song for song in verdicts_on(files, "picked", progress) for key in song.identities}

    def renewed(old: Verdict) -> Verdict:
        song = None if old.is_current else next((heard[key] for key in old.identities if key in heard), None)
        return song.but(opinion=old.opinion, project=old.project) if song else old

    if heard:
        with suppress(CutscoreError), changed_verdicts() as stored:  # On a read-only disk they are renewed each time.
            stored[:] = map(renewed, stored)
    return list(map(renewed, verdicts))


def _files_of(verdicts: Sequence[Verdict]) -> list[Found]:
    """Where the songs are: where they were, or where the library has since met the same bytes."""
    if not verdicts:
        return []
    query = "SELECT path FROM analyses WHERE (digest, kind) = (?, ?)"
    files = []
    with opened_store() as store:
        for verdict in verdicts:
            met = [Path(os.fsdecode(path)) for (path,) in store.run(query, verdict.digest, SONG_ANALYSER.kind)]
            met += [entry.path for entry in Catalogue(store).with_digest(verdict.digest)]
            paths = filter(os.path.isfile, dict.fromkeys([verdict.path, *met]))
            files += [Found(path, named=False, track=verdict.track) for path in paths]
    return files
