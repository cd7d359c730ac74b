"""Sudoku in the middle of a game, in colour: on paper with a pen, or in an app."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from puzzlelens.core.alphabet import BLANK
from puzzlelens.core.geometry import Array
from puzzlelens.core.rules import BOXES
from puzzlelens.core.sorts import Sort
from puzzlelens.synth import clutter
from puzzlelens.synth.clutter import Rng, between, one_of
from puzzlelens.synth.digits import ENTERED
from puzzlelens.synth.drawing import Drawing
from puzzlelens.synth.fonts import Font, glyph, stamp
from puzzlelens.synth.hands import Hand
from puzzlelens.synth.letters import weighted
from puzzlelens.synth.ruled.sheet import Sheet, any_groups, parted, singly

SYMBOLS = "123456789ABCDEFG"
RED = np.array([215, 40, 40])


def played_board(
    fonts: list[Font], hand: Hand | None, size: int, sparse: bool, rng: Rng
) -> Drawing:
    """With a `hand` it is on paper. A `sparse` board has few givens or none, like a killer."""
    game = _Game(size, sparse, bool(hand), rng)
    colour, weight, shade, disc = rng.random(4) < (
        (0, 0, 0.12, 0.02) if hand else (0.58, 0.25, 0.25, 0.06)
    )
    if hand:
        pens = _hue(rng), (30, 40, 150), np.full(3, rng.uniform(10, 60)), game.sheet.ink(0.25, 0.7)
        game.inks[game.entered] = one_of(rng, pens)
    elif colour or not (weight or shade or disc):
        game.colour_apart()
    if shade:
        game.grounds[game.given] *= game.sheet.tint(strength=between(rng, 0.06, 0.4)) / game.paper
    if disc:
        game.discs[game.given] = game.sheet.tint(strength=between(rng, 0.1, 0.5))
    if not hand:
        game.light_up()
    board = game.drawn(fonts, hand, weight)
    page = _darkened(board.picture, rng) if not hand and rng.random() < 0.38 else board.picture
    if hand and rng.random() < 0.6:
        page = _unevenly(page, game.paper * rng.uniform(0.85, 1.15, 3), game.sheet.pitch[0], rng)
    if rng.random() < 0.15:  # creases, or the grain of a wooden board
        grain = np.full(page.shape[:2], 255, np.uint8)
        grain = clutter.smudge(grain, rng.uniform(4, 30), int(rng.integers(3, 30)), rng)
        page = cv2.multiply(page, cv2.merge([grain] * 3), scale=1 / 255)
    return replace(board, picture=page)


class _Game:
    """Who wrote each digit, and each cell's ink, ground and disc, which is -1 if it has none."""

    def __init__(self, size: int, sparse: bool, on_paper: bool, rng: Rng) -> None:
        (high, wide), (rows, cols) = BOXES.get(size, (1, size)), np.indices((size, size))
        self.rng, self.rows, self.cols = rng, rows, cols
        self.boxes = rows // high * high + cols // wide
        self.digits = rng.permutation(size)[(rows % high * wide + rows // high + cols) % size] + 1
        lots = rng.random(rows.shape)
        lots = np.minimum(lots, lots[::-1, ::-1]) if rng.random() < 0.5 else lots
        share = rng.uniform(0.25, 0.45 if size == 9 and rng.random() < 0.55 else 0.78)
        share = one_of(rng, (0, 0, 0.06, 0.15, share)) if sparse else share
        self.given = lots < np.quantile(lots, share)
        progress = one_of(rng, (0, 0.03, 0.1, *rng.random(4) ** 1.5, 1, *[0] * (2 + 4 * on_paper)))
        self.entered = ~self.given & (rng.random(rows.shape) < progress)
        slips = rng.random(rows.shape) < one_of(rng, (0, 0, 1.3)) / (self.entered.sum() + 0.5)
        self.wrong = self.entered & slips
        self.digits[self.wrong] = (self.digits[self.wrong] + rng.integers(size - 1)) % size + 1
        tinted = rng.uniform(190, 255) * rng.uniform(0.8, 1, 3)
        self.paper = one_of(rng, (np.full(3, 255.0), tinted))
        self.sheet = Sheet(size, np.full(2, rng.uniform(36, 50)), self.paper, rng)
        self.inks = np.tile(self.sheet.ink(0.75), (size, size, 1))
        if rng.random() < 0.03:  # a colour to each digit
            self.inks = np.array([_hue(rng) for _ in range(size + 1)])[self.digits]
        self.grounds, self.discs = self._decoration(sparse), np.full(self.inks.shape, -1.0)

    def _decoration(self, sparse: bool) -> Array:
        """Shading that says nothing of who wrote a digit."""
        rng, size, rows, cols = self.rng, self.sheet.size, self.rows, self.cols
        patterns = [np.add(*np.divmod(self.boxes, round(size**0.5))) % 2] * 5
        patterns += [self.boxes, (rows + cols) % 2, rng.random(rows.shape) < 0.15]
        patterns += [(rows == cols) | (rows + cols == size - 1), (rows % 4 > 0) & (cols % 4 > 0)]
        patterns += [any_groups(size, size, 0.8, rng)] * (1 + 6 * sparse)
        groups = one_of(rng, patterns).astype(int) * (rng.random() < 0.35)
        tints = (self.sheet.tint(strength=between(rng, 0.05, 0.4)) for _ in range(size))
        groups ^= groups.any() and rng.integers(2)
        return np.asarray(np.array([self.paper, *tints])[groups % size])

    def colour_apart(self) -> None:
        """Entries are most often in a colour, and otherwise grey, or the givens are."""
        rng, plain = self.rng, self.inks[0, 0].copy()
        grey = plain + rng.uniform(0.2, 0.5) * (self.paper - plain)
        deep = _hue(rng) * rng.uniform(0.4, 0.9)
        pairs = [(plain, grey), (deep, grey)] * 3 + [(plain, _hue(rng))] * 13
        pairs += [(grey, plain), (grey, 255 * (hue := _hue(rng)) / hue.max() * 0.8)]
        pairs += [(deep, plain), (deep, _hue(rng))]
        self.inks[self.given], self.inks[self.entered] = one_of(rng, pairs)

    def light_up(self) -> None:
        """What an app does to the selected cell, its lines, its twins, and a mistake."""
        rng, filled = self.rng, self.given | self.entered
        likely = (1 + 3 * filled + 4 * self.entered + 50 * self.wrong).ravel()
        at = divmod(rng.choice(likely.size, p=likely / likely.sum()), self.sheet.size)
        lines = self.rows == at[0], self.cols == at[1]
        selected, twins = lines[0] & lines[1], (self.digits == self.digits[at]) & filled
        peers = lines[0] | lines[1] | ((self.boxes == self.boxes[at]) & (rng.random() < 0.7))
        hue, lit = rng.random() if rng.random() < 0.85 else None, rng.random() < 0.8
        for cells, often, strongest in (
            (peers, 0.55, 0.2),
            (twins, 0.7, 0.7),
            (selected, 0.7, 0.8),
        ):
            colour = self.sheet.tint(hue, strongest * between(rng, 0.25, 1))
            cells = cells & lit & (rng.random() < often)
            under = self.grounds[cells]
            mixes = colour, colour, 0.6 * colour + 0.4 * under, colour * under / self.paper
            self.grounds[cells] = one_of(rng, mixes)
            self.discs[cells & (self.discs[..., 0] >= 0)] = colour
        marked, fate = one_of(rng, (selected, twins, twins)), rng.random()
        if fate < 0.12:
            self.inks[marked], one_of(rng, (self.discs, self.grounds))[marked] = 255, _hue(rng)
        elif fate < 0.17:
            self.inks[marked] = _hue(rng)
        clashing = twins & peers & self.wrong[at] & (rng.random() < 0.5)
        if rng.random() < 0.6:
            self.inks[self.wrong | (clashing & (rng.random() < 0.3))] = RED * rng.uniform(
                0.8, 1.15, 3
            )
        if rng.random() < 0.5:
            self.grounds[self.wrong | clashing] = self.sheet.tint(0.5, between(rng, 0.15, 0.7))

    def drawn(self, fonts: list[Font], hand: Hand | None, bold_givens: bool) -> Drawing:
        rng, sheet, pitch = self.rng, self.sheet, self.sheet.pitch
        font, height = one_of(rng, fonts), round(pitch[0] * rng.uniform(0.28, 0.68))
        given = entered = font, height, rng.uniform(-0.2, 0.7)
        if bold_givens:
            given = font, height, rng.uniform(0.5, 1)
            other, smaller = (
                one_of(rng, (font, font, one_of(rng, fonts))),
                one_of(rng, (1, 1, 0.85)),
            )
            entered = other, round(height * smaller), rng.uniform(-0.3, 0.1)
        for ground in np.unique(self.grounds.reshape(-1, 3), axis=0):
            sheet.shade((self.grounds == ground).all(axis=2), ground)
        dark = sheet.ink(0.45)
        sheet.walls(parted(singly(sheet.size), True), dark + rng.random() * (self.paper - dark), 1)
        sheet.walls(parted(self.boxes, True), dark, rng.uniform(1.5, 3.5))
        if rng.random() < 0.05:
            ink, width = sheet.ink(0.2), rng.uniform(1, 3)
            for ends in (sheet.centres[[0, -1], [0, -1]], sheet.centres[[0, -1], [-1, 0]]):
                clutter.line(sheet.page, ends, ink, width)
        half, tall = pitch * rng.uniform(0.38, 0.47), pitch[0] * rng.uniform(0.45, 0.8)
        offset, labels = rng.normal(0, 0.025, 2) * pitch, np.full(self.rows.shape, BLANK, object)
        for row, col in np.argwhere(self.given | self.entered).tolist():
            middle, digit = sheet.centres[row, col], SYMBOLS[self.digits[row, col] - 1]
            if (disc := self.discs[row, col])[0] >= 0:
                clutter.fill(sheet.page, clutter.rounded_box(middle, half, half[0]), disc)
            if hand and self.entered[row, col]:
                mask = hand.write(digit, int(tall * rng.uniform(0.85, 1.15)), rng)
                middle = middle + rng.normal(0, 0.06, 2) * pitch
            else:
                face, size, weight = given if self.given[row, col] else entered
                mask = weighted(glyph(face, digit, size).ink, weight, 1)
            left, top = middle + offset - np.array(mask.shape[::-1]) / 2
            stamp(sheet.page, mask, left, top, self.inks[row, col])
            labels[row, col] = digit + ENTERED * bool(self.entered[row, col])
        sorts = np.full(labels.shape, Sort.DIGITS)
        return Drawing.of(sheet.page, sheet.centres, pitch, sorts, labels, height)


def _unevenly(page: Array, sheen: Array, pitch: float, rng: Rng) -> Array:
    """Print that is paler in places, and softer in others."""
    soft = cv2.GaussianBlur(page, (0, 0), pitch * rng.uniform(0.01, 0.05))
    for other, most in ((sheen, rng.uniform(0.1, 0.6)), (soft, 1)):
        patches = rng.random(rng.integers(2, 8, 2)) ** between(rng, 1, 8)
        share = most * cv2.resize(patches, page.shape[1::-1])[..., None]
        page = (page + share * (np.asarray(other, float) - page)).clip(0, 255).astype(np.uint8)
    return page


def _darkened(page: Array, rng: Rng) -> Array:
    """A dark theme, in the same hues."""
    layers = cv2.cvtColor(page, cv2.COLOR_RGB2HLS)
    layers[..., 1] = 255 - layers[..., 1]
    gain, lift = np.eye(3) * rng.uniform(0.65, 1), between(rng, 8, 100) * rng.random(3) ** 0.5
    return cv2.transform(cv2.cvtColor(layers, cv2.COLOR_HLS2RGB), np.column_stack([gain, lift]))


def _hue(rng: Rng) -> Array:
    """A colour that digits can be read in, most often a blue."""
    angle = rng.normal(215, 15) if rng.random() < 0.45 else rng.uniform(0, 360)
    hsv = np.array([[[angle % 360, rng.uniform(0.4, 1), rng.uniform(0.4, 0.9)]]], np.float32)
    return np.asarray(255 * cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)[0, 0], float)
