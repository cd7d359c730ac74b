"""How a grid's letters are best cut out: which way round, at what size and in which tone."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from puzzlelens.core.alphabet import ASKED, BLANK, GLYPHS, JUNK, PAIR
from puzzlelens.core.geometry import UNDOING, Array, Lattice, beside, resized
from puzzlelens.core.sorts import Harm
from puzzlelens.vision import cut
from puzzlelens.vision.find.candidates import Candidate
from puzzlelens.vision.models.glyphs import GlyphNetwork
from puzzlelens.vision.read import Job
from puzzlelens.vision.read.letters import spelling
from puzzlelens.vision.read.poses import pose_odds
from puzzlelens.vision.read.twins import ink_middles

SAMPLE = 36  # crops, by which the pose and the alphabet are judged
LEGIBLE, ILLEGIBLE = 0.97, 0.4  # mean chances of a sample's letters
ZOOM = 1.15
RESIZED = slice(2, 4)  # of the views of a cell
HARMED = 0.25  # the finder's chance of harm, from which a letter need not be legible to count
SHOW_THROUGH = 0.2  # share of the paper's brightness: mirrored print with less contrast is overleaf


@dataclass(frozen=True, eq=False)
class Cutter:
    """It reduces the picture once, for all the cuts to come."""

    job: Job
    candidate: Candidate

    @cached_property
    def factor(self) -> float:
        return cut.reduction(cut.LETTER_VIEW * self.candidate.lattice.content / cut.GLYPH_SIDE)

    @cached_property
    def grey(self) -> Array:
        return resized(self.job.page.grey, self.factor)

    @cached_property
    def network(self) -> GlyphNetwork:
        return self.job.models.glyphs().remembering()

    def crops(self, lattice: Lattice, only: Array | None = None) -> Array:
        return cut.off_plates(cut.letter_crops(self.grey, lattice.scaled(self.factor), only))

    def sample(self, lattice: Lattice) -> Array:
        """Some cells from all over. Those under a thumb or glare say nothing of the print."""
        harms = self.candidate.detection.harms_at(lattice)[..., [Harm.GLARE, Harm.COVER]]
        in_view = lattice.seen & ~beside(harms.max(axis=2) > HARMED)
        enough = in_view.sum() >= max(SAMPLE, lattice.seen.sum() / 2)
        return cut.spread(np.flatnonzero(in_view if enough else lattice.seen), SAMPLE)

    def recut(self, lattice: Lattice, cells: Array) -> list[Array]:
        """As they were; centred on the ink, at three sizes; and with faded strokes restored."""
        crops = self.crops(lattice, cells)
        shifts = ink_middles(crops) * cut.LETTER_VIEW * lattice.content / cut.GLYPH_SIDE
        shifts /= lattice.pitches
        centres, at = lattice.centres.copy(), np.unravel_index(cells, lattice.shape)
        centres[at] += shifts[:, :1] * lattice.across[at] + shifts[:, 1:] * lattice.down[at]
        sizes = (zoom * lattice.content for zoom in (1, 1 / ZOOM, ZOOM))
        others = [replace(lattice, centres=centres, content=size) for size in sizes]
        views = [crops, *(self.crops(each, cells) for each in others), cut.restored(crops)]
        return views + self._without_pen(lattice, cells, views)

    def _without_pen(self, lattice: Lattice, cells: Array, views: list[Array]) -> list[Array]:
        """The grey views all share a coloured pen's strokes, so one without counts as much."""
        # Colour costs a second decoding, so in a book it waits for a sign of pen or highlighter.
        pen = self.candidate.detection.harms_at(lattice)[..., Harm.PEN].ravel()[cells]
        if self.job.in_book and pen.max() < HARMED:
            return []
        plain = cut.letter_crops(self.job.page.colour, lattice, cells)
        marked = (views[0] - plain).max(axis=(1, 2)) > HARMED
        marked &= plain[:, 8:-8, 8:-8].max(axis=(1, 2)) > 1 / 2
        if not marked.any():
            return []
        return [np.where(marked[:, None, None], plain, view) for view in views]


def framings(cutter: Cutter) -> dict[Lattice, float]:
    """The upright lattices that are worth reading, each with its log odds against the best."""
    lattice, network = cutter.candidate.lattice, cutter.network
    sample, fit = cutter.sample(lattice), partial(spelling.letter_fit, cutter.job.models.glyphs())
    span = np.minimum(3 / 2 * lattice.content / np.array(lattice.pitches), 1 / ZOOM)
    middles = cut.cell_patches(cutter.grey, lattice.scaled(cutter.factor), span, 24, sample)
    lattice = replace(lattice, light_ink=cut.has_light_ink(middles))
    if cutter.candidate.rough:
        lattice = _sized_by_ink(lattice, cutter.crops(lattice, sample[::3]))
    seen = network(crops := cutter.crops(lattice, sample))
    if seen.of(BLANK, JUNK, PAIR).mean() > 1 - ILLEGIBLE:
        return {}
    poses = pose_odds(network, crops, seen, fit)
    pose = next(iter(poses))
    if pose or _legibility(seen.glyph) < LEGIBLE:
        upright = lattice.posed(pose)
        if not (focused := _focused(cutter, upright)):
            return {}
        if focused is not upright:
            lattice = focused.posed(UNDOING[pose])
            crops = cutter.crops(lattice, sample)
            poses = pose_odds(network, crops, network(crops), fit)
    faint = np.median(np.ptp(middles, axis=(1, 2))) < SHOW_THROUGH * np.median(middles)
    # A mirrored page is too rare to be believed at a glance.
    if (faint or cutter.candidate.rough) and next(iter(poses)) >= len(UNDOING) // 2:
        return {}
    return {lattice.posed(pose): odds for pose, odds in poses.items()}


def _sized_by_ink(lattice: Lattice, crops: Array) -> Lattice:
    """A glance makes letters too small. Ink misleads where rows touch, hence the limit."""
    inked = crops[crops[:, 8:-8, 8:-8].max(axis=(1, 2)) > 1 / 2]
    height = np.median([*map(cut.ink_height, inked)] or [0]) - 1  # which its soft edges add
    growth = np.clip(height * cut.LETTER_VIEW / cut.GLYPH_SIDE, 1, ZOOM**2)
    return replace(lattice, content=float(lattice.content * growth))


def _legibility(glyphs: Array) -> float:
    return float(glyphs[:, : GLYPHS.index(ASKED)].max(axis=1).mean())


def _focused(cutter: Cutter, lattice: Lattice) -> Lattice | None:
    """With the size and tone of letter that the glyph network reads best, if it reads any."""
    sample, network = cutter.sample(lattice)[::2], cutter.network
    trials = [replace(lattice, content=ZOOM**step * lattice.content) for step in (0, -1, 1, -2)]
    trials.append(replace(lattice, light_ink=not lattice.light_ink))
    scores: list[float] = []
    while len(scores) < len(trials) and max(scores, default=0) < LEGIBLE:
        scores.append(_legibility(network(cutter.crops(trials[len(scores)], sample)).glyph))
    if max(scores) < ILLEGIBLE:
        return None
    # Part of a blurred letter may look a little more like some letter than the whole of it does.
    return trials[int(np.argmax(scores))] if 1 - max(scores) < (1 - scores[0]) / 2 else lattice
