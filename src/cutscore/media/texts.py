"""Text files, in the encodings that editors and spreadsheets save."""

from pathlib import Path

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
