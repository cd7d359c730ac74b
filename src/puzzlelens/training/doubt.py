"""Fit the model of error, on what the real readers make of drawn and damaged puzzles."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from puzzlelens.core.alphabet import ASKED, BLANK, EMPTY, JUNK, PAIR
from puzzlelens.core.geometry import Array, Page
from puzzlelens.core.languages import LANGUAGES, look_alike
from puzzlelens.core.sorts import Sort
from puzzlelens.synth import damage
from puzzlelens.synth.boards import PLACEHOLDER, gap_board
from puzzlelens.synth.clutter import Rng, between, one_of
from puzzlelens.synth.digits import ENTERED, digit_board, grey_ruled_board
from puzzlelens.synth.drawing import Drawing, any_camera
from puzzlelens.synth.hands import Hand
from puzzlelens.synth.letters import letter_grid
from puzzlelens.training import judges
from puzzlelens.training.crops import photographed
from puzzlelens.training.fitting import Schedule
from puzzlelens.training.stock import Stock
from puzzlelens.vision.engine import READERS
from puzzlelens.vision.find.candidates import candidates
from puzzlelens.vision.find.grow import Neighbours
from puzzlelens.vision.models import Models
from puzzlelens.vision.models.judges import EVIDENCE
from puzzlelens.vision.read import Hypothesis, Job

PAGES, TEST_PAGES = 1000, 100
DECAY = 1e-3  # with less, it learns the few misread pages by heart, and doubts all like them
CAPITAL = 24  # pixels, on the drawing
SIZES = {"letters": (), "digits": range(3, 10), "shapes": (3, 4, 5, 6)}


def _any_drawing(stock: Stock, rng: Rng) -> tuple[str, Drawing]:
    fate, face = rng.random(), one_of(rng, stock.printed)
    if fate < 0.25:
        return "shapes", gap_board(stock.fonts, face, rng.uniform(50, 70), rng)[0]
    if fate < 0.45:
        hand = Hand.any(stock.hands, rng) if rng.random() < 0.4 else None
        if fate > 0.39:
            return "digits", grey_ruled_board(face, hand, 2 * CAPITAL, rng)
        return "digits", digit_board(face, hand, (3, 3), CAPITAL, 0.4, rng)
    font, (rows, cols) = stock.any_face(rng), rng.integers(8, 16, 2).tolist()
    language = one_of(rng, list(LANGUAGES.values())) if fate < 0.6 else LANGUAGES["en"]
    language = language if font.has(language.letters) else LANGUAGES["en"]
    letters = one_of(rng, ("FOX", "FOX", "CAT", "DOG")) if fate > 0.9 else language.letters
    small = rng.random() < 0.15 and font.has_small_letters()
    alphabet = [(language.small_forms(each)[0] if small else each, each) for each in letters]
    return "letters", letter_grid(font, alphabet, (rows, cols), CAPITAL, rng)


def examples(stock: Stock, pages: int, seed: int) -> Iterator[tuple[Array, Array]]:
    """For each puzzle whose cells were found: their evidence, and which were read rightly."""
    rng, models = np.random.default_rng(seed), Models()
    for _ in range(pages):
        symbols, drawing = _any_drawing(stock, rng)
        size, detail = drawing.content[0] * drawing.pitch, between(rng, 9, 26)
        zoom = min(detail * (2 if symbols == "shapes" else 1) / size, 1.2)
        camera = any_camera(rng, zoom, detail, 0.7 if symbols == "shapes" else 0.35, 0.2)
        if symbols == "letters":  # few letters are at the rim of one glare or finger
            more = [one_of(rng, (damage.glare, damage.finger)) for _ in range(rng.integers(2))]
            drawing = damage.spoiled(drawing, more, rng)[0]
        photo, _ = photographed(drawing, replace(camera, noise=min(camera.noise, 6)), rng)
        job = Job(Page.of(photo.picture), models)
        if candidate := next(candidates(job.page.grey, models), None):
            found = READERS[symbols][1](job, candidate, SIZES[symbols])
            best = max(found, key=lambda each: each.score, default=None)
            if best and (right := _right(best, photo, symbols)) is not None:
                yield best.evidence[right >= 0], right[right >= 0]


def _right(found: Hypothesis, photo: Drawing, symbols: str) -> Array | None:
    """For each cell 1, 0, or -1 if it has no symbol to be right about. None for a wrong extent."""
    lattice, reading = found.lattice, found.reading
    nearest = Neighbours(photo.centres).nearest(lattice.centres.reshape(-1, 2), 1)[:, 0]
    if lattice.across[..., 0].mean() < 0.5 * lattice.pitch or lattice.down[..., 1].mean() < 0:
        return None
    if np.mean(np.isin(photo.sorts[nearest], (Sort.NONE, Sort.OPTION))) > 0.3:
        return None
    truths = [
        EMPTY if label == BLANK or label.startswith(PLACEHOLDER) else label.removesuffix(ENTERED)
        for label in photo.labels[nearest]
    ]
    inks = (reading.entries.get(cell) or {reading[cell]: 1} for cell in reading.cells())
    read = [max(ink, key=ink.__getitem__) for ink in inks]
    if symbols == "shapes":  # a name stands for the symbol that it is most often given to
        meanings: dict[str, str] = {EMPTY: EMPTY, ASKED: ASKED}
        for (name, truth), _ in Counter(zip(read, truths, strict=True)).most_common():
            if name not in meanings and truth not in meanings.values():
                meanings[name] = truth
        read = [meanings.get(name, JUNK) for name in read]
    right = np.array(
        [look_alike(a) == look_alike(b) for a, b in zip(read, truths, strict=True)], int
    )
    unlettered = np.isin(truths, [PAIR, JUNK, EMPTY]) & (symbols == "letters")
    return np.where(unlettered, -1, right) if right.mean() > 0.5 else None


def train(stock: Stock, held_out: Stock, schedule: Schedule) -> tuple[bytes, dict[str, Any]]:
    """The weights as JSON, and their card. Half the pages are in fonts new to the networks."""
    schedule.report("Reading drawn puzzles.")
    half = schedule.count(PAGES // 2)
    pages = [*examples(stock, half, schedule.seed), *examples(held_out, half, schedule.seed + 1)]
    evidence, right = map(np.concatenate, zip(*pages, strict=True))
    model = judges.fitted(evidence, right, schedule, DECAY)
    tests = examples(held_out, schedule.count(TEST_PAGES), schedule.seed + 2)
    test_evidence, test_right = map(np.concatenate, zip(*tests, strict=True))
    trusted = model(test_evidence) > np.log(0.95 / 0.05)
    return judges.to_bytes(model), {
        "data": "the readers' own evidence on synthetic puzzles, photographed and damaged",
        "evidence": EVIDENCE,
        "cells": len(right),
        "misread_cells": int(np.sum(right == 0)),
        "held_out_trusted": round(float(trusted.mean()), 4),
        "held_out_accuracy": round(float(test_right[trusted].mean()), 4),
        "accuracy_method": "cells of other pages whose confidence is over 95%",
    }
