"""Which trained models to read with: the shipped ones, or a user's own."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from puzzlelens.core.errors import InputError
from puzzlelens.vision.models.entries import EntryNetwork
from puzzlelens.vision.models.finder import Finder
from puzzlelens.vision.models.glyphs import GlyphNetwork
from puzzlelens.vision.models.judges import Judge
from puzzlelens.vision.models.rules import ClueNetwork, RuleNetwork
from puzzlelens.vision.models.svm import Svm
from puzzlelens.vision.models.symbols import SymbolNetwork

GLYPH_FILE, SHAPE_FILE = "glyphs.onnx", "shapes.npz"
FINDER_FILE, SYMBOL_FILE = "finder.onnx", "symbols.onnx"
ENTRY_FILE = "entries.onnx"
BOARD_FILE, RULE_FILE, CLUE_FILE = "boards.onnx", "rules.onnx", "clues.onnx"
DOUBT_FILE, LIKENESS_FILE = "doubt.weights", "likeness.weights"
READERS = ("svm", "template", "geometry")

_network = lru_cache(maxsize=4)(GlyphNetwork)
_finder, _symbols, _judge = cache(Finder), cache(SymbolNetwork), cache(Judge.from_bytes)
_rules, _clues, _entries = cache(RuleNetwork), cache(ClueNetwork), cache(EntryNetwork)
_svm = lru_cache(maxsize=4)(Svm.from_bytes)


@cache
def shipped(name: str) -> bytes:
    return (Path(__file__).parent / "weights" / name).read_bytes()


@dataclass(frozen=True)
class Models:
    """Each is loaded on first use. A user's own are held as bytes, so they travel with a task."""

    reader: str = "svm"
    own_glyphs: bytes | None = field(default=None, repr=False)
    own_shapes: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.reader not in READERS:
            raise InputError(f"There is no reader {self.reader!r}; use {', '.join(READERS)}.")

    @classmethod
    def chosen(cls, folder: str | os.PathLike[str] | None, reader: str = "svm") -> Models:
        """A folder need hold only the model that was retrained."""
        if folder is None:
            return cls(reader)
        paths = (Path(folder, name) for name in (GLYPH_FILE, SHAPE_FILE))
        glyphs, shapes = (path.read_bytes() if path.is_file() else None for path in paths)
        if glyphs is None and shapes is None:
            raise InputError(f"{folder} holds no model; give a folder from `puzzlelens train`.")
        # A damaged model is reported now, once, and not against every picture.
        if glyphs is not None:
            _network(glyphs)
        if shapes is not None:
            _svm(shapes)
        return cls(reader, glyphs, shapes)

    def glyphs(self) -> GlyphNetwork:
        return _network(self.own_glyphs or shipped(GLYPH_FILE))

    def svm(self) -> Svm:
        return _svm(self.own_shapes or shipped(SHAPE_FILE))

    def finder(self, for_letters: bool = False) -> Finder:
        """One sees boards with few lines or digits better, and the other places letters better."""
        return _finder(shipped(FINDER_FILE if for_letters else BOARD_FILE))

    def symbols(self) -> SymbolNetwork:
        return _symbols(shipped(SYMBOL_FILE))

    def rules(self) -> RuleNetwork:
        return _rules(shipped(RULE_FILE))

    def clues(self) -> ClueNetwork:
        return _clues(shipped(CLUE_FILE))

    def entries(self) -> EntryNetwork:
        return _entries(shipped(ENTRY_FILE))

    def doubt(self) -> Judge:
        return _judge(shipped(DOUBT_FILE))

    def likeness(self) -> Judge:
        return _judge(shipped(LIKENESS_FILE))

    def glyph_version(self) -> str:
        return hashlib.sha256(self.own_glyphs or shipped(GLYPH_FILE)).hexdigest()[:16]
