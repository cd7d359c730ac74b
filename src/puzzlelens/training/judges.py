"""Fit a judge: a logistic regression with one small hidden layer beside it."""

import json

import numpy as np
import torch
from torch.nn import functional

from puzzlelens.core.geometry import Array
from puzzlelens.training.fitting import Schedule
from puzzlelens.vision.models.judges import Judge
from puzzlelens.vision.models.runtime import logit

STEPS, BATCH, RATE, HIDDEN = 1500, 4096, 0.02, 12


def fitted(evidence: Array, right: Array, schedule: Schedule, decay: float = 2e-5) -> Judge:
    torch.manual_seed(schedule.seed)
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 0.1
    rows, wanted = torch.tensor((evidence - mean) / spread), torch.tensor(right).float()
    direct, bias = (
        torch.zeros(len(mean), requires_grad=True),
        torch.tensor(float(logit(right.mean())), requires_grad=True),
    )
    inward, offsets, outward = (
        (0.3 * torch.randn(shape)).requires_grad_()
        for shape in ((len(mean), HIDDEN), (HIDDEN,), (HIDDEN,))
    )
    optimiser = torch.optim.Adam([direct, bias, inward, offsets, outward])
    for step in range(schedule.steps):
        optimiser.param_groups[0]["lr"] = schedule.rate * (1 - step / schedule.steps)
        some = torch.randint(len(rows), (BATCH,))
        odds = rows[some] @ direct + bias + torch.tanh(rows[some] @ inward + offsets) @ outward
        loss = functional.binary_cross_entropy_with_logits(odds, wanted[some])
        optimiser.zero_grad()
        (loss + decay * sum(each.square().sum() for each in (direct, inward, outward))).backward()
        optimiser.step()
    straight, hidden = direct.detach().numpy() / spread, inward.detach().numpy() / spread[:, None]
    # The constant term is a hidden unit that is always on.
    return Judge(
        straight,
        np.column_stack([hidden, np.zeros(len(mean))]),
        np.append(offsets.detach().numpy() - mean @ hidden, 20),
        np.append(outward.detach().numpy(), bias.item() - mean @ straight),
    )


def to_bytes(judge: Judge) -> bytes:
    weights = {name: values.astype(float).round(4).tolist() for name, values in vars(judge).items()}
    return json.dumps(weights).encode()
