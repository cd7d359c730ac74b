"""A lattice of letters -> whole readings of it: one for each likely way round."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from puzzlelens.core.alphabet import EMPTY
from puzzlelens.core.causes import Cause
from puzzlelens.core.geometry import SIDES, Array, Lattice, beside
from puzzlelens.core.limits import MAX_GRID_SIDE
from puzzlelens.core.reading import ANYTHING, Reading
from puzzlelens.core.sorts import Sort
from puzzlelens.vision.find.candidates import Candidate
from puzzlelens.vision.find.detection import CELL_ODDS
from puzzlelens.vision.read import FAR, Hypothesis, Job
from puzzlelens.vision.read.conditions import SMALL, SOFT, Conditions
from puzzlelens.vision.read.doubt import SURE, Cells, assessed
from puzzlelens.vision.read.letters import bounds, margins
from puzzlelens.vision.read.letters.cells import (
    CLEAR,
    FAIR,
    SMALL_ALPHABET,
    TOUCHING,
    Letters,
    read_cells,
)
from puzzlelens.vision.read.letters.framing import HARMED, Cutter, framings
from puzzlelens.vision.read.letters.pairs import read_pair
from puzzlelens.vision.read.letters.spelling import (
    BLANK_AT,
    CHARACTERS,
    FOREIGN_AT,
    JUNK_AT,
    PAIR_AT,
)

MOST_RINGS = 4  # of cells beyond what the finder saw
WHOLE, CLIPPED = 0.55, 0.25  # letter sizes from a centre to the picture's edge
ABSENT = 0.7  # chance of blank paper or junk, from which a cell holds no letter
ILLEGIBLE = 0.1  # chance that a true letter cannot be read
LEAST_FIT = 0.3  # log odds for each letter, below which the rows are lines of text
MOST_FOREIGN = 0.06  # share of the letters


def read_letters(job: Job, candidate: Candidate, sizes: Sequence[int]) -> Iterator[Hypothesis]:
    cutter, first = Cutter(job, candidate), None
    for lattice, odds in framings(cutter).items():
        if found := _read_upright(cutter, lattice):
            # The sample has weighed the poses. Counting every twin again would overstate it.
            first = first or found
            yield replace(found, score=first.score + odds)


def _read_upright(cutter: Cutter, lattice: Lattice) -> Hypothesis | None:
    """The ring of places round the lattice is read too, and the grid grows into it if it must."""
    job, detection = cutter.job, cutter.candidate.detection
    for _ in range(MOST_RINGS):
        wide = lattice.padded()
        room = wide.clearance(job.page.grey) / wide.content
        crops = cutter.crops(wide)
        crops[room.ravel() < CLIPPED] = 0
        cells = read_cells(cutter, wide, crops)
        found = detection.cell_odds(wide) > 0
        # The finder's word is enough for a letter under a pen, a finger or glare.
        harmed = found & (detection.harms_at(wide).max(axis=2) > HARMED)
        lettered, bare, clarity = (
            each.reshape(wide.shape) for each in (cells.lettered, cells.bare, cells.clarity)
        )
        inked = margins.in_step(cutter.grey, wide.scaled(cutter.factor), lettered, bare)
        # Letters that stand far apart are no text, even if a pencil line joins them.
        legible = cells.chances[:, :FOREIGN_AT].max(axis=1).reshape(wide.shape) > FAIR
        legible &= wide.pitch > 3 / 2 * wide.content
        belongs = lettered | harmed | (inked & (found | legible))
        if belongs[wide.seen].mean() < 1 / 2:
            return None
        firm = clarity > np.where(wide.seen, 1 / 2, CLEAR)
        rows, cols, ragged = bounds.of_size(belongs, job.size) or bounds.of_letters(belongs, firm)
        lattice = wide.window(rows, cols)
        if min(lattice.shape) < 3:
            return None
        grew = 0 in (rows.start, cols.start, wide.shape[0] - rows.stop, wide.shape[1] - cols.stop)
        if not grew or np.median(clarity[wide.seen]) < CLEAR or max(lattice.shape) > MAX_GRID_SIDE:
            break
    flaw = None
    if not job.size:
        clipped = any(np.median(room[rows, cols][side]) < CLIPPED for side in SIDES)
        if clipped or bounds.has_more(found & (room < WHOLE), rows, cols):
            flaw = Cause.CUT_OFF
        elif (
            ragged
            or grew
            or bounds.has_more((lettered | found | inked) & (room >= WHOLE), rows, cols)
        ):
            flaw = Cause.RAGGED
        elif margins.is_open(cutter.grey, lattice.scaled(cutter.factor)):
            flaw = Cause.NO_MARGIN
    within = np.arange(wide.seen.size).reshape(wide.shape)[rows, cols]
    return _hypothesis(job, cells, within, Conditions(job.page.grey, lattice, detection), flaw)


def _hypothesis(
    job: Job, cells: Letters, within: Array, conditions: Conditions, flaw: Cause | None
) -> Hypothesis | None:
    """`within` is (rows, cols): the index of each of the grid's cells."""
    chances, lattice, hidden = cells.chances[within], conditions.lattice, conditions.hidden > 1 / 2
    absent = chances[..., BLANK_AT] + chances[..., JUNK_AT] > ABSENT
    outside = bounds.outside_shape(absent, hidden)
    absent |= outside
    chances[outside] = np.arange(chances.shape[2]) == BLANK_AT
    letters, paired = chances[..., :FOREIGN_AT], chances[..., PAIR_AT] > 1 / 2
    # Rules and bullets read as I and O, and a table's numbers as pairs.
    read = np.array(CHARACTERS)[letters.argmax(axis=2)[~absent]]
    plain = max(np.isin(read, list(alike)).sum() for alike in ("IJLT1", "ODQ0"))
    if plain > (1 - 2 * ILLEGIBLE) * len(read) or len(set(read)) < 2 or paired.mean() > 1 / 3:
        return None

    # Within the outline a letter is due, so a cell that shows none is unread, and not empty.
    unread = chances[..., FOREIGN_AT:].sum(axis=2) * ~outside
    table = np.dstack([letters, unread, outside])
    unseen = letters.max(axis=2) < ILLEGIBLE * absent
    shown = np.where(unseen, table.shape[2] - 1, letters.argmax(axis=2))
    own = {name: values[within] for name, values in cells.evidence.items()}
    found = Cells(Sort.LETTERS, (*CHARACTERS, ANYTHING, EMPTY), table, shown, own)
    reading, confidence, evidence = assessed(found, conditions, job.models)
    confidence[outside] = 1
    reading = reading.settled((row, col) for row, col in np.argwhere(outside).tolist())
    # Parting pairs is slow, and would not save a grid that is mostly in doubt.
    paired &= ~beside(hidden) & (len(reading.doubts) < paired.size / 2)
    for row, col in np.argwhere(paired).tolist():
        index, language = row * lattice.shape[1] + col, cells.style.language
        text, chance = read_pair(job.page.grey, lattice, index, language, job.models.glyphs())
        stem = "I" in text and text != "IJ"  # of an H or an N, parted from the rest
        if chance > (CLEAR if stem else letters[row, col].max() + 2 * ILLEGIBLE):
            reading, confidence[row, col] = _with_pair(reading, (row, col), text, chance), chance
    if chances[..., FOREIGN_AT].sum() > max(MOST_FOREIGN * len(read), 2):
        flaw = Cause.OTHER_SCRIPT
    # Sharp print that cannot be read is something else. Blur or a strange script excuses it.
    legible = chances[..., : PAIR_AT + 1].max(axis=2)
    foreign = flaw == Cause.OTHER_SCRIPT and len(set(read)) > SMALL_ALPHABET
    foreign &= lattice.pitch > TOUCHING * lattice.content
    excused = conditions.sharpness < SOFT or lattice.content < SMALL or foreign
    fit = np.log(ILLEGIBLE + (1 - ILLEGIBLE) * (legible if excused else legible * confidence))
    cell_odds = conditions.detection.cell_odds(lattice).clip(0) - (flaw == Cause.RAGGED) / 2
    score = float((cell_odds + CELL_ODDS * np.where(hidden, -1 / 2, fit))[~outside].sum()) - FAR
    if score < LEAST_FIT * len(read):
        return None
    language_code = cells.style.language.code or None
    reading = replace(reading, flaws=(flaw,) if flaw else (), language=language_code)
    lattice = replace(lattice, seen=~absent) if outside.any() else lattice
    return Hypothesis(reading, lattice, confidence, evidence, score)


def _with_pair(reading: Reading, cell: tuple[int, int], text: str, chance: float) -> Reading:
    chances = {**reading.chances, cell: {text: chance, ANYTHING: 1 - chance}}
    reading = replace(reading, chances=chances, doubts={**reading.doubts, cell: Cause.TWO_LETTERS})
    return reading.changed({cell: text}).settled([cell] if chance > SURE[Sort.SHAPES] else [])
