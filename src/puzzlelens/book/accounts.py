"""Which pages of the book the readings cover, and what is wrong with the rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, product
from statistics import median
from typing import Literal, NamedTuple, TypeAlias

from puzzlelens.book.pages import RETAKE_NUMBER, BookPage
from puzzlelens.core.reading import counted, listed
from puzzlelens.load.film import clock
from puzzlelens.load.sheets import Sheet
from puzzlelens.stream.grids import is_legible

CLOSE_PAGES = 3  # apart, for a photo taken between two pages to be of a page between them
LONGEST_TURN = 15  # seconds between two pages, for the ones between to have been skipped there
MOST_NAMED = 3  # pages with one fault, each on a line of its own
SMALLEST_LETTER = 8  # pixels in a film's frame
NO_GRID = "No letter grid was found. If it shows a puzzle, take it again, flat, sharp and whole."
PageState: TypeAlias = Literal["read", "missing", "duplicate", "unsure"]


class Skip(NamedTuple):
    """Pages that a film went past."""

    pages: list[int]
    source: int
    time: float


class Accounts:
    """No advice may tell which page holds a hit or a possible place."""

    def __init__(
        self,
        shown: Sequence[BookPage],
        sheets: Sequence[Sheet],
        unread: Mapping[int, str],
        length: int | None,
    ) -> None:
        """`unread` says why, for each of the `sheets` that gave no grid or is damaged."""
        self.shown, self.sheets, self.unread, self.length = shown, sheets, unread, length
        self.numbered = any(page.number_read for page in shown)
        self._in_order = sorted((at, p.number) for p in shown if p.number for at in p.grid.pictures)
        sound = {page.number for page in shown if page.is_example or not page.fault}
        all_there = bool(length and sound.issuperset(range(1, length + 1)))
        self._extras = [p for p in shown if p.is_example or self._is_cover(p, all_there)]
        # What has no number and is not clearly a page of its own may be any page, or none.
        self._strays = [page for page in shown if page not in self._extras and self._is_stray(page)]
        self.pages = [page for page in shown if page not in (*self._extras, *self._strays)]
        self.by_number: dict[int, list[BookPage]] = {p.number: [] for p in shown if p.number}
        for position, page in enumerate(self.pages, 1):
            if page.number or not self.numbered:
                self.by_number.setdefault(page.number or position, []).append(page)
        self.last = max([length or 0, *self.by_number])
        self._absent = [n for n in range(1, self.last + 1) if n not in self.by_number]
        self.missing = self._absent if self.numbered or not shown else []
        self.duplicates = sorted(n for n, each in self.by_number.items() if _is_repeated(each))
        self._clashes = sorted(n for n, each in self.by_number.items() if _is_clash(each))
        self.skips = [skip for run in _runs(self.missing) if (skip := self._skip(run))]
        self._whole = not (self._absent or self._clashes or any(p.fault for p in self.pages))
        self._overrun = bool(length and self.numbered and self.last > length)
        self.complete = length is not None and self._whole and not self._overrun
        self.coarse = self._coarse_films()

    @property
    def agreed_length(self) -> int | None:
        """The given length, unless the pages deny it or, having no numbers, cannot be placed."""
        beyond = any((page.number_read or 0) > (self.length or 0) for page in self.pages)
        unplaced = sum(not page.number for page in self.pages)
        seen = len(self.by_number) + unplaced if self.numbered else unplaced
        fits = seen <= self.last and not beyond if self.numbered else seen == self.length
        return self.length if fits else None

    def listed_pages(self) -> list[BookPage]:
        """Without examples, covers, and the scraps that a film showed between its pages."""
        turns = (p for p in self._strays if p.grid.filmed and self._around(p.grid.best.picture)[1])
        left_out = {*self._extras, *turns}
        return [page for page in self.shown if page not in left_out]

    def states(self) -> dict[int, PageState]:
        faulty = [n for n, pages in self.by_number.items() if any(page.fault for page in pages)]
        states: dict[int, PageState] = dict.fromkeys(range(1, self.last + 1), "read")
        states.update(dict.fromkeys(self.duplicates, "duplicate"))
        states.update(dict.fromkeys(self._absent, "missing"))
        states.update(dict.fromkeys(faulty + self._clashes, "unsure"))
        return states

    def notices(self) -> Iterator[str]:
        """What is worth knowing even once the word is found."""
        yield from (f"{self._name(source)}: {why}" for source, why in self.coarse.items())
        for skip in self.skips:
            if skip.source not in self.coarse:
                when = f"at {clock(skip.time)} in {self._name(skip.source)}"
                yield (
                    f"Skipped: {ranges(skip.pages)}, {when}. Two leaves may have stuck together,"
                    " or the book was not held still."
                )
        if self._overrun:
            yield f"The page numbers run to {self.last}, not {self.length}; check the length."
        if self.duplicates:
            yield f"More than once: {ranges(self.duplicates)}. The copies are combined."
        if self._clashes:
            yield (
                f"Different grids have the same page number: {ranges(self._clashes)}. Leave out"
                f" any that is from another book, or {RETAKE_NUMBER}"
            )
        for page in self._extras:
            name, shape = self._title(page), "x".join(map(str, page.reading.shape))
            yield f"{name}: This {shape} grid is left out, as an example or a cover."
        for source, why in self.unread.items():
            if why != NO_GRID:
                yield f"{self._name(source)}: {why}"

    def requests(self) -> Iterator[str]:
        """What it would take to account for the whole book."""
        if self.missing:
            yield f"Missing: {ranges(self.missing)}. Film or photograph each, with its number."
        by_fault = defaultdict(list)
        for page in self.listed_pages():
            needed = page not in self._strays or self._may_be_lacking(page.grid.best.picture)
            if page.fault and needed and page.grid.best.source not in self.coarse:
                by_fault[page.fault].append(page)
        for fault, pages in by_fault.items():
            if len(numbers := {page.number for page in pages if page.number}) > MOST_NAMED:
                yield f"{ranges(sorted(numbers)).capitalize()}: {fault}"
                pages = [page for page in pages if not page.number]
            yield from (f"{self._title(page)}: {fault}" for page in pages)
        for source, why in self.unread.items():
            if why == NO_GRID and self._may_be_lacking((source, 0)):
                yield f"{self._name(source)}: {why}"
        if self.pages and not self.length:
            yield "The book's length is not known, so pages may be lacking; say how many it has."
        elif self.pages and not self.numbered and self._absent:
            count = f"{len(self.pages)} of {counted(self.last, 'page')}"
            yield f"No page numbers were read, and only {count} are there; add the rest."

    def _name(self, source: int, time: float | None = None) -> str:
        sheet = self.sheets[source]
        return name_of(sheet.source, sheet.page if sheet.paged else None, time)

    def _title(self, page: BookPage) -> str:
        name = self._name(page.grid.best.source, page.grid.best.time)
        return f"Page {page.number} ({name})" if page.number else name

    def _around(self, picture: tuple[int, float]) -> tuple[int, int | None]:
        """The numbers of the pages that were shown just before, and just after."""
        before = [number for at, number in self._in_order if at <= picture]
        return (before or [0])[-1], next((n for at, n in self._in_order if at > picture), None)

    def _is_cover(self, page: BookPage, all_there: bool) -> bool:
        """It has no number, comes before page 1 or after the last, and is not needed or alike."""
        if page.number_read or not page.legible or not self.numbered:
            return False
        if any(at in page.grid.pictures for at, _ in self._in_order):
            return False
        outside = self._around(min(page.grid.pictures)) in ((0, 1), (self.length, None))
        return outside and (all_there or bool(page.oddity and not page.reading.flaws))

    def _is_stray(self, page: BookPage) -> bool:
        scrap = bool(page.oddity) and page.grid.filmed and self.numbered
        return not page.number and (scrap or not page.legible)

    def _may_be_lacking(self, picture: tuple[int, float]) -> bool:
        """Whether a picture that was not read could show a page that we still need."""
        before, after = self._around(picture)
        if self.complete or (after == before + 1) or (after is None and before == self.length):
            return False
        return not (self._whole and after is not None and 0 < after - before <= CLOSE_PAGES)

    def _skip(self, run: list[int]) -> Skip | None:
        sides = (
            [(e.source, e.moment) for p in self.by_number.get(n, ()) for e in p.grid.observations]
            for n in (run[0] - 1, run[-1] + 1)
        )
        turns = [
            (abs(b.start - a.stop), (min(a.stop, b.stop) + max(a.start, b.start)) / 2, source)
            for (source, a), (other, b) in product(*sides)
            if a and b and source == other
        ]
        seconds, middle, source = min(turns, default=(LONGEST_TURN, 0, 0))
        return Skip(run, source, round(middle, 2)) if seconds < LONGEST_TURN else None

    def _coarse_films(self) -> dict[int, str]:
        """Those whose letters are too small, if anything is amiss."""
        frames = defaultdict(list)
        for each in (each for page in self.shown for each in page.grid.observations if each.moment):
            frames[each.source].append(each)
        # With no numbers, a skipped leaf would go unnoticed.
        counted_out = self._whole and (self.numbered or self.complete)
        amiss = not counted_out or any(page.reading.doubts for page in self.shown)
        return {
            source: too_coarse(size)
            for source, each in frames.items()
            if amiss and (size := each[0].size)
            if median(frame.scan.lattice.content for frame in each) < SMALLEST_LETTER
        }


def too_coarse(size: tuple[int, int]) -> str:
    return (
        f"The film's resolution, {size[0]}x{size[1]}, is too coarse for these letters, so pages may"
        " be lost or misread. Film at 1080p or more, with the book filling the frame."
    )


def name_of(source: str, page: int | None, time: float | None) -> str:
    when = "" if time is None else f" at {clock(time)}"
    return f"{source}, page {page}" if page else source + when


def _is_repeated(pages: Sequence[BookPage]) -> bool:
    """A page that a film shows again is no duplicate, and nor is the retake of a blur."""
    return any(
        len({each.source for each in page.grid.offsets if is_legible(each.reading)}) > 1
        for page in pages
        if page.number
    )


def _is_clash(pages: Sequence[BookPage]) -> bool:
    """Grids of one number with other letters, unless one picture shows them together."""
    pictures = [page.grid.pictures for page in pages if page.legible]
    return len(pictures) > 1 and not set.intersection(*pictures)


def _runs(numbers: Sequence[int]) -> list[list[int]]:
    runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    return [[number for _, number in run] for _, run in runs]


def ranges(numbers: Sequence[int]) -> str:
    spans = (f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in _runs(numbers))
    return f"page{'s' if len(numbers) > 1 else ''} {listed(spans)}"
