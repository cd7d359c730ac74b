"""Observations -> the different grids that they show, each fused."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from puzzlelens.core import trust
from puzzlelens.core.causes import Cause
from puzzlelens.core.reading import Reading
from puzzlelens.stream.align import overlap
from puzzlelens.stream.fuse import FusedGrid, fuse
from puzzlelens.stream.observation import Observation

RUN = 12  # symbols along a row, by which a grid is looked up among many
FEW_GRIDS = 12  # which can all be compared
FAR = 0.75  # share of the closest frame's pitch, below which a frame is from too far away
NEARBY = 3.0  # seconds between a turning leaf and the pages that it is made of
Size = tuple[int, int]


def is_legible(reading: Reading) -> bool:
    return not trust.is_illegible(reading) and Cause.OTHER_SCRIPT not in reading.flaws


def is_sound(reading: Reading) -> bool:
    return not reading.flaws and not trust.is_illegible(reading)


def grids_of(observations: Sequence[Observation], size: Size | None = None) -> list[FusedGrid]:
    """In the order first shown, without what a film shows only in mid-turn."""
    grids = [fused(group, size) for group in grouped(observations)]
    poor = [grid for grid in grids if grid.filmed and not _standing(grid)[0]]
    turns = {grid for grid in poor if _is_turn(grid, grids)}
    return sorted((grid for grid in grids if grid not in turns), key=_first_shown)


def grouped(observations: Sequence[Observation]) -> list[list[Observation]]:
    """By the grid that they show, the best of each first."""
    shapes = Counter(each.reading.shape for each in observations)

    def rank(each: Observation) -> tuple[object, ...]:
        # A lattice that ran over two pages has the most cells, but must not lead a group.
        sharp, whole, sure = each.arrays.merit
        return sharp, whole, shapes[each.reading.shape], sure

    groups: list[list[Observation]] = []
    by_run: dict[str, list[int]] = defaultdict(list)
    for each in sorted(observations, key=rank, reverse=True):
        rows, starts = list(map("".join, each.reading.grid)), each.reading.shape[1] - RUN + 1
        likely = groups
        # A sound, wide reading is sure to share runs with its group, which spares comparing it.
        clean = starts > RUN // 2 and is_sound(each.reading)
        if clean or len(groups) > FEW_GRIDS:
            runs = {row[at : at + RUN] for row in rows for at in range(max(1, starts))}
            votes = Counter(index for run in by_run.keys() & runs for index in by_run[run])
            likely = [groups[index] for index, count in votes.most_common(3) if count > clean]
        if group := next((group for group in likely if _same(group[0], each)), None):
            group.append(each)
            continue
        ends = 0, max(0, starts) // 2, max(0, starts - 1)
        for run in {row[at : at + RUN] for row in rows for at in ends}:
            by_run[run].append(len(groups))
        groups.append([each])
    return groups


def _same(one: Observation, other: Observation) -> bool:
    """A photo's page number is trusted. A film's is small, and often misread."""
    numbers = {e.scan.printed_page for e in (one, other) if not e.moment and is_legible(e.reading)}
    apart = one.scan.kind is not other.scan.kind or len(numbers - {None}) > 1
    return not apart and overlap(one.arrays, other.arrays).same


def fused(group: Sequence[Observation], size: Size | None = None) -> FusedGrid:
    """A frame from far off, or perhaps from a turn, has a vote only if that settles something."""
    fitting = list(group)
    if size and any(each.reading.shape == size for each in group):
        # A larger one has run into the facing page, or taken in a line of text.
        shapes = ((each, each.reading.shape) for each in group)
        fitting = [each for each, (rows, cols) in shapes if rows <= size[0] and cols <= size[1]]
    pitches = {each: each.scan.lattice.pitch for each in fitting if each.moment}
    fitting.sort(key=lambda each: -pitches.get(each, 0))
    near = [e for e in fitting if not e.moment or pitches[e] > FAR * max(pitches.values())]
    trusted = [each for each in near if not each.moment or each.moment.steady] or near
    tiers = [trusted, fitting] if len(trusted) < len(fitting) else [fitting]
    tries = (fuse(tier, [each for each in group if each not in tier]) for tier in tiers)
    return max(tries, key=lambda grid: grid.arrays.merit)


def _first_shown(grid: FusedGrid) -> tuple[tuple[int, float], int]:
    """A turn shows the next right-hand page before its left-hand one, so turns do not count."""
    held = [each for each in grid.observations if not each.moment or each.moment.is_settled]
    held = held or list(grid.observations)
    shown = ((each.source, each.moment.start if each.moment else 0) for each in held)
    return min(shown), next((each.side for each in held if each.side), 0)


def _standing(grid: FusedGrid) -> tuple[bool, bool, bool, int, bool]:
    """Whether it is surely a page of its own; and then, how likely."""
    sound, moments = is_sound(grid.reading), [e.moment for e in grid.observations if e.moment]
    settled = sound and any(each.is_settled for each in moments)
    steady, chosen = any(m.steady for m in moments), any(m.first_choice for m in moments)
    return settled, sound, steady, len(moments), chosen


def _is_turn(grid: FusedGrid, grids: Sequence[FusedGrid]) -> bool:
    """A leaf in mid-turn can make a whole and sure grid out of parts of two pages."""
    standing, index = _standing(grid), grids.index(grid)
    better = [
        other
        for at, other in enumerate(grids)
        if any(a == b and abs(s - t) < NEARBY for a, s in grid.pictures for b, t in other.pictures)
        and (_standing(other), -at) > (standing, -index)
    ]
    _, sound, steady, *_ = standing
    scrap = bool(better) and not sound and not steady
    return scrap or any(overlap(other.arrays, grid.arrays).related for other in better)
