"""Which digits of a Sudoku a player has added.

The board defines its own styles. Each cell's colours and strokes are measured here, and a small
network compares every cell with every other to tell the givens from the rest.
"""

import numpy as np

from puzzlelens.core.geometry import Array, Lattice
from puzzlelens.core.rules import BOXES
from puzzlelens.vision import cut
from puzzlelens.vision.models.runtime import logit
from puzzlelens.vision.read.twins import glyph_descriptors, ink_middles

SIDE = 36  # pixels across a patch
RIM = 0.8  # pitches across the patch whose corners show a cell's own shade


def measured(colour: Array, lattice: Lattice, crops: Array, shown: Array, hand: Array) -> Array:
    """(cells, columns), as `training/entries.py` names them. `shown` is each digit's index."""
    size = lattice.shape[0]
    inked, (high, wide) = shown < size, BOXES.get(size, (size, size))
    span = min(4 / 3 * lattice.content / lattice.pitch, 3 / 4)
    pixels = cut.cell_patches(colour, lattice, span, SIDE) / np.float32(255)
    papers = np.median(pixels[:, 3:-3:3, [0, 1, -2, -1]], axis=(1, 2))
    corners = cut.cell_patches(colour, lattice, RIM, SIDE // 3)[:, [0, 0, -1, -1], [0, -1, 0, -1]]
    inner = pixels[inked, 2:-2, SIDE // 8 : -SIDE // 8]
    depth = np.abs(inner - papers[inked, None, None]) @ np.ones(3, np.float32)
    core = np.argpartition(flat := depth.reshape(len(depth), -1), -SIDE)[:, -SIDE:]
    inks = np.take_along_axis(inner.reshape(len(depth), -1, 3), core[..., None], 1).mean(axis=1)
    full = np.take_along_axis(flat, core, 1).mean(axis=1) + 1 / SIDE
    cover = (depth / full[:, None, None]).clip(0, 1)
    edges = np.hypot(*np.gradient(cover, axis=(1, 2))).sum(axis=(1, 2))
    own = np.column_stack(
        [
            inks,
            np.log((cover.sum(axis=(1, 2)) + 1) / (edges + 1) * span),  # the strokes' width
            np.log([cut.ink_height(crop) for crop in crops[inked]]),
            ink_middles(crops[inked]),
            np.full(len(inks), np.log(min(lattice.content, SIDE) / SIDE)),  # small print is noisy
            logit(hand[inked]),
            glyph_descriptors(crops[inked]),
        ]
    )
    of_ink = np.zeros((size**2, own.shape[1]))
    of_ink[inked] = own
    rows, cols = np.divmod(np.arange(size**2), size)
    places = rows, cols, rows // high * high + cols // wide, shown
    return np.column_stack([*places, inked, papers, np.median(corners, axis=1) / 255, of_ink])
