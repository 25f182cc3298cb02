"""M3U playlists, as players and people write them."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import charset_normalizer

from cutscore.errors import CutscoreError
from cutscore.limits import MOST_PLAYLIST_BYTES
from cutscore.progress import log

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]


def is_playlist(path: Path) -> bool:
    return path.suffix.lower() in (".m3u", ".m3u8")


def playlist_files(playlist: Path) -> Iterator[Path]:
    """The files on this computer that it lists. Any other entry is named and skipped."""
    for number, line in enumerate(_text_of(playlist).splitlines(), 1):
        entry = line.strip().strip("\ufeff\x1a")
        if not entry or entry.startswith("#"):
            continue
        places = (playlist.parent / os.path.expanduser(spelling) for spelling in _spellings(entry))  # noqa: PTH111
        if file := next(filter(os.path.isfile, places), None):
            yield file
        else:
            cause = "is not a file on this computer" if "://" in entry else "no such file"
            log.warning("Skipped %s, line %d: %s: %s", playlist, number, entry[:300], cause)


def _text_of(playlist: Path) -> str:
    try:
        if playlist.stat().st_size > MOST_PLAYLIST_BYTES:
            raise CutscoreError(f"{playlist}: is past the limit of {MOST_PLAYLIST_BYTES // 2**20} MB for a playlist")
        text = charset_normalizer.from_path(playlist, cp_isolation=_ENCODINGS, threshold=1).best()
    except OSError as error:
        raise CutscoreError(f"{playlist}: cannot be read: {error.strerror}") from error
    if text is None:
        raise CutscoreError(f"{playlist}: is not text that can be read; save the playlist as UTF-8")
    return str(text)


def _spellings(entry: str) -> Iterator[str]:
    """What the entry may mean: as it stands, unquoted, with Windows's separators, or with a Mac's accents."""
    if entry.lower().startswith("file:"):
        address = urlsplit("file:" + entry[5:].replace("#", "%23").replace("?", "%3F").replace("[", "%5B"))
        entry = url2pathname(address.path) if address.netloc in ("", "localhost") else ""
    for written in entry, entry.strip("\"'").replace("\\", "/"):
        yield from (written, unicodedata.normalize("NFC", written), unicodedata.normalize("NFD", written))
