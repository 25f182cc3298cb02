"""Whatever stops a job, the user's files stay whole and the next run goes on from the cache."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

import cutscore
from support.making import write_clip
from support.reading import ONE_WORKER, run, watch

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")

STOPPED_AT_A_STAGE = """
import os, signal, sys
from contextlib import nullcontext
import cutscore.cli
from cutscore.__main__ import main

stage, number = sys.argv.pop(1), int(sys.argv.pop(1))

def progress(name, done, total):
    if name == stage and done >= total / 2:
        os.killpg(0, number)

signal.signal(signal.SIGINT, signal.default_int_handler)
cutscore.cli.commands.progress_bars = lambda: nullcontext(progress)
main()
"""


@pytest.mark.parametrize("stage", ["Watching footage", "Rendering"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stop_loses_nothing(tmp_path, short_footage, short_song, empty_cache, stage, name):
    (folder := tmp_path / "results").mkdir()
    (output := folder / "out.mp4").write_text("an earlier result")
    make = "make", *short_footage, "--music", short_song, "--length", 4, "-o", output, "--overwrite", "--encode"
    command = [sys.executable, "-c", STOPPED_AT_A_STAGE, stage, *map(str, [getattr(signal, name).value, *make])]
    environment = os.environ | (ONE_WORKER if stage == "Rendering" else {})
    result = subprocess.run(
        command, capture_output=True, text=True, env=environment, start_new_session=True, timeout=120
    )
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    assert output.read_text() == "an earlier result"
    assert list(folder.iterdir()) == [output]

    watched = []
    options = {"music": short_song, "length": 4, "output": output, "overwrite": True}
    cutscore.make(short_footage, **options, progress=lambda *step: watched.append(step))
    assert max([total for stage, _, total in watched if stage == "Watching footage"], default=0) <= 2
    assert watch(output).complaints == []


def wait_for_a_draft(process, folder):
    while not any(folder.rglob("*.part")):
        assert process.poll() is None
        time.sleep(0.005)


@pytest.mark.parametrize("names", [["SIGINT", "SIGINT"], ["SIGTERM", "SIGINT"], ["SIGHUP"], ["SIGKILL"]])
def test_a_stopped_batch_leaves_nothing_even_with_no_programs_on_the_path(tmp_path, short_footage, song, names):
    rows = "".join(f"{short_footage[0].parent},results/{number}.mp4,A title,{number}\n" for number in range(4))
    (tmp_path / "videos.csv").write_text(f"footage,output,title,seed\n{rows}")
    command = [sys.executable, "-m", "cutscore", "batch", tmp_path / "videos.csv", "--music", song]
    environment = os.environ | {"PATH": ""}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True) as batch:
        wait_for_a_draft(batch, tmp_path)
        for name in names:
            os.killpg(batch.pid, getattr(signal, name))
        assert batch.communicate(timeout=60)[1] == ""  # The pipe closes when the last process that has it ends.
    assert {path.suffix for path in (tmp_path / "results").iterdir()} <= {".mp4", ".json"}  # Any that was finished.


def test_a_signal_that_lands_on_another_thread_ends_a_long_task():
    """The system gives it to any thread that it likes, and mostly to another when two come together."""
    script = """
import signal, threading, time
from cutscore.core.workers.local import LOCAL
from cutscore.core.ending import end_on_signals
end_on_signals()
threading.Timer(0.5, signal.raise_signal, [signal.SIGTERM]).start()
list(LOCAL.each(time.sleep, [600]))
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 128 + signal.SIGTERM


def test_another_threads_tasks_end_in_silence():
    script = """
import signal, threading, time
from cutscore.core.workers.local import LOCAL
from cutscore.core.ending import at_end, end_on_signals
end_on_signals()
at_end(lambda: time.sleep(0.3), last=True)
threading.Thread(target=lambda: [future.result() for _, future in LOCAL.each(time.sleep, [600])]).start()
time.sleep(0.5)
signal.raise_signal(signal.SIGTERM)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).stderr == b""


def test_a_draft_that_a_power_cut_left_is_swept_up_once_it_is_old(tmp_path, footage, song):
    old, recent = tmp_path / ".cutscore-0123456789ab.part", tmp_path / ".cutscore-ba9876543210.part"
    for draft in old, recent:
        draft.write_text("half")
    os.utime(old, (0, 0))
    cutscore.make(footage, music=song, length=2, output=tmp_path / "out.mp4")
    assert (old.exists(), recent.exists()) == (False, True)


@pytest.fixture(scope="module")
def bulky_clip(tmp_path_factory):
    noise, folder = np.random.default_rng(0).integers, tmp_path_factory.mktemp("bulky")
    return write_clip(folder / "clip.mp4", 3, paint=lambda _: noise(0, 255, (270, 480, 3), np.uint8))


@pytest.mark.parametrize(("room", "is_cached"), [(20_000, False), (200_000, True), (2_000_000, True)])
def test_a_full_disk_loses_nothing(tmp_path, bulky_clip, short_song, without_recognition, empty_cache, room, is_cached):
    """A cap on file size stands in for it. In turn it stops the library, the sound's scratch file and the video."""
    import resource

    clip, song = bulky_clip, short_song
    (folder := tmp_path / "results").mkdir()
    (output := folder / "out.mp4").write_text("an earlier result")
    if is_cached:
        cutscore.make(clip, music=song, output=tmp_path / "plan.json")
    arguments = "make", clip, "--music", song, "-o", output, "--overwrite"
    result = run(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
    assert (list(folder.iterdir()), output.read_text()) == ([output], "an earlier result")
    assert cutscore.make(clip, music=song, output=output, overwrite=True).duration == 3


def test_a_second_run_analyses_nothing(tmp_path, footage, song):
    stages = set()
    cutscore.make(footage, music=song, length=5, output=tmp_path / "first.json")
    cutscore.make(
        footage, music=song, length=8, output=tmp_path / "again.mp4", progress=lambda stage, *_: stages.add(stage)
    )
    assert stages - {"Encoding"} == {"Rendering"}


def test_a_stop_while_the_janitor_starts_waits_for_it():
    script = """
import signal, subprocess
from cutscore.core.ending import end_on_signals
from cutscore.core.scratch import lasting_folder

def start(*arguments, real=subprocess.Popen, **options):
    print((process := real(*arguments, **options)).pid, flush=True)
    signal.raise_signal(signal.SIGTERM)
    return process

end_on_signals()
subprocess.Popen = start
lasting_folder()
"""
    result = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, timeout=60)
    assert (result.returncode, psutil.pid_exists(int(result.stdout))) == (128 + signal.SIGTERM, False)
