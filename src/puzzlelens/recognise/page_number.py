"""Read the number printed on a page, above or below its grid."""

from __future__ import annotations

import re
from collections.abc import Iterator

import cv2
import numpy as np

from puzzlelens import cut
from puzzlelens.alphabet import GLYPHS
from puzzlelens.geometry import Array, Lattice
from puzzlelens.recognise.network import Network

LETTER = 16  # pixels that a letter of the grid takes in a straightened margin
DEPTH = 5.5  # rows searched beyond the grid
HEIGHTS = 0.4, 1.7  # of a digit, in letters of the grid
SURE = 0.8
_LOOK_ALIKES = {"0": "0Oo", "1": "1Il", "2": "2Zz", "5": "5Ss", "9": "9gq"}
_DIGITS = np.array([[g in _LOOK_ALIKES.get(d, d) and len(g) == 1 for d in "0123456789"] for g in GLYPHS])


def read_page_number(grey: Array, lattice: Lattice, network: Network) -> int | None:
    height, width = lattice.shape
    col_step, row_step = (lattice.content / LETTER / pitch for pitch in lattice.pitches)
    cols = np.arange(-2.5, width + 1.5, col_step)
    for first, last in ((height - 0.45, height - 1 + DEPTH), (-DEPTH, -0.55)):
        margin = cut.unbent(grey, lattice, cols, np.arange(first, last, row_step))
        margin = cv2.bitwise_not(margin) if lattice.light_ink else margin
        numbers = {n for crops in _short_words(margin) if (n := _number(crops, network))}
        if numbers:
            return numbers.pop() if len(numbers) == 1 else None
    return None


def _short_words(margin: Array) -> Iterator[list[Array]]:
    """For each few characters that stand alone: their crops, under each way to part them."""
    paper = cv2.morphologyEx(margin, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    ink = cv2.divide(cv2.subtract(paper, margin), paper, scale=255)
    nearby = cv2.convertScaleAbs(cv2.dilate(ink, np.ones((LETTER + 1,) * 2, np.uint8)), alpha=0.45)
    mask = ((ink > nearby) & (ink > 28)).view(np.uint8)
    joined = cv2.dilate(mask, np.ones((1, LETTER + 1), np.uint8))
    outlines, _ = cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [cv2.boundingRect(outline) for outline in outlines]
    boxes = [b for b in boxes if HEIGHTS[0] < b[3] / LETTER < HEIGHTS[1] and b[2] < 8 * b[3] + LETTER]
    darkest = max((ink[y : y + h, x : x + w].max() for x, y, w, h in boxes), default=0)
    for left, top, width, height in boxes[:12]:
        window = np.s_[max(0, top - 1) : top + height + 1, left : left + width]
        if top > 0 and top + height < len(margin) and ink[window].max() > 0.6 * darkest:
            yield [_crops(ink[window], spans, height) for spans in _partings(mask[window], height)]


def _partings(mask: Array, height: int) -> list[list[tuple[int, int]]]:
    """Column spans of the characters; blurred digits touch, so wide ones are also tried split."""
    steps = np.flatnonzero(np.diff(np.pad(mask.any(axis=0), 1)))
    spans = [(a, b) for a, b in steps.reshape(-1, 2).tolist() if mask[:, a:b].any(axis=1).sum() > 0.55 * height]
    ways = [spans]
    for usual in (0.62, 0.8):
        split = []
        for start, stop in spans:
            count = max(1, round((stop - start) / (usual * height))) if stop - start > 0.95 * height else 1
            cuts = np.linspace(start, stop, count + 1).round().astype(int)
            for index in range(1, count):
                near = np.arange(-(height // 5), height // 5 + 1) + cuts[index]
                cuts[index] = near[(mask[:, near].sum(axis=0) + 0.2 * np.abs(near - cuts[index])).argmin()]
            split += list(zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True))
        if split not in ways:
            ways.append(split)
    return [way for way in ways if way]


def _crops(ink: Array, spans: list[tuple[int, int]], height: int) -> Array:
    scale, middle = cut.GLYPH_SIDE / (cut.LETTER_VIEW * height), (cut.GLYPH_SIDE - 1) / 2
    crops = []
    for start, stop in spans:
        alone = ink[:, max(0, start - 1) : stop + 1] / np.float32(max(ink[:, start:stop].max(), 1))
        x, y = middle - scale * (np.array(alone.shape[::-1]) - 1) / 2
        crops.append(cv2.warpAffine(alone, np.array([[scale, 0, x], [0, scale, y]]), (cut.GLYPH_SIDE,) * 2))
    return np.array(crops)


def _number(partings: list[Array], network: Network) -> int | None:
    best, certainty = None, SURE
    for crops in partings:
        chances = network(crops).glyph
        digits = chances @ _DIGITS
        text = "".join(GLYPHS[index][0] for index in chances.argmax(axis=1)).upper()
        if label := re.match(r"P[AO][G9Q]E|P(?=\d)", text):
            digits = digits[label.end() :]
        if 0 < len(digits) <= 4 and digits.max(axis=1).min() > certainty and digits[0].argmax():
            best, certainty = int("".join(map(str, digits.argmax(axis=1)))), digits.max(axis=1).min()
    return best
