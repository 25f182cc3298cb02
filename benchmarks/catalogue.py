"""The figures of the library and of a cluster: python benchmarks/catalogue.py PART DATA.

Each part works in a temporary library. `search` keeps the real analyses in the usual one.
"""

import argparse
import json
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import cutscore
from cutscore.analysis.cache.analysers import CLIP_ANALYSER, SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.cache.store import opened_store, putting
from cutscore.analysis.footage.story import Story, story_of
from cutscore.analysis.sound.song import SongAnalysis, analyse_song
from cutscore.core import quiet
from cutscore.core.digests import DigestCache
from cutscore.core.workers.local import release_workers
from cutscore.lab.training.index_files import read_index
from cutscore.media.discovery import SONGS, Found, find
from cutscore.request import SongOptions
from cutscore.songs.choosing import long_enough, ranked_songs
from cutscore.songs.library.anchors import load_anchors
from cutscore.songs.library.catalogue import Entry, recording
from cutscore.songs.library.updating import contents_of, recipe
from cutscore.songs.lyrics.reading import LyricsFiles
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.ranking import Ranker

Query = tuple[Story, float | None]


def search(options: argparse.Namespace) -> None:
    """Two-stage against exhaustive search, by CPU time, on tracks derived from the real songs with noise."""
    real, queries = _real_songs(options.data), _queries(options.data, options.split)[: options.queries]
    with _own_library() as folder:
        files = _fill_library(folder, real, options.tracks)
        print(f"{options.tracks:,} tracks, {(folder / 'library.sqlite').stat().st_size / 1e6:,.0f} MB on disk")
        # In a process of its own, started while this one is small, so that its peak memory is the search's.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
            answers = list(apart.map(_two_stage, queries))
        loading, analysed = _timed(analyse_all, files, SONG_ANALYSER, quiet)
    usual, found = load_anchors().usual_songs(load_matcher()), 0
    for (story, length), (seconds, top, megabytes) in zip(queries, answers, strict=True):
        usable = float(story.duration)
        songs = long_enough(analysed, story, length, usable)
        ranking, ranked = _timed(Ranker(load_matcher(), story).rank, songs, length, usable, None, usual)
        found += (hits := len({entry.pairing.path for entry in ranked[:10]} & set(top)))
        name = story.paths[0].stem if len(story.paths) == 1 else f"{len(story.paths)} clips, {length} s"
        print(
            f"{name:20} two-stage {seconds:.2f} s, {megabytes:.0f} MB; exhaustive {loading:.0f} s to load and "
            f"{ranking:.0f} s to rank; {(loading + ranking) / seconds:.0f}x; {hits} of the top ten",
            flush=True,
        )
    print(f"{found} of {10 * len(queries)} found")


def again(options: argparse.Namespace) -> None:
    """Indexing the real songs, and then again unchanged."""
    with _own_library():
        for name in "first", "again":
            wall, cpu = time.perf_counter(), _cpu_seconds()
            report = cutscore.index(options.data / "songs")
            wall = time.perf_counter() - wall
            if report.decoded:
                release_workers()  # Their time is counted once they have ended.
            print(f"{name}: {report.decoded} decoded, {wall:.3f} s, {_cpu_seconds() - cpu:.3f} s of CPU")


def workers(options: argparse.Namespace) -> None:
    """Wall time to index the real songs on a loopback cluster of one worker, then two. Needs two idle cores."""
    from distributed import Client

    seconds = []
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        contact = f"{folder}/scheduler.json"

        def start(*arguments: str) -> None:
            common = ["--host", "127.0.0.1", "--scheduler-file", contact, "--no-dashboard"]
            command = [sys.executable, "-m", "dask", *arguments, *common, "--dashboard-address", "127.0.0.1:0"]
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(process.terminate)

        start("scheduler", "--port", "0")
        client = running.enter_context(Client(scheduler_file=contact, set_as_default=False))
        address = json.loads(Path(contact).read_text())["address"]
        for count in 1, 2:
            start("worker", "--nthreads", "1")
            client.wait_for_workers(count)
            client.run(analyse_song, find([options.data / "songs"], SONGS)[0].path)  # Loads the code and models.
            rounds = []
            for _ in range(options.rounds):
                with _own_library():
                    began = time.perf_counter()
                    cutscore.index(options.data / "songs", scheduler=address)
                    rounds.append(time.perf_counter() - began)
            seconds.append(float(np.median(rounds)))
            print(f"{count} at work: {seconds[-1]:.1f} s", flush=True)
    print(f"two workers are {seconds[0] / seconds[1]:.2f} times as fast as one")


def _real_songs(data: Path) -> dict[Path, SongAnalysis]:
    return analyse_all(find([data / "songs"], SONGS), SONG_ANALYSER, quiet)


def _queries(data: Path, split: str) -> list[Query]:
    """All the split's clips cut to 30 s, and then each clip alone."""
    rows = [row for row in read_index(data / "footage", "file", "split") if row["split"] == split]
    files = [Found(data.absolute() / "footage" / row["file"], named=True) for row in rows]
    clips = analyse_all(files, CLIP_ANALYSER, quiet)
    return [(story_of(clips), 30), *((story_of({path: clip}), None) for path, clip in clips.items())]


def _derived(real: dict[Path, SongAnalysis]) -> Iterator[SongAnalysis]:
    """A real song, moved as a whole by part of the gap between two real segments, with noise on each value."""
    rng, songs = np.random.default_rng(0), list(real.values())
    segments = np.concatenate([song.features for song in songs])
    spread = segments.std(axis=0)
    while True:
        song = songs[rng.integers(len(songs))]
        one, other = rng.choice(segments, 2)
        noise = 0.3 * spread * rng.standard_normal(song.features.shape, np.float32)
        yield replace(song, features=song.features + 0.4 * (one - other) + noise)


def _fill_library(folder: Path, real: dict[Path, SongAnalysis], tracks: int) -> list[Found]:
    """Each track has the rows that `index` would write, and a file of a few bytes in place of its sound."""
    files, statements, lyrics = [], [], LyricsFiles()
    paths = [folder / str(number // 1000) / f"{number}.opus" for number in range(tracks)]
    for number, path in enumerate(paths):  # All first, since a stamp waits for a file that was only just written.
        path.parent.mkdir(exist_ok=True)
        path.write_text(str(number))
    with opened_store() as store, closing(DigestCache()) as digests:
        for number, song in enumerate(islice(_derived(real), tracks)):
            path = paths[number]
            entry = Entry(path, folder, folder, "", digest := digests.digest_of(path), recipe())
            statements += recording(entry, contents_of(lyrics, path, song))
            statements.append(
                putting(SONG_ANALYSER.kind, SONG_ANALYSER.version, digest, path, SONG_ANALYSER.archive.pack(song))
            )
            files.append(Found(path, named=False))
            if number % 1000 == 999 or number == tracks - 1:
                store.run_together(statements)
                statements = []
    return files


def _two_stage(query: Query) -> tuple[float, list[Path], float]:
    story, length = query
    ranker = Ranker(load_matcher(), story)
    seconds, ranked = _timed(
        ranked_songs, ranker, [], SongOptions(library=True, length=length), float(story.duration), quiet
    )
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return seconds, [entry.pairing.path for entry in ranked[:10]], megabytes


def _timed(call: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    began = time.process_time()
    result = call(*arguments)
    return time.process_time() - began, result


def _cpu_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@contextmanager
def _own_library() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CUTSCORE_CACHE"] = folder
        yield Path(folder)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (search, again, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path, help="holds songs/ and footage/")
    parser.add_argument("--tracks", type=int, default=0, help="how many to derive, for search")
    parser.add_argument("--queries", type=int, help="for search: only the first so many")
    parser.add_argument("--split", default="test", help="for search: whose clips are the queries")
    parser.add_argument("--rounds", type=int, default=2, help="for workers")
    chosen = parser.parse_args()
    if chosen.part == "search" and chosen.tracks < 10:
        parser.error("search needs --tracks, 10 or more")
    parts[chosen.part](chosen)
