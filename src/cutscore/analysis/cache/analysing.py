"""Analyses for many files: from the store where it has them, and otherwise from the workers."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cutscore.analysis.cache.analyser import Analyser, AnyAnalysis
from cutscore.analysis.cache.analysers import edition
from cutscore.analysis.cache.store import Store, opened_store, putting
from cutscore.core import MediaError, Progress, log
from cutscore.core.digests import DigestCache, digests_of, read_digest, stamp_of
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool, run_one
from cutscore.media.discovery import Found

_READING = "Reading files"


class Entry[Item](NamedTuple):
    """An item to analyse, with its file and the key under which its analysis is stored."""

    item: Item
    file: Found
    kind: str
    digest: str


@dataclass
class Tally:
    """What became of the files of one job."""

    fresh: list[Path] = field(default_factory=list)
    """The files that had to be decoded."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """Files that could not be used, each with a message that says why."""
    crashed: set[Path] = field(default_factory=set)
    """Those of them that took their worker down."""

    @contextmanager
    def skipping(self, file: Found) -> Iterator[None]:
        """Note a fault of the file and carry on, unless the user named it."""
        try:
            try:
                yield
            except BrokenExecutor as error:
                self.crashed.add(file.path)
                raise MediaError(f"{file.path}: the decoder crashed on it") from error
        except MediaError as error:
            if file.named:
                raise
            self.skipped[file.path] = str(error)

    def report(self, *, any_usable: bool) -> None:
        """Warn of each skipped file, or raise `MediaError` if no other is usable."""
        reasons = sorted(self.skipped.values())
        if reasons and not any_usable:
            others = f" (and none of the {len(reasons) - 1} other files can be used)" if len(reasons) > 1 else ""
            raise MediaError(reasons[0] + others)
        for reason in reasons:
            log.warning("Skipped %s", reason)


def analyse_all[Analysis: AnyAnalysis](
    files: Sequence[Found], analyser: Analyser[Path, Analysis], progress: Progress, pool: Pool = LOCAL
) -> dict[Path, Analysis]:
    """Analyse the files, keeping their order. A faulty one is skipped, unless the user named it or no other is left."""
    with opened_store() as store:
        results = dict(analyses_of(files, analyser, store, tally := Tally(), progress, pool))
    tally.report(any_usable=bool(results))
    return {file.path: results[file.path] for file in files if file.path in results}


def analyse_one[Analysis: AnyAnalysis](path: Path, analyser: Analyser[Path, Analysis], progress: Progress) -> Analysis:
    return analyse_all([Found(path, named=True)], analyser, progress)[path]


def file_digests(files: Iterable[Found], tally: Tally, progress: Progress, pool: Pool) -> dict[Found, str]:
    """The digest of each file that can be read. The workers read only those that are new or have changed."""
    digests: dict[Found, str | None] = {}
    unread: dict[Found, str] = {}
    with closing(DigestCache()) as cache:
        for file in files:
            with tally.skipping(file):
                digests[file] = cache.get(file.path, stamp := stamp_of(file.path))
                if not digests[file]:
                    unread[file] = stamp
        if unread:
            progress(_READING, 0, len(unread))
            finished = pool.as_finished(lambda file, mapper: run_one(mapper, read_digest, file.path), unread)
            with closing(finished):
                for done, (file, future) in enumerate(finished, 1):
                    with tally.skipping(file):
                        digests[file] = digest = future.result()
                        cache.put(file.path, unread[file], digest)
                    progress(_READING, done, len(unread))
    return {file: digest for file, digest in digests.items() if digest}


def analyses_of[Analysis: AnyAnalysis](
    files: Sequence[Found],
    analyser: Analyser[Path, Analysis],
    store: Store,
    tally: Tally,
    progress: Progress,
    pool: Pool,
) -> Generator[tuple[Path, Analysis]]:
    """Yield each file's analysis as soon as it is safely stored, for a caller that need not hold them all."""
    digests = file_digests(files, tally, progress, pool)
    entries = [Entry(file.path, file, analyser.kind, digest) for file, digest in digests.items()]
    yield from stored_or_made(entries, analyser, store, tally, progress, pool)


def stored_or_made[Item, Analysis: AnyAnalysis](
    entries: Iterable[Entry[Item]],
    analyser: Analyser[Item, Analysis],
    store: Store,
    tally: Tally,
    progress: Progress,
    pool: Pool,
) -> Generator[tuple[Item, Analysis]]:
    """Yield each entry's item with its analysis: first those that the store has, then the others as they are made."""
    missing = []
    for entry in entries:
        if stored := analyser.archive.unpack(store.get(entry.kind, analyser.version, entry.digest)):
            yield entry.item, stored
        else:
            missing.append(entry)
    if not missing:
        return
    if pool is LOCAL:
        analyser.prepare(progress)
    progress(analyser.stage, 0, len(missing))
    with closing(pool.as_finished(lambda entry, mapper: analyser.run(entry.item, mapper), missing)) as finished:
        for done, ((item, file, kind, digest), future) in enumerate(finished, 1):
            analysis = None
            with tally.skipping(file):
                analysis = future.result()
            if analysis:
                if digest in digests_of([file.path]).values():  # Or it changed while it was decoded.
                    store.run_together(
                        [putting(kind, analyser.version, digest, file.path, analyser.archive.pack(analysis))]
                    )
                tally.fresh.append(file.path)
                yield item, analysis
            progress(analyser.stage, done, len(missing))


def opened_pool(scheduler: str | None) -> AbstractContextManager[Pool]:
    """The cluster whose Dask scheduler is at that address or, with none, this machine's workers."""
    if scheduler is None:
        return nullcontext(LOCAL)
    from cutscore.core.workers.cluster import joined_cluster

    return joined_cluster(scheduler, edition)
