from dataclasses import replace

import pytest
from helpers import rng

from puzzlelens.book.reader import typed_observation
from puzzlelens.core import trust
from puzzlelens.core.causes import Cause
from puzzlelens.core.reading import ANYTHING, Reading
from puzzlelens.stream.align import ReadingArrays, overlap
from puzzlelens.stream.fuse import fuse
from puzzlelens.synth import puzzles

PAGE, OTHER = (puzzles.fox_page((32, 20), False, rng(seed))[0] for seed in (1, 2))


def fused(readings):
    return fuse([typed_observation(each) for each in readings]).reading


def same_grid(one, other):
    return overlap(ReadingArrays(one), ReadingArrays(other)).same


def doubted(reading, cells, cause=Cause.BLUR):
    chances = {cell: {"F": 0.1, "O": 0.1, "X": 0.1, reading[cell]: 0.8} for cell in cells}
    return replace(reading, chances=chances, doubts=dict.fromkeys(cells, cause))


def covered(reading, rows, cols):
    cells = [(row, col) for row in rows for col in cols]
    return replace(
        reading.changed(dict.fromkeys(cells, ".")),
        chances={cell: {ANYTHING: 1.0} for cell in cells},
        doubts=dict.fromkeys(cells, Cause.COVERED),
    )


def blurred(reading, seed):
    random = rng(seed)
    return doubted(reading, [cell for cell in reading.cells() if random.random() < 0.15])


def part(reading, rows=slice(None), cols=slice(None)):
    return Reading.of(row[cols] for row in reading.grid[rows])


def test_a_thumb_that_moves_costs_nothing():
    looks = [covered(PAGE, range(20, 30), range(8)), covered(PAGE, range(5, 15), range(8))]
    assert all(map(trust.is_illegible, looks))
    assert fused(looks) == PAGE


def test_what_every_look_hides_stays_in_doubt():
    looks = [covered(PAGE, range(20, 25), range(3)), covered(PAGE, range(24, 30), range(3))]
    assert fused(looks).doubts == {(24, col): Cause.COVERED for col in range(3)}


def test_a_sure_reading_settles_a_doubt_unless_that_denies_it():
    assert fused([doubted(PAGE.changed({(3, 4): "D"}), [(3, 4)]), PAGE]) == PAGE
    denying = replace(doubted(PAGE.changed({(3, 4): "D"}), [(3, 4)]), chances={(3, 4): {"D": 0.9}})
    assert list(fused([denying, PAGE]).doubts) == [(3, 4)]


def test_copies_of_one_blur_do_not_add_up_to_certainty():
    look = doubted(PAGE, [(3, 4)])
    assert fused([look] * 10).rivals((3, 4)) == pytest.approx(look.rivals((3, 4)))
    assert trust.is_illegible(fused([blurred(PAGE, seed) for seed in range(10)]))


def test_one_sharp_look_ends_any_number_of_blurred_ones():
    wrong = [blurred(PAGE.changed({(9, 9): "D"}), seed) for seed in range(9)]
    assert fused([*wrong, PAGE]) == PAGE


def test_sure_looks_that_differ_leave_doubt_however_many_agree():
    assert set(fused([PAGE.changed({(9, 9): "D"})] * 5 + [PAGE]).rivals((9, 9))) == {
        "D",
        PAGE[9, 9],
    }


@pytest.mark.parametrize(
    "lacking", [part(PAGE, slice(1, None)), part(PAGE, slice(-2), slice(4, None))]
)
def test_a_look_that_lacks_lines_fills_in_where_it_lies(lacking):
    assert same_grid(PAGE, lacking)
    assert fused([lacking, covered(PAGE, range(8, 20), range(8, 16))]) == PAGE


def test_a_size_that_no_one_look_saw_is_in_doubt():
    joined = fused([part(PAGE, slice(1, None)), part(PAGE, slice(-1))])
    assert (joined.grid, joined.flaws) == (PAGE.grid, (Cause.RAGGED,))


def test_a_line_of_nothing_is_not_added():
    longer = covered(Reading.of([*PAGE.grid, "." * 20]), [32], range(20))
    assert fused([replace(longer, flaws=(Cause.RAGGED,)), PAGE]) == PAGE


def test_different_grids_are_told_apart():
    mid_turn = Reading.of(a[:17] + b[17:] for a, b in zip(PAGE.grid, OTHER.grid, strict=True))
    assert not same_grid(PAGE, OTHER)
    assert not same_grid(PAGE, mid_turn)
    assert fused([PAGE, blurred(OTHER, 1)]) == PAGE
    boards = [puzzles.gap("abcd", 2, rng(seed), 1)[0] for seed in range(6)]
    boards += [puzzles.sudoku((2, 3), rng(seed)) for seed in range(3)]
    assert [[same_grid(a, b) for b in boards] for a in boards] == [
        [a is b for b in boards] for a in boards
    ]


def test_one_doubtful_cell_does_not_make_a_small_grid_illegible():
    small = Reading.of(["CUTS", "WLFO", "WMAD", "DALI"])
    assert not trust.is_illegible(doubted(small, [(1, 1)]))
    assert trust.is_illegible(doubted(small, [(1, 1), (2, 2)]))
