"""Run an ONNX network on one thread, offline."""

from __future__ import annotations

from typing import Any

import numpy as np

from puzzlelens.core import machine
from puzzlelens.core.errors import InputError
from puzzlelens.core.geometry import Array

LEAST_CHANCE = 1e-4
BATCH = 32  # crops: few enough to stay in the processor's cache


class Runtime:
    def __init__(self, onnx: bytes, name: str, formats: tuple[int, ...]) -> None:
        onnxruntime = machine.onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # pages are the unit of parallel work
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = False  # or each network keeps the most that it ever needed
        try:
            self._session: Any = onnxruntime.InferenceSession(
                onnx, options, ["CPUExecutionProvider"]
            )
        except Exception:  # onnxruntime's errors share no base class
            raise InputError(f"The {name} model is damaged; train it again.") from None
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        if self.metadata.get("format") not in map(str, formats):
            raise InputError(f"The {name} model is from a newer puzzlelens, or not ours; upgrade.")
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: Array) -> Array:
        """`batch` is (n, channels, height, width)."""
        batch = np.ascontiguousarray(batch, np.float32)
        if not len(batch):
            return self(np.zeros((1, *batch.shape[1:])))[:0]
        parts = (batch[start : start + BATCH] for start in range(0, len(batch), BATCH))
        return np.concatenate([self._session.run(None, {self._input: part})[0] for part in parts])


def softmax(logits: Array, axis: int = 1) -> Array:
    weights = np.exp(logits - logits.max(axis=axis, keepdims=True))
    return np.asarray(weights / weights.sum(axis=axis, keepdims=True))


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def logit(chances: Array) -> Array:
    """Log odds, short of certainty."""
    return np.asarray(np.log((chances + LEAST_CHANCE) / (1 - chances + LEAST_CHANCE)))


def normalised(weights: Array) -> Array:
    return np.asarray(weights / (weights.sum(axis=-1, keepdims=True) + 1e-30))
