import os
import re
import signal
import socket
import subprocess
import sys
import time
import tracemalloc

import httpx2
import pytest

import cutscore
from cutscore.request.jobs import StudioRequest
from cutscore.studio.keeping import uploads
from cutscore.studio.launch import _listener, serving


def test_each_launch_has_its_own_token(launch):
    old = launch().base_url
    studio = launch()
    for path in "/", "/api/state", "/%C3%A9/", old.path, f"{old.path}api/state", f"{studio.base_url.path[:-1]}x/":
        assert studio.get(f"http://127.0.0.1:{studio.base_url.port}{path}").status_code == 403
    assert "frame-ancestors 'none'" in studio.get("").headers["Content-Security-Policy"]


@pytest.mark.parametrize("name", ["../../out.mp4", "..", ".hidden.mp4", "a\r\nb\0.mp4", "海" * 300 + ".mp4"])
def test_an_upload_stays_in_its_folder_and_replaces_nothing(launch, tmp_path, name):
    studio, kept = launch(), []
    for content in b"one", b"one", b"two":
        kept.append(studio.put("api/uploads/footage", params={"name": name}, content=content).json()["name"])
    assert kept[0] == kept[1]
    files = {
        file: file.read_bytes()
        for file in tmp_path.rglob("*")
        if file.is_file() and file.name not in (".lock", "memo.json")
    }
    assert files == {studio.project / "footage" / kept[0]: b"one", studio.project / "footage" / kept[2]: b"two"}
    assert len(studio.do("add")["footage"]) == 2


def test_a_large_upload_streams_to_disk(launch):
    studio, chunk, count = launch(), bytes(2**20), 96
    tracemalloc.start()
    try:
        body, length = (chunk for _ in range(count)), {"Content-Length": str(count * len(chunk))}
        studio.put("api/uploads/footage?name=big.mov&modified=1700000000", content=body, headers=length)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    status = (studio.project / "footage" / "big.mov").stat()
    assert (status.st_size, status.st_mtime) == (count * len(chunk), 1_700_000_000)
    assert peak < 12 * len(chunk)


def test_an_upload_that_breaks_off_or_is_too_large_leaves_nothing(launch, monkeypatch):
    def broken():
        yield b"half"
        raise InterruptedError

    studio = launch()
    with pytest.raises(InterruptedError):
        studio.put("api/uploads/footage?name=a.mp4", content=broken(), headers={"Content-Length": "8"})
    monkeypatch.setattr(uploads, "MOST_UPLOAD_BYTES", 3)
    assert "past the limit" in studio.put("api/uploads/footage?name=b.mp4", content=b"four").json()["error"]
    launch.stop()
    assert not list((studio.project / "footage").iterdir())


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (b"{", 422),
        (b'{"do": "explode"}', 422),
        (b'{"do": "set", "settings": {"length": NaN}}', 422),
        (b'{"do": "set", "settings": {"length": 1e9}}', 422),
        (b'{"do": "pin", "shot": "A/B"}', 422),
        (b'{"do": "trim", "shot": "a", "from": 0, "to": 1e999}', 422),
        (b'{"do": "caption", "caption": "a", "text": "\\ud800"}', 422),
    ],
    ids=range(7),
)
def test_a_malformed_request_changes_nothing(launch, content, status):
    studio = launch()
    before = studio.settled()
    assert (
        studio.post("api/change", content=content, headers={"Content-Type": "application/json"}).status_code == status
    )
    assert studio.settled() == before


def test_a_wrong_launch_gets_one_message(launch, tmp_path):
    studio = launch()
    for options, message in [
        ({"project": studio.project}, "another studio is open"),
        ({"project": tmp_path / "new", "port": studio.base_url.port}, "cannot be used: Address already in use"),
        ({"project": tmp_path / "new", "port": 70000}, "--port must be"),
        ({"project": tmp_path / "new", "footage": tmp_path / "nothing"}, "nothing: no such file"),
        ({"project": tmp_path / "new", "browse": tmp_path / "nothing"}, "nothing: no such folder"),
    ]:
        with pytest.raises(cutscore.CutscoreError, match=message), serving(StudioRequest.read(options)):
            pass
    assert not (tmp_path / "new").exists()


def test_the_python_call_opens_the_browser(tmp_path, monkeypatch, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    opened = []

    def visit(address):
        opened.append(httpx2.get(address, trust_env=False).text)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("webbrowser.open", visit)
    cutscore.studio(project=tmp_path)
    assert "<title>cutscore studio</title>" in opened[0]


def test_a_studio_that_is_killed_in_an_upload_leaves_no_draft_and_no_scratch_folder(tmp_path):
    def body():
        yield b"half"
        while not any(tmp_path.rglob("*.part")):
            time.sleep(0.01)
        process.kill()
        assert process.communicate(timeout=60)[1] == ""
        yield b"more"

    size = {"Content-Length": "8"}
    (temporary := tmp_path / "temporary").mkdir()
    command = [sys.executable, "-m", "cutscore", "studio", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(temporary)}, **pipes) as process:
        address = re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline())[0]
        with pytest.raises(httpx2.TransportError):
            httpx2.put(f"{address}api/uploads/footage?name=a", content=body(), headers=size, trust_env=False)
    assert (list(tmp_path.rglob("*.part")), list(temporary.iterdir())) == ([], [])


def test_drafts_that_a_power_cut_left_go_when_the_project_is_opened(tmp_path):
    (tmp_path / "exports").mkdir()
    (draft := tmp_path / "exports" / ".cutscore-0123456789ab.part").write_text("half")
    with serving(StudioRequest(project=tmp_path)):
        assert not draft.exists()


def test_the_command_serves_until_it_is_stopped(tmp_path):
    command = [sys.executable, "-m", "cutscore", "studio", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline())[0]
            assert httpx2.get(f"{address}api/choices", trust_env=False).json()["project"].endswith("cutscore-studio")
        finally:
            process.terminate()
        assert (process.wait(60), process.stderr.read()) == (0, "")


def test_no_answer_is_held_back_to_fill_a_packet():
    with _listener(0) as listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
