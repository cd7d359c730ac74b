import cv2
import numpy as np
import pytest
from helpers import only, rng

from puzzlelens.core.alphabet import OUTLINES
from puzzlelens.core.outlines import IDEAL
from puzzlelens.core.reading import Reading
from puzzlelens.puzzles.latin.gap import GAP
from puzzlelens.synth import clutter, puzzles, screens
from puzzlelens.synth.fonts import Font, write
from puzzlelens.synth.screens import Theme

BOARD, _ = puzzles.gap(OUTLINES[:5], 3, rng(2))
ANSWER = GAP.answer(BOARD).fields["answer"]
COLOURS = dict(
    zip(
        OUTLINES,
        [(30, 160, 80), (30, 110, 220), (220, 50, 60), (240, 140, 0), (150, 70, 200)],
        strict=False,
    )
)


def grid_of(reading):
    return [list(row) for row in reading.grid]


def drawn(board, pitch=(80, 80), share=0.55, dashed=False, colours=COLOURS):
    """A board in a look of the test's own."""
    picture = np.full(
        (pitch[1] * (board.shape[0] + 1), pitch[0] * (board.shape[1] + 1), 3), 255, np.uint8
    )
    for row, col in board.cells():
        middle, name = np.array([col + 1, row + 1]) * pitch, board[row, col]
        box = clutter.rounded_box(middle, np.array(pitch) / 2 - 4, 0)[::6]
        for start, stop in zip(box, np.roll(box, 1, axis=0), strict=True) if dashed else ():
            for dash in np.linspace(start, stop, 14).reshape(-1, 2, 2):
                cv2.polylines(picture, [dash.astype(np.int32)], False, (120, 120, 120), 1)
        if not dashed:
            clutter.fill(picture, box, np.full(3, 232.0))
        if name == "?":
            write(picture, Font(), "?", middle, 36, 20)
        elif name != ".":
            clutter.fill(
                picture,
                middle + IDEAL[name.split("-")[-1]] * share * min(pitch),
                np.array(colours[name], float),
            )
    return picture


THEMES = (
    [Theme(style) for style in screens.STYLES]
    + [Theme(bar=bar) for bar in screens.BARS[2:]]
    + [Theme(frame=frame) for frame in screens.FRAMES if frame != "sloppy"]
    + [
        Theme(dark=True),
        Theme(hollow=True),
        Theme(one_colour=True),
        Theme(placeholder="?"),
        Theme(placeholder="."),
    ]
)


@pytest.mark.parametrize(
    "theme", THEMES, ids=lambda theme: "-".join(map(str, vars(theme).values()))
)
def test_themes(theme):
    record = only(screens.screenshot(BOARD, theme, rng(11)).picture).to_dict()
    assert (record["kind"], record["status"], record["answer"]) == ("gap", "solved", ANSWER)
    assert (record["grid"], record["options"]) == (grid_of(BOARD), list(BOARD.options))


@pytest.mark.parametrize("names", [OUTLINES[:3], OUTLINES[3:9], "ABCE", "12345"])
def test_sizes_and_symbols(names):
    board, _ = puzzles.gap(list(names), 2, rng(3))
    assert only(screens.screenshot(board, Theme(plain=True), rng()).picture).grid == grid_of(board)


def test_icons_never_seen_are_told_apart():
    board, _ = puzzles.gap(["one", "two", "three", "four"], 2, rng(5))
    record = only(screens.screenshot(board, Theme(), rng(6)).picture).to_dict()
    names = set(zip(np.ravel(board.grid), np.ravel(record["grid"]), strict=True))
    names |= set(zip(board.options, record["options"], strict=True))
    assert len(names) == len(dict(names)) == len({read for _, read in names})
    assert record["answer"] == dict(names)[GAP.answer(board).fields["answer"]]


@pytest.mark.parametrize(
    "look", [{"pitch": (104, 80)}, {"share": 0.72}, {"share": 0.2}, {"dashed": True}], ids=str
)
def test_oblong_crowded_roomy_and_dashed_tiles(look):
    assert only(drawn(BOARD, **look)).grid == grid_of(BOARD)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_picture_comes_out_upright(turns):
    record = only(
        np.rot90(screens.screenshot(BOARD, Theme(plain=True), rng()).picture, turns)
    ).to_dict()
    assert (record["grid"], record["options"]) == (grid_of(BOARD), list(BOARD.options))


def test_one_shape_in_close_colours():
    colours = {
        "orange-circle": (255, 152, 0),
        "yellow-circle": (255, 204, 50),
        "red-circle": (244, 67, 54),
    }
    board, _ = puzzles.gap(list(colours), 2, rng(1))
    assert only(drawn(board, colours=colours)).grid == grid_of(board)


def test_a_board_with_more_shapes_than_rows_is_not_made_to_fit():
    board = Reading.of([["pentagon", ".", "?"], [".", "circle", "."], ["star", ".", "hexagon"]])
    result = only(drawn(board, colours=dict.fromkeys(OUTLINES, (30, 30, 30))))
    assert (result.status, result.grid) == ("no_solution", grid_of(board))


def test_a_bar_that_stands_apart_beside_the_board():
    board, bar = drawn(BOARD), drawn(Reading.of([name] for name in BOARD.options))
    result = only(np.hstack([board[:, :-24], bar[:, 40:]]))
    assert (result.status, result.grid, result.answer) == ("solved", grid_of(BOARD), ANSWER)


def test_a_bar_that_looks_like_one_more_row():
    record = only(drawn(Reading.of([*BOARD.grid, BOARD.options]))).to_dict()
    assert (record["grid"], record["options"]) == (grid_of(BOARD), list(BOARD.options))


@pytest.mark.parametrize("reader", ["svm", "template", "geometry"])
def test_each_reader_names_plain_shapes_and_shows_its_view(reader):
    result = only(drawn(BOARD), reader=reader)
    assert result.grid == grid_of(BOARD)
    cells = result.xray().cells
    assert [view.label for view in cells] == list(np.ravel(BOARD.grid))
    triangle = next(view for view in cells if view.label == "triangle")
    assert triangle.measures["vertices"] == 3
    assert triangle.heat is not None


def test_the_overlay_shows_the_answer_where_the_question_mark_was():
    row, col = next(at for at, name in BOARD.filled().items() if name == "?")
    pixel = np.asarray(only(drawn(BOARD)).overlay(explain=True))[80 * (row + 1), 80 * (col + 1)]
    assert np.abs(pixel - np.array(COLOURS[ANSWER])).max() < 10


def with_options(places, size=26):
    """BOARD on a larger page, with bare options that each have a radio button beside them."""
    picture = np.pad(drawn(BOARD), ((0, 330), (0, 480), (0, 0)), "edge")
    for name, (x, y) in zip(BOARD.options, places, strict=True):
        clutter.fill(picture, IDEAL[name] * size + (x, y), np.array(COLOURS[name], float))
        cv2.circle(picture, (x - 32, y), 7, (120, 120, 120), 1, cv2.LINE_AA)
    return picture


BARS = {
    "list": [(90, 520 + 48 * n) for n in range(5)],
    "far": [(90 + 78 * n, 760) for n in range(5)],
    "beside": [(570 + 80 * n, 240) for n in range(5)],
    "wrapped": [(100 + 100 * (n % 4), 530 + 55 * (n // 4)) for n in range(5)],
}


@pytest.mark.parametrize("layout", BARS)
def test_small_bare_options_are_found_in_reading_order(layout):
    result = only(with_options(BARS[layout]))
    assert (result.status, result.grid) == ("solved", grid_of(BOARD))
    assert list(result.options) == list(BOARD.options)


def test_a_row_of_stars_is_no_answer_bar():
    picture = np.pad(drawn(BOARD), ((0, 120), (0, 0), (0, 0)), "edge")
    for x in range(120, 400, 60):
        clutter.fill(picture, IDEAL["star"] * 36 + (x, 530), np.array(COLOURS["star"], float))
    assert list(only(picture).options) == []


def on_a_table(fills):
    """A card of one of these colours under each symbol, on a cloth that darkens to the right."""
    cloth = np.linspace((40, 140, 80), (15, 70, 40), 480)
    picture = np.tile(cloth, (480, 1, 1)).astype(np.uint8)
    for number, (row, col) in enumerate(BOARD.cells()):
        middle, name = np.array([col + 1, row + 1]) * 80, BOARD[row, col]
        card = clutter.rounded_box(middle, np.full(2, 34), 6)
        clutter.line(picture, card, np.array([150.0, 200, 170]), 1, closed=True)
        if name == "?":
            write(picture, Font(), "?", middle, 36, 255)
        elif name != ".":
            clutter.fill(picture, card, np.array(fills[number % len(fills)], float))
            clutter.fill(picture, middle + IDEAL[name] * 40, np.full(3, 30.0))
    return picture


@pytest.mark.parametrize(
    "fills", [[(255, 255, 255)], [(255, 245, 157), (255, 193, 227), (179, 229, 252)]], ids=len
)
def test_a_white_card_is_no_glare_and_a_tint_is_no_symbol(fills):
    result = only(on_a_table(fills))
    assert (result.status, result.grid) == ("solved", grid_of(BOARD))
