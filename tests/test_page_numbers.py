"""Page numbers under a grid whose place is given, so that many cost little."""

import numpy as np
import pytest
from helpers import rng

from puzzlelens.core.geometry import Lattice
from puzzlelens.core.reading import Reading
from puzzlelens.synth import prints
from puzzlelens.synth.camera import Camera, photograph
from puzzlelens.vision.models import Models
from puzzlelens.vision.read.letters.page_number import read_page_number
from puzzlelens.vision.wordlist import ocr

GRID = Reading.of(["FOXXOFFOOXXF"] * 3)


def read(footer, zoom=0.6, blur=0.6, seed=0, speck=False):
    page = np.full((520, 800), prints.PAPER, np.uint8)
    centres = prints.set_grid(page, GRID, (110, 100), (52, 50), 28)
    prints.write(page, prints.AILERON, footer, (400, 320), 26, prints.INK)
    page[329:332, 446:449] = 150 if speck else page[329:332, 446:449]
    camera = Camera(zoom, 2, shadow=0.3, blur=blur, noise=3, jpeg=70)
    grey, centres = photograph(page, centres, camera, rng(seed))
    down, across = np.gradient(centres, axis=(0, 1))
    lattice = Lattice(centres, across, down, np.ones(GRID.shape, bool), 28 * zoom)
    return read_page_number(grey, lattice, Models().glyphs())


@pytest.mark.parametrize(("zoom", "least"), [(0.34, 32), (0.25, 0)])
def test_small_soft_digits_are_read_rightly_or_not_at_all(zoom, least):
    """They are 9 pixels high, and then 6.5, which is too few to be read."""
    printed = rng().integers(1, 300, 40).tolist()
    found = [(number, read(str(number), zoom, 0.8, number)) for number in printed]
    assert [pair for pair in found if pair[1] not in (pair[0], None)] == []
    assert sum(bool(number) for _, number in found) >= least


@pytest.mark.parametrize(
    ("footer", "number"),
    [("- 12 -", 12), ("Page 34", 34), ("SOLO", None), ("Puzzle", None), ("Level 2 of 5", None)],
)
def test_what_may_stand_beside_a_number(footer, number):
    assert read(footer) == number


def test_a_speck_is_no_digit():
    assert read("55", speck=True) == 55


def test_clear_digits_and_clear_words_need_no_recogniser(monkeypatch):
    monkeypatch.delattr(ocr, "network")
    assert [read(footer, 1) for footer in ("1", "96", "157", "CAT")] == [1, 96, 157, None]
