"""Upright patches of a picture, whatever the tilt and curl of what is in it."""

from __future__ import annotations

import cv2
import numpy as np

from puzzlelens.core.geometry import Array, Lattice, resized

SPARSEST = 1.6  # pixels between samples: any sparser would alias
_AT_ONCE = 2**16  # pixels: few enough to stay in the processor's cache


def reduction(step: float) -> float:
    """The factor by which a picture must shrink to be sampled every `step` pixels."""
    return float(0.5 ** max(0, np.ceil(np.log2(max(step, 1) / SPARSEST))))


def sample(picture: Array, centres: Array, across: Array, down: Array, side: int) -> Array:
    """(n, side, side[, 3]) upright patches; `across` and `down` span each patch, in pixels."""
    factor = reduction(float(np.median(np.linalg.norm(across, axis=1))) / side)
    if factor < 1:
        reach = (np.abs(across) + np.abs(down)) / 2
        picture, corner = _reduced_part(picture, centres - reach, centres + reach, factor)
        centres, across, down = (
            (centres - corner + 0.5) * factor - 0.5,
            across * factor,
            down * factor,
        )
    ticks = (np.arange(side, dtype=np.float32) + 0.5) / side - 0.5
    basis = np.stack([np.ones(side * side, np.float32), np.tile(ticks, side), ticks.repeat(side)])
    frames = np.stack([centres, across, down], axis=2).astype(np.float32)
    parts, count = [], 1 + _AT_ONCE // side**2
    for start in range(0, len(frames), count):
        some = frames[start : start + count]
        # One below another, since OpenCV takes no row of 32,767 pixels or more.
        xs, ys = ((some[:, axis] @ basis).reshape(-1, side) for axis in (0, 1))
        parts.append(cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
    return np.concatenate(parts).reshape(len(frames), side, side, *picture.shape[2:])


def _reduced_part(picture: Array, lows: Array, highs: Array, factor: float) -> tuple[Array, Array]:
    """Only as much as holds these boxes, and its top left corner: a page may be far larger."""
    block, size = round(1 / factor), np.array(picture.shape[1::-1])
    last = np.maximum(size // block - 1, 0)
    left, top = corner = (lows.min(axis=0) // block - 2).clip(0, last).astype(int) * block
    right, bottom = ((highs.max(axis=0) // block + 2).clip(0, last).astype(int) + 1) * block
    return resized(picture[top:bottom, left:right], factor), corner


def cell_patches(
    picture: Array,
    lattice: Lattice,
    span: float | tuple[float, float] | Array,
    side: int,
    only: Array | None = None,
) -> Array:
    """One patch a cell, in reading order; `span` is the (columns, rows) that each one covers."""
    wide, tall = np.broadcast_to(span, 2)
    frames = lattice.centres, lattice.across * wide, lattice.down * tall
    centres, across, down = (
        a.reshape(-1, 2)[slice(None) if only is None else only] for a in frames
    )
    return sample(picture, centres, across, down, side)


def spread(indices: Array, most: int) -> Array:
    """An even sample, in steps of the golden ratio, which share no rhythm with a grid's rows."""
    if len(indices) <= most:
        return indices
    return np.asarray(indices[np.unique((np.arange(most) * 0.618 % 1 * len(indices)).astype(int))])


def unbent(picture: Array, lattice: Lattice, cols: Array, rows: Array) -> Array:
    """The picture at evenly spaced fractional `cols` and `rows`, which may lie beyond the grid."""
    step = float(cols[1] - cols[0]) * lattice.pitches[0]
    if step > 2:
        picture, lattice = resized(picture, 1 / step), lattice.scaled(1 / step)
    # Positions are worked out at a few points and enlarged, since the map is smooth.
    coarse = [np.linspace(at[0], at[-1], 24) for at in (cols, rows)]
    places = lattice.at(*np.meshgrid(*coarse)).astype(np.float32)
    across, down = (_interpolation(len(at), 24) for at in (cols, rows))
    xs, ys = (down @ places[..., axis] @ across.T for axis in (0, 1))
    return cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _interpolation(fine: int, coarse: int) -> Array:
    apart = np.linspace(0, coarse - 1, fine)[:, None] - np.arange(coarse)
    return np.asarray((1 - np.abs(apart)).clip(0), np.float32)
