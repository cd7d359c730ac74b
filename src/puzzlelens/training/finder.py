"""Train the finder network."""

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
from puzzlelens.synth.clutter import Rng, between, one_of
from puzzlelens.training import fitting, quantise
from puzzlelens.training.finder_data import SIDE, Example, examples
from puzzlelens.training.fitting import layer
from puzzlelens.training.stock import Stock
from puzzlelens.vision.models import finder

SCENES, TEST_SCENES, STEPS, BATCH, RATE = 9000, 240, 4500, 12, 2e-3


class Network(nn.Module):  # type: ignore[misc]
    """A small U-Net. The coarse levels see whole boards, and the finest places the centres."""

    def __init__(self) -> None:
        super().__init__()
        first = nn.Sequential(nn.Conv2d(3, 32, 6, 4, 1, bias=False), nn.BatchNorm2d(32), nn.ReLU())
        self.down = nn.ModuleList(
            [
                nn.Sequential(first, layer(32, 32)),
                nn.Sequential(layer(32, 48, stride=2), layer(48, 48)),
                nn.Sequential(layer(48, 64, stride=2), layer(64, 64)),
                nn.Sequential(layer(64, 64, stride=2), layer(64, 64), layer(64, 64)),
            ]
        )
        self.up = nn.ModuleList([layer(64, 48), layer(48, 32), layer(32, 16)])
        self.fine, self.coarse = (nn.Conv2d(width, finder.CHANNELS, 1) for width in (16, 32))

    def forward(self, flow: Any) -> Any:
        levels = [flow := stage(flow) for stage in self.down]
        rising = [
            flow := stage(_doubled(flow) + level)
            for stage, level in zip(self.up, levels[-2::-1], strict=True)
        ]
        return self.fine(rising[-1]) + _doubled(self.coarse(rising[-2]))


def _doubled(maps: Any) -> Any:
    return functional.interpolate(maps, scale_factor=2.0)


def _varied(example: Example, rng: Rng) -> tuple[Array, ...]:
    """Inputs and targets, flipped and turned, in other light."""
    grey = example.picture
    if rng.random() < 0.5:
        curve = 255 * np.linspace(0, 1, 256) ** between(rng, 0.6, 1.6)
        grey = cv2.LUT(grey, curve.round().astype(np.uint8))
    layers = finder.features(grey, (SIDE, SIDE), example.corner)
    maps = [layers, example.sorts[None], example.measures.astype(np.float32), example.harms]
    for axis in (1, 2):
        if rng.random() < (0.2, 0.35)[axis - 1]:
            maps = [np.flip(each, axis) for each in maps]
            maps[2][2 - axis] *= -1
    if rng.random() < 0.2:
        maps = [each.transpose(0, 2, 1) for each in maps]
        maps[2] = maps[2][[1, 0, 2, 3, 4]]
    return tuple(maps)


def _losses(data: Sequence[Example], network: Any, rng: Rng) -> dict[str, Any]:
    batch = zip(*(_varied(one_of(rng, data), rng) for _ in range(BATCH)), strict=True)
    layers, sorts, measures, harms = (torch.from_numpy(np.array(each)) for each in batch)
    maps = network(layers.contiguous(memory_format=torch.channels_last)).contiguous()
    sorts, nearness = sorts[:, 0].long(), measures[:, 2]
    on_cell = (sorts > 0).float()
    has_centre = 1 - on_cell * (measures[:, 3] < np.log(finder.LEAST_PITCH / finder.USUAL_PITCH))

    def mean(errors: Any, weights: Any) -> Any:
        return (errors * weights).sum() / (weights.sum() + 1)

    entropy = functional.binary_cross_entropy_with_logits
    offsets = (maps[:, finder.OFFSET] - measures[:, :2]).abs().sum(dim=1)
    return {
        "centre": 8 * mean(entropy(maps[:, finder.CENTRE], nearness, reduction="none"), has_centre),
        "offset": mean(offsets / measures[:, 3].exp().clamp(min=1), nearness**2 * has_centre),
        "pitch": 1.5 * mean((maps[:, finder.PITCH] - measures[:, 3]).abs(), on_cell),
        "content": mean((maps[:, finder.CONTENT] - measures[:, 4]).abs(), on_cell),
        "sort": 1.5 * functional.cross_entropy(maps[:, finder.SORTS], sorts),
        "harm": 12 * entropy(maps[:, finder.HARMS], harms / 255),
    }


def train(
    stock: Stock, held_out: Stock, schedule: fitting.Schedule, start: bytes, ruled: float
) -> tuple[bytes, dict[str, Any]]:
    """The network as ONNX, and its card."""
    schedule.report("Drawing scenes.")
    data = list(examples(stock, schedule.count(SCENES), schedule.seed, ruled))
    torch.manual_seed(schedule.seed)
    network = Network()
    sample = [finder.features(each.picture, (SIDE, SIDE), each.corner) for each in data[:96]]
    fitting.resume(network, start, np.array(sample))
    fitting.fit(network, partial(_losses, data), schedule)
    model = fitting.to_onnx(network, (3, SIDE, SIDE), {"format": str(finder.FORMAT)}, any_size=True)
    right = []
    with torch.no_grad():
        for example in examples(held_out, schedule.count(TEST_SCENES), schedule.seed + 1, ruled):
            layers = finder.features(example.picture, (SIDE, SIDE), example.corner)
            sorts = network(fitting.tensor(layers[None]))[0, finder.SORTS].argmax(dim=0).numpy()
            right.append(np.mean(sorts == example.sorts))
    return quantise.quantised(model, np.array(sample), heads=2), {
        "data": "synthetic pages and screens, photographed and damaged",
        "scenes": len(data),
        "held_out_accuracy": round(float(np.mean(right)), 4),
        "accuracy_method": "the sort of each place in scenes of held-out fonts and icon sets",
    }
