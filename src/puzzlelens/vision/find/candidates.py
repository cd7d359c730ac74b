"""Page -> the lattices that may be puzzles.

The finder network first surveys the whole picture, for regions of cells and their pitch. It then
looks at each region at the pitch that it sees best, and `grow` orders the centres that it gives.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from puzzlelens.core.geometry import Array, Lattice
from puzzlelens.core.sorts import Sort
from puzzlelens.vision.find.detection import Detection
from puzzlelens.vision.find.grow import scatter, smooth_lattice
from puzzlelens.vision.models import Models
from puzzlelens.vision.models.finder import LEAST_PITCH, STRIDE, USUAL_PITCH

SURVEY_PIXELS = 230_000  # of a picture of ordinary proportions
LONGEST = 2.3  # length to width, beyond which a picture is surveyed with more pixels
MOST_SURVEY_PIXELS = 3_000_000
COARSE = 0.3  # the scale of a first, cheap survey, for large cells
COARSE_PITCH = 3.5  # pixels: the least at which that one can tell where cells are, and their pitch
FINE, CROWDED = 2.5, 5  # the scale of a last survey, if so many regions are still unread
MAIN_SHARE = 0.25  # of the picture: with one or two grids this large and no sign of more, stop
GOOD_PITCH = 0.72 * USUAL_PITCH, 1.45 * USUAL_PITCH  # pixels: needs no second look
GLANCE_PITCH, ROUGHEST_PITCH = 12, 10  # pixels: what a glance aims for, and makes do with
GLANCE_CELLS = 400  # with fewer, a glance saves little
LEAST_REGION = 2.5  # cells that are plainly such
FAINT_DOUBT = 0.2  # chance of nothing, at a place that is plainly a cell
MARGIN = 2.2  # pitches round a region, which is room for an answer bar too
BAR_MARGIN = 4.2
MOST_LOOKS = 3  # at one region
MOST_REGIONS = 200
TEXT_CONTENT, TEXT_SCATTER = 0.7, 0.045  # pitches
TEXT_FILL = 0.9  # share of a lattice's places
SUBJECT = 0.2  # share of the picture, from which even what looks like text is worth reading


@dataclass(frozen=True, eq=False)
class Candidate:
    lattice: Lattice  # its `content` is the size of a letter or a symbol
    detection: Detection
    rough: bool = False  # from a glance, which tells the size of a letter poorly

    def sorts(self) -> Array:
        """(Sort,) chances, over the cells that were seen."""
        return np.asarray(self.detection.sorts_at(self.lattice)[self.lattice.seen].mean(axis=0))


@dataclass(frozen=True)
class Region:
    low: Array  # (x, y) pixels
    high: Array
    pitch: float
    sorts: Array  # (Sort,) chances
    cells: Array  # (n, 2) pixels: places within it
    hurried: bool = False

    @property
    def needs_only_a_glance(self) -> bool:
        return self.hurried and np.prod(self.high - self.low) > GLANCE_CELLS * self.pitch**2

    def shows_well(self, pitch: float) -> bool:
        """At so many of the network's pixels to a cell."""
        least = ROUGHEST_PITCH if self.needs_only_a_glance else GOOD_PITCH[0]
        return least < pitch < GOOD_PITCH[1]

    @property
    def is_lettered(self) -> bool:
        return bool(self.sorts[Sort.LETTERS] > self.sorts[[Sort.DIGITS, Sort.SHAPES]].max())

    def looked_at(self, models: Models, grey: Array) -> Detection:
        finder = models.finder(self.is_lettered)
        margin = self.pitch * (BAR_MARGIN if self.sorts[Sort.SHAPES] > FAINT_DOUBT else MARGIN)
        scale = (GLANCE_PITCH if self.needs_only_a_glance else USUAL_PITCH) / self.pitch
        return Detection.at(finder, grey, scale, self.low - margin, self.high + margin)


def survey_scale(grey: Array) -> float:
    short, long = sorted(grey.shape)
    pixels = min(SURVEY_PIXELS * max(1, long / short / LONGEST), MOST_SURVEY_PIXELS)
    return float(min((pixels / grey.size) ** 0.5, 1.5))


def candidates(
    grey: Array, models: Models, settled: Sequence[Lattice] = (), hurried: bool = False
) -> Iterator[Candidate]:
    """The caller adds to `settled` each grid that it has read for good, which spares that place.

    Any other place may come again from a finer survey: at a coarse one a Sudoku's boxes can
    pass for cells. If `hurried`, a large grid first gets a glance, which may settle it.
    """
    tried: list[Lattice] = []
    for scale, glance in [(COARSE, True)] * hurried + [(COARSE, False), (1, False), (FINE, False)]:
        survey = Detection.at(models.finder(for_letters=glance), grey, scale * survey_scale(grey))
        found: list[Lattice] = []
        left = 0
        for region in (replace(each, hurried=glance) for each in _regions(survey)):
            plain = scale != COARSE or region.pitch * survey.scale >= COARSE_PITCH
            plain &= region.needs_only_a_glance or not glance
            if plain and _share_within(region.cells, [*found, *settled]) < 1 / 2:
                for candidate in _in_region(region, survey, models, grey):
                    if not any(candidate.lattice.overlaps(other) for other in (*found, *settled)):
                        found.append(candidate.lattice)
                        again = any(map(candidate.lattice.coincides, tried))
                        if not again and not _is_text(candidate.lattice, grey):
                            yield candidate
            done = settled if scale == COARSE else [*found, *settled]
            left += _share_within(region.cells, done) < 1 / 2
        tried += [] if glance else found
        covered = sum(lattice.area for lattice in settled[:2]) > MAIN_SHARE * grey.size
        if (covered and not left) if scale == COARSE else left < CROWDED:
            break


def _is_text(lattice: Lattice, grey: Array) -> bool:
    """Lines of text give a lattice too: of letters that nearly touch, out of line, with holes."""
    fill = lattice.seen.mean()
    if fill >= TEXT_FILL or lattice.content < TEXT_CONTENT * lattice.pitch:
        return False
    smooth = smooth_lattice(lattice.centres, lattice.seen, 0)
    small = fill * lattice.area < SUBJECT * grey.size
    return bool(small and scatter(lattice.centres, smooth) > TEXT_SCATTER)


def _share_within(places: Array, lattices: Sequence[Lattice]) -> float:
    outlines = [lattice.outline(1) for lattice in lattices]
    some = places[:: 1 + len(places) // 30].tolist()
    return float(
        np.mean([any(cv2.pointPolygonTest(o, at, False) > 0 for o in outlines) for at in some])
    )


def _regions(survey: Detection) -> list[Region]:
    """The largest first."""
    sorts = survey.maps.sorts
    mask = (sorts[Sort.NONE] + sorts[Sort.OPTION] < 0.5).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    regions = []
    for label in np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:MOST_REGIONS] + 1:
        left, top, width, height, _ = stats[label]
        rows, cols = np.nonzero(labels[top : top + height, left : left + width] == label)
        rows, cols = rows + top, cols + left
        pitch = float(np.median(survey.maps.pitch[rows, cols]))
        plain = np.count_nonzero(sorts[Sort.NONE, rows, cols] < FAINT_DOUBT)
        if plain * STRIDE**2 > LEAST_REGION * pitch**2:
            cells = survey.to_page(STRIDE * (np.column_stack([cols, rows]) + 0.5))
            own = sorts[:, rows, cols].mean(axis=1)
            regions.append(Region(cells.min(0), cells.max(0), pitch / survey.scale, own, cells))
    return regions


def _in_region(region: Region, survey: Detection, models: Models, grey: Array) -> list[Candidate]:
    """Look again while the grid turns out to be wider, or of another pitch, than was thought."""
    good = region.shows_well(region.pitch * survey.scale) and not region.is_lettered
    look = survey if good else region.looked_at(models, grey)
    for looks_left in reversed(range(MOST_LOOKS)):
        pitch = look.pitch_at(region.cells)
        # Cells that are too close to have centres give only scraps of lattices, and slowly.
        lattices = [] if looks_left and 0 < pitch * look.scale < LEAST_PITCH else look.lattices
        ours = [each for each in lattices if _meets(each, region)]
        if not ours:
            if not pitch or region.shows_well(pitch * look.scale):
                return []
            slack = STRIDE / survey.scale  # a survey that mistook the pitch is vague on the bounds
            region = replace(region, low=region.low - slack, high=region.high + slack, pitch=pitch)
        else:
            corners = np.vstack([each.outline() for each in ours])
            pitch = float(np.prod(ours[0].pitches)) ** 0.5
            good = region.shows_well(pitch * look.scale)
            if not looks_left or (good and all(look.holds(e.outline(1.5)) for e in ours)):
                return [_candidate(each, look, region.needs_only_a_glance) for each in ours]
            region = replace(
                region, low=corners.min(0) - pitch, high=corners.max(0) + pitch, pitch=pitch
            )
        if looks_left:
            look = region.looked_at(models, grey)
    return []


def _candidate(lattice: Lattice, look: Detection, rough: bool) -> Candidate:
    if rough:  # then a cell's neighbours place it better than its own centre does
        lattice = smooth_lattice(lattice.centres, lattice.seen, lattice.content)
    return Candidate(lattice, look, rough)


def _meets(lattice: Lattice, region: Region) -> bool:
    middle = lattice.centres[lattice.seen].mean(axis=0)
    inside = (middle > region.low).all() and (middle < region.high).all()
    return bool(inside or _share_within(region.cells, [lattice]) > 0.3)
