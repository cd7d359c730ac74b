"""Solving and practising, in a real browser."""

import io
import json
import re

import numpy as np
import pytest
from app_browser import (
    button,
    choose,
    download,
    expect,
    is_accessible,
    press,
    says,
    slow_link,
    tab,
    tap,
    tap_cell,
    upload,
)
from helpers import only, saved
from PIL import Image, ImageDraw
from typed_cousins import FUTOSHIKI, KILLER, large

import puzzlelens

pytest_plugins = ["app_browser"]
pytestmark = pytest.mark.slow
LETTERS = b"CATS\nXOXX\nXXWX\nDOGS\n\nwords: cats, cow, dogs, cows"
SMALL_SUDOKU = b"12.4\n3412\n2143\n43.1\n"
CARRY = """([type, bytes]) => {
  const carried = new DataTransfer();
  if (typeof bytes === "string") carried.setData("text/plain", bytes);
  else carried.items.add(new File([Uint8Array.from(bytes)], "<b>pasted</b>"));
  const options = { dataTransfer: carried, clipboardData: carried, bubbles: true };
  document.body.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, options));
}"""


def marks(page, role):
    return page.locator(f".marks [data-role={role}]")


def record(page):
    return json.loads(download(page, "Download JSON").read_bytes())


def test_a_sudoku_is_answered_stepped_through_and_played(page):
    picture = puzzlelens.example("sudoku")
    truth = only(picture)
    row, col = next((r, c) for r in range(9) for c in range(9) if truth.grid[r][c] == ".")
    right = truth.solution[row][col]
    says(page, "Find the Fox")
    is_accessible(page)
    slow_link(page, 200_000)
    choose(page, "Choose a file", **{"sudoku.jpg": picture})
    says(page, "exactly one solution")
    board = page.locator(".board").bounding_box()
    assert board["y"] + board["height"] < page.viewport_size["height"]
    tap_cell(page, row, col)
    says(page, f"Empty (answer: {right})")
    press(page, "Done", "Steps")
    says(page, "Step 1 of")
    page.context.set_offline(True)  # stepping needs no request
    press(page, "Next step", "Next step", "Back")
    says(page, truth.explain()[1])
    page.context.set_offline(False)
    is_accessible(page)
    press(page, "Check")
    tap_cell(page, row, col)
    expect(page.locator(".editor")).not_to_contain_text("answer:")
    is_accessible(page)
    page.keyboard.press("1" if right != "1" else "2")
    expect(marks(page, "wrong")).to_have_count(1)
    page.get_by_role("group", name="What the cell holds").get_by_text(right).click()
    played = record(page)  # which waits for the edit
    assert (played["grid"], played["entries"][row][col]) == (truth.grid, right)
    page.reload()
    says(page, "right so far")
    assert Image.open(download(page, "Download picture")).size == truth.overlay().size
    press(page, "Undo")
    expect(marks(page, "wrong")).to_have_count(1)


def test_doubtful_cells_are_gone_through_and_a_move_can_be_made_a_given(page):
    picture = Image.open(io.BytesIO(puzzlelens.example("sudoku"))).convert("RGB")
    truth = only(picture)
    middle = np.mean(truth.geometry["cells"][4][4], axis=0).tolist()
    ImageDraw.Draw(picture).circle(middle, picture.width / 9, (200, 150, 130))  # a thumb
    upload(page, thumb=(covered := saved(picture, "PNG")))
    doubtful = sorted(only(covered).doubtful)
    expect(page.locator(".verdict")).to_be_focused()  # so that a screen reader reads it out
    press(page, f"Check {len(doubtful)} doubtful cells")
    expect(page.locator(".editor")).to_be_focused()
    for name in ("Empty", "Printed", "Confirm", "Next doubtful cell"):
        expect(button(page, name)).to_be_in_viewport(ratio=1)
    press(page, "Confirm", "Next doubtful cell")
    says(page, "Row {}, column {}".format(*np.add(doubtful[1], 1)))
    page.keyboard.press("Delete")  # with the focus still on the button
    assert not {*doubtful[:2]} & {*map(tuple, record(page)["doubtful"])}
    tap_cell(page, 4, 4)
    page.keyboard.press(truth.grid[4][4])  # the given under the thumb
    assert record(page)["grid"][4][4] == truth.grid[4][4] != "."
    col = truth.grid[0].index(".")
    tap_cell(page, 0, col)
    page.keyboard.press(digit := truth.solution[0][col])
    says(page, f"Holds {digit}")
    expect(button(page, "My move")).to_have_attribute("aria-pressed", "true")
    press(page, "Printed")
    assert record(page)["grid"][0][col] == digit


def test_the_last_move_is_a_moment_and_the_keyboard_can_make_it(page):
    press(page, "Type a grid")
    page.get_by_role("textbox").fill("log")  # also a file's name, where the app runs
    press(page, "Solve")
    expect(page.locator(".refused")).not_to_be_empty()
    page.get_by_role("textbox").fill(SMALL_SUDOKU.decode())
    press(page, "Solve")
    page.get_by_role("application").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "9"):
        page.keyboard.press(key)
    expect(page.locator(".toast")).to_contain_text("9")
    for key in ("3", "ArrowDown", "ArrowDown", "ArrowDown", "2"):
        page.keyboard.press(key)
    says(page, "You finished it")
    expect(page.locator(".confetti")).to_be_attached()


def test_a_wrong_wall_total_and_sign_are_corrected_by_tap_and_by_key(page):
    merged = KILLER.replace("a a b b", "a a a a").replace("a=7 b=7", "a=10").replace("c a", "c .")
    upload(page, **{"killer.txt": merged.replace("g=5", "g=6").encode()})
    press(page, "Check the rules")
    tap(page, 0, 1.5)
    says(page, "row 1, column 1 cannot make 10")
    tap(page, 0.5, 1)
    for row, col, total in ((0, 0, "7"), (0, 2, "7"), (3, 0, "5")):
        tap_cell(page, row, col)
        page.get_by_role("textbox", name="Total").fill(total)
        page.keyboard.press("Enter")
    is_accessible(page)
    press(page, "Done")
    says(page, "These rules give one solution")
    page.get_by_role("switch", name="Diagonals").check()
    says(page, "cannot all be right")
    press(page, "Undo", "These rules are right", "Steps")
    says(page, "Step 1 of")
    assert record(page)["rules"] == only(KILLER.encode()).rules

    upload(page, **{"futoshiki.txt": FUTOSHIKI.replace("<", ">", 1).encode()})
    says(page, "futoshiki.txt")
    press(page, "Check the rules")
    page.get_by_role("application").press("ArrowDown")
    for _ in range(2):  # away, and then back the other way round
        page.keyboard.press("Shift+ArrowRight")
    assert record(page)["rules"] == only(FUTOSHIKI.encode()).rules

    upload(page, **{"large.txt": large([*map(str, range(1, 13))], (3, 4))[0].encode()})
    says(page, "large.txt")
    tap_cell(page, 0, 0)
    expect(page.get_by_role("group", name="What the cell holds")).to_contain_text("9101112")
    page.get_by_role("application").press_sequentially("12")
    says(page, "Holds 12")


def test_gap_sentences_show_the_symbols_and_a_correction_outlasts_a_new_reading(page):
    truth = only(puzzlelens.example("gap"))
    press(page, "Gap Challenge")
    expect(page.locator(".verdict").get_by_role("img", name=truth.answer)).to_be_visible()
    page.locator(".reasons button:has(.symbol img)").first.click()
    expect(marks(page, "answer")).to_have_count(0)
    is_accessible(page)
    row, col = next((r, c) for r in range(5) for c in range(5) if len(truth.grid[r][c]) > 1)
    tap_cell(page, row, col)
    press(page, "Empty", "Done", "More", "Wrong kind or size?")
    page.get_by_role("textbox", name="Size").fill("5")
    press(page, "Read again")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert record(page)["grid"][row][col] == "."
    page.evaluate(CARRY, ["paste", SMALL_SUDOKU.decode()])
    press(page, "Bring it back")
    expect(page.locator(".toast")).to_be_empty()
    assert record(page)["kind"] == "gap"
    page.go_back()
    says(page, "Back to your puzzle")


def test_words_are_tapped_corrected_and_hinted(page):
    page.evaluate(CARRY, ["drop", list(LETTERS)])
    says(page, "<b>pasted</b>")
    expect(page.locator(".band")).to_have_count(4)
    press(page, "DOGS")
    expect(page.locator(".band")).to_have_count(1)
    says(page, "DOGS runs from row 4, column 1 to row 4, column 4.")
    is_accessible(page)
    tap_cell(page, 0, 0)
    page.get_by_label("Letter").fill("b")
    press(page, "Done", "Words and options")
    page.get_by_label("Words to find").fill("bats, god, sows")
    page.get_by_label("Words may bend").check()
    press(page, "Find them")
    expect(button(page, "BATS")).to_be_enabled()
    page.get_by_label("Spoilers").uncheck()
    expect(page.locator(".band")).to_have_count(0)
    press(page, "GOD", "Next hint")
    expect(page.locator(".told li")).to_have_count(2)
    tab(page, "Practice")
    page.reload()
    tab(page, "Solve")
    expect(page.get_by_label("Spoilers")).not_to_be_checked()
    expect(page.locator(".told li").first).to_contain_text("GOD")


def test_on_a_short_screen_the_book_is_offered_and_a_bare_grid_asks_for_its_words(page):
    page.set_viewport_size({"width": 375, "height": 560})
    expect(page.get_by_role("heading", name="Find the Fox")).to_be_in_viewport(ratio=1)
    upload(page, grid=LETTERS.partition(b"\n\n")[0])
    expect(button(page, "Give the words")).to_be_in_viewport(ratio=1)
    expect(page.locator(".panel button")).to_have_text(["Give the words", "Find all words"])
    press(page, "Give the words")
    page.get_by_label("Words to find").fill("cow")
    press(page, "Find them")
    says(page, "Found 1 word")


def test_back_closes_a_sheet_and_then_the_editor_before_it_leaves_the_puzzle(page):
    page.set_viewport_size({"width": 375, "height": 667})
    upload(page, grid=SMALL_SUDOKU)
    tap_cell(page, 0, 2)
    press(page, "More")
    for opened in (page.get_by_role("dialog"), page.locator(".editor"), page.locator(".board")):
        expect(opened).to_be_visible()
        page.evaluate("history.back()")
        expect(opened).to_have_count(0)
    says(page, "Back to your puzzle")
    expect(page.get_by_role("heading", name="Find the Fox")).to_be_in_viewport(ratio=1)


def test_the_picture_is_pinched_and_scrolled(page):
    upload(page, grid=SMALL_SUDOKU)
    board, touch = page.get_by_role("application"), page.context.new_cdp_session(page)
    before, box = board.get_attribute("viewBox"), board.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + 0.4 * box["height"]
    for kind, spans in (("touchStart", [-30, 30]), ("touchMove", [-90, 90]), ("touchEnd", [])):
        points = [{"x": x + span, "y": y, "id": n} for n, span in enumerate(spans)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(board).not_to_have_attribute("viewBox", before)
    widths = [float(each.split(",")[2]) for each in (before, board.get_attribute("viewBox"))]
    assert widths[0] / widths[1] == pytest.approx(3, 0.1)
    tap_cell(page, 1, 1)
    press(page, "More", "Whole picture or close-up")
    expect(board).to_have_attribute("viewBox", before)
    board.hover()
    page.mouse.wheel(0, -200)
    expect(board).not_to_have_attribute("viewBox", before)


def test_every_file_is_accounted_for_and_each_tab_has_its_own(page):
    upload(page, **{"a.jpg": b"\xff\xd8\xff\xe0 cut short", "b.txt": SMALL_SUDOKU})
    says(page, "exactly one solution")
    other = page.context.new_page()
    other.goto("/")
    upload(other, letters=LETTERS)
    says(other, "DOGS")
    page.reload()
    page.get_by_label("2 results, 1 with no puzzle").select_option(index=0)
    expect(page.locator(".notice")).to_contain_text("damaged")


def test_the_files_that_arrived_are_shown_when_the_rest_are_stopped(page):
    def link(route):
        route.abort() if route.request.post_data_buffer == LETTERS else route.continue_()

    press(page, "Gap Challenge")
    says(page, "The answer is")
    page.route("**/*offset=0", link)
    with page.expect_response("**/puzzles"):
        upload(page, first=SMALL_SUDOKU, second=LETTERS)
    says(page, "Still to arrive (1 file): second")
    press(page, "Stop sending")
    says(page, "exactly one solution")


def test_an_old_answer_never_lingers_over_a_new_puzzle(page):
    upload(page, first=SMALL_SUDOKU)
    says(page, "exactly one solution")
    tap_cell(page, 0, 2)
    page.route("**/answer", lambda route: held.append(route))
    held = []
    with page.expect_request("**/answer"):
        page.keyboard.press("4")
    with page.expect_request("**/answer"):
        upload(page, second=LETTERS)
    expect(page.locator(".board")).to_have_count(0)
    while len(held) < 2:
        page.wait_for_timeout(20)
    for route in reversed(held):
        with page.expect_response("**/answer"):
            route.continue_()
    expect(page.locator(".band")).to_have_count(4)
    expect(marks(page, "wrong")).to_have_count(0)


def board_of(page):
    rows = re.findall(r": (.*?)\.", page.locator(".tiles").get_attribute("aria-label"))
    options = page.locator(".options button").evaluate_all("all => all.map(it => it.ariaLabel)")
    text = "\n".join(rows).replace("empty", ".").replace(",", "")
    return only(f"{text}\noptions: {' '.join(options)}".encode())


def test_practice_judges_the_board_on_the_screen_when_the_level_changes_on_a_tick(page, server):
    server.ask("DELETE", "/api/practice/history")
    page.clock.install()
    tab(page, "Practice")
    page.clock.fast_forward(600_000)  # the clock has not started
    press(page, "Start")
    says(page, "seconds left")
    page.clock.run_for(250)
    press(page, "Medium", "5", "Hard", "Close", "Start")
    expect(page.locator(".options button")).to_have_count(5)
    press(page, board_of(page).answer)
    says(page, "Right, in")
    says(page, "Your progress")
    assert server.ask("GET", "/api/practice/history").json()["count"] == 1
    page.keyboard.press("Enter")
    says(page, "seconds left")
    board = board_of(page)
    page.keyboard.press(str(board.options.index(board.answer) + 1))
    says(page, "Score: 2 of 2")


def test_a_round_that_is_left_is_no_error_and_a_late_one_is(visit, server):
    server.ask("DELETE", "/api/practice/history")
    page = visit("/practice")
    page.clock.install()
    press(page, "Start")
    says(page, "seconds left")
    is_accessible(page)
    tab(page, "Solve")
    page.clock.fast_forward(600_000)
    page.go_back()
    press(page, "Start")
    says(page, "seconds left")
    page.clock.fast_forward(600_000)
    says(page, "Time is up")
    says(page, "Score: 0 of 1")
    expect(page.get_by_role("row").last).to_contain_text("11")
    is_accessible(page)
    press(page, "Forget my history", "Yes, forget 1 round")
    expect(page.get_by_text("Your progress")).to_have_count(0)


def test_a_lost_connection_and_an_old_key_each_get_a_sentence(page, server):
    upload(page, grid=SMALL_SUDOKU)
    tap_cell(page, 0, 2)
    server.stop()
    page.keyboard.press("3")
    says(page, "connection to the computer is lost")
    server.start()
    says(page, "needs its key")
    page.goto(f"/puzzle?key={server.key}")
    says(page, "your last puzzle is gone")
    assert "key" not in page.url
