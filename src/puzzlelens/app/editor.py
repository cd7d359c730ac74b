"""The reading and the word list, open to correction."""

from __future__ import annotations

from functools import partial

import streamlit as st

import puzzlelens
from puzzlelens.app import state, widgets
from puzzlelens.app.state import Puzzle

BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3)}


def show(puzzle: Puzzle) -> None:
    result = puzzle.result
    doubts = " Amber cells are in doubt." if result.doubtful else ""
    st.markdown(f"**What was read** :gray[Change any cell to solve again.{doubts}]")
    gap, key = result.kind == "gap", f"grid-{puzzle.key}"
    widgets.component("grid")(
        key=key,
        data={
            "grid": puzzle.grid or result.grid,
            "doubtful": result.doubtful,
            "edited": sorted(puzzle.edited),
            "box": BOXES[len(result.grid)] if result.kind == "sudoku" else None,
            "choices": _choices(puzzle) if gap else None,
            "tiles": _tiles(puzzle) if gap else {},
            "signs": widgets.SIGNS,
        },
        on_edits_change=partial(_take_cells, puzzle, key),
    )
    if puzzle.problem:
        widgets.notice(puzzle.problem, "error")
    if result.kind == "wordsearch":
        key = f"words-{puzzle.key}"
        listed = puzzle.first.to_dict()["words"] if puzzle.words is None else puzzle.words
        st.text_area(
            "Words to find",
            ", ".join(listed),
            key=key,
            placeholder="Separate them with commas or line breaks",
            on_change=partial(_take_words, puzzle, key),
        )
    if puzzle.edited and not puzzle.problem and st.button("Save corrections as training examples"):
        _save(puzzle)


def _choices(puzzle: Puzzle) -> list[tuple[str, str]]:
    shown = [symbol for row in puzzle.first.grid for symbol in row if symbol not in (".", "?")]
    names = dict.fromkeys([*shown, *puzzle.first.to_dict()["options"], *widgets.SIGNS])
    signed = [(n, f"{widgets.SIGNS.get(n.split('-')[-1], '')} {n}".strip()) for n in names]
    return [(".", "empty"), ("?", "? asked for"), *signed]


def _tiles(puzzle: Puzzle) -> dict[str, str]:
    """Each symbol as it looks in the person's own picture."""
    if puzzle.tiles is None:
        try:
            cells = puzzle.first.xray().cells
        except puzzlelens.InputError:  # a typed board
            cells = []
        cells = sorted(cells, key=lambda view: view.confidence)
        puzzle.tiles = {view.symbol: widgets.data_url(view.person) for view in cells}
    return puzzle.tiles


def _take_cells(puzzle: Puzzle, key: str) -> None:
    grid, edits = puzzle.first.grid, st.session_state[key].get("edits") or {}
    puzzle.edited = set()
    for place, symbol in edits.items():
        row, col = map(int, place.split(","))
        grid[row][col] = str(symbol)
        puzzle.edited.add((row, col))
    puzzle.grid = grid
    _solve_again(puzzle)


def _take_words(puzzle: Puzzle, key: str) -> None:
    try:
        puzzle.words = puzzlelens.read_words(st.session_state[key])
    except puzzlelens.InputError as error:
        puzzle.problem = str(error)
    else:
        _solve_again(puzzle)


def _solve_again(puzzle: Puzzle) -> None:
    try:
        puzzle.result = puzzle.first.corrected(puzzle.grid, puzzle.words, checked=puzzle.edited)
        puzzle.problem, puzzle.hints = "", 0
    except puzzlelens.InputError as error:
        puzzle.problem = str(error)


def _save(puzzle: Puzzle) -> None:
    folder = state.examples_folder()
    try:
        count = puzzle.result.save_examples(folder, puzzle.edited)
    except (puzzlelens.InputError, OSError) as error:
        widgets.notice(f"Nothing was saved: {error}", "error")
    else:
        widgets.notice(f"Saved {count} example{'' if count == 1 else 's'} in {folder}.")
