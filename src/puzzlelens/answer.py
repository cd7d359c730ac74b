"""What a kind of puzzle is, and what solving one gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from puzzlelens.reading import Cell, Reading, Word, counted

MOST_DOUBTFUL = 0.05  # share of a grid's cells


@dataclass(frozen=True)
class Correction:
    cell: Cell | None  # None where the grid corrected the word list
    before: str
    after: str
    why: str


@dataclass(frozen=True)
class Note:
    """One sentence of an explanation or hint, and the cell that it settles or points to."""

    text: str
    cell: Cell | None = None
    symbol: str | None = None


@dataclass(frozen=True)
class Stroke:
    start: Cell
    end: Cell
    sure: bool = True


@dataclass(frozen=True)
class Answer:
    status: str
    reading: Reading  # after any corrections
    message: str = ""
    summary: Sequence[str] = ()  # the answer, in sentences
    fields: Mapping[str, Any] = field(default_factory=dict)  # this kind's part of the JSON record
    corrections: Sequence[Correction] = ()
    fills: Mapping[Cell, str] = field(default_factory=dict)  # symbols to write on the picture
    strokes: Sequence[Stroke] = ()  # lines of cells to ring on the picture
    # Worked out on request, since they can cost more than the answer.
    explain: Callable[[], Sequence[Note]] = tuple
    hints: Callable[[], Sequence[Note]] = tuple


@dataclass(frozen=True)
class Kind:
    name: str
    symbols: Literal["letters", "digits", "shapes"]  # which finder and recogniser serve it
    needs: str  # what `fits` asks for, to tell someone whose grid does not
    fits: Callable[[Reading], bool]
    solve: Callable[[Reading, Sequence[Word]], Answer]
    sizes: Sequence[int] = ()  # cells a side, for a square board

    def answer(self, reading: Reading, words: Sequence[Word] = ()) -> Answer:
        """Solve, then withdraw our word for it if the reading is too poor, whatever the kind."""
        answer = self.solve(reading, words)
        doubts, (rows, cols) = len(answer.reading.doubts), reading.shape
        if reading.caveat:
            return replace(answer, status="unsure", message=reading.caveat)
        if doubts > MOST_DOUBTFUL * rows * cols and answer.status != "unsure":
            message = f"{counted(doubts, 'cell')} could not be read for certain; {RETAKE}."
            return replace(answer, status="unsure", message=message)
        return answer


RETAKE = "check the marked cells, or take a sharper, closer picture"


def overruled(reading: Reading, changes: Mapping[Cell, str], why: str) -> list[Correction]:
    return [Correction(cell, reading[cell], new, why) for cell, new in sorted(changes.items())]
