"""Work spread over processes or a Dask cluster. Workers compute; results come back in order for the driver to store."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from estdata.errors import EstdataError, InputError, ServiceError, UsageError

Progress = Callable[[int, int], None]
"""Is told how many pieces of work are done, and of how many."""


class Job(Protocol):
    @property
    def path(self) -> Path: ...


J = TypeVar("J", bound=Job)
R = TypeVar("R")


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (by default one a core), or the Dask cluster at `scheduler`."""

    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None

    @property
    def count(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or cores or 1

    def run(self, work: Callable[[J], R], jobs: Sequence[J]) -> Iterator[R | EstdataError]:
        """Each job's result or error, in order. Only a few are in flight, so memory does not grow with the batch."""
        guarded = partial(_guarded, work)
        if self.scheduler and jobs:
            results = self._on_cluster(guarded, jobs, self.scheduler)
        else:
            results = self._in_processes(guarded, jobs) if min(self.count, len(jobs)) > 1 else map(guarded, jobs)
        for done, result in enumerate(results, 1):
            if self.progress:
                self.progress(done, len(jobs))
            yield result

    def _in_processes(self, work: Callable[[J], R], jobs: Sequence[J]) -> Iterator[R | EstdataError]:
        done = 0
        while done < len(jobs):
            try:
                with _pool(min(self.count, len(jobs))) as pool:
                    for result in _in_order(pool, work, jobs[done:], 4 * self.count):
                        done += 1
                        yield result
            except BrokenProcessPool:
                # A crash takes the whole pool with it; run alone, the next job shows whether it was the cause.
                with _pool(1) as pool:
                    alone = pool.submit(work, jobs[done])
                    crashed = InputError(jobs[done].path, "crashed the reader", "save it again with another program")
                    yield crashed if alone.exception() else alone.result()
                done += 1

    def _on_cluster(self, work: Callable[[J], R], jobs: Sequence[J], address: str) -> Iterator[R | EstdataError]:
        try:
            from distributed import Client, KilledWorker
        except ImportError as error:
            raise UsageError("--scheduler needs Dask; install estdata with its `dask` extra") from error
        try:
            client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ServiceError(f"no Dask scheduler answers at {address}; start one, or correct --scheduler") from error
        with client:
            try:
                yield from _in_order(
                    client.get_executor(pure=False), work, jobs, 4 * max(sum(client.nthreads().values()), 1)
                )
            except KilledWorker as error:
                raise ServiceError("one file killed several of Dask's workers; run it without --scheduler") from error


def _in_order(executor: Executor, work: Callable[[J], R], jobs: Sequence[J], window: int) -> Iterator[R]:
    running: deque[Future[R]] = deque()
    for job in jobs:
        running.append(executor.submit(work, job))
        if len(running) >= window:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _guarded(work: Callable[[J], R], job: J) -> R | EstdataError:
    try:
        return work(job)
    except EstdataError as error:
        return error
    except Exception as error:
        if os.environ.get("ESTDATA_DEBUG"):
            raise
        cause = f"could not be read ({type(error).__name__}: {' '.join(str(error).split())[:80]})"
        return InputError(job.path, cause, "save it again, or report it with the trace that ESTDATA_DEBUG=1 gives")


@contextmanager
def _pool(size: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(size, initializer=_end_with_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """A killed driver cannot stop its workers, which would wait for work for ever."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
