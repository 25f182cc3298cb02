"""The program of a worker process: it runs the calls that come on its input, and ends as soon as that closes."""

import os
import pickle
import signal
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

import cloudpickle

from cutscore.core.ending import end_now
from cutscore.core.errors import CutscoreError
from cutscore.core.imports import slow_imports


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to every process of a console.
    requests: SimpleQueue[bytes] = SimpleQueue()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for a reply.
    threading.Thread(target=_listen, args=[os.fdopen(os.dup(0), "rb"), requests], daemon=True).start()
    try:
        with suppress(BrokenPipeError):
            while True:
                pickle.dump(_outcome(requests.get()), replies)
                replies.flush()
    except Exception:
        traceback.print_exc()
    finally:
        end_now(1)


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        end_now(0)


def _outcome(request: bytes) -> bytes:
    """The pickle of a call's result and of its error, one of which is None."""
    try:
        with slow_imports():  # Unpickling a call imports its module.
            call, folder = pickle.loads(request)
        os.chdir(folder)
        return cloudpickle.dumps((call(), None))
    except Exception as error:
        if not isinstance(error, CutscoreError):
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return cloudpickle.dumps((None, error))


if __name__ == "__main__":
    _serve()
