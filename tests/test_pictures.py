"""What a result shows: its geometry, its marks, and the pictures drawn from them."""

import io
import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from helpers import only, reading, saved
from PIL import Image

import puzzlelens
from puzzlelens.core.answer import Answer, Link, Note
from puzzlelens.core.geometry import Page, posed
from puzzlelens.present import marks, overlay, plain, views, xray
from puzzlelens.synth import prints

SMALL = "1..4\n..1.\n.3..\n41.3\n"
BOARD = "circle square ?\n. . .\nstar . .\n"
LETTERS = "CATX\nOXXX\nWXXX\nGODX\n"


def middle(geometry, cell):
    return tuple(np.mean(geometry["cells"][cell[0]][cell[1]], axis=0).astype(int).tolist())


def of_shape(found, shape):
    return [mark for mark in found if mark["shape"] == shape]


@pytest.fixture(scope="module")
def gap():
    return only(puzzlelens.example("gap"))


@pytest.fixture(scope="module")
def sudoku():
    return only(puzzlelens.example("sudoku"))


def test_geometry_is_in_the_full_picture_as_a_viewer_shows_it(gap):
    small = gap.view().picture
    large = small.resize((6 * small.width, 6 * small.height))
    exif = Image.Exif()
    exif[0x0112] = 6
    result = only(saved(large.rotate(90, expand=True), "JPEG", exif=exif))
    assert max(large.size) > max(result._origin.page().grey.shape)
    assert result.to_dict()["geometry"]["size"] == list(large.size)
    corners = np.array(result.geometry["cells"])
    assert corners.shape == (5, 5, 4, 2)
    pitch = corners[0, 1, 0, 0] - corners[0, 0, 0, 0]
    assert np.abs(corners - 6 * np.array(gap.geometry["cells"])).max() < 0.1 * pitch
    assert np.allclose(corners[0, 0, 2] - corners[0, 0, 0], pitch, rtol=0.1)


@pytest.mark.parametrize("pose", range(8))
def test_any_pose_is_set_upright(pose):
    picture, lattice = plain.picture(reading("ABC DEF"))
    lying = posed(picture, pose)
    stood, found = views.upright(lying, views.turned(lattice, lying, pose))
    assert np.array_equal(stood, picture)
    assert np.allclose(found.centres, lattice.centres) and np.allclose(found.down, lattice.down)


def test_a_sideways_photo_is_drawn_upright(sudoku):
    photo = sudoku.view().picture
    result = only(photo.rotate(90, expand=True))
    assert np.array_equal(result.view().picture, photo)
    assert result.view(upright=False).picture.size == photo.size[::-1]
    assert result.overlay(alone=True).size == photo.size[::-1]
    for options in ({}, {"close_up": True}):
        ours, theirs = (
            np.asarray(each.overlay(hints=1, **options).resize((40, 40)), int)
            for each in (result, sudoku)
        )
        assert np.abs(ours - theirs).mean() < 4
    again = result.overlay(onto=result.overlay(hints=0))
    assert np.array_equal(again, result.overlay())


def test_marks_are_plain_data_and_are_what_is_drawn():
    result = only(SMALL.encode())
    picture, geometry = result.view()
    for options in ({}, {"hints": 3}, {"step": 2}, {"hints": 0}):
        found = result.marks(**options)
        assert json.loads(json.dumps(found)) == found
        changed = np.any(np.asarray(result.overlay(**options)) != picture, axis=2)
        marked = {tuple(round(n) for n in mark["at"]) for mark in found}
        for row, col in np.ndindex(4, 4):
            (left, top), _, (right, bottom), _ = np.array(geometry["cells"][row][col], int)
            inside = changed[top + 3 : bottom - 3, left + 3 : right - 3]
            assert inside.any() == ((row, col) in marked)
    digits = {tuple(mark["at"]): mark["text"] for mark in result.marks()}
    assert digits == {
        (r, c): result.solution[r][c] for r, c in np.ndindex(4, 4) if result.grid[r][c] == "."
    }


def test_each_ring_has_its_word_beside_its_first_letter():
    found = only(LETTERS.encode(), ["cat", "cow", "dog"]).marks()
    bands, labels = ({m["text"]: m for m in of_shape(found, s)} for s in ("band", "label"))
    assert bands.keys() == labels.keys() == {"CAT", "COW", "DOG"}
    for word, band in bands.items():
        assert labels[word]["colour"] == band["colour"]
        assert np.abs(np.subtract(labels[word]["at"], band["points"][0])).sum() == 0.5
    assert len({tuple(label["at"]) for label in labels.values()}) == 3


def test_bent_words_never_tangle_and_any_one_can_be_shown():
    words = ["planet", "plant", "know", "era", "tea"]
    result = only(b"PLAN\nKETS\nNOWI\nERAD\n", None, bend=True, dictionary=words)
    paths = [m["points"] for m in of_shape(result.marks(), "band") if len(m["points"]) > 1]
    assert 1 < len(paths) < len(result.matches)
    assert not any(cell in b for a, b in combinations(paths, 2) for cell in a)
    for match in result.matches:
        alone = result.marks(word=match["word"].lower())
        assert {mark["text"] for mark in alone} == {match["word"]}
        assert match["path"] in [mark["points"] for mark in of_shape(alone, "band")]


def test_a_chains_links_run_between_candidates():
    board = reading(SMALL)
    links = [Link(((0, 1), "2"), ((0, 2), "2"), True), Link(((0, 2), "2"), ((2, 2), "4"), False)]
    note = Note("", candidates={(0, 1): "2", (0, 2): "23", (2, 2): "4"}, links=links)
    answer, (picture, lattice) = Answer("solved", board), plain.picture(board)
    found = marks.of(answer, [note], marks.Style.of(lattice))
    (strong,), (_,) = of_shape(found, "line"), of_shape(found, "dashes")
    assert np.allclose(strong["points"][::8], [[-0.27, 1], [-0.27, 2]], atol=0.16)
    assert len(of_shape(found, "circle")) == 3
    drawn, bare = (
        overlay.draw(picture, lattice, answer, [each]) for each in (note, replace(note, links=()))
    )
    x, y = lattice.at(*np.array(strong["points"][4][::-1])).round().astype(int)
    assert (drawn[y, x] != bare[y, x]).any()


def test_notes_match_the_sentences_and_number_only_steps(gap):
    notes = gap.notes("explanation")
    assert ["".join(part["text"] for part in note["parts"]) for note in notes] == gap.explain()
    assert [note["text"] for note in gap.notes("hints")] == gap.hints()
    numbers = [note["number"] for note in notes if note["number"]]
    assert numbers == [1, 2, 3]
    rejected = {note["symbol"] for note in notes if not note["number"] and note["symbol"]}
    assert rejected == set(gap.options) - {gap.answer}
    assert [mark["text"] for mark in of_shape(gap.marks(explain=True), "label")] == ["1", "2", "3"]


def test_symbols_and_crops_come_from_the_picture(gap):
    picture, geometry = gap.view()
    symbols = gap.symbols(40)
    assert symbols.keys() == set(gap.options)
    for cell in np.ndindex(5, 5):
        if (name := gap.grid[cell[0]][cell[1]]) in symbols:
            shown = picture.getpixel(middle(geometry, cell))
            assert np.allclose(symbols[name].getpixel((20, 20)), shown, atol=12)
    (crop,) = gap.crops([(0, 0)], side=30)
    assert np.allclose(crop.getpixel((15, 15)), picture.getpixel(middle(geometry, (0, 0))), atol=12)
    assert only(BOARD.encode()).symbols().keys() == {"circle", "square", "star"}


def test_large_crops(gap):
    large = gap.crops([(0, 0), (1, 1)], side=400)
    for big, small in zip(large, gap.crops([(0, 0), (1, 1)], side=100), strict=True):
        assert np.abs(np.asarray(big.reduce(4), float) - small).mean() < 3


def test_the_xray_shows_an_entry_as_an_entry():
    page = prints.sudoku(reading(SMALL), (2, 2))
    origin = only(page)._origin
    written = replace(origin.scan.reading, entries={(0, 1): {"2": 0.9, ".": 0.1}})
    cells = xray.of(Page.of(page), replace(origin.scan, reading=written), origin.models).cells
    assert [view.label for view in cells[:3]] == ["1", "entry 2", "."]
    assert cells[1].confidence == 0.9


def test_a_notebook_shows_the_overlay():
    result = only(SMALL.encode())
    assert np.array_equal(Image.open(io.BytesIO(result._repr_png_())), result.overlay())
    assert only(b"")._repr_png_() is None


def test_a_ring_covers_its_word_and_a_hint_only_the_first_letter():
    result = only(b"XXXXX\nXXXXX\nXTACX\nXXXXX\n", ["cat"])
    picture, geometry = result.view()
    (last, first), pitch = (geometry["cells"][2][col] for col in (1, 3)), 120
    for options, left, label in (({}, last, 0.2 * pitch), ({"hints": 2}, first, 0)):
        drawn = np.argwhere(np.any(np.asarray(result.overlay(**options)) != picture, axis=2))
        assert np.allclose(drawn.min(axis=0)[::-1], np.subtract(left[0], (0, label)), atol=15)
        assert np.allclose(drawn.max(axis=0)[::-1], first[2], atol=15)
