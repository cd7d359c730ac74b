"""Latin squares of digits: Sudoku with its boxes or regions, KenKen, and Futoshiki."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from puzzlelens.core.alphabet import EMPTY
from puzzlelens.core.answer import Answer, Correction, overruled
from puzzlelens.core.errors import InputError
from puzzlelens.core.kind import Kind
from puzzlelens.core.reading import Reading, Word, place
from puzzlelens.core.rules import BOXES
from puzzlelens.puzzles.latin import solver
from puzzlelens.puzzles.latin.faults import differences, fault_of
from puzzlelens.puzzles.latin.ink import without_hidden
from puzzlelens.puzzles.latin.layout import Board
from puzzlelens.puzzles.latin.narrate import Narrator
from puzzlelens.puzzles.latin.solver import Effort
from puzzlelens.puzzles.latin.sudoku_coach import coached
from puzzlelens.puzzles.latin.sudoku_givens import (
    RIVAL_SHARE,
    Settled,
    digits_of,
    effort_for,
    layout_for,
    numbered,
    settle,
    unsorted,
    without_unsorted,
)

# By size: the usual boxes, then the same on end.
BOX_WAYS = {size: list(dict.fromkeys([box, box[::-1]])) for size, box in BOXES.items()}
SUDOKU_SIZES, KENKEN_SIZES, FUTOSHIKI_SIZES = (*range(4, 10), 12, 16), range(3, 10), range(4, 11)
REPAIRED = "that way the puzzle has exactly one solution"
CHECK_RULES = "Something is probably misread; check the cages, regions, signs and digits."


def _name(reading: Reading) -> str | None:
    """Of the kind that the reading is."""
    (rows, cols), rules, digits = reading.shape, reading.rules, digits_of(reading)
    if not (rows == cols == len(set(digits)) and set(reading.filled().values()) <= set(digits)):
        return None
    if rules.cages and digits[0] != "1":  # the totals count from 1
        return None
    if rules.regions or (reading.box and min(reading.box) > 1):
        return "sudoku"
    if rules.cages:
        return "kenken" if rows in KENKEN_SIZES else None
    if rules.less:
        return "futoshiki" if rows in FUTOSHIKI_SIZES else None
    # On a small board, symbols of its own are a Gap Challenge's answer bar.
    return (
        "sudoku" if reading.box or (rows in BOXES and (rows > 9 or not reading.options)) else None
    )


def _solved(reading: Reading, settled: Settled) -> Answer:
    span, digits, open_cells = range(reading.shape[0]), digits_of(reading), settled.open_cells
    entries = {at: reading.chances.get(at, {reading[at]: 1.0}) for at in settled.mistakes}
    chosen = replace(reading, rules=settled.rules, entries={**reading.entries, **entries})
    other_rules = differences(reading.rules, settled.rules).items()
    answer = Answer(
        "solved",
        chosen.changed(settled.changes).settled(reading.doubts.keys() - open_cells),
        harmless={cell: reading.doubts[cell] for cell in settled.harmless},
        summary=["There is exactly one solution."],
        fields={"solution": [[digits[settled.solution[row, col]] for col in span] for row in span]},
        corrections=[
            *overruled(reading, settled.changes, REPAIRED),
            *(Correction(cell, *words, REPAIRED) for cell, words in other_rules),
        ],
    )
    if settled.open_rules:
        where = place(min(settled.open_rules))
        hangs = f"A cage, region or sign near {where} may be misread; check it against the picture."
    elif open_cells:
        hangs = f"The rules do not settle {place(min(open_cells))}, which is in doubt."
    else:
        return answer
    return replace(answer, hangs=hangs, summary=())


def _unsolved(reading: Reading, effort: Effort | None) -> Answer:
    """Why no likely reading has exactly one solution."""
    if fault := fault_of(reading):
        return Answer("no_solution", reading, f"These rules cannot be right: {fault}.")
    layout, givens = layout_for(reading), numbered(without_unsorted(reading))
    if not (solutions := solver.completions(layout, givens, effort=effort)):
        if reading.rules and not (givens and solver.completions(layout, {}, 1, effort)):
            return Answer("no_solution", reading, _cannot_be_right(reading, {}))
        sure = {cell: digit for cell, digit in givens.items() if cell not in reading.doubts}
        if sure == givens or not solver.completions(layout, sure, 1, effort):
            return _clashing(reading, sure, effort)
        message = _cannot_be_right(reading, givens)
        return Answer("no_solution", reading, message, f"{message} One may be misread.")
    cell = next(at for at in sorted(solutions[0]) if solutions[0][at] != solutions[1][at])
    several = f"There is more than one solution ({place(cell)} is open)"
    hiding = "doubtful cells" if reading.doubts else "digits that were taken for a player's"
    may_be_hidden = reading.doubts or (reading.from_picture and reading.entries)
    hangs = f"{several}, and a given may be among the {hiding}." if may_be_hidden else ""
    lost = "given or clue" if layout.clues else "given"
    return Answer("ambiguous", reading, f"{several}; check for a missing {lost}.", hangs)


def _clashing(reading: Reading, sure: Board, effort: Effort | None) -> Answer:
    """The sure digits have no solution, whatever the doubtful cells hold."""
    layout, changes, harmless = layout_for(reading), {}, unsorted(reading)
    # If only what a person typed is at fault, the picture's own repairs stand.
    unchecked = reading.changed(dict.fromkeys(reading.checked, EMPTY))
    if solver.completions(
        layout, {at: sure[at] for at in sure.keys() - reading.checked}, 1, effort
    ):
        settled = settle(replace(unchecked, rival_rules=()), effort)
        changes = settled.changes if settled else {}
        harmless = settled.open_cells | settled.harmless if settled else set(reading.doubts)
        reading = reading.settled(reading.doubts.keys() - harmless)
    return Answer(
        "no_solution",
        reading.changed(changes).settled(harmless),
        _cannot_be_right(reading, sure),
        harmless={cell: reading.doubts[cell] for cell in harmless},
        corrections=overruled(reading, changes, REPAIRED),
    )


def _cannot_be_right(reading: Reading, board: Board) -> str:
    why = Narrator(layout_for(reading), board, digits_of(reading)).plain_fault()
    which = "digits" if board else "rules"
    return f"These {which} cannot all be right: {why or 'no way of filling the grid fits them'}."


def _solve_boxed(reading: Reading) -> Answer:
    effort = effort_for(reading) if reading.from_picture else None
    try:
        if settled := settle(reading, effort):
            return _solved(reading, settled)
        answer = _unsolved(reading, effort)
    except InputError:  # past a limit
        if not reading.from_picture:
            raise
        hangs = f"The search for a solution was given up. {CHECK_RULES}"
        return Answer("ambiguous", reading, hangs=hangs)
    may_have_rules = reading.rules or any(odds > RIVAL_SHARE for odds, _ in reading.rival_rules)
    if reading.from_picture and (may_have_rules or reading.shape[0] > 9):
        return replace(answer, hangs=f"{answer.message or answer.hangs} {CHECK_RULES}")
    return answer


def _solve(reading: Reading, _words: Sequence[Word]) -> Answer:
    boxes: Sequence[tuple[int, int] | None] = [reading.box]
    if not reading.box and _name(reading) == "sudoku":  # a jigsaw's rival may have boxes too
        boxes = BOX_WAYS.get(reading.shape[0], boxes)[: 1 if reading.rules.regions else None]
    answers = (_solve_boxed(replace(without_hidden(reading), box=box)) for box in boxes)
    if (answer := next(answers)).status == "no_solution":
        answer = next((each for each in answers if each.status == "solved"), answer)
    box = None if answer.reading.rules.regions else answer.reading.box
    return replace(answer, reading=replace(answer.reading, box=box, rival_rules=()))


def _fits(name: str, reading: Reading) -> bool:
    return _name(reading) == name


def _kind(name: str, needs: str, sizes: Sequence[int]) -> Kind:
    return Kind(name, "digits", needs, partial(_fits, name), _solve, sizes, coached)


SUDOKU = _kind("sudoku", "4, 6, 9, 12 or 16 cells of digits a side, or regions", SUDOKU_SIZES)
KENKEN = _kind("kenken", "3 to 9 cells a side, with cages", KENKEN_SIZES)
FUTOSHIKI = _kind("futoshiki", "4 to 10 cells a side, with signs", FUTOSHIKI_SIZES)
