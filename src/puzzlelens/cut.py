"""Page + Lattice -> crops. The only crop code: for training, reading and the X-ray alike."""

from __future__ import annotations

import cv2
import numpy as np

from puzzlelens.geometry import Array, Lattice, resized

GLYPH_SIDE = 32  # pixels
LETTER_VIEW = 1.85  # letter sizes across a crop: room for accents and a wide W
DIGIT_VIEW = 1.1  # cells across a crop
GLYPH_RANGE = 1.5  # crops hold values from -GLYPH_RANGE to GLYPH_RANGE
_REMAP_ROWS = 32_000  # OpenCV refuses taller maps


def sample(picture: Array, centres: Array, across: Array, down: Array, side: int) -> Array:
    """(n, side, side[, 3]) upright patches; `across` and `down` span each patch, in pixels."""
    step = float(np.median(np.linalg.norm(across, axis=1))) / side
    if step > 1.6:  # sampling sparser than this would alias
        factor = 0.5 ** np.ceil(np.log2(step / 1.6))
        picture = resized(picture, factor)
        centres, across, down = (centres + 0.5) * factor - 0.5, across * factor, down * factor
    ticks = (np.arange(side, dtype=np.float32) + 0.5) / side - 0.5
    basis = np.stack([np.ones(side * side, np.float32), np.tile(ticks, side), ticks.repeat(side)])
    frames = np.stack([centres, across, down], axis=2).astype(np.float32)
    parts = []
    for start in range(0, len(frames), _REMAP_ROWS):
        xs, ys = (frames[start : start + _REMAP_ROWS, axis] @ basis for axis in (0, 1))
        parts.append(cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
    return np.concatenate(parts).reshape(len(frames), side, side, *picture.shape[2:])


def cell_patches(
    picture: Array, lattice: Lattice, span: tuple[float, float], side: int, only: Array | None = None
) -> Array:
    """One patch a cell, in reading order; `span` is the (columns, rows) that each one covers."""
    frames = lattice.centres, lattice.across * span[0], lattice.down * span[1]
    centres, across, down = (a.reshape(-1, 2)[slice(None) if only is None else only] for a in frames)
    return sample(picture, centres, across, down, side)


def letter_crops(grey: Array, lattice: Lattice, only: Array | None = None) -> Array:
    """Crops scaled by the size of the letters, whatever their spacing."""
    view = LETTER_VIEW * lattice.content
    span = view / lattice.pitches[0], view / lattice.pitches[1]
    return as_ink(cell_patches(grey, lattice, span, GLYPH_SIDE, only), lattice.light_ink)


def digit_crops(grey: Array, lattice: Lattice) -> Array:
    """Crops of whole cells, most of which may be empty."""
    patches = cell_patches(grey, lattice, (DIGIT_VIEW, DIGIT_VIEW), GLYPH_SIDE)
    return as_ink(patches, lattice.light_ink)


def pooled(crops: Array, factor: int) -> Array:
    """Average blocks of `factor` x `factor` pixels in a stack of square crops."""
    count, side = crops.shape[0], crops.shape[1] // factor
    tall = np.ascontiguousarray(crops).reshape(-1, crops.shape[2])
    small = cv2.resize(tall, (side, count * side), interpolation=cv2.INTER_AREA)
    return small.reshape(count, side, side)


def as_ink(patches: Array, light_ink: bool) -> Array:
    """(n, 32, 32) float32, where paper is 0 and full ink is about 1.

    Contrast is stretched cell by cell, but only so far: show-through and blank paper stay faint.
    """
    if light_ink:
        patches = 255 - patches
    half = pooled(patches, 2)
    count = len(patches)
    paper = np.sort(half[:, 1::2, 1::2].reshape(count, -1), axis=1)[:, 38].astype(np.float32)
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
