"""A board of symbols with one cell asked for -> whole readings of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from puzzlelens.core.alphabet import ASKED, EMPTY, OUTLINES
from puzzlelens.core.causes import Cause
from puzzlelens.core.geometry import Array, Lattice
from puzzlelens.core.reading import ANYTHING
from puzzlelens.core.sorts import Sort
from puzzlelens.vision import cut
from puzzlelens.vision.find.candidates import Candidate
from puzzlelens.vision.find.detection import CELL_ODDS
from puzzlelens.vision.find.squares import Square, squares
from puzzlelens.vision.models.runtime import logit, normalised, softmax
from puzzlelens.vision.models.symbols import Role, SymbolPredictions, log_odds
from puzzlelens.vision.read import CLOSE, FAR, Hypothesis, Job
from puzzlelens.vision.read.conditions import Conditions
from puzzlelens.vision.read.doubt import SURE, Cells, assessed
from puzzlelens.vision.read.poses import POSE_PRIORS
from puzzlelens.vision.read.shapes.answer_bar import Bar, matched, read_bar
from puzzlelens.vision.read.shapes.likeness import pair_evidence
from puzzlelens.vision.read.shapes.marks import COVERED, FIRST_SYMBOL, TWINS, Marks
from puzzlelens.vision.read.shapes.naming import Prints, names_for
from puzzlelens.vision.read.shapes.places import Places, outlined, sizes_at

UNASKED = -5  # log chance of a ?, below which a board has none
LEAST_FIT = 0.6  # log odds for each cell, below which a board is some other game
LEAST_MARGIN = 0.6  # pitches from the centre of a cell to the edge of the picture
TINY = 0.65  # a symbol's size by its outline, against the finder's
FAINT_COVER = 0.2  # chance
ODD_PIXELS = 0.1  # share of a cell, the most unusual, by which it stands out


@dataclass(frozen=True, eq=False)
class _Board:
    """A square with each cell labelled. The arrays leave out the cell that is asked for."""

    square: Square
    conditions: Conditions
    asked: int
    certainty: float  # that it is the one
    seen: SymbolPredictions
    content: float  # pixels across a symbol, by its outline
    bar: Bar | None
    labels: Array
    chances: Array
    strays: int  # cells that the square leaves out, and that nothing explains
    score: float

    @property
    def extent(self) -> int:
        """Cells that it must account for. Round a plain ?, some may be bare page."""
        seen = self.square.lattice.seen
        return self.strays + int(seen.sum() if self.certainty > SURE[Sort.SHAPES] else seen.size)


def read_shapes(job: Job, found: Candidate, sizes: Sequence[int]) -> Iterator[Hypothesis]:
    boxes = cache(lambda: outlined(job.page.colour, found.lattice))
    likely = squares(job.page.grey, found, sizes, CLOSE + CELL_ODDS, 2 * CELL_ODDS)
    boards = list(filter(None, (_labelled(job, found, square, boxes) for square in likely)))
    for at, board in enumerate(boards):
        # The finder misjudges a symbol that is tiny, and its outline does not.
        lattice, lead = board.square.lattice, max(each.score for each in boards) - board.score
        if lead < FAR and board.content < TINY * lattice.content:
            square = replace(board.square, lattice=replace(lattice, content=board.content))
            again = _labelled(job, found, square, boxes)
            boards[at] = again if again and again.score > board.score else board
    boards = [each for each in boards if each.score > LEAST_FIT * each.extent]
    least = max((board.score for board in boards), default=0) - CLOSE
    yield from (_hypothesis(job, board) for board in boards if board.score > least)


def _labelled(
    job: Job, found: Candidate, square: Square, boxes: Callable[[], Array]
) -> _Board | None:
    lattice, size = square.lattice, square.lattice.shape[0]
    seen = job.models.symbols()(crops := Places.of(lattice).crops(job))
    asking = seen.roles[:, [Role.ASKED]]
    poses = np.log((asking * seen.poses).max(axis=0) / asking.max()) + POSE_PRIORS / 2
    if pose := int(poses.argmax()):
        lattice = lattice.posed(pose)
        seen = job.models.symbols()(crops := Places.of(lattice).crops(job))
    asked, certainty = _question_cell(job, lattice, seen)
    # Without a ?, only plain shapes or an answer bar tell a board from a keypad or a word game.
    symbols = seen.roles[:, Role.SYMBOL]
    plain = symbols @ seen.shapes[:, : len(OUTLINES)].sum(axis=1) / (symbols.sum() + 1)
    lacking = np.log(min(seen.roles[asked, Role.ASKED], certainty) + np.exp(UNASKED)) / UNASKED
    score = square.score + poses[pose] - CELL_ODDS * size**2 * lacking * (1 - plain / 2)
    if score < 0:
        return None
    conditions = Conditions(job.page.grey, lattice, found.detection, on_paper=False)
    cells = np.delete(np.arange(size**2), asked)
    seen = replace(seen, roles=_roles(seen.roles, conditions.hidden.ravel()))[cells]
    sizes = sizes_at(lattice.centres.reshape(-1, 2), boxes(), lattice)
    sizes[sizes == 0] = lattice.content
    content = float(np.quantile(sizes[symbols >= symbols.max() / 2], 2 / 3, method="nearest"))
    fitting = boxes()[(boxes()[:, 2] > sizes.min() / 3) & (boxes()[:, 2] < 2 * content)]
    bar = read_bar(job, found.detection, replace(lattice, content=content), seen, fitting)
    offered = bar.offered if bar else np.zeros((len(cells), 0))
    alike = job.models.likeness()(pair_evidence(crops[cells], seen))
    # Two plain shapes with different names differ, however alike they look.
    named = seen.shapes[:, : len(OUTLINES)] * seen.roles[:, [Role.SYMBOL]]
    alike += 2 * np.log1p(np.exp(-FAR) + named @ named.T - np.outer(*[named.sum(axis=1)] * 2))
    labels, chances, fit = Marks(size, cells, seen.roles, alike, offered).labelled()
    if len(set(labels[labels >= FIRST_SYMBOL])) < 2:
        return None
    strays = np.ones(len(square.left_out), bool)
    if bar:
        apart = np.linalg.norm(square.left_out[:, None] - bar.places.centres, axis=2)
        in_step, boxed = apart < lattice.pitch / 2, sizes_at(square.left_out, fitting, lattice) > 0
        # The finder sees bare cells in a patterned page. A whole bar rules them out.
        strays = ~in_step.any(axis=1) & (boxed | (len(bar.shapes) != size))
        # An option that could be a cell would be as like the symbols if it were one.
        score += min(bar.score, 2 * CLOSE) * np.mean(~in_step.any(axis=0))
    score += fit + CELL_ODDS * np.sum(~strays)
    parts = seen, content, bar, labels, chances, int(strays.sum()), score
    return _Board(square, conditions, asked, certainty, *parts)


def _hypothesis(job: Job, board: _Board) -> Hypothesis:
    lattice, labels, asked, bar = board.conditions.lattice, board.labels, board.asked, board.bar
    size, roles, blank = lattice.shape[0], board.seen.roles, labels < FIRST_SYMBOL
    symbols, places, at = np.unique(labels[~blank]), Places.of(lattice), divmod(asked, size)
    groups = [np.flatnonzero(labels == label) for label in symbols]
    prints = [Prints(places[each + (each >= asked)], board.seen.shapes[each]) for each in groups]
    names, options = _symbols_and_options(job, prints, groups, bar, size)

    def whole(values: Array, of_asked: Array | int) -> Array:
        return np.insert(values, asked, of_asked, axis=0).reshape(size, size, *values.shape[1:])

    known, empty = board.chances[:, symbols], board.chances[:, :COVERED].sum(axis=1)
    table = np.column_stack([known, 0 * empty, (1 - empty - known.sum(axis=1)).clip(0), empty])
    table = whole(table, np.eye(len(table.T))[len(names)])
    shown = whole(np.where(blank, len(names) + 2, symbols.searchsorted(labels)), len(names))
    nothing, twins = roles[:, Role.EMPTY] + roles[:, Role.PLACEHOLDER], np.bincount(labels)[labels]
    unaided = np.where(blank, nothing, roles[:, Role.SYMBOL])
    own = {"unaided": logit(whole(unaided, 1)), "twins": np.log(whole(twins, size))}
    found = Cells(Sort.SHAPES, (*names, ASKED, ANYTHING, EMPTY), table, shown, own)
    reading, confidence, evidence = assessed(found, board.conditions, job.models)
    # Where a line is cut off, one that crosses it is left over, and may pass for a bar.
    fair = bar and len(options) == size and bar.offered[~blank].max(axis=1).min() > 0
    left_over, many = board.strays if fair else len(board.square.left_out), max(3, size - 1)
    at_edge = lattice.clearance(job.page.grey).min() < LEAST_MARGIN * lattice.pitch
    flaws = {
        Cause.CUT_OFF: board.square.cut_off or (at_edge and left_over >= many),
        Cause.RAGGED: board.strays >= many,
        Cause.QUESTION_CELL: board.certainty < SURE[Sort.SHAPES],
    }
    reading = replace(reading, options=options, flaws=tuple(f for f in flaws if flaws[f])[:1])
    tiles = replace(lattice, content=float(places.tile_spans.mean()))
    score, row = board.score - FAR * (1 - board.certainty), bar.places.as_row() if bar else None
    return Hypothesis(reading.settled([at]), tiles, confidence, evidence, score, row)


def _question_cell(job: Job, lattice: Lattice, seen: SymbolPredictions) -> tuple[int, float]:
    """And the chance that it is. It has no twins, or else it is the one that stands out of them."""
    asked = seen.roles[:, Role.ASKED] * seen.poses[:, 0]
    twins = log_odds(seen.forms, seen.forms) > TWINS
    tiles = cut.cell_patches(job.page.colour, lattice, 1, 16).astype(np.float32)
    usual = np.tensordot(normalised(twins), tiles, 1)
    oddness = np.quantile(np.abs(tiles - usual).max(axis=3), 1 - ODD_PIXELS, axis=(1, 2)) + FAR
    standing = normalised(twins * oddness**CLOSE).diagonal() / np.sqrt(twins.sum(axis=1))
    chances = softmax(logit(asked).clip(max=CLOSE) + 2 * np.log(standing), 0)
    return (best := int(chances.argmax())), float(min(chances[best], 3 * asked[best]))


def _roles(roles: Array, hidden: Array) -> Array:
    """Any other ? is a placeholder, and a cell that looks empty under glare or a finger is not."""
    empty, symbol, asked, covered, placeholder = roles.T
    # A faint chance of being covered would excuse any symbol that does not fit.
    covered = covered * (covered / FAINT_COVER).clip(max=1)
    covered += np.exp(logit(hidden)) ** 2 * (1 - symbol * (hidden < 1))
    return normalised(np.column_stack([empty, symbol, 0 * asked, covered, placeholder + asked]))


def _symbols_and_options(
    job: Job, prints: list[Prints], groups: list[Array], bar: Bar | None, size: int
) -> tuple[list[str], tuple[str, ...]]:
    if not bar:
        return names_for(prints, job), ()
    odds = np.array([bar.offered[group].mean(axis=0) for group in groups]).T
    shown = matched(odds, max(size, len(odds)) - len(groups))
    for option, (group, own) in enumerate(zip(shown, bar.shapes[:, None], strict=True)):
        if group is None:
            shown[option] = len(prints)
            prints.append(Prints(bar.places[[option]], own))
        else:
            prints[group] = Prints(prints[group].places, np.r_[prints[group].shapes, own])
    return (names := names_for(prints, job))[: len(groups)], tuple(
        names[group or 0] for group in shown
    )
