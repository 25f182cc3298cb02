"""Text files as editors and spreadsheets save them, and the paths that are written in them."""

from pathlib import Path
from unicodedata import normalize

import charset_normalizer

from cutscore.errors import CutscoreError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path, what: str, most_bytes: int) -> str:
    try:
        if path.stat().st_size > most_bytes:
            limit = f"{most_bytes >> 20} MB" if most_bytes >> 20 else f"{most_bytes >> 10} kB"
            raise CutscoreError(f"{path}: is past the limit of {limit} for a {what}")
        text = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=0.5).best()
    except OSError as error:
        raise CutscoreError(f"{path}: cannot be read: {error.strerror}") from error
    if text is None:
        raise CutscoreError(f"{path}: is not text that can be read; save the {what} as UTF-8")
    return str(text)


def spellings(path: str) -> list[str]:
    """What a written path may mean: as it stands, with Windows's separators, or with a Mac's accents.

    The last is the plainest, and suits a file that is yet to be written.
    """
    slashed = path.replace("\\", "/")
    return [each for text in (path, slashed) for each in (text, normalize("NFD", text), normalize("NFC", text))]
