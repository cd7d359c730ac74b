"""Networks in whole numbers, which run twice as fast, and the way back to train them further."""

from __future__ import annotations

import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnx

from puzzlelens.core import machine
from puzzlelens.core.geometry import Array


def quantised(stored: bytes, sample: Array, heads: int = 1) -> bytes:
    """`sample` is a batch of usual inputs. The last `heads` convolutions keep their fractions."""
    machine.onnxruntime()
    from onnxruntime import quantization

    model = onnx.load_from_string(stored)
    names = [node.name for node in model.graph.node]
    first_head = [node.name for node in model.graph.node if node.op_type == "Conv"][-heads]
    batches = ({"pictures": part.astype(np.float32)} for part in np.array_split(sample, 8))
    with tempfile.TemporaryDirectory() as folder:
        quantization.quantize_static(
            model,
            path := Path(folder, "network.onnx"),
            SimpleNamespace(get_next=lambda: next(batches, None)),
            per_channel=True,
            reduce_range=True,  # sums of full bytes overflow on processors without VNNI
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_exclude=names[names.index(first_head) :],
        )
        return path.read_bytes()


def convolutions(model: Any) -> list[tuple[Any, Array, Array]]:
    """Each one's node, weights and biases, in fractions however they were stored."""
    values = {each.name: onnx.numpy_helper.to_array(each) for each in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in values:
            whole, scales = values[node.input[0]], values[node.input[1]]
            values[node.output[0]] = (whole.T * scales).T.astype(np.float32)
    nodes = [node for node in model.graph.node if node.op_type == "Conv"]
    return [(node, values[node.input[1]], values[node.input[2]]) for node in nodes]
