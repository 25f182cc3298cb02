"""Analyses for many files: from the store where it has them, and otherwise from the workers."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic

from cutscore.errors import MediaError
from cutscore.library.analysers import Analyser, Analysis
from cutscore.library.store import identity_of, opened_store
from cutscore.library.workers import WORKERS, on_workers, stop_workers
from cutscore.media.discovery import Found
from cutscore.progress import Progress, log


@dataclass
class Analysed(Generic[Analysis]):
    results: dict[Path, Analysis] = field(default_factory=dict)
    """In the order in which the files were given."""
    fresh: list[Path] = field(default_factory=list)
    """The files that had to be decoded."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """Files that could not be used, each with a message that says why."""


def analyse_all(files: Sequence[Found], analyser: Analyser[Analysis], progress: Progress) -> Analysed[Analysis]:
    """A faulty file raises `MediaError` if the user named it or no other is left, and is otherwise skipped."""
    outcome: Analysed[Analysis] = Analysed()
    missing: dict[Found, str] = {}

    @contextmanager
    def skipping(file: Found) -> Iterator[None]:
        try:
            try:
                yield
            except BrokenExecutor as error:
                raise MediaError(f"{file.path}: the decoder crashed on it") from error
        except MediaError as error:
            if file.named:
                raise
            outcome.skipped[file.path] = str(error)

    with opened_store() as store:
        for file in files:
            with skipping(file):
                identity = identity_of(file.path)
                if stored := analyser.unpack(store.get(analyser.kind, analyser.version, identity)):
                    outcome.results[file.path] = stored
                else:
                    missing[file] = identity
        if missing:
            analyser.prepare()
            progress(analyser.stage, 0, len(missing))
        with closing(_as_analysed(list(missing), analyser)) as finished:  # type: ignore[type-var]
            for done, (file, future) in enumerate(finished, 1):
                with skipping(file):
                    analysis = outcome.results[file.path] = future.result()
                    store.put(analyser.kind, analyser.version, missing[file], file.path, analyser.pack(analysis))
                    outcome.fresh.append(file.path)
                progress(analyser.stage, done, len(missing))
    _report(outcome)
    outcome.results = {file.path: outcome.results[file.path] for file in files if file.path in outcome.results}
    return outcome


def analyse_one(path: Path, analyser: Analyser[Analysis], progress: Progress) -> Analysis:
    return analyse_all([Found(path, named=True)], analyser, progress).results[path]


def _as_analysed(files: list[Found], analyser: Analyser[Analysis]) -> Iterator[tuple[Found, Future[Analysis]]]:
    """Each file as it finishes. A crash breaks every task under way, so those files are then tried again singly."""
    is_over = threading.Event()

    def mapper(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        if is_over.is_set():
            raise CancelledError
        return on_workers(task, items)

    # The waiters only hand a file's tasks to the workers and join the results.
    waiters = ThreadPoolExecutor(2 * WORKERS)
    pending = {waiters.submit(analyser.run, file.path, mapper): file for file in files}
    try:
        suspects = []
        for future in as_completed(pending):
            if isinstance(future.exception(), BrokenExecutor):
                suspects.append(pending[future])
            else:
                yield pending[future], future
        for file in suspects:
            pending[future := waiters.submit(analyser.run, file.path, mapper)] = file
            yield file, future
    finally:
        is_over.set()
        waiters.shutdown(wait=False, cancel_futures=True)
        if not all(future.done() for future in pending):
            stop_workers()


def _report(outcome: Analysed[Analysis]) -> None:
    reasons = sorted(outcome.skipped.values())
    if reasons and not outcome.results:
        others = f" (and none of the {len(reasons) - 1} other files can be used)" if len(reasons) > 1 else ""
        raise MediaError(reasons[0] + others)
    for reason in reasons:
        log.warning("Skipped %s", reason)
