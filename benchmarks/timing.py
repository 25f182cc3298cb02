"""Timing a command, with the memory of all its processes together.

With `CLOCK=cpu` in the environment, a time is the CPU time of all those processes, which suits a busy machine.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

PEERS = sys.executable, "-Wignore", Path(__file__).with_name("peers.py")
COMMAND = Path(sys.executable).with_name("cutscore")


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float = 0
    output: str = ""


def now(*, with_own: bool = True) -> float:
    """Seconds on the clock that was chosen. The CPU's counts all that this process has started, and perhaps itself."""
    if os.environ.get("CLOCK") != "cpu":
        return time.perf_counter()
    times = os.times()
    seconds = times.children_user + times.children_system + with_own * (times.user + times.system)
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def timed(*command: object, cache: Path | None = None) -> Timing:
    """The user's own taste plays no part: the taste file lies in the `cache`."""
    own = {"CUTSCORE_CACHE": str(cache), "CUTSCORE_TASTE": str(cache / "taste.json")} if cache else {}
    with tempfile.TemporaryFile("w+") as output:
        started, peak = now(with_own=False), 0
        process = subprocess.Popen(list(map(str, command)), stdout=output, env=os.environ | own)
        with ThreadPoolExecutor(1) as waiter:
            ended = waiter.submit(lambda: (process.wait(), now(with_own=False)))
            while wait([ended], 0.2).not_done:
                with suppress(psutil.Error):
                    family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
                    peak = max(peak, sum(each.memory_info().rss for each in family))
        seconds = ended.result()[1] - started
        if process.returncode:
            sys.exit(f"failed: {command}")
        output.seek(0)
        return Timing(seconds, peak / 1e6, output.read())


def job(name: str, *subjects: object, cache: Path, python: bool = False, **options: object) -> Timing:
    """Through the command or, with `python`, as a call in a program that has already imported it."""
    if python:
        return self_timed("call", name, subjects, options, cache=cache)
    flags = [
        f"--{'no-' * (not value)}{key}" if isinstance(value, bool) else f"--{key}={value}"
        for key, value in options.items()
    ]
    return timed(COMMAND, name, *subjects, *flags, cache=cache)


def self_timed(trial: str, *arguments: object, cache: Path) -> Timing:
    """One of `peers.py` that takes its arguments as JSON, and prints its own time."""
    timing = timed(*PEERS, trial, json.dumps(arguments, default=str), cache=cache)
    return Timing(float(timing.output), timing.megabytes)


def ffmpeg(*arguments: object) -> Timing:
    return timed("ffmpeg", "-nostdin", "-v", "error", "-y", *arguments)


def report(work: str, ours: Timing, baseline: str, seconds: float) -> None:
    memory = f"{ours.megabytes:.0f} MB" if ours.megabytes else ""
    print(
        f"| {work} | {ours.seconds:.2f} s | {memory} | {baseline} | {seconds:.2f} s | {seconds / ours.seconds:.2f}× |",
        flush=True,
    )
