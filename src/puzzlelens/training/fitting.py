"""What the networks' training shares: layers, the loop with its checkpoints, and export."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import nn

from puzzlelens.core.files import write_whole
from puzzlelens.core.geometry import Array
from puzzlelens.synth.fonts import Font
from puzzlelens.training import quantise
from puzzlelens.training.stock import Stock

REPORTS = 40  # in one run, each with a checkpoint
WARM_UP = 0.03  # share of the steps
Losses = Callable[[Any, np.random.Generator], dict[str, Any]]  # of one batch, by name


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float
    seed: int
    report: Callable[[str], None]
    checkpoint: Path | None = None  # a run that was stopped goes on from this file
    data_share: float = 1

    def count(self, usual: int) -> int:
        """Of scenes, boards or pages to draw."""
        return max(3, round(self.data_share * usual))


Trainer = Callable[[Stock, Stock, Schedule], tuple[bytes, dict[str, Any]]]


def carded(
    train: Trainer, fonts: Sequence[Font], schedule: Schedule
) -> tuple[bytes, dict[str, Any]]:
    """Train with some families held out, and say so on the card."""
    stock, held_out = Stock.split(fonts)
    model, card = train(stock, held_out, schedule)
    families = {"trained_families": stock.families, "held_out_families": held_out.families}
    return model, {**card, "seed": schedule.seed, "steps": schedule.steps, **families}


def layer(before: int, after: int, kernel: int = 3, stride: int = 1) -> Any:
    convolution = nn.Conv2d(before, after, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def tensor(batch: Array) -> Any:
    return torch.from_numpy(batch).contiguous(memory_format=torch.channels_last)


def resume(network: Any, stored: bytes, sample: Array) -> None:
    """Give the network a stored one's function, with its batch normalisation unfolded again."""
    values = quantise.convolutions(onnx.load_from_string(stored))
    layers = [each for each in network.modules() if isinstance(each, nn.Conv2d | nn.BatchNorm2d)]
    convolutions = [at for at, each in enumerate(layers) if isinstance(each, nn.Conv2d)]

    def unfold(convolution: Any, norm: Any, inputs: tuple[Any]) -> None:
        mean, spread = inputs[0].mean(dim=(0, 2, 3)), inputs[0].std(dim=(0, 2, 3))
        norm.weight[:], norm.bias[:] = spread, norm.bias + mean
        # Normalised weights may have any length, and this one suits the learning rate.
        convolution.weight *= 1.5 / (
            convolution.weight.norm(p=2, dim=(1, 2, 3), keepdim=True) + 1e-6
        )

    hooks = []
    with torch.no_grad():
        for at in convolutions:
            # Branches may be stored in any order, but layers of one shape follow each other.
            shapes = [weight.shape for _, weight, _ in values]
            _, weight, bias = values.pop(shapes.index(tuple(layers[at].weight.shape)))
            folded = layers[at].bias is None
            layers[at].weight[:] = torch.tensor(weight)
            layers[at + folded].bias[:] = torch.tensor(bias)
            if folded:
                hooks.append(layers[at + 1].register_forward_pre_hook(partial(unfold, layers[at])))
        network.train()(tensor(sample))
    for hook in hooks:
        hook.remove()


def fit(network: Any, losses: Losses, schedule: Schedule) -> None:
    steps, first = schedule.steps, 0
    torch.set_flush_denormal(True)  # weights that decay to almost nothing are very slow
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    if schedule.checkpoint and schedule.checkpoint.is_file():
        first, weights, moments = torch.load(schedule.checkpoint, weights_only=True)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    recent: list[list[float]] = []
    for step in range(first, steps):
        share = min((step + 1) / (WARM_UP * steps + 1), 1, 1.7 * (1 - step / steps))
        for group in optimiser.param_groups:
            group["lr"] = schedule.rate * share
        parts = losses(network, np.random.default_rng([schedule.seed, step]))
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5, foreach=True)
        optimiser.step()
        recent.append([part.item() for part in parts.values()])
        if len(recent) * REPORTS >= steps:
            means = zip(parts, np.mean(recent, axis=0), strict=True)
            schedule.report(
                f"step {step + 1} of {steps}: " + ", ".join(f"{n} {m:.3f}" for n, m in means)
            )
            recent.clear()
            if schedule.checkpoint:
                data = io.BytesIO()
                torch.save((step + 1, network.state_dict(), optimiser.state_dict()), data)
                write_whole(schedule.checkpoint, data.getvalue())
    torch.set_flush_denormal(False)
    network.eval()


def to_onnx(
    network: Any, shape: tuple[int, ...], metadata: dict[str, str], any_size: bool = False
) -> bytes:
    """`shape` is that of one input. Batch normalisation is folded into the convolutions."""
    data, axes = io.BytesIO(), {0: "n"} | ({2: "height", 3: "width"} if any_size else {})
    with warnings.catch_warnings(action="ignore"):  # the newer exporter needs another package
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, *shape),),
            data,
            input_names=["pictures"],
            dynamic_axes={"pictures": axes},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(data.getvalue())
    for node in model.graph.node:
        node.doc_string = ""  # it holds paths of the machine that trained it
    onnx.helper.set_model_props(model, metadata)
    return bytes(model.SerializeToString())
