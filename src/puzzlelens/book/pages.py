"""The grids that a book's pictures show, each with its page number and what is wrong with it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import prod

from puzzlelens.book.numbering import numbers_of
from puzzlelens.core import causes, trust
from puzzlelens.core.alphabet import EMPTY
from puzzlelens.core.causes import Cause
from puzzlelens.core.reading import Reading, counted, listed
from puzzlelens.puzzles.words import Finder
from puzzlelens.stream.align import ReadingArrays, overlap
from puzzlelens.stream.fuse import FusedGrid
from puzzlelens.stream.grids import Size, grids_of, is_legible
from puzzlelens.stream.observation import Observation

USUAL_SHARE = 0.6  # of the grids, for their size or their letters to be the book's
FEW_LETTERS = 6  # a book of so few different letters has the same ones on every page
EXAMPLE_SHARE = 0.5, 0.2  # of a page's cells, in a how-to-play grid with no number, and with one
LONGEST_LEAP = 500  # pages from the next highest number, past which a lone number is questioned
BLURRED_LEAP = 2  # the same, for the number on an illegible page
RETAKE_NUMBER = "take it again with the number sharp."


@dataclass(frozen=True, eq=False)
class BookPage:
    grid: FusedGrid
    reading: Reading  # as fused, and then corrected
    strangers: frozenset[str]  # letters that the book's other pages do not have
    oddity: str = ""  # a sentence, if its size or its letters are unlike the book's
    number_read: int | None = None
    objection: str = ""  # a sentence, if its number was not read or is not accepted
    is_example: bool = False  # a small grid, such as one that shows how to play

    @property
    def number(self) -> int | None:
        return None if self.objection else self.number_read

    @property
    def legible(self) -> bool:
        """Upside down, a blurred F is a sure D, all over the page."""
        strange = sum(row.count(each) for each in self.strangers for row in self.reading.grid)
        return is_legible(self.reading) and strange <= trust.MOST_DOUBTFUL * prod(
            self.reading.shape
        )

    @property
    def fault(self) -> str:
        """Why it is not accounted for, if it is not. It never depends on the word."""
        flaws = trust.flaws_of(self.reading)
        if trust.is_illegible(self.reading):
            return causes.advice([*trust.cell_causes(self.reading), *flaws])
        return self.oddity or causes.advice(flaws) or self.objection


def pages_of(
    observations: Sequence[Observation], word: str, length: int | None, size: Size | None
) -> list[BookPage]:
    """In the order first shown. `length` is the book's and `size` its grids', if known."""
    expected = size or _usual_size(each.reading for each in observations)
    grids = grids_of(observations, expected)
    strangers = _strange_letters(grids)
    pages = _with_retakes([BookPage(g, _confirmed(g, word, expected), strangers[g]) for g in grids])
    usual = size or _usual_size(page.reading for page in pages)
    pages = [replace(page, oddity=_oddity(page, usual, bool(size))) for page in pages]
    sound = {page.grid for page in pages if page.legible and not page.oddity}
    numbers = numbers_of([page.grid for page in pages], sound, length)
    pages = [replace(page, number_read=numbers[page.grid]) for page in pages]
    if any(numbers.values()):
        read = sorted({p.number for p in pages if p.number and p.legible}, reverse=True)
        pages = [replace(page, objection=_objection(page, read, length)) for page in pages]
    largest = usual or max((page.reading.shape for page in pages), default=(0, 0))
    return [replace(page, is_example=_is_example(page, largest)) for page in pages]


def letters_in(reading: Reading) -> frozenset[str]:
    """Those that are surely there."""
    doubtful = Counter(reading[cell] for cell in reading.doubts)
    return frozenset(Counter(chain(*reading.grid)) - doubtful) - {EMPTY}


def _usual_size(readings: Iterable[Reading]) -> Size | None:
    """Only grids with room all round vouch for it: all pages may be cropped alike."""
    whole = Counter(each.shape for each in readings if is_legible(each) and not each.flaws)
    return next((s for s, n in whole.items() if n > max(1, USUAL_SHARE * whole.total())), None)


def _strange_letters(grids: Sequence[FusedGrid]) -> dict[FusedGrid, frozenset[str]]:
    letters = {grid: letters_in(grid.reading) for grid in grids}
    alphabets = Counter(letters[grid] for grid in grids if is_legible(grid.reading))
    for usual, count in alphabets.most_common(1):
        if count > max(1, USUAL_SHARE * alphabets.total()) and len(usual) <= FEW_LETTERS:
            return {grid: own - usual for grid, own in letters.items()}
    return dict.fromkeys(grids, frozenset())


def _with_retakes(pages: Sequence[BookPage]) -> list[BookPage]:
    """A picture too poor to fuse is still known by a trace of its letters, or else its number."""
    good = [page for page in pages if page.legible and not page.reading.flaws]
    seen = {page: list(page.grid.observations) for page in pages}
    for poor in [page for page in pages if page not in good]:
        numbers = {each.scan.printed_page for each in seen[poor]} - {None}
        others = [page for page in good if page.grid.pictures.isdisjoint(poor.grid.pictures)]
        named = [p for p in others if any(each.scan.printed_page in numbers for each in seen[p])]
        turned = Reading.of(row[::-1] for row in reversed(poor.reading.grid))
        traces = ReadingArrays(Reading(poor.reading.grid)), ReadingArrays(turned)
        tried = named if poor.legible else others
        alike = (p for p in tried if any(overlap(p.grid.arrays, each).related for each in traces))
        # Clear letters are never overruled by a number, as they may be another book's.
        if retake := next(alike if is_legible(poor.reading) else chain(named, alike), None):
            seen[retake] += seen.pop(poor)
    return [replace(p, grid=replace(p.grid, observations=each)) for p, each in seen.items()]


def _oddity(page: BookPage, usual: Size | None, given: bool) -> str:
    if usual and page.reading.shape != usual:
        ours, theirs = (f"{rows}x{cols}" for rows, cols in (page.reading.shape, usual))
        return (
            f"The grid is {ours} where {'it should be' if given else 'the others are'} {theirs};"
            " take it again, flat and with a margin all round."
        )
    odd = sorted(page.strangers)
    return f"It reads as having {listed(odd)}, unlike the others; take it again." if odd else ""


def _objection(page: BookPage, read: Sequence[int], length: int | None) -> str:
    """`read` holds the numbers of the legible pages, the highest first."""
    if (number := page.number_read) is None:
        return f"Its page number was not read; {RETAKE_NUMBER}"
    reads = f"Its page number reads as {number}"
    # Two numbers in a row are not both misread, so then it is the length that is wrong.
    if length and number > length and not any(n > length and abs(n - number) == 1 for n in read):
        but = f"but the book has {counted(length, 'page')}"
        return f"{reads}, {but}; check the length, or {RETAKE_NUMBER}"
    other = next((each for each in read if each != number or not page.legible), number)
    if not length and number - other > (LONGEST_LEAP if page.legible else BLURRED_LEAP):
        return f"{reads}, far past the others; {RETAKE_NUMBER}"
    return ""


def _is_example(page: BookPage, size: Size) -> bool:
    """Ordinary word searches come in all sizes, so there only a lack of a number marks it."""
    reading, (rows, cols) = page.reading, page.reading.shape
    if reading.flaws or reading.notices or rows >= size[0] or cols >= size[1] or not page.legible:
        return False
    apart = len(letters_in(reading)) <= FEW_LETTERS or (page.objection and not page.number_read)
    return bool(apart) and rows * cols <= EXAMPLE_SHARE[bool(page.number_read)] * prod(size)


def _confirmed(grid: FusedGrid, word: str, size: Size | None) -> Reading:
    """With doubt on each letter of a hit that only one reading shows. Typed letters need none."""
    reading = grid.reading
    if reading.shape == size:  # so no line lies beyond the picture's edge
        reading = replace(reading, flaws=tuple(f for f in reading.flaws if f != Cause.NO_MARGIN))
    if not is_legible(reading) or not all(each.longer_side for each in grid.offsets):
        return reading
    runs = [run for run in Finder(reading).runs(word) if not run.differences(reading)]
    lone = {c for run in runs for c in run.cells if c not in reading.doubts and grid.support(c) < 2}
    return replace(
        reading,
        chances={**reading.chances, **{cell: {reading[cell]: 1.0} for cell in lone}},
        doubts={**reading.doubts, **dict.fromkeys(lone, Cause.UNCLEAR)},
    )
