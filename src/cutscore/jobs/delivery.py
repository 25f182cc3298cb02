"""Writing a job's files: all are made first, and only then put in place."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from cutscore.outputs import check_writable, written_whole
from cutscore.plan.model import Plan
from cutscore.plan.storage import plan_bytes

Writer = Callable[[Path], object]
"""Writes one file's content to the draft that it is given."""


def check_targets(targets: Iterable[Path], *, inputs: Iterable[Path], overwrite: bool) -> None:
    inputs = list(inputs)
    for target in targets:
        check_writable(target, inputs=inputs, overwrite=overwrite)


def plan_writer(plan: Plan, path: Path) -> dict[Path, Writer]:
    """Nothing if the same plan is there already, as when one score is written in two formats."""
    content = plan_bytes(plan, path.parent)
    with suppress(OSError):
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return {}
    return {path: lambda draft: draft.write_bytes(content)}


def deliver(writers: Mapping[Path, Writer]) -> None:
    with ExitStack() as drafts:
        for target, write in writers.items():
            write(drafts.enter_context(written_whole(target)))
