"""Brings the catalogue up to date with some files, decoding only those whose bytes are new to it."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.cache.analysing import Tally, file_digests
from cutscore.analysis.cache.store import Statement
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, MediaError, Progress, log, quiet
from cutscore.core.digests import stamp_of
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool
from cutscore.media.cue_sheets import CueSheets
from cutscore.media.discovery import Found
from cutscore.songs.albums import SongAnalyses, songs_by_file, track_of
from cutscore.songs.filters import card_of
from cutscore.songs.library.anchors import load_anchors
from cutscore.songs.library.availability import has_left, volume_of
from cutscore.songs.library.catalogue import Catalogue, Contents, Entry, forgetting, recording
from cutscore.songs.library.estimator import summary_of
from cutscore.songs.library.gists import gist_of
from cutscore.songs.lyrics.reading import LyricsFiles
from cutscore.songs.matching.profile import profile_of

Change = Literal["added", "unchanged", "changed", "moved", "duplicates"]

_FILES_A_WORKER = 100  # In one round. A kill costs no analysis, and at most the reading of one round's digests.
_SUMMARY_VERSION = 3
"""Raise it whenever the same analysis would give another row: another summary, gist, mood or text."""


def recipe() -> str:
    """The versions of all that makes a song's row today."""
    return f"{SONG_ANALYSER.version} {_SUMMARY_VERSION} {load_anchors().version}"


def contents_of(lyrics: LyricsFiles, path: Path, song: SongAnalysis, codes: Floats) -> Contents:
    """`codes` are those of the song's segments."""
    profile, words = profile_of(song.features), lyrics.words_of(path, song.facts)
    return Contents(card_of(song, profile), words, summary_of(song, codes), gist_of(song, profile, codes))


def renew_outdated(catalogue: Catalogue, progress: Progress) -> None:
    """Index again the songs whose rows were made by another recipe. Only those with no present analysis are decoded."""
    outdated = catalogue.outdated(recipe())
    roots = {Found(entry.path, named=False): entry.root for entry in outdated if os.path.isfile(entry.path)}
    if roots:
        advice = "If you stop it, the next search or `cutscore index` goes on from there."
        log.warning(
            "%s songs were indexed by another version of cutscore, and are indexed again now. %s", len(roots), advice
        )
        (update := Update(catalogue, LOCAL)).run(roots, progress)
        update.tally.report(any_usable=True)
    if absent := sum(Found(entry.path, named=False) not in roots for entry in outdated):
        log.warning("%s songs from another version of cutscore cannot be found, and wait to be indexed again.", absent)


@dataclass
class Update:
    """One run over some files, which notes what has become of each."""

    catalogue: Catalogue
    pool: Pool
    lyrics: LyricsFiles = field(default_factory=LyricsFiles)
    sheets: CueSheets = field(default_factory=CueSheets)
    tally: Tally = field(default_factory=Tally)
    changes: dict[Path, Change] = field(default_factory=dict)
    song_counts: dict[Path, int] = field(default_factory=dict)

    def run(self, roots: dict[Found, Path], progress: Progress) -> None:
        """Index the new and changed files. `roots` has each file with the folder through which it was found."""
        due, start = list(self._due(roots)), 0
        while files := due[start : start + _FILES_A_WORKER * self.pool.width()]:
            progress(SONG_ANALYSER.stage, start, len(due))
            for done, _ in enumerate(self._settle(files), start + 1):
                progress(SONG_ANALYSER.stage, done, len(due))
            start += len(files)
        if due:
            progress(SONG_ANALYSER.stage, len(due), len(due))

    def _due(self, roots: dict[Found, Path]) -> Iterator[tuple[Found, Entry]]:
        """The files that are not as their rows say. The others are not even opened."""
        volume = cache(volume_of)
        for file, root in roots.items():
            with self.tally.skipping(file):
                sheet = [album.sheet] if (album := self.sheets.beside(file.path)) else []
                if file.sheet and file.sheet.parent.resolve() != file.path.parent:
                    log.warning("%s: the library follows only a cue sheet that lies beside its album", file.sheet)
                stamp = " ".join(map(stamp_of, [file.path, *self.lyrics.beside(file.path), *sheet]))
                known = rows[0] if (rows := self.catalogue.songs_in(file.path)) else None
                if not known or (known.stamp, known.recipe) != (stamp, recipe()) or (known.fault and file.named):
                    yield file, Entry(file.path, root, volume(file.path.parent), stamp, "", recipe())
                elif known.fault:
                    raise MediaError(known.fault)
                else:
                    self.changes[file.path], self.song_counts[file.path] = "unchanged", len(rows)

    def _settle(self, files: list[tuple[Found, Entry]]) -> Iterator[Path]:
        """Record some files. Of several with the same bytes one goes ahead, so that the others find its analysis."""
        digests = file_digests((file for file, _ in files), self.tally, quiet, self.pool)
        entries = {file: entry._replace(digest=digests[file]) for file, entry in files if file in digests}
        firsts = {entry.digest: file for file, entry in reversed(entries.items())}
        yield from self._record_all({file: entry for file, entry in entries.items() if firsts[entry.digest] == file})
        yield from self._record_all({file: entry for file, entry in entries.items() if firsts[entry.digest] != file})

    def _record_all(self, entries: dict[Found, Entry]) -> Iterator[Path]:
        """Analyse some files, and yield each once it has its row."""
        by_path = {file.path: entry for file, entry in entries.items()}
        albums = {path: self.sheets.tracks_of(path) for path in by_path}
        analyses = songs_by_file(list(entries), albums, self.catalogue.store, self.tally, quiet, self.pool)
        with closing(analyses):
            for path, songs in analyses:
                self._record(by_path.pop(path), songs)
                yield path
        for path, entry in by_path.items():
            # A crash may have been for want of memory, and a failed read for want of a network: both are tried again.
            if path not in self.tally.crashed and "cannot be read:" not in (fault := self.tally.skipped[path]):
                tracks = [old for old in self.catalogue.songs_in(path) if old.track]
                self.catalogue.store.run_together([*recording(entry._replace(fault=fault), None), *forgetting(*tracks)])

    def _record(self, entry: Entry, songs: SongAnalyses) -> None:
        """Give each of a file's songs its row, and drop the rows that those replace, all at once."""
        before = self.catalogue.songs_in(entry.path)
        twins = [twin for twin in self.catalogue.with_digest(entry.digest) if twin.path != entry.path]
        origin = next(filter(has_left, twins), None) if not before else None
        statements, rows = list[Statement](), set()
        for song in songs.values():
            row = entry._replace(track=track.number if (track := track_of(song.facts)) else None)
            codes = load_anchors().codes_of(song.features)
            statements += recording(row, contents_of(self.lyrics, entry.path, song, codes))
            rows.add((row.digest, row.track))
        replaced = [old for old in before if (old.digest, old.track) not in rows]
        moved = [twin for twin in twins if origin and twin.path == origin.path]
        self.catalogue.store.run_together(statements + forgetting(*replaced, *moved))
        self.song_counts[entry.path] = len(songs)
        self.changes[entry.path] = "changed" if before else "moved" if origin else "duplicates" if twins else "added"
