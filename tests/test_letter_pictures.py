import cv2
import numpy as np
import pytest
from helpers import only, rng, rows

import puzzlelens
from puzzlelens.core.reading import Reading
from puzzlelens.generating.examples import WORDS
from puzzlelens.synth import clutter, prints, puzzles
from puzzlelens.synth.camera import Camera, photograph
from puzzlelens.synth.fonts import Font, write
from puzzlelens.vision.wordlist import ocr

FOX, FOX_CELLS = puzzles.fox_page((32, 20), True, rng(1))
OTHER_PAGE, _ = puzzles.fox_page((32, 20), False, rng(2))
SEARCH = puzzles.word_search((12, 12), WORDS, rng(4))


def shot(page, seed=0, **camera):
    settings = {
        "zoom": 0.6,
        "tilt": 2,
        "perspective": 0.03,
        "curl": 0.02,
        "shadow": 0.3,
        "blur": 0.8,
        "noise": 2,
    }
    return photograph(page, np.zeros((1, 2)), Camera(**settings | camera), rng(seed))[0]


def plain_page(grid, pitch=(50, 50), letter=26):
    height, width = (np.array(grid.shape) + 3) * pitch[::-1]
    page = np.full((height, width), prints.PAPER, np.uint8)
    return page, prints.set_grid(page, grid, 2 * np.array(pitch), pitch, letter)


@pytest.mark.parametrize(
    "camera",
    [
        {"curl": 0.09},
        {"tilt": 28},
        {"perspective": 0.1},
        {"shadow": 0.75},
        {"zoom": 0.3, "blur": 0.5},
    ],
    ids=str,
)
def test_a_book_page_in_hard_conditions(camera):
    result = only(shot(prints.book_page(FOX, 157), **camera), ["FOX"])
    assert (result.status, result.printed_page, rows(result)) == ("solved", 157, rows(FOX))
    assert [match["start"] for match in result.to_dict()["matches"]] == [list(FOX_CELLS[0])]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_turned_pages_come_out_upright(turns):
    result = only(np.rot90(shot(prints.book_page(FOX, 96)), turns))
    assert (rows(result), result.printed_page) == (rows(FOX), 96)
    assert rows(only(np.rot90(shot(plain_page(SEARCH)[0]), turns))) == rows(SEARCH)


@pytest.mark.parametrize("number", [1, 11, 66, 138, 200])
def test_digits_that_run_together_in_a_page_number(number):
    assert only(shot(prints.book_page(FOX, number), blur=1.4)).printed_page == number


def test_noise_on_a_dark_desk_does_not_hide_the_page_number():
    assert only(prints.book_photo(FOX, 49, rng([4, 48]))).printed_page == 49


def test_show_through_and_a_sliver_of_the_facing_page_stay_out():
    back = np.roll(prints.book_page(OTHER_PAGE, 8)[:, ::-1], (35, 60), (0, 1))
    page = (prints.book_page(FOX, 7) * (0.85 + 0.15 * back / prints.PAPER)).astype(np.uint8)
    result = only(shot(np.hstack([prints.book_page(OTHER_PAGE, 6)[:, -330:], page])))
    assert (result.status, rows(result), result.printed_page) == ("read", rows(FOX), 7)


def test_a_covered_letter_is_doubtful_and_shifts_nothing():
    page, (row, col) = prints.book_page(FOX, 3), FOX_CELLS[1]
    cv2.circle(page, (206 + 73 * col, 210 + 70 * row), 30, 90, -1)
    result = only(shot(page), ["FOX"])
    record = result.to_dict()
    assert (result.status, result.doubtful, record["matches"]) == ("unsure", [(row, col)], [])
    assert list(FOX_CELLS[0]) in [place["start"] for place in record["possible"]]
    assert rows(Reading.of(result.grid).changed({(row, col): "O"})) == rows(FOX)


def test_a_row_cut_by_the_frame_gives_a_warning():
    result = only(prints.book_page(FOX, 3)[: 210 + 70 * 31 + 2])
    assert (result.status, "cuts through" in result.message) == ("unsure", True)


def test_a_spread_gives_two_grids_in_order():
    spread = np.hstack([prints.book_page(OTHER_PAGE, 12), prints.book_page(FOX, 13)])
    results = puzzlelens.solve(shot(spread, curl=0.01), ())
    assert [(rows(each), each.printed_page) for each in results] == [
        (rows(OTHER_PAGE), 12),
        (rows(FOX), 13),
    ]


@pytest.mark.parametrize(
    ("shape", "pitch"), [((4, 4), (70, 70)), ((60, 60), (40, 40)), ((10, 18), (34, 66))]
)
def test_sizes_and_pitches(shape, pitch):
    grid = puzzles.word_search(shape, [], rng(5))
    assert rows(only(plain_page(grid, pitch, 22)[0])) == rows(grid)


@pytest.mark.parametrize("look", ["ruled", "rings", "dark", "highlighted", "small letters"])
def test_styles(look):
    printed = Reading.of(map(str.lower, rows(SEARCH))) if look == "small letters" else SEARCH
    page, centres = plain_page(printed)
    if look == "ruled":
        clutter.rule(page, centres, np.full(2, 50.0), (1, 1), 40, 2)
    for middle in centres.reshape(-1, 2) if look == "rings" else ():
        cv2.circle(page, middle.astype(int).tolist(), 25, 40, 2, cv2.LINE_AA)
    for seed in range(5 * (look == "highlighted")):
        clutter.highlight(page, clutter.word_ends(centres, rng(seed)), 38, 0.72)
    assert rows(only(255 - page if look == "dark" else page)) == rows(SEARCH)


def test_light_letters_on_the_dark_discs_of_a_found_word():
    page, _ = plain_page(SEARCH)
    for col in range(2, 8):
        cv2.circle(page, (100 + 50 * col, 250), 23, 70, -1, cv2.LINE_AA)
        write(page, Font(), SEARCH[3, col], (100 + 50 * col, 250), 26, 250)
    result = only(page)
    assert (rows(result), result.doubtful) == (rows(SEARCH), [])


def test_narrow_letters_that_stand_at_the_left_of_their_cells():
    grid = SEARCH.changed({(row, row): "I" for row in range(12)})
    page = np.full((750, 750), prints.PAPER, np.uint8)
    for row, col in grid.cells():
        middle = 100 + 50 * col - 8 * (grid[row, col] == "I"), 100 + 50 * row
        write(page, Font(), grid[row, col], middle, 26, 20)
    assert rows(only(page)) == rows(grid)


def test_words_struck_through_in_red():
    page, centres = plain_page(SEARCH)
    page = np.dstack([page] * 3)
    for seed in range(12):
        pen = np.full_like(page, 255)
        cv2.polylines(
            pen, [clutter.word_ends(centres, rng(seed)).astype(np.int32)], False, (250, 40, 40), 5
        )
        page = np.minimum(page, pen)
    result = only(page)
    assert (result.status, rows(result)) == ("read", rows(SEARCH))


def test_a_shaped_grid_keeps_its_absent_cells():
    heart = SEARCH.changed(
        {(r, c): "." for r, c in SEARCH.cells() if abs(r - 5.5) + abs(c - 5.5) > 7}
    )
    result = only(plain_page(heart)[0])
    assert (result.status, rows(result)) == ("read", rows(heart))


def test_a_line_of_instructions_is_not_a_row():
    grid = puzzles.word_search((6, 9), [], rng(3))
    page, _ = plain_page(grid)
    write(page, Font(), "Find and circle the hidden words", (300, 50), 22, prints.INK)
    assert rows(only(page)) == rows(grid)


def test_a_blurred_picture_never_gives_confident_letters():
    for blur in (3, 4, 5, 7):
        result = only(cv2.GaussianBlur(plain_page(SEARCH)[0], (0, 0), blur))
        if result.status not in ("unsure", "no_grid"):
            assert {at for at in SEARCH.cells() if result.grid[at[0]][at[1]] != SEARCH[at]} <= set(
                result.doubtful
            )
    assert result.status in ("unsure", "no_grid")


def test_prose_a_calendar_and_a_blank_page_hold_no_puzzle():
    prose, calendar, blank = np.full((3, 700, 900), 255, np.uint8)
    for line in range(14):
        write(
            prose,
            Font(),
            " ".join(rng(line).choice(WORDS, 6)).capitalize(),
            (450, 60 + 44 * line),
            20,
            0,
        )
    for day in range(35):
        write(
            calendar,
            Font(),
            str(day % 31 + 1),
            (150 + 100 * (day % 7), 150 + 100 * (day // 7)),
            30,
            0,
        )
    assert [result.status for result in puzzlelens.solve([prose, calendar, blank])] == [
        "no_grid"
    ] * 3


@pytest.mark.parametrize("thing", ["table", "times table", "crossword"])
def test_ruled_things_that_are_no_puzzle(thing):
    page, centres = plain_page(Reading.of(["." * 9] * 9), (70, 70))
    clutter.rule(page, centres, np.full(2, 70.0), (1, 1), 40, 2)
    for row, col in np.ndindex(9, 9):
        number, middle = int(rng(9 * row + col).integers(10, 999)), centres[row, col]
        if thing != "crossword":
            write(
                page,
                Font(),
                str(number if thing == "table" else (row + 1) * (col + 1)),
                middle,
                22,
                30,
            )
        elif number % 4 == 0:
            clutter.fill(page, clutter.rounded_box(middle, np.full(2, 35.0), 0), 20)
        elif number % 4 == 1:
            write(page, Font(), str(number // 20), middle - 22, 10, 30)
    assert only(page).status == "no_grid"


def test_the_word_list_is_read_but_not_the_title_or_small_print():
    page = prints.worksheet(SEARCH, "Woodland word search", [*WORDS, "RED KITE"])
    write(page, Font(), "© Woodland Press", (450, len(page) - 50), 20, prints.INK)
    record = only(prints.snapshot(page, rng()), None).to_dict()
    assert sorted(record["words"]) == sorted([*WORDS, "RED KITE"])
    assert (record["status"], record["missing"], len(record["matches"])) == (
        "not_found",
        ["RED KITE"],
        9,
    )


def test_two_puzzles_on_a_page_each_get_their_own_list():
    lists = WORDS[:4], WORDS[4:8]
    grids = [puzzles.word_search((10, 10), words, rng(6)) for words in lists]
    page = np.hstack([prints.worksheet(g, "Animals", w) for g, w in zip(grids, lists, strict=True)])
    found = [(rows(r), sorted(r.to_dict()["words"])) for r in puzzlelens.solve(shot(page, zoom=1))]
    assert found == [(rows(g), sorted(w)) for g, w in zip(grids, lists, strict=True)]


def test_given_words_replace_the_list_unread(monkeypatch):
    monkeypatch.delattr(ocr, "network")
    record = only(puzzlelens.example("wordsearch"), ["otter"]).to_dict()
    assert (record["status"], record["words"]) == ("solved", ["OTTER"])
