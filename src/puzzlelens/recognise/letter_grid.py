"""A lattice of letters -> a Reading: which way is up, where the grid ends, what is in doubt."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from puzzlelens import cut
from puzzlelens.alphabet import EMPTY
from puzzlelens.geometry import Array, Lattice
from puzzlelens.limits import MAX_GRID_SIDE
from puzzlelens.reading import ANYTHING, Cell, Reading
from puzzlelens.recognise import letters
from puzzlelens.recognise.letters import ASKED_AT, BLANK_AT, CHARACTERS, FOREIGN_AT, JUNK_AT
from puzzlelens.recognise.network import Network, likely_turns, spread

SURE = 0.9  # a cell read with less is doubtful
LEAST_CHANCE = 0.004  # of an alternative worth keeping
TURN_SAMPLE = 24  # crops
MOST_FOREIGN = 0.06  # share of the letters
MOST_EXTENSIONS = 6  # rings of cells beyond what the finder saw
SMALLEST_SIDE = 4  # cells
_SIDES = (np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1])


@dataclass(frozen=True, eq=False)
class LetterGrid:
    reading: Reading
    lattice: Lattice
    confidence: Array  # (rows, cols)
    letters: float  # how many letters were read, each counted by its certainty
    clean: bool  # no other view of the picture could do better


def read_grid(grey: Array, lattice: Lattice, network: Network, size: tuple[int, int] | None = None) -> LetterGrid | None:
    """`size` is the (rows, cols) that the user says the grid has."""
    sample = spread(np.flatnonzero(lattice.seen), TURN_SAMPLE)
    scores = network(cut.letter_crops(grey, lattice, sample))
    found = (_read_upright(grey, lattice.turned(turn), network, size) for turn in likely_turns(scores.turn))
    best = None
    for grid in filter(None, found):
        if best is None or grid.letters > 1.03 * best.letters:
            best = grid
        if best.clean and not best.reading.doubts:
            break
    return best


def _read_upright(grey: Array, lattice: Lattice, network: Network, size: tuple[int, int] | None) -> LetterGrid | None:
    for _ in range(MOST_EXTENSIONS):
        wide = lattice.padded()
        crops = cut.letter_crops(grey, wide)
        crops[wide.clearance(grey).ravel() < 0.2 * wide.content] = 0
        cells = letters.read_cells(crops, wide.seen.ravel(), network)
        belongs = cells.belongs.reshape(wide.shape)
        if belongs[wide.seen].mean() < 0.3:
            return None
        rows, cols, ragged = _window(belongs, size) or _extent(belongs)
        if min(belongs[rows, cols].shape) < SMALLEST_SIDE:
            return None
        lattice = wide.window(rows, cols)
        grew = 0 in (rows.start, cols.start) or wide.shape[0] == rows.stop or wide.shape[1] == cols.stop
        if not grew or max(lattice.shape) > MAX_GRID_SIDE:
            break
    chances = cells.chances.reshape(*wide.shape, -1)[rows, cols]
    return _assembled(chances, lattice, ragged or grew)


def _window(belongs: Array, size: tuple[int, int] | None) -> tuple[slice, slice, bool] | None:
    """The part of that size with the most letters, if there is room for one."""
    if size is None or size[0] > belongs.shape[0] or size[1] > belongs.shape[1]:
        return None
    counts = np.lib.stride_tricks.sliding_window_view(belongs, size).sum(axis=(2, 3))
    top, left = divmod(int(counts.argmax()), counts.shape[1])
    return slice(top, top + size[0]), slice(left, left + size[1]), False


def _extent(belongs: Array) -> tuple[slice, slice, bool]:
    """The rows and columns that are grid, and whether one that was dropped came close."""
    full = _peeled(belongs, 0.55 * _inner_share(belongs))
    rows, cols, _ = full
    inside = belongs[rows, cols]
    left_out = belongs.sum() - inside.sum()
    # Peeling a shaped grid down to a rectangle leaves holes in its corners or much outside.
    corners = [inside[r, c] for r in (0, -1) for c in (0, -1)] if inside.size else []
    if sum(corners) >= 2 and left_out < 0.25 * inside.sum():
        return full
    rows, cols, _ = _peeled(_supported(belongs), 1e-6)
    return rows, cols, False


def _inner_share(belongs: Array) -> float:
    rows, cols = belongs.shape
    return float(belongs[rows // 4 : -(rows // 4), cols // 4 : -(cols // 4)].mean())


def _supported(belongs: Array) -> Array:
    """Without the strays that have under three letters round them."""
    around = cv2.boxFilter(belongs.view(np.uint8), -1, (3, 3), normalize=False, borderType=0)
    return np.asarray(belongs & (around >= 4))


def _peeled(belongs: Array, least: float) -> tuple[slice, slice, bool]:
    """Drop the emptiest side until each has at least this share of letters."""
    edges, close = [0, belongs.shape[0], 0, belongs.shape[1]], False
    while (inside := belongs[edges[0] : edges[1], edges[2] : edges[3]]).size:
        shares = [inside[side].mean() for side in _SIDES]
        worst = int(np.argmin(shares))
        if shares[worst] >= least:
            break
        close |= shares[worst] > 0.8 * least and inside[_SIDES[worst]].sum() > 3
        edges[worst] += -1 if worst % 2 else 1
    return slice(*edges[:2]), slice(*edges[2:]), close


def _outside_shape(absent: Array) -> Array:
    """The absent cells that give a grid its shape, as against letters that went unread."""
    _, regions = cv2.connectedComponents(np.pad(absent, 1, constant_values=True).view(np.uint8), connectivity=4)
    outside = regions[1:-1, 1:-1] == regions[0, 0]
    corners = sum(outside[r, c] for r in (0, -1) for c in (0, -1))
    mirrored = max(np.sum(absent & np.flip(absent, axis)) for axis in (0, 1)) > 0.8 * absent.sum()
    if mirrored and absent.sum() >= 4:
        return absent & (outside | (absent[:, ::-1] & absent[::-1]) | (absent.sum() > 8))
    return np.asarray(outside & (corners >= 3))


def _assembled(chances: Array, lattice: Lattice, ragged: bool) -> LetterGrid | None:
    characters = chances[..., :FOREIGN_AT]
    foreign, asked, junk, blank = (chances[..., at] for at in (FOREIGN_AT, ASKED_AT, JUNK_AT, BLANK_AT))
    absent = blank + junk > 0.7
    outside = _outside_shape(absent)
    confidence = np.where(outside, 1, characters.max(axis=2))
    grid = np.where(absent, EMPTY, np.array(CHARACTERS)[characters.argmax(axis=2)])
    doubts: dict[Cell, dict[str, float]] = {}
    for row, col in np.argwhere(confidence < SURE).tolist():
        odds = dict(zip(CHARACTERS, characters[row, col].tolist(), strict=True))
        odds[EMPTY] = float(blank[row, col])
        odds[ANYTHING] = float((blank + junk + foreign + asked)[row, col])
        doubts[row, col] = {symbol: p for symbol, p in odds.items() if p > LEAST_CHANCE}
    present = max(np.count_nonzero(~absent), 1)
    read = float((confidence + foreign)[~absent].sum())
    if present < 0.75 * np.count_nonzero(~outside) or read < 0.4 * present:
        return None
    caveat = ""
    if foreign.sum() > max(MOST_FOREIGN * present, 1.5):
        caveat = "The letters look like another script, or are too blurred; only Latin letters are read."
    elif lattice.cut_off:
        caveat = "The edge of the picture cuts through the grid; take it again with a margin all round."
    elif ragged:
        caveat = "A row or column at the edge is only partly legible, so the size is in doubt; retake it."
    reading = Reading(tuple(map(tuple, grid.tolist())), doubts, caveat=caveat)
    clean = not caveat and len(doubts) <= 0.01 * present + 0.5
    return LetterGrid(reading, lattice, confidence, read, clean)
