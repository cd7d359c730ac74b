"""Train the glyph network onwards from a stored one: at length on fonts, or briefly on examples."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import nn

from puzzlelens.core.alphabet import BLANK, GLYPHS, JUNK, capitals, shape_and_accent
from puzzlelens.core.geometry import POSES, Array, posed
from puzzlelens.core.languages import look_alike
from puzzlelens.synth.clutter import Rng
from puzzlelens.training import fitting, quantise
from puzzlelens.training.crops import IGNORED
from puzzlelens.training.fitting import Schedule
from puzzlelens.training.glyph_data import Examples, examples, real_handwriting
from puzzlelens.training.stock import Stock
from puzzlelens.vision import cut
from puzzlelens.vision.models.glyphs import Labels

KEPT = 0.15  # share of the previous weights, which brings back some of what training forgot
PAGES, TEST_PAGES, STEPS, BATCH, RATE = 5000, 300, 4500, 256, 1.5e-3
REAL_COPIES = 7  # of each photo of handwriting, each photographed anew
REPLAY_PAGES, TUNING_STEPS, TUNING_RATE = 120, 150, 2e-4
POSED_EACH = 5  # crops of a batch in each pose, to teach which way is up
LOSS_WEIGHTS = {"glyph": 1, "accent": 1, "pose": 0.5, "hand": 2}
_NO_POSE = [GLYPHS.index(BLANK), GLYPHS.index(JUNK)]


def from_onnx(data: bytes) -> Any:
    """The stored convolutions, with an output for each of today's labels."""
    model, layers = onnx.load_from_string(data), []
    for node, weight, bias in quantise.convolutions(model):
        stride, pad = (
            next(a.ints[0] for a in node.attribute if a.name == n) for n in ("strides", "pads")
        )
        layer = nn.Conv2d(weight.shape[1], len(weight), weight.shape[2], stride, pad)
        layer.load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})
        layers += [layer, nn.ReLU(inplace=True)]
    labels = Labels.from_metadata({each.key: each.value for each in model.metadata_props})
    starts = np.cumsum((0, *Labels().heads))
    places = [
        start + place
        for start, head in zip(starts, labels.places(), strict=False)
        for place in head
    ]
    last = nn.Conv2d(layers[-2].in_channels, starts[-1], 1)
    with torch.no_grad():
        last.weight[:], last.bias[:] = layers[-2].weight.mean(dim=0), layers[-2].bias.mean()
        for row, place in reversed(list(enumerate(places))):
            last.weight[place], last.bias[place] = layers[-2].weight[row], layers[-2].bias[row]
    layers[0].requires_grad_(False)  # edges are edges, and this layer costs the most to train
    return nn.Sequential(*layers[:-2], last, nn.Flatten())


def _normalised(network: Any, crops: Array) -> Any:
    """The same function, with batch normalisation put back, as a long run needs."""
    layers, flow = [], torch.from_numpy(crops)[:, None]
    with torch.no_grad():
        for layer in network[:-2]:
            flow = layer(flow)
            layers.append(layer)
            if isinstance(layer, nn.Conv2d) and layer.weight.requires_grad:
                norm = nn.BatchNorm2d(layer.out_channels)
                norm.weight[:], norm.bias[:] = flow.std(dim=(0, 2, 3)), flow.mean(dim=(0, 2, 3))
                layer.weight *= (
                    1.5 / (layer.weight.flatten(1).norm(dim=1) + 1e-6)[:, None, None, None]
                )
                layer.bias = None
                layers.append(norm)
    return nn.Sequential(*layers, *network[-2:])


def _losses(data: Examples, network: Any, rng: Rng) -> dict[str, Any]:
    chosen = rng.integers(len(data.pictures), size=BATCH)
    crops = cut.from_bytes(data.pictures[chosen])
    crops *= rng.uniform(0.8, 1.2, (BATCH, 1, 1)).astype(np.float32)
    crops += rng.normal(0, 0.03, (BATCH, 1, 1)).astype(np.float32)
    glyph, accent, hand = data.targets[chosen].astype(np.int64).T.copy()
    # Only as many upright crops teach the pose as there are of each other, so none is favoured.
    poses = np.full(BATCH, IGNORED)
    for pose in range(POSES):
        part = slice(pose * POSED_EACH, (pose + 1) * POSED_EACH)
        poses[part] = np.where(np.isin(glyph[part], _NO_POSE), IGNORED, pose)
        if pose:
            crops[part] = posed(crops[part], pose, axes=(1, 2)).copy()
            glyph[part] = accent[part] = hand[part] = IGNORED
    heads = network(fitting.tensor(crops[:, None])).split(Labels().heads, dim=1)
    entropy = partial(nn.functional.cross_entropy, reduction="sum", label_smoothing=0.002)
    targets = map(torch.from_numpy, (glyph, accent, poses, hand))
    return {
        name: weight * entropy(head, target) / BATCH
        for (name, weight), head, target in zip(LOSS_WEIGHTS.items(), heads, targets, strict=True)
    }


def to_onnx(network: Any) -> bytes:
    return fitting.to_onnx(network, (1, cut.GLYPH_SIDE, cut.GLYPH_SIDE), Labels().to_metadata())


def train(
    stock: Stock, held_out: Stock, schedule: Schedule, start: bytes, handwriting: Path | None = None
) -> tuple[bytes, dict[str, Any]]:
    """The network as ONNX, and its card."""
    pages = schedule.count(PAGES)
    schedule.report(f"Cutting {pages} synthetic pages in {len(stock.fonts)} fonts.")
    data, source = examples(stock, pages, schedule.seed), "synthetic letter grids and Sudoku"
    if handwriting:
        data = Examples.joined(
            [data, real_handwriting(handwriting, schedule.count(REAL_COPIES), schedule.seed)]
        )
        source += ", and photos of filled Sudoku from Alex Kubiesa's sudoku-scanner (MIT)"
    torch.manual_seed(schedule.seed)
    sample = data.pictures[:: 1 + len(data.pictures) // 2000]
    network = _normalised(from_onnx(start), cut.from_bytes(sample))
    fitting.fit(network, partial(_losses, data), schedule)
    network = from_onnx(to_onnx(network))
    for new, old in zip(network.parameters(), from_onnx(start).parameters(), strict=True):
        new.data.lerp_(old.data, KEPT)
    test = examples(held_out, schedule.count(TEST_PAGES), schedule.seed + 1)
    right = _folded(test.targets[:, 0]) == predict(network, test.pictures)
    return quantise.quantised(to_onnx(network), cut.from_bytes(sample)[:, None]), {
        "data": f"{source}; trained onwards from the previous network, and blended with it",
        "pages": pages,
        "crops": len(data.pictures),
        "held_out_crops": len(right),
        "held_out_accuracy": round(float(right.mean()), 4),
        "accuracy_method": "the network alone, ignoring case and accents, illegible crops included",
    }


def tuned(start: bytes, pictures: Array, labels: Sequence[str], replay: Examples, seed: int) -> Any:
    """The network tuned to a user's crops, among synthetic ones that keep it from forgetting."""
    torch.manual_seed(seed)
    network = from_onnx(start)
    scores = _scores(network, pictures)

    def score(row: Array, label: str) -> float:
        known = shape_and_accent(label)
        return float(row[GLYPHS.index(known[0])]) if known else -np.inf

    # A label's folder does not tell capitals from small letters, so the network's view decides.
    cased = [
        max((label, label.lower()), key=partial(score, row))
        for label, row in zip(labels, scores, strict=True)
    ]
    own = Examples.labelled(pictures, cased)
    # What the network gets wrong is the lesson, and may be a few crops among thousands.
    wrong = _folded(scores.argmax(axis=1)) != _folded(own.targets[:, 0])
    lesson = Examples(own.pictures[wrong], own.targets[wrong])
    parts = [replay, *[own] * max(1, len(replay.pictures) // (3 * len(pictures)))]
    parts += [lesson] * max(1, len(replay.pictures) // max(15 * wrong.sum(), 1)) * bool(wrong.any())
    schedule = Schedule(TUNING_STEPS, TUNING_RATE, seed, lambda _: None)
    fitting.fit(network, partial(_losses, Examples.joined(parts)), schedule)
    return network


def fold(label: str) -> str:
    """Without case, accent or script: what a label shares with the network's word for it."""
    shape, _ = shape_and_accent(label) or (label, "")
    return look_alike(capitals(shape)) if len(shape) == 1 else shape


def _folded(glyphs: Array) -> Array:
    return np.array([fold(label) for label in GLYPHS])[glyphs]


def _scores(network: Any, pictures: Array) -> Array:
    parts = np.array_split(cut.from_bytes(pictures)[:, None], 1 + len(pictures) // 1024)
    with torch.no_grad():
        return np.concatenate([network(torch.from_numpy(part)).numpy() for part in parts])[
            :, : len(GLYPHS)
        ]


def predict(network: Any, pictures: Array) -> Array:
    """The folded label of each stored crop."""
    return _folded(_scores(network, pictures).argmax(axis=1))
