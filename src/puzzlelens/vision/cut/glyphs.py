"""Crops of letters and digits, as the glyph network sees them."""

from __future__ import annotations

import cv2
import numpy as np

from puzzlelens.core.geometry import SIDES, Array, Lattice, beside
from puzzlelens.vision.cut.patches import cell_patches

GLYPH_SIDE = 32  # pixels
LETTER_VIEW = 1.85  # letter sizes across a crop: room for accents and a wide W
WIDEST_STROKE = 9  # pixels of a crop
FAINTEST_STROKE = 0.35  # share of full ink
GLYPH_RANGE = 1.5  # crops hold values from -GLYPH_RANGE to GLYPH_RANGE
_DOWN, _ACROSS = np.abs(np.indices((GLYPH_SIDE, GLYPH_SIDE)) - (GLYPH_SIDE - 1) / 2)
# Round a wide letter, a narrow one, and the crop.
_RINGS = [
    np.flatnonzero(np.maximum(_ACROSS - wide, _DOWN - tall) == 0)[::3]
    for wide, tall in ((9.5, 9.5), (6.5, 10.5), (15.5, 15.5))
]


def letter_crops(picture: Array, lattice: Lattice, only: Array | None = None) -> Array:
    """Crops scaled by the size of the letters, whatever their spacing.

    In an RGB picture coloured pen and highlighter fade, and neutral letters stay.
    """
    view = LETTER_VIEW * lattice.content
    span = view / lattice.pitches[0], view / lattice.pitches[1]
    patches = cell_patches(picture, lattice, span, GLYPH_SIDE, only)
    if patches.ndim == 4:
        patches = patches.min(axis=3) if lattice.light_ink else patches.max(axis=3)
    return as_ink(patches, lattice.light_ink)


def restored(crops: Array) -> Array:
    """With the paper made even, and every stroke as bold as the boldest."""
    wide, near = (np.ones((side, side), np.uint8) for side in (WIDEST_STROKE, 3))
    strokes = [cv2.morphologyEx(crop, cv2.MORPH_TOPHAT, wide) for crop in crops]
    boldness = [cv2.blur(cv2.dilate(each, near), (3, 3)) for each in strokes]
    return np.asarray(np.array(strokes) / np.maximum(boldness, FAINTEST_STROKE))


def off_plates(crops: Array) -> Array:
    """A letter on a plate of its own, such as a disc or a lit tile, is made dark on bare paper."""
    wide, narrow, far = (_quartiles(crops.reshape(len(crops), -1)[:, ring]) for ring in _RINGS)
    low, grounds, high = np.where(wide[2] - wide[0] <= narrow[2] - narrow[0], wide, narrow)
    plain = high - low < FAINTEST_STROKE / 2
    middles = crops[:, 10:-10, 11:-11].reshape(len(crops), -1) - grounds[:, None]
    dark, light = middles.max(axis=1), -middles.min(axis=1)
    apart = np.maximum(np.abs(far[1] - grounds), light - 2 * dark) > 1 / 2
    for at in np.flatnonzero(plain & apart & (np.maximum(dark, light) > FAINTEST_STROKE)):
        ink = (crops[at] - grounds[at]) / (dark[at] if dark[at] > light[at] else -light[at])
        _, parts = cv2.connectedComponents((ink > FAINTEST_STROKE).view(np.uint8), connectivity=4)
        outer = np.setdiff1d([parts[side] for side in SIDES], [0, *parts[10:-10, 11:-11].flat])
        crops[at] = ink.clip(0, 1) * ~beside(np.isin(parts, outer))
    return crops


def _quartiles(rows: Array) -> Array:
    """(3, n). `np.quantile` takes ten times as long."""
    quarter = (rows.shape[1] - 1) / 4
    return np.sort(np.ascontiguousarray(rows)).T[[round(quarter * at) for at in (1, 2, 3)]]


def digit_span(content: float) -> float:
    """Pitches across a crop, for digits of this size. Small print is seen closer, unlike a note."""
    return float(np.clip(2.6 * content, 0.72, 1.1))


def digit_crops(grey: Array, lattice: Lattice) -> Array:
    """Crops of whole cells, most of which may be empty."""
    span = digit_span(lattice.content / lattice.pitch)
    patches = cell_patches(grey, lattice, (span, span), GLYPH_SIDE)
    return as_ink(patches, lattice.light_ink)


def ink_height(crop: Array) -> float:
    """Pixels, of the ink that reaches the crop's middle without a break."""
    middle = np.abs(crop[:, 8:-8])
    rows = (2 * middle.max(axis=1) / (middle[8:-8].max() + 1e-6) - 1 / 2).clip(0, 1)[2:-2]
    halves = rows[len(rows) // 2 :], rows[: len(rows) // 2][::-1]
    return 1 + sum(float((half * np.cumprod(half > 0)).sum()) for half in halves)


def pooled(crops: Array, factor: int) -> Array:
    """Average blocks of `factor` x `factor` pixels in a stack of square crops."""
    count, side = crops.shape[0], crops.shape[1] // factor
    tall = np.ascontiguousarray(crops).reshape(-1, crops.shape[2])
    small = cv2.resize(tall, (side, count * side), interpolation=cv2.INTER_AREA)
    return small.reshape(count, side, side)


def has_light_ink(patches: Array) -> bool:
    """Most of a patch is paper, so the ink is on the side to which its pixels stray."""
    values = patches[:, ::2, ::2].astype(np.float32)
    values -= values.mean(axis=(1, 2), keepdims=True)
    # The root keeps one bright thing, such as a pointer, from outvoting all the faint digits.
    skews = (values * values * values).mean(axis=(1, 2))
    return bool((np.sign(skews) * np.abs(skews) ** 0.3).sum() > 0)


def as_ink(patches: Array, light_ink: bool) -> Array:
    """(n, 32, 32) float32, where paper is 0 and full ink is about 1.

    Contrast is stretched cell by cell, but only so far: show-through and blank paper stay faint.
    """
    if light_ink:
        patches = 255 - patches
    half = pooled(patches, 2)
    count = len(patches)
    paper = np.sort(half[:, 1::2, 1::2].reshape(count, -1).astype(np.float32), axis=1)[:, 38]
    middle = half[:, 4:12, 4:12].reshape(count, -1)
    light = np.maximum(paper, 48)
    depth = np.maximum(paper - middle.min(axis=1), middle.max(axis=1) - paper) / light
    least = max(0.6 * float(np.percentile(depth, 85)), 0.04)
    crops = patches.astype(np.float32)
    crops -= paper[:, None, None]
    crops *= (-1 / (np.maximum(depth, least) * light))[:, None, None]
    return np.asarray(np.clip(crops, -GLYPH_RANGE, GLYPH_RANGE, out=crops))


def to_bytes(crops: Array) -> Array:
    """Glyph crops as uint8 pictures, dark on light; this is how examples are stored."""
    return np.asarray(np.rint(127.5 - crops * (127.5 / GLYPH_RANGE)).astype(np.uint8))


def from_bytes(pictures: Array) -> Array:
    return np.asarray((127.5 - pictures.astype(np.float32)) * np.float32(GLYPH_RANGE / 127.5))
