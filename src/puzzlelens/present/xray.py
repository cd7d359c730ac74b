"""What the reader saw: each stage as a picture, and each cell beside the model's view of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw

from puzzlelens.core.alphabet import EMPTY
from puzzlelens.core.geometry import Array, Lattice, Page, resized
from puzzlelens.core.reading import Cell
from puzzlelens.present import paint
from puzzlelens.vision import cut
from puzzlelens.vision.engine import Scan
from puzzlelens.vision.find.candidates import survey_scale
from puzzlelens.vision.find.detection import Detection
from puzzlelens.vision.models import Models, finder
from puzzlelens.vision.read.shapes import measures, template
from puzzlelens.vision.read.shapes.naming import shape_reader

SHOWN = 1400  # pixels: the longer side of a stage
THUMB = 72  # pixels
SORT_COLOURS = np.array([(255, 255, 255), *paint.PALETTE[:4]], np.float32)  # by Sort
MOST_CARDS = 120  # on the sheet; of more cells, the least certain are shown


@dataclass(frozen=True)
class CellView:
    cell: Cell
    symbol: str  # as first read, before the rules had a say
    label: str  # the model's word for this cell alone; a player's digit is as in "entry 5"
    confidence: float
    person: Image.Image
    model: Image.Image
    measures: dict[str, float]  # of a shape
    heat: Image.Image | None  # of a shape: where its best template matches


@dataclass(frozen=True)
class XRay:
    stages: dict[str, Image.Image]  # in order
    cells: list[CellView]  # in reading order


def of(page: Page, scan: Scan | None, models: Models) -> XRay:
    factor = min(SHOWN / max(page.grey.shape), 2)
    stages = {"grey": resized(page.grey, factor), **_finder_stages(page, scan, models, factor)}
    cells: list[CellView] = []
    if scan:
        stages["lattice"] = _lattice(resized(page.colour, factor), scan.lattice.scaled(factor))
        shapes = scan.kind.symbols == "shapes"
        cells = _shape_cells(page, scan, models) if shapes else _glyph_cells(page, scan)
        crops = np.array([np.pad(np.asarray(view.model), 1, constant_values=128) for view in cells])
        stages["crops"] = np.vstack(
            [np.hstack(list(r)) for r in np.split(crops, scan.lattice.shape[0])]
        )
        stages["xray"] = _sheet(cells)
    return XRay({name: Image.fromarray(pixels) for name, pixels in stages.items()}, cells)


def _finder_stages(
    page: Page, scan: Scan | None, models: Models, factor: float
) -> dict[str, Array]:
    """The local contrast that the finder is given, and the cells and centres that it sees."""
    scale = finder.USUAL_PITCH / scan.lattice.pitch if scan else survey_scale(page.grey)
    lettered = scan is not None and scan.kind.symbols == "letters"
    maps = Detection.at(models.finder(lettered), page.grey, min(scale, factor)).maps
    grey = resized(page.grey, factor)
    contrast = finder.features(grey, (grey.shape[0], grey.shape[1]))[1]
    marks = (
        0.5 * (255 + maps.sorts.transpose(1, 2, 0) @ SORT_COLOURS) * (1 - maps.centre[..., None])
    )
    return {
        "threshold": (128 + 52 * contrast).clip(0, 255).astype(np.uint8),
        "marks": cv2.resize(marks.astype(np.uint8), grey.shape[::-1]),
    }


def _lattice(picture: Array, lattice: Lattice) -> Array:
    """Green cells were seen, and red ones inferred."""
    picture, centres = picture.copy(), np.rint(lattice.centres).astype(np.int32)
    lines = [np.ascontiguousarray(line) for line in (*centres, *centres.transpose(1, 0, 2))]
    cv2.polylines(picture, lines, False, paint.PALETTE[1], 1, cv2.LINE_AA)
    for middle, seen in zip(centres.reshape(-1, 2).tolist(), lattice.seen.ravel(), strict=True):
        radius = max(2, round(lattice.pitch / 12))
        cv2.circle(picture, middle, radius, paint.PALETTE[2 if seen else 0], -1, cv2.LINE_AA)
    return picture


def _glyph_cells(page: Page, scan: Scan) -> list[CellView]:
    crops = scan.glyph_crops(page)
    shown = cut.cell_patches(page.colour, scan.lattice, (1.1, 1.1), 48)
    views = []
    for cell, patch, crop in zip(scan.reading.cells(), shown, crops, strict=True):
        symbol, confidence = scan.reading[cell], float(scan.confidence[cell])
        written = scan.reading.entries.get(cell, {}) if symbol == EMPTY else {}
        if (entry := max(written, key=written.__getitem__, default=EMPTY)) != EMPTY:
            label, confidence = f"entry {entry}", float(written[entry])
        else:
            label = symbol
        ink = Image.fromarray(np.rint(255 - 255 * crop.clip(0, 1)).astype(np.uint8))
        views.append(
            CellView(cell, symbol, label, confidence, Image.fromarray(patch), ink, {}, None)
        )
    return views


def _shape_cells(page: Page, scan: Scan, models: Models) -> list[CellView]:
    views = []
    symbols = map(cut.symbol_in, cut.tile_patches(page.colour, scan.lattice))
    for cell, symbol in zip(scan.reading.cells(), symbols, strict=True):
        chances = {EMPTY: 1.0} if symbol.blank else shape_reader(models)([symbol])[0]
        label = max(chances, key=lambda name: chances[name])
        measured = {} if symbol.blank else asdict(measures.measure(symbol))
        views.append(
            CellView(
                cell,
                scan.reading[cell],
                label,
                chances[label],
                Image.fromarray(symbol.patch),
                Image.fromarray(np.rint(255 - 255 * symbol.ink).astype(np.uint8)),
                {name: round(value, 2) for name, value in measured.items()},
                None if symbol.blank else _heat(symbol),
            )
        )
    return views


def _heat(symbol: cut.Symbol) -> Image.Image:
    best = max(template.responses(symbol).values(), key=lambda heat: heat.max())
    levels = np.rint(best.clip(0, 1) * 255).astype(np.uint8)
    return Image.fromarray(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO)[..., ::-1])


def _sheet(cells: Sequence[CellView]) -> Array:
    if len(cells) > MOST_CARDS:
        cells = sorted(cells, key=lambda view: view.confidence)[:MOST_CARDS]
    shapes = any(view.measures for view in cells)
    width, height = (2 + shapes) * (THUMB + 4) + 20, THUMB + 32 + 32 * shapes
    across = round(len(cells) ** 0.5)
    sheet = Image.new(
        "RGB", (across * width + 12, -(-len(cells) // across) * height + 12), "#f1f3f6"
    )
    pen = ImageDraw.Draw(sheet)
    for index, view in enumerate(cells):
        left, top = 12 + index % across * width, 12 + index // across * height
        for place, picture in enumerate(filter(None, (view.person, view.model, view.heat))):
            sheet.paste(picture.resize((THUMB, THUMB)), (left + place * (THUMB + 4), top))
        told = [f"{name} {value:g}" for name, value in view.measures.items()]
        (row, col), label = view.cell, "empty" if view.label == EMPTY else view.label
        lines = [f"r{row + 1} c{col + 1}: {label}  {view.confidence:.0%}"]
        lines += [", ".join(told[:3]), ", ".join(told[3:])]
        caption, face = paint.lettering("\n".join(lines), 12)
        pen.text((left, top + THUMB + 3), caption, "#1e232d", face)
    return np.asarray(sheet)
