"""Training crops for the glyph network: synthetic photos, and real ones of handwriting."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from puzzlelens.core.alphabet import ACCENTS, BLANK, EMPTY, GLYPHS, JUNK, shape_and_accent
from puzzlelens.core.geometry import Array
from puzzlelens.core.sorts import Sort
from puzzlelens.synth.clutter import Rng, between, one_of
from puzzlelens.synth.digits import ENTERED, digit_board, grey_ruled_board
from puzzlelens.synth.drawing import Drawing, any_camera
from puzzlelens.synth.hands import Hand
from puzzlelens.synth.letters import any_alphabet, letter_grid
from puzzlelens.training.crops import IGNORED, missed, photographed, thinned
from puzzlelens.training.stock import Stock
from puzzlelens.vision import cut

CAPITAL = 24  # pixels, on the drawing
SUDOKU_SHARE = 0.4  # of pages
REAL_PITCH = 56  # pixels, to which a real photo is straightened


@dataclass(frozen=True, eq=False)
class Examples:
    pictures: Array  # (n, 32, 32) uint8
    targets: Array  # (n, 3): glyph, accent, handwritten

    @classmethod
    def joined(cls, parts: Sequence[Examples]) -> Examples:
        return cls(
            np.concatenate([p.pictures for p in parts]), np.concatenate([p.targets for p in parts])
        )

    @classmethod
    def labelled(
        cls, pictures: Array, labels: Sequence[str], hand: Array | None = None
    ) -> Examples:
        handwritten = np.full(len(labels), IGNORED) if hand is None else hand
        known = (shape_and_accent(label) or (JUNK, "") for label in labels)
        pairs = np.array([(GLYPHS.index(s), ACCENTS.index(a)) for s, a in known]).reshape(-1, 2)
        return cls(pictures, np.column_stack([pairs, handwritten]).astype(np.int16))


def examples(stock: Stock, pages: int, seed: int) -> Examples:
    rng = np.random.default_rng(seed)
    makers = (_digits if rng.random() < SUDOKU_SHARE else _letters for _ in range(pages))
    return Examples.joined([make(stock, rng) for make in makers])


def _letters(stock: Stock, rng: Rng) -> Examples:
    font, (rows, cols) = stock.any_face(rng), rng.integers(8, 14, 2).tolist()
    drawing = letter_grid(font, any_alphabet(font, rng), (rows, cols), CAPITAL, rng)
    size = between(rng, 6.5, 24)
    photo, hidden = photographed(drawing, any_camera(rng, size / CAPITAL, size, 0.28, 0.25), rng)
    labels = np.where(hidden & (photo.sorts > 0), JUNK, photo.labels)
    photo = missed(photo, size * rng.uniform(0.01, 0.09), rng)
    # Small letters measure smaller, to the finder that goes by ink.
    small = sum(len(label) == 1 and label.islower() for label in labels) > len(labels) / 4
    size *= np.exp(rng.normal(0, 0.1)) * (rng.uniform(0.8, 1.05) if small else 1)
    frames = photo.frames(np.full(len(labels), cut.LETTER_VIEW * size))
    crops = cut.as_ink(cut.sample(photo.picture, *frames, cut.GLYPH_SIDE), light_ink=False)
    keep = thinned(labels, {BLANK: 0.09, JUNK: 0.5}, rng)
    return Examples.labelled(cut.to_bytes(crops[keep]), labels[keep].tolist())


def _digits(stock: Stock, rng: Rng) -> Examples:
    hand = Hand.any(stock.hands, rng) if rng.random() < 0.5 else None
    filled = 0.3 if hand else 0.6
    if rng.random() < 0.2:
        return _cut_board(grey_ruled_board(one_of(rng, stock.printed), hand, 2 * CAPITAL, rng), rng)
    box = one_of(rng, [(3, 3)] * 14 + [(3, 4), (4, 4)])
    return _cut_board(digit_board(one_of(rng, stock.printed), hand, box, CAPITAL, filled, rng), rng)


def _cut_board(drawing: Drawing, rng: Rng, blurry: float = 0.55) -> Examples:
    pitch = between(rng, 20, 52) * max(1, 0.4 / drawing.content[0])
    camera = any_camera(rng, pitch / drawing.pitch, pitch * drawing.content[0], 0.25, blurry)
    photo, hidden = photographed(drawing, camera, rng)
    photo = missed(photo, pitch * rng.uniform(0.01, 0.06), rng)
    labels = np.where(hidden, JUNK, photo.labels)
    axes = photo.axes * cut.digit_span(drawing.content[0] * np.exp(rng.normal(0, 0.12)))
    axes *= np.exp(rng.normal(0, 0.03))
    patches = cut.sample(photo.picture, photo.centres, axes[:, 0], axes[:, 1], cut.GLYPH_SIDE)
    keep = thinned(labels, {BLANK: 0.55}, rng)
    hand = np.array(
        [label.endswith(ENTERED) if label[0].isdigit() else IGNORED for label in labels]
    )
    digits = [label.removesuffix(ENTERED) for label in labels[keep]]
    return Examples.labelled(cut.to_bytes(cut.as_ink(patches, False)[keep]), digits, hand[keep])


def real_handwriting(folder: Path, copies: int, seed: int) -> Examples:
    rng, parts = np.random.default_rng(seed), []
    for board in real_boards(folder):
        drawing = replace(board, picture=cv2.cvtColor(board.picture, cv2.COLOR_RGB2GRAY))
        parts += [_cut_board(drawing, rng, blurry=0.1) for _ in range(copies)]
    return Examples.joined(parts)


def real_boards(folder: Path) -> Iterator[Drawing]:
    """Each photo of a 9x9 has a JSON file beside it, with `grid`, `entries` and its `corners`."""
    for path in sorted(folder.glob("*.json")):
        photo = np.asarray(cv2.imread(str(path.with_suffix(".jpg")), cv2.IMREAD_COLOR_RGB))
        yield _straightened(photo, json.loads(path.read_text()))


def _straightened(photo: Array, truth: dict[str, list[str]]) -> Drawing:
    square = np.array([(0, 0), (9, 0), (9, 9), (0, 9)], np.float32) * REAL_PITCH + REAL_PITCH / 2
    view = cv2.getPerspectiveTransform(np.array(truth["corners"], np.float32), square)
    flat = cv2.warpPerspective(cv2.GaussianBlur(photo, (0, 0), 0.6), view, (10 * REAL_PITCH,) * 2)
    labels = [
        given if given != EMPTY else entry + ENTERED if entry != EMPTY else BLANK
        for given, entry in zip("".join(truth["grid"]), "".join(truth["entries"]), strict=True)
    ]
    centres = (np.indices((9, 9))[::-1].transpose(1, 2, 0) + 1.0) * REAL_PITCH
    pitch, sorts = np.full(2, float(REAL_PITCH)), np.full(81, Sort.DIGITS)
    return Drawing.of(flat, centres, pitch, sorts, np.array(labels, object), REAL_PITCH / 2)
