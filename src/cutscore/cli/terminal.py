"""What the commands print: progress and warnings on stderr, results on stdout."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cutscore.progress import Progress, quiet


def printable(text: str) -> str:
    """Text with its control characters spelt out, so that a file name or tag cannot drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", text)


def say(*lines: str) -> None:
    print(*map(printable, lines), sep="\n")


def print_json(value: Any) -> None:
    def plain(item: Any) -> Any:
        return os.fspath(item) if isinstance(item, os.PathLike) else item.model_dump()

    print(json.dumps(value, default=plain))


class LiveStderr(logging.Handler):
    """Looks up `sys.stderr` each time, because the progress bars replace it to print above themselves."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield quiet
        return
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bars:
        tasks: dict[str, rich.progress.TaskID] = {}

        def show(stage: str, done: float, total: float) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield show
