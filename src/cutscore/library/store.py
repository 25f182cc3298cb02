"""The SQLite file that holds every analysis, by file identity and analyser version."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cutscore.errors import CutscoreError, MediaError
from cutscore.folders import cache_folder
from cutscore.outputs import make_folder

FORMAT_VERSION = 1

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS analyses (
    kind TEXT NOT NULL,
    identity TEXT NOT NULL,
    version INTEGER NOT NULL,
    path BLOB NOT NULL,
    payload BLOB NOT NULL,
    PRIMARY KEY (kind, identity)
);
PRAGMA user_version = {FORMAT_VERSION};
"""
_SAMPLED_BYTES = 2**14
_WAIT_SECONDS = 60


def identity_of(path: Path) -> str:
    """A file's size, time of change and first and last bytes, hashed. It survives a move, and not an edit."""
    try:
        status = path.stat()
        with path.open("rb") as file:
            head = file.read(_SAMPLED_BYTES)
            file.seek(max(status.st_size - _SAMPLED_BYTES, 0))
            tail = file.read(_SAMPLED_BYTES)
    except OSError as error:
        raise MediaError(f"{path}: cannot be read: {error.strerror}") from error
    return hashlib.sha256(f"{status.st_size} {status.st_mtime_ns} ".encode() + head + tail).hexdigest()[:32]


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, kind: str, version: int, identity: str) -> bytes | None:
        query = "SELECT payload FROM analyses WHERE kind = ? AND identity = ? AND version = ?"
        row = self._connection.execute(query, (kind, identity, version)).fetchone()
        return row[0] if row else None

    def put(self, kind: str, version: int, identity: str, path: Path, payload: bytes) -> None:
        row = kind, identity, version, os.fsencode(path), payload
        self._connection.execute("INSERT OR REPLACE INTO analyses VALUES (?, ?, ?, ?, ?)", row)


@contextmanager
def opened_store() -> Iterator[Store]:
    """The user's library. Each write is its own transaction, so runs can share it and a kill loses nothing."""
    file = cache_folder() / "library.sqlite"
    make_folder(file.parent)
    try:
        with closing(sqlite3.connect(file, timeout=_WAIT_SECONDS, isolation_level=None)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise CutscoreError(f"{file}: was written by a newer cutscore; upgrade, or set CUTSCORE_CACHE")
            if version == 0:
                connection.executescript(_SCHEMA)
            yield Store(connection)
    except sqlite3.Error as error:
        raise CutscoreError(f"{file}: the library cannot be used: {error}") from error
