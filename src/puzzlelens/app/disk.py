"""Where the app keeps things, and how it names and writes them."""

import json
import os
import re
import secrets
from functools import cache
from pathlib import Path

import platformdirs
from filelock import BaseFileLock, FileLock

from puzzlelens.core.files import write_whole

ID = "^[0-9a-f]{32}$"  # nothing else from a browser is ever made into a path


def data_folder() -> Path:
    chosen = os.environ.get("PUZZLELENS_DATA")
    return Path(chosen) if chosen else platformdirs.user_data_path("puzzlelens", False)


def model() -> str | None:
    return os.environ.get("PUZZLELENS_MODEL") or None


def trouble(error: OSError) -> str:
    return f"The computer cannot store this ({error.strerror}). Make room on its disk."


def new_id() -> str:
    return secrets.token_hex(16)


def is_id(text: str) -> bool:
    return re.fullmatch(ID, text) is not None


def private_folder(name: str) -> Path:
    """A folder in the data folder that other accounts cannot open."""
    for folder in (data_folder(), data_folder() / name):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def lock() -> BaseFileLock:
    """Held for every change to an index, since a second app may use the same folder."""
    return _lock_in(private_folder("private"))


@cache
def _lock_in(folder: Path) -> BaseFileLock:
    return FileLock(folder / "lock")


def write_json(path: Path, content: object) -> None:
    write_whole(path, json.dumps(content, indent=1).encode())
