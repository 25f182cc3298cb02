"""From the files and folders that a user names to the clips or songs in them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cutscore.errors import CutscoreError, MediaError
from cutscore.limits import MOST_FILES
from cutscore.media.camera_cards import without_small_copies
from cutscore.media.facts import is_ours
from cutscore.media.photos import is_photo, photo_facts
from cutscore.media.playlists import is_playlist, playlist_files
from cutscore.media.video import opened_video
from cutscore.progress import log


@dataclass(frozen=True)
class Kind:
    """What to take from a folder. A file that the user names is tried whatever its suffix."""

    noun: str
    suffix: str
    """A regular expression."""

    def takes(self, file: Path) -> bool:
        return bool(re.fullmatch(self.suffix, file.suffix[1:].lower()))


FOOTAGE = Kind(
    "video or photo",
    "mp4|m4v|mov|mkv|webm|avi|mts|m2ts|ts|mpg|mpeg|mod|vob|3gp|3g2|wmv|flv|mxf|dv|ogv|jpe?g|png|hei[cf]|hif",
)
SONGS = Kind("audio", "mp3|m4a|aac|flac|wav|ogg|oga|opus|aif|aiff|aifc|wma|caf|wv|ape|mka|mp2|ac3|weba")


@dataclass(frozen=True)
class Found:
    path: Path
    named: bool
    """The user named this very file, so a fault in it stops the job. One met in a folder is only skipped."""


def find(paths: Iterable[Path], kind: Kind, *, may_be_empty: Callable[[Path], bool] = lambda _: False) -> list[Found]:
    """Each file once, in the order given. Folders are searched at any depth, in the order of their names."""
    found: dict[Path, Found] = {}
    for path in paths:
        if not path.exists():
            raise CutscoreError(f"{path}: no such file or folder")
        if not (path.is_dir() or path.is_file()):
            raise CutscoreError(f"{path}: not a regular file")
        empty = True
        for file in _files_in(path, kind):
            empty = False
            found.setdefault(file.resolve(), Found(file.absolute(), named=file is path))
            if len(found) > MOST_FILES:
                raise CutscoreError(f"{path}: past the limit of {MOST_FILES:,} files")
        if empty and not may_be_empty(path):
            raise CutscoreError(f"{path}: no {kind.noun} files in this {'folder' if path.is_dir() else 'playlist'}")
    return list(found.values())


def is_own_output(path: Path) -> bool:
    with suppress(MediaError):
        if is_photo(path):
            return photo_facts(path).own_output
        with opened_video(path) as video:
            return is_ours(video)
    return False


def _files_in(path: Path, kind: Kind) -> Iterable[Path]:
    if not path.is_dir():
        return playlist_files(path) if kind is SONGS and is_playlist(path) else [path]
    files = list(islice(_walk(path, kind), MOST_FILES + 1))
    return without_small_copies(files) if kind is FOOTAGE and len(files) <= MOST_FILES else files


def _walk(top: Path, kind: Kind) -> Iterator[Path]:
    visited: set[Path] = set()
    for name, folders, files in os.walk(top, onerror=_report_unreadable, followlinks=True):
        folder = Path(name)
        if folder.resolve() in visited:
            folders.clear()
            continue
        visited.add(folder.resolve())
        folders[:] = _visible(folders)
        for file in (folder / name for name in _visible(files)):
            if kind.takes(file):
                if file.is_file():
                    yield file
                else:
                    log.warning("Skipped %s: not a regular file, or a link to nothing", file)


def _visible(names: list[str]) -> list[str]:
    """Names in the order of a file manager (clip2 before clip10), less hidden ones, bins and thumbnail stores."""

    def natural(name: str) -> list[str]:
        return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]

    return sorted((name for name in names if not name.startswith((".", "$RECYCLE", "@eaDir"))), key=natural)


def _report_unreadable(error: OSError) -> None:
    log.warning("Skipped %s: %s", error.filename, error.strerror)
