"""Score finding and reading apart, plot the reliability of confidence, and try each rule.

Usage: python -m benchmarks.evaluate FOLDER... [--plot FILE] [--without RULE|all] [--every N]

Each picture in a FOLDER has its truth beside it, in a JSON file of the same name. A puzzle is
*found* if its kind and size are right, and cells are scored only in those that were found.
"""

import argparse
import json
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image, ImageDraw

from puzzlelens.load.sheets import decode
from puzzlelens.puzzles.kinds import KINDS
from puzzlelens.vision import engine
from puzzlelens.vision.models import Models

ADMISSIONS = {"unsure", "no_solution"}
BANDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 1)


def _nothing(*given):
    return np.zeros_like(given[-1])


# For each kind, what a rule is replaced with to switch it off. Names are under puzzlelens.vision.
RULES = {
    "wordsearch": {
        "second-look": ("find.candidates.GOOD_PITCH", (0, np.inf)),
        "other-grey": ("engine.other_grey", lambda *_: None),
        "recut": ("read.letters.cells.MOST_SHAKY", 0),
        "restored-strokes": ("cut.restored", lambda crops: crops),
        "plates": ("cut.off_plates", lambda crops: crops),
        "without-pen": ("read.letters.framing.Cutter._without_pen", lambda *_: []),
        "focus": ("read.letters.framing._focused", lambda _, lattice: lattice),
        "own-font": (
            "read.twins.Likeness.support",
            lambda self, count: np.ones((len(self.distances), count)),
        ),
        "stems": ("read.letters.cells._sort_stems", lambda *_: None),
        "pairs": ("read.letters.grid.read_pair", lambda *_: ("", 0)),
        "unexplained-line": ("read.letters.bounds.has_more", lambda *_: False),
        "gutter": ("read.letters.bounds._has_gutter", lambda _: False),
        "notches": ("read.letters.bounds._notches", _nothing),
        "in-step": ("read.letters.margins.in_step", _nothing),
        "margins": ("read.letters.margins.is_open", lambda *_: False),
    },
    "none": {"show-through": ("read.letters.framing.SHOW_THROUGH", 0)},
    "sudoku": {
        "faint-digits": ("read.digits.board.FAINT", (-2, -1)),
        "mirrored-digits": ("read.digits.board.PALE", 0),
        "small-digits": ("read.digits.board._sized", lambda _, lattice: lattice),
        "coloured-walls": ("read.digits.rules.COLOURED", 1),
        "even-cells": ("find.squares._evened", lambda square: square),
    },
    "gap": {
        "latin-rule": ("read.shapes.marks.CLASH", -1e-3),
        "mixed-empties": ("read.shapes.marks.MIXED", 0),
        "answer-bar": ("read.shapes.marks.OFFERED", 0),
        "tiny-symbols": ("read.shapes.board.TINY", 0),
    },
}


@dataclass
class Tally:
    pictures: Counter = field(default_factory=Counter)
    cells: dict = field(default_factory=dict)  # kind -> [(confidence, right)]

    def __str__(self):
        count, said = self.pictures, []
        said.append(f"found {count['found']} of {count['all']}")
        said.append(f"read exactly {count['exact']}, trusted and exact {count['trusted']}")
        said.append(f"wrong with no warning {count['wrong']}")
        for kind, cells in self.cells.items():
            confidence, right = np.array(cells).T
            sure = confidence >= 0.99
            said.append(
                f"{kind} cells {right.mean():.2%} of {len(right)}"
                f" ({right[sure].mean():.3%} of the {sure.mean():.1%} called 99% sure)"
            )
        return "; ".join(said)


def right_cells(truth, reading):
    """A Gap symbol is right if it is in the group that most of its twins are in."""
    wanted, read = np.array([list(row) for row in truth["grid"]]), np.array(reading.grid)
    if truth["kind"] != "gap":
        return wanted == read
    names = {".": ".", "?": "?"}
    for (true, name), _ in Counter(zip(wanted.flat, read.flat, strict=True)).most_common():
        if true not in names and name not in names.values():
            names[true] = name
    return np.array([[names.get(true) for true in row] for row in wanted]) == read


def add(tally, truth, scans):
    tally.pictures["all"] += 1
    scan = scans[0] if scans else None
    answer = scan.kind.answer(scan.reading) if scan else None
    silent = bool(answer) and answer.status not in ADMISSIONS and not answer.warnings
    grid = truth.get("grid") or [[]]
    if truth["kind"] == "none":
        tally.pictures.update(["wrong"] * silent if scan else ["found", "exact", "trusted"])
    elif not scan or (scan.kind.name, scan.reading.shape) != (
        truth["kind"],
        (len(grid), len(grid[0])),
    ):
        tally.pictures["wrong"] += silent
    else:
        first, last = right_cells(truth, scan.reading), right_cells(truth, answer.reading)
        for row, col in scan.reading.entries:  # the confidence is in the ink, whoever wrote it
            ink, written = scan.reading.entries[row, col], truth.get("entries") or truth["grid"]
            first[row, col] = max(ink, key=ink.get) in (grid[row][col], written[row][col])
        cells = zip(scan.confidence.flat, first.flat, strict=True)
        tally.cells.setdefault(truth["kind"], []).extend(cells)
        owned_up = {tuple(at) for at in np.argwhere(~last).tolist()} <= {*answer.reading.doubts}
        tally.pictures["found"] += 1
        tally.pictures["exact"] += last.all()
        tally.pictures["trusted"] += last.all() and answer.status not in ADMISSIONS
        tally.pictures["wrong"] += silent and not owned_up


def pictures(folders, every):
    paths = [p for folder in folders for p in sorted(folder.iterdir()) if p.suffix != ".json"]
    for path in paths[::every]:
        if path.suffix != ".mp4":
            yield path, json.loads(path.with_suffix(".json").read_text("utf-8"))


def outcome(tally, path, truth):
    """Adds the picture to the tally, and says how well it went: the more, the better."""
    before = tally.pictures.copy()
    add(tally, truth, engine.scan(decode(path.read_bytes()), list(KINDS.values()), Models()))
    new = tally.pictures - before
    return new["found"] + new["exact"] + new["trusted"] - 4 * new["wrong"]


def first_loss(rule, outcomes):
    """A picture that reads worse with the rule switched off, which is what earns it its place."""
    kind = next(kind for kind in RULES if rule in RULES[kind])
    name, replacement = RULES[kind][rule]
    with mock.patch(f"puzzlelens.vision.{name}", replacement):
        for path, truth, usual in outcomes:
            if truth["kind"] == kind and usual >= 0 and outcome(Tally(), path, truth) < usual:
                return path.name
    return "no loss"


def bands(tally):
    """For each band of stated confidence: its cells, their mean confidence, and the share right."""
    confidence, right = np.array([cell for cells in tally.cells.values() for cell in cells]).T
    places = np.digitize(confidence, BANDS[1:-1])
    return [
        (BANDS[at], BANDS[at + 1], chosen.sum(), confidence[chosen].mean(), right[chosen].mean())
        for at in range(len(BANDS) - 1)
        if (chosen := places == at).any()
    ]


def plot(tally, path):
    """Reliability: an honest reader's points lie on the diagonal, or above it."""
    picture = Image.new("RGB", (520, 500), "white")
    pen = ImageDraw.Draw(picture)

    def place(stated, right):
        return 60 + 420 * stated, 450 - 420 * right

    for tick in np.linspace(0, 1, 6):
        pen.line([place(0, tick), place(1, tick)], "#e5e5e5")
        pen.text(place(-0.02, tick), f"{tick:.0%}", "black", anchor="rm")
        pen.text(place(tick, -0.03), f"{tick:.0%}", "black", anchor="mm")
    pen.line([place(0, 0), place(1, 1)], "#999999")
    pen.text(place(0.5, -0.08), "stated confidence", "black", anchor="mm")
    pen.text((10, 8), "share of the cells that are right", "black")
    points = [place(stated, right) for *_, stated, right in bands(tally)]
    pen.line(points, "#1d78e6", 2)
    for point in points:
        pen.circle(point, 4, "#1d78e6")
    picture.save(path)


if __name__ == "__main__":
    names = [rule for rules in RULES.values() for rule in rules]
    parser = argparse.ArgumentParser(usage=__doc__.split("Usage: ")[1])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--without", action="append", default=[], choices=[*names, "all"])
    parser.add_argument("--every", type=int, default=1, help="take only every Nth picture")
    options = parser.parse_args()
    whole, outcomes = Tally(), []
    for path, truth in pictures(options.folders, options.every):
        started = time.process_time()
        result = outcome(whole, path, truth)
        outcomes.append((time.process_time() - started, (path, truth, result)))
        if result < 0:
            print(f"wrong with no warning: {path.name}")
    print(whole, flush=True)
    for low, high, count, stated, right in bands(whole):
        print(f"  {low:.1%} to {high:.1%}: {count} cells, stated {stated:.2%}, right {right:.2%}")
    if options.plot:
        plot(whole, options.plot)
    # The slow pictures are the hard ones, where a loss shows soonest.
    hardest = [each for _, each in sorted(outcomes, key=lambda each: -each[0])]
    for rule in names if "all" in options.without else options.without:
        print(f"without {rule}: {first_loss(rule, hardest)}", flush=True)
