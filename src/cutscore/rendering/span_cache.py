"""What rendering has made, kept on disk under all that it depends on, so that changing one shot encodes one shot."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import ReadWriteLock, Timeout
from pydantic import TypeAdapter

from cutscore.core import CutscoreError, MediaError
from cutscore.core.digests import stamp_of
from cutscore.core.outputs import Writer, make_folder, written_whole
from cutscore.core.paths import cache_folder
from cutscore.media.formats import PictureFormat, stored_format

MOST_BYTES = 2 * 10**9

_SUFFIXES = (".mp4", ".json")
_FORMAT = TypeAdapter[PictureFormat | None](PictureFormat | None)


class SpanCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def file_for(self, recipe: object, sources: Iterable[Path], suffix: str = ".mp4") -> Path:
        """Where to keep what is made by `recipe`, whose `repr` tells all of it, from those files as they now are."""
        key = ascii((_releases(), recipe, [(source.absolute(), stamp_of(source)) for source in sources]))
        return self._folder / (hashlib.sha256(key.encode()).hexdigest()[:32] + suffix)

    def format_of(self, video: Path) -> PictureFormat | None:
        """As `stored_format`, which has to decode a frame."""
        return kept_or_made(
            self.file_for("format", [video], ".json"),
            lambda file: _FORMAT.validate_json(file.read_bytes()),
            lambda draft: draft.write_bytes(_FORMAT.dump_json(stored_format(video))),
        )


def kept_or_made[Value](file: Path, read: Callable[[Path], Value], write: Writer) -> Value:
    """What `read` gives for a file of the cache, which is first written if it is missing or `read` refuses it."""
    with suppress(OSError, ValueError, MediaError):
        os.utime(file)  # Its time says when it was last used.
        return read(file)
    with written_whole(file) as draft:
        write(draft)
    return read(file)


@contextmanager
def span_cache() -> Iterator[SpanCache]:
    """The cache, from which no job removes a file until the block ends."""
    make_folder(folder := cache_folder() / "spans")
    try:
        lock = ReadWriteLock(folder / "lock", is_singleton=False)
        lock.acquire_read()
    except (OSError, sqlite3.Error) as error:
        raise CutscoreError(f"{folder}: cannot be used: {error}; set CUTSCORE_CACHE to another folder") from error
    try:
        yield SpanCache(folder)
    finally:
        lock.release()
        with suppress(Timeout, OSError, sqlite3.Error), lock.write_lock(blocking=False):
            _trim(folder)
        lock.close()


@cache
def _releases() -> tuple[str, str]:
    return version("cutscore"), version("av")


def _trim(folder: Path) -> None:
    """Remove the files that have gone unused for longest, until the rest fit."""
    with os.scandir(folder) as entries:  # Each render does this, and a `Path` costs more than its file's status.
        files, total = [entry for entry in entries if entry.name.endswith(_SUFFIXES)], 0
    for file in sorted(files, key=lambda file: -file.stat().st_mtime_ns):
        if (total := total + file.stat().st_size) > MOST_BYTES:
            Path(file).unlink()
