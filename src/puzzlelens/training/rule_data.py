"""Ruled boards as the rule network meets them, and the tops of their cells for the clue network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from puzzlelens.core.geometry import POSES, Array, posed
from puzzlelens.synth import clutter, scenes
from puzzlelens.synth.clutter import Rng, between, one_of
from puzzlelens.synth.digits import ruled_board
from puzzlelens.synth.drawing import Drawing
from puzzlelens.synth.fonts import stamp
from puzzlelens.synth.hands import Hand
from puzzlelens.training.crops import found_lattice, in_colour
from puzzlelens.training.stock import Stock
from puzzlelens.vision.cut.rules import clue_crops, flat_board

KINDS = ("sudoku", "killer", "kenken", "futoshiki") * 5 + ("killer", "jigsaw", "jigsaw")
RINGS = 2  # of cells round a board
BLOCKS = 200
LEGIBLE = 4.3  # pixels: the height of the smallest print that can be read


@dataclass(frozen=True, eq=False)
class Example:
    board: Array  # flat, RGB
    truth: Array  # (Rule, rows, cols), with a place for every half cell of `board`
    crops: Sequence[Array]
    clues: Sequence[str]


def examples(stock: Stock, count: int, seed: int) -> Iterator[Example]:
    rng = np.random.default_rng(seed)
    blocks = [scenes.any_block(stock.printed, stock.fonts, rng) for _ in range(min(BLOCKS, count))]
    for _ in range(count):
        kind = one_of(rng, KINDS) if rng.random() > 0.02 else "crossword"
        hand = Hand.any(stock.hands, rng) if rng.random() < 0.12 else None
        drawing, sheet = ruled_board(
            kind, one_of(rng, stock.printed), hand, rng.uniform(56, 72), rng
        )
        zoom = min(1, between(rng, LEGIBLE / sheet.finest, 2))
        drawing = _among(drawing, blocks, rng)
        screen = rng.random() < 0.55 or zoom * sheet.finest < 1.5 * LEGIBLE
        if rng.random() < (0.22 if screen else 0.05):  # a dark theme
            dark = cv2.convertScaleAbs(drawing.picture, alpha=-rng.uniform(0.75, 1), beta=255)
            drawing = replace(drawing, picture=dark)
        photo = in_colour(drawing, zoom, sheet.finest, screen, rng)
        lattice, grey = found_lattice(photo, rng), cv2.cvtColor(photo.picture, cv2.COLOR_RGB2GRAY)
        crops, clues = [], list(sheet.clues.values())
        if clues:
            cells = np.ravel_multi_index(np.transpose(list(sheet.clues)), lattice.shape)
            crops = list(clue_crops(grey, lattice, cells))
            # A clue that is not upright is none, which tells which way round a board is.
            pose = int(rng.integers(1, POSES))
            moved = np.argsort(posed(np.arange(sheet.size**2).reshape(lattice.shape), pose), None)
            crops += list(clue_crops(grey, lattice.posed(pose), moved[rng.choice(cells, 2)]))
            clues += ["", ""]
        edge = (2 * RINGS - 1,) * 2
        truth = np.pad(sheet.truth, ((0, 0), edge, edge))
        yield Example(flat_board(photo.picture, lattice, RINGS), truth, crops, clues)


def _among(drawing: Drawing, blocks: Sequence[Array], rng: Rng) -> Drawing:
    """With print round the board and pen marks on it, and perhaps cropped to it."""
    page, (low, high), pitch = drawing.picture, drawing.bounds, drawing.pitch
    for _ in range(one_of(rng, (0, 1, 3))):
        block = cv2.resize(one_of(rng, blocks), None, fx=(scale := between(rng, 1, 2.5)), fy=scale)
        corner, axis, gap = rng.uniform(low - pitch, high), rng.integers(2), between(rng, 4, pitch)
        before = low[axis] - gap - block.shape[1 - axis]
        corner[axis] = one_of(rng, (before, high[axis] + gap))
        stamp(page, block, corner[0], corner[1], rng.uniform(0, 150))
    for _ in range(one_of(rng, (0, 0, 0, 0, 1, 4))):
        middle, colour = rng.uniform(low, high), rng.uniform(40, 180) * np.array([1, 1, 1.3])
        points = middle + rng.normal(0, 0.15 * pitch, (rng.integers(2, 7), 2))
        if rng.random() < 0.4:  # a ring round a digit
            points = clutter.loop(rng.choice(drawing.centres) + rng.normal(0, 2, (2, 2)), 22, rng)
        clutter.line(page, points, colour, rng.uniform(1, 2.5))
    if rng.random() < 0.2:
        gap = rng.uniform(-3, 6)
        (left, top), (right, bottom) = (low - gap).astype(int), (high + gap).astype(int)
        return replace(
            drawing, picture=page[top:bottom, left:right], centres=drawing.centres - (left, top)
        )
    return drawing
