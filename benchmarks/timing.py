"""Timing a command, with the memory of all its processes together."""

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

_THROUGH_PYTHON = """
import json, sys, time
import cutscore
name, subjects, options = json.loads(sys.argv[1])
job, started = getattr(cutscore, name), time.perf_counter()
job(*subjects, **options)
print(time.perf_counter() - started)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float = 0
    output: str = ""


def timed(*command: object, cache: Path | None = None) -> Timing:
    environment = os.environ | ({"CUTSCORE_CACHE": str(cache)} if cache else {})
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), stdout=output, env=environment)
        with ThreadPoolExecutor(1) as waiter:
            ended = waiter.submit(lambda: (process.wait(), time.perf_counter()))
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
        timing = timed(
            sys.executable, "-c", _THROUGH_PYTHON, json.dumps([name, subjects, options], default=str), cache=cache
        )
        return Timing(float(timing.output), timing.megabytes)
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in options.items()]
    return timed(Path(sys.executable).with_name("cutscore"), name, *subjects, *flags, cache=cache)


def ffmpeg(*arguments: object) -> Timing:
    return timed("ffmpeg", "-nostdin", "-v", "error", "-y", *arguments)


def report(work: str, ours: Timing, baseline: str, seconds: float) -> None:
    memory = f"{ours.megabytes:.0f} MB" if ours.megabytes else ""
    print(
        f"| {work} | {ours.seconds:.2f} s | {memory} | {baseline} | {seconds:.2f} s | {seconds / ours.seconds:.2f}× |",
        flush=True,
    )
