"""A board of symbols with one cell asked for -> a Reading."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from puzzlelens import cut
from puzzlelens.alphabet import ASKED, EMPTY, OUTLINES
from puzzlelens.geometry import Array, Board, Lattice, Loose
from puzzlelens.reading import ANYTHING, Reading
from puzzlelens.recognise import identity
from puzzlelens.recognise.bar import read_bar
from puzzlelens.recognise.identity import Differences, ShapeReader, Sighting, shape_of
from puzzlelens.recognise.naming import base_names, characters, names_for
from puzzlelens.recognise.network import Network

SURE = 0.9
STANDS_OUT = 1.7  # times the next cell's difference from the usual
MOST_CLUTTER = 0.08  # share of an empty tile's middle
FAINT = 16  # grey levels: a symbol with less contrast may be a smudge
Groups = list[list[int]]


@dataclass(frozen=True, eq=False)
class ShapeBoard:
    reading: Reading
    lattice: Lattice
    confidence: Array  # (rows, cols)


def read_board(
    colour: Array,
    board: Board,
    reader: ShapeReader,
    network: Callable[[], Network],
    surroundings: Callable[[float], Sequence[Loose]],
) -> ShapeBoard | None:
    """`surroundings` finds the loose symbols that have at least a given contrast."""
    lattice, size = board.lattice, board.lattice.shape[0]
    symbols = cut.board_symbols(cut.tile_patches(colour, lattice))
    cells = [index for index, symbol in enumerate(symbols) if not symbol.blank]
    if len(cells) < 2:
        return None
    seen = identity.sightings([symbols[index] for index in cells], reader)
    apart = Differences.among(seen)
    rows, cols = np.divmod(cells, size)
    clash = (rows[:, None] == rows) ^ (cols[:, None] == cols)
    groups = identity.merged([[index] for index in range(len(seen))], apart.overall)
    marks, fillers = _marks_and_fillers(groups, seen, clash, size**2 - len(cells))
    groups = [kept for group in groups if (kept := [i for i in group if i not in marks + fillers])]
    empty = [index for index in range(size**2) if index not in cells] + [cells[i] for i in fillers]
    asked, caveat = _asked(colour, lattice, [cells[i] for i in marks], empty)
    if asked is None or not groups:
        return None
    groups = _split_at_clashes(size, groups, apart, clash)
    bases = base_names([[seen[index] for index in group] for group in groups], network)
    groups, distances = _at_most(size, _joined_by_name(groups, bases, apart, clash), apart, clash)
    members = [[seen[index] for index in group] for group in groups]
    contrast = min(group[0].symbol.contrast for group in members)
    share = lattice.content / lattice.pitch
    bar = read_bar(surroundings(contrast), members, size, share, reader)
    names = names_for(members + [[sighting] for sighting, group in bar if group is None], network)
    if len(groups) > size + 1 or (not marks and all(len(name) == 1 for name in names)):
        return None
    lettered = sum(name.split("-")[-1] not in OUTLINES for name in names) > len(names) / 2
    # Among digits, a 2 or a 7 may pass for a ?, and a Sudoku for a Gap board.
    if lettered and asked in cells and characters([[seen[cells.index(asked)]]], network())[0]:
        return None
    fresh = iter(names[len(groups) :])
    options = tuple(next(fresh) if group is None else names[group] for _, group in bar)
    grid, confidence, doubts = [EMPTY] * size**2, np.ones(size**2), {}
    for own, group in enumerate(groups):
        for index in group:
            chances = _chances(index, own, groups, distances, seen[index].symbol, names)
            grid[cells[index]], confidence[cells[index]] = names[own], chances[names[own]]
            if chances[names[own]] < SURE:
                doubts[divmod(cells[index], size)] = chances
    usual = float(np.median([group[0].symbol.contrast for group in members]))
    for index in empty:
        # Something bold is there that the cutter could not lift off its tile.
        if index not in (*cells, asked) and symbols[index].clutter(0.5 * usual) > MOST_CLUTTER:
            confidence[index], doubts[divmod(index, size)] = 0.5, {EMPTY: 0.5, ANYTHING: 0.5}
    grid[asked] = ASKED
    lines = tuple(tuple(grid[start : start + size]) for start in range(0, size**2, size))
    reading = Reading(lines, doubts, options, caveat or _incomplete(colour, board))
    return ShapeBoard(reading, lattice, confidence.reshape(size, size))


def _marks_and_fillers(
    groups: Groups, seen: Sequence[Sighting], clash: Array, blanks: int
) -> tuple[list[int], list[int]]:
    """The question marks; and whatever else only fills an empty cell."""
    shapes = [shape_of([seen[index] for index in group])[0] for group in groups]
    marks = [
        i for group, shape in zip(groups, shapes, strict=True) if shape == ASKED for i in group
    ]
    likeliest = max(range(len(seen)), key=lambda index: seen[index].names.get(ASKED, 0))
    if not marks and seen[likeliest].names.get(ASKED, 0) > 0.15:
        marks = [likeliest]
    weights = np.array([s.symbol.contrast * s.symbol.size for s in seen])
    others = [index for index in range(len(seen)) if index not in marks]
    blanks += max(len(marks) - 1, 0)
    fillers = [
        i for group, shape in zip(groups, shapes, strict=True) if shape == EMPTY for i in group
    ]
    if others:
        usual = np.percentile(weights[others], 90)
        # Only an outline of the whole tile, or something faint, is passed over on the reader's word.
        fillers = [i for i in fillers if _is_frame(seen[i].symbol) or weights[i] < 0.4 * usual]
        fillers += [i for i in others if weights[i] < 0.1 * usual and seen[i].symbol.size < 0.25]
        weakest = [i for i in others if weights[i] < 1.6 * np.percentile(weights[others], 15)]
        # No symbol stands twice in a line, but a placeholder does, and leaves no cell blank.
        repeats = clash[np.ix_(weakest, weakest)].sum() / 2 >= 2 and len(weakest) > blanks
        if np.median(weights[weakest]) < (0.4 if repeats else 0 if blanks else 0.2) * usual:
            fillers += weakest
        for group in groups:
            if len(group) ** 2 > len(seen) + blanks and not blanks and group[0] in others:
                fillers += group
    return marks, sorted(set(fillers) - set(marks))


def _is_frame(symbol: cut.Symbol) -> bool:
    return symbol.size > 0.8 and symbol.hollow


def _asked(
    colour: Array, lattice: Lattice, marks: list[int], empty: list[int]
) -> tuple[int | None, str]:
    """The asked cell, and a caveat if we had to guess."""
    if len(marks) == 1:
        return marks[0], ""
    rivals = marks + empty if len(marks) < 3 else marks
    if len(rivals) < 2:
        return None, ""
    whole = cut.cell_patches(colour, lattice, (0.96, 0.96), 24, np.array(rivals)).astype(np.float32)
    whole -= np.median(whole, axis=0)
    oddness = np.sort(np.abs(whole).max(axis=3).reshape(len(rivals), -1), axis=1)[:, -60:].mean(
        axis=1
    )
    # Light that falls unevenly moves a whole cell; a highlight is measured against the cell's rim.
    tint = np.median(whole.reshape(len(rivals), -1, 3), axis=1)
    local = np.abs(whole - tint[:, None, None]).max(axis=3).reshape(len(rivals), -1)
    middles = whole[:, 5:-5, 5:-5].reshape(len(rivals), -1, 3)
    boldness = np.ptp(middles, axis=1).max(axis=1)
    for measure in (oddness, np.sort(local, axis=1)[:, -60:].mean(axis=1), boldness):
        measure = measure[: len(marks) or None]
        second, first = np.argsort(measure)[-2:]
        if measure[first] > STANDS_OUT * measure[second] + 4:
            guess = "No ? was found, so the highlighted cell is taken for it; check that it is."
            return rivals[first], "" if marks else guess
    several = "Several cells show a ? and none stands out; check which one is asked for."
    return (marks[int(first)], several) if marks else (None, "")


def _split_at_clashes(size: int, groups: Groups, apart: Differences, clash: Array) -> Groups:
    """Two look-alikes in one line are two symbols, if the group falls cleanly into two."""
    groups, overall = list(groups), apart.overall
    for group in groups[:]:
        if len(groups) < size and clash[np.ix_(group, group)].any():
            halves = identity.merged([[index] for index in group], overall, np.inf, 2)
            within = max(
                overall[np.ix_(each, each)].max()
                for each in (*halves, *groups)
                if each is not group
            )
            lawful = not any(clash[np.ix_(half, half)].any() for half in halves)
            if lawful and overall[np.ix_(*halves)].min() > max(0.45, 1.5 * within):
                groups = [each for each in groups if each is not group] + halves
    return groups


def _joined_by_name(
    groups: Groups, bases: Sequence[str], apart: Differences, clash: Array
) -> Groups:
    """Small print falls differently on the pixels, but a 2 is still a 2.

    So it is with any icon, on a board where all the others have a colour of their own.
    """
    colourful = len(identity.merged(groups, apart.colour, 0.6)) >= max(3, len(groups) - 1)
    limit = np.maximum.reduce([apart.form / 1.7, apart.colour / 1.3, apart.size]) + 100 * clash
    joined = []
    for base in dict.fromkeys(bases):
        alike = [group for group, name in zip(groups, bases, strict=True) if name == base]
        close = 1 if len(base) == 1 else 0.8 if colourful else 0
        joined += identity.merged(alike, limit, close)
    return joined


def _at_most(size: int, groups: Groups, apart: Differences, clash: Array) -> tuple[Groups, Array]:
    """With more symbols than the board can have, colour and size cannot be what tells them apart."""
    if len(groups) <= size:
        return groups, apart.overall
    by_form = identity.merged(groups, apart.form)
    if len(by_form) <= size and not any(clash[np.ix_(g, g)].any() for g in by_form):
        return by_form, apart.form
    loose = (
        np.maximum(apart.form, np.minimum(apart.overall, 0.7 + apart.overall / 20)) + 100 * clash
    )
    return identity.merged(groups, loose, 1.8, size), np.minimum(loose, apart.overall)


def _chances(
    index: int, own: int, groups: Groups, distances: Array, symbol: cut.Symbol, names: Sequence[str]
) -> dict[str, float]:
    weights = {}
    for number, group in enumerate(groups):
        others = [other for other in group if other != index]
        # A symbol that stands alone is as likely new as one at the limit of likeness is not.
        distance = distances[index, others].mean() if others else 0.7
        weights[names[number]] = np.exp(-4 * (min(distance, 1) if number == own else distance) ** 2)
    if symbol.contrast < FAINT:
        weights[EMPTY] = weights[names[own]] * 0.5
    total = sum(weights.values())
    return {
        name: float(weight / total) for name, weight in weights.items() if weight > 0.005 * total
    }


def _incomplete(colour: Array, board: Board) -> str:
    """Cells beside the square are the answer bar if they are all filled; else it is no square."""
    for line in board.beside:
        symbols = [cut.symbol_in(patch) for patch in cut.tile_patches(colour, line)]
        blanks = np.array([symbol.blank for symbol in symbols]) & line.seen.ravel()
        if line.seen.mean() > 0.5 and blanks.mean() > 0.3:
            return "The board is not square, so part of it may be cut off; show all of it."
    return ""
