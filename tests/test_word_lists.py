"""Which of the text on a page is its list of words, and how the grid may correct it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import only, reading, saved
from PIL import Image, ImageDraw, ImageFont

import puzzlelens
from puzzlelens.core.languages import LANGUAGES
from puzzlelens.core.text import Box, Line, Span
from puzzlelens.puzzles.kinds import WORD_SEARCH
from puzzlelens.puzzles.words import Finder, printed
from puzzlelens.puzzles.words.entries import Entries
from puzzlelens.vision.wordlist import detect, ocr

ROWS = [
    "ALADDINQZXHINT",
    "ODUMBOJKVWYQZX",
    "BAMBIFGHCEXJQV",
    "PLUTOXYZQJWKZF",
    "TÜCSÖKRWVGOTTO",
    "IARNAPHEFMQXJZ",
    "KCWISEMENYZVQK",
    "PARROTGOXYORCA",
]
GRID = replace(reading(" ".join(ROWS)), from_picture=True)
DEJAVU = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)
BLUE = (0, 90, 200, 0, 0, 0)
LIST = ["Dumbo", "Bambi", "Pluto"]
WORDS = ["DUMBO", "BAMBI", "PLUTO"]


def line(text, row=0, left=0, **options):
    """`text` is a string, or for each character a string or its chances."""
    chances = [each if isinstance(each, dict) else {each: 1.0} for each in text]
    spans = [Span(left + 14 * i, left + 14 * (i + 1), each) for i, each in enumerate(chances)]
    return Line(Box(left, spans[-1].right, 30 * row, 24), spans, **options)


def column(texts, left=0, **options):
    return [line(text, row, left, **options) for row, text in enumerate(texts)]


def chosen(lines, grid=GRID):
    return printed.chosen(Entries(Finder(grid))(lines), lines, all_listed=False)


def answered(lines, grid=GRID):
    fields = WORD_SEARCH.answer(grid, chosen(lines, grid).words()).fields
    return fields["words"], fields["missing"]


def test_the_grid_corrects_a_letter_only_to_one_that_the_ink_may_be():
    faint = [*"Alad", {"o": 0.9, "d": 0.1}, *"in"]
    answer = WORD_SEARCH.answer(GRID, chosen(column([*LIST, faint])).words())
    assert answer.fields["words"] == [*WORDS, "ALADDIN"]
    assert [(c.cell, c.before, c.after) for c in answer.corrections] == [
        (None, "ALADOIN", "ALADDIN")
    ]
    for other in ({"m": 1.0}, {"m": 0.9, "a": 0.1}):
        assert answered(column([*LIST, [*"Alad", other, *"in"]]))[1] == ["ALADMIN"]


def test_the_grid_restores_accents_and_a_lost_letter():
    lost = [*"Tü", {"": 0.8, "c": 0.2}, *"sök"]
    for text in (lost, "Tucsok"):
        assert answered(column([*LIST, text])) == ([*WORDS, "TÜCSÖK"], [])


def test_a_word_that_a_thin_letter_would_lengthen_is_looked_at_again():
    entries = Entries(Finder(GRID))
    assert [entries.is_settled(e) for e in entries(column(["Bamb", "Bambi"]))] == [False, True]


def test_a_word_does_not_lose_its_ends_to_fit():
    assert answered(column([*LIST, "Kaladdinr"]))[1] == ["KALADDINR"]
    assert answered(column([*LIST, "Carrot"]))[1] == ["CARROT"]


@pytest.mark.parametrize(
    "form", ["O{}", "O {}", "{}O", "□{}", "• {}", "7. {}", "12{}", "b) {}", "V{}"]
)
def test_bullets_boxes_and_numbers_are_no_part_of_a_word(form):
    """The grid spells ODUMBO too."""
    words = [*WORDS, "ALADDIN", "ORCA"]
    assert answered(column([form.format(word) for word in words])) == (words, [])


def test_a_ring_that_may_be_no_ink_is_dropped_even_where_the_grid_spells_it():
    ring = [{"O": 0.55, "": 0.45}, " "]
    assert answered(column([[*ring, *word] for word in LIST])) == (WORDS, [])


def test_a_box_is_told_from_an_o_by_the_margin():
    lines = [line("OPLUTO", 0, -14), line("ODUMBO", 1, -14), line("ORCA", 2), line("BAMBI", 3)]
    assert answered(lines) == (["PLUTO", "DUMBO", "ORCA", "BAMBI"], [])


@pytest.mark.parametrize(
    ("text", "word"),
    [("Aladdin (a boy)", "ALADDIN"), ("Wise (Men)", "WISE MEN"), ("Winter (iarna)", "IARNA")],
)
def test_brackets(text, word):
    assert answered(column([*LIST, text])) == ([*WORDS, word], [])


@pytest.mark.parametrize("joint", [", ", " ", " - ", " • "])
def test_words_that_run_on_in_a_line(joint):
    text = "Find: " + joint.join(["Dumbo", "Wise Men", "Goofy", "Aladdin"])
    assert answered([line(text)]) == (["DUMBO", "WISE MEN", "GOOFY", "ALADDIN"], ["GOOFY"])


def test_a_short_word_counts_only_within_the_list():
    assert answered([*column([*LIST, "Go"]), line("Go", 12)])[0] == [*WORDS, "GO"]


def test_a_word_of_two_letters_must_be_plain_since_the_grid_cannot_vouch_for_it():
    found = chosen(column(["Dumbo", ["G", {"o": 0.92, "e": 0.08}], "Bambi", "Pluto"]))
    assert [word.text for word in found.words()] == LIST
    assert [entry.printed for entry in found.passed_over] == ["Go"]


def test_short_words_that_are_scattered_over_the_page_are_a_list():
    lines = [line(text, 6 * i, 400 * (i % 2)) for i, text in enumerate(["Otto", "Orca", "Wise"])]
    assert sorted(answered(lines)[0]) == ["ORCA", "OTTO", "WISE"]


def test_a_lone_button_is_no_list_though_the_grid_spells_it():
    assert chosen([line("HINT"), line("SCORE", 1)]).words() == []
    assert answered([*column(LIST), line("HINT", 9)])[0] == WORDS


def test_a_heading_an_instruction_a_button_and_a_key_are_no_part_of_the_list():
    lines = column(["Heroes", *LIST]) + column(["Find the", "hidden", "words"], 150)
    lines += [line("Shuffle", 4, colours=BLUE), line("Dumbo E (2, 2), Bambi E (3, 1), Sso", 6)]
    assert answered(lines) == (WORDS, [])


def test_the_facing_pages_words_are_passed_over_and_named():
    cut = column(["Parro"], 200, cut=True, cut_short=True)
    for strangers in (
        column(["Carrot", "Onion"], 200),
        column(["Burro", "Lad", "Carco"], 200),
        cut,
    ):
        found = chosen(column(LIST) + strangers)
        assert [word.text for word in found.words()] == LIST
        assert [entry.printed for entry in found.passed_over] == [each.text for each in strangers]


def test_a_garbled_word_of_the_list_is_named():
    garbled = [{char: 0.5} for char in "Ai i ai i i"]
    found = chosen(column([*LIST[:2], garbled, LIST[2]]))
    assert [entry.printed for entry in found.passed_over] == ["Ai i ai i i"]


def test_a_labelled_word_counts_round_a_grid_of_few_letters():
    grid = reading("KAYAK AYKAY YKAYA")
    lines = [line("Kayak word search.", -9), *column(["Words to find:", "KAYAK"])]
    assert answered(lines, grid) == (["KAYAK"], [])
    assert chosen(column(["YAK", "Page 3"]), grid).words() == []


def page_of(*lines, font=None, rings=False):
    font = ImageFont.truetype(font, 28) if font else ImageFont.load_default(28)
    page = Image.new("RGB", (420, 60 + 44 * len(lines)), "white")
    pen = ImageDraw.Draw(page)
    for row, text in enumerate(lines):
        pen.text((60, 30 + 44 * row), text, "black", font)
        if rings:
            pen.circle((46, 48 + 44 * row), 11, outline="black", width=2)
    return page


def test_words_may_be_a_photo_of_the_list_any_way_up():
    page = page_of("DUMBO", "BAMBI", "GOOFY", "PLUTO")
    result = only("\n".join(ROWS).encode(), saved(page.rotate(90, expand=True), "JPEG"))
    assert (result.words, result.missing) == (["DUMBO", "BAMBI", "GOOFY", "PLUTO"], ["GOOFY"])
    assert puzzlelens.read_words(saved(page, "PNG")) == result.words


def test_printed_tick_boxes_are_no_letters():
    words = [*WORDS, "ORCA"]
    assert only("\n".join(ROWS).encode(), saved(page_of(*words, rings=True), "PNG")).words == words


def test_an_upside_down_key_under_the_list_adds_nothing():
    words = [*WORDS, "ALADDIN"]
    page = page_of(*words, "", "", "")
    key = page_of("1. DUMBO", "2. BAMBI", "3. ALADDIN").crop((50, 20, 230, 160)).rotate(180)
    page.paste(key, (20, 205))
    assert only("\n".join(ROWS).encode(), saved(page, "PNG")).words == words


def test_print_in_the_list_that_the_detector_missed_is_read_or_owned_up_to(monkeypatch):
    every_box = detect.line_boxes
    monkeypatch.setattr(
        detect, "line_boxes", lambda page: [b for b in every_box(page) if abs(b[0, 1] - 120) > 20]
    )
    words = ["DUMBO", "BAMBI", "PLUTO", "ALADDIN", "PARROT"]
    page = page_of(*words)
    assert only("\n".join(ROWS).encode(), saved(page, "PNG")).words == words
    page.paste(Image.fromarray(np.random.default_rng(0).random((34, 110)) > 0.5), (56, 120))
    result = only("\n".join(ROWS).encode(), saved(page, "PNG"))
    assert "PLUTO" not in result.words and "1 word of the list could not" in result.warnings[0]


@pytest.mark.skipif(not DEJAVU, reason="DejaVu Sans is not installed")
@pytest.mark.parametrize(
    ("grid", "label", "words"),
    [
        ("ЁЖИКЦФЯ МЕДВЕДЬ ЧЪСЫРЮЭ АКЙАЧШГ", "Найди:", ["Ёжик", "медведь", "ЧАЙКА", "БОБР"]),
        ("ΗΛΙΟΣΞΦ ΘΑΛΑΣΣΑ ΒΔΑΜΥΚΩ ΨΠΡΤΓΖΕ", "Λέξεις:", ["ήλιος", "Θάλασσα", "κύμα", "ΝΗΣΙ"]),
    ],
    ids=["ru", "el"],
)
def test_a_list_in_cyrillic_or_greek_whose_last_word_is_not_in_the_grid(grid, label, words):
    photo = saved(page_of(label, *words, font=DEJAVU), "PNG")
    result = only(grid.replace(" ", "\n").encode(), photo)
    expected = [LANGUAGES[result.language].capitals(word) for word in words]
    assert (result.words, result.missing) == (expected, expected[-1:])


def test_a_rapidocr_without_our_models_is_named():
    with pytest.raises(puzzlelens.InputError, match="RapidOCR lacks the models"):
        ocr.network("absent.onnx")
