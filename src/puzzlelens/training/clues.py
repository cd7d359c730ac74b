"""Train the clue network."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from puzzlelens.core.geometry import Array
from puzzlelens.synth.clutter import Rng, between
from puzzlelens.training import fitting
from puzzlelens.training.fitting import layer
from puzzlelens.training.rule_data import examples
from puzzlelens.training.rules import BOARDS, TEST_BOARDS
from puzzlelens.training.stock import Stock
from puzzlelens.vision.cut.rules import CLUE_HEIGHT, CLUE_WIDTH
from puzzlelens.vision.models import rules

STEPS, BATCH, RATE = 17000, 48, 4e-3
WIDE = 96
LEAST_BOARDS = 20  # since only about half of them have clues


class Network(nn.Module):  # type: ignore[misc]
    """Gives a character, or none, for every other column."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            layer(1, 24, 5, 2), layer(24, 32), nn.MaxPool2d((2, 1)), layer(32, 48), layer(48, 64)
        )
        self.along = nn.Sequential(
            nn.Conv1d(64, WIDE, 5, padding=2, bias=False),
            nn.BatchNorm1d(WIDE),
            nn.ReLU(),
            nn.Conv1d(WIDE, WIDE, 5, padding=4, dilation=2, bias=False),
            nn.BatchNorm1d(WIDE),
            nn.ReLU(),
        )
        self.far, self.out = nn.Conv1d(WIDE, WIDE, 1), nn.Conv1d(WIDE, len(rules.CHARACTERS), 1)
        # A clue may stand at any height, but what is low in a cell is rather a note.
        self.height = nn.Parameter(torch.zeros(1, 64, CLUE_HEIGHT // 4, 1))

    def forward(self, crops: Any) -> Any:
        flow = self.along((self.shapes(crops) * (1 + self.height)).amax(dim=2))
        return self.out(torch.relu(flow + self.far(flow.amax(dim=2, keepdim=True))))


def _gathered(stock: Stock, count: int, seed: int) -> tuple[Array, list[str]]:
    boards = examples(stock, max(count, LEAST_BOARDS), seed)
    crops, clues = zip(
        *(p for b in boards for p in zip(b.crops, b.clues, strict=True)), strict=True
    )
    return np.array(crops), list(clues)


def _varied(crop: Array, rng: Rng) -> Array:
    wide, tall = (zoom := between(rng, 0.9, 1.1)) * between(rng, 0.93, 1.07), zoom
    x, y = rng.normal(0, 0.8, 2) + 6 * (1 - zoom)
    change = np.array([(min(wide, 1.04), rng.normal(0, 0.03), x), (0, tall, y)])
    crop = cv2.warpAffine(crop, change, crop.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    return 255 - crop if rng.random() < 0.1 else crop


def _losses(crops: Array, clues: Sequence[str], network: Any, rng: Rng) -> dict[str, Any]:
    chosen = rng.integers(len(clues), size=BATCH)
    layers = rules.clue_features(np.array([_varied(crops[at], rng) for at in chosen]))
    layers *= rng.uniform(0.5, 1.3, (BATCH, 1, 1, 1)).astype(np.float32)
    columns = network(fitting.tensor(layers)).log_softmax(dim=1).permute(2, 0, 1)
    wanted = torch.tensor([rules.CHARACTERS.index(char) for at in chosen for char in clues[at]])
    lengths = [len(clues[at]) for at in chosen]
    total = functional.ctc_loss(columns, wanted, [len(columns)] * BATCH, lengths, reduction="sum")
    return {"text": total / BATCH}


def train(
    stock: Stock, held_out: Stock, schedule: fitting.Schedule
) -> tuple[bytes, dict[str, Any]]:
    """The network as ONNX, and its card."""
    schedule.report("Drawing boards.")
    crops, clues = _gathered(stock, schedule.count(BOARDS), schedule.seed)
    torch.manual_seed(schedule.seed)
    network = Network()
    fitting.fit(network, partial(_losses, crops, clues), schedule)
    model = fitting.to_onnx(network, (1, CLUE_HEIGHT, CLUE_WIDTH), {"format": str(rules.FORMAT)})
    tests, truth = _gathered(held_out, schedule.count(TEST_BOARDS), schedule.seed + 1)
    read = [next(iter(texts)) for texts in rules.ClueNetwork(model)(tests)]
    return model, {
        "data": "the clues of synthetic killers and KenKen, on screens and photographed",
        "clues": len(clues),
        "held_out_accuracy": round(float(np.mean(np.array(read) == truth)), 4),
        "accuracy_method": "clues in held-out fonts that are read exactly",
    }
