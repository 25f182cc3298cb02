"""A result never takes the place of a file that the user did not give up, nor shows more than that file did."""

import errno
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import cutscore
from cutscore.core.outputs import deliver


def appearing(file):
    """A report of progress at which another run finishes."""
    return lambda *_: file.exists() or file.write_text("the other run's")


@pytest.mark.parametrize("taken", ["out.mp4", "out.cutscore.json"])
@pytest.mark.parametrize("job", ["make", "compose"])
def test_a_file_that_appears_during_the_job_is_kept(tmp_path, short_footage, song, without_composing, job, taken):
    def progress(stage, *_):
        if stage == "Rendering":
            (tmp_path / taken).write_text("the other run's")

    options = {"music": song, "length": 2} if job == "make" else {"mood": "calm"}
    with pytest.raises(cutscore.CutscoreError, match=f"{taken}: already exists"):
        getattr(cutscore, job)(short_footage[0], output=tmp_path / "out.mp4", progress=progress, **options)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(taken, "the other run's")]


@pytest.mark.parametrize("name", ["out.mp4", "out.otio"])
def test_render_keeps_a_file_that_appears(tmp_path, short_footage, short_song, empty_cache, monkeypatch, name):
    plan = cutscore.make(short_footage[0], music=short_song, length=2, output=tmp_path / "plan.json")
    monkeypatch.setenv("CUTSCORE_CACHE", str(tmp_path / "another cache"))  # So that a timeline has progress to report.
    with pytest.raises(cutscore.CutscoreError, match="already exists"):
        cutscore.render(plan, output=tmp_path / name, progress=appearing(tmp_path / name))
    assert (tmp_path / name).read_text() == "the other run's"


@pytest.mark.parametrize("has_links", [True, False])
def test_of_runs_that_finish_together_exactly_one_publishes(tmp_path, monkeypatch, has_links):
    def no_link(*_):
        raise OSError(errno.EPERM, "as on a memory card")

    def publish(name):
        def write(draft):
            draft.write_text(name)
            together.wait()

        deliver({tmp_path / "video": write, tmp_path / "plan": write}, overwrite=False)

    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", no_link)
    together = Barrier(6)
    with ThreadPoolExecutor(6) as threads:
        runs = {name: threads.submit(publish, name) for name in "abcdef"}
    (winner,) = (name for name, run in runs.items() if not run.exception())
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"video": winner, "plan": winner}


@pytest.mark.skipif(os.name != "posix", reason="uses permission bits")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444, 0o666])
def test_overwriting_keeps_a_files_permissions_even_while_it_is_written(tmp_path, footage, song, mode):
    def progress(*_):
        seen.update(stat.S_IMODE(draft.stat().st_mode) for draft in tmp_path.glob(".*.part"))

    (output := tmp_path / "out.mp4").write_text("private")
    output.chmod(mode)
    os.utime(output, (0, 0))
    seen = set()
    cutscore.make(footage, music=song, length=2, output=output, overwrite=True, progress=progress)
    assert (stat.S_IMODE(output.stat().st_mode), seen) == (mode, {0o600})
    assert output.stat().st_mtime > 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("arguments", [["library", "list"], ["library", "list", "--json"], ["--help"]])
def test_a_full_standard_output_is_one_message(arguments, unbuffered):
    command, environment = [sys.executable, "-m", "cutscore", *arguments], os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=environment)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
    assert "No space left" in result.stderr
