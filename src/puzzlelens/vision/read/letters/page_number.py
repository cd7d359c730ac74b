"""Read the number printed on a page, above or below its grid.

The glyph network is quick, and settles digits that stand clearly apart. Parting small or soft
ones is guesswork, so those go to the text recogniser, which reads a word whole.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import cv2
import numpy as np

from puzzlelens.core.alphabet import DIGIT_SHAPES, GLYPHS
from puzzlelens.core.geometry import Array, Lattice, beside
from puzzlelens.vision import cut
from puzzlelens.vision.models.glyphs import GlyphNetwork
from puzzlelens.vision.wordlist import ocr

LETTER = 16  # pixels that a letter of the grid takes in a straightened margin
SPACE = 22  # of those pixels, across which characters belong together
DEPTH = 5.5  # rows searched beyond the grid
HEIGHTS = 0.4, 1.7  # of a digit, in letters of the grid
SMALLEST = 8  # pixels of the picture: in a lower digit an 8 may be a sure 4
DESK = 0.35  # share of the paper's brightness, below which mere noise would pass for ink
FAINT = 0.25  # share of a word's darkest ink
MOST_WORDS = 12
CLEAR, SURE = 0.95, 0.9  # chances for each character, from the glyph network and the recogniser
_DIGITS = np.array([[glyph in tuple(shapes) for shapes in DIGIT_SHAPES] for glyph in GLYPHS])
_LETTERS = np.array([len(glyph) == 1 for glyph in GLYPHS]) > _DIGITS.any(axis=1)
_NUMBER = re.compile(r"(?i)(?:page|p)?[-–—~.·•(\[ ]*([1-9]\d{0,3})[-–—~.·•)\] ]*")


def read_page_number(grey: Array, lattice: Lattice, network: GlyphNetwork) -> int | None:
    height, width = lattice.shape
    col_step, row_step = (lattice.content / LETTER / pitch for pitch in lattice.pitches)
    cols = np.arange(-2.5, width + 1.5, col_step)
    for first, last in ((height - 0.45, height - 1 + DEPTH), (-DEPTH, -0.55)):
        margin = cut.unbent(grey, lattice, cols, np.arange(first, last, row_step))
        margin = cv2.bitwise_not(margin) if lattice.light_ink else margin
        words = _short_words(margin, max(HEIGHTS[0], SMALLEST / lattice.content))
        if numbers := {n for word in words if (n := _number(*word, network))}:
            return numbers.pop() if len(numbers) == 1 else None
    return None


def _short_words(margin: Array, lowest: float) -> Iterator[tuple[Array, Array]]:
    """Each few characters that stand alone: their ink, with room above and below, and its mask."""
    paper = cv2.morphologyEx(margin, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    ink = cv2.divide(cv2.subtract(paper, margin), paper, scale=255)
    ink[paper < DESK * np.percentile(paper[::4, ::4], 80)] = 0
    nearby = cv2.convertScaleAbs(cv2.dilate(ink, np.ones((LETTER + 1,) * 2, np.uint8)), alpha=0.42)
    mask = ((ink > nearby) & (ink > 24)).view(np.uint8)
    joined = cv2.dilate(mask, np.ones((1, SPACE + 1), np.uint8))
    outlines, _ = cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [cv2.boundingRect(outline) for outline in outlines]
    boxes = [b for b in boxes if lowest < b[3] / LETTER < HEIGHTS[1] and b[2] < 8 * b[3] + SPACE]
    darkest = max((ink[y : y + h, x : x + w].max() for x, y, w, h in boxes), default=0)
    for left, top, width, height in boxes[:MOST_WORDS]:
        cols, room = slice(left, left + width), height // 4
        if room <= top <= len(margin) - height - room and 0 < left < margin.shape[1] - width:
            word = ink[top - room : top + height + room, cols]
            if word.max() > max(0.6 * darkest, 2 * int(word[[0, -1]].max())):
                yield word, mask[top : top + height, cols]


def _number(ink: Array, mask: Array, network: GlyphNetwork) -> int | None:
    inked, height, ink = np.asarray(mask.any(axis=0)), len(mask), ink / np.float32(ink.max())
    spans = np.flatnonzero(np.diff(np.pad(inked, 1))).reshape(-1, 2)
    crops = [_crop(ink[:, max(0, start - 1) : stop + 1], height) for start, stop in spans]
    chances = network(np.array(crops)).glyph
    digits = chances @ _DIGITS
    # A stroke that is too faint for the mask would leave a 4 as a 1, or lose a digit.
    stray = ink[:, ~beside(inked[None], 5)[0]].max(initial=0) > FAINT
    tall = all(
        mask[:, start:stop].any(axis=1).sum() > max(stop - start, height / 2)
        for start, stop in spans
    )
    if tall and not stray and digits.max(axis=1).min() > CLEAR:
        return _parsed("".join(map(str, digits.argmax(axis=1))))
    letters = chances @ _LETTERS > CLEAR
    if letters[-1] or (letters.sum() > 1 and GLYPHS[chances[0].argmax()] not in "Pp"):
        return None  # a word
    strip = cv2.cvtColor(cv2.convertScaleAbs(1 - ink, alpha=255), cv2.COLOR_GRAY2RGB)
    read = [max(span.chances.items(), key=lambda each: each[1]) for span in ocr.latin(strip, 1)]
    number = _parsed("".join(char for char, _ in read))
    blot = number == 1 and digits[:, 1].max() < SURE  # which the recogniser takes for a 1
    return None if blot or any(chance < SURE for char, chance in read if char.isdigit()) else number


def _crop(ink: Array, height: int) -> Array:
    scale = cut.GLYPH_SIDE / (cut.LETTER_VIEW * height)
    x, y = (cut.GLYPH_SIDE - 1 - scale * (np.array(ink.shape[::-1]) - 1)) / 2
    frame = np.array([[scale, 0, x], [0, scale, y]])
    return cv2.warpAffine(ink, frame, (cut.GLYPH_SIDE,) * 2, flags=cv2.INTER_CUBIC)


def _parsed(text: str) -> int | None:
    return int(found[1]) if (found := _NUMBER.fullmatch(text)) else None
