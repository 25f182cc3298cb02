"""The figures of indexing, here and on a cluster: python benchmarks/catalogue.py PART DATA.

Each part works in a temporary library.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

import cutscore
from cutscore.analysis.sound.song import analyse_song
from cutscore.core.workers.local import release_workers
from cutscore.media.discovery import SONGS, find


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


def _cpu_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@contextmanager
def _own_library() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CUTSCORE_CACHE"] = folder
        yield Path(folder)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (again, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path, help="holds songs/")
    parser.add_argument("--rounds", type=int, default=2, help="for workers")
    chosen = parser.parse_args()
    parts[chosen.part](chosen)
