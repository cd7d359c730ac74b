"""The seam between vision and logic: a grid of symbols, and what is in doubt about it."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from puzzlelens.core.alphabet import EMPTY
from puzzlelens.core.causes import Cause
from puzzlelens.core.rules import Cell as Cell
from puzzlelens.core.rules import Rules

Grid = tuple[tuple[str, ...], ...]
Chances = Mapping[str, float]  # symbol -> chance
ANYTHING = "*"  # among a cell's chances: it is illegible


@dataclass(frozen=True)
class Word:
    text: str
    misread: str = ""  # as it was first read from the page, if the grid corrected it
    rival: str = ""  # another reading of its print that is nearly as likely


@dataclass(frozen=True)
class Reading:
    grid: Grid
    chances: Mapping[Cell, Chances] = field(default_factory=dict)  # a cell left out is certain
    doubts: Mapping[Cell, Cause] = field(default_factory=dict)  # cells whose chances are too poor
    flaws: tuple[Cause, ...] = ()  # of the grid as a whole
    notices: tuple[Cause, ...] = ()  # worth a warning, but no reason to doubt this grid
    checked: frozenset[Cell] = frozenset()  # by a person
    options: tuple[str, ...] = ()  # Gap: the answer bar. Sudoku: its symbols, if not 1 to n
    box: tuple[int, int] | None = None  # Sudoku: the printed boxes' height and width, if seen
    # Sudoku: a player's own digits, which `grid` leaves out. EMPTY is the chance that the ink is
    # no entry. A digit that may be either a given or an entry is in `doubts` as well.
    entries: Mapping[Cell, Chances] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    # Other ways to read the rules, the likeliest first, each with its odds against `rules`.
    rival_rules: Sequence[tuple[float, Rules]] = ()
    language: str | None = None  # letters: the alphabet's code
    from_picture: bool = False  # so that even a sure cell may be misread

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]], options: Iterable[str] = ()) -> Reading:
        return cls(tuple(tuple(row) for row in rows), options=tuple(options))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.grid), len(self.grid[0])

    def __getitem__(self, cell: Cell) -> str:
        return self.grid[cell[0]][cell[1]]

    def cells(self) -> list[Cell]:
        return [(row, col) for row in range(self.shape[0]) for col in range(self.shape[1])]

    def filled(self) -> dict[Cell, str]:
        cells = ((r, c, s) for r, row in enumerate(self.grid) for c, s in enumerate(row))
        return {(r, c): symbol for r, c, symbol in cells if symbol != EMPTY}

    def changed(self, changes: Mapping[Cell, str]) -> Reading:
        rows = [list(row) for row in self.grid]
        for (row, col), symbol in changes.items():
            rows[row][col] = symbol
        return replace(self, grid=tuple(map(tuple, rows)))

    def settled(self, cells: Iterable[Cell]) -> Reading:
        """With these cells no longer in doubt."""
        sure = set(cells)
        return replace(self, doubts={at: d for at, d in self.doubts.items() if at not in sure})

    def confirmed(self, symbols: Mapping[Cell, str]) -> Reading:
        """With these cells as a person has checked them."""
        chances = {at: each for at, each in self.chances.items() if at not in symbols}
        reading = replace(self, chances=chances, checked=self.checked.union(symbols))
        return reading.changed(symbols).settled(symbols)

    def rivals(self, cell: Cell) -> Chances:
        """What a doubtful cell may be; nothing for a sure one."""
        return self.chances.get(cell, {}) if cell in self.doubts else {}

    def odds(self, cell: Cell, symbol: str) -> float:
        """How likely `symbol` is at `cell`, against what was read there."""
        if symbol == self[cell]:
            return 1.0
        chances = self.rivals(cell)
        chance = chances.get(symbol, 0.0) + chances.get(ANYTHING, 0.0) / 10
        return min(1.0, chance / max(chances.get(self[cell], 0.0), 0.01))

    def variants(self, symbols: Sequence[str]) -> Iterator[tuple[float, dict[Cell, str]]]:
        """(odds, changes) for every other way to read the doubtful cells, the likeliest first.

        The reading itself comes first, with no changes.
        """
        swaps = [(self.odds(at, s), at, s) for at in self.doubts for s in symbols if s != self[at]]
        swaps = sorted((swap for swap in swaps if swap[0] > 0), reverse=True)
        yield 1.0, {}
        # Each set of swaps is reached once: by adding the next swap, or by trading the last for it.
        queue: list[tuple[float, tuple[int, ...]]] = [(-swaps[0][0], (0,))] if swaps else []
        while queue:
            cost, chosen = heapq.heappop(queue)
            last = chosen[-1]
            changes = {swaps[index][1]: swaps[index][2] for index in chosen}
            if len(changes) == len(chosen):
                yield -cost, changes
            if last + 1 < len(swaps):
                further = cost * swaps[last + 1][0]
                heapq.heappush(queue, (further / swaps[last][0], (*chosen[:-1], last + 1)))
                if len(changes) == len(chosen):
                    heapq.heappush(queue, (further, (*chosen, last + 1)))

    def to_text(self) -> str:
        """The typed form, which `load.typed.parse_grids` reads back."""
        width = max(len(symbol) for row in self.grid for symbol in row)
        lines = [" ".join(symbol.ljust(width) for symbol in row).rstrip() for row in self.grid]
        if self.options:
            lines.append("options: " + " ".join(self.options))
        return "\n".join(lines)


def place(cell: Cell) -> str:
    """A cell as people count it."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def listed(items: Iterable[str], joint: str = "and") -> str:
    *most, last = items
    return f"{', '.join(most)} {joint} {last}" if most else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
