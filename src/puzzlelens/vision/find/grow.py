"""Order loose points into lattices, by growing outwards from a regular 3x3 patch.

Each step is predicted from the cells nearby alone, so curl and perspective need no model.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from puzzlelens.core.geometry import Array, Lattice, beside
from puzzlelens.core.limits import MAX_GRID_SIDE

REACH = 0.32  # cells: how far a point may lie from where it was predicted
CROWD = 0.66  # cells: a second point this near means running text, not a grid
SEED_ERROR = 0.2  # cells
GROWTH_SPAN = 1.4  # cells: the neighbourhood that predicts a position
AXIS_SPAN = 3.0  # cells: the neighbourhood that sets a cell's axes
SEED_AREA = 0.9  # log of the ratio by which a patch's cells may differ from the expected area
BROAD = 7  # cells a side, for each further ring that a lattice can predict in one step
MOST_POINTS = 30_000

_PATCH = np.array([(row, col) for row in (-1, 0, 1) for col in (-1, 0, 1)])
_WIDEST = MAX_GRID_SIDE + 32  # cells, with the rings that are tried round a lattice
_ROWS, _COLS = np.indices((_WIDEST, _WIDEST), dtype=np.int32)
_POWERS = np.array([_ROWS**0, _ROWS, _COLS, _ROWS**2, _ROWS * _COLS, _COLS**2])
_RIDGE = 1e-9


@dataclass(frozen=True, eq=False)
class Growth:
    lattice: Lattice
    members: Array  # (rows, cols): the index of each cell's point, or -1


class Neighbours:
    """Exact nearest-neighbour queries on a fixed set of (x, y) points."""

    def __init__(self, points: Array) -> None:
        self.points = np.ascontiguousarray(points, np.float32)
        self._index = cv2.flann.Index(self.points, {"algorithm": 4})  # one k-d tree

    def nearest(self, places: Array, count: int) -> Array:
        query = np.ascontiguousarray(places, np.float32).reshape(-1, 2)
        found, _ = self._index.knnSearch(query, min(count, len(self.points)), params={})
        return np.asarray(found).reshape(*places.shape[:-1], -1)


def fit(points: Array, seen: Array, wanted: Array, span: float) -> tuple[Array, Array, Array]:
    """Centre, across and down for each wanted cell, by an affine fit to seen cells nearby."""
    (height, width), (rows, cols) = seen.shape, np.nonzero(wanted)
    terms = np.empty((12, height, width))
    np.multiply(_POWERS[:, :height, :width], seen, out=terms[:6])
    np.multiply(terms[:3], points[..., 0], out=terms[6::2])
    np.multiply(terms[:3], points[..., 1], out=terms[7::2])
    weights = _weights(span)
    sums = (weights[:height, :height] @ terms @ weights[:width, :width])[:, rows, cols]
    # Least squares about the weighted means, written out, since `solve` is slow for small systems.
    means = sums / sums[0]
    row, col, middle = means[1], means[2], means[6:8]
    tall, wide = means[3] - row * row + _RIDGE, means[5] - col * col + _RIDGE
    skew = means[4] - row * col
    by_row, by_col = means[8:10] - row * middle, means[10:] - col * middle
    area = tall * wide - skew * skew
    down, across = (wide * by_row - skew * by_col) / area, (tall * by_col - skew * by_row) / area
    return (middle + (rows - row) * down + (cols - col) * across).T, across.T, down.T


@cache
def _weights(span: float) -> Array:
    steps = np.arange(_WIDEST)
    # The floor lets far cells decide where there are no near ones.
    return np.asarray(np.exp(-0.5 * ((steps[:, None] - steps) / span) ** 2) + 1e-5)


def in_cells(offsets: Array, across: Array, down: Array) -> Array:
    """Pixel offsets as (columns, rows)."""
    area = _cross(across, down)
    area = np.where(np.abs(area) < 1e-6, 1e-6, area)
    cols, rows = _cross(offsets, down) / area, _cross(across, offsets) / area
    return np.concatenate([cols[..., None], rows[..., None]], axis=-1)


def _cross(a: Array, b: Array) -> Array:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def smooth_lattice(points: Array, seen: Array, content: float) -> Lattice:
    """The lattice through the seen points, with its holes filled."""
    everywhere = np.ones_like(seen)
    centres, _, _ = fit(points, seen, everywhere, GROWTH_SPAN)
    _, across, down = fit(points, seen, everywhere, AXIS_SPAN)
    shape = points.shape
    return Lattice(
        centres.reshape(shape), across.reshape(shape), down.reshape(shape), seen, content
    )


def grow_all(points: Array, pitches: Array) -> Iterator[Growth]:
    """Every lattice among the points, each of which comes with the pitch expected there."""
    if not 9 <= len(points) <= MOST_POINTS:
        return
    neighbours, tried = Neighbours(points), np.zeros(len(points), bool)
    for patch in _seeds(neighbours, pitches):
        if not tried[patch].any():
            members = _grow(neighbours, patch)
            tried[members[members >= 0]] = True
            yield Growth(smooth_lattice(points[members], members >= 0, 0), members)


def _seeds(neighbours: Neighbours, pitches: Array) -> Array:
    """(n, 9) point indices of regular 3x3 patches, the most regular and central first."""
    points = neighbours.points
    middles, expected = (each[:: 1 + len(points) // 300] for each in (points, pitches))
    each = np.arange(len(middles))
    steps = points[neighbours.nearest(middles, 11)[:, 1:]] - middles[:, None]
    lengths = np.linalg.norm(steps, axis=2) + 1e-6
    across = steps[:, 0]
    sines = _cross(across[:, None], steps) / (lengths * lengths[:, :1])
    other = np.where(np.abs(sines) > 0.7, lengths / (sines**2 + 1e-6), np.inf).argmin(axis=1)
    down = steps[each, other] * np.sign(sines[each, other])[:, None]
    predicted = middles[:, None] + _PATCH[:, :1] * down[:, None] + _PATCH[:, 1:] * across[:, None]
    patches = neighbours.nearest(predicted, 1)[..., 0]
    found = points[patches]
    down, across = np.moveaxis(_PATCH.T @ found / 6, 1, 0)[:, :, None]
    misses = found - found.mean(1, keepdims=True) - _PATCH[:, :1] * down - _PATCH[:, 1:] * across
    errors = np.abs(in_cells(misses, across, down)).max(axis=(1, 2))
    wide, tall = (np.linalg.norm(step[:, 0], axis=1) for step in (across, down))
    pitch = np.minimum(wide, tall)
    usable = (errors < SEED_ERROR) & (np.abs(np.log(wide * tall / expected**2 + 1e-6)) < SEED_AREA)
    usable &= (_cross(across, down)[:, 0] > 0.7 * wide * tall) & (wide + tall < 4.2 * pitch)
    if not usable.any():
        return patches[:0]
    # Growth takes a step for each ring of cells, so it ends soonest from the middle.
    away = np.linalg.norm(middles[usable] - middles[usable].mean(axis=0), axis=1)
    order = np.argsort(errors[usable] + 0.08 * away / (away.max() + 1), kind="stable")
    return np.asarray(patches[usable][order])


def _grow(neighbours: Neighbours, patch: Array) -> Array:
    points = neighbours.points
    members = patch.reshape(3, 3)
    taken = np.zeros(len(points), bool)
    taken[patch] = True
    while max(members.shape) <= MAX_GRID_SIDE + 2:
        rings = min(1 + min(members.shape) // BROAD, 3)
        wider = np.full(np.add(members.shape, 2 * rings), -1)
        wider[rings:-rings, rings:-rings] = members
        seen = wider >= 0
        frontier = beside(seen, 2 * rings + 1) & ~seen
        centres, across, down = fit(points[wider], seen, frontier, GROWTH_SPAN)
        near = neighbours.nearest(centres, 3)
        offsets = in_cells(points[near] - centres[:, None], across[:, None], down[:, None])
        distances = np.abs(offsets).max(axis=2)
        best = near[np.arange(len(near)), distances.argmin(axis=1)]
        crowded = ((distances > REACH) & (distances < CROWD) & ~taken[near]).any(axis=1)
        accepted = (distances.min(axis=1) < REACH) & ~crowded & ~taken[best]
        wider[frontier] = np.where(accepted, best, -1)
        # Two known neighbours are needed, so that growth cannot run off along a line of text.
        for _ in range(rings):
            known = cv2.boxFilter(seen.view(np.uint8), -1, (3, 3), normalize=False, borderType=0)
            known[rings:-rings, rings:-rings] *= 2  # within its bounds so far, one will do
            seen |= (known >= 2) & (wider >= 0)
        if not (seen & frontier).any():
            break
        taken[wider[seen]] = True
        members = np.where(seen, wider, -1)[bounds(seen)]
    return _upright(members, points)


def bounds(mask: Array) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(mask).view(np.uint8))
    return slice(top, top + height), slice(left, left + width)


def _upright(members: Array, points: Array) -> Array:
    """Turned, so that the rows run as near to rightwards as can be."""
    cells = np.argwhere(members >= 0)
    design = np.column_stack([cells, np.ones(len(cells))])
    down, across, _ = np.linalg.lstsq(design, points[members[members >= 0]])[0]
    rightwards = [step[0] / np.linalg.norm(step) for step in (across, down, -across, -down)]
    return np.rot90(members, int(np.argmax(rightwards)))


def scatter(points: Array, smooth: Lattice) -> float:
    """Cells: the median distance of (rows, cols, 2) points from the smooth lattice through them."""
    misses = in_cells(points - smooth.centres, smooth.across, smooth.down)
    return float(np.median(np.abs(misses[smooth.seen]).max(axis=1)))
