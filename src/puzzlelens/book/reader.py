"""A worker's tasks: to read a photo, or a stretch of a film. Each gives its record as bytes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from puzzlelens.book.records import recorded
from puzzlelens.core import trust
from puzzlelens.core.alphabet import EMPTY
from puzzlelens.core.causes import Cause
from puzzlelens.core.geometry import Lattice, Page, resized
from puzzlelens.core.reading import Reading
from puzzlelens.core.timing import timed
from puzzlelens.load import typed
from puzzlelens.load.film import Part
from puzzlelens.load.sheets import FULL_SIDE, USUAL_SIDE, Content, checksum, decode
from puzzlelens.puzzles.kinds import WORD_SEARCH, kind_of
from puzzlelens.puzzles.words import Finder
from puzzlelens.stream.align import overlap
from puzzlelens.stream.fuse import FusedGrid
from puzzlelens.stream.grids import Size, is_sound
from puzzlelens.stream.hold_reader import RetryRequest, observe
from puzzlelens.stream.holds import FILM_INTERVAL
from puzzlelens.stream.observation import Observation, moved_scan, observed
from puzzlelens.vision import engine
from puzzlelens.vision.engine import Scan
from puzzlelens.vision.models import Models

SECOND_SCALE = 0.87, 1.2  # of a second reading, for a large picture and for a small one
LARGE = 2000  # pixels


@dataclass(frozen=True)
class Reader:
    """All that is known of the book, which goes with each task."""

    models: Models
    word: str
    size: Size | None = None

    def photo(self, content: Content, again: bool) -> bytes:
        def observations() -> list[Observation]:
            with timed("decode"):
                page = decode(content, FULL_SIDE if again else USUAL_SIDE)
            if isinstance(page, Page):
                return observed(page, self._scan_again(page) if again else self.scan(page))
            readings = typed.parse_grids(page, keep_zeros=True)
            kind_of(readings[0], [WORD_SEARCH])
            return list(map(typed_observation, readings))

        return recorded(observations, checksum(content))

    def _scan_again(self, page: Page) -> list[Scan]:
        """From other pixels: rescaled, on its side, and with no short cut."""
        scale, (height, width) = SECOND_SCALE[max(page.grey.shape) < LARGE], page.grey.shape
        turn = partial(cv2.rotate, rotateCode=cv2.ROTATE_90_CLOCKWISE)
        turned = Page(turn(resized(page.grey, scale)), lambda: turn(resized(page.colour, scale)))
        x, y = width / turned.grey.shape[0], height / turned.grey.shape[1]
        back = np.array([[0, x, (x - 1) / 2], [-y, 0, height - (y + 1) / 2], [0, 0, 1]])
        return [moved_scan(each, back) for each in self.scan(turned, True)]

    def stretch(self, part: Part) -> bytes:
        """Every frame's own reading, since a page may be fused with frames of other stretches."""
        samples = part.samples(FILM_INTERVAL)
        return recorded(lambda: observe(samples, self.scan, _FilmRetries(self)))

    def scan(self, page: Page, thorough: bool = False) -> list[Scan]:
        """A given size may mend a grid that falls short, but never cuts a whole one down to fit."""
        scans = engine.scan(page, [WORD_SEARCH], self.models, thorough=thorough, in_book=True)
        short = [each for each in scans if self.size and _falls_short(each.reading, self.size)]
        if not self.size or (scans and not short):
            return scans
        sized = engine.scan(page, [WORD_SEARCH], self.models, self.size, thorough)
        sized = [each for each in sized if not _has_bare_side(each.reading)]
        mended = {old: new for old in short for new in sized if new.lattice.overlaps(old.lattice)}
        return [mended.get(each, each) for each in scans] or sized

    def needs_second_reading(self, first: Observation) -> bool:
        """A photo that may hold the word, or a poor one that was read reduced."""
        if first.moment or not first.size:
            return False
        poor = not is_sound(first.reading) and first.longer_side < max(first.size)
        return poor or bool(Finder(first.reading).runs(self.word))


def both_readings(first: list[Observation], second: list[Observation]) -> list[Observation]:
    """A second reading that shows another grid confirms nothing. It only replaces a poor one."""
    pairs = {b: a for a in first for b in second if overlap(a.arrays, b.arrays).same}
    if len(pairs) < len(second) and not any(is_sound(each.reading) for each in first):
        return second
    numbers = {b: a.scan.printed_page or b.scan.printed_page for b, a in pairs.items()}
    return first + [replace(b, scan=replace(b.scan, printed_page=n)) for b, n in numbers.items()]


def typed_observation(reading: Reading) -> Observation:
    """With a plain lattice, though there is no picture."""
    centres, ones = np.indices(reading.shape)[::-1].transpose(1, 2, 0), np.ones(reading.shape)
    across, down = (ones[..., None] * step for step in np.eye(2))
    return Observation(
        Scan(WORD_SEARCH, reading, Lattice(centres, across, down, ones, 1), ones, 1, True)
    )


def _falls_short(reading: Reading, size: Size) -> bool:
    smaller = reading.shape[0] < size[0] or reading.shape[1] < size[1]
    return smaller or Cause.RAGGED in reading.flaws


def _has_bare_side(reading: Reading) -> bool:
    """A line of nothing makes up the size, but is not the line that was lost."""
    rows, columns = reading.grid, list(zip(*reading.grid, strict=True))
    return any(set(line) == {EMPTY} for line in (rows[0], rows[-1], columns[0], columns[-1]))


class _FilmRetries:
    """Whether a hold needs another frame read. It learns what this book's holds should show."""

    def __init__(self, reader: Reader) -> None:
        self._word, self._size = reader.word, reader.size
        self._shapes: Counter[Size] = Counter()
        self._spreads = self._numbers = False  # whether any have been seen
        self._new = True

    def __call__(self, grids: Sequence[FusedGrid]) -> RetryRequest:
        self._shapes.update(grid.reading.shape for grid in grids if not grid.reading.flaws)
        lacking = self._lacks_page_or_number(grids)
        if not all(self._is_whole(grid.reading) for grid in grids):
            return RetryRequest(max_retries=2)
        wanting = {grid: retries for grid in grids if (retries := self._retries(grid))}
        alone = len(wanting) == 1 < len(grids) and not lacking
        return RetryRequest(
            max([lacking, *wanting.values()]), next(iter(wanting)) if alone else None
        )

    def _is_whole(self, reading: Reading) -> bool:
        if self._size:
            return reading.shape == self._size and set(reading.flaws) <= {Cause.NO_MARGIN}
        return not reading.flaws and reading.shape == self._shapes.most_common(1)[0][0]

    def _retries(self, grid: FusedGrid) -> int:
        reading = grid.reading
        cells = (cell for run in Finder(reading).runs(self._word) for cell in run.cells)
        unconfirmed = any(cell in reading.doubts or grid.support(cell) < 2 for cell in cells)
        if unconfirmed or trust.is_illegible(reading) or grid.arrays.hidden.any():
            return 2
        return 1 if reading.doubts else 0

    def _lacks_page_or_number(self, grids: Sequence[FusedGrid]) -> bool:
        numbers = [n for grid in grids if (n := grid.scan_on(grid.best).printed_page)]
        spread = len(grids) == 2 and any(each.side for each in grids[0].observations)
        # At first it is not known whether there should be a facing page, or a number.
        lone = not spread and (self._spreads or self._new or not grids)
        unnumbered = not numbers and (self._numbers or self._new)
        clash = spread and bool(numbers) and max(numbers) - min(numbers) > 1
        self._spreads |= spread
        self._numbers |= bool(numbers)
        self._new = False
        return lone or unnumbered or clash
