"""The songs that the user has indexed: one row a song, with what filters and the first stages of a search need."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.cache.store import Statement, Store
from cutscore.songs.filters import Card
from cutscore.songs.lyrics.embeddings import key_of
from cutscore.songs.lyrics.reading import Words

_ROWS_A_READ = 2000  # Bounds a search's memory, and how long it can keep a writer waiting.
_BEFORE_TRACK = b"//"  # A track's row has its file's path, this, which no path holds, and its number.


class Entry(NamedTuple):
    """A file, or one track of an album's file, as it was when last indexed."""

    path: Path
    root: Path
    """The folder that was indexed to find it."""
    volume: Path
    """Where its drive was mounted."""
    stamp: str
    """Changes whenever the file, its lyrics file or its cue sheet does."""
    digest: str
    """A hash of all its bytes, and so the same for a copy. Its analysis is stored under this."""
    recipe: str
    """The versions of all that made its row. A row with another recipe than the present one is indexed again."""
    fault: str | None = None
    """Why it cannot be used, if it cannot."""
    track: int | None = None
    """The song's number, if the file holds a whole album."""

    @property
    def key(self) -> bytes:
        """What the column `path` holds."""
        return os.fsencode(self.path) + (b"%b%d" % (_BEFORE_TRACK, self.track) if self.track else b"")


class Contents(NamedTuple):
    """What the row of a usable song says of it."""

    card: Card
    words: Words
    summary: tuple[bytes, bytes]
    gist: bytes


class Page(NamedTuple):
    """Some usable songs, column by column."""

    numbers: Sequence[int]
    durations: Sequence[float]
    gists: Sequence[bytes]
    vectors: Sequence[bytes | None]


_ENTRY_COLUMNS = Entry._fields[:-1]
_ENTRY, _CARD = ", ".join(_ENTRY_COLUMNS), ", ".join(Card._fields)


def recording(entry: Entry, contents: Contents | None) -> list[Statement]:
    """The statements that put a file's row in place. A file that cannot be used has no contents."""
    places = entry.key, os.fsencode(entry.root), os.fsencode(entry.volume)
    values: list[object] = [*places, entry.stamp, entry.digest, entry.recipe, entry.fault and os.fsencode(entry.fault)]
    columns, statements = _ENTRY, list[Statement]()
    if contents:
        card, (text, has_lyrics), summary, gist = contents
        columns += f", {_CARD}, has_lyrics, text_key, openings, codes, gist"
        values += [*card, has_lyrics, text and key_of(text), *summary, gist]
        if text:
            statements = [("INSERT OR IGNORE INTO texts (key, text) VALUES (?, ?)", [key_of(text), text])]
    return [*statements, (f"INSERT OR REPLACE INTO songs ({columns}) VALUES ({', '.join('?' * len(values))})", values)]


def forgetting(*entries: Entry) -> list[Statement]:
    """The statements that drop some rows, with their files' analyses unless another row shares those."""
    statements: list[Statement] = []
    for entry in entries:
        kinds = "kind >= ?1 AND kind < ?1 || '!'" if entry.track else "kind = ?1"  # A track's goes on with its times.
        unshared = f"DELETE FROM analyses WHERE {kinds} AND digest = ?2 AND ?2 NOT IN (SELECT digest FROM songs)"
        row = "DELETE FROM songs WHERE path = ? AND digest = ?"
        statements += [(row, [entry.key, entry.digest]), (unshared, [SONG_ANALYSER.kind, entry.digest])]
    return statements


@dataclass(frozen=True)
class Catalogue:
    store: Store

    def at(self, path: Path) -> Entry | None:
        """The file's row, or the first of them if it is an album."""
        return next(iter(self.songs_in(path)), None)

    def songs_in(self, path: Path) -> list[Entry]:
        name = os.fsencode(path)
        tracks = name + _BEFORE_TRACK
        return self._entries("path = ? OR (path > ? AND path < ?)", name, tracks, tracks + b"\xff")

    def numbered(self, number: int) -> Entry | None:
        """The song that has one of a `Page`'s numbers."""
        return next(iter(self._entries("rowid = ?", number)), None)

    def with_digest(self, digest: str) -> list[Entry]:
        return self._entries("digest = ?", digest)

    def everything(self) -> Iterator[tuple[Entry, Card | None, bool]]:
        """Each file, with its card and whether it has lyrics."""
        for rows in self._pages("rowid", 0, f"{_ENTRY}, {_CARD}, has_lyrics FROM songs WHERE"):
            for _, *row, has_lyrics in rows:
                entry = _entry_of(row[: len(_ENTRY_COLUMNS)])
                yield entry, None if entry.fault else Card(*row[len(_ENTRY_COLUMNS) :]), bool(has_lyrics)

    def under(self, folder: Path) -> list[Entry]:
        start = os.fsencode(folder).rstrip(os.sep.encode()) + os.sep.encode()
        return self._entries("path >= ? AND path < ?", start, start[:-1] + bytes([start[-1] + 1]))

    def searchable(
        self, recipe: str, is_allowed: Callable[[Card], bool] | None, *, with_vectors: bool
    ) -> Iterator[Page]:
        """The usable songs of this recipe that are allowed, with the embeddings of their words if asked for.

        The index holds all that this reads of a song, so that the long rows of the table are never touched.
        """
        vector = "(SELECT vector FROM texts WHERE key = text_key)" if with_vectors else "NULL"
        columns = f"rowid, duration, gist, {vector}" + f", {_CARD}" * bool(is_allowed)
        selection, end = f"{columns} FROM songs WHERE gist IS NOT NULL AND recipe = ? AND", 1 + len(Page._fields)
        for rows in self._pages("path", b"", selection, recipe):
            if rows := [row for row in rows if is_allowed(Card._make(row[end:]))] if is_allowed else rows:
                yield Page._make([*zip(*rows, strict=True)][1:end])

    def summaries(self, numbers: list[int]) -> dict[int, tuple[bytes, bytes]]:
        """The summaries of those of some `Page`'s songs that another run has not dropped since."""
        query = "SELECT rowid, openings, codes FROM songs WHERE rowid IN (SELECT value FROM json_each(?))"
        rows = self.store.run(query, json.dumps(numbers))
        return {number: (openings, codes) for number, openings, codes in rows if codes}

    def has_usable(self, recipe: str) -> bool:
        return bool(self.store.run("SELECT 1 FROM songs WHERE gist IS NOT NULL AND recipe = ? LIMIT 1", recipe))

    def count(self) -> int:
        return self.store.run("SELECT count(*) FROM songs")[0][0]

    def outdated(self, recipe: str) -> list[Entry]:
        """The usable songs whose rows were made by another recipe."""
        # Two ranges are looked up in the index, where `!=` would read all of it.
        others = "SELECT rowid FROM songs WHERE recipe < ?1 OR recipe > ?1"
        return self._entries(f"fault IS NULL AND rowid IN ({others})", recipe)

    def has_lyrics(self) -> bool:
        return bool(self.store.run("SELECT 1 FROM songs WHERE has_lyrics LIMIT 1"))

    def forget(self, entries: Iterable[Entry]) -> None:
        unused = "DELETE FROM texts WHERE key NOT IN (SELECT text_key FROM songs WHERE text_key IS NOT NULL)"
        self.store.run_together([*forgetting(*entries), (unused, [])])

    def _entries(self, condition: str, *values: object) -> list[Entry]:
        query = f"SELECT {_ENTRY} FROM songs WHERE {condition} ORDER BY path"
        return [_entry_of(row) for row in self.store.run(query, *values)]

    def _pages(self, key: str, last: object, selection: str, *values: object) -> Iterator[list[Any]]:
        """Rows in the order of the column `key`, which comes first in each, from after the value `last`."""
        query = f"SELECT {key}, {selection} {key} > ? ORDER BY 1 LIMIT {_ROWS_A_READ}"
        while rows := self.store.run(query, *values, last):
            yield rows
            last = rows[-1][0]


def _entry_of(row: Any) -> Entry:
    name, _, number = row[0].rpartition(_BEFORE_TRACK)
    track = int(number) if name and number.isdigit() else None
    path, root, volume = (Path(os.fsdecode(place)) for place in (name if track else row[0], *row[1:3]))
    stamp, digest, recipe, fault = row[3:]
    return Entry(path, root, volume, stamp, digest, recipe, fault and os.fsdecode(fault), track)
