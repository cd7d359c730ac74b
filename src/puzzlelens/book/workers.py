"""Spread tasks over an executor, a few at a time, and outlive its workers."""

from __future__ import annotations

import gc
import os
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

Task = Callable[[], bytes]
Tag = TypeVar("Tag")
FOREIGN_WINDOW = 32  # tasks in flight on an executor whose size we cannot know
# Pages are the unit of parallel work, so threads within one only get in each other's way.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
WATCH_SECONDS = 0.5


def _end_with(parent: int) -> None:
    """However the parent ends, even by a signal that it cannot handle."""
    while os.getppid() == parent:
        time.sleep(WATCH_SECONDS)
    os._exit(1)


def _prepare_worker(parent: int) -> None:
    if os.name == "posix":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    gc.freeze()  # loky collects garbage often, and the modules loaded so far hold none


def _own_pool(jobs: int) -> Any:
    """Unlike multiprocessing, loky asks for no `if __name__ == "__main__"` in the caller."""
    import loky

    return loky.ProcessPoolExecutor(
        jobs, initializer=_prepare_worker, initargs=(os.getpid(),), env=ONE_THREAD
    )


class Workers:
    """The caller's executor, or else a pool that starts on first need. One job needs neither."""

    def __init__(self, executor: Executor | None, jobs: int) -> None:
        self._given, self._jobs = executor, jobs
        self._own: Any = None
        self._window = max(FOREIGN_WINDOW, 2 * jobs) if executor else 2 * jobs

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._own:
            self._own.shutdown(kill_workers=kind is not None)

    def map(self, tasks: Iterable[tuple[Tag, Task | bytes]]) -> Iterator[tuple[Tag, bytes | None]]:
        """Each tag with its task's outcome, as they finish. It is None if its worker died twice."""
        pending: dict[Future[bytes], tuple[Tag, Task]] = {}
        finished: queue.SimpleQueue[Future[bytes]] = queue.SimpleQueue()

        def next_finished() -> tuple[Tag, bytes | None]:
            tag, task = pending.pop(future := finished.get())
            failed = future.cancelled() or future.exception() is not None
            return tag, _alone(task) if failed else future.result()

        try:
            for tag, task in tasks:
                if isinstance(task, bytes) or (not self._given and self._jobs == 1):
                    yield tag, task if isinstance(task, bytes) else task()
                    continue
                pending[future := self._submit(task)] = tag, task
                future.add_done_callback(finished.put)
                while len(pending) >= self._window or not finished.empty():
                    yield next_finished()
            while pending:
                yield next_finished()
        finally:
            for future in pending if self._given else ():
                future.cancel()

    def _submit(self, task: Task) -> Future[bytes]:
        if executor := self._given or self._own:
            try:
                return executor.submit(task)
            except RuntimeError:  # it is broken or shut down, so a pool of our own takes over
                self._given = None
        self._own = _own_pool(self._jobs)
        future: Future[bytes] = self._own.submit(task)
        return future


def _alone(task: Task) -> bytes | None:
    """A dead worker fails every task in flight. Only the one that kills again is to blame."""
    with _own_pool(1) as pool:
        future = pool.submit(task)
        return None if future.exception() else bytes(future.result())
