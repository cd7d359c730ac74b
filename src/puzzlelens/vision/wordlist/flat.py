"""A page laid flat and upright, at the size at which text is read best."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from puzzlelens.core.geometry import Array, Lattice, resized

LETTER = 20  # pixels that a letter of the grid takes, once the page is straightened
LONGEST = 1500  # pixels
MOST_ZOOM = 3
REACH = 2.5  # grid sizes searched beyond the grid
PLAIN = 2  # levels by which a border's colour varies
FILLED, ALONE = 0.85, 0.97  # the shares of a photo that are not plain, and of all that is not


@dataclass(frozen=True, eq=False)
class Flat:
    picture: Array  # RGB
    frame: Array  # (4, 2) pixels: the corners of what the camera saw

    def shows(self, points: Array) -> bool:
        frame = self.frame.astype(np.float32)
        return all(cv2.pointPolygonTest(frame, point, False) > 0 for point in points.tolist())


def turned(colour: Array, quarters: int) -> Flat:
    """A page with no grid to straighten it by."""
    zoom = min(1, LONGEST / max(colour.shape[:2]))
    picture = np.ascontiguousarray(np.rot90(resized(colour, zoom), quarters))
    return Flat(picture, _frame(picture))


def _frame(picture: Array) -> Array:
    """Its corners; or those of the photo in it, if that was given a plain border."""
    height, width = picture.shape[:2]
    step = 1 + max(height, width) // 400
    own = np.abs(picture[::step, ::step] - picture[0, 0].astype(int)).max(axis=2) > PLAIN
    outlines, _ = cv2.findContours(own.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if outlines:
        photo = max(outlines, key=cv2.contourArea)
        centre, sides, angle = cv2.minAreaRect(photo)
        area, whole = np.prod(sides), np.prod(cv2.minAreaRect(np.vstack(outlines))[1])
        if own.sum() > FILLED * area and area > ALONE * whole:
            inner = np.multiply(sides, (cv2.contourArea(photo) / area) ** 0.5)  # JPEG frays it
            return np.asarray(cv2.boxPoints((centre, inner.tolist(), angle)) * step)
    return np.array([(0, 0), (width, 0), (width, height), (0, height)])


def straightened(colour: Array, lattice: Lattice, grids: Sequence[Lattice]) -> Flat:
    """The page, upright and square on by `lattice`, with the `grids` painted out."""
    flat = np.indices(lattice.shape)[::-1].reshape(2, -1).T * np.array(lattice.pitches)
    view, _ = cv2.findHomography(lattice.centres.reshape(-1, 2), flat)
    frame, span = np.c_[_frame(colour), np.ones(4)] @ view.T, flat.max()
    frame *= np.sign(view[2] @ (*lattice.centres[0, 0], 1))
    corners = frame[:, :2] / np.maximum(frame[:, 2:], 1e-6)  # a corner may be past the horizon
    low, high = (
        bound(corners, axis=0).clip(-REACH * span, (1 + REACH) * span) for bound in (np.min, np.max)
    )
    scale = min(max(LETTER / lattice.content, 1), LONGEST / (high - low).max(), MOST_ZOOM)
    view = np.array([[scale, 0, -scale * low[0]], [0, scale, -scale * low[1]], [0, 0, 1]]) @ view
    shrink = min(scale, 1)
    paper = np.median(colour[::8, ::8], axis=(0, 1)).tolist()
    size = tuple(int(side) for side in np.ceil((high - low) * scale).clip(32))
    page = cv2.warpPerspective(
        resized(colour, shrink),
        view @ np.diag([1 / shrink, 1 / shrink, 1]),
        size,
        borderValue=paper,
    )
    for grid in grids:
        # A shaped grid may have words in its corners, so only the hull of its letters goes.
        rows, cols = np.nonzero(grid.seen if grid.seen.mean() < 0.85 else np.ones(grid.shape))
        reaches = [grid.at(cols + x, rows + y) for x in (-0.55, 0.55) for y in (-0.55, 0.55)]
        points = cv2.perspectiveTransform(np.array(reaches), view).reshape(-1, 2)
        cv2.fillConvexPoly(page, cv2.convexHull(np.rint(points).astype(np.int32)), paper)
    return Flat(page, (corners - low) * scale)
