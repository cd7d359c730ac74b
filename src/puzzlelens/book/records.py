"""What a task read, as the bytes that come back from a worker and lie in the cache."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from puzzlelens.core.blas import one_blas_thread
from puzzlelens.core.errors import cause_of
from puzzlelens.core.geometry import Array, Lattice
from puzzlelens.core.reading import Reading
from puzzlelens.puzzles.kinds import WORD_SEARCH
from puzzlelens.stream.observation import Moment, Observation
from puzzlelens.vision.engine import Scan


@dataclass
class Record:
    observations: list[Observation]
    error: str = ""
    checksum: int | None = None  # of a photo


@one_blas_thread()
def recorded(read: Callable[[], Iterable[Observation]], checksum: int | None = None) -> bytes:
    """What was read before an error is kept, and one bad file does not stop the run."""
    stored, error = [], ""
    try:
        for each in read():
            scan, chances = each.scan, {at: each.reading.rivals(at) for at in each.reading.doubts}
            reading = replace(scan.reading, chances=chances)
            facts = scan.lattice, scan.confidence, scan.merit, scan.final, scan.printed_page
            stored.append(((reading, *facts), each.side, each.moment, each.longer_side, each.size))
    except Exception as caught:
        error = cause_of(caught)
    return msgspec.msgpack.encode((stored, error, checksum), enc_hook=_encoded)


def failure(error: str) -> bytes:
    return msgspec.msgpack.encode(([], error, None))


def record_of(data: bytes) -> Record:
    stored, error, checksum = _DECODER.decode(data)
    observations = [Observation(Scan(WORD_SEARCH, *each[0]), *each[1:]) for each in stored]
    return Record(observations, error, checksum)


def _encoded(value: Any) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return value.dtype.str, value.shape, value.tobytes()


def _array(_type: type, parts: Any) -> Array:
    return np.frombuffer(parts[2], parts[0]).reshape(parts[1])


_Scan = tuple[Reading, Lattice, np.ndarray, float, bool, int | None]  # all but its kind
_Observation = tuple[_Scan, int, Moment | None, int, tuple[int, int] | None]
_DECODER = msgspec.msgpack.Decoder(tuple[list[_Observation], str, int | None], dec_hook=_array)
