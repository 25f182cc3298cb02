"""Adding songs to the library ahead of time."""

from pathlib import Path

from pydantic import BaseModel

from cutscore.jobs.inputs import Paths, as_paths
from cutscore.library.analysers import SONG_ANALYSER
from cutscore.library.indexing import analyse_all
from cutscore.media.discovery import SONGS, find
from cutscore.progress import Progress, quiet


class IndexReport(BaseModel, frozen=True):
    added: list[Path]
    unchanged: list[Path]
    skipped: list[Path]


def index(paths: Paths, *, progress: Progress = quiet) -> IndexReport:
    """Analyse the songs that the library does not hold yet, so that later jobs need not."""
    outcome = analyse_all(find(as_paths(paths, "music"), SONGS), SONG_ANALYSER, progress)
    fresh = set(outcome.fresh)
    return IndexReport(
        added=[path for path in outcome.results if path in fresh],
        unchanged=[path for path in outcome.results if path not in fresh],
        skipped=sorted(outcome.skipped),
    )
