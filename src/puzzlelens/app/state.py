"""What one browser tab holds. Nothing here is shared between tabs."""

from __future__ import annotations

import io
import os
import secrets
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from puzzlelens import Result

T = TypeVar("T")


class File(io.BytesIO):
    """Bytes with a name, which is only ever shown: nothing from a browser is taken for a path."""

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(data)
        self.name = name


@dataclass
class Puzzle:
    first: Result  # as it was read
    result: Result  # with the person's changes
    key: str = field(default_factory=lambda: secrets.token_hex(4))
    grid: list[list[str]] | None = None  # as edited; for the moment it may be no puzzle
    words: list[str] | None = None
    edited: set[tuple[int, int]] = field(default_factory=set)
    problem: str = ""
    hints: int = 0
    tiles: dict[str, str] | None = None


@dataclass
class Desk:
    """The Solve page's input, which the X-ray shows too."""

    files: list[File] = field(default_factory=list)
    puzzles: list[Puzzle] | None = None  # None until the files have been read
    chosen: int = 0
    kind: str | None = None
    size: tuple[int, int] | None = None
    spoilers: bool = True
    uploads: int = 0  # a new uploader each time, so that the last one's files are let go

    def take(self, files: list[File]) -> None:
        self.files, self.puzzles, self.chosen = files, None, 0
        self.kind = self.size = None
        self.uploads += 1


def held(kind: type[T]) -> T:
    if kind.__name__ not in st.session_state:
        st.session_state[kind.__name__] = kind()
    value: T = st.session_state[kind.__name__]
    return value


def model() -> str | None:
    return os.environ.get("PUZZLELENS_MODEL") or None


def examples_folder() -> str:
    return os.environ.get("PUZZLELENS_EXAMPLES", "examples")
