"""What we ask of the computer that we run on, without changing it for the host program."""

from __future__ import annotations

import importlib
import os
import threading
from functools import cache
from typing import Any

_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"
_IMPORTING = threading.Lock()


def cores() -> int:
    """How many cores we can keep busy. A container's quota may be far below the host's."""
    from loky import cpu_count

    return int(cpu_count())


@cache
def reuse_memory() -> None:
    """glibc hands each page's buffers back to the system, until it has freed one that is larger."""
    bytes(31 * 2**20)


def onnxruntime() -> Any:
    """The module, with its telemetry off. It reads the switch once, as it is imported."""
    with _IMPORTING:
        ours = _NO_TELEMETRY not in os.environ
        os.environ.setdefault(_NO_TELEMETRY, "1")
        try:
            return importlib.import_module("onnxruntime")
        finally:
            if ours:
                del os.environ[_NO_TELEMETRY]
