"""Paths as users give them, and the folders in which cutscore keeps its own files."""

import os
import re
from pathlib import Path

import platformdirs

from cutscore.core.errors import CutscoreError, UsageError

PathLike = str | os.PathLike[str]

# A drive, a network share, or a drive whose backslashes a shell has removed: C:\v, \\server\v, C:Usersmev.
_WINDOWS_ROOT = re.compile(r"[A-Za-z]:[\\/]|\\|[A-Z]:[^\W\d]")


def as_path(path: PathLike) -> Path:
    """The path with any `~` expanded."""
    if not os.fspath(path):
        raise UsageError("a path is empty")  # `Path` would take it for the working folder.
    return Path(os.path.expanduser(path))  # `Path.expanduser` fails on a file named "~draft.mp4".


def as_file(path: PathLike, what: str) -> Path:
    """The absolute path of a file that exists. `what` says what it should be, for the error."""
    file = as_path(path).absolute()
    if not os.path.isfile(file):
        raise CutscoreError(f"{file}: {f'not a file; name one {what}' if os.path.exists(file) else 'no such file'}")
    return file


def refuse_windows_path(output: PathLike) -> None:
    """Refuse a path written for Windows, which any other system would take for an oddly named file."""
    if os.name != "nt" and _WINDOWS_ROOT.match(os.fspath(output)):
        raise UsageError(f"{output}: is a path on a Windows drive or share; give one on this computer")


def cache_folder() -> Path:
    return Path(os.environ.get("CUTSCORE_CACHE") or platformdirs.user_cache_dir("cutscore")).expanduser()


def models_folder() -> Path:
    default = platformdirs.user_data_path("cutscore") / "models"
    return Path(os.environ.get("CUTSCORE_MODELS") or default).expanduser()


def taste_file() -> Path:
    default = platformdirs.user_data_path("cutscore") / "taste.json"
    return Path(os.environ.get("CUTSCORE_TASTE") or default).expanduser()
