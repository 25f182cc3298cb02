"""What cameras write beside their footage, and how they split and name it."""

import re
from collections.abc import Sequence
from pathlib import Path

_COPY_FOLDERS = ("sub", "proxy", "proxies", "thmbnl", "thumbnails", "thumbs", "thm", "lrv", "misc")
_COPY_MARKS = re.compile(r"^lrv_|[-_. ](proxy|lrv|thumb|thumbnail|poster|preview)$")
_SONY_COPY = re.compile(r"[st]\d\d$")  # C0001S03.MP4 and C0001T01.JPG go with C0001.MP4.
_CHAPTER = re.compile(r"G([HXP])(\d\d)(\d{4})|GOPR(\d{4})", re.IGNORECASE)


def without_small_copies(files: Sequence[Path]) -> list[Path]:
    """Less the proxies and thumbnails whose original is there too."""
    originals = {file.stem.casefold() for file in files if not _original_stem(file)}
    return [file for file in files if originals.isdisjoint(_original_stem(file))]


def take_and_chapter(file: Path) -> tuple[str, int] | None:
    """An action camera splits a long take into files, and puts the chapter's number before the take's."""
    if match := _CHAPTER.fullmatch(file.stem):
        return (match[4], 0) if match[4] else (match[3], int(match[2]))
    return None


def _original_stem(file: Path) -> tuple[str, ...]:
    """What the original may be called, if the file's name or folder marks it as a copy."""
    stem = file.stem.casefold()
    if (bare := _COPY_MARKS.sub("", stem)) != stem:
        return bare, f"vid_{bare}", Path(bare).stem
    return (stem, _SONY_COPY.sub("", stem)) if file.parent.name.casefold() in _COPY_FOLDERS else ()
