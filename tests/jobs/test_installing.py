"""The product works from a wheel and from a git URL, away from the checkout and without the tools that built it."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from support.reading import ONE_WORKER, run, watch

ROOT = Path(__file__).parents[2]
WITHOUT_TORCH = """
import sys
sys.modules["torch"] = sys.modules["librosa"] = None
import cutscore.cli
assert cutscore.__file__.startswith(sys.argv.pop(1))
cutscore.cli.main()
"""


def tool(*arguments):
    subprocess.run([sys.executable, "-m", *map(str, arguments), "--quiet"], check=True)


@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs a git checkout")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_main_job(tmp_path, short_footage, short_song, source):
    site, python = tmp_path / "site", ["--python", sys.executable]
    if source == "wheel":
        tool("uv", "build", *python, "--wheel", ROOT, "--out-dir", tmp_path)
        tool("pip", "install", next(tmp_path.glob("*.whl")), "--no-compile", "--no-deps", "--target", site)
    else:
        tool("uv", "pip", "install", *python, f"git+{ROOT.as_uri()}", "--no-cache", "--no-deps", "--target", site)
    music = ["--music", short_song] if source == "git" else []
    command = [sys.executable, "-c", WITHOUT_TORCH, site, "make", *short_footage[:2], *music, "--length", "3"]
    environment = os.environ | ONE_WORKER | {"PYTHONPATH": str(site), "PATH": "", "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run(command, check=True, cwd=tmp_path, env=environment)
    assert len(watch(tmp_path / "out.mp4").times) == pytest.approx(90, abs=1)


def test_help_loads_nothing_heavy():
    check = "import sys, cutscore.cli; print(*{'numpy', 'av', 'pydantic', 'onnxruntime', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == ""


def test_the_version_is_the_projects():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run("--version").stdout == f"cutscore {version}\n"


def test_a_worker_watches_and_listens_without_loading_the_plan():
    modules = ", ".join(f"cutscore.analysis.{name}" for name in ("footage.watching", "events.finding", "sound.song"))
    check = f"import sys, {modules}; print(*{{'pydantic', 'filelock'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == ""
