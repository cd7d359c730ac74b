"""Train the glyph network: from nothing on fonts, or onwards from the shipped one on examples."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from puzzlelens import cut
from puzzlelens.alphabet import GLYPHS
from puzzlelens.geometry import Array
from puzzlelens.synth.fonts import ICONS, Font
from puzzlelens.train import network
from puzzlelens.train.glyph_data import Examples, synthesise

# None of these is a clone of a family that is trained on.
HELD_OUT = frozenset(
    """aileron alegreya-sans asap bitter caladea crimson-text fira-mono handlee karla mali
    oswald pt-serif work-sans""".split()  # noqa: SIM905
)
TEST_PAGES = 400


def from_fonts(
    fonts: Sequence[Font], pages: int, steps: int, seed: int, report: Callable[[str], None]
) -> tuple[bytes, dict[str, Any]]:
    """The network as ONNX, and its card."""
    fonts = [font for font in fonts if font.family != ICONS and font.has("AEFOX123")]
    trained = [font for font in fonts if font.family not in HELD_OUT]
    held_out = [Font(), *(font for font in fonts if font.family in HELD_OUT)]
    report(f"cutting {pages} synthetic pages in {len(trained)} fonts")
    examples = synthesise(trained, pages, seed)
    torch.manual_seed(seed)
    model = network.build(normalised=True)
    network.fit(model, examples, steps, 4e-3, seed, report)
    test = synthesise(held_out, TEST_PAGES, seed + 1)
    truth, read = _folded(test.targets[:, 0]), predict(model, test.pictures)
    card = {
        "data": "synthetic word search and Sudoku photos, cut by the production cutter",
        "seed": seed,
        "pages": pages,
        "crops": len(examples.pictures),
        "steps": steps,
        "trained_families": sorted({font.family for font in trained}),
        "held_out_families": sorted({font.family for font in held_out}),
        "held_out_crops": len(truth),
        "held_out_accuracy": round(float(np.mean(truth == read)), 4),
        "accuracy_method": "the network alone, ignoring case and accents, illegible crops included",
    }
    return network.to_onnx(model), card


def _folded(glyphs: Array) -> Array:
    return np.array(
        [
            label.upper() if label.islower() and len(label) == 1 and label != "ß" else label
            for label in GLYPHS
        ]
    )[glyphs]


def predict(model: Any, pictures: Array) -> Array:
    """The label of each stored crop, in capitals and without accents."""
    best = []
    with torch.no_grad():
        for start in range(0, len(pictures), 1024):
            scores = model(
                torch.from_numpy(cut.from_bytes(pictures[start : start + 1024]))[:, None]
            )
            best.append(scores[:, : len(GLYPHS)].argmax(dim=1).numpy())
    return _folded(np.concatenate(best))
