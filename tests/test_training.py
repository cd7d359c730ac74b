import json
from pathlib import Path

import numpy as np
import pytest
from helpers import only, reading, rng, rows, run, saved

import puzzlelens
from puzzlelens.core.alphabet import OUTLINES
from puzzlelens.synth import prints, puzzles, screens
from puzzlelens.synth.fonts import Font
from puzzlelens.vision.models import Models, shipped
from puzzlelens.vision.models.entries import EntryNetwork
from puzzlelens.vision.models.finder import FORMAT, Finder, features
from puzzlelens.vision.models.rules import ClueNetwork, RuleNetwork
from puzzlelens.vision.models.runtime import Runtime
from puzzlelens.vision.models.symbols import SymbolNetwork

pytest.importorskip("sklearn", reason="the train extra is not installed")
WEIGHTS = Path(puzzlelens.__file__).parent / "vision" / "models" / "weights"


def board(seed):
    return puzzles.gap(OUTLINES[:4], 1, rng(seed))[0]


def screenshot(seed):
    return screens.screenshot(board(seed), screens.Theme(plain=True), rng(seed)).picture


def test_collect_sorts_cells_and_keeps_a_moved_label(tmp_path):
    ((_, count),) = puzzlelens.collect(screenshot(0), tmp_path)
    stored = {path.stem.split("-")[-1]: path for path in tmp_path.glob("shapes/*/*.png")}
    names = {"?": "question", ".": "empty"}
    assert {cell: path.parent.name for cell, path in stored.items()} == {
        f"r{r + 1}c{c + 1}": names.get(board(0)[r, c], board(0)[r, c]) for r, c in board(0).cells()
    }
    (tmp_path / "shapes/heart").mkdir()
    moved = stored["r1c1"].rename(tmp_path / "shapes/heart" / stored["r1c1"].name)
    assert (count, puzzlelens.collect(screenshot(0), tmp_path)[0][1], moved.exists()) == (
        16,
        0,
        True,
    )
    assert only(screenshot(0)).save_examples(tmp_path, [(0, 0)]) == 1
    assert (moved.exists(), stored["r1c1"].exists()) == (False, True)


def test_a_new_folder_teaches_a_new_name(tmp_path):
    for seed in range(8):
        (tmp_path / f"{seed}.png").write_bytes(saved(screenshot(seed), "PNG"))
    assert run("collect", "*.png", cwd=tmp_path).returncode == 0
    (tmp_path / "examples/shapes/cross").rename(tmp_path / "examples/shapes/plus")
    done = run("train", "examples", cwd=tmp_path)
    assert (done.returncode, "Confusion matrix on held-out screenshots" in done.stdout) == (0, True)
    card = json.loads((tmp_path / "model/shapes.json").read_text())
    assert (card["format"], card["held_out_cells"]) == (1, 32)
    expected = [[name.replace("cross", "plus") for name in row] for row in board(9).grid]
    assert only(screenshot(9), model=tmp_path / "model").grid == expected


def test_the_stored_svm_predicts_as_scikit_learn_does():
    from sklearn.svm import SVC

    from puzzlelens.training import shapes

    examples, unseen = (
        shapes.synthesise([Font()], themes, seed) for themes, seed in ((12, 1), (4, 2))
    )
    ours = shapes.fit(examples, {"C": 16, "gamma": 0.1})
    theirs = SVC(C=16, gamma=0.1).fit(examples.described / 255, examples.labels)
    assert np.mean(shapes.predict(ours, unseen) == theirs.predict(unseen.described / 255)) > 0.97
    assert list(shapes.remembered(ours).labels) == list(examples.labels[theirs.support_])


@pytest.mark.slow
def test_the_same_commands_teach_the_network_a_letter(tmp_path):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    grids = [puzzles.word_search((12, 12), ["QQQQ"], rng(seed)) for seed in range(3)]
    # A font whose Q looks like an ampersand.
    pages = [prints.worksheet(reading(" ".join(rows(g)).replace("Q", "&")), "", []) for g in grids]
    assert rows(only(pages[2])) != rows(grids[2])
    for page, grid in zip(pages[:2], grids, strict=False):
        only(page).corrected(grid.grid).save_examples(tmp_path)
    cards = puzzlelens.train(tmp_path, tmp_path / "model")
    assert (list(cards), cards["glyphs"]["held_out_cells"]) == (["glyphs"], 144)
    assert rows(only(pages[2], model=tmp_path / "model")) == rows(grids[2])
    assert Models.chosen(tmp_path / "model").glyph_version() != Models().glyph_version()


def test_training_from_fonts_holds_families_out(monkeypatch, tmp_path):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    from PIL import ImageFont

    (tmp_path / "fonts/copy").mkdir(parents=True)
    (tmp_path / "fonts/copy/copy.ttf").write_bytes(ImageFont.load_default(9).font_bytes)
    for name, value in (("PAGES", 6), ("STEPS", 5), ("TEST_PAGES", 2)):
        monkeypatch.setattr(f"puzzlelens.training.glyphs.{name}", value)
    card = puzzlelens.train(None, tmp_path, fonts=tmp_path / "fonts", only="glyphs")["glyphs"]
    assert (card["trained_families"], card["held_out_families"]) == (["copy"], ["aileron"])
    assert Models.chosen(tmp_path).glyphs()(np.zeros((2, 32, 32))).glyph.sum() == pytest.approx(2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["finder", "symbols", "rules", "clues", "entries"])
def test_the_other_networks_train_and_load(tmp_path, name):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    from puzzlelens.training.__main__ import main

    main([str(tmp_path), str(tmp_path), f"--only={name}", "--share=0.0005"], standalone_mode=False)
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"{name}.json", f"{name}.onnx"]
    data = (tmp_path / f"{name}.onnx").read_bytes()
    if name == "finder":
        assert Finder(data)(np.zeros((70, 100), np.uint8)).centre.shape == (18, 25)
    elif name == "rules":
        assert RuleNetwork(data)(np.zeros((129, 129, 3), np.uint8)).shape == (8, 9, 9)
    elif name == "clues":
        (texts,) = ClueNetwork(data)(np.zeros((1, 40, 72), np.uint8))
        assert 0 < sum(texts.values()) < 1.001
    elif name == "entries":
        odds = EntryNetwork(data)(np.ones((16, 164)), sparse=False)
        assert (odds.shape, np.isfinite(odds).all()) == ((16,), True)
    else:
        assert SymbolNetwork(data)(np.zeros((2, 32, 32, 3))).roles.sum() == pytest.approx(2)


@pytest.mark.slow
def test_a_quantised_network_is_trained_onwards_from_what_it_knows():
    torch = pytest.importorskip("torch")
    from puzzlelens.training import finder, fitting

    scenes = [screenshot(seed)[:256, :256, 1] for seed in range(4)]
    batch = np.array([features(each, (256, 256)) for each in scenes])
    fitting.resume(network := finder.Network(), shipped("finder.onnx"), batch)
    stored = Runtime(shipped("finder.onnx"), "finder", (FORMAT,))(batch)
    resumed = network(torch.from_numpy(batch)).detach().numpy()
    assert np.abs(resumed - stored).mean() < 0.03 * stored.std()


def test_the_shipped_models_have_cards_and_are_small():
    cards = {path.stem: json.loads(path.read_text()) for path in WEIGHTS.glob("*.json")}
    for card in (cards[path.stem] for path in WEIGHTS.glob("*.onnx")):
        assert not set(card["trained_families"]) & set(card["held_out_families"])
    assert all(card["seed"] == 1 for card in cards.values())
    # Many of the networks' test pictures are damaged beyond reading, and the judges have the last
    # word on which cells are alike and which are sure.
    floors = {"finder": 0.92, "glyphs": 0.88, "symbols": 0.9, "boards": 0.91}
    floors |= {"rules": 0.45, "clues": 0.89}  # a board counts only if its every side is right
    floors |= {"shapes": 0.95, "likeness": 0.955, "doubt": 0.99, "entries": 0.9}
    assert cards.keys() == floors.keys()
    assert all(cards[name]["held_out_accuracy"] > floor for name, floor in floors.items())
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 5e6


@pytest.mark.parametrize("name", ["glyphs.onnx", "shapes.npz"])
def test_a_damaged_model_is_refused(tmp_path, name):
    (tmp_path / name).write_bytes((WEIGHTS / name).read_bytes()[:3000])
    with pytest.raises(puzzlelens.InputError, match="damaged"):
        puzzlelens.solve(screenshot(0), model=tmp_path)


def test_examples_in_a_newer_format_are_left_alone(tmp_path):
    (tmp_path / "examples.json").write_text('{"format": 3}')
    with pytest.raises(puzzlelens.InputError, match="newer"):
        puzzlelens.collect(screenshot(0), tmp_path)
    assert len(list(tmp_path.iterdir())) == 1
