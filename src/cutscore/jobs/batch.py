"""Many videos from one list, on this machine's workers or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from cutscore.analysis.cache.analysers import CLIP_ANALYSER
from cutscore.analysis.cache.analysing import Tally, analyses_of, opened_pool
from cutscore.analysis.cache.store import opened_store
from cutscore.core import CutscoreError, MediaError, Progress, quiet
from cutscore.core.digests import digests_of
from cutscore.core.outputs import check_suffix, make_folder
from cutscore.core.paths import as_file
from cutscore.core.workers.pool import Finished, Pool
from cutscore.edit.footage.dates import pick
from cutscore.edit.footage.reading import included_files, read_footage
from cutscore.jobs.batch_list import Row, read_rows
from cutscore.jobs.calls import public_call
from cutscore.jobs.make import Job, check_resources
from cutscore.jobs.results import OUTPUT_SUFFIXES, check_results_against, result_files, write_results
from cutscore.media.discovery import FOOTAGE, SONGS, Found, find
from cutscore.plan import Plan
from cutscore.request import MakeRequest, SongOptions
from cutscore.request.jobs import BatchRequest
from cutscore.songs.albums import albums_among, songs_by_file
from cutscore.songs.library.catalogue import Catalogue
from cutscore.songs.library.searching import check_library
from cutscore.songs.library.updating import renew_outdated
from cutscore.songs.matching.ranking import Pairing

_STAGE = "Making videos"
State = Literal["made", "kept", "failed"]


class BatchResult(BaseModel, frozen=True):
    line: int
    output: Path
    state: State
    """A video is kept if it is there already, with its plan."""
    song: Path | None = None
    error: str | None = None


class _Video(NamedTuple):
    row: Row
    request: MakeRequest
    clips: list[Found]
    songs: list[Found]
    picked: list[Found]
    """Those of the clips that were shot within its dates."""


class _Task(NamedTuple):
    row: Row
    job: Job
    songs: list[Pairing]
    digests: dict[Path, str]
    """Known here already, so that the worker need not read the files for them."""


class _Result(NamedTuple):
    row: Row
    request: MakeRequest
    plans: list[Plan]
    digests: dict[Path, str]


@public_call
def batch(request: BatchRequest, *, progress: Progress = quiet) -> list[BatchResult]:
    """Make each video in the CSV file `videos`, as `make` would. One that fails does not stop the others.

    Each option of `make` is a column: see docs/cluster.md.
    """
    shared = {name: value for name, value in request if name in MakeRequest.model_fields}
    if SongOptions.read({"music": request.music, "library": request.library}).library:
        check_library()
    rows, songs_in = read_rows(as_file(request.videos, "list")), cache(lambda paths: find(paths or (), SONGS))
    songs_in(request.music)
    shared["music"] = request.music and [path.absolute() for path in request.music]  # Not from the list's folder.
    outcomes, due = _Outcomes(len(rows), progress), []
    claimed: dict[Path, Row] = {}
    for row in rows:
        with outcomes.noting_failure(row):
            video = row.request(shared)
            check_suffix(video.output, OUTPUT_SUFFIXES)
            check_resources(video.but(hardware=False) if request.scheduler else video)  # A worker may have one.
            songs, files = songs_in(video.music), result_files(video)
            for file in files:
                if (first := claimed.setdefault(file.resolve(), row)) is not row:
                    raise CutscoreError(f"{file}: is also written by line {first.line}")
            if not video.overwrite and all(file.is_file() for file in files):
                outcomes.note(row, "kept")
                continue
            clips = find(video.footage, FOOTAGE)
            picked = pick(clips, video, included_files(clips, video)).picked if video.has_dates else None
            make_folder(video.output.parent)
            clips = check_results_against(video, clips, songs)
            due.append(_Video(row, video, clips, songs, picked or clips))

    with opened_pool(request.scheduler) as pool:
        usable = _analysed_ahead(due, pool, progress)
        with (
            closing(pool.each(_cut, _tasks(due, usable, pool, outcomes))) as drafted,
            closing(pool.each(_write, _finished(drafted, pool, outcomes))) as written,
        ):
            for result, future in written:
                with outcomes.noting_failure(result.row):
                    outcomes.note(result.row, "made", song=future.result())
    return [outcomes.by_line[row.line] for row in rows]


class _Outcomes:
    def __init__(self, total: int, progress: Progress) -> None:
        self.by_line: dict[int, BatchResult] = {}
        self._total, self._progress = total, progress

    def note(self, row: Row, state: State, *, song: Path | None = None, error: str | None = None) -> None:
        self.by_line[row.line] = BatchResult(line=row.line, output=row.output, state=state, song=song, error=error)
        self._progress(_STAGE, len(self.by_line), self._total)

    @contextmanager
    def noting_failure(self, row: Row) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor:
            self.note(row, "failed", error=f"{row.place}: the worker crashed on this video")
        except (CutscoreError, OSError) as error:
            self.note(row, "failed", error=f"{row.place}: {error}")


def _analysed_ahead(videos: list[_Video], pool: Pool, progress: Progress) -> Callable[[list[Found]], list[Found]]:
    """Analyse the files of all the videos at once, and return a function that drops the faulty ones from a list."""
    tally = Tally()
    clips = list(dict.fromkeys(Found(file.path, named=False) for video in videos for file in video.picked))
    songs = list(dict.fromkeys(replace(file, named=False, listed=False) for video in videos for file in video.songs))
    with opened_store() as store:
        deque(analyses_of(clips, CLIP_ANALYSER, store, tally, progress, pool), 0)
        deque(songs_by_file(songs, albums_among(songs), store, tally, progress, pool), 0)
        if any(video.request.library for video in videos):
            renew_outdated(Catalogue(store), progress)
    tally.report(any_usable=True)

    def usable(files: list[Found]) -> list[Found]:
        sound = [file for file in files if file.path not in tally.skipped]
        if fatal := next((file for file in files if file.path in tally.skipped and (file.named or not sound)), None):
            raise MediaError(tally.skipped[fatal.path])
        return sound

    return usable


def _tasks(
    videos: list[_Video], usable: Callable[[list[Found]], list[Found]], pool: Pool, outcomes: _Outcomes
) -> Iterator[_Task]:
    """Choose each video's song in this process, which has the library, while the workers cut the videos before."""
    for video in videos:
        task = None
        with outcomes.noting_failure(video.row):
            footage = read_footage(usable(video.clips), video.request, quiet)
            job = Job.of(video.request, footage, quiet, pool)
            songs = job.best_songs(usable(video.songs), quiet, pool)
            digests = digests_of([*footage.story.paths, *(song.path for song in songs)])
            task = _Task(video.row, job.ready_for(songs, quiet), songs, digests)
        if task:
            yield task


def _cut(task: _Task) -> list[Plan]:
    return task.job.drafts(task.songs, quiet)


def _finished(drafted: Finished[_Task, list[Plan]], pool: Pool, outcomes: _Outcomes) -> Iterator[_Result]:
    """Hand out each video's close looks from this process, whose library keeps them for every other video."""
    for task, future in drafted:
        plans = None
        with outcomes.noting_failure(task.row):
            plans = task.job.finished(future.result(), quiet, pool)
        if plans:
            yield _Result(task.row, task.job.request, plans, task.digests)


def _write(result: _Result) -> Path | None:
    write_results(result.request, result.plans, quiet, result.digests)
    music = result.plans[0].music
    return music.source if music.kind == "song" else None
