"""Page -> the puzzles on it. The only module that knows the order of the stages.

For each candidate that the finder proposes, each kind's reader proposes whole readings, with
scores on one scale. The best is taken, and where a close rival differs, that is put in doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from puzzlelens.core import machine, trust
from puzzlelens.core.causes import Cause
from puzzlelens.core.geometry import Array, Lattice, Page
from puzzlelens.core.kind import Kind
from puzzlelens.core.languages import language_of
from puzzlelens.core.reading import Reading
from puzzlelens.core.sorts import Sort
from puzzlelens.core.timing import timed
from puzzlelens.vision import cut
from puzzlelens.vision.find.candidates import Candidate, candidates
from puzzlelens.vision.find.colour import other_grey
from puzzlelens.vision.models import Models
from puzzlelens.vision.read import CLOSE, FAR, Hypothesis, Job, Reader
from puzzlelens.vision.read.digits.board import read_digits
from puzzlelens.vision.read.doubt import with_rival
from puzzlelens.vision.read.letters.grid import read_letters
from puzzlelens.vision.read.letters.page_number import read_page_number
from puzzlelens.vision.read.shapes.board import read_shapes

READERS: dict[str, tuple[Sort, Reader]] = {
    "letters": (Sort.LETTERS, read_letters),
    "digits": (Sort.DIGITS, read_digits),
    "shapes": (Sort.SHAPES, read_shapes),
}
# Log odds that a puzzle in print has that status. It is asked only to choose between rivals.
STATUS_ODDS = {"ambiguous": -2 * CLOSE, "no_solution": -2 * CLOSE}
SMALLEST_PICTURE = 24  # pixels
SURE_GRID = 0.8  # the finder's chance of a sort, above which failing to read it is worth a word
LEAST_BOARD = 0.008  # the finder's chance of digits or of shapes, below which they are not tried
POOR = 0.2  # share of doubtful cells, from which a puzzle counts as poorly read
LEAST_SHARE = 0.3  # of the main puzzle's area, for a poorly read one to count
PEER_SHARE = 0.75  # of the main puzzle's area, for another to go in reading order with it
SOLID = 0.85  # share of its places that the finder sees, in a whole grid
SCRAP = 49  # letters: so few beside a larger puzzle are a keyboard, or an example


@dataclass(frozen=True, eq=False)
class Scan:
    """What vision makes of one puzzle."""

    kind: Kind
    reading: Reading
    lattice: Lattice
    confidence: Array  # (rows, cols)
    merit: float  # log odds, against there being no such puzzle here
    final: bool  # no other reading of the place could be better
    printed_page: int | None = None
    evidence: Array | None = None  # (cells, EVIDENCE), for fitting the model of error
    bar: Lattice | None = None  # one row, with a cell for each option

    def glyph_crops(self, page: Page) -> Array:
        """The letters or digits, as they were cut for reading."""
        cutter = cut.letter_crops if self.kind.symbols == "letters" else cut.digit_crops
        return cutter(page.grey, self.lattice)


def scan(
    page: Page,
    kinds: Sequence[Kind],
    models: Models,
    size: tuple[int, int] | None = None,
    thorough: bool = False,
    language: str | None = None,
    in_book: bool = False,
) -> list[Scan]:
    """The puzzles on the page, the main one first."""
    if min(page.grey.shape) < SMALLEST_PICTURE:
        return []
    machine.reuse_memory()
    job = Job(page, models, size, thorough, language_of(language) if language else None, in_book)
    scans = _scans(job, kinds)
    lettered = any(each.kind.symbols == "letters" for each in scans)
    if not any(each.final for each in scans) and (grey := other_grey(page, lettered)) is not None:
        scans = max(scans, _scans(replace(job, page=replace(page, grey=grey)), kinds), key=_worth)
    return scans


def _worth(scans: list[Scan]) -> float:
    return sum(each.merit + CLOSE * each.final for each in scans)


def _scans(job: Job, kinds: Sequence[Kind]) -> list[Scan]:
    scans: list[Scan] = []
    unread: list[Lattice] = []
    settled: list[Lattice] = []
    hurried = job.in_book and not job.thorough
    for candidate in candidates(job.page.grey, job.models, settled, hurried):
        if _is_scrap(candidate.lattice, scans):
            continue
        found = _best(job, candidate, kinds)
        if candidate.rough and not (found and _needs_no_closer_look(found)):
            continue
        if found:
            rivals = [other for other in scans if other.lattice.overlaps(found.lattice)]
            if _worth([found]) > _worth(rivals):
                scans = [other for other in scans if other not in rivals] + [found]
                settled += [found.lattice] * found.final
        elif max(candidate.sorts()[READERS[kind.symbols][0]] for kind in kinds) > SURE_GRID:
            unread.append(candidate.lattice)
    told = _in_order(scans)
    unread += [each.lattice for each in scans if each not in told]
    if told and not job.size and any(_may_be_another(each, told) for each in unread):
        told[0] = replace(told[0], reading=replace(told[0].reading, notices=(Cause.UNREAD_GRID,)))
    # On a sheet of many grids, what stands above or below one is no page number.
    return [_numbered(each, job) if len(told) <= 3 else each for each in told]


def _is_scrap(lattice: Lattice, scans: Sequence[Scan]) -> bool:
    """Beside a far larger puzzle, a lattice with holes is no other, and is slow to rule out."""
    largest = max((each.lattice.area for each in scans if not each.reading.flaws), default=0)
    return bool(lattice.seen.mean() < SOLID and lattice.area < LEAST_SHARE * largest)


def _needs_no_closer_look(found: Scan) -> bool:
    return found.final and set(found.reading.doubts.values()) <= {Cause.COVERED}


def _best(job: Job, candidate: Candidate, kinds: Sequence[Kind]) -> Scan | None:
    """The likeliest kind is read first, and a fair reading spares the others."""
    # The finder can hardly tell the kind of a few cells, so its word counts by their number.
    weight = min(np.sqrt(candidate.lattice.seen.sum()) / FAR, 1) * (len(kinds) > 1)
    priors = weight * np.log((sorts := candidate.sorts()) + np.exp(-2 * FAR))
    ranked: list[tuple[float, Kind, Hypothesis]] = []
    for symbols in sorted(READERS, key=lambda symbols: -priors[READERS[symbols][0]]):
        sort, reader = READERS[symbols]
        if not (served := [kind for kind in kinds if kind.symbols == symbols]):
            continue
        if priors[sort] < -2 * CLOSE or (ranked and _is_clean(ranked[0][2].reading, POOR)):
            break
        if weight and sort != Sort.LETTERS and sorts[sort] < LEAST_BOARD:
            continue  # any lattice can be labelled as a board, and that is slow
        sizes = {n for kind in served for n in kind.sizes if job.size in (None, (n, n))}
        with timed(f"read {symbols}"):
            for each in reader(job, candidate, sorted(sizes)):
                kind = next((kind for kind in served if kind.fits(each.reading)), None)
                # Rows of digits are a table or a calendar, unless a word search was asked for.
                table = sort == Sort.LETTERS and len(kinds) > 1 and _is_digits(each.reading)
                if kind and job.size in (None, each.reading.shape) and not table:
                    ranked.append((each.score + priors[sort], kind, each))
        ranked = sorted((each for each in ranked if each[0] > CLOSE), key=lambda each: -each[0])
    return _decided([each for each in ranked if each[0] > ranked[0][0] - FAR]) if ranked else None


def _decided(ranked: list[tuple[float, Kind, Hypothesis]]) -> Scan:
    def status(kind: Kind, reading: Reading) -> str:
        return kind.solve(replace(reading, from_picture=True), ()).status

    if len(ranked) > 1:
        ranked = [
            (score + STATUS_ODDS.get(status(kind, each.reading), 0), kind, each)
            for score, kind, each in ranked
        ]
    (score, kind, best), *rivals = sorted(ranked, key=lambda each: -each[0])
    reading = replace(best.reading, from_picture=True)
    for rival_score, _, rival in (each for each in rivals if each[0] > score - CLOSE):
        ours, theirs = best.lattice, rival.lattice
        if ours.coincides(theirs):
            reading = with_rival(reading, rival.reading, np.exp(rival_score - score))
        elif rival.reading.grid != reading.grid and not reading.flaws:
            turned = (
                np.abs(ours.across.mean((0, 1)) - theirs.across.mean((0, 1))).max() > ours.pitch / 2
            )
            reading = replace(reading, flaws=(Cause.ORIENTATION if turned else Cause.RAGGED,))
    extras = None, best.evidence, best.bar
    return Scan(kind, reading, best.lattice, best.confidence, score, _is_clean(reading), *extras)


def _is_clean(reading: Reading, most_doubtful: float = trust.MOST_DOUBTFUL) -> bool:
    few = len(reading.doubts) <= most_doubtful * reading.shape[0] * reading.shape[1]
    return few and set(reading.flaws) <= {Cause.NO_MARGIN}


def _is_digits(reading: Reading) -> bool:
    symbols = "".join(map("".join, reading.grid))
    return sum(map(str.isdigit, symbols)) > sum(map(str.isalpha, symbols))


def _in_order(scans: list[Scan]) -> list[Scan]:
    """The main puzzle first, without the scraps; puzzles of one size go in reading order."""

    def weight(each: Scan) -> float:
        return each.lattice.area * (1 if _is_clean(each.reading, POOR) else LEAST_SHARE)

    if len(scans) < 2:
        return scans
    main, *others = sorted(scans, key=weight, reverse=True)
    others = [
        each
        for each in others
        if weight(each) > LEAST_SHARE * PEER_SHARE * weight(main)
        or (each.final and (each.kind.symbols != "letters" or each.confidence.size > SCRAP))
    ]
    peers = [main] + [
        each
        for each in others
        if each.lattice.area > PEER_SHARE * main.lattice.area
        and each.kind is main.kind
        and (each.final or not main.final or each.confidence.shape == main.confidence.shape)
    ]
    across, down = main.lattice.across.mean(axis=(0, 1)), main.lattice.down.mean(axis=(0, 1))
    middles = np.array([each.lattice.centres.mean(axis=(0, 1)) for each in peers])
    depths = middles @ down / (down @ down) / main.lattice.shape[0]  # in puzzles' heights
    # A row of puzzles starts with one that has no other just above its own level.
    starts = np.sort(depths)[1:][np.diff(np.sort(depths)) > 0.5]
    order = np.lexsort((middles @ across, np.searchsorted(starts, depths, side="right")))
    return [peers[at] for at in order] + [each for each in others if each not in peers]


def _may_be_another(lattice: Lattice, told: Sequence[Scan]) -> bool:
    """Large enough to be a puzzle like those that were read, or a good part of one."""
    apart = not any(lattice.overlaps(each.lattice) for each in told)
    return apart and lattice.area * lattice.seen.mean() > LEAST_SHARE * told[0].lattice.area


def _numbered(found: Scan, job: Job) -> Scan:
    if found.kind.symbols != "letters":
        return found
    with timed("read page number"):
        number = read_page_number(job.page.grey, found.lattice, job.models.glyphs())
    return replace(found, printed_page=number)
