"""A strip of text -> pieces of ink, of which each letter is one or a few in a row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from puzzlelens.core.geometry import Array
from puzzlelens.vision import cut

HEIGHT = 56  # pixels, to which a strip is scaled
INK, FAINT_INK = 0.44, 0.3  # shares of full ink, above which a pixel belongs to a piece
# The rest are in letter heights.
SPECK = 0.4  # a lower piece is an accent or punctuation
ACCENT = 0.55  # above the baseline, at the least
WIDEST_WHOLE = 0.95  # a wider piece may be two letters that touch
NARROWEST = 0.3  # part of such a piece
THIN = 0.42  # ink in a column at which letters may touch
SPACE = 0.38


@dataclass(frozen=True, eq=False)
class Piece:
    mask: Array  # bool, the size of the strip
    left: int
    top: int
    right: int
    bottom: int
    blob: int  # pieces that were cut from one blob of ink share this

    @classmethod
    def of(cls, mask: Array, blob: int = 0) -> Piece:
        left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
        return cls(mask, left, top, left + width, top + height, blob)

    @property
    def height(self) -> int:
        return self.bottom - self.top


@dataclass(frozen=True, eq=False)
class Strip:
    ink: Array  # float32: 0 is paper and 1 is full ink
    size: float  # pixels: the height of most letters
    words: list[tuple[str, list[Piece]]]  # each with the space or comma that comes before it
    ending: str  # a colon, if the line is a label

    def crop(self, pieces: Sequence[Piece]) -> Array:
        """These pieces alone on paper, as the glyph network sees a letter."""
        whole = Piece.of(np.any([piece.mask for piece in pieces], axis=0))
        alone = self.ink * cv2.dilate(whole.mask.astype(np.uint8), np.ones((3, 3), np.uint8))
        side = round(cut.LETTER_VIEW * self.size)
        centre = (whole.left + whole.right - 1) / 2, (whole.top + whole.bottom - 1) / 2
        padded = cv2.copyMakeBorder(alone, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        patch = cv2.getRectSubPix(padded, (side, side), (centre[0] + 1, centre[1] + 1))
        return cv2.resize(patch, (cut.GLYPH_SIDE,) * 2, interpolation=cv2.INTER_AREA)


def cut_up(picture: Array, accents: bool, faint: bool) -> Strip | None:
    """None if it holds nothing like letters. Without `accents`, marks above letters are dropped."""
    ink = _ink(picture)
    count, labels = cv2.connectedComponents((ink > (FAINT_INK if faint else INK)).astype(np.uint8))
    blobs = [Piece.of(labels == label, label) for label in range(1, count)]
    # What reaches in from above or below belongs to another line, or to a frame.
    blobs = [b for b in blobs if b.top < HEIGHT / 2 < b.bottom or 0 < b.top < b.bottom < HEIGHT]
    tall = [b.height for b in blobs if b.height > HEIGHT / 5]
    if not tall:
        return None
    size = float(np.percentile(tall, 35))
    baseline = float(np.median([b.bottom for b in blobs if b.height > SPECK * size]))
    blobs = _with_parts_joined(blobs, size)
    letters = [b for b in blobs if b.height > SPECK * size and b.height < 0.97 * HEIGHT]
    letters = [part for blob in letters for part in _parted(blob, size)]
    specks = [b for b in blobs if b.height <= SPECK * size and b.mask.sum() > (size / 12) ** 2]
    stops = [each for each in specks if each.top > baseline - SPECK * size]
    raised = [each for each in specks if each.bottom < baseline - ACCENT * size and letters]
    colons = [dot for dot in raised if any(_offset(stop, dot) == 0 for stop in stops)]
    for speck in (each for each in raised if accents and each not in colons):
        nearest = min(letters, key=lambda piece: _offset(piece, speck))
        if _offset(nearest, speck) < SPECK * size:
            letters[letters.index(nearest)] = Piece.of(nearest.mask | speck.mask, nearest.blob)
    letters.sort(key=lambda piece: piece.left + piece.right)
    if not letters:
        return None
    ending = ":" if any(dot.left >= letters[-1].right - 1 for dot in colons) else ""
    return Strip(ink, size, _words(letters, [stop.left for stop in stops], size), ending)


def _ink(picture: Array) -> Array:
    width = max(1, round(picture.shape[1] * HEIGHT / picture.shape[0]))
    colour = cv2.resize(picture, (width, HEIGHT), interpolation=cv2.INTER_CUBIC)
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY).astype(np.float32)
    grey -= np.median(grey[[2, 3, -3, -2]])
    core = grey[HEIGHT // 3 : -HEIGHT // 3]
    dark, light = np.percentile(core, (3, 97))
    full = light if light > -dark else dark
    return np.asarray((grey / (full or 1)).clip(0, 1), np.float32)


def _with_parts_joined(blobs: list[Piece], size: float) -> list[Piece]:
    """A speck within a letter is part of it, as in Θ. So is a bar above or below it, as in Ξ."""
    for speck in [blob for blob in blobs if blob.height <= SPECK * size]:
        for host in (each for each in blobs if each is not speck and _offset(each, speck) == 0):
            within = host.top < (speck.top + speck.bottom) / 2 < host.bottom
            bar = SPECK * size < speck.right - speck.left < 2 * (host.right - host.left)
            if speck in blobs and (within or bar):
                joined = Piece.of(host.mask | speck.mask, host.blob)
                blobs = [joined if each is host else each for each in blobs if each is not speck]
    return blobs


def _offset(piece: Piece, speck: Piece) -> float:
    """How far an accent is to the side of a piece."""
    middle = (speck.left + speck.right) / 2
    return max(piece.left - middle, middle - piece.right, 0)


def _parted(blob: Piece, size: float) -> list[Piece]:
    """Cut at each thin place, in case letters touch. The reader joins what belongs together."""
    if blob.right - blob.left < WIDEST_WHOLE * size:
        return [blob]
    columns = blob.mask.sum(axis=0)
    cuts = [blob.left, blob.right]
    for x in (blob.left + np.argsort(columns[blob.left : blob.right], kind="stable")).tolist():
        if columns[x] < THIN * size and all(abs(x - each) > NARROWEST * size for each in cuts):
            cuts.append(x)
    across = np.arange(blob.mask.shape[1])
    parts = (
        blob.mask & (across >= left) & (across < right) for left, right in pairwise(sorted(cuts))
    )
    return [Piece.of(part, blob.blob) for part in parts]


def _words(pieces: list[Piece], stops: list[int], size: float) -> list[tuple[str, list[Piece]]]:
    gaps = [after.left - before.right for before, after in pairwise(pieces)]
    usual = float(np.median([gap for gap in gaps if gap > 0] or [0]))
    words = [("", pieces[:1])]
    for gap, piece in zip(gaps, pieces[1:], strict=True):
        if gap < max(SPACE * size, min(2 * usual, usual + SPACE * size)):
            words[-1][1].append(piece)
        elif any(piece.left - gap - 2 <= stop < piece.left for stop in stops):
            words.append((",", [piece]))
        else:
            words.append((" ", [piece]))
    return words
