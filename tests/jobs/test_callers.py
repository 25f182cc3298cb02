"""The Python calls work wherever a program makes them: in threads, in forked children and in any folder."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import cutscore
from cutscore.core.threads import Threads
from cutscore.core.workers.local import LOCAL
from support.reading import ONE_WORKER, run, watch

PRELUDE = """
import multiprocessing, os, sys, threading
import cutscore

def make(number):
    cutscore.make(sys.argv[number], music=sys.argv[3], length=2, encode=number == 2, output=f"{number}.mp4")
"""
CALLERS = {
    "a forked child": "make(1)\nif not os.fork():\n    make(2)\n    sys.exit()\nos.wait()",
    "a pool": "make(1)\nwith multiprocessing.get_context('fork').Pool(1) as pool:\n    pool.map(make, [2])",
    "the last thread": "threading.Thread(target=lambda: [threading.main_thread().join(), make(1), make(2)]).start()",
}


@pytest.mark.skipif(os.name != "posix", reason="uses fork")
@pytest.mark.parametrize("caller", CALLERS)
def test_a_call_works_in(tmp_path, short_footage, short_song, empty_cache, caller):
    inputs = *short_footage[:2], short_song
    command = [sys.executable, "-W", "ignore:This process", "-c", PRELUDE + CALLERS[caller], *inputs]
    environment = os.environ | ({} if caller == "a forked child" else ONE_WORKER)
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    assert [len(watch(tmp_path / name).times) for name in ("1.mp4", "2.mp4")] == [60, 60]


def test_one_threads_error_leaves_another_threads_job_alone(tmp_path, short_footage, short_song, empty_cache):
    (broken := tmp_path / "broken.mp4").write_text("not a video")
    with ThreadPoolExecutor(1) as other:
        job = other.submit(cutscore.make, short_footage, music=short_song, length=6, output=tmp_path / "out.json")
        while not job.done():
            with pytest.raises(cutscore.MediaError, match=r"broken\.mp4"):
                cutscore.make([broken, *short_footage], music=short_song, output=tmp_path / "failed.json")
    assert job.result().duration == 6


def test_stopping_one_threads_tasks_leaves_the_others(tmp_path):
    def sleep(name):
        (tmp_path / name).touch()
        time.sleep(600)

    def start():
        return threading.current_thread(), LOCAL.each(sleep, ["asleep"])

    with ThreadPoolExecutor(1) as other:
        thread, sleeping = other.submit(start).result()
        stopped = other.submit(lambda: [future.result() for _, future in sleeping])
        while not (tmp_path / "asleep").exists():
            time.sleep(0.01)
        with LOCAL.tasks() as tasks:
            ours = tasks.map(abs, range(-20, 0))
            LOCAL.stop_tasks_of(thread)
            assert list(ours) == list(range(20, 0, -1))
    assert isinstance(stopped.exception(), CancelledError)


def test_workers_follow_their_caller_to_another_folder(tmp_path, monkeypatch):
    for name in "first", "second":
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        assert {future.result() for _, future in LOCAL.each(lambda _: Path.cwd(), range(4))} == {Path.cwd()}


def test_no_worker_is_started_again_for_another_folder(tmp_path, monkeypatch):
    def worker_in(name):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        ((_, future),) = LOCAL.each(lambda _: os.getpid(), [0])
        return future.result()

    assert worker_in("first") == worker_in("second")


def test_a_file_named_like_a_module_in_the_working_folder_is_not_run(tmp_path, short_song, empty_cache):
    for name in "random", "pickle", "numpy", "shutil", "cloudpickle":
        (tmp_path / f"{name}.py").write_text("open('was run', 'w')")
    result = run("analyze", short_song, "--plot", cwd=tmp_path)
    assert (result.returncode, (tmp_path / "was run").exists()) == (0, False), result.stderr


@given(st.integers(1, 4), st.lists(st.integers(0, 3), max_size=20))
def test_threads_keep_to_their_number_and_give_results_in_order(most, delays):
    slots = threading.Semaphore(most)

    def wait(delay):
        assert slots.acquire(blocking=False)
        time.sleep(delay / 10_000)
        slots.release()
        return delay

    with Threads(most) as threads:
        assert list(threads.map(wait, delays)) == delays


def test_tasks_that_were_abandoned_can_be_collected_while_a_worker_starts():
    script = """
import gc, subprocess
from cutscore.core.workers.local import LOCAL, release_workers

gc.disable()
cycle = [LOCAL.each(abs, [-1])]
cycle.append(cycle)
next(cycle[0])
del cycle
release_workers()
start = subprocess.Popen
subprocess.Popen = lambda *arguments, **options: (gc.collect(), start(*arguments, **options))[1]
print([future.result() for _, future in LOCAL.each(abs, [-2])])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60).stdout == "[2]\n"
