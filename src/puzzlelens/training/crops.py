"""From a drawing to the photo that training crops are cut from."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from puzzlelens.core.geometry import Array, Lattice
from puzzlelens.core.sorts import Harm, Sort
from puzzlelens.synth import damage
from puzzlelens.synth.camera import Camera, develop
from puzzlelens.synth.clutter import Rng
from puzzlelens.synth.drawing import Drawing, any_camera
from puzzlelens.vision import cut

IGNORED = -100  # a target that adds nothing to the loss
MANY_POINTERS, POINTED_AT = 7, 0.25  # on one photo; the share of photos that get them
HIDDEN = 0.55  # share of a symbol's box under glare or a cover, from which it cannot be read


def photographed(drawing: Drawing, camera: Camera, rng: Rng) -> tuple[Drawing, Array]:
    """The damaged photo, and which of its cells are hidden."""
    sort = Sort(drawing.sorts[drawing.sorts != Sort.OPTION].max())
    spoilers = damage.any_spoilers(sort, rng)
    # One pointer touches one cell in a hundred, which is too few to learn from.
    spoilers += [damage.pointer] * MANY_POINTERS * (rng.random() < POINTED_AT)
    photo, harm = damage.spoiled(drawing.projected(camera, rng), spoilers, rng)
    boxes = photo.frames(photo.content * photo.pitches)
    under = cut.sample(harm[Harm.GLARE] | harm[Harm.COVER], *boxes, 8).mean(axis=(1, 2)) / 255
    return replace(photo, picture=develop(photo.picture, camera, rng)), under > HIDDEN


def missed(photo: Drawing, pixels: float, rng: Rng) -> Drawing:
    """With its centres as far off as a finder's."""
    misses = rng.normal(0, pixels, photo.centres.shape) + rng.normal(0, 0.7 * pixels, 2)
    return replace(photo, centres=photo.centres + misses)


def thinned(labels: Array, shares: dict[str, float], rng: Rng) -> Array:
    """Which to keep: some labels are many and easy."""
    return np.asarray(rng.random(len(labels)) < [shares.get(label, 1) for label in labels])


def in_colour(drawing: Drawing, zoom: float, finest: float, screen: bool, rng: Rng) -> Drawing:
    """A screenshot or a photo of a board whose smallest print is `finest` pixels high."""
    camera = replace(any_camera(rng, zoom, finest * zoom, screen, 0.3), shake=0)
    camera = replace(camera, noise=min(camera.noise, 6), moire=camera.moire / 2)
    if screen:
        photo = drawing.mapped(lambda points: _shrunk(drawing.picture, points, zoom))
        camera = replace(camera, blur=rng.uniform(0, 0.12) * zoom * finest * (rng.random() < 0.25))
    else:
        photo = drawing.projected(camera, rng)
        light = rng.uniform(0.5, 1) * rng.uniform(0.85, 1, 3)
        photo = replace(photo, picture=cv2.transform(photo.picture, np.diag(light)))
    return replace(photo, picture=develop(photo.picture, camera, rng))


def _shrunk(picture: Array, points: Array, zoom: float) -> tuple[Array, Array]:
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return small, (points + 0.5) * zoom - 0.5


def found_lattice(photo: Drawing, rng: Rng) -> Lattice:
    """With the finder's usual errors."""
    size = round(len(photo.centres) ** 0.5)
    centres, axes = photo.centres.reshape(size, size, 2), photo.axes.reshape(size, size, 2, 2)
    errors = cv2.resize(rng.normal(0, 0.025, (3, 3, 2)), (size, size)) + rng.normal(0, 0.02, 2)
    seen = np.ones((size, size), bool)
    return Lattice(centres + errors * photo.pitch, axes[:, :, 0], axes[:, :, 1], seen, photo.pitch)
