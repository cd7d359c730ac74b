"""Users' files are first decoded in another process, so that a crash there never stops the app."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from puzzlelens import InputError

T = TypeVar("T")
CRASHED = "This file crashed the decoder. Save it again, or in another format."
GRACE_SECONDS = 2  # for a worker to end its own workers
_SPAWN = multiprocessing.get_context("spawn")
_to_server: Any = None  # in a worker


class Crash(InputError):
    """The worker died, or was stopped, before it answered."""


class Worker:
    """A process that starts on first need, and again after a crash. It takes one call at a time."""

    def __init__(self) -> None:
        self.progress = 0.0  # of the call in hand, from 0 to 1
        self._process: Any = None
        self._turn = threading.Lock()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        with self._turn:
            if not (self._process and self._process.is_alive()):
                self._pipe, theirs = _SPAWN.Pipe()
                with theirs:
                    process = _SPAWN.Process(target=_serve, args=(theirs,))
                    process.start()
                self._process = process
            try:
                self._pipe.send((function, arguments))
                while isinstance(heard := self._pipe.recv(), float):
                    self.progress = heard
            except (EOFError, OSError):
                self.stop()
                raise Crash(CRASHED) from None
            finally:
                self.progress = 0
        result: T = heard[0]
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        if process := self._process:
            _stop(process)


def stop_all() -> None:
    for process in multiprocessing.active_children():
        _stop(process)


def _stop(process: Any) -> None:
    process.terminate()
    process.join(GRACE_SECONDS)
    process.kill()
    process.join()


def tell_progress(done: int, total: int) -> None:
    """For a function that is running in a worker."""
    _to_server.send(min(done / max(total, 1), 1.0))


def _serve(pipe: Any) -> None:
    global _to_server
    _to_server = pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=_end_with_server, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, arguments = pipe.recv()
            try:
                pipe.send([function(*arguments)])
            except Exception as error:
                pipe.send([error])


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
