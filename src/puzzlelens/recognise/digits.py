"""A ruled board of printed digits, most of its cells empty -> a Reading."""

from __future__ import annotations

from dataclasses import dataclass, replace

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
        upright = network(cut.digit_crops(grey, turned)) if turn else scores
        if board := _assembled(upright, turned):
            boards.append(board)
    return boards


def _assembled(scores: Scores, lattice: Lattice) -> DigitBoard | None:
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
    chances, warnings, caveat = _without_handwriting(normalised(chances), scores.handwritten)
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
    chances = chances * (1 - entry) + entry * (np.arange(chances.shape[1]) == 0)
    left_out = int(np.count_nonzero(digit & (chances.argmax(axis=1) == 0)))
    warning = f"Left out as handwritten: {counted(left_out, 'digit')}."
    return chances, (warning,) if left_out else (), ""
