"""A flat page -> its lines of text."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

import cv2
import numpy as np

from puzzlelens.core.geometry import Array
from puzzlelens.core.text import Box, Line, Span
from puzzlelens.vision.wordlist import detect
from puzzlelens.vision.wordlist.flat import Flat

Recogniser = Callable[[Array], Iterable[Span]]  # of an upright RGB strip
LEAST_PRINT = 0.45  # of the contrast within a word that was read
MARGIN = 0.15  # line heights, from the end of a box to its ink
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


class PageText:
    """Its lines are found once, and read once in each alphabet, however many grids ask."""

    def __init__(self, make: Callable[[], Flat]) -> None:
        self._make = make
        self._lines: dict[Recogniser, list[Line]] = {}

    @cached_property
    def _page(self) -> Flat:
        return self._make()

    @cached_property
    def _boxes(self) -> list[Array]:
        return list(detect.line_boxes(self._page.picture))

    def lines(self, recognise: Recogniser) -> list[Line]:
        if recognise not in self._lines:
            self._lines[recognise] = [self._read(box, recognise) for box in self._boxes]
        return self._lines[recognise]

    def line_at(self, place: Box, recognise: Recogniser) -> Line:
        return self._read(_corners(place), recognise)

    def has_print(self, place: Box, like: Box) -> bool:
        return self._contrast(place) > LEAST_PRINT * self._contrast(like)

    def _contrast(self, box: Box) -> float:
        """From one column of pixels to the next, which letters have and rules do not."""
        core = self._strip(_corners(Box(box.left, box.right, box.middle, box.height / 2)))
        return float(np.abs(np.diff(core.astype(np.float32), axis=1)).mean())

    def _strip(self, corners: Array) -> Array:
        size = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1).round().clip(2)
        view = cv2.getAffineTransform(corners[:3], (_CORNERS[:3] * size).astype(np.float32))
        return cv2.warpAffine(
            self._page.picture, view, size.astype(int), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
        )

    def _read(self, corners: Array, recognise: Recogniser) -> Line:
        strip = self._strip(corners)
        sides = (corners + np.roll(corners, 1, axis=0)) / 2  # the left one first
        left, right = float(sides[0, 0]), float(sides[2, 0])
        width, shares = right - left, recognise(strip)
        spans = [Span(left + s.left * width, left + s.right * width, s.chances) for s in shares]
        return Line(
            Box(left, right, float(corners[:, 1].mean()), len(strip)),
            spans or [Span(left, right, {"": 1})],
            not self._page.shows(sides),
            not self._page.shows(sides[::2] + MARGIN * len(strip) * np.array([(1, 0), (-1, 0)])),
            _colours(strip),
        )


def _colours(strip: Array) -> tuple[float, ...]:
    """Blur makes ink paler, but leaves its tint."""
    pixels = strip.reshape(-1, 3)
    paper = np.median(pixels, axis=0)
    ink = np.average(pixels, axis=0, weights=np.square(pixels - paper).sum(axis=1) ** 2 + 1)
    return (*paper.tolist(), *(ink - ink.mean()).tolist())


def _corners(box: Box) -> Array:
    size, origin = (box.right - box.left, box.height), (box.left, box.middle - box.height / 2)
    return np.asarray(_CORNERS * size + origin, np.float32)
