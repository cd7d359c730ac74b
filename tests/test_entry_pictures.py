"""A player's entries are told from the givens, and read from their ink."""

import numpy as np
import pytest
from helpers import only, rng, rows

from puzzlelens.synth import prints, puzzles
from puzzlelens.synth.fonts import Font, stamp, write
from puzzlelens.synth.hands import Hand

GIVENS = puzzles.sudoku((3, 3), rng(7))
SOLUTION = only(GIVENS.to_text().encode()).solution
EMPTY = sorted(set(GIVENS.cells()) - set(GIVENS.filled()))[::3]
ENTRIES = {(row, col): SOLUTION[row][col] for row, col in EMPTY}
SWAPPED = EMPTY[0], next(at for at in EMPTY if ENTRIES[at] != ENTRIES[EMPTY[0]])
WITH_MISTAKES = ENTRIES | dict(zip(SWAPPED, map(ENTRIES.get, SWAPPED[::-1]), strict=True))


def by_hand(entries, seed):
    page, hand, shaky = prints.sudoku(GIVENS, (3, 3)), Hand.any([], rng(seed)), rng(seed)
    for (row, col), digit in entries.items():
        ink = hand.write(digit, 48, shaky)
        stamp(page, ink, 120 + 80 * col - len(ink) / 2, 120 + 80 * row - len(ink) / 2, 90)
    return prints.snapshot(page, rng(seed))


def in_an_app(entries, colour):
    page = np.dstack([prints.sudoku(GIVENS, (3, 3))] * 3)
    for (row, col), digit in entries.items():
        write(page, Font(), digit, (120 + 80 * col, 120 + 80 * row), 40, np.array(colour))
    return page


@pytest.mark.parametrize("seed", range(3))
def test_pen_entries_are_read_and_swapped_ones_are_named(seed):
    result = only(by_hand(WITH_MISTAKES, seed))
    assert (result.status, rows(result)) == ("solved", rows(GIVENS))
    assert {at: result.entries[at[0]][at[1]] for at in ENTRIES} == WITH_MISTAKES
    assert set(map(tuple, result.mistakes)) == set(SWAPPED)


@pytest.mark.parametrize("colour", [(30, 90, 220), (130, 130, 130)], ids=["blue", "grey"])
def test_entries_in_an_apps_other_colour_are_no_givens(colour):
    result = only(in_an_app(WITH_MISTAKES, colour))
    assert (result.status, rows(result)) == ("solved", rows(GIVENS))
    assert set(map(tuple, result.mistakes)) == set(SWAPPED)
    assert only(in_an_app(ENTRIES, colour)).mistakes == []


@pytest.mark.parametrize("lit", [False, True], ids=["plain", "with a lit row"])
def test_givens_on_shaded_cells_are_told_from_entries_in_the_same_ink(lit):
    page = in_an_app(WITH_MISTAKES, (prints.sudoku(GIVENS, (3, 3)).min(),) * 3)
    shades = np.ones((9, 9, 3))
    shades[tuple(np.transpose([*GIVENS.filled()]))] = 0.82
    shades[4] *= (0.85, 0.92, 1) if lit else 1
    page[80:800, 80:800] = page[80:800, 80:800] * shades.repeat(80, 0).repeat(80, 1)
    result = only(page)
    assert (result.status, rows(result)) == ("solved", rows(GIVENS))
    assert set(map(tuple, result.mistakes)) == set(SWAPPED)


def test_a_puzzle_is_not_blamed_when_its_givens_may_have_passed_for_entries():
    last = sorted(GIVENS.filled())[-12:]
    page = np.dstack([prints.sudoku(GIVENS.changed(dict.fromkeys(last, ".")), (3, 3))] * 3)
    for row, col in last:
        middle = 120 + 80 * col, 120 + 80 * row
        write(page, Font(), GIVENS[row, col], middle, 40, np.array((30, 90, 220)))
    result = only(page)
    assert (result.status, "taken for a player's" in result.message) == ("unsure", True)
