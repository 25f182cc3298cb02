"""The processes that decode and analyse. Each is apart from the job, so a decoder that crashes costs one file."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import Any

import loky

from cutscore.folders import models_folder

_MOST_WORKERS = 4  # Each takes about 200 MB, and more for 4K.
WORKERS = min(loky.cpu_count(), _MOST_WORKERS)

_IDLE_SECONDS = 30
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def local_workers() -> Executor:
    """The pool, started afresh if a worker has died. Unlike the standard library's, it needs no `__main__` guard."""
    settings = dict.fromkeys(_ONE_THREAD, "1") | {"CUTSCORE_MODELS": str(models_folder().absolute())}
    return loky.get_reusable_executor(
        WORKERS, timeout=_IDLE_SECONDS, env=settings, initializer=_serve, initargs=(os.getpid(),)
    )


def on_workers(task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """`map`, on the pool."""
    return local_workers().map(task, items)


def release_workers() -> None:
    """Let the workers go once they have finished what they were given."""
    local_workers().shutdown(wait=False)


def stop_workers() -> None:
    """End whatever the workers are doing, now."""
    local_workers().shutdown(kill_workers=True)  # type: ignore[call-arg]


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the job, and do not outlive a job that is killed."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=follow, daemon=True).start()
