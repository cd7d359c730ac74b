"""The entry network: the measures of a Sudoku's cells -> which digits a player has added."""

import numpy as np

from puzzlelens.core.geometry import Array
from puzzlelens.vision.models.runtime import Runtime

FORMAT = 1


def features(measures: Array, sparse: bool) -> Array:
    """(1, cells, columns). A `sparse` board has rules that can do without givens."""
    return np.insert(measures, 0, sparse, axis=1)[None].astype(np.float32)


class EntryNetwork:
    def __init__(self, onnx: bytes) -> None:
        self._run = Runtime(onnx, "entry", (FORMAT,))

    def __call__(self, measures: Array, sparse: bool) -> Array:
        """Each cell's log odds of holding an entry, if it holds a digit."""
        return np.asarray(self._run(features(measures, sparse)[None])[0])
