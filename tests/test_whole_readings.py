"""Pictures that one cell alone would get wrong, and that the whole board or page settles."""

import cv2
import numpy as np
import pytest
from helpers import only, rng, rows, saved
from test_entry_pictures import ENTRIES, GIVENS, SWAPPED, WITH_MISTAKES, in_an_app
from test_finder import INK, styled
from test_gap_pictures import drawn, grid_of
from test_letter_pictures import FOX, SEARCH, plain_page

import puzzlelens
from puzzlelens.core.alphabet import OUTLINES
from puzzlelens.core.outlines import IDEAL
from puzzlelens.core.reading import Reading
from puzzlelens.synth import clutter, prints, puzzles
from puzzlelens.synth.camera import Camera, develop
from puzzlelens.synth.fonts import Font, write
from puzzlelens.vision.read.doubt import with_rival


def board_of(*lines):
    return Reading.of(line.split() for line in lines)


@pytest.mark.parametrize("turns", range(4))
def test_a_small_soft_page_of_the_book_reads_the_same_every_way_round(turns):
    page = cv2.resize(
        prints.book_page(FOX, 157), None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA
    )
    turned = np.ascontiguousarray(np.rot90(cv2.GaussianBlur(page, (0, 0), 0.8), turns))
    assert rows(only(saved(turned, "JPEG", quality=60))) == rows(FOX)


def test_a_page_of_letters_that_turn_into_each_other():
    grid = Reading.of(rng(3).choice(list("MOW"), (16, 12)).tolist())
    assert rows(only(plain_page(grid)[0])) == rows(grid)


def test_where_a_close_rival_differs_is_the_doubt():
    joined = with_rival(Reading.of(["AB"]), Reading.of(["AR"]), 1 / 3)
    assert (list(joined.doubts), joined.rivals((0, 1))) == ([(0, 1)], {"B": 0.75, "R": 0.25})


def test_thin_rings_are_symbols_and_not_placeholders():
    board = board_of("circle triangle cross", "triangle ? circle", "cross circle .")

    def symbol(picture, middle, name):
        if name == "circle":
            clutter.line(picture, middle + IDEAL[name] * 56, INK, 2, closed=True)
        else:
            clutter.fill(picture, middle + IDEAL[name] * 34, INK)

    result = only(styled(board, symbol))
    assert (result.status, result.grid) == ("solved", grid_of(board))


def test_white_symbols_on_tiles_of_their_own_colours():
    board, _ = puzzles.gap(OUTLINES[:4], 2, rng(8))
    colours = dict(zip(OUTLINES, rng(1).uniform(20, 190, (4, 3)), strict=False))

    def symbol(picture, middle, name):
        clutter.fill(picture, clutter.rounded_box(middle, np.full(2, 36), 8), colours[name])
        clutter.fill(picture, middle + IDEAL[name] * 36, np.full(3, 255.0))

    result = only(styled(board, symbol))
    assert (result.status, result.grid) == ("solved", grid_of(board))


def test_a_small_board_above_its_bar_in_a_tight_crop():
    board, _ = puzzles.gap(OUTLINES[:3], 1, rng(1))
    picture = np.vstack([drawn(board)[:-24], drawn(Reading.of([board.options]))[40:]])
    result = only(picture[34:-34, 34:-34])
    assert (result.status, result.grid, result.options) == (
        "solved",
        grid_of(board),
        [*board.options],
    )


def test_symbols_that_no_word_sets_apart_get_names_that_claim_nothing():
    board, _ = puzzles.gap(list("abc"), 1, rng(2))
    strokes = dict(zip("abc", rng(4).uniform(-22, 22, (3, 9, 2)), strict=True))
    result = only(
        styled(board, lambda picture, at, name: clutter.line(picture, at + strokes[name], INK, 4))
    )
    assert {name[:-1] for row in result.grid for name in row if len(name) > 1} == {"symbol-"}


@pytest.mark.parametrize("keys", [["123", "456", "789", "*0#"], ["CRANE", "SLOTH", *["....."] * 4]])
def test_a_keypad_and_a_word_game_are_no_puzzle(keys):
    page, centres = plain_page(Reading.of(keys), (80, 80), 34)
    for middle in centres.reshape(-1, 2):
        clutter.line(page, clutter.rounded_box(middle, np.full(2, 35), 6), 150, 2, closed=True)
    assert only(page).status == "no_grid"


def test_givens_that_only_their_shading_sets_apart():
    page = in_an_app(WITH_MISTAKES, (prints.INK,) * 3)
    for row, col in GIVENS.filled():
        cell = np.s_[83 + 80 * row : 158 + 80 * row, 83 + 80 * col : 158 + 80 * col]
        page[cell] = np.minimum(page[cell], 205)
    result = only(page)
    assert (result.status, rows(result)) == ("solved", rows(GIVENS))
    assert set(map(tuple, result.mistakes)) == set(SWAPPED)


def test_notes_in_the_middle_of_a_cell_are_neither_givens_nor_entries():
    page = prints.sudoku(GIVENS, (3, 3))
    for number, (row, col) in enumerate(ENTRIES):
        write(page, Font(), "14679"[: 1 + number % 4], (120 + 80 * col, 120 + 80 * row), 16, 60)
    result = only(page)
    assert (result.status, rows(result), set(np.ravel(result.entries))) == (
        "solved",
        rows(GIVENS),
        {"."},
    )


def test_print_from_the_other_side_is_not_read():
    def behind(page):
        return 1 - 0.13 * (1 - cv2.GaussianBlur(page[:, ::-1], (0, 0), 1.2) / prints.PAPER)

    other = prints.sudoku(puzzles.sudoku((3, 3), rng(1)), (3, 3))
    result = only((prints.sudoku(GIVENS, (3, 3)) * behind(other)).astype(np.uint8))
    assert (result.status, rows(result), result.mistakes) == ("solved", rows(GIVENS), [])
    assert only((prints.PAPER * behind(plain_page(SEARCH)[0])).astype(np.uint8)).status == "no_grid"


@pytest.mark.parametrize("seed", [0, 2, 4])
def test_mirrored_digits_that_show_plainly_through_are_not_even_doubted(seed):
    other = prints.sudoku(puzzles.sudoku((3, 3), rng(seed)), (3, 3))[:, ::-1]
    behind = 0.8 + 0.2 * cv2.GaussianBlur(other, (0, 0), 1) / prints.PAPER
    result = only((prints.sudoku(GIVENS, (3, 3)) * behind).astype(np.uint8))
    assert (result.status, rows(result), result.doubtful) == ("solved", rows(GIVENS), [])


def test_hollow_letters():
    page = plain_page(SEARCH, (64, 64), 40)[0]
    outline = cv2.subtract(page, cv2.erode(page, np.ones((5, 5))))
    result = only(255 - outline)
    misread = {(r, c) for r, c in SEARCH.cells() if result.grid[r][c] != SEARCH[r, c]}
    assert result.status == "read" and len(misread) <= 1 and misread <= set(result.doubtful)


def test_a_photo_of_a_screen_with_moire():
    page = develop(plain_page(SEARCH)[0], Camera(moire=0.35, blur=0.6, jpeg=85), rng(2))
    assert rows(only(page)) == rows(SEARCH)


def test_letters_in_a_colour_that_grey_hides():
    ink = (1 - plain_page(SEARCH)[0] / prints.PAPER)[..., None] * 1.17
    picture = (1 - ink) * np.array([0, 150, 60]) + ink * np.array([255, 20, 60])
    assert rows(only(picture.clip(0, 255).astype(np.uint8))) == rows(SEARCH)


def test_a_margin_that_would_show_the_next_line_needs_no_warning():
    page, centres = plain_page(SEARCH)
    (left, top), (right, bottom) = centres[0, 0].astype(int) - 48, centres[-1, -1].astype(int) + 48
    result = only(page[top:bottom, left:right], ["ZZZZZ"])
    assert (result.status, result.warnings) == ("not_found", [])


@pytest.mark.slow
def test_a_page_of_many_puzzles_loses_none_without_a_word():
    board = cv2.resize(
        prints.sudoku(GIVENS, (3, 3)), None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA
    )
    results = puzzlelens.solve(np.tile(board, (6, 6)))
    assert [rows(each) for each in results] == [rows(GIVENS)] * 36
