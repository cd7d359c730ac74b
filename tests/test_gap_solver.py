import random
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import permutations

import numpy as np
import pypdfium2 as pdfium
import pytest
from helpers import only, reading, typed

import puzzlelens
from puzzlelens.core.answer import Mention
from puzzlelens.core.causes import Cause
from puzzlelens.core.reading import Reading
from puzzlelens.puzzles.latin.gap import GAP

LETTERS = "ABCDE"
NUMBERS = ("no", "one", "two", "three", "four", "five")
PLACE = r"[Rr]ow (\d), column (\d)"


@cache
def all_squares(size):
    lines = np.array(list(permutations(range(size))), np.int8)
    apart, squares = (lines[:, None] != lines).all(axis=2), np.arange(len(lines))[:, None]
    for _ in range(size - 1):
        old, new = np.nonzero(apart[squares].all(axis=1))
        squares = np.column_stack([squares[old], new])
    return lines[squares]


def random_board(seed):
    pick = random.Random(seed)
    size = pick.randint(3, 5)
    square = pick.choice(all_squares(size))
    asked, *cells = pick.sample(
        [(r, c) for r in range(size) for c in range(size)], pick.randint(size, size**2 // 2 + 1)
    )
    givens = {cell: LETTERS[square[cell]] for cell in cells}
    if pick.random() < 0.3:
        givens[cells[0]] = pick.choice(LETTERS[:size])
    grid = [[{**givens, asked: "?"}.get((r, c), ".") for c in range(size)] for r in range(size)]
    return size, givens, asked, GAP.answer(Reading.of(grid, LETTERS[:size]))


def test_the_solver_agrees_with_enumeration():
    assert [len(all_squares(size)) for size in (3, 4, 5)] == [12, 576, 161280]
    statuses = set()
    for seed in range(500):
        size, givens, asked, answer = random_board(seed)
        squares = all_squares(size)
        for (row, col), symbol in givens.items():
            squares = squares[squares[:, row, col] == LETTERS.index(symbol)]
        fitting = sorted({LETTERS[value] for value in np.unique(squares[:, asked[0], asked[1]])})
        assert sorted(answer.fields["candidates"]) == fitting, seed
        assert answer.status == ("no_solution", "solved", "ambiguous")[min(len(fitting), 2)]
        assert answer.fields["answer"] == (fitting[0] if len(fitting) == 1 else None)
        statuses.add(answer.status)
    assert len(statuses) == 3


class Checker:
    """Replays an explanation from its words alone."""

    def __init__(self, size, board):
        self.size, self.board = size, dict(board)

    def fits(self, cell, symbol):
        rivals = (s for (r, c), s in self.board.items() if r == cell[0] or c == cell[1])
        return cell not in self.board and symbol not in rivals

    def line(self, name, number):
        return [(int(number) - 1, i)[:: 1 if name == "row" else -1] for i in range(self.size)]

    def ways_in_cell(self, cell):
        assert cell not in self.board
        return [(cell, s) for s in LETTERS[: self.size] if self.fits(cell, s)]

    def ways_in_line(self, line, symbol):
        assert symbol not in map(self.board.get, line)
        return [(cell, symbol) for cell in line if self.fits(cell, symbol)]

    def forced(self, cell, symbol):
        lines = self.line("row", cell[0] + 1), self.line("column", cell[1] + 1)
        return [(cell, symbol)] in (
            self.ways_in_cell(cell),
            *(self.ways_in_line(each, symbol) for each in lines),
        )

    def gaps(self, line):
        return [cell for cell in line if cell not in self.board]

    def scan(self, kind, number, why, asked):
        line = self.line(kind, number)
        every = [self.line(k, n + 1) for k in ("row", "column") for n in range(self.size)]
        gaps, counts = self.gaps(line), Counter(self.board.values())
        lacking = set(counts) - {*map(self.board.get, line)}
        axis = kind == "row"
        true = {
            "no line has fewer gaps": len(gaps)
            == min(filter(None, map(len, map(self.gaps, every)))),
            f"it has only {NUMBERS[len(gaps)]} gaps": True,
            "the ? cell is in it": asked in line,
            f"it crosses the {('row', 'column')[axis]} of the ? cell at a gap": any(
                gap[axis] == asked[axis] for gap in gaps
            ),
            "a later step needs what it gives": True,  # since the chain is the shortest
        } | {
            f"it lacks a symbol that is on the board {NUMBERS[counts[s]]} times": counts[s] > 1
            for s in lacking
        }
        assert all(true[reason] for reason in why.split(", and "))

    def step(self, text, asked):
        opening, kind, number, why, text = re.fullmatch(
            r"(?:The row and .* leave (\w+) symbols\. )?Scan (\w+) (\d): (.*?)\. (.*)", text
        ).groups()
        assert opening in (None, NUMBERS[len(self.ways_in_cell(asked))])
        self.scan(kind, number, why, asked)
        text = text.replace("the ? cell", f"row {asked[0] + 1}, column {asked[1] + 1}")
        (symbol,), (row, col) = re.findall(r"\b[A-E]\b", text), re.search(PLACE, text).groups()
        cell, line = (int(row) - 1, int(col) - 1), self.line(kind, number)
        assert cell in line
        if found := re.match(rf"{kind.title()} {number} needs .\. As (.*) already ha", text):
            assert self.ways_in_line(line, symbol) == [(cell, symbol)]
            other = "column" if kind == "row" else "row"
            blocked = [self.line(other, n) for n in re.findall(r"\d", found[1])]
            assert found[1].startswith(other)
            assert all(symbol in map(self.board.get, each) for each in blocked)
            assert set(self.gaps(line)).difference(*blocked) == {cell}
        else:
            assert self.ways_in_cell(cell) == [(cell, symbol)]
            assert text.startswith(f"Row {row} and column {col} together") or self.gaps(line) == [
                cell
            ]
        self.board[cell] = symbol

    def refutation(self, text):
        """Returns what was supposed, and the text that is left."""
        trial, supposed = Checker(self.size, self.board), None
        while found := re.match(rf"(?:suppose|then) {PLACE} takes (\w); ", text):
            cell, text = (int(found[1]) - 1, int(found[2]) - 1), text[found.end() :]
            assert trial.forced(cell, found[3]) if supposed else trial.fits(cell, found[3])
            trial.board[cell], supposed = found[3], supposed or (cell, found[3])
        if found := re.match(rf"(?:but then nothing fits|now) {PLACE}( needs a symbol)?", text):
            ways = trial.ways_in_cell((int(found[1]) - 1, int(found[2]) - 1))
        else:
            found = re.match(
                r"(?:but then|now) (row|column) (\d) (?:has no place for|needs) (\w)", text
            )
            ways = trial.ways_in_line(trial.line(found[1], found[2]), found[3])
        text, failed = text[found.end() :].removeprefix(", and each way fails:"), []
        while text.startswith(" ("):
            case, text = trial.refutation(text[2:])
            failed, text = [*failed, case], text.removeprefix(")")
        assert sorted(failed) == sorted(ways)
        return supposed, text


def shortest_chain(size, givens, asked):
    level = [givens]
    for length in range(1, 4):
        moves = [
            (board, way)
            for board in level
            for cell in np.ndindex(size, size)
            if cell not in board
            for way in Checker(size, board).ways_in_cell(cell)
            if Checker(size, board).forced(*way)
        ]
        if any(cell == asked for _, (cell, _) in moves):
            return length
        level = [{**board, cell: symbol} for board, (cell, symbol) in moves]
    return None


def test_every_explanation_replays():
    replayed = 0
    for seed in range(500):
        size, givens, asked, answer = random_board(seed)
        walk, excluded = Checker(size, givens), set()
        for text in (note.text for note in answer.explain()):
            if clash := re.fullmatch(r"Not (.): (\w+) (\d) already has it\.", text):
                line = walk.line(clash[2], clash[3])
                assert asked in line and clash[1] in map(givens.get, line)
                excluded.add(clash[1])
            elif clash := re.fullmatch(r"Not (.): step (\d+) puts it in (\w+) (\d)\.", text):
                cell, symbol = list(walk.board.items())[len(givens) + int(clash[2]) - 1]
                assert symbol == clash[1] and {cell, asked} <= set(walk.line(clash[3], clash[4]))
                excluded.add(clash[1])
            elif lack := re.fullmatch(
                r"Not (.): (\w+) (\d) would then have no place for (.)\.", text
            ):
                trial = Checker(size, walk.board | {asked: lack[1]})
                assert not trial.ways_in_line(trial.line(lack[2], lack[3]), lack[4])
                excluded.add(lack[1])
            elif text.startswith("Not "):
                assert Checker(size, givens).refutation(text[7:]) == ((asked, text[4]), ".")
                excluded.add(text[4])
            elif text.startswith("That leaves"):
                assert set(re.findall(r"\b[A-E]\b", text)) == set(LETTERS[:size]) - excluded
            else:
                walk.step(text, asked)
        if answer.status != "no_solution":
            assert set(answer.fields["candidates"]) == set(LETTERS[:size]) - excluded
            replayed += 1
        if steps := len(walk.board) - len(givens):
            assert walk.board[asked] == answer.fields["answer"]
            assert shortest_chain(size, givens, asked) == (steps if steps < 4 else None)
    assert replayed > 300


def test_an_answer_shown_nowhere_is_unseen_and_the_bar_names_it():
    board = "circle square ?\n. . .\n. . .\n"
    assert typed(board)["answer"] == "unseen"
    assert typed(board + "options: circle, square, star")["answer"] == "star"


def test_either_of_two_unseen_symbols_is_not_forced():
    record = typed("A B ? .\n. . . .\n. . . .\n. . . .")
    assert (record["status"], record["answer"]) == ("ambiguous", None)


def joined(parts):
    return "".join(getattr(part, "text", part) for part in parts)


def test_a_symbol_with_no_plain_name_is_told_by_where_it_stands():
    names = {letter: f"symbol-{letter.lower()}" for letter in LETTERS}
    nths, told = ["first", "second", "third", "fourth", "fifth"], set()
    for seed in range(120):
        size, *_, lettered = random_board(seed)
        grid = [[names.get(s, s) for s in row] for row in lettered.reading.grid]
        answer = GAP.answer(Reading.of(grid, [*names.values()][:size]))
        notes = [*answer.explain(), *answer.hints()]
        said = " ".join([answer.message, *answer.summary, *(note.text for note in notes)])
        assert not re.search("symbol-|naked|hidden", said)
        for note in notes:
            assert joined(note.parts or [note.text]) == note.text
            assert not any("the symbol in" in part for part in note.parts if isinstance(part, str))
        for part in (p for note in notes for p in note.parts if isinstance(p, Mention)):
            if found := re.fullmatch(f"the symbol in {PLACE}", part.text):
                assert grid[int(found[1]) - 1][int(found[2]) - 1] == part.symbol
            else:
                assert part.text == f"the {nths[answer.reading.options.index(part.symbol)]} option"
            told.add(bool(found))
    assert told == {True, False}


def test_a_symbol_that_is_spelled_like_a_slot_stays_text():
    answer = GAP.answer(Reading.of([["{2}", "{0}", "?"], "...", "..."], ["{2}", "{0}", "{9}"]))
    assert answer.explain()[0].text.endswith("the ? cell takes {9}.")


def test_a_clash_is_named():
    record = typed("A . A\n. ? .\nB . .")
    assert record["status"] == "no_solution"
    assert "A is twice in row 1 (row 1, column 1 and row 1, column 3)" in record["message"]


def test_the_rules_overrule_a_doubtful_cell():
    answer = GAP.answer(reading("ABA B?. CA.", {(0, 2): {"A": 0.6, "C": 0.4}}))
    assert (answer.status, answer.fields["answer"]) == ("solved", "C")
    assert [(fix.cell, fix.before, fix.after) for fix in answer.corrections] == [((0, 2), "A", "C")]


def test_a_doubt_that_could_change_the_answer_is_unsure():
    doubt = {(0, 1): {"B": 0.6, ".": 0.4}}
    assert GAP.answer(reading("AB? ... C..", doubt)).status == "unsure"
    assert GAP.answer(reading("AB? ... .C.", doubt)).status == "solved"  # it is a B either way


@pytest.mark.parametrize(("size", "steps"), [(3, 1), (4, 2), (5, 3), (6, 5)])
def test_practice_boards_are_forced_and_graded(size, steps):
    puzzle = puzzlelens.practice(size, steps, seed=size)
    assert len(puzzle.reasoning) == steps
    assert set(puzzle.why_not) == set(puzzle.options) - {puzzle.answer}
    assert [joined(parts) for parts in puzzle.reasoning_parts] == puzzle.reasoning
    assert Mention(puzzle.answer, puzzle.answer) in puzzle.reasoning_parts[-1]
    assert len({puzzle.symbols[name].tobytes() for name in puzzle.options}) == size
    assert "single" not in " ".join([puzzle.SKILLS[puzzle.technique], *puzzle.reasoning])
    assert (
        only(Reading.of(puzzle.grid, puzzle.options).to_text()).to_dict()["answer"] == puzzle.answer
    )
    assert only(puzzle.picture).grid == puzzle.grid


@pytest.mark.parametrize("technique", ["last cell", "naked single", "hidden single"])
def test_practice_sets_the_deduction_that_is_asked_for(technique):
    assert puzzlelens.practice(4, 1, seed=1, technique=technique).technique == technique


def test_hints_say_where_then_which_idea_and_only_then_the_step():
    for seed in range(200):
        _, givens, _, answer = random_board(seed)
        if answer.status == "solved":
            where, idea, step, *_ = hints = answer.hints()
            assert not re.search(r"\b[A-E1-9]\b", where.text + idea.text), seed
            assert where.area and not (where.symbol or idea.symbol or where.because)
            assert set(step.because) <= set(givens) and bool(step.because) == bool(step.technique)
            assert hints[-1].symbol == answer.fields["answer"]


def covered(text, cell):
    return replace(reading(text, {cell: {".": 0.1, "*": 0.9}}), doubts={cell: Cause.GLARE})


def test_a_hidden_cell_matters_only_if_the_answer_needs_it():
    stands = GAP.answer(covered("AB? ... .C.", (1, 0)))
    assert (stands.status, stands.fields["answer"]) == ("solved", "C")
    assert stands.reading.doubts == {(1, 0): Cause.GLARE} and not stands.corrections
    for board in ("A.? ... ...", "AB? ... ..."):  # a clue is lacking; the answer has no name
        hangs = GAP.answer(covered(board, (1, 0)))
        assert hangs.status == "unsure"
        assert "row 2, column 1" in hangs.message and "Glare" in hangs.message


def test_a_pointer_that_looks_a_little_like_a_symbol_is_no_clue():
    muddled = {(0, 1): {"B": 0.42, "*": 0.33, ".": 0.25}}
    assert GAP.answer(reading("AB? ... C..", muddled)).status == "unsure"


def test_a_doubtful_reading_that_breaks_the_rules_is_unsure():
    board = "A.A.. .?... B.... ..... ....."
    assert GAP.answer(reading(board)).status == "no_solution"
    assert GAP.answer(reading(board, {(2, 0): {"B": 0.9, ".": 0.1}})).status == "unsure"


def test_a_corrected_cell_is_never_the_model_for_the_answer():
    result = only(puzzlelens.example("gap"))
    lattice, answer = result._origin.scan.lattice, result.answer
    cells = [(r, c) for r in range(5) for c in range(5)]
    asked = next((r, c) for r, c in cells if result.grid[r][c] == "?")
    # Two symbols trade names, so the cells that say the new answer still show the old one.
    other = result.grid[0][0]
    swap = {answer: other, other: answer}
    swapped = result.corrected([[swap.get(s, s) for s in row] for row in result.grid])
    assert swapped.answer == other
    x, y = np.rint(lattice.centres[asked]).astype(int).tolist()
    assert swapped.overlay().getpixel((x, y)) != result.overlay().getpixel((x, y))


def test_worksheets_can_be_solved_and_have_the_reasoning_at_the_back(tmp_path):
    boards = puzzlelens.worksheets(tmp_path / "sheets.pdf", 1, size=4, steps=2)["puzzles"]
    front, *back = pdfium.PdfDocument(tmp_path / "sheets.pdf")
    read = puzzlelens.solve(front.render(2.5).to_pil(), kind="gap")
    assert [each.grid for each in read] == [board["grid"] for board in boards]
    assert [(each.answer, each.options) for each in read] == [
        (board["answer"], ["circle", "square", "triangle", "cross"]) for board in boards
    ]
    assert "takes" not in front.get_textpage().get_text_range()
    answers = " ".join(" ".join(page.get_textpage().get_text_range() for page in back).split())
    for number, board in enumerate(boards, 1):
        assert f"{number}. {board['answer']} (1) {board['reasoning'][0][:40]}" in answers
    # Only the headings name a symbol. The sentences show it.
    assert len(re.findall(r"\b(?:circle|square|triangle|cross)\b", answers)) == len(boards)
    assert sum(
        len([*page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE, pdfium.raw.FPDF_PAGEOBJ_FORM], 1)])
        for page in back
    ) >= 4 * len(boards)
    written = (tmp_path / "sheets.pdf").read_bytes()
    with pytest.raises(puzzlelens.InputError, match="already exists"):
        puzzlelens.worksheets(tmp_path / "sheets.pdf", 1, size=3, steps=1)
    assert (tmp_path / "sheets.pdf").read_bytes() == written
    puzzlelens.worksheets(tmp_path / "sheets.pdf", 1, size=3, steps=1, force=True)
    assert (tmp_path / "sheets.pdf").read_bytes() != written
    with pytest.raises(puzzlelens.InputError, match="PDF"):
        puzzlelens.worksheets(tmp_path / "sheets.png")
