"""What the workers do for the Solve page and for `POST /api/solve`."""

import io
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any

import puzzlelens
from puzzlelens.app import disk


def _solved(source: Any, size: str = "", **options: Any) -> Iterator[puzzlelens.Result]:
    shape = puzzlelens.parse_size(size)
    return puzzlelens.solve_each(source, size=shape, model=disk.model(), **options)


def warm_up() -> None:
    list(_solved(puzzlelens.example("sudoku")))


def records(
    path: Path, name: str, size: str, options: dict[str, Any]
) -> list[puzzlelens.PuzzleRecord]:
    return [each.to_dict() for each in _solved(puzzlelens.NamedFile(path, name), size, **options)]


def results(
    name: str, data: bytes, kind: str | None, size: str, page: tuple[str, int] | None
) -> list[puzzlelens.Result]:
    """Of a whole file, or of the one `page` with this source and number."""
    file = io.BytesIO(data)
    file.name = name
    found = _solved(file, size, kind=kind)
    if page:
        found = dropwhile(lambda each: (each.source, each.page) != page, found)
        found = takewhile(lambda each: (each.source, each.page) == page, found)
    return list(found)
