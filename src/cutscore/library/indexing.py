"""Analyses for many files: from the store where it has them, and otherwise from the workers."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic

from threadpoolctl import threadpool_limits

from cutscore.errors import MediaError
from cutscore.library.analysers import Analyser, Analysis
from cutscore.library.store import identity_of, opened_store
from cutscore.media.discovery import Found
from cutscore.progress import Progress, log

_MOST_WORKERS = 8  # Each holds a decoder, which for 4K is about 100 MB.
WORKERS = min(os.cpu_count() or 1, _MOST_WORKERS)


@dataclass
class Analysed(Generic[Analysis]):
    results: dict[Path, Analysis] = field(default_factory=dict)
    """In the order in which the files were given."""
    fresh: list[Path] = field(default_factory=list)
    """The files that had to be decoded."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """Files that could not be used, each with a message that says why."""


@contextmanager
def local_workers() -> Iterator[Executor]:
    """Threads are enough: FFmpeg, ONNX Runtime, OpenCV and NumPy all work without the interpreter's lock."""
    workers = ThreadPoolExecutor(WORKERS)
    try:
        with threadpool_limits(1):
            yield workers
    finally:
        workers.shutdown(cancel_futures=True)


def analyse_all(files: Sequence[Found], analyser: Analyser[Analysis], progress: Progress) -> Analysed[Analysis]:
    """A faulty file raises `MediaError` if the user named it or no other is left, and is otherwise skipped."""
    outcome: Analysed[Analysis] = Analysed()
    missing: dict[Found, str] = {}

    @contextmanager
    def skipping(file: Found) -> Iterator[None]:
        try:
            yield
        except MediaError as error:
            if file.named:
                raise
            outcome.skipped[file.path] = str(error)

    # The waiters only hand tasks to the workers and join the results; this thread alone writes to the store.
    with opened_store() as store, local_workers() as waiters, local_workers() as workers:
        for file in files:
            with skipping(file):
                identity = identity_of(file.path)
                if payload := store.get(analyser.kind, analyser.version, identity):
                    outcome.results[file.path] = analyser.unpack(payload)
                else:
                    missing[file] = identity
        if missing:
            analyser.prepare()
            progress(analyser.stage, 0, len(missing))
        pending = {waiters.submit(analyser.run, file.path, workers): file for file in missing}
        for done, future in enumerate(as_completed(pending), 1):
            with skipping(file := pending[future]):
                analysis = outcome.results[file.path] = future.result()
                store.put(analyser.kind, analyser.version, missing[file], file.path, analyser.pack(analysis))
                outcome.fresh.append(file.path)
            progress(analyser.stage, done, len(missing))
    _report(outcome)
    outcome.results = {file.path: outcome.results[file.path] for file in files if file.path in outcome.results}
    return outcome


def analyse_one(path: Path, analyser: Analyser[Analysis], progress: Progress) -> Analysis:
    return analyse_all([Found(path, named=True)], analyser, progress).results[path]


def _report(outcome: Analysed[Analysis]) -> None:
    reasons = sorted(outcome.skipped.values())
    if reasons and not outcome.results:
        others = f" (and none of the {len(reasons) - 1} other files can be used)" if len(reasons) > 1 else ""
        raise MediaError(reasons[0] + others)
    for reason in reasons:
        log.warning("Skipped %s", reason)
