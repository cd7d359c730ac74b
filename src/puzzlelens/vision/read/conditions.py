"""What lies on a grid's cells and how sharp they are, which explains a doubt."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from puzzlelens.core.causes import Cause
from puzzlelens.core.geometry import Array, Lattice, beside
from puzzlelens.core.sorts import Harm
from puzzlelens.vision import cut
from puzzlelens.vision.find.detection import Detection

NAMED_HARM = 0.4  # the finder's chance of harm, from which it is named as a cause
WHITE = 245  # grey level
ODD_PAPER = 14  # grey levels by which a hidden cell's paper differs from the others'
SAME_PAPER = 0.3  # share of a screenshot's cells whose paper is the same grey
SMALL = 9  # pixels across a letter or a symbol
SOFT = 0.5  # sharpness, below which print is blurred


@dataclass(frozen=True, eq=False)
class Conditions:
    grey: Array
    lattice: Lattice
    detection: Detection
    on_paper: bool = True  # a tile may be white, so glare shows only by fading all that is on it

    @cached_property
    def papers(self) -> Array:
        """(rows, cols) grey levels: the background of each cell."""
        patches = cut.cell_patches(self.grey, self.lattice, 0.8, 10).reshape(
            *self.lattice.shape, -1
        )
        third = patches.shape[2] // 3
        return np.sort(patches.astype(np.float32))[..., third if self.lattice.light_ink else -third]

    @cached_property
    def sharpness(self) -> float:
        """The steepest step in a typical symbol, as a share of its contrast."""
        span = 1.4 * self.lattice.content / np.array(self.lattice.pitches)
        some = cut.spread(np.arange(self.lattice.seen.size), 40)
        patches = cut.cell_patches(self.grey, self.lattice, span, 16, some).astype(float)
        contrast = np.ptp(patches, axis=(1, 2))
        steps = np.minimum(*(np.abs(np.diff(patches, axis=a)).max(axis=(1, 2)) for a in (1, 2)))
        inked = contrast >= np.percentile(contrast, 70)
        return float(np.median(steps[inked] / (contrast[inked] + 1)))

    @cached_property
    def is_screenshot(self) -> bool:
        """Light falls unevenly on paper, but a screen's cells share one grey."""
        counts = np.bincount(self.papers.astype(int).ravel())
        return bool(counts.max() > SAME_PAPER * self.papers.size and self.sharpness > SOFT / 2)

    @cached_property
    def harms(self) -> Array:
        """(rows, cols, Harm) chances."""
        harms, usual = self.detection.harms_at(self.lattice), np.median(self.papers)
        # Paper that is blown out to white needs no network. A screen's white cell is no glare.
        if not self.is_screenshot:
            blown = (self.papers >= WHITE) & (usual < WHITE - ODD_PAPER)
            if not self.on_paper and blown.any():
                darkest = cut.cell_patches(self.grey, self.lattice, 1, 16).min(axis=(1, 2))
                blown &= darkest.reshape(blown.shape) > np.median(darkest) + ODD_PAPER
            harms[blown, Harm.GLARE] = 1
        elif usual < WHITE:
            harms[self.papers == usual, Harm.GLARE] = 0
        # The middle of a broad thumb is as featureless as glare, but no brighter than the paper.
        dark = self.papers < usual - ODD_PAPER
        harms[dark, Harm.COVER] = harms[dark][:, [Harm.GLARE, Harm.COVER]].max(axis=1)
        harms[dark, Harm.GLARE] = 0
        return harms

    @cached_property
    def outside(self) -> Array:
        return np.asarray(self.lattice.clearance(self.grey) < self.lattice.content / 3)

    @cached_property
    def hidden(self) -> Array:
        """(rows, cols): the chance that glare, a cover or the picture's edge hides the cell."""
        return np.where(self.outside, 1, self.harms[..., [Harm.GLARE, Harm.COVER]].max(axis=2))

    def causes(self, illegible: Array) -> Array:
        """(rows, cols) Cause, for a doubt of each cell. Each is named only on its own evidence."""
        plain = Cause.BLUR if self.sharpness < SOFT else Cause.UNCLEAR
        causes = np.empty(self.lattice.shape, object)
        causes[:] = Cause.SMALL if self.lattice.content < SMALL else plain
        harmed = self.harms > NAMED_HARM
        shade = self.papers - cv2.medianBlur(self.papers.astype(np.uint8), 5)
        covered = harmed[..., Harm.COVER] | (illegible & (shade < -ODD_PAPER))
        # What hides one cell reaches into the next. The last cause to apply is the one named.
        causes[harmed[..., Harm.PEN]] = Cause.PEN
        causes[beside(harmed[..., Harm.GLARE])] = Cause.GLARE
        causes[beside(covered)] = Cause.COVERED
        causes[self.outside] = Cause.CUT_OFF
        return causes
