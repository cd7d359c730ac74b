"""A ruled board of digits, most of its cells empty -> whole readings of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from puzzlelens.core.alphabet import BLANK, DIGIT_SHAPES, EMPTY, FOREIGN, GLYPHS, JUNK, PAIR
from puzzlelens.core.causes import Cause
from puzzlelens.core.geometry import POSES, Array, Lattice
from puzzlelens.core.reading import ANYTHING, Reading
from puzzlelens.core.rules import NUMERALS
from puzzlelens.core.sorts import Rule, Sort
from puzzlelens.vision import cut
from puzzlelens.vision.find.candidates import Candidate
from puzzlelens.vision.find.squares import Square, squares
from puzzlelens.vision.models.glyphs import GlyphPredictions
from puzzlelens.vision.models.runtime import logit, normalised, sigmoid
from puzzlelens.vision.read import CLOSE, FAR, Hypothesis, Job
from puzzlelens.vision.read.conditions import Conditions
from puzzlelens.vision.read.digits.cages import Clues, clue_pose
from puzzlelens.vision.read.digits.entries import measured
from puzzlelens.vision.read.digits.rules import Printed, with_rules
from puzzlelens.vision.read.digits.symbols import symbol_chances
from puzzlelens.vision.read.doubt import Cells, assessed, mixed
from puzzlelens.vision.read.poses import pose_odds
from puzzlelens.vision.read.twins import Likeness, glyph_descriptors

USUAL = 4, 6, 9  # cells a side, of a Sudoku whose boxes need not show
MOST_SQUARES = 4  # to read, of one lattice
STRAY = 0.02  # chance that a cell of a true board holds something that is no digit of it
LEAST_GIVENS = 0.14  # share of the cells
UNSORTED = 0.02  # chance of an entry, or of a given, below which a digit is the other
SHORT = 11  # pixels of a crop, below which a digit looks like a pencil note
TILE, TALLEST = 0.92, 0.6  # pitches, across a cell and of a digit
PALE, MIRRORED = 0.55, (0.65, 0.85)  # share of full ink; chances between which it is plainly so
FAINT = 0.2, 0.35  # shares of full ink between which a mark turns into a digit


def read_digits(job: Job, candidate: Candidate, sizes: Sequence[int]) -> Iterator[Hypothesis]:
    found = squares(job.page.grey, candidate, sizes, 3 * FAR)
    # A row of keys, or a few lost cells, can make another size outscore a Sudoku's own.
    found[1:] = sorted(found[1:], key=lambda square: square.lattice.shape[0] not in USUAL)
    least = float(FAR)
    for square in (each for each in found[:MOST_SQUARES] if each.score > least):
        readings = list(_readings(job, candidate, square))
        yield from readings
        if readings and max(each.score for each in readings) < -FAR:
            least = square.score  # these are no puzzle's digits, and a poorer square has most
        elif any(map(_reads_well, readings)):
            least = max(least, square.score - FAR)


def _reads_well(found: Hypothesis) -> bool:
    reading = found.reading
    return bool(reading.box or reading.rules) and found.score > FAR and not reading.flaws


def _readings(job: Job, candidate: Candidate, square: Square) -> Iterator[Hypothesis]:
    grey, network, size = job.page.grey, job.models.glyphs(), square.lattice.shape[0]
    printed = Printed.on(job, square.lattice)
    sparse = printed.is_sparse
    if printed.extent < -2 * FAR and (sparse or size not in USUAL):
        return
    middles = cut.cell_patches(grey, square.lattice, 2 / 3 * printed.tile, 24)
    lattice = replace(square.lattice, light_ink=cut.has_light_ink(middles))
    lattice = lattice if sparse else _sized(grey, lattice)
    tiles = replace(lattice, across=printed.tile * lattice.across, down=printed.tile * lattice.down)
    tiles = replace(tiles, content=min(tiles.content, TALLEST * tiles.pitch)) if sparse else tiles
    seen = network(crops := cut.digit_crops(grey, tiles))
    inked, fit = seen.of(BLANK, JUNK) < 1 / 2, partial(_symbol_chance, size)
    poses = {0: 0.0}
    if printed.is_caged:
        poses = {clue_pose(job, lattice, printed.cells(Rule.CLUE)): 0}
    elif inked.mean() >= LEAST_GIVENS or (sparse and inked.any()):
        if size < len(DIGIT_SHAPES) and seen.of(PAIR)[inked].mean() > 1 / 3:
            return
        poses = pose_odds(network, crops[inked], seen[inked], fit)
    elif not sparse:
        return
    for pose, odds in list(poses.items())[: 1 if sparse else None]:
        upright, upright_tiles = lattice.posed(pose), tiles.posed(pose)
        cells = cut.digit_crops(grey, upright_tiles) if pose else crops
        posed = replace(square, lattice=upright, score=square.score + odds)
        conditions = Conditions(grey, upright_tiles, candidate.detection)
        lines = Printed.on(job, upright) if pose and sparse else printed.posed(pose)
        yield _hypothesis(job, posed, cells, network(cells) if pose else seen, conditions, lines)


def _sized(grey: Array, lattice: Lattice) -> Lattice:
    """The tallest marks are the digits. If even those are small, they must not pass for notes."""
    crops = cut.digit_crops(grey, lattice)
    heights = [cut.ink_height(crop) for crop in crops if crop[12:-12, 12:-12].max() > 2 * FAINT[1]]
    tall = float(np.percentile(heights or [SHORT], 80))
    return (
        replace(lattice, content=lattice.content * tall / (3 / 2 * SHORT))
        if tall < SHORT
        else lattice
    )


def _symbol_chance(size: int, seen: GlyphPredictions) -> Array:
    if size < len(DIGIT_SHAPES):
        return seen.of(*"".join(DIGIT_SHAPES[1:]))
    return 1 - seen.of(BLANK, JUNK, FOREIGN)


def _without_show_through(crops: Array, seen: GlyphPredictions) -> GlyphPredictions:
    """What is pale and mirrored is print on the paper's other side."""
    mirrored = np.interp(seen.pose[:, POSES // 2 :].sum(axis=1), MIRRORED, (0, 1 - STRAY))
    depths = np.abs(crops[:, 8:-8, 8:-8]).max(axis=(1, 2))
    pale = (depths < PALE) & (seen.of(BLANK) < 1 / 2)
    # An 8 is its own mirror image, so it goes by the others.
    if np.sum(mirrored[pale] > 1 / 2) > max(2, pale.sum() / 3):
        mirrored[pale] = 1 - STRAY
    behind = (mirrored * (depths < PALE))[:, None]
    return replace(seen, glyph=(1 - behind) * seen.glyph + behind * np.isin(GLYPHS, BLANK))


def _ink_chances(crops: Array, seen: GlyphPredictions, hidden: Array, digits: Array) -> Array:
    """(cells, size + 2): each digit, then illegible and empty."""
    blank = seen.of(BLANK) + seen.of(JUNK) / 2
    # The other side of thin paper shows through, but faintly.
    faint = np.interp(np.abs(crops[:, 8:-8, 8:-8]).max(axis=(1, 2)), FAINT, (1 - STRAY, 0))
    blank, digits = blank + faint * digits.sum(axis=1), digits * (1 - faint[:, None])
    other = (1 - blank - digits.sum(axis=1) - seen.of(JUNK) / 2).clip(0)
    # A cell that looks empty under glare or a finger is not.
    lost = seen.of(JUNK) / 2 + STRAY * other + blank * np.exp(2 * logit(hidden) + 1)
    return normalised(np.column_stack([digits + STRAY**2 * other[:, None], lost, blank]))


def _hypothesis(
    job: Job,
    square: Square,
    crops: Array,
    seen: GlyphPredictions,
    conditions: Conditions,
    printed: Printed,
) -> Hypothesis:
    lattice, size = square.lattice, square.lattice.shape[0]
    seen = _without_show_through(crops, seen)
    symbols, digits = symbol_chances(job.models.glyphs(), crops, seen, job.page.grey, lattice)
    ink = _ink_chances(crops, seen, conditions.hidden.ravel(), digits)
    shown = np.where(ink.argmax(axis=1) < size, ink.argmax(axis=1), size + 1)
    hand = seen.handwritten * np.isin(shown, np.flatnonzero(np.char.isdigit(symbols)))
    typed = np.where((shown < size) & (hand < 1 / 2), shown, -1)
    misfit, odd_part = Likeness.among(glyph_descriptors(crops), typed).misfits(shown)
    own = {"misfit": misfit, "odd_part": odd_part, "handwritten": hand}
    own["unaided"] = logit(np.where(shown < size, _symbol_chance(size, seen), seen.of(BLANK)))
    found = Cells(
        Sort.DIGITS,
        (*symbols, ANYTHING, EMPTY),
        ink.reshape(size, size, -1),
        shown.reshape(size, size),
        {name: values.reshape(size, size) for name, values in own.items()},
    )
    reading, confidence, evidence = assessed(found, conditions, job.models)
    by_hand = np.mean(typed >= 0) < LEAST_GIVENS and not printed.is_sparse
    if reading.filled() and not by_hand:
        measures = measured(job.page.colour, conditions.lattice, crops, shown, hand)
        odds = job.models.entries()(measures, printed.is_caged or printed.is_signed)
        written = sigmoid(odds - CLOSE * printed.is_signed)  # with signs, a few givens are usual
        reading = _sorted_out(reading, written.reshape(size, size))
    reading = with_rules(reading, printed, partial(Clues.on, job, lattice))
    flaws = {
        Cause.CUT_OFF: square.cut_off,
        **dict.fromkeys(reading.flaws, True),
        Cause.RAGGED: len(square.left_out) >= size - 1 and not (reading.box or reading.rules),
        Cause.HANDWRITING: by_hand,
    }
    reading = replace(
        reading,
        options=() if symbols == NUMERALS[:size] else symbols,
        flaws=tuple(flaw for flaw in flaws if flaws[flaw]),
    )
    fitting = seen.of(BLANK, JUNK) + digits.sum(axis=1)
    score = square.score + np.log(STRAY + fitting).sum() * 2 - CLOSE * _repeats(reading)
    score -= FAR * (1 + 2 * by_hand) + (1 - confidence).sum()
    if reading.rules:
        score += CLOSE * (printed.extent + len(reading.rules.less)) + len(reading.rules.cages)
        score -= 2 * FAR * (square.cut_off or Cause.UNCLEAR_RULES in reading.flaws)
    elif not reading.box:
        score -= FAR
    return Hypothesis(
        reading, replace(lattice, content=TILE * lattice.pitch), confidence, evidence, float(score)
    )


def _sorted_out(reading: Reading, written: Array) -> Reading:
    """With the player's digits moved to the entries. One that may be either is doubtful too."""
    chances, doubts, players = dict(reading.chances), dict(reading.doubts), {}
    for cell in reading.filled():
        ink, entry = reading.rivals(cell) or {reading[cell]: 1.0}, float(written[cell])
        if entry > UNSORTED:
            players[cell] = ink
            chances[cell] = mixed(ink, EMPTY, entry)
            doubts.setdefault(cell, Cause.UNCLEAR)
        if entry > 1 - UNSORTED:
            del doubts[cell]
    # A given is the worse one to lose, so an entry must be likely, or one of a group.
    third = sorted([0, 0, 0, *(written[cell] for cell in players)])[-3]
    least = 1 / 2 if 1 / 2 < third < 3 / 4 else 2 / 3
    emptied = reading.changed({cell: EMPTY for cell in players if written[cell] > least})
    return replace(emptied, chances=chances, doubts=doubts, entries=players)


def _repeats(reading: Reading) -> int:
    """A misread board repeats a digit in a line or two; a table or a game does so all over."""
    filled = reading.filled()
    lines = {(axis, cell[axis], digit) for cell, digit in filled.items() for axis in (0, 1)}
    return 2 * len(filled) - len(lines)
