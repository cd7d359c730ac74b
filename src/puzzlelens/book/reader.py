"""The work done on one page of a book. What goes in and comes out is plain data."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from puzzlelens import pipeline
from puzzlelens.errors import cause_of
from puzzlelens.kinds import WORD_SEARCH, kind_of
from puzzlelens.load import typed
from puzzlelens.load.sheets import FULL_SIDE, USUAL_SIDE, Content, decode
from puzzlelens.reading import Reading
from puzzlelens.recognise.models import Models

Record = dict[str, Any]  # JSON: {"grids": [...]}, or {"error": sentence}


@dataclass(frozen=True)
class Grid:
    reading: Reading
    number: int | None  # printed on the page


def read_sheet(content: Content, models: Models, thorough: bool) -> Record:
    """A `thorough` reading is at full resolution, with every letter put through the network."""
    try:
        page = decode(content, FULL_SIDE if thorough else USUAL_SIDE)
        if isinstance(page, str):
            grids = [Grid(reading, None) for reading in typed.parse_grids(page, keep_zeros=True)]
            kind_of(grids[0].reading, [WORD_SEARCH])
        else:
            scans = pipeline.scan(page, [WORD_SEARCH], models, thorough=thorough)
            grids = [Grid(scan.reading, scan.printed_page) for scan in scans]
    except Exception as error:  # one bad file must not stop the run
        return {"error": cause_of(error)}
    return {"grids": [_plain(grid) for grid in grids]}


def _plain(grid: Grid) -> Record:
    return {
        "rows": ["".join(row) for row in grid.reading.grid],
        "doubts": [[*cell, dict(chances)] for cell, chances in grid.reading.doubts.items()],
        "caveat": grid.reading.caveat,
        "number": grid.number,
    }


def grids_in(record: Record) -> list[Grid]:
    return [
        Grid(
            Reading(
                tuple(map(tuple, grid["rows"])),
                {(row, col): chances for row, col, chances in grid["doubts"]},
                caveat=grid["caveat"],
            ),
            grid["number"],
        )
        for grid in record.get("grids", ())
    ]


def confirmed(first: list[Grid], second: list[Grid]) -> list[Grid]:
    """What two readings of one sheet agree on; where both are sure and differ, neither is."""
    if [grid.reading.shape for grid in first] == [grid.reading.shape for grid in second]:
        return [
            Grid(agreed(a.reading, b.reading), b.number or a.number)
            for a, b in zip(first, second, strict=True)
        ]
    if second and not any(_is_clean(grid.reading) for grid in first):
        return second
    caveat = "Two readings of this page disagree about its size; take it again."
    return [Grid(_unconfirmed(grid.reading, caveat), grid.number) for grid in first]


def _is_clean(reading: Reading) -> bool:
    return not reading.caveat and not reading.doubts


def _unconfirmed(reading: Reading, caveat: str) -> Reading:
    doubts = {cell: {reading[cell]: 1.0} for cell in reading.cells()} | dict(reading.doubts)
    return replace(reading, doubts=doubts, caveat=caveat)


def agreed(first: Reading, second: Reading) -> Reading:
    """The second reading, with doubt wherever the first was sure of something else."""
    doubts = dict(second.doubts)
    for cell in second.cells():
        if first[cell] == second[cell]:
            if cell not in first.doubts and doubts.get(cell, {}).get(second[cell], 0) > 0.7:
                del doubts[cell]
        elif cell not in first.doubts or first.odds(cell, second[cell]) < 0.05:
            doubts[cell] = {**doubts.get(cell, {}), first[cell]: 0.5, second[cell]: 0.5}
    return replace(second, doubts=doubts)
