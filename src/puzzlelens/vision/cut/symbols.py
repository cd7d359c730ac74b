"""Lift the symbol off a tile of a Gap board."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from puzzlelens.core.geometry import Array, Lattice
from puzzlelens.vision.cut.patches import cell_patches, sample

PATCH = 64  # pixels across a tile
SIDE = 32  # pixels across a centred symbol
FILL = 0.875  # share of SIDE that the symbol's longer side takes
FAINTEST = 9  # grey levels of contrast
SMALLEST = 0.07  # tiles across

_Y, _X = (np.indices((PATCH, PATCH)) + 0.5) / PATCH - 0.5
# Towards the corners, yet inside a tile whose corners are round.
_RIM = np.flatnonzero((np.hypot(_X, _Y) > 0.39) & (np.hypot(_X, _Y) < 0.46))[::3]
_PLANE = np.array([np.ones(PATCH**2), _X.ravel(), _Y.ravel()], np.float32)
_LEVELLING = np.diag(np.array([1e-3, 0.3, 0.3], np.float32))  # damps the slopes
_MIDDLE = np.s_[PATCH // 5 : -PATCH // 5, PATCH // 5 : -PATCH // 5]


@dataclass(frozen=True, eq=False)
class Symbol:
    patch: Array  # (PATCH, PATCH, 3) uint8: the tile as a person sees it
    difference: Array  # (PATCH, PATCH) grey levels away from the background
    ink: Array  # (SIDE, SIDE) from 0 to 1: centred and sized; all 0 if the tile is empty
    colours: Array  # (SIDE, SIDE, 3) uint8, framed like `ink`
    size: float  # tiles across

    @property
    def blank(self) -> bool:
        return self.size == 0

    @cached_property
    def silhouette(self) -> Array:
        """`ink` with its holes filled."""
        # A low level, since a hairline outline is pale in places and must not leak.
        mask = (self.ink > 0.25).view(np.uint8)
        outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        solid = np.zeros(self.ink.shape, np.uint8)
        cv2.drawContours(solid, outlines, -1, 1, cv2.FILLED)
        return np.maximum(self.ink, cv2.erode(solid, np.ones((3, 3), np.uint8)))

    @cached_property
    def hollow(self) -> bool:
        return bool(self.ink.sum() < 0.84 * self.silhouette.sum())

    @cached_property
    def colour(self) -> Array:
        """RGB."""
        weights = (self.ink**4).ravel() + 1e-6
        return np.asarray(weights @ self.colours.reshape(-1, 3) / weights.sum())


def symbol_span(content: Array) -> Array:
    """Pitches across a crop for the symbol network: close in on a tiny symbol, but not on a ?."""
    return np.clip(1.7 * content, 0.36, 1.05)


def symbol_crops(colour: Array, centres: Array, across: Array, down: Array, side: int) -> Array:
    """Sampled finely and then averaged, so that twins on a screen come out the same."""
    fine = sample(colour, centres, across, down, 2 * side).reshape(-1, 2 * side, 3)
    crops = cv2.resize(fine, None, fx=1 / 2, fy=1 / 2, interpolation=cv2.INTER_AREA)
    return crops.reshape(-1, side, side, 3)


def tile_patches(colour: Array, lattice: Lattice) -> Array:
    share = min(0.97 * lattice.content / (lattice.pitches[0] * lattice.pitches[1]) ** 0.5, 0.92)
    # Square in pixels, since an oblong tile does not stretch its symbol.
    wide, tall = (share * lattice.pitch / pitch for pitch in lattice.pitches)
    return cell_patches(colour, lattice, (wide, tall), PATCH)


def _difference(patch: Array) -> tuple[Array, float]:
    """How far each pixel is from the background, which may be a gradient; and the noise in it."""
    pixels = np.ascontiguousarray(patch.reshape(-1, 3).T, np.float32)
    rim, middle = pixels[:, _RIM], len(_RIM) // 2
    misses = np.abs(rim - np.sort(rim, axis=1)[:, middle, None]).max(axis=0)
    calm = misses <= 2 * np.sort(misses)[middle] + 2
    terms = _PLANE[:, _RIM[calm]]
    slopes = np.linalg.solve(terms @ terms.T + _LEVELLING, terms @ rim[:, calm].T)
    away = np.abs(pixels - slopes.T @ _PLANE).max(axis=0)
    return away.reshape(PATCH, PATCH), float(np.sort(away[_RIM])[middle])


def symbol_in(patch: Array) -> Symbol:
    """Stored shape models were trained on these crops, so their framing must not change."""
    away, noise = _difference(patch)
    middle = away[_MIDDLE]
    contrast = float(np.partition(middle.ravel(), -8)[-8])
    empty = Symbol(
        patch,
        away,
        np.zeros((SIDE, SIDE), np.float32),
        np.zeros((SIDE, SIDE, 3), np.uint8),
        0,
    )
    if contrast < max(FAINTEST, 4 * noise):
        return empty
    otsu, _ = cv2.threshold(
        np.append(middle, np.zeros(300)).clip(0, 255).astype(np.uint8), 0, 1, cv2.THRESH_OTSU
    )
    # Otsu may split a symbol of two tones down the middle, so its level is capped.
    level = float(
        np.clip(otsu, max(0.25 * contrast, 2.5 * noise), max(0.4 * contrast, 2.5 * noise))
    )
    _, labels, stats, _ = cv2.connectedComponentsWithStats((away > level).view(np.uint8))
    keep = _symbol_parts(stats)
    if not keep.any():
        return empty
    low, high = stats[keep, :2].min(axis=0), (stats[keep, :2] + stats[keep, 2:4]).max(axis=0)
    extent = float((high - low).max())
    if extent < SMALLEST * PATCH:
        return empty
    near = cv2.dilate(keep[np.asarray(labels, np.int32)].view(np.uint8), np.ones((3, 3), np.uint8))
    ink = ((away - 0.4 * level) / (1.2 * level)).clip(0, 1) * near
    scale = FILL * SIDE / extent
    shift = (SIDE - 1) / 2 - scale * (low + high - 1) / 2
    frame = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
    ink, colours = (cv2.warpAffine(layer, frame, (SIDE, SIDE)) for layer in (ink, patch))
    return Symbol(patch, away, ink, colours, extent / PATCH)


def _symbol_parts(stats: Array) -> Array:
    """Which components are the symbol, rather than the tile's border, an outline or a speck."""
    low, extent, area = stats[:, :2], stats[:, 2:4], stats[:, 4]
    high = low + extent
    off_centre = np.abs((low + high) / 2 / PATCH - 0.5).max(axis=1)
    at_edge = (low.min(axis=1) == 0) | (high.max(axis=1) == PATCH)
    thin = area < 0.3 * extent.prod(axis=1)
    frame = (extent.min(axis=1) > 0.86 * PATCH) & thin
    large_symbol = ~thin & (off_centre < 0.15) & (extent.min(axis=1) > 0.5 * PATCH)
    keep: Array = (off_centre < 0.36) & ~frame & (~at_edge | large_symbol)
    keep[0] = False
    if not (keep & (off_centre < 0.25)).any():
        return np.zeros_like(keep)
    return np.asarray(keep & (area > 0.025 * area[keep].max()))
