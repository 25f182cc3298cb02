"""Output files that appear whole or not at all, and never in place of an input."""

import os
import secrets
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cutscore.errors import CutscoreError, UsageError

Writer = Callable[[Path], object]
"""Writes one file's content to the draft that it is given."""

_ABANDONED_SECONDS = 24 * 3600
_LONGEST_NAME_BYTES = 255


def check_suffix(output: Path, suffixes: Collection[str]) -> None:
    if output.suffix.lower() not in suffixes:
        raise UsageError(f"{output}: the output's name must end in {' or '.join(suffixes)}")


def check_writable(output: Path, *, inputs: Iterable[Path], overwrite: bool) -> None:
    """Refuse an output that cannot or must not be written, before any work is spent on it."""
    if len(os.fsencode(output.name)) > _LONGEST_NAME_BYTES:
        raise CutscoreError(f"{output}: the name is too long for a file")
    if not os.path.isdir(output.parent):
        raise CutscoreError(f"{output}: the folder {output.parent} does not exist")
    if not os.access(output.parent, os.W_OK):
        raise CutscoreError(f"{output}: no permission to write in {output.parent}")
    if output.is_dir():
        raise CutscoreError(f"{output}: is a folder; name a file for the output")
    if not output.exists():
        return
    if any(source.exists() and source.samefile(output) for source in inputs):
        raise CutscoreError(f"{output}: is one of the inputs, and an input is never replaced")
    if not overwrite:
        raise CutscoreError(f"{output}: already exists; choose another name or pass --overwrite")


def check_targets(targets: Iterable[Path], *, inputs: Iterable[Path], overwrite: bool) -> None:
    inputs = list(inputs)
    for target in targets:
        check_writable(target, inputs=inputs, overwrite=overwrite)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CutscoreError(f"{folder}: the folder cannot be made: {error.strerror}") from error


@contextmanager
def written_whole(output: Path) -> Iterator[Path]:
    """Give a hidden draft beside `output` to write, and put it in place only if the block succeeds."""
    draft = output.with_name(f".cutscore-{secrets.token_hex(6)}.part")
    _sweep(output.parent)
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())  # Or a power cut could leave an empty file under the final name.
        draft.replace(output)
    except OSError as error:
        raise CutscoreError(f"{output}: cannot be written: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)


def deliver(writers: Mapping[Path, Writer]) -> None:
    """Write all the files first, and only then put them in place."""
    with ExitStack() as drafts:
        for target, write in writers.items():
            write(drafts.enter_context(written_whole(target)))


def _sweep(folder: Path) -> None:
    """Remove drafts that a killed run left. A younger one may belong to a run that is still going."""
    for draft in folder.glob(f".cutscore-{'[0-9a-f]' * 12}.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
