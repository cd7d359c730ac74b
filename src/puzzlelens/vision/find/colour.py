"""Other greys of a picture: one that shows coloured print, and one that hides coloured pen."""

import cv2
import numpy as np

from puzzlelens.core.geometry import Array, Page, resized

SIDE = 400  # pixels, at which a picture's edges are measured
GAIN = 2  # times the contrast of the usual grey, from which another is worth a reading
PEN = 80  # grey levels by which a stroke of coloured pen is lighter in its lightest channel
PENNED = 0.003, 0.15  # the least and most share of a picture that pen strokes cover
_USUAL = np.array([0.3, 0.59, 0.11], np.float32)


def other_grey(page: Page, lettered: bool) -> Array | None:
    """One that is worth a second reading. Pen hides letters, but on a Sudoku it is digits."""
    small = resized(page.colour, min(1, SIDE / max(page.grey.shape))).astype(np.float32)
    steps = np.diff(small, axis=1).reshape(-1, 3)
    # Strong edges, such as a window's, would outweigh the print, so each counts about the same.
    steps /= np.sqrt(np.linalg.norm(steps, axis=1, keepdims=True) + 1)
    mixture = np.linalg.eigh(steps.T @ steps)[1][:, -1]  # of colours, with the strongest edges
    mixture /= np.abs(mixture).sum() * np.sign(mixture @ _USUAL + 1e-6)
    if np.linalg.norm(steps @ mixture) > GAIN * np.linalg.norm(steps @ _USUAL):
        lift = -255 * mixture.clip(max=0).sum()
        return cv2.transform(page.colour, np.append(mixture, lift)[None])
    if lettered and PENNED[0] < np.mean(small.max(axis=2) - small @ _USUAL > PEN) < PENNED[1]:
        return np.asarray(np.maximum.reduce(cv2.split(page.colour)))  # colour fades, black stays
    return None
