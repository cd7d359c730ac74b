"""Train the entry network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from puzzlelens.core.alphabet import BLANK
from puzzlelens.core.geometry import Array
from puzzlelens.synth.clutter import Rng, between, one_of
from puzzlelens.synth.digits import ENTERED
from puzzlelens.synth.drawing import Drawing
from puzzlelens.synth.hands import Hand
from puzzlelens.synth.played import SYMBOLS, played_board
from puzzlelens.training import fitting
from puzzlelens.training.crops import found_lattice, in_colour
from puzzlelens.training.glyph_data import real_boards
from puzzlelens.training.stock import Stock
from puzzlelens.vision import cut
from puzzlelens.vision.models import Models, entries
from puzzlelens.vision.read.digits.entries import measured

BOARDS, TEST_BOARDS, COPIES, STEPS, BATCH, RATE = 24000, 300, 5, 32000, 12, 5e-3
SIDES = (4, 5, 6, 6, *[9] * 9) * 4 + (12, 12, 16, 16)
WIDE, HEADS, ROUNDS = 64, 4, 3
# The input's columns.
SPARSE, PLACE, INKED, STYLE, HAND, LOOK = 0, slice(1, 5), 5, slice(6, 21), 20, slice(21, None)
PAPER, RIM, INK, SIZES = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 11)  # within STYLE
STYLE_SCALES = [4.0] * 9 + [3, 3, 0.5, 0.5, 2, 0.2]
Example = tuple[Array, Array]  # the input, and which cells hold entries


class Network(nn.Module):  # type: ignore[misc]
    """In each round, a cell hears from those that are like it in some way, and of their number."""

    def __init__(self) -> None:
        super().__init__()
        self.style = nn.Linear(len(STYLE_SCALES), 12)
        self.first = _mlp(2 * len(STYLE_SCALES) + 5, WIDE, WIDE)
        self.pairs = _mlp(17, 24, ROUNDS * HEADS)
        self.said = nn.ModuleList(nn.Linear(WIDE, HEADS + 8) for _ in range(ROUNDS))
        self.heard = nn.ModuleList(_mlp(WIDE + HEADS * 21, WIDE, WIDE) for _ in range(ROUNDS))
        self.last = _mlp(WIDE, WIDE, 1)

    def forward(self, cells: Any) -> Any:
        cells = cells[:, 0]
        inked, style = cells[..., [INKED]], cells[..., STYLE] * torch.tensor(STYLE_SCALES)
        count, one = inked.sum(dim=1, keepdim=True), torch.ones_like(inked)
        apart = (style - (style * inked).sum(dim=1, keepdim=True) / count) * inked
        board = (inked.mean(dim=1, keepdim=True), one.sum(dim=1, keepdim=True).log() - 4)
        state = self.first(
            torch.cat(
                [
                    style / 2,
                    2 * apart,
                    inked,
                    cells[..., [SPARSE]],
                    count.log() * one / 3,
                    *(each * one for each in board),
                ],
                2,
            )
        )
        links = self.pairs(_pair_features(cells)).permute(0, 3, 1, 2)
        links = links - 20 * (_equal(cells[..., 1]) * _equal(cells[..., 2]))[:, None]
        styles = 2 * self.style(apart)
        for at, (say, hear) in enumerate(zip(self.said, self.heard, strict=True)):
            keys, values = say(state).split([HEADS, 8], dim=2)
            weights = (
                links[:, at * HEADS : (at + 1) * HEADS] + keys.transpose(1, 2)[:, :, None]
            ).sigmoid()
            total = weights.sum(dim=3, keepdim=True) + 0.05
            message = torch.cat([values, styles], 2)[:, None]
            means = weights @ message / total - torch.cat([0 * values, styles], 2)[:, None]
            heard = (
                torch.cat([means, (total / count[:, None]).log() / 2], 3).transpose(1, 2).flatten(2)
            )
            state = state + hear(torch.cat([state, heard], 2))
        return self.last(state)[..., 0]


def _mlp(before: int, hidden: int, after: int) -> Any:
    return nn.Sequential(nn.Linear(before, hidden), nn.ReLU(), nn.Linear(hidden, after))


def _apart(values: Any) -> Any:
    return (values[:, :, None] - values[:, None]).abs()


def _equal(values: Any) -> Any:
    return (1 - _apart(values)).relu()


def _pair_features(cells: Any) -> Any:
    """Differences are given by their logarithm: a screen's twins are alike to a grey level."""
    row, col, box, digit = cells[..., PLACE].unbind(2)
    style, inked, look = cells[..., STYLE], cells[..., INKED], cells[..., LOOK]
    both, last = inked[:, :, None] * inked[:, None], row.amax(dim=1)[:, None, None]

    def unlike(values: Any, least: float = 0.01) -> Any:
        squares = values.square().sum(dim=2)
        products = values @ values.transpose(1, 2)
        return (
            (squares[:, :, None] + squares[:, None] - 2 * products).relu() / least**2 + 1
        ).log() / 4

    ink, paper = style[..., INK], style[..., PAPER]
    inks = ink, ink - ink.mean(dim=2, keepdim=True), ink / (paper + 0.2)
    of_ink = [*map(unlike, inks), *(unlike(each, 0.03) for each in style[..., SIZES].split(1, 2))]
    of_ink += [_equal(digit), _equal(digit) * unlike(look, 0.1), torch.ones_like(both)]
    down, across = ((each[:, :, None] + each[:, None] - last).abs() for each in (row, col))
    places = [
        _equal(row) + _equal(col),
        _equal(box),
        (1 - down - across).relu(),  # they are opposite each other
        (_apart(row) + _apart(col)) / last,
    ]
    grounds = [
        unlike(paper),
        unlike(style[..., RIM]),
        *(each.expand_as(both) for each in (inked[:, None], inked[:, :, None])),
    ]
    of_ink.append(_equal(digit) * (places[0] + places[1]))  # they clash
    return torch.stack([*(each * both for each in of_ink), *places, *grounds], 3)


def _example(drawing: Drawing, screen: bool, sparse: bool, rng: Rng) -> Example:
    size = drawing.content[0] * drawing.pitch
    photo = in_colour(drawing, min(1, between(rng, 9, 40) / size), size, screen, rng)
    lattice = replace(
        found_lattice(photo, rng), content=photo.content[0] * photo.pitch * between(rng, 0.85, 1.2)
    )
    if screen and rng.random() < 0.1:  # it was once made smaller, roughly
        share = rng.uniform(0.6, 0.95)
        small = cv2.resize(photo.picture, None, fx=share, fy=share)
        photo = replace(photo, picture=cv2.resize(small, photo.picture.shape[1::-1]))
    grey = cv2.cvtColor(photo.picture, cv2.COLOR_RGB2GRAY)
    lattice = replace(
        lattice, light_ink=cut.has_light_ink(cut.cell_patches(grey, lattice, 2 / 3, 24))
    )
    crops, inked = cut.digit_crops(grey, lattice), drawing.labels != BLANK
    shown = np.array(
        [
            SYMBOLS.index(each[0]) if each != BLANK else len(lattice.seen) + 1
            for each in drawing.labels
        ]
    )
    hand = np.zeros(len(crops))
    hand[inked] = Models().glyphs()(crops[inked]).handwritten
    written = np.array([label.endswith(ENTERED) for label in drawing.labels])
    return entries.features(measured(photo.picture, lattice, crops, shown, hand), sparse), written


def examples(stock: Stock, count: int, seed: int) -> Iterator[Example]:
    rng = np.random.default_rng(seed)
    for _ in range(count):
        size, sparse = one_of(rng, SIDES), rng.random() < 0.1
        hand = Hand.any(stock.hands, rng) if size <= 9 and rng.random() < 0.42 else None
        board = played_board(stock.printed, hand, size, sparse, rng)
        if np.any(board.labels != BLANK):
            yield _example(board, rng.random() < (0.15 if hand else 0.92), sparse, rng)


def _losses(
    data: Sequence[Example], by_size: dict[int, list[Example]], network: Any, rng: Rng
) -> dict[str, Any]:
    peers = by_size[len(one_of(rng, data)[1])]
    count = BATCH if len(peers[0][1]) < 100 else BATCH // 3  # large boards are slow
    cells, written = map(np.array, zip(*(one_of(rng, peers) for _ in range(count)), strict=True))
    inked = cells[:, 0, :, INKED]
    if rng.random() < 0.3:  # in other hues
        colours = STYLE.start + np.arange(INK.stop).reshape(-1, 3)
        cells[..., colours] = cells[..., colours[:, rng.permutation(3)]]
    # Real hands, and odd fonts, fool the glyph network more often than drawn ones do.
    cells[:, 0, :, HAND] += inked * (
        rng.normal(0, 1.5, (count, 1)) + rng.normal(0, 1.2, inked.shape)
    )
    odds = network(torch.from_numpy(cells))
    errors = functional.binary_cross_entropy_with_logits(
        odds, torch.tensor(written).float(), reduction="none"
    )
    return {"entry": (errors * torch.tensor(inked)).sum() / inked.sum()}


def train(
    stock: Stock, held_out: Stock, schedule: fitting.Schedule, handwriting: Path | None
) -> tuple[bytes, dict[str, Any]]:
    """The network as ONNX, and its card."""
    schedule.report("Drawing games.")
    data, rng = (
        list(examples(stock, schedule.count(BOARDS), schedule.seed)),
        np.random.default_rng(schedule.seed),
    )
    real = list(real_boards(handwriting)) if handwriting else []
    data += [_example(board, True, False, rng) for board in real * COPIES]
    by_size: dict[int, list[Example]] = {}
    for example in data:
        by_size.setdefault(len(example[1]), []).append(example)
    torch.manual_seed(schedule.seed)
    network = Network()
    fitting.fit(network, partial(_losses, data, by_size), schedule)
    model = fitting.to_onnx(
        network, data[0][0].shape, {"format": str(entries.FORMAT)}, any_size=True
    )
    right = []
    for cells, written in examples(held_out, schedule.count(TEST_BOARDS), schedule.seed + 1):
        odds = network(torch.from_numpy(cells[None]))[0].detach().numpy()
        right += list(((odds > 0) == written)[cells[0, :, INKED] > 0])
    return model, {
        "data": "synthetic games in apps and on paper"
        + ", and photos of filled Sudoku" * bool(real),
        "boards": len(data),
        "held_out_accuracy": round(float(np.mean(right)), 4),
        "accuracy_method": "whether a digit is a given or an entry, in games in held-out fonts",
    }
