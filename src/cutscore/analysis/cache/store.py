"""The SQLite file that holds every analysis, by file digest and analyser version, and the catalogue of songs."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from cutscore.core import CutscoreError, log
from cutscore.core.migrations import migrate_library
from cutscore.core.outputs import make_folder
from cutscore.core.paths import cache_folder

FORMAT_VERSION = 3

Statement = tuple[str, Sequence[object]]
"""A query, and the values for its question marks."""

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS analyses (
    kind TEXT NOT NULL,
    digest TEXT NOT NULL,
    version INTEGER NOT NULL,
    path BLOB NOT NULL,
    payload BLOB NOT NULL,
    PRIMARY KEY (kind, digest)
);
CREATE TABLE IF NOT EXISTS songs (
    path BLOB NOT NULL UNIQUE,
    root BLOB NOT NULL,
    volume BLOB NOT NULL,
    stamp TEXT NOT NULL,
    digest TEXT NOT NULL,
    recipe TEXT NOT NULL,
    fault BLOB,
    title TEXT,
    artist TEXT,
    genre TEXT,
    duration REAL,
    tempo REAL,
    mood TEXT,
    has_lyrics INTEGER,
    text_key TEXT,
    openings BLOB,
    codes BLOB,
    gist BLOB
);
CREATE INDEX IF NOT EXISTS songs_by_recipe ON songs (recipe);
CREATE INDEX IF NOT EXISTS songs_by_digest ON songs (digest);
CREATE INDEX IF NOT EXISTS songs_with_lyrics ON songs (has_lyrics) WHERE has_lyrics;
CREATE INDEX IF NOT EXISTS songs_to_search
    ON songs (recipe, path, title, artist, genre, duration, tempo, mood, text_key, gist) WHERE gist IS NOT NULL;
CREATE TABLE IF NOT EXISTS texts (
    key TEXT PRIMARY KEY,
    model TEXT,
    vector BLOB,
    text TEXT NOT NULL
);
PRAGMA user_version = {FORMAT_VERSION};
"""
_WAIT_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # The last is a table gone.


class Store:
    """The library's file. Each write is its own transaction, so runs can share it and a kill loses nothing."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._connection: sqlite3.Connection | None = None

    def get(self, kind: str, version: int, digest: str) -> bytes | None:
        rows = self.run("SELECT payload FROM analyses WHERE (kind, digest, version) = (?, ?, ?)", kind, digest, version)
        return rows[0][0] if rows else None

    def run(self, query: str, *values: object) -> list[Any]:
        return self._guarded(lambda connection: connection.execute(query, values).fetchall())

    def run_together(self, statements: Iterable[Statement]) -> None:
        """Run the statements in one transaction."""
        listed = list(statements)

        def transact(connection: sqlite3.Connection) -> None:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for statement in listed:
                    connection.execute(*statement)

        self._guarded(transact)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _guarded[Result](self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        try:
            try:
                return action(self._connected())
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                    raise
                self._set_aside()
                return action(self._connected())
        except (sqlite3.Error, OSError) as error:
            raise CutscoreError(f"{self._file}: the library cannot be used: {error}") from error

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self._file, timeout=_WAIT_SECONDS, isolation_level=None)
            (version,) = self._connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise CutscoreError(f"{self._file}: was written by a newer cutscore; upgrade, or set CUTSCORE_CACHE")
            if version == 0:
                self._connection.executescript(_SCHEMA)
            elif version < FORMAT_VERSION:
                migrate_library(self._connection)
        return self._connection

    def _set_aside(self) -> None:
        self.close()
        kept = self._file.with_suffix(".damaged")
        with suppress(FileNotFoundError):  # Another run got there first.
            self._file.replace(kept)
        advice = "If you use --library, run `cutscore index` on your music again."
        log.warning("The library was damaged, and is being rebuilt. The old file is kept as %s. %s", kept, advice)


def putting(kind: str, version: int, digest: str, path: Path, payload: bytes) -> Statement:
    """The statement that stores one analysis."""
    return "INSERT OR REPLACE INTO analyses VALUES (?, ?, ?, ?, ?)", (kind, digest, version, os.fsencode(path), payload)


def opened_store() -> closing[Store]:
    """The user's library, for a `with` block."""
    make_folder(cache_folder())
    return closing(Store(cache_folder() / "library.sqlite"))
