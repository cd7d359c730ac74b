"""The Solve page's puzzles. The server holds each as it was read, and the page holds the edits."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

import puzzlelens
from puzzlelens.app import disk, inbox, reading, showing, solve
from puzzlelens.app.replies import Json, Refusal, reply

MOST_FILES, MOST_BYTES, MOST_IDLE_SECONDS = 500, 2**30, 12 * 3600
GONE = "The app was restarted, or left for a long time, so your last puzzle is gone. Add it again."
MOST_HINTS = 450  # each comes with all the marks so far, so their cost grows as the square
Lesson = Literal["hints", "explanation"]
Drawn = dict[Literal["hints", "step", "check", "explain", "word", "rules"], Any]

router = APIRouter(prefix="/puzzles", tags=["the Solve page"])


@dataclass
class _Held:
    name: str
    data: bytes
    results: list[puzzlelens.Result]
    used: float = field(default_factory=time.time)


_held: dict[str, _Held] = {}


class Source(BaseModel):
    """An upload that has arrived, a typed grid, or the kind of an example."""

    name: str
    upload: str = ""
    text: str = ""
    example: str = ""


class Again(BaseModel):
    kind: str | None = None
    size: str = ""


class Edits(BaseModel):
    """`cells` correct the reading and `entries` are a player's moves, as [row, column, symbol]."""

    cells: list[tuple[int, int, str]] = []
    entries: list[tuple[int, int, str]] = []
    rules: dict[str, Any] | None = None
    words: str | None = None
    language: str = ""
    bend: bool | None = None
    all_words: bool | None = None


@router.post("")
async def read(request: Request, source: Source) -> Response:
    """Read a file, and list its puzzles."""
    data, box = source.text.encode(), inbox.photos()
    if source.example:
        data = await asyncio.to_thread(lambda: puzzlelens.example(source.example))
    elif source.upload in _held:  # the answer was lost on its way
        return _listed(source.upload)
    elif source.upload:
        data = await asyncio.to_thread(box.take, source.upload)
    results = await solve.in_worker(request, reading.results, source.name, data, None, "", None)
    return _hold(source.upload or disk.new_id(), _Held(source.name, data, results))


@router.post("/{file}/{index}/again")
async def read_again(request: Request, file: str, index: int, asked: Again) -> Response:
    """Read one puzzle's page again, as this kind or size."""
    old, held = _result(file, index), _held[file]
    arguments = held.name, held.data, asked.kind, asked.size, (old.source, old.page)
    results = await solve.in_worker(request, reading.results, *arguments)
    if not any(each.kind for each in results):
        raise Refusal(400, "That finds no puzzle here; try another kind or size.")
    return _hold(disk.new_id(), _Held(held.name, held.data, results))


@router.get("/{file}/{index}/picture")
def picture(file: str, index: int) -> Response:
    """The upright picture with nothing drawn on it, and where its cells lie."""
    return reply(showing.picture(_result(file, index)))


@router.post("/{file}/{index}/answer")
def answer(file: str, index: int, edits: Edits) -> Response:
    """The record after these edits, with the marks that show it."""
    result = _edited(file, index, edits)
    marks = {
        "answerMarks": result.marks(explain=result.kind == "gap"),
        "checkMarks": result.marks(hints=0, check=True),
        "ruleMarks": result.marks(rules=True) if result.entries else [],
    }
    return reply(showing.pictured(result) | marks | {"check": result.check()})


@router.post("/{file}/{index}/steps")
def steps(file: str, index: int, edits: Edits, of: Lesson, word: str = "") -> Response:
    """Every hint or step, so that stepping needs no request. They share one list of marks."""
    result, hinted, told = _edited(file, index, edits, word), of == "hints", []
    places: dict[str, tuple[int, puzzlelens.Mark]] = {}
    for count, note in enumerate(result.notes(of)[: MOST_HINTS if hinted else None], 1):
        marks = result.marks(hints=count, check=True) if hinted else result.marks(step=count)
        own = [places.setdefault(str(mark), (len(places), mark))[0] for mark in marks]
        told.append({"parts": note["parts"], "number": note["number"], "marks": own})
    return reply({"steps": told, "marks": [m for _, m in places.values()], "grade": result.grade})


@router.post("/{file}/{index}/overlay")
def overlay(file: str, index: int, edits: Edits, marks: Drawn, word: str = "") -> Response:
    """The whole picture with these marks, as a PNG."""
    drawn = _edited(file, index, edits, word).overlay(**cast("Json", marks))
    return Response(showing.encoded(drawn, "PNG"), media_type="image/png")


def _hold(file: str, held: _Held) -> Response:
    size = len(held.data)
    for age, (key, each) in enumerate(sorted(_held.items(), key=lambda item: -item[1].used), 2):
        size += len(each.data)
        if age > MOST_FILES or size > MOST_BYTES or each.used < held.used - MOST_IDLE_SECONDS:
            del _held[key]
    _held[file] = held
    return _listed(file)


def _listed(file: str) -> Response:
    return reply(
        [
            {"id": f"{file}/{index}", "shape": [len(row) for row in result.grid]}
            | {name: getattr(result, name) for name in ("source", "page", "kind", "message")}
            for index, result in enumerate(_held[file].results)
        ]
    )


def _result(file: str, index: int) -> puzzlelens.Result:
    held = _held.get(file)
    if not held or not 0 <= index < len(held.results):
        raise Refusal(404, GONE)
    held.used = time.time()
    return held.results[index]


def _edited(file: str, index: int, edits: Edits, only_word: str = "") -> puzzlelens.Result:
    first = _result(file, index)
    if not only_word and edits == Edits():
        return first
    cells, entries = ({(r, c): s for r, c, s in each} for each in (edits.cells, edits.entries))
    grid = [[cells.get((r, c), s) for c, s in enumerate(row)] for r, row in enumerate(first.grid)]
    listed = None if edits.words is None else puzzlelens.read_words(edits.words)
    return first.corrected(
        grid,
        [only_word] if only_word else listed,
        checked=list(cells),
        entries=entries,
        rules=cast("puzzlelens.Rules | None", edits.rules),
        language=edits.language or None,
        bend=edits.bend,
        all_words=False if only_word else edits.all_words,
    )
