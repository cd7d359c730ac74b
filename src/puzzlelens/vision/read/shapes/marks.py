"""Let a board define its own marks: which cells look alike, and what each such group is.

Every cell gets a label: empty, placeholder, covered, or one of the symbols. A labelling is scored
as a whole, by the cells' looks, the Latin rule and the answer bar. The best is found by moving one
cell or one group at a time, and the moves that come close to it are the doubts.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlelens.core.geometry import Array
from puzzlelens.vision.models.runtime import normalised
from puzzlelens.vision.models.symbols import Role

EMPTY, PLACEHOLDER, COVERED, FIRST_SYMBOL = range(4)
_ROLES = [Role.EMPTY, Role.PLACEHOLDER, Role.COVERED, Role.SYMBOL]
SPARE = 3  # labels for more symbols than the board has room for
# All in log odds.
TWINS = 4  # likeness from which two cells are one piece of evidence, not two
CLASH = -6  # a symbol stands twice in a line
EXCESS = -5  # for each symbol too many
LACKING = -1  # for each symbol that the board does not show
MIXED = -5  # some empty cells are blank, and others hold a placeholder
OFFERED = 3  # the most that the answer bar counts for or against a symbol


@dataclass(frozen=True, eq=False)
class Marks:
    """The evidence on a board's cells, less the one that is asked for."""

    size: int
    cells: Array  # (n,) indices into the board
    roles: Array  # (n, Role) chances
    alike: Array  # (n, n) log odds that two look the same
    offered: Array  # (n, options) log odds that an option shows the cell's symbol

    @cached_property
    def _twins(self) -> Array:
        """(n,): how many others look just like each."""
        return np.asarray(((self.alike > TWINS) & ~np.eye(len(self.cells), dtype=bool)).sum(axis=1))

    @cached_property
    def _own(self) -> Array:
        """(n, labels) log chances."""
        roles = np.pad(self.roles[:, _ROLES], ((0, 0), (0, self.size + SPARE - 1)), "edge")
        return np.asarray(
            np.log(roles + np.exp(2 * CLASH)) / (1 + self._twins[:, None]), np.float32
        )

    @cached_property
    def _pairs(self) -> tuple[Array, Array, float]:
        """What it adds for two cells to be both empty, and one symbol; and for none to be alike."""
        rows, cols = np.divmod(self.cells, self.size)
        clash = (rows[:, None] == rows) | (cols[:, None] == cols)
        halves = (1 - np.eye(len(rows))) / 2  # each pair is met twice
        # A set of twins counts as one cell against others, and each of them as one against the set.
        sets = (self._twins + (self.alike <= TWINS)).clip(1)
        weights = halves / np.sqrt(sets * sets.T)
        # By chance, two marks would share a line this often. That they never do is telling.
        latin = halves * np.where(clash, CLASH, -np.log(1 - 2 / (self.size + 1)))
        alike = (weights * self.alike).astype(np.float32)
        apart = -float((weights * np.logaddexp(0, self.alike)).sum())
        # Empty cells may be tinted or lit in many ways, so their being unlike counts for less.
        return np.maximum(alike, alike / 3), alike + latin.astype(np.float32), apart

    def scores(self, labellings: Array) -> Array:
        """The log-likelihood of each row of labels."""
        member = np.eye(self._own.shape[1], dtype=np.float32)[labellings].transpose(0, 2, 1)
        empty, symbols = member[:, :COVERED], member[:, FIRST_SYMBOL:]
        as_empty, as_symbol, score = self._pairs
        score += (member * self._own.T).sum(axis=(1, 2))
        score += (empty @ as_empty * empty).sum(axis=(1, 2))
        score += (symbols @ as_symbol * symbols).sum(axis=(1, 2))
        score += MIXED * empty.max(axis=2).min(axis=1)
        counts = symbols.sum(axis=2)
        shown = np.count_nonzero(counts, axis=1)
        score += np.minimum(EXCESS * (shown - self.size), LACKING * (self.size - shown))
        if self.offered.size:
            odds = symbols @ self.offered / counts.clip(1)[..., None]
            # An option stands for one symbol, so it counts only for the likeliest.
            taken = np.where(odds == odds.max(axis=1, keepdims=True), odds, -OFFERED).max(axis=2)
            score += (taken.clip(-OFFERED, OFFERED - 1) * (counts > 0)).sum(axis=1)
        return np.asarray(score)

    def _first_guess(self) -> Array:
        labels = self._own.argmax(axis=1)
        cells = np.flatnonzero(labels == FIRST_SYMBOL)
        labels[cells] = COVERED
        for cell in cells:
            gains = np.bincount(labels, self._pairs[1][cell], self._own.shape[1])
            labels[cell] = FIRST_SYMBOL + gains[FIRST_SYMBOL:].argmax()
        return np.asarray(labels)

    def _moves(self, labels: Array) -> Array:
        """Each labelling that differs in one cell, one set of twins, one group or one swap."""
        used, every = np.unique(labels), np.arange(self._own.shape[1])
        new = np.setdiff1d(every[FIRST_SYMBOL:], used)[:1]
        groups = labels == used[:, None]
        sets = np.vstack([np.eye(len(labels), dtype=bool), self.alike > TWINS, groups])
        sets &= groups[np.searchsorted(used, labels[sets.argmax(axis=1)])]
        sets = sets[np.unique(sets @ 2 ** np.arange(len(labels)), return_index=True)[1]]
        targets = np.concatenate([every[:FIRST_SYMBOL], used[used >= FIRST_SYMBOL], new])
        moves = np.where(sets[:, None], targets[:, None], labels)
        # To give a whole group a new label is only to rename it.
        whole = (sets[:, None] == groups[used >= FIRST_SYMBOL]).all(axis=2).any(axis=1)
        real = (moves != labels).any(axis=2) & ~np.outer(whole, np.isin(targets, new))
        # Two cells of look-alike symbols may share a line, so that neither can move alone.
        pairs = np.argwhere((self.alike > 0) & (labels[:, None] > labels) & (labels > COVERED))
        swaps = np.tile(labels, (len(pairs), 1))
        np.put_along_axis(swaps, pairs, labels[pairs[:, ::-1]], axis=1)
        return np.vstack([labels, moves[real], swaps])

    def labelled(self) -> tuple[Array, Array, float]:
        """The best labels, each cell's (n, labels) chances, and the log-likelihood."""
        labels = self._first_guess()
        for _ in self.cells:
            moves = self._moves(labels)
            labels = moves[best := int((scores := self.scores(moves)).argmax())]
            if best == 0:
                break
        chances, where = np.zeros(self._own.shape), (np.arange(len(labels)), moves)
        np.maximum.at(chances, where, np.exp(scores - scores[best])[:, None])
        return labels, normalised(chances), float(scores[best])
