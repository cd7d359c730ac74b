"""Page -> the puzzles on it. The only module that knows the order of the stages.

No one way of looking suits every picture, so several are tried, the cheap and likely ones first,
until one gives a reading that cannot be bettered.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from puzzlelens.alphabet import ASKED, EMPTY
from puzzlelens.answer import Kind
from puzzlelens.find.boards import moved_back, square_boards
from puzzlelens.find.lettering import lettered
from puzzlelens.find.loose import loose_symbols
from puzzlelens.find.marks import InkView, letter_lattices
from puzzlelens.find.rulings import ruled_lattices
from puzzlelens.find.tiles import TileView, border_strength, tile_lattices
from puzzlelens.geometry import Array, Board, Lattice, Page
from puzzlelens.reading import OTHER_SCRIPT, Reading
from puzzlelens.recognise import digits, letter_grid, shape_board
from puzzlelens.recognise.models import Models
from puzzlelens.recognise.page_number import read_page_number

View = InkView | TileView
INK = InkView()
SCREEN = TileView(700, False, (2, 5, 12, 30))
PRINT = TileView(640, True, (4, 9, 20), blur=1.0)
FINE = TileView(2000, False, (2, 5, 12, 30))
LETTERED = PRINT, FINE  # views whose cells may hold a word search
LATER_VIEWS: tuple[View, ...] = (
    InkView(light_ink=True),
    FINE,
    InkView(blur=1.2, level=0.35),
    InkView(erase_rules=True),
    TileView(900, False, (3, 5, 8, 14), blur=1.3),
    TileView(1000, True, (3, 6, 14), blur=1.5),
    TileView(700, False, (2, 3, 5, 8), blur=0.8, tone=71),
    TileView(700, False, (5, 12, 30), bridge=9),
    InkView(1600, level=0.6),
    InkView(500, blur=1, floor=0.12),
    InkView(1400, light_ink=True, level=0.6, erase_rules=True),
    TileView(460, False, (2, 3, 4, 6, 10), blur=1.1),
    TileView(420, True, (3, 6, 12), blur=0.8),
    TileView(1100, False, (2, 3, 5, 8), blur=0.9, bridge=5),
    TileView(1100, False, (1, 2, 3, 4), blur=1.1),
    TileView(350, False, (1, 2, 3, 4), blur=0.9),
)
MOST_LATTICES = 8  # of one view
LEAST_SHARE = 0.3  # of the main puzzle's area, for another to count
SMALL_GRID = 36  # cells: so few letters might be a board's symbols, or a part of something larger


@dataclass(frozen=True, eq=False)
class Scan:
    """What vision makes of one puzzle."""

    kind: Kind
    reading: Reading
    lattice: Lattice
    confidence: Array  # (rows, cols)
    view: View
    merit: float  # between scans of one place, the higher wins
    final: bool  # no other view could do better
    printed_page: int | None = None


def scan(
    page: Page,
    kinds: Sequence[Kind],
    models: Models,
    size: tuple[int, int] | None = None,
    thorough: bool = False,
) -> list[Scan]:
    """The puzzles of these kinds on the page, the main one first."""
    looker = _Looker(page, kinds, models, size, thorough)
    scans: list[Scan] = []
    first: tuple[View, ...] = (SCREEN, INK, PRINT) if _is_flat(page.grey) else (INK, PRINT, SCREEN)
    for view in (*first, *LATER_VIEWS) if min(page.grey.shape) >= 24 else ():
        for found in looker.look(view):
            rivals = [other for other in scans if other.lattice.overlaps(found.lattice)]
            if found.merit > 1.004 * sum(rival.merit for rival in rivals):
                scans = [other for other in scans if other not in rivals] + [found]
        scans = _in_order(scans)
        if scans and scans[0].reading.caveat == OTHER_SCRIPT and view is FINE:
            break  # no view will make it Latin
        if scans and all(each.final for each in scans):
            small = scans[0].kind.symbols == "letters" and scans[0].confidence.size <= SMALL_GRID
            if not small or view not in first[:-1]:
                break
    return [_numbered(each, page, models) for each in scans]


def _is_flat(grey: Array) -> bool:
    """Whether most pixels equal their neighbours, as in a screenshot and never in a photo."""
    sample = grey[:: 1 + len(grey) // 60]
    return (
        bool(np.mean(sample[:, 12::5] == sample[:, :-12:5]) > 0.45) if grey.shape[1] > 12 else False
    )


def _in_order(scans: list[Scan]) -> list[Scan]:
    """The main puzzle first, without the scraps; puzzles of one size go in reading order."""

    def weight(each: Scan) -> float:
        return each.lattice.area * (0.4 if each.reading.caveat or not each.final else 1)

    scans = sorted(scans, key=weight, reverse=True)
    if len(scans) < 2:
        return scans
    main, *others = scans
    others = [
        s
        for s in others
        if weight(s) > LEAST_SHARE * weight(main) or (s.final and s.confidence.size > 63)
    ]
    peers = [main, *(each for each in others if each.lattice.area > 0.75 * main.lattice.area)]
    across, down = main.lattice.across.mean(axis=(0, 1)), main.lattice.down.mean(axis=(0, 1))

    def position(each: Scan) -> tuple[int, float]:
        offset = each.lattice.centres.mean(axis=(0, 1)) - main.lattice.centres.mean(axis=(0, 1))
        return round(offset @ down / (down @ down) / main.lattice.shape[0]), offset @ across

    peers = [
        each
        for each in peers
        if each.kind is main.kind
        and (each.final or not main.final or each.confidence.shape == main.confidence.shape)
    ]
    return sorted(peers, key=position) + [each for each in others if each not in peers]


def _numbered(found: Scan, page: Page, models: Models) -> Scan:
    if found.kind.symbols != "letters":
        return found
    return replace(found, printed_page=read_page_number(page.grey, found.lattice, models.glyphs()))


@dataclass(frozen=True)
class _Looker:
    page: Page
    kinds: Sequence[Kind]
    models: Models
    size: tuple[int, int] | None
    thorough: bool

    def look(self, view: View) -> Iterator[Scan]:
        found = self._letters(view) if isinstance(view, InkView) else self._boards(view)
        return (each for each in found if self.size in (None, each.reading.shape))

    def _kinds(self, symbols: str) -> list[Kind]:
        return [kind for kind in self.kinds if kind.symbols == symbols]

    def _letters(self, view: InkView) -> Iterator[Scan]:
        lattices = letter_lattices(self.page.grey, view) if self._kinds("letters") else []
        for lattice in lattices[:MOST_LATTICES]:
            if lattice.seen.sum() >= min(60, 0.2 * lattices[0].seen.sum()):
                yield from self._letter_grid(lattice, view)

    def _letter_grid(self, lattice: Lattice, view: View) -> Iterator[Scan]:
        grid = letter_grid.read_grid(
            self.page.grey, lattice, self.models.glyphs(), self.size, self.thorough
        )
        for kind in self._kinds("letters") if grid else ():
            assert grid is not None
            symbols = "".join(map("".join, grid.reading.grid))
            numbers = sum(map(str.isdigit, symbols)) > sum(map(str.isalpha, symbols))
            # Rows of digits are a table or a calendar, unless a word search was asked for.
            if kind.fits(grid.reading) and (not numbers or len(self.kinds) == 1):
                yield Scan(
                    kind,
                    grid.reading,
                    grid.lattice,
                    grid.confidence,
                    view,
                    grid.letters,
                    grid.clean,
                )
                return

    def _boards(self, view: TileView) -> Iterator[Scan]:
        shapes = [] if view is PRINT else self._kinds("shapes")
        if not (shapes or self._kinds("digits") or view in LETTERED):
            return
        strength = border_strength(self.page, view)
        factor = max(self.page.grey.shape) / max(strength.shape)
        done: list[Lattice] = []
        for lattice in self._cell_lattices(strength, view, done):
            lattice = lattice.scaled(factor)
            if any(lattice.overlaps(other) for other in done):
                continue
            readings = [s for kind in shapes for s in self._shape_board(lattice, view, kind)]
            if not any(each.final for each in readings):
                readings += [
                    s for k in self._kinds("digits") for s in self._digit_board(lattice, view, k)
                ]
            if (
                not readings
                and view in LETTERED
                and lattice.seen.sum() >= 16
                and self._kinds("letters")
            ):
                # Letters that touch their ruling make no marks of their own.
                readings += self._letter_grid(lettered(self.page.grey, lattice), view)
            done += [each.lattice for each in readings if each.final]
            yield from readings

    def _cell_lattices(
        self, strength: Array, view: TileView, done: list[Lattice]
    ) -> Iterator[Lattice]:
        yield from tile_lattices(strength, view)[:MOST_LATTICES]
        if not done and not view.printed:
            for level in view.levels[1::2]:
                yield from ruled_lattices(strength, level)[:2]

    def _squares(self, lattice: Lattice, kind: Kind) -> Iterator[Board]:
        sizes = [n for n in kind.sizes if self.size in (None, (n, n))]
        return square_boards(self.page.grey, lattice, sizes)

    def _shape_board(self, lattice: Lattice, view: View, kind: Kind) -> Iterator[Scan]:
        for board in self._squares(lattice, kind):
            if found := self._shapes_on(board, view, kind):
                yield self._without_bar(found, board, view) or found

    def _shapes_on(self, board: Board, view: View, kind: Kind) -> Scan | None:
        colour, models = self.page.colour, self.models
        around = partial(loose_symbols, colour, board.lattice)
        read = shape_board.read_board(colour, board, models.shapes(), models.glyphs, around)
        if read and kind.fits(read.reading):
            return _judged(kind, read.reading, read.lattice, read.confidence, view)
        return None

    def _without_bar(self, found: Scan, board: Board, view: View) -> Scan | None:
        """A full last line may be the answer bar, if the board goes on at the other end."""
        grid = np.array(found.reading.grid)
        for axis in (0, 1) if len(found.reading.options) < len(grid) else ():
            other = moved_back(board, axis)
            in_frame = other.lattice.clearance(self.page.grey).min() > 0.25 * other.lattice.pitch
            if in_frame and not {EMPTY, ASKED} & set(grid.take(-1, axis)):
                moved = self._shapes_on(other, view, found.kind)
                if moved and moved.final and set(np.take(moved.reading.grid, 0, axis)) != {EMPTY}:
                    return replace(moved, merit=max(moved.merit, found.merit))
        return None

    def _digit_board(self, lattice: Lattice, view: View, kind: Kind) -> Iterator[Scan]:
        for board in self._squares(lattice, kind):
            for read in digits.read_board(self.page.grey, board.lattice, self.models.glyphs()):
                if kind.fits(read.reading):
                    yield (
                        found := _judged(kind, read.reading, read.lattice, read.confidence, view)
                    )
                    if found.final:
                        break


def _judged(kind: Kind, reading: Reading, lattice: Lattice, confidence: Array, view: View) -> Scan:
    """A board has rules, and a reading that keeps them is the likelier one."""
    status = kind.solve(reading, ()).status
    lawful = {"solved": 3, "unsure": 2.95, "ambiguous": 2.9}.get(status, 1.2)
    # Of two windows on one board, the right one holds more of its symbols.
    merit = (
        float(confidence.sum() + len(reading.filled()) / 2)
        * lawful
        * (0.7 if reading.caveat else 1)
    )
    final = status == "solved" or (status == "ambiguous" and not reading.doubts)
    return Scan(kind, reading, lattice, confidence, view, merit, final and not reading.caveat)
