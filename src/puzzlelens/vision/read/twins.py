"""A page is printed in one font, so its own look-alike letters give a second reading."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from puzzlelens.core.geometry import Array
from puzzlelens.vision import cut

SIDE = 12  # pixels a side of what is compared
SOFTNESS = 0.7  # pixels
MOST_SHIFT = 2  # pixels
NOISE = 0.004  # squared distance that even perfect twins may show
UNMET, UNMET_NEARER = 3, 0.6  # times the usual distance, and times the nearest symbol's
ODD_PIXEL = 0.4  # share of full ink by which no part of a twin differs, as E does from F

_HALF = cut.GLYPH_SIDE // 2
_PLACES = np.arange(_HALF, dtype=np.float32) - (_HALF - 1) / 2
_NEAR = np.exp(-((_PLACES / 5.2) ** 6))  # ink further out belongs to neighbours and rules
_MOMENTS = np.column_stack(
    [np.outer(_NEAR * a, _NEAR * b).ravel() for a, b in ((1, 1), (1, _PLACES), (_PLACES, 1))]
)
_SHIFTS = np.linspace(-MOST_SHIFT, MOST_SHIFT, 41, dtype=np.float32)
_WANTED = _SHIFTS[:, None] + np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
_SAMPLERS = np.exp(-0.5 * ((_WANTED[..., None] - _PLACES) / SOFTNESS) ** 2)
_SAMPLERS /= _SAMPLERS.sum(axis=2, keepdims=True)


def _middles(half: Array) -> Array:
    moments = np.maximum(half - 0.1, 0).reshape(len(half), -1) @ _MOMENTS
    return np.asarray(moments[:, 1:] / (moments[:, :1] + 1e-3))


def ink_middles(crops: Array) -> Array:
    """(n, 2): x and y of each crop's ink, in pixels from its centre."""
    return 2 * _middles(cut.pooled(crops, 2))


def glyph_descriptors(crops: Array) -> Array:
    """(n, SIDE * SIDE) unit vectors: the soft middle of each crop, centred on its ink."""
    half = cut.pooled(crops, 2)
    across, down = _SAMPLERS[np.searchsorted(_SHIFTS[:-1], _middles(half).T)]
    flat = (down @ half @ np.ascontiguousarray(across.transpose(0, 2, 1))).reshape(len(half), -1)
    flat = flat - flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6))


@dataclass(frozen=True, eq=False)
class Likeness:
    symbols: Array  # (k,) those that have examples
    distances: Array  # (n, k) squared, to the mean of the *other* examples; inf if too few
    usual: float  # the distance of a typical example from its own mean
    means: Array  # (k, SIDE * SIDE)
    vectors: Array  # (n, SIDE * SIDE)
    unlabelled: Array  # (n,) bool

    @classmethod
    def among(cls, vectors: Array, labels: Array) -> Likeness:
        """`labels` holds a symbol's number for each trusted example, and -1 for the rest."""
        symbols = np.unique(labels[labels >= 0])
        member = (labels[:, None] == symbols).astype(np.float32)
        sums = member.T @ vectors
        dots = vectors @ sums.T
        squares = (sums**2).sum(axis=1) - member * (2 * dots - 1)
        distances = 2 - 2 * (dots - member) / np.sqrt(np.maximum(squares, 1e-6))
        distances[member.sum(axis=0) - member < 2] = np.inf
        own = distances[member > 0]
        usual = float(np.median(own[np.isfinite(own)])) if np.isfinite(own).any() else np.inf
        means = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6)
        return cls(symbols, distances, max(usual, 0) + NOISE, means, vectors, labels < 0)

    def _to_unlabelled(self) -> Array:
        """(n,) squared, from each crop that is no example to the nearest other such."""
        rest, nearest = self.vectors[self.unlabelled], np.full(len(self.vectors), np.inf)
        dots = rest @ rest.T
        np.fill_diagonal(dots, -1)
        nearest[self.unlabelled] = 2 - 2 * dots.max(axis=1, initial=-1)
        return nearest

    def twins(self) -> Array:
        """For each crop the symbol that it plainly is, or -1."""
        if not len(self.symbols):
            return np.full(len(self.vectors), -1)
        order = np.argsort(self.distances, axis=1)
        best, *others = np.take_along_axis(self.distances, order[:, :2], axis=1).T
        odd = self._odd_parts(np.arange(len(order)), order[:, 0])
        plain = (best < min(4 * self.usual, 0.35)) & (odd < ODD_PIXEL)
        for second in others:
            plain &= second > 2.5 * best
        return np.where(plain, self.symbols[order[:, 0]], -1)

    def support(self, count: int) -> Array:
        """(n, count) factors by which the second reading backs each symbol, at most 1."""
        if not np.isfinite(self.usual):
            return np.ones((len(self.distances), count), np.float32)
        # A symbol with no examples might look like anything, so it gets a middling distance. But
        # a letter with a line through it is far from all and has no twin, as a new one would have.
        lonely = np.minimum(UNMET_NEARER * self.distances.min(axis=1), self._to_unlabelled())
        unmet = np.maximum(UNMET * self.usual, lonely)[:, None]
        known = np.where(np.isfinite(self.distances), self.distances, unmet)
        ratios = np.hstack([known.clip(0), unmet]) + self.usual
        factors = np.maximum((ratios.min(axis=1, keepdims=True) / ratios) ** 4, 0.02)
        columns = np.full(count, -1)
        columns[self.symbols] = np.arange(len(self.symbols))
        return np.asarray(factors[:, columns])

    def misfits(self, chosen: Array) -> tuple[Array, Array]:
        """For the symbol chosen for each crop: the log of its distance from its twins against the
        usual, and the most by which any part differs. Both are 0 where it has no twins."""
        theirs = np.isfinite(self.distances) & (self.symbols == chosen[:, None])
        rows, columns = np.nonzero(theirs)
        misfit, odd = np.zeros((2, len(chosen)), np.float32)
        misfit[rows] = np.log((self.distances[theirs].clip(0) + NOISE) / min(self.usual, 1))
        odd[rows] = self._odd_parts(rows, columns)
        return misfit, odd

    def _odd_parts(self, rows: Array, columns: Array) -> Array:
        apart = np.abs(self.vectors[rows] - self.means[columns]).max(axis=1)
        return np.asarray(apart / np.ptp(self.means, axis=1)[columns])
