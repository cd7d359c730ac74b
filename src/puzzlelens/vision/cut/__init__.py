"""Page + Lattice -> crops. The only crop code: for training, reading and the X-ray alike."""

from puzzlelens.vision.cut.glyphs import (
    GLYPH_SIDE,
    LETTER_VIEW,
    as_ink,
    digit_crops,
    digit_span,
    from_bytes,
    has_light_ink,
    ink_height,
    letter_crops,
    off_plates,
    pooled,
    restored,
    to_bytes,
)
from puzzlelens.vision.cut.patches import cell_patches, reduction, sample, spread, unbent
from puzzlelens.vision.cut.symbols import (
    Symbol,
    symbol_crops,
    symbol_in,
    symbol_span,
    tile_patches,
)

__all__ = [
    "GLYPH_SIDE",
    "LETTER_VIEW",
    "Symbol",
    "as_ink",
    "cell_patches",
    "digit_crops",
    "digit_span",
    "from_bytes",
    "has_light_ink",
    "ink_height",
    "letter_crops",
    "off_plates",
    "pooled",
    "reduction",
    "restored",
    "sample",
    "spread",
    "symbol_crops",
    "symbol_in",
    "symbol_span",
    "tile_patches",
    "to_bytes",
    "unbent",
]
