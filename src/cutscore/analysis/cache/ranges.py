"""Analyses of ranges of files, for the close looks that only chosen footage gets."""

from collections.abc import Iterable
from pathlib import Path

from cutscore.analysis.cache.analyser import Analyser, AnyAnalysis
from cutscore.analysis.cache.analysing import Entry, Tally, file_digests, stored_or_made
from cutscore.analysis.cache.store import opened_store
from cutscore.core import Progress, TimeRange
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool
from cutscore.media.discovery import Found


def analyse_ranges[Analysis: AnyAnalysis](
    ranges: Iterable[TimeRange[Path]],
    analyser: Analyser[TimeRange[Path], Analysis],
    progress: Progress,
    pool: Pool = LOCAL,
) -> dict[TimeRange[Path], Analysis]:
    """The analysis of each range. One is reused only for the same range, to the millisecond, of the same bytes."""
    files = {each: Found(each.source, named=True) for each in ranges}
    digests = file_digests(dict.fromkeys(files.values()), tally := Tally(), progress, pool)
    entries = [
        Entry(each, file, f"{analyser.kind} {each.start:.3f}-{each.end:.3f}", digests[file])
        for each, file in files.items()
    ]
    with opened_store() as store:
        return dict(stored_or_made(entries, analyser, store, tally, progress, pool))
