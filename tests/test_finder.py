"""The finder alone, and the looks that only a network can find."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import only, rng, rows
from test_gap_pictures import ANSWER, BOARD, COLOURS, drawn, grid_of
from test_letter_pictures import SEARCH, plain_page

import puzzlelens
from puzzlelens.core.alphabet import OUTLINES
from puzzlelens.core.geometry import POSES, posed
from puzzlelens.core.outlines import IDEAL, turned
from puzzlelens.core.reading import Reading
from puzzlelens.core.sorts import Sort
from puzzlelens.puzzles.latin.gap import GAP
from puzzlelens.synth import clutter, prints, puzzles
from puzzlelens.synth.damage import POINTERS
from puzzlelens.synth.fonts import Font, write
from puzzlelens.vision.find.candidates import _is_text, candidates
from puzzlelens.vision.find.grow import smooth_lattice
from puzzlelens.vision.models import Models

GIVENS = puzzles.sudoku((3, 3), rng(7))
INK = np.array([30.0, 40, 60])


def test_centres_lie_on_the_cells_of_each_sort():
    letters, centres = plain_page(SEARCH)
    boards = np.indices((9, 9))[::-1].transpose(1, 2, 0) * 80.0
    for picture, truth, sort in (
        (letters, centres, Sort.LETTERS),
        (prints.sudoku(GIVENS, (3, 3)), boards + 120, Sort.DIGITS),
        (drawn(BOARD)[..., 1].copy(), boards[:5, :5] + 80, Sort.SHAPES),
    ):
        found = next(candidates(picture, Models()))
        assert (found.lattice.shape, found.sorts().argmax()) == (truth.shape[:2], sort)
        assert np.abs(found.lattice.centres - truth).max() < 0.12 * found.lattice.pitch


@pytest.mark.parametrize("pose", range(POSES))
def test_a_lattice_is_posed_as_a_picture_is(pose):
    centres = np.indices((3, 4))[::-1].transpose(1, 2, 0) * 10.0
    lattice = smooth_lattice(centres, np.ones((3, 4), bool), 5).posed(pose)
    assert np.allclose(lattice.centres, posed(centres, pose), atol=1e-3)
    assert np.allclose(
        lattice.centres[:, 1] - lattice.centres[:, 0], lattice.across[:, 0], atol=1e-3
    )


@pytest.mark.parametrize(
    ("letter", "jitter", "fill", "side", "is_text"),
    [
        (20, 2.5, 0.7, 1000, True),
        (10, 2.5, 0.7, 1000, False),
        (20, 0.3, 0.7, 1000, False),
        (20, 2.5, 1, 1000, False),
        (20, 2.5, 0.7, 300, False),
    ],
    ids=["text", "handwriting", "a tight shaped grid", "a tight uneven grid", "the subject"],
)
def test_only_what_is_like_text_in_every_way_goes_unread(letter, jitter, fill, side, is_text):
    centres = np.indices((10, 10))[::-1].transpose(1, 2, 0) * 20.0
    centres += rng().normal(0, jitter, centres.shape)
    lattice = smooth_lattice(centres, rng(1).random((10, 10)) < fill, letter)
    assert _is_text(replace(lattice, centres=centres), np.zeros((side, side))) == is_text


def test_rows_that_touch():
    assert rows(only(plain_page(SEARCH, (42, 28))[0])) == rows(SEARCH)


def test_cells_of_opposite_colours_in_one_grid():
    page, centres = plain_page(SEARCH)
    for x, y in centres[rng().random(SEARCH.shape) < 0.3].astype(int):
        page[y - 24 : y + 24, x - 24 : x + 24] = 255 - page[y - 24 : y + 24, x - 24 : x + 24]
    assert rows(only(page)) == rows(SEARCH)


def test_small_digits_in_large_cells():
    page = prints.sudoku(Reading.of(["." * 9] * 9), (3, 3))
    prints.set_grid(page, GIVENS, (120, 120), (80, 80), 20)
    assert rows(only(page)) == rows(GIVENS)


def test_a_puzzle_in_a_very_long_screenshot():
    page = np.full((8000, 1080), prints.PAPER, np.uint8)
    for line in range(30):
        write(page, Font(), "Scroll on for the puzzle of the day", (540, 100 + 150 * line), 30, 40)
    page[5200:5950, 150:900] = plain_page(SEARCH)[0]
    assert rows(only(page)) == rows(SEARCH)


@pytest.mark.slow
def test_the_largest_grid_is_read():
    grid = puzzles.word_search((120, 120), [], rng(1))
    assert rows(only(plain_page(grid, (22, 22), 13)[0])) == rows(grid)


def test_every_board_of_a_sheet_comes_back_with_its_own_bar():
    boards = [puzzles.gap(list("ABCDE"), 2, rng(seed), tries=2)[0] for seed in range(6)]
    pages = []
    for board in boards:
        page = np.full((440, 340), 255, np.uint8)
        centres = prints.set_grid(page, board, (60, 70), (54, 54), 22)
        clutter.rule(page, centres, np.full(2, 54.0), (1, 1), 90, 1)
        centres = prints.set_grid(page, Reading.of([board.options]), (60, 365), (54, 54), 22)
        clutter.rule(page, centres, np.full(2, 54.0), (1, 1), 90, 1)
        pages.append(page)
    results = puzzlelens.solve(np.block([pages[:3], pages[3:]]))
    assert [(each.grid, each.options) for each in results] == [
        (grid_of(board), list("ABCDE")) for board in boards
    ]


def styled(board, symbol, empty=None, tiles=True):
    """`symbol` and `empty` draw in a cell, given its middle."""
    picture = np.full((80 * (board.shape[0] + 1),) * 2 + (3,), 250, np.uint8)
    for row, col in board.cells():
        middle, name = np.array([col + 1.0, row + 1]) * 80, board[row, col]
        if tiles or name != ".":
            clutter.fill(picture, clutter.rounded_box(middle, np.full(2, 36), 8), np.full(3, 228.0))
        if name == "?":
            write(picture, Font(), "?", middle, 32, 20)
        elif name != ".":
            symbol(picture, middle, name)
        elif empty:
            empty(picture, middle)
    return picture


def plain(size):
    return lambda picture, middle, name: clutter.fill(
        picture, middle + IDEAL[name] * size, np.array(COLOURS[name], float)
    )


def dashed_box(picture, middle):
    clutter.dashes(picture, clutter.rounded_box(middle, np.full(2, 22), 4), np.full(3, 170.0), 2, 6)


def dark_box(picture, middle):
    clutter.fill(picture, clutter.rounded_box(middle, np.full(2, 22), 4), np.full(3, 195.0))


@pytest.mark.parametrize(
    "look",
    [
        {"symbol": plain(17)},
        {"symbol": plain(44), "empty": dashed_box},
        {"symbol": plain(44), "empty": dark_box},
        {"symbol": plain(44), "tiles": False},
    ],
    ids=["tiny symbols", "dashed placeholders", "dark placeholders", "no empty tiles"],
)
def test_gap_looks(look):
    result = only(styled(BOARD, **look))
    assert (result.status, result.grid) == ("solved", grid_of(BOARD))


def test_a_pointer_over_a_cell():
    picture = drawn(BOARD)
    row, col = next(at for at, name in BOARD.filled().items() if name in OUTLINES)
    corners = POINTERS[0] * 30 + (80 * col + 84, 80 * row + 82)
    clutter.fill(picture, corners, np.full(3, 255.0))
    clutter.line(picture, corners, np.zeros(3), 1, closed=True)
    assert (only(picture).grid, only(picture).answer) == (grid_of(BOARD), ANSWER)


def test_an_arrow_is_named_for_the_way_that_it_points():
    names = ["right-arrow", "down-arrow", "left-arrow", "up-arrow"]
    board, _ = puzzles.gap(names, 2, rng(4))

    def arrow(picture, middle, name):
        for stroke in ([(-20, 0), (20, 0)], [(4, -16), (20, 0), (4, 16)]):
            points = turned(np.array(stroke, float), names.index(name) * np.pi / 2)
            clutter.line(picture, middle + points, INK, 4)

    assert only(styled(board, arrow)).grid == grid_of(board)


def test_dice_are_told_apart():
    pips = {"a": [4], "b": [0, 8], "c": [0, 4, 8], "d": [0, 2, 6, 8], "e": [0, 2, 4, 6, 8]}
    board, _ = puzzles.gap(list(pips), 2, rng(4))

    def die(picture, middle, name):
        clutter.line(picture, clutter.rounded_box(middle, np.full(2, 24), 7), INK, 3, closed=True)
        for pip in pips[name]:
            place = middle + (np.array(divmod(pip, 3)) - 1) * 12
            clutter.fill(picture, clutter.rounded_box(place, np.full(2, 4), 4), INK)

    result = only(styled(board, die))
    names = set(zip(np.ravel(board.grid), np.ravel(result.grid), strict=True))
    assert len(names) == len(dict(names)) == len({name for _, name in names})
    assert result.answer == dict(names).get(GAP.answer(board).fields["answer"], "unseen")
