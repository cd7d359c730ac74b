from pathlib import Path

import cv2
import numpy as np
import pytest
from helpers import only, rng, rows

from puzzlelens.core.alphabet import shape_and_accent
from puzzlelens.core.languages import LANGUAGES, look_alike
from puzzlelens.core.reading import Reading
from puzzlelens.synth import prints
from puzzlelens.synth.fonts import Font

DEJAVU = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)
needs_font = pytest.mark.skipif(not DEJAVU, reason="DejaVu Sans is not installed")


def page_of(lines):
    page = np.full((50 * (len(lines) + 3), 50 * (len(lines[0]) + 3)), prints.PAPER, np.uint8)
    prints.set_grid(page, Reading.of(lines), (100, 100), (50, 50), 24, Font(DEJAVU))
    return page


def shuffled(letters):
    return rows(rng().permutation(np.resize(list(letters), 121)).reshape(11, 11))


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_no_two_letters_of_a_language_are_one_to_the_network(language):
    small = [form for letter in language.letters for form in language.small_forms(letter)]
    for letters in (language.letters, small):
        forms = [shape_and_accent(letter) for letter in letters]
        assert None not in forms
        assert len(set(forms)) == len(forms)


def test_look_alikes():
    assert {look_alike(letter) for letter in "AΑА"} == {"A"}
    assert look_alike("Й") != look_alike("И")


@needs_font
@pytest.mark.parametrize("code", ["ru", "uk", "sr", "el", "pl", "cs", "tr", "hu", "ro"])
@pytest.mark.parametrize("case", ["capitals", "small"])
def test_the_page_decides_its_alphabet(code, case):
    language = LANGUAGES[code]
    lines = shuffled(language.letters)
    small = ["".join(language.small_forms(letter)[0] for letter in line) for line in lines]
    result = only(page_of(small if case == "small" else lines))
    misread = {(r, c) for r, c in np.ndindex(11, 11) if result.grid[r][c] != lines[r][c]}
    assert (result.status, result.language) == ("read", code)
    assert misread <= set(result.doubtful)
    assert len(misread) <= 2


@needs_font
def test_a_language_settles_a_page_of_look_alikes():
    lines = shuffled("АВЕКМНОРСТХ")
    assert rows(only(page_of(lines), language="ru")) == lines
    assert "".join(rows(only(page_of(lines)))).isascii()


@needs_font
def test_any_other_script_is_unsure():
    result = only(page_of(shuffled("אבגדהזחטכלמנסעפצקרשת")))
    assert (result.status, result.causes[0]) == ("unsure", "other_script")


@needs_font
@pytest.mark.parametrize("smear", [3, 5])
def test_an_accent_out_of_focus_does_not_pass_for_another(smear):
    lines = shuffled(LANGUAGES["pl"].letters)
    result = only(cv2.filter2D(page_of(lines), -1, np.eye(smear) / smear))
    misread = {(r, c) for r, c in np.ndindex(11, 11) if result.grid[r][c] != lines[r][c]}
    assert misread <= set(result.doubtful) or result.status == "unsure"


@needs_font
def test_the_only_accent_on_a_page_may_be_a_speck():
    page = page_of(lines := shuffled("ABDEFGHKLMNPRSTUZ"))
    row, col = next((r, c) for r, c in np.ndindex(11, 11) if lines[r][c] == "Z")
    cv2.circle(page, (100 + 50 * col, 100 + 50 * row - 18), 2, 20, -1)
    result = only(page)
    assert rows(result) == lines or result.doubtful == [(row, col)]
