"""A book's accounts, from readings made by hand, so that every case is exact and costs little."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import rng, rows
from test_fuse import blurred, covered, doubted, part

from puzzlelens import HuntReport, InputError
from puzzlelens.api.report import Book, report_of
from puzzlelens.book.accounts import NO_GRID, Accounts
from puzzlelens.book.pages import pages_of
from puzzlelens.book.reader import typed_observation
from puzzlelens.core.causes import Cause
from puzzlelens.core.reading import Reading
from puzzlelens.load.film import Film
from puzzlelens.load.sheets import Sheet
from puzzlelens.stream.observation import Moment
from puzzlelens.synth import puzzles
from puzzlelens.vision.models import Models

PAGES = {n: puzzles.fox_page((32, 20), False, rng(n))[0] for n in range(1, 17)}
FOXED, FOX = puzzles.fox_page((32, 20), True, rng(99))
EXAMPLE = puzzles.fox_page((5, 5), True, rng(1))[0]


def report(seen, pages=None, size=None, unread=None):
    sheets = [Sheet(f"{at}.jpg", 1, bytes) for at in range(20)]
    if any(each.moment for each in seen):
        sheets[0] = Sheet("film.mp4", 1, bytes, film=Film(bytes))
    accounts = Accounts(pages_of(seen, "FOX", pages, size), sheets, unread or {}, pages)
    return report_of(Book("FOX", accounts, Models(), {}))


def observation(page, letter=20, **facts):
    """`page` is a number, or (a reading, the number read on it)."""
    reading, number = (PAGES[page], page) if isinstance(page, int) else page
    plain = typed_observation(reading)
    scan = replace(plain.scan, printed_page=number)
    scan = replace(scan, lattice=replace(scan.lattice, content=letter))
    return replace(plain, scan=scan, longer_side=640, size=(640, 360), **facts)


def photos(*shown):
    """Each is read twice, as a hit is. None stands for a picture with no grid."""
    return [observation(page, source=at) for at, page in enumerate(shown) if page for _ in "12"]


def film(*spreads, frames=1, **facts):
    """A hold every two seconds, of one or two pages."""
    seen = []
    for index, spread in enumerate(spreads):
        for n in range(frames):
            moment = Moment(2 * index + 0.5 + n / 4, 2 * index, 2 * index + 1.5, True, not n)
            for page, side in zip(spread, (-1, 1) if spread[1:] else (0,), strict=True):
                seen.append(observation(page, side=side, moment=moment, **facts))
    return seen


def numbers(hunted):
    assert all(rows(page) == rows(PAGES[page.printed_page]) for page in hunted.pages)
    return [page.printed_page for page in hunted.pages]


def test_pages_that_are_all_cropped_alike_leave_the_book_incomplete():
    cut = {n: part(PAGES[n], cols=slice(1, None)) for n in range(1, 6)}
    tight = report(photos(*((replace(cut[n], flaws=(Cause.NO_MARGIN,)), n) for n in cut)), 5)
    assert (tight.verdict, len(tight.advice)) == ("incomplete", 1)
    assert tight.advice[0].startswith("Pages 1 to 5: The grid meets the picture's edge")
    sized = report(photos(*((cut[n], n) for n in cut)), size=(32, 20))
    assert sized.verdict == "incomplete"
    assert "32x19 where it should be 32x20" in sized.advice[0]
    whole = photos(*((replace(PAGES[n], flaws=(Cause.NO_MARGIN,)), n) for n in cut))
    assert report(whole, 5, size=(32, 20)).verdict == "not_found"


@pytest.mark.parametrize("pages", [4, None])
def test_a_number_far_past_the_book_is_questioned(pages):
    hunted = report(photos(1, 2, 3, 4, (PAGES[5], 2024)), pages)
    assert (hunted.verdict, hunted.missing_pages) == ("incomplete", [])
    assert list(hunted.page_states) == [1, 2, 3, 4]
    assert hunted.advice[0].startswith("4.jpg: Its page number reads as 2024")


@pytest.mark.parametrize(
    "blur",
    [
        (blurred(PAGES[3], 1), 3),
        (blurred(PAGES[3], 1), None),
        (blurred(PAGES[3], 1), 88),
        (blurred(Reading.of(row[::-1] for row in PAGES[3].grid[::-1]), 1), None),
        (blurred(part(PAGES[9], slice(20)), 1), None),
        (Reading.of(row[::-1].replace("F", "D") for row in rows(PAGES[3])[::-1]), None),
    ],
    ids=["numbered", "no number", "wrong number", "upside down", "unrecognisable", "F for D"],
)
def test_an_illegible_page_gives_one_line_and_no_places_until_its_retake(blur):
    before = report(photos(1, 2, blur, 4))
    assert (before.verdict, before.possible, before.hits) == ("incomplete", [], [])
    assert sum("2.jpg" in line for line in before.advice) == 1
    assert not any(page.possible for page in before.pages)
    after = report(photos(1, 2, blur, 4, 3), 4)
    assert (after.message, after.advice) == ("FOX is not in pages 1 to 4.", [])


def test_an_illegible_last_page_is_not_taken_for_a_retaken_one():
    shown = photos(1, 2, 3, (blurred(PAGES[4], 1), None))
    assert report(shown).verdict == "incomplete"
    assert report(shown, pages=3).verdict == "not_found"


def test_no_page_is_called_read_that_was_not():
    assert set(report([], 30, unread={0: "It is damaged."}).page_states.values()) == {"missing"}
    some = report(photos((PAGES[1], None), (PAGES[2], None)), 4)
    assert list(some.page_states.values()) == ["read", "read", "missing", "missing"]
    assert (some.verdict, some.missing_pages) == ("incomplete", [])
    assert "only 2 of 4 pages" in some.advice[0]


def test_only_the_hints_tell_where_a_possible_place_is_and_a_person_can_settle_it():
    hunted = report(photos(1, 2, (doubted(FOXED, [FOX[1]], Cause.GLARE), 3), 4), 4)
    (line,) = hunted.advice
    assert "Glare" in line
    assert not any(char.isdigit() for char in line)
    assert set(hunted.page_states.values()) == {"read"}
    assert "page 3" in hunted.hints()["page"]
    assert hunted.corrected({(3, *FOX[1]): "o"}).verdict == "found"
    assert hunted.corrected({(3, *FOX[1]): "F"}).hits == []
    for wrong in ({(9, 0, 0): "F"}, {(3, 32, 0): "F"}, {(3, 0, 0): "?"}):
        with pytest.raises(InputError):
            hunted.corrected(wrong)


def test_retakes_that_hide_different_letters_are_fused():
    halves = [(covered(FOXED, span, range(20)), 1) for span in (range(4), range(26, 32))]
    hunted = report(photos(*halves))
    assert (hunted.verdict, hunted.possible) == ("found", [])
    assert rows(hunted.sources(1)[0]) == rows(FOXED)


def test_pages_that_a_film_shows_again_count_once():
    hunted = report(film((1,), (2, 3), (4, 5), (2, 3), (4, 5), (6, 7)), 7)
    assert numbers(hunted) == [1, 2, 3, 4, 5, 6, 7]
    assert (hunted.verdict, hunted.duplicate_pages, hunted.advice) == ("not_found", [], [])


@pytest.mark.parametrize(
    "read", [(None, 5), (4, None), (None, None), (9, 5), (4, 3), (14, 15), (None, 6)]
)
def test_order_and_the_facing_page_settle_a_number(read):
    middle = (PAGES[4], read[0]), (PAGES[5], read[1])
    assert numbers(report(film((1,), (2, 3), middle, (6, 7), (8, 9)))) == list(range(1, 10))


def test_order_does_not_guess_beside_a_skipped_leaf_or_overrule_a_detour():
    unsure = report(film((2, 3), ((PAGES[4], None), (PAGES[5], None)), (8, 9)))
    assert [page.printed_page for page in unsure.pages] == [2, 3, None, None, 8, 9]
    assert numbers(report(film((1,), (3,), (2,), (4,)))) == [1, 3, 2, 4]


def test_leaves_that_stuck_together_are_missing_with_their_time():
    hunted = report(film((1,), (2, 3), (6, 7)))
    assert hunted.gaps == [{"pages": [4, 5], "source": "film.mp4", "time": 3.75}]
    assert hunted.advice[0].startswith("Skipped: pages 4 to 5, at 0:03 in film.mp4.")
    assert report(film((1,), (2, 3), (6, 7), (4, 5)), 7).verdict == "not_found"


@pytest.mark.parametrize("steady", [False, True])
def test_frames_in_mid_turn_add_nothing(steady):
    copies = film((1,), (2, 3), (4, 5))
    moment = Moment(3.4, 2, 3.5, steady, not steady)
    mixed = Reading.of(a[:12] + b[12:] for a, b in zip(PAGES[3].grid, PAGES[5].grid, strict=True))
    joined = Reading.of(a + b for a, b in zip(PAGES[2].grid, PAGES[5].grid, strict=True))
    scraps = [(mixed, 3), (joined, None), (part(PAGES[5], cols=slice(9, None)), None)]
    scraps.append((blurred(part(PAGES[9], cols=slice(7)), 1), None))
    hunted = report(copies + [observation(each, moment=moment) for each in scraps], 5)
    assert numbers(hunted) == [1, 2, 3, 4, 5]
    assert (hunted.verdict, hunted.advice) == ("not_found", [])


def test_a_hit_needs_a_second_frame():
    once, twice = (report(film(((FOXED, 1),), frames=count)) for count in (1, 2))
    assert (once.verdict, len(once.possible)) == ("incomplete", 1)
    assert (twice.verdict, twice.hits[0]["time"]) == ("found", 0.5)


def test_not_found_needs_the_length():
    unknown, known = (report(photos(1, 2), pages) for pages in (None, 2))
    assert (unknown.verdict, unknown.remedies) == ("incomplete", ["pages"])
    assert "length is not known" in unknown.advice[0]
    assert (known.verdict, known.advice, known.remedies) == ("not_found", [], [])


def test_hints_narrow_in_stages():
    hints = report(photos(11, (FOXED, 63)), 200).hints()
    assert list(hints) == ["quarter", "direction", "pages", "page", "half", "cell"]
    assert hints["quarter"] == (
        "FOX is in the second quarter of the book."
        " That is pages 51 to 100, as the book has 200 pages."
    )
    assert hints["pages"] == "FOX is in pages 61 to 70."
    assert "not known" in report(photos(11, (FOXED, None))).hints()["quarter"]


@pytest.mark.parametrize(("row", "half"), [(0, "top half"), (14, "middle"), (16, "bottom half")])
def test_the_half_of_the_page(row, half):
    plain = Reading.of(["XO" * 10] * 32).changed({(row, 1): "F", (row + 2, 1): "X"})
    plain = plain.changed({(r, c): "O" for r in range(32) for c in (0, 2, 3)})
    assert half in report(photos((plain, 1))).hints()["half"]


@pytest.mark.parametrize("length", [2, 3, 7, 41, 45, 200])
def test_no_hint_before_the_page_tells_the_page(length):
    for page in {1, 2, length // 2, length - 1, length}:
        hints = report(photos((FOXED, page)), length).hints()
        for stage in ("quarter", "pages"):
            first, last = map(int, re.search(r"pages (\d+) to (\d+)", hints[stage]).groups())
            assert first <= page <= last <= length and first < last
        assert last - first < 10


@pytest.mark.parametrize(
    ("shown", "length"),
    [
        ([(PAGES[1], 41), (FOXED, 43), (PAGES[2], 45)], None),
        ([1, (FOXED, 2), 3, 4, 5], 3),
        ([(PAGES[1], None), (FOXED, None)], 8),
    ],
    ids=["no length", "more pages than the length", "too few pages with no numbers"],
)
def test_no_quarter_is_named_unless_the_length_is_sure(shown, length):
    hunted = report(photos(*shown), length)
    assert "quarter of the book" not in hunted.hints()["quarter"]
    assert (hunted.verdict, hunted.length) == ("found", None)


def test_pages_that_run_past_the_given_length_keep_their_numbers():
    batch = report(photos(11, (FOXED, 12), 13), 3)
    assert batch.hints()["page"] == "FOX is on page 12 (1.jpg)."
    assert batch.length is None
    assert batch.advice == ["The page numbers run to 13, not 3; check the length."]
    assert report(photos(1, 2, 3, 4), 2).verdict == "incomplete"
    assert report(photos((FOXED, 12)), 1).hints()["page"] == "FOX is on 0.jpg."


def test_once_the_word_is_found_no_page_is_asked_for():
    shown = photos(None, 4, (blurred(PAGES[5], 1), 5), (FOXED, 6))
    hunted = report(shown, 200, unread={0: NO_GRID})
    assert (hunted.verdict, hunted.advice, hunted.remedies) == ("found", [], [])
    assert hunted.missing_pages[:4] == [1, 2, 3, 7]


@pytest.mark.parametrize(
    "shown",
    [
        [(EXAMPLE, None), 1, 2, 3],
        [1, (EXAMPLE, 2), 3],
        [(EXAMPLE, 1), 1, 2, 3],
        [(EXAMPLE, None), *((PAGES[n], None) for n in (1, 2, 3))],
        [(FOXED, None), 1, 2, 3],
    ],
    ids=["unnumbered", "on a page of its own", "on page 1", "no numbers at all", "a cover"],
)
def test_an_example_or_a_cover_is_no_page(shown):
    hunted = report(photos(*shown), 3)
    assert (hunted.verdict, hunted.hits, hunted.possible) == ("not_found", [], [])
    (line,) = hunted.advice
    assert "left out" in line and "again" not in line
    assert not any(page.matches for page in hunted.pages)


def test_a_page_whose_number_was_lost_is_not_taken_for_a_cover():
    assert report(photos((FOXED, None), 2, 3), 3).verdict == "found"
    assert report(photos((FOXED, None), 1, 2)).verdict == "found"


def test_a_part_of_a_numbered_page_is_not_taken_for_an_example():
    hunted = report(photos(1, (part(PAGES[2], slice(16), slice(15)), 2), 3, 4), 4)
    assert (hunted.verdict, hunted.page_states[2]) == ("incomplete", "unsure")


def test_a_cover_with_no_grid_is_not_to_be_retaken():
    hunted = report(photos(None, 1, None, 3, None), 3, unread=dict.fromkeys((0, 2, 4), NO_GRID))
    assert [line.partition(":")[0] for line in hunted.advice] == ["Missing", "2.jpg"]
    assert len(hunted.unread) == 3


def test_pages_that_lack_the_words_letters_say_which_they_hold():
    dogs = [
        Reading.of(r.replace("F", "D").replace("X", "G") for r in rows(PAGES[n])) for n in (1, 2)
    ]
    hunted = report(photos(*zip(dogs, (1, 2), strict=True)), 2)
    assert ("only D, G and O" in hunted.message, hunted.remedies) == (True, ["word"])


def test_a_coarse_film_is_blamed_in_place_of_its_pages():
    marked = (replace(blurred(PAGES[2], 1), flaws=(Cause.RAGGED,)), 2), 3
    coarse, sharp = (report(film((1,), marked, letter=letter), 3) for letter in (5, 15))
    (line,) = coarse.advice
    assert "640x360" in line and "1080p" in line
    assert sharp.advice[0].startswith("Page 2")


def test_a_film_too_coarse_for_its_page_numbers_says_so_though_the_word_is_found():
    hunted = report(film(((PAGES[1], None), (FOXED, None)), frames=2, letter=5))
    assert hunted.verdict == "found" and "640x360" in hunted.advice[0]


@pytest.mark.parametrize("flaws", [(), (Cause.RAGGED,)])
def test_pages_of_one_number_with_other_letters_are_always_told(flaws):
    hunted = report(photos(1, (FOXED, 2), (replace(PAGES[9], flaws=flaws), 2)), 2)
    assert (hunted.verdict, hunted.page_states[2]) == ("found", "unsure")
    assert hunted.advice[0].startswith("Different grids have the same page number: page 2.")


def test_a_record_gives_the_report_back():
    hunted = report(film((1,), ((FOXED, 2), 3), (6, 7), frames=2), 8)
    record = json.loads(json.dumps(hunted.to_dict()))
    assert record == hunted.to_dict()
    again = HuntReport.from_dict(record)
    assert (again.to_dict(), again.hints()) == (record, hunted.hints())
    assert again.page_states[4] == "missing"
    assert "second quarter" not in str(again) and "<iframe" in again._repr_html_()
    for wrong in ([], {}, record | {"verdict": "maybe"}, record | {"page_sources": {"1": [99]}}):
        with pytest.raises(InputError):
            HuntReport.from_dict(wrong)


def test_a_record_of_release_0_2_opens():
    record = json.loads((Path(__file__).parent / "data" / "hunt-0.2.json").read_text())
    old = HuntReport.from_dict(record)
    assert (old.hits, old.page_states) == (record["hits"], {1: "read", 2: "missing", 3: "read"})
    assert "page 3 (3.png)" in old.hints()["page"]
