"""Starting and stopping the studio."""

import logging
import os
import secrets
import socket
import threading
import time
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import uvicorn

from cutscore.core import CutscoreError
from cutscore.core.scratch import scratch_folder
from cutscore.jobs.calls import public_call
from cutscore.request.jobs import StudioRequest
from cutscore.studio.app import app_for
from cutscore.studio.editing.sources import chosen
from cutscore.studio.guard import Guard
from cutscore.studio.keeping.folders import Folders
from cutscore.studio.keeping.projects import Projects
from cutscore.studio.keeping.work import Chosen, Role
from cutscore.studio.session import Session
from cutscore.studio.showing.previews import Previews

_LOOPBACK = "127.0.0.1"
_GRACE_SECONDS = 3


@public_call
def studio(request: StudioRequest, *, ready: Callable[[str], object] = print) -> None:
    """Serve the studio on this computer until Ctrl-C. `ready` is given its address, which is new at each launch.

    `footage` and `music` are used where they lie. The page can pick files in them, and in `browse`.
    """
    with suppress(KeyboardInterrupt), serving(request) as address:
        ready(address)
        if request.browser:  # A browser in the terminal would hold this thread, and Ctrl-C with it.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        while True:
            time.sleep(0.5)  # A signal that another thread receives is acted on only between sleeps.


@contextmanager
def serving(request: StudioRequest) -> Iterator[str]:
    """The address of a studio that runs for as long as the block does."""
    given = _chosen(request.footage, "footage"), _chosen(request.music, "music")
    if lost := next((folder for folder in request.browse or () if not folder.is_dir()), None):
        raise CutscoreError(f"{lost}: no such folder")
    folders = Folders([*(request.footage or ()), *(request.music or ()), *(request.browse or ())])
    with ExitStack() as stack:
        listener = stack.enter_context(_listener(request.port))
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        scratch = stack.enter_context(scratch_folder())
        projects = Projects(request.project, stack)
        project = projects.first if any(given) else projects.last_opened()
        session = Session(projects, project, Previews(scratch), folders)
        stack.callback(session.finish)
        projects.remember(project)
        session.start(*given)
        config = uvicorn.Config(
            Guard(app_for(session), token, port),
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://{_LOOPBACK}:{port}/{token}/"
        finally:
            session.cancel()
            # Uvicorn logs a traceback for each request that outlasts the grace, which is no fault at Ctrl-C.
            (server_log := logging.getLogger("uvicorn.error")).disabled = True
            stack.callback(setattr, server_log, "disabled", False)
            server.should_exit = True
            thread.join()


def _chosen(paths: Sequence[Path] | None, role: Role) -> tuple[Chosen, ...]:
    return tuple(dict.fromkeys(chosen(path, role) for path in paths or ()))


def _listener(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise CutscoreError(f"port {port} cannot be used: {os.strerror(error.errno or 0)}") from error
    # Connections inherit this. Without it, each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
