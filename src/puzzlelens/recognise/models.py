"""Which trained models to read with: the shipped ones, or a user's own."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

from puzzlelens.errors import InputError
from puzzlelens.recognise import measures, network, svm, template
from puzzlelens.recognise.identity import ShapeReader

SHIPPED = Path(__file__).parent / "weights"
GLYPH_FILE, SHAPE_FILE = "glyphs.onnx", "shapes.npz"
READERS = ("svm", "template", "geometry")


@dataclass(frozen=True)
class Models:
    """Each is loaded on first use. A folder need hold only the model that was retrained."""

    folder: Path | None = None
    reader: str = "svm"

    def __post_init__(self) -> None:
        if self.reader not in READERS:
            raise InputError(
                f"There is no reader {self.reader!r}; use one of {', '.join(READERS)}."
            )
        if self.folder and not any(
            (self.folder / name).is_file() for name in (GLYPH_FILE, SHAPE_FILE)
        ):
            raise InputError(
                f"{self.folder} holds no model; give a folder written by `puzzlelens train`."
            )

    def path(self, name: str) -> Path:
        return (
            self.folder / name if self.folder and (self.folder / name).is_file() else SHIPPED / name
        )

    def glyphs(self) -> network.Network:
        return network.load(self.path(GLYPH_FILE))

    def shapes(self) -> ShapeReader:
        if self.reader == "svm":
            return svm.load(self.path(SHAPE_FILE))
        return template.read if self.reader == "template" else measures.read

    def version(self) -> str:
        return hashlib.sha256(self.path(GLYPH_FILE).read_bytes()).hexdigest()[:16]
