"""Find the answer bar: wherever the board's symbols stand again, once each and in good order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlelens.core.geometry import Array, Lattice
from puzzlelens.core.sorts import Sort
from puzzlelens.vision.find.detection import Detection
from puzzlelens.vision.find.grow import in_cells
from puzzlelens.vision.models.symbols import Role, SymbolPredictions, log_odds
from puzzlelens.vision.read import CLOSE, Job
from puzzlelens.vision.read.shapes.marks import CLASH, TWINS
from puzzlelens.vision.read.shapes.places import FARTHEST, Places

MOST_PLACES, MOST_TRIED = 40, 10  # for the network, and of those for the search
NEAR = 4  # cells, within which each option has another


@dataclass(frozen=True, eq=False)
class Bar:
    places: Places  # in reading order
    shapes: Array  # (options, SHAPES) chances
    offered: Array  # (cells, options) log odds that an option shows a cell's symbol
    score: float  # log odds, against there being no bar


@dataclass(frozen=True, eq=False)
class _Marks:
    """What may be options. Lengths are in the board's cells."""

    at: Array  # (n, 2) from the board's middle
    sizes: Array
    twins: Array  # (n, n) bool: two show the same symbol
    gains: Array  # log odds that each is an option, taken alone

    def __getitem__(self, chosen: Array) -> "_Marks":
        twins = self.twins[np.ix_(chosen, chosen)]
        return _Marks(self.at[chosen], self.sizes[chosen], twins, self.gains[chosen])

    @cached_property
    def steps(self) -> Array:
        """(2, n, n): how far apart two are, across and down."""
        return np.asarray(np.abs(self.at.T[..., None] - self.at.T[:, None]))

    @cached_property
    def in_line(self) -> Array:
        """(2, n, n): whether two share a column, and a row."""
        return np.asarray(self.steps < np.maximum.outer(self.sizes, self.sizes) / 3)


def read_bar(
    job: Job, look: Detection, board: Lattice, cells: SymbolPredictions, boxes: Array
) -> Bar | None:
    size, axes = board.shape[0], (axis.mean(axis=(0, 1)) for axis in (board.across, board.down))
    at = in_cells(boxes[:, :2] - board.centres.mean(axis=(0, 1)), *axes)
    aside, beyond = np.sort(np.abs(at) - size / 2).T
    away = beyond / FARTHEST + (aside - 1 / 2).clip(0, 1)  # off a corner is the next board's bar
    order = np.argsort(away - boxes[:, 3] / boxes[:, 2].clip(board.content * 2 / 3))
    if len(near := order[beyond[order] > 0][:MOST_PLACES]) < 3:
        return None
    places = Places.like(board, boxes[near, :2], boxes[near, 2].clip(board.content / 2))
    seen = job.models.symbols()(places.crops(job, alone=True))
    # A bar may have other colours and sizes than its board, so form counts most.
    offered = log_odds(cells.forms, seen.forms) + log_odds(cells.looks, seen.looks).clip(-TWINS) / 2
    like_a_symbol = offered[cells.roles[:, Role.SYMBOL] > 1 / 3].max(axis=0, initial=0) / TWINS
    marked = seen.roles[:, [Role.SYMBOL, Role.PLACEHOLDER]].sum(axis=1)
    gains = like_a_symbol.clip(max=2) + np.log(marked + np.exp(-2)) - away[near]
    gains += 3 / 2 * look.sorts_at(places.as_row())[0, :, Sort.OPTION]
    twins = (log_odds(seen.looks, seen.looks) > -CLASH) & (_unlike(places.sizes) < 1 / TWINS)
    marks = _Marks(at[near], places.sizes / board.pitch, twins, gains)
    tried = _apart(places, gains)
    tried = tried[_promising(marks[tried], size)]
    members, score = _best_set(marks[tried], size)
    chosen = tried[members][_reading_order(marks[tried[members]])]
    bar = Bar(places[chosen], seen.shapes[chosen], offered[:, chosen], score)
    return bar if len(chosen) > 2 and score > 1 + len(chosen) * 2 / 3 else None


def _unlike(sizes: Array) -> Array:
    return np.asarray(np.abs(np.log(sizes[:, None] / sizes)))


def _apart(places: Places, gains: Array) -> Array:
    """A symbol, its tile and its parts are rivals for one place, and the likeliest stays."""
    apart, sizes = np.abs(places.centres[:, None] - places.centres).max(axis=2), places.sizes
    rank = np.argsort(np.argsort(gains - 2 * _unlike(sizes)[gains.argmax()]))
    beaten = (2 * apart < np.maximum.outer(sizes, sizes)) & (rank > rank[:, None])
    return np.flatnonzero(~beaten.any(axis=1))


def _promising(marks: _Marks, size: int) -> Array:
    """A symbol that the board lacks is known only by the company that it keeps."""
    far = marks.steps.sum(axis=0) / size
    kinship = marks.in_line.any(axis=0) * np.exp(-3 * _unlike(marks.sizes) - far)
    company = np.sort(kinship * marks.gains)[:, -3:].sum(axis=1)
    from_best = far[(company + marks.gains).argmax()]
    return np.sort(np.argsort(2 * from_best - marks.gains - company / 2)[:MOST_TRIED])


def _best_set(marks: _Marks, size: int) -> tuple[Array, float]:
    """Every set is scored: it should be a full and even block, with each symbol once."""
    sets = np.indices([2] * len(marks.gains)).reshape(len(marks.gains), -1).T[1:] > 0
    count, steps, in_line = sets.sum(axis=1), marks.steps, marks.in_line

    def classes(same: Array) -> Array:
        return np.asarray((sets & ~(sets @ np.triu(same, 1))).sum(axis=1))

    def unevenness(lengths: Array) -> Array:
        known = sets & np.isfinite(lengths)
        most, least = np.where(known, lengths, 0).max(1), np.where(known, lengths, np.inf).min(1)
        return np.asarray(np.log((most / least).clip(1)))

    cols, rows, symbols = map(classes, (*in_line, marks.twins))
    holes = np.log(cols * rows / count) + (np.minimum(cols, rows) - 1) / 3
    alone = (sets & (np.matmul(sets, steps.max(axis=0) < NEAR, dtype=np.int8) < 2)).sum(axis=1)
    to_next = np.where(in_line[::-1] & ~in_line, steps, np.inf)
    gaps = (np.where(sets[:, None], each, np.inf).min(axis=2) for each in to_next)
    faults = CLOSE * (count - symbols + 2 * alone + holes + sum(map(unevenness, gaps)))
    faults += (2 * unevenness(marks.sizes)).clip(max=1) + np.abs(count - size).clip(max=2)
    scores = (sets @ marks.gains + 1 - faults) * (count <= np.minimum(size + 1, 2 * symbols - 1))
    return np.flatnonzero(sets[scores.argmax()]), float(scores.max())


def _reading_order(marks: _Marks) -> Array:
    tops = np.where(marks.steps[1] < marks.sizes.max() * 2 / 3, marks.at[:, 1], np.inf)
    return np.lexsort([marks.at[:, 0], tops.min(axis=1)])


def matched(odds: Array, room: int) -> list[int | None]:
    """The symbol that each option shows, from (options, symbols) odds. `room` may be new."""
    shown: list[int | None] = [None] * len(odds)
    for flat in np.argsort(-odds, axis=None).tolist():
        option, symbol = divmod(flat, odds.shape[1])
        least = 3 * CLASH if shown.count(None) > room else CLASH / 3
        if odds[option, symbol] > least and shown[option] is None and symbol not in shown:
            shown[option] = symbol
    return shown
