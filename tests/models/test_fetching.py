"""Downloads, by the real client from a stand-in for the hub on loopback."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import safetensors.numpy

from cutscore.analysis.models.converted import Converted
from cutscore.analysis.models.fetching import Published

PINNED, CONTENT = "a" * 40, b"the pinned weights"
FETCH = f"""
import sys
from cutscore.analysis.models.fetching import Published
steps = []
published = Published("a model", "some/model", "{PINNED}", "weights", {len(CONTENT)}, sys.argv[1])
print(published.fetch(lambda *step: steps.append(step)).read_text(), steps[-1:])
"""
FETCHED = f"the pinned weights [('Downloading a model', {len(CONTENT)}, {len(CONTENT)})]\n"


class Hub(BaseHTTPRequestHandler):
    """Its main branch has moved on. It meets each request with the next of `server.faults`, while there are any."""

    def do_GET(self):
        self.server.asked.append((self.path, self.headers))
        fault = self.server.faults.pop(0) if self.server.faults else None
        content = CONTENT if f"/resolve/{PINNED}/" in self.path else b"some newer weights"
        start = 0 if fault == "no ranges" else int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        self.send_response({"busy": 503, "gone": 404, "no ranges": 200}.get(fault, 206))
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start : 7 if fault == "torn" else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.faults = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetch(hub, folder, content=CONTENT):
    places = {"CUTSCORE_MODELS": str(folder / "models"), "HF_HOME": str(folder / "home")}
    environment = os.environ | places | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "no_proxy": "127.0.0.1"}
    command = [sys.executable, "-c", FETCH, hashlib.sha256(content).hexdigest()]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("faults", [[], ["busy"], ["torn", "no ranges"]])
def test_the_pinned_revision_is_announced_and_fetched_despite_passing_faults(hub, tmp_path, faults):
    hub.faults += faults
    result = fetch(hub, tmp_path)
    announcement = f"Downloading a model, once: 1 MB to {tmp_path / 'models' / 'model'}"
    assert (result.stdout, set(result.stderr.splitlines()), hub.faults) == (FETCHED, {announcement}, [])


def test_a_failed_download_names_its_folder_then_resumes_and_is_never_repeated(hub, tmp_path):
    hub.faults += ["torn", "gone"]
    assert f"put its weights in {tmp_path / 'models' / 'model'}" in fetch(hub, tmp_path).stderr
    hub.asked.clear()
    assert fetch(hub, tmp_path).stdout == FETCHED
    assert fetch(hub, tmp_path).stdout == "the pinned weights []\n"
    assert [headers["Range"] for _, headers in hub.asked] == ["bytes=7-"]


def test_the_hub_is_asked_for_the_file_and_told_nothing_else(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "private")
    fetch(hub, tmp_path)
    assert {path for path, _ in hub.asked} == {f"/some/model/resolve/{PINNED}/weights"}
    assert not any(word in str(headers) for _, headers in hub.asked for word in ("torch", "private"))
    assert not (tmp_path / "home").exists()


def test_the_hubs_offline_mode_is_kept(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "FetchError: cannot download a model" in fetch(hub, tmp_path).stderr
    assert not hub.asked


def test_a_download_with_the_wrong_hash_is_not_kept(hub, tmp_path):
    assert "SHA-256 differs" in fetch(hub, tmp_path, b"other weights").stderr
    assert {file.name for file in (tmp_path / "models" / "model").iterdir()} <= {"weights.lock"}


@pytest.mark.parametrize("variable", ["HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"])
def test_a_timeout_of_many_years_means_no_limit(hub, tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, "1500000000")
    assert fetch(hub, tmp_path).stdout == FETCHED


def test_converted_weights_are_made_again_if_torn_and_then_need_no_original(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTSCORE_MODELS", str(tmp_path))
    content = safetensors.numpy.save({"w": np.arange(6, dtype="f4").reshape(2, 3)})
    (original := tmp_path / "model" / "weights").parent.mkdir()
    original.write_bytes(content)
    published = Published("a model", "some/model", PINNED, "weights", len(content), hashlib.sha256(content).hexdigest())
    converted = Converted(published, "turned", lambda arrays: {"w": arrays["w"].T})
    file = converted.prepare()
    file.write_bytes(file.read_bytes()[:-4])
    converted.prepare()
    original.unlink()
    assert converted.load()["w"].tolist() == [[0, 3], [1, 4], [2, 5]]


def test_a_model_that_is_damaged_after_its_check_is_checked_again(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTSCORE_MODELS", str(tmp_path))
    monkeypatch.setattr(Published, "_download", lambda _, begun, progress: begun.write_bytes(CONTENT))
    published = Published("a model", "some/model", PINNED, "weights", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
    published.fetch()
    published.fetch().write_bytes(CONTENT.upper())
    assert published.fetch().read_bytes() == CONTENT
