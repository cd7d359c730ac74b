"""A ruled board of printed digits, most of its cells empty -> a Reading."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from puzzlelens import cut
from puzzlelens.alphabet import BLANK, EMPTY, GLYPHS, JUNK
from puzzlelens.geometry import Array, Lattice
from puzzlelens.reading import Reading, counted
from puzzlelens.recognise.network import Network, Scores, likely_turns, normalised

SYMBOLS = (EMPTY, *"123456789")
SURE = 0.995  # a cell read with less is open to repair
LEAST_CHANCE = 1e-4
SOFTNESS = 0.85  # power applied to the network's chances: real print is harder than its training
LEAST_DIGITS = 0.6  # share of the inked cells that must look like digits
LEAST_GIVENS = 0.14  # share of the cells
FEW_ENTRIES = 2  # different digits: so few that look handwritten may be the font's quirk
NOTE_HEIGHT = 0.55  # share of a given's height, below which a mark is a pencil note
_COLUMNS = [GLYPHS.index(glyph) for glyph in (BLANK, *SYMBOLS[1:])]


@dataclass(frozen=True, eq=False)
class DigitBoard:
    reading: Reading
    lattice: Lattice
    confidence: Array  # (rows, cols)


def read_board(grey: Array, lattice: Lattice, network: Network) -> list[DigitBoard]:
    """One reading for each way up that may be right, the likeliest first."""
    middles = cut.cell_patches(grey, lattice, (0.6, 0.6), 12).reshape(-1, 144).astype(np.float32)
    skew = ((middles - middles.mean(axis=1, keepdims=True)) ** 3).sum()
    lattice = replace(lattice, light_ink=bool(skew > 0))
    crops = cut.digit_crops(grey, lattice)
    scores = network(crops)
    inked = np.flatnonzero(scores.glyph[:, _COLUMNS[0]] < 0.5)
    if len(inked) < LEAST_GIVENS * len(crops):
        return []
    boards = []
    for turn in likely_turns(scores.turn[inked]):
        turned = lattice.turned(turn)
        upright = cut.digit_crops(grey, turned) if turn else crops
        if board := _assembled(upright, network(upright) if turn else scores, turned):
            boards.append(board)
    return boards


def _height(crop: Array) -> int:
    """Of the tallest mark within the cell's lines."""
    inner = crop[4:-4, 5:-5]
    _, _, stats, _ = cv2.connectedComponentsWithStats((inner > 0.4 * inner.max()).view(np.uint8))
    return int(stats[1:, cv2.CC_STAT_HEIGHT].max(initial=0))


def _without_notes(chances: Array, crops: Array) -> Array:
    unclear = np.flatnonzero((chances.max(axis=1) < SURE) & (chances[:, 0] > 0.02))
    given = np.flatnonzero(chances[:, 0] < 0.02)
    if len(unclear) and len(given):
        usual = np.median([_height(crops[index]) for index in given[:12]])
        notes = [index for index in unclear if _height(crops[index]) < NOTE_HEIGHT * usual]
        chances[notes, 1:] *= 0.01
    return normalised(chances)


def _assembled(crops: Array, scores: Scores, lattice: Lattice) -> DigitBoard | None:
    size = lattice.shape[0]
    chances = scores.glyph[:, _COLUMNS].astype(float)
    chances[:, 1] += scores.glyph[:, [GLYPHS.index("I"), GLYPHS.index("l")]].sum(axis=1)
    digits = chances[:, 1:].sum(axis=1)
    if digits.sum() < max(LEAST_DIGITS * (1 - chances[:, 0]).sum(), LEAST_GIVENS * len(digits)):
        return None
    if chances[:, size + 1 :].sum() > 1.5:  # part of a larger board
        return None
    # What is neither digit nor paper may be a blot on either.
    junk, other = scores.glyph[:, GLYPHS.index(JUNK)], (1 - chances.sum(axis=1)).clip(0)
    chances[:, 0] += 0.5 * junk
    chances = normalised(chances[:, : size + 1] + 0.004 * other[:, None]) ** SOFTNESS
    chances, warnings, caveat = _without_handwriting(
        _without_notes(normalised(chances), crops), scores.handwritten
    )
    confidence = chances.max(axis=1)
    grid = np.array(SYMBOLS)[chances.argmax(axis=1)].reshape(size, size)
    doubts = {
        divmod(index, size): {
            symbol: p
            for symbol, p in zip(SYMBOLS, chances[index].tolist(), strict=False)
            if p > LEAST_CHANCE
        }
        for index in np.flatnonzero(confidence < SURE).tolist()
    }
    reading = Reading(tuple(map(tuple, grid.tolist())), doubts, caveat=caveat, warnings=warnings)
    return DigitBoard(reading, lattice, confidence.reshape(size, size))


def _without_handwriting(chances: Array, hand: Array) -> tuple[Array, tuple[str, ...], str]:
    """Entries are no givens, so they count as empty cells; (chances, warnings, caveat)."""
    digit = chances[:, 0] < 0.5
    if np.count_nonzero(digit & (hand < 0.5)) < LEAST_GIVENS * len(hand):
        return (
            chances,
            (),
            "The digits look handwritten, so givens and entries cannot be told apart.",
        )
    # An odd digit on a page that nobody has written on is more likely just an odd print.
    written_on = np.any(digit & (hand > 0.97) & (chances.max(axis=1) > 0.8))
    odds = hand / (1.001 - hand) * (0.5 if written_on else 0.01)
    entry = (odds / (1 + odds))[:, None]
    if len(set(chances.argmax(axis=1)[digit & (entry[:, 0] > 0.5)])) <= FEW_ENTRIES:
        entry = np.minimum(entry, 0.85)
    chances = chances * (1 - entry) + entry * (np.arange(chances.shape[1]) == 0)
    left_out = int(np.count_nonzero(digit & (chances.argmax(axis=1) == 0)))
    warning = f"Left out as handwritten: {counted(left_out, 'digit')}."
    return chances, (warning,) if left_out else (), ""
