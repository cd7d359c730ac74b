"""Train the symbol network, on the cells of synthetic boards."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from puzzlelens.core.alphabet import ARROWS, ASKED, EMPTY, SHAPES
from puzzlelens.core.geometry import POSES, Array, posed
from puzzlelens.core.sorts import Sort
from puzzlelens.synth.boards import PLACEHOLDER, gap_board
from puzzlelens.synth.clutter import Rng, between, one_of
from puzzlelens.synth.drawing import any_camera
from puzzlelens.training import fitting, quantise
from puzzlelens.training.crops import IGNORED, missed, photographed
from puzzlelens.training.fitting import layer
from puzzlelens.training.stock import Stock
from puzzlelens.vision import cut
from puzzlelens.vision.models import symbols
from puzzlelens.vision.models.symbols import HEADS, SIDE, Role

BOARDS, TEST_BOARDS, STEPS, RATE = 6000, 300, 6000, 2e-3
BATCH_BOARDS, BATCH_CELLS = 12, 12  # boards in a batch, and cells of each
_ROLES = {ASKED: Role.ASKED, EMPTY: Role.EMPTY, PLACEHOLDER: Role.PLACEHOLDER}
_ARROWS = [SHAPES.index(arrow) for arrow in ARROWS]


@dataclass(frozen=True, eq=False)
class Board:
    crops: Array  # (n, SIDE, SIDE, 3)
    targets: Array  # (n, 4): role, shape, and numbers that stand for the form and the whole look
    cells: int  # the first so many crops; the rest are options


def examples(stock: Stock, count: int, seed: int) -> list[Board]:
    rng = np.random.default_rng(seed)
    return [_any_board(stock, rng) for _ in range(count)]


def _any_board(stock: Stock, rng: Rng) -> Board:
    drawing, drawn = gap_board(stock.fonts, one_of(rng, stock.printed), rng.uniform(44, 60), rng)
    size = drawing.content[0] * drawing.pitch
    detail = min(between(rng, 10, 45), size)
    camera = any_camera(rng, detail / size, 0.55 * detail, 0.75, 0.2)
    photo, hidden = photographed(drawing, replace(camera, noise=min(camera.noise, 6)), rng)
    photo = missed(photo, photo.pitch * rng.uniform(0.005, 0.035), rng)
    # The finder's idea of size is steady across a board, and less so along the answer bar.
    errors = rng.normal(0, 0.17) + rng.normal(0, 0.1, len(hidden)) * (photo.sorts == Sort.OPTION)
    spans = cut.symbol_span(photo.content * np.exp(errors)) * photo.pitches
    crops = cut.symbol_crops(photo.picture, *photo.frames(spans), SIDE)
    targets = []
    for label, covered in zip(photo.labels, hidden, strict=True):
        role, shape = _ROLES.get(label.split()[0], Role.SYMBOL), IGNORED
        form = look = label.encode()
        if role == Role.SYMBOL:
            symbol = drawn[int(label)]
            shape, form = SHAPES.index(symbol.shape), symbol.form.encode()
            look = symbol.picture[::3, ::3].tobytes() + str(symbol.size).encode()
            look += label.encode()  # its tile may be all that sets it apart
        target = role, shape, zlib.crc32(form), zlib.crc32(look)
        targets.append((Role.COVERED, IGNORED, 0, 0) if covered else target)
    return Board(crops, np.array(targets, np.int64), int(np.sum(photo.sorts != Sort.OPTION)))


def _network() -> Any:
    return nn.Sequential(
        layer(6, 32, 4, 2),
        layer(32, 48, stride=2),
        layer(48, 64),
        layer(64, 96, stride=2),
        nn.Conv2d(96, 224, 4, bias=False),
        nn.BatchNorm2d(224),
        nn.ReLU(),
        layer(224, 224, 1),
        nn.Conv2d(224, sum(HEADS), 1),
        nn.Flatten(),
    )


def _some_cells(board: Board, rng: Rng) -> tuple[Array, Array, int]:
    """Mostly symbols, all in one pose and one change of colours."""
    weights = np.array([0.3, 1, 4, 1.5, 0.5])[board.targets[:, 0]]
    count = min(BATCH_CELLS, len(weights))
    chosen = rng.choice(len(weights), count, replace=False, p=weights / weights.sum())
    pose = int(rng.integers(POSES)) if rng.random() < 0.6 else 0
    crops, targets = posed(board.crops[chosen], pose, axes=(1, 2)), board.targets[chosen]
    if pose:
        targets[np.isin(targets[:, 1], _ARROWS), 1] = IGNORED
    crops = crops[..., rng.permutation(3)]
    return 255 - crops if rng.random() < 0.15 else crops, targets, pose


def _pair_loss(vectors: Any, same: Any, differing: Sequence[Any]) -> Any:
    """Alike pairs weigh as much as each sort of unlike ones, so the odds carry no prior."""
    units = functional.normalize(vectors)
    odds = symbols.log_odds(units, units)
    parts = [functional.softplus(-odds[same]), *(functional.softplus(odds[d]) for d in differing)]
    return sum(part.sum() / (len(part) + 1) for part in parts)


def _losses(data: Sequence[Board], network: Any, rng: Rng) -> dict[str, Any]:
    crops, targets, poses = zip(
        *(_some_cells(one_of(rng, data), rng) for _ in range(BATCH_BOARDS)), strict=True
    )
    counts = torch.tensor([len(each) for each in crops])
    board, pose = (
        torch.tensor(each).repeat_interleave(counts) for each in (range(BATCH_BOARDS), poses)
    )
    role, shape, form, look = torch.from_numpy(np.concatenate(targets)).T
    heads = network(fitting.tensor(symbols.features(np.concatenate(crops)))).split(HEADS, dim=1)
    seen = role != Role.COVERED
    pairs = (seen[:, None] & seen).triu(1)
    together, same_form, same_look = (each[:, None] == each for each in (board, form, look))
    marked = role != Role.EMPTY
    here, strangers = pairs & together & marked[:, None] & marked, pairs & ~same_form
    entropy = partial(functional.cross_entropy, reduction="sum", label_smoothing=0.002)
    return {
        "role": 2 * entropy(heads[0], role) / len(role),
        "pose": 2 * entropy(heads[1], pose.where(role == Role.ASKED, IGNORED)) / len(role),
        "shape": 1.5 * entropy(heads[2], shape) / len(role),
        "form": 0.4 * _pair_loss(heads[3], here & same_form, [here & ~same_form, strangers]),
        "look": _pair_loss(heads[4], pairs & together & same_look, [here & ~same_look, strangers]),
    }


def train(
    stock: Stock, held_out: Stock, schedule: fitting.Schedule, start: bytes
) -> tuple[bytes, dict[str, Any]]:
    """The network as ONNX, and its card."""
    schedule.report("Drawing boards.")
    data = examples(stock, schedule.count(BOARDS), schedule.seed)
    torch.manual_seed(schedule.seed)
    network = _network()
    sample = symbols.features(np.concatenate([board.crops for board in data[:40]]))
    fitting.resume(network, start, sample)
    fitting.fit(network, partial(_losses, data), schedule)
    model = fitting.to_onnx(network, (6, SIDE, SIDE), {"format": str(symbols.FORMAT)})
    model = quantise.quantised(model, sample)
    see, right = symbols.SymbolNetwork(model), []
    for board in examples(held_out, schedule.count(TEST_BOARDS), schedule.seed + 1):
        shown = board.targets[:, 0] == Role.SYMBOL
        looks, truth = see(board.crops[shown]).looks, board.targets[shown, 3]
        agreed = (symbols.log_odds(looks, looks) > 0) == (truth[:, None] == truth)
        right += agreed[np.triu_indices(len(truth), 1)].tolist()
    return model, {
        "data": "synthetic Gap boards of plain shapes, patterns, icon fonts and emoji, damaged",
        "boards": len(data),
        "held_out_accuracy": round(float(np.mean(right)), 4),
        "accuracy_method": "whether two symbols of a board are alike, with held-out icon sets",
    }
