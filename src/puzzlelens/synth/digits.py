"""Sudoku boards in many styles, half filled in or not, to train on."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from puzzlelens.core.alphabet import BLANK, PAIR
from puzzlelens.core.geometry import Array
from puzzlelens.core.sorts import Sort
from puzzlelens.synth import clutter
from puzzlelens.synth.clutter import Rng, between, one_of
from puzzlelens.synth.drawing import Drawing, ringed_centres
from puzzlelens.synth.fonts import Font, glyph, stamp, write
from puzzlelens.synth.hands import Hand
from puzzlelens.synth.letters import weighted
from puzzlelens.synth.ruled.boards import SIZES, any_board
from puzzlelens.synth.ruled.sheet import Sheet

ENTERED = "~"  # ends the label of a player's digit, which on a grey board is handwritten


def digit_board(
    font: Font, hand: Hand | None, box: tuple[int, int], capital: int, filled: float, rng: Rng
) -> Drawing:
    """The digits are random, and a share of the cells is `filled` with printed ones."""
    size = box[0] * box[1]
    share = rng.uniform(0.38, 0.76) if rng.random() < 0.8 else rng.uniform(0.22, 0.38)
    pitch = capital / share * np.exp(rng.normal(0, 0.03, 2))
    centres, shape = ringed_centres(size, size, pitch)
    grid, paper = centres[1:-1, 1:-1].copy(), rng.uniform(150, 255)
    page = np.full(shape, round(paper), np.uint8)
    _furnish(page, grid, pitch, box, paper, rng)
    labels = _write_digits(page, grid, pitch, font, hand, capital, filled, rng)
    if rng.random() < 0.35:
        page = clutter.show_through(page, rng.uniform(0.04, 0.22), rng)
    if rng.random() < 0.25:
        page = clutter.smudge(page, rng.uniform(4, 30), int(rng.integers(3, 30)), rng)
    return Drawing.of(page, grid, pitch, np.full(labels.shape, Sort.DIGITS), labels, capital)


def ruled_board(
    kind: str, font: Font, hand: Hand | None, pitch: float, rng: Rng
) -> tuple[Drawing, Sheet]:
    """In colour, with cages, regions, signs or marks. The sheet holds the truth about those."""
    pitches = pitch * np.exp(rng.normal(0, 0.02, 2))
    sheet = any_board(kind, one_of(rng, SIZES[kind]), pitches, font, rng)
    filled = one_of(rng, (0, 0, 0.1, 0.1, 0.5) if kind not in ("sudoku", "jigsaw") else (0.3, 0.7))
    room = rng.uniform(0.68, 0.85) if sheet.clues else sheet.inner
    capital = max(8, round(pitch * room * rng.uniform(0.38, 0.7)))
    middles = np.add(
        sheet.centres, (0, rng.uniform(0.2, 0.5) * (1 - room) * pitch * bool(sheet.clues))
    )
    layer = np.full(sheet.page.shape[:2], 255, np.uint8)
    labels = _write_digits(layer, middles, pitches * room, font, hand, capital, filled, rng)
    for cell in sheet.clues:  # nothing is written over a clue
        left, top = (sheet.centres[cell] - pitches / 2).astype(int)
        layer[top : top + int(0.33 * pitch), left : left + int(pitch)] = 255
    if rng.random() < 0.2:
        layer = clutter.show_through(layer, rng.uniform(0.04, 0.2), rng)
    hue = (255 - sheet.ink()) / 255
    inked = cv2.merge([cv2.convertScaleAbs(layer, alpha=h, beta=255 * (1 - h)) for h in hue])
    page = cv2.multiply(sheet.page, inked, scale=1 / 255)
    sorts = np.full(labels.shape, Sort.NONE if kind == "crossword" else Sort.DIGITS)
    return Drawing.of(page, sheet.centres, pitches, sorts, labels, capital), sheet


def grey_ruled_board(font: Font, hand: Hand | None, pitch: float, rng: Rng) -> Drawing:
    kind = one_of(rng, ("killer", "kenken", "futoshiki") * 3 + ("kenken", "jigsaw", "sudoku"))
    board, _ = ruled_board(kind, font, hand, pitch, rng)
    return replace(board, picture=cv2.cvtColor(board.picture, cv2.COLOR_RGB2GRAY))


def _write_digits(
    page: Array,
    grid: Array,
    pitch: Array,
    font: Font,
    hand: Hand | None,
    capital: int,
    filled: float,
    rng: Rng,
) -> Array:
    """Print, handwriting and notes on a grey page. Returns each cell's label."""
    size, paper = len(grid), float(page[0, 0])
    symbols = [str(number) for number in range(1, max(size, 9) + 1)]
    symbols[9:] = one_of(rng, (symbols[9:], "ABCDEFG", "abcdef0"))[: len(symbols) - 9]
    ink, pen = paper * rng.uniform(0, 0.6), paper * rng.uniform(0.1, 0.75)
    second_ink = paper * rng.uniform(0, 0.7) if rng.random() < 0.35 else ink  # an app's entries
    weight, stretch = rng.uniform(-0.4, 0.8) * capital / 26, between(rng, 0.85, 1.15)
    printed = cache(lambda digit: weighted(glyph(font, digit, capital).ink, weight, stretch))
    offset, tall = rng.normal(0, 0.04, 2) * pitch, rng.uniform(0.45, 0.8) * pitch[1]
    noted, selected = one_of(rng, (0, 0, 0.3, 0.8)), 0.1 * (rng.random() < 0.15)
    centred, behind = rng.random() < 0.45, between(rng, 0.08, 0.3) * (rng.random() < 0.12)
    note_height = max(4, int(min(capital * rng.uniform(0.33, 0.55), 0.3 * pitch[1])))
    labels = np.full((size, size), BLANK, object)
    for at in np.ndindex(size, size):
        digit, middle = one_of(rng, symbols), grid[at]
        if rng.random() < filled:
            mask, colour = printed(digit), one_of(rng, (ink, second_ink))
            if rng.random() < selected:
                round_ = one_of(rng, (0, 0.46)) * min(pitch)
                clutter.fill(page, clutter.rounded_box(middle, 0.46 * pitch, round_), colour)
                colour = paper
            middle, digit = middle + offset, digit if len(digit) == 1 else PAIR
        elif hand and size <= 9 and rng.random() < 0.65:
            mask, colour = hand.write(digit, max(8, int(tall * rng.uniform(0.85, 1.15))), rng), pen
            middle, digit = middle + rng.normal(0, 0.06, 2) * pitch, digit + ENTERED
        else:
            if rng.random() > 0.96:  # a speck or a crease
                where, speck = middle + rng.normal(0, 0.2, 2) * pitch, rng.uniform(0.15, 0.4)
                clutter.doodle(page, where, capital * speck, rng.uniform(pen, paper), rng)
            if behind and digit in "2345679" and rng.random() < 0.5:  # on the paper's other side
                mask = printed(digit)[:, ::-1]
                left, top = middle + offset[::-1] - np.array(mask.shape[::-1]) / 2
                stamp(page, mask, left, top, paper - behind * (paper - ink))
            if centred and rng.random() < noted:
                _centre_notes(page, middle, pitch, font, note_height, (pen, paper), rng)
            if rng.random() < noted * (0.4 if centred else 1):
                _notes(page, middle, pitch, font, hand, pen, rng)
            continue
        left, top = middle + 0.5 - np.array(mask.shape[::-1]) / 2
        stamp(page, mask, left, top, colour)
        labels[at] = digit
    return labels


def _furnish(
    page: Array, grid: Array, pitch: Array, box: tuple[int, int], paper: float, rng: Rng
) -> None:
    """Draw the cells. Tiles with wider gaps between the boxes move `grid` to suit."""
    rows, cols = np.indices(grid.shape[:2])
    unit, dark = pitch[0] / 46, paper * rng.uniform(0, 0.5)
    shadings = (
        rng.random(rows.shape) < rng.choice((0.05, 0.4)),
        (rows // box[0] + cols // box[1]) % 2 == 0,
        (rows == rng.integers(len(grid))) | (cols == rng.integers(len(grid))),
    )
    shaded = (one_of(rng, shadings) | one_of(rng, shadings)) & (rng.random() < 0.45)
    shade = paper * rng.uniform(0.62, 0.95)
    if rng.random() < 0.18:
        extra = rng.uniform(0, 0.14) * pitch
        grid += np.dstack([cols // box[1] - 1, rows // box[0] - 1]) * extra
        half, tile = pitch * rng.uniform(0.42, 0.485), paper * rng.uniform(0.75, 0.95)
        radius = min(half) * min(1, rng.uniform(0, 1.1) ** 2)
        for at in np.ndindex(rows.shape):
            box_of = clutter.rounded_box(grid[at], half, radius)
            clutter.fill(page, box_of, tile * shade / paper if shaded[at] else tile)
        return
    for middle in grid[shaded]:
        clutter.fill(page, clutter.rounded_box(middle, pitch / 2, 0), shade)
    thin = between(rng, 0.8, 2.6) * unit
    if rng.random() < 0.08:  # pale lines
        dark = 255
    clutter.rule(page, grid, pitch, (1, 1), dark + rng.random() * (0.93 * paper - dark), thin)
    clutter.rule(page, grid, pitch, box, dark, thin + rng.uniform(0, 3.5) * unit)
    if rng.random() < 0.1:  # no outer border
        clutter.rule(page, grid, pitch, (len(grid), len(grid)), paper, thin + 5 * unit)


def _centre_notes(
    page: Array,
    middle: Array,
    pitch: Array,
    font: Font,
    height: int,
    greys: tuple[float, float],
    rng: Rng,
) -> None:
    """Small digits in a row, as an app's centre marks. `greys` are the pen's and the paper's."""
    count = rng.integers(1, max(2, min(5, int(pitch[0] / height))) + 1)
    text = "".join(map(str, np.sort(rng.choice(9, count, replace=False)) + 1))
    if rng.random() < 0.15:  # the selected digit is lit
        spot = np.add(middle, (rng.uniform(-0.4, 0.4) * height * (count - 1), 0))
        clutter.fill(page, clutter.rounded_box(spot, np.full(2, height), height), 0.7 * greys[1])
    write(page, font, text, middle, height, greys[0])


def _notes(
    page: Array, middle: Array, pitch: Array, font: Font, hand: Hand | None, pen: float, rng: Rng
) -> None:
    notes = rng.choice(9, rng.integers(1, 4 if hand else 8), replace=False)
    for order, note in enumerate(notes.tolist()):
        if hand:  # along the top, or in the corners
            place = (order, 0) if notes[0] % 3 else (order % 2 * 2, order // 2 * 2)
            mask = hand.write(str(note + 1), max(8, int(pitch[1] * rng.uniform(0.2, 0.33))), rng)
            left, top = middle + (np.array(place) - 1) * 0.27 * pitch - len(mask) / 2
            stamp(page, mask, left, top, pen)
        else:
            where = middle + (np.array([note % 3, note // 3]) - 1) * 0.29 * pitch
            write(page, font, str(note + 1), where, max(4, int(pitch[1] / 5)), pen)
