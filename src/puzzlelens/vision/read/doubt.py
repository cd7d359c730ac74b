"""Each cell's chances and evidence -> a Reading. This is the one place where a cell is doubted."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from puzzlelens.core.causes import Cause
from puzzlelens.core.geometry import Array, beside
from puzzlelens.core.reading import Chances, Reading
from puzzlelens.core.sorts import Harm, Sort
from puzzlelens.vision import cut
from puzzlelens.vision.models import Models
from puzzlelens.vision.models.judges import EVIDENCE
from puzzlelens.vision.models.runtime import logit, normalised, sigmoid
from puzzlelens.vision.read.conditions import NAMED_HARM, Conditions

# The confidence below which a cell is doubtful. A Sudoku's rules settle most of its doubts.
SURE = {Sort.LETTERS: 0.95, Sort.DIGITS: 0.99, Sort.SHAPES: 0.9}
UNFORESEEN = 0.004  # weight of a symbol that no network proposed, among a cell's rivals
MANY_TWINS = 20  # with so many, even a marred letter is one of them
LEAST_SHARE = 0.01  # of a cell's doubt, for a rival to be kept


@dataclass(frozen=True, eq=False)
class Cells:
    """What a reader makes of a grid. Its last two symbols are ANYTHING and EMPTY."""

    sort: Sort
    symbols: Sequence[str]
    chances: Array  # (rows, cols, symbols), given the whole page
    shown: Array  # (rows, cols): the index of each cell's symbol
    own: dict[str, Array]  # the evidence that only this reader has, by name


def assessed(cells: Cells, conditions: Conditions, models: Models) -> tuple[Reading, Array, Array]:
    """With each cell's confidence, and the evidence for it."""
    chosen = np.arange(len(cells.symbols)) == cells.shown[..., None]
    chance, illegible = cells.chances[chosen].reshape(cells.shown.shape), cells.chances[..., -2]
    evidence = _evidence(cells, chance, conditions)
    # A guess at a cell that cannot be seen may be right, but it is no reading.
    confidence = np.minimum(sigmoid(models.doubt()(evidence)).reshape(chance.shape), 1 - illegible)
    if cells.sort == Sort.LETTERS:
        # No rule of the puzzle checks a letter, so the model may only add doubt.
        confidence = np.minimum(confidence, np.minimum(chance, _unvouched(cells)))
        lost = (conditions.harms[..., Harm.GLARE] > NAMED_HARM / 2) & (illegible > 1 / 2)
        rim = beside(lost)  # which makes a flawless C of an O
        confidence[rim] = confidence[rim].clip(max=SURE[Sort.SHAPES])
    doubtful = confidence < SURE[cells.sort]
    rivals = np.where(chosen, 0, cells.chances)[doubtful]
    rivals[:, -2] += UNFORESEEN * (1 - confidence[doubtful])
    names, chances, shown = np.array(cells.symbols, object), {}, cells.shown.copy()
    for (row, col), shares in zip(np.argwhere(doubtful).tolist(), normalised(rivals), strict=True):
        kept, sure = shares > LEAST_SHARE, float(confidence[row, col])
        chances[row, col] = dict(
            zip(names[kept], (shares[kept] * (1 - sure)).tolist(), strict=True)
        )
        chances[row, col][names[shown[row, col]]] = sure
        # The model may think less of a letter than of its rival, and the likelier is shown.
        if cells.sort == Sort.LETTERS and (other := shares[:-2].max() * (1 - sure)) > 2 / 3:
            shown[row, col], confidence[row, col] = shares[:-2].argmax(), other
    causes = conditions.causes(illegible > 1 / 3)
    grid = tuple(map(tuple, names[shown].tolist()))
    return Reading(grid, chances, {cell: causes[cell] for cell in chances}), confidence, evidence


def _unvouched(cells: Cells) -> Array:
    """The network's own chance for each letter that its twins cannot vouch for, and else 1.

    They say little of an accent, of a letter that the page hardly shows, or of one unlike them.
    """
    has_accent = np.array([not unicodedata.is_normalized("NFD", s) for s in cells.symbols])
    accented, unlike = has_accent[cells.shown], cells.own["misfit"] > 3 / 2
    odd = np.bincount(cells.shown.ravel())[cells.shown] < np.where(unlike, MANY_TWINS, 3)
    chances = np.where(accented | odd, sigmoid(cells.own["unaided"].clip(0)), 1)
    if accented.sum() == 1:  # then it may as well be a speck or a pencil's end
        chances[accented] = chances[accented].clip(max=SURE[Sort.SHAPES])
    return chances


def _evidence(cells: Cells, chance: Array, conditions: Conditions) -> Array:
    lost = np.maximum(conditions.hidden, cells.chances[..., -2]).astype(np.float32)
    ring = np.ones((3, 3), np.uint8)
    ring[1, 1] = 0
    glare, cover, pen = np.moveaxis(logit(conditions.harms), 2, 0)
    values = {
        cells.sort.name.lower(): 1,
        "empty": cells.shown == len(cells.symbols) - 1,
        "margin": logit(chance),
        "illegible": logit(cells.chances[..., -2]),
        "glare": glare,
        "cover": cover,
        "pen": pen,
        "beside_lost": cv2.dilate(lost, ring),
        "page_margin": logit(chance.mean()),
        "crowding": conditions.lattice.content / conditions.lattice.pitch,
        "sharpness": conditions.sharpness,
        "print_size": np.log(min(conditions.lattice.content, cut.GLYPH_SIDE)),
        **cells.own,
    }
    table = np.zeros((*chance.shape, len(EVIDENCE)), np.float32)
    for name, value in values.items():
        table[..., EVIDENCE.index(name)] = value
    return table.reshape(chance.size, -1)


def mixed(chances: Chances, symbol: str, share: float) -> Chances:
    """With that share of the whole given to the symbol."""
    rest = {each: chance * (1 - share) for each, chance in chances.items()}
    return rest | {symbol: rest.get(symbol, 0) + share}


def with_rival(reading: Reading, rival: Reading, odds: float) -> Reading:
    """Where a close rival of the same shape differs, the difference is the doubt."""
    chances, doubts = dict(reading.chances), dict(reading.doubts)
    share = odds / (1 + odds)
    for cell in (cell for cell in reading.cells() if reading[cell] != rival[cell]):
        chances[cell] = mixed(reading.rivals(cell) or {reading[cell]: 1}, rival[cell], share)
        doubts.setdefault(cell, Cause.UNCLEAR)
    entries = {**rival.entries, **reading.entries}
    return replace(reading, chances=chances, doubts=doubts, entries=entries)
