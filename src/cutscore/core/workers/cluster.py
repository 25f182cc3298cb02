"""A Dask cluster as a `Pool`."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from cutscore.core.errors import CutscoreError, UsageError
from cutscore.core.workers.pool import Pool, Tasks

try:
    import distributed
except ImportError as error:
    raise CutscoreError("--scheduler needs Dask: in the checkout, run scripts/install cluster") from error

type Edition = Callable[[], object]
"""Tells which version of the code runs. Computers on which it gives the same value get the same results."""
CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 2


@contextmanager
def joined_cluster(address: str, edition: Edition) -> Iterator[Pool]:
    """The cluster whose scheduler is at `address`. A task fails on a worker whose `edition` differs from ours."""
    if not address.strip():
        raise UsageError("--scheduler needs an address, such as tcp://127.0.0.1:8786")  # Dask would start its own.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # Each fault is reported once, by us.
    # Made in two steps, because one that fails to connect must still be closed, or it holds up the exit.
    client: Any = object.__new__(distributed.Client)
    try:
        client.__init__(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        with suppress(Exception):
            client.close()
        raise CutscoreError(f"{address}: cannot connect to a Dask scheduler there: {error}") from error
    with client:
        cluster = _Cluster(client, address, edition)
        cluster.check_workers()
        yield cluster


def _run_checked(edition: Edition, expected: object, task: Callable[[Any], Any], item: Any) -> Any:
    """Run a task on a worker. Its edition is checked every time, since a worker may join at any moment."""
    if edition() != expected:
        raise CutscoreError("a worker runs another version of cutscore; install the same one on all of them")
    return task(item)


class _ClusterTasks:
    """One caller's tasks, which can be given up while those of others go on."""

    def __init__(self, cluster: _Cluster) -> None:
        self._cluster, self._unfinished = cluster, set[Future[Any]]()

    def map(self, task: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        for future in (futures := self._cluster.submit(task, items)):
            self._unfinished.add(future)
            future.add_done_callback(self._unfinished.discard)
        return map(self._cluster.result_of, futures)

    def stop(self) -> None:
        for future in self._unfinished.copy():
            future.cancel()


class _Cluster(Pool):
    def __init__(self, client: Any, address: str, edition: Edition) -> None:
        self._client, self._address, self._checked = client, address, partial(_run_checked, edition, edition())
        self._executor = client.get_executor(pure=False)  # A file may change between two calls.
        self._threads, self._counted_at, self._staffed_at = 0, -float("inf"), time.monotonic()

    def check_workers(self) -> None:
        """Refuse a cluster with a worker that lacks cutscore, since it could not even load a task."""
        with self._connection():
            found = self._client.run(lambda: __import__("importlib.util").util.find_spec("cutscore") is not None)
        if lacking := sorted(worker for worker, has_it in found.items() if not has_it):
            raise CutscoreError(f"{lacking[0]}: cutscore is not installed on this worker")

    def tasks(self) -> AbstractContextManager[Tasks]:
        return nullcontext(_ClusterTasks(self))

    def submit(self, task: Callable[[Any], Any], items: Iterable[Any]) -> list[Future[Any]]:
        with self._connection():
            return [self._executor.submit(self._checked, task, item) for item in items]

    def width(self) -> int:
        if (now := time.monotonic()) > self._counted_at + _RECOUNT_SECONDS:
            self._counted_at = now
            with self._connection():
                self._threads = sum(self._client.nthreads().values())
            if self._threads:
                self._staffed_at = now
            elif now > self._staffed_at + NO_WORKER_SECONDS:
                raise CutscoreError(f"{self._address}: has had no worker for {NO_WORKER_SECONDS} s; start one")
        return max(self._threads, 1)

    def result_of(self, future: Future[Any]) -> Any:
        while not wait([future], _RECOUNT_SECONDS).done:
            self.width()  # Dask itself would wait for a worker for ever.
        if future.cancelled():
            raise self._lost()
        if isinstance(future.exception(), distributed.KilledWorker):
            raise BrokenExecutor from future.exception()
        return future.result()

    @contextmanager
    def _connection(self) -> Iterator[None]:
        if self._client.status != "running":
            raise self._lost()
        try:
            yield
        except (OSError, RuntimeError, CancelledError, distributed.client.ClosedClientError) as error:
            raise self._lost() from error

    def _lost(self) -> CutscoreError:
        return CutscoreError(f"{self._address}: the scheduler was lost; run this again to go on from here")
