"""Pictures and the lattices found in them. Grids index as (row, col), pixels as (x, y)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# A pose is a way to lay a picture down: from 4 on it is mirrored first, and then it is turned
# anticlockwise by `pose % 4` quarters.
POSES = 8
SIDES: tuple[Any, ...] = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]  # of a grid
UNDOING = [0, 3, 2, 1, 4, 5, 6, 7]  # the pose that undoes each


def posed(cells: Array, pose: int, axes: tuple[int, int] = (0, 1)) -> Array:
    return np.rot90(np.flip(cells, axes[1]) if pose >= 4 else cells, pose % 4, axes)


def beside(cells: Array, side: int = 3) -> Array:
    """These cells, and the square of that side round each."""
    return np.asarray(cv2.dilate(cells.astype(np.uint8), np.ones((side, side), np.uint8)) > 0)


@dataclass(frozen=True, eq=False)
class Page:
    """One picture. Colour is decoded on first use, because letters never need it."""

    grey: Array  # (height, width), uint8
    decode_colour: Callable[[], Array]
    reduced: bool = False  # the file has more detail than this
    full_size: tuple[int, int] | None = None  # width and height, before any reduction

    @cached_property
    def colour(self) -> Array:
        """(height, width, 3), uint8, RGB."""
        return self.decode_colour()

    @classmethod
    def of(cls, pixels: Array, reduced: bool = False) -> Page:
        """Wrap a grey or RGB uint8 array."""
        if pixels.ndim == 2:
            return cls(pixels, lambda: cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB), reduced)
        return cls(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), lambda: pixels, reduced)


@dataclass(frozen=True, eq=False)
class Lattice:
    """Where each cell of a grid lies. Every cell has its own axes, so a lattice can curl."""

    centres: Array  # (rows, cols, 2) pixels
    across: Array  # (rows, cols, 2) pixels: the step to the next column
    down: Array  # (rows, cols, 2) pixels: the step to the next row
    seen: Array  # (rows, cols) bool: the finder saw this cell, rather than inferred it
    content: float  # pixels: the size of a typical letter, or of a tile
    light_ink: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.seen.shape[0], self.seen.shape[1]

    @cached_property
    def pitches(self) -> tuple[float, float]:
        """Typical pixels between columns, and between rows. Unseen cells do not change them."""
        cells = self.seen > 0 if self.seen.any() else ...
        steps = self.across[cells], self.down[cells]
        wide, tall = (np.hypot(step[..., 0], step[..., 1]).mean() for step in steps)
        return float(wide), float(tall)

    @property
    def pitch(self) -> float:
        return min(self.pitches)

    @property
    def area(self) -> float:
        return self.pitches[0] * self.pitches[1] * self.seen.size

    def outline(self, margin: float = 0.5) -> Array:
        """The corners, clockwise from the top left, `margin` cells out from the corner centres."""
        corners = (((0, 0), -1, -1), ((0, -1), 1, -1), ((-1, -1), 1, 1), ((-1, 0), -1, 1))
        return np.array(
            [
                self.centres[at] + margin * (right * self.across[at] + low * self.down[at])
                for at, right, low in corners
            ],
            np.float32,
        )

    def at(self, cols: Array, rows: Array) -> Array:
        """(..., 2) pixels for fractional columns and rows, which may lie beyond the grid."""
        row = np.rint(rows).astype(int).clip(0, self.shape[0] - 1)
        col = np.rint(cols).astype(int).clip(0, self.shape[1] - 1)
        sideways, downwards = (cols - col)[..., None], (rows - row)[..., None]
        steps = sideways * self.across[row, col] + downwards * self.down[row, col]
        return np.asarray(self._even_centres[row, col] + steps)

    @cached_property
    def _even_centres(self) -> Array:
        """Without the wobble that centring each cell on its own letter gives."""
        wide = self.padded().centres
        return np.asarray(cv2.blur(wide, (3, 3))[1:-1, 1:-1])

    def overlaps(self, other: Lattice) -> bool:
        shared, _ = cv2.intersectConvexConvex(self.outline(), other.outline())
        return shared > 0.3 * min(self.area, other.area)

    def coincides(self, other: Lattice) -> bool:
        """Whether each of its cells is one of the other's, in the same order."""
        alike = self.shape == other.shape
        return alike and bool(np.abs(self.centres - other.centres).max() < self.pitch / 2)

    def _rearranged(self, change: Callable[[Array], Array]) -> Lattice:
        return replace(
            self,
            centres=change(self.centres),
            across=change(self.across),
            down=change(self.down),
            seen=change(self.seen),
        )

    def window(self, rows: slice, cols: slice) -> Lattice:
        return self._rearranged(lambda cells: cells[rows, cols])

    def posed(self, pose: int) -> Lattice:
        """The same cells, as seen with the picture in that pose."""
        lattice = self
        if pose >= 4:
            lattice = replace(self, across=-self.across)._rearranged(np.fliplr)
        for _ in range(pose % 4):
            lattice = lattice._rearranged(np.rot90)
            lattice = replace(lattice, across=lattice.down, down=-lattice.across)
        return lattice

    def scaled(self, factor: float) -> Lattice:
        """The same cells in a picture `factor` times the size."""
        return replace(
            self,
            centres=(self.centres + 0.5) * factor - 0.5,
            across=self.across * factor,
            down=self.down * factor,
            content=self.content * factor,
        )

    def padded(self, cells: int = 1) -> Lattice:
        """With rings of unseen cells all round, in line with the outermost ones."""
        rows, cols = (np.arange(-cells, count + cells) for count in self.shape)
        near_rows, near_cols = rows.clip(0, self.shape[0] - 1), cols.clip(0, self.shape[1] - 1)
        wide = self._rearranged(lambda values: values[np.ix_(near_rows, near_cols)])
        centres = (
            wide.centres
            + (rows - near_rows)[:, None, None] * wide.down
            + (cols - near_cols)[None, :, None] * wide.across
        )
        return replace(wide, centres=centres, seen=np.pad(self.seen, cells))

    def clearance(self, picture: Array) -> Array:
        """(rows, cols) pixels from each centre to the picture's frame; negative outside it."""
        far = np.array(picture.shape[1::-1]) - 1
        return np.asarray(np.minimum(self.centres, far - self.centres).min(axis=2))


def resized(picture: Array, factor: float) -> Array:
    """Scale a picture without aliasing."""
    height, width = picture.shape[:2]
    size = max(1, round(width * factor)), max(1, round(height * factor))
    if size == (width, height):
        return picture
    # Area averaging is only fast at whole ratios, so halve with it and interpolate the rest.
    while factor <= 0.55 and min(picture.shape[:2]) > 1:
        height, width = (side // 2 for side in picture.shape[:2])
        even = picture[: 2 * height, : 2 * width]
        picture = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
        factor *= 2
    if picture.shape[1::-1] == size:
        return picture
    method = cv2.INTER_CUBIC if factor > 1.2 else cv2.INTER_LINEAR
    return cv2.resize(picture, size, interpolation=method)
