"""Read each hold: its best frame, and more frames only while doubt remains."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from puzzlelens.core.errors import InputError
from puzzlelens.core.geometry import Lattice, Page
from puzzlelens.stream.frames import Frame
from puzzlelens.stream.fuse import FusedGrid
from puzzlelens.stream.grids import fused, grouped
from puzzlelens.stream.holds import Hold, Segmenter
from puzzlelens.stream.observation import Moment, Observation, moved_scan, observed
from puzzlelens.vision.engine import Scan

MOST_FRAMES = 5  # read of one hold
APART = 0.4  # seconds, within which two frames share much of their blur, and a thumb its place
UNCOVERED = 1.4  # times the detail, where something has moved off the page
ROOM = 8, 4  # rows and columns round a grid that is read alone, for its number and for shake


class RetryRequest(NamedTuple):
    max_retries: int  # frames in a row that may bring nothing new
    only: FusedGrid | None = None  # the grid to read again, if the others are done with


Scanner = Callable[[Page], list[Scan]]
RetryPolicy = Callable[[Sequence[FusedGrid]], RetryRequest]


class HoldReader:
    """What the frames of one hold have shown so far, and which to read next."""

    def __init__(self, hold: Hold, earlier: Sequence[FusedGrid] = ()) -> None:
        """A jolt can split a hold in two, so what the `earlier` part settled stays settled."""
        self.hold = hold
        self.read: list[Frame] = []
        self.observations: list[Observation] = []
        self.grids: list[FusedGrid] = []
        self._earlier = [each for grid in earlier for each in grid.observations[:MOST_FRAMES]]

    @property
    def wants_middle(self) -> bool:
        """A frame at the edge may already show a strip of the next page, so it is not enough."""
        at_edge = self.hold.is_at_edge
        return all(map(at_edge, self.read)) and not all(map(at_edge, self.hold.frames))

    def next_frame(self) -> Frame | None:
        """Sharp where the doubts are, and not next to a frame that has been read."""
        hold, times = self.hold, [frame.time for frame in self.read]
        unread = [frame for frame in hold.frames if frame not in self.read]
        scans = (grid.scan_on(grid.best) for grid in self.grids if grid.reading.doubts)
        doubted = np.array([s.lattice.centres[cell] for s in scans for cell in s.reading.doubts])
        if times and (self.wants_middle or not len(doubted)):
            # The first frame often has a leaf in motion, which is slow to read and tells little.
            unread = [frame for frame in unread if frame.time > hold.start]
        detail = {f: f.detail_at(doubted) if len(doubted) else 1 for f in (*unread, *self.read)}
        if covered := 2 * sum(grid.arrays.hidden.sum() for grid in self.grids) > len(doubted):
            # What a thumb hides in two frames, it hides between them too, unless it is seen to go.
            enough = UNCOVERED * max(detail[frame] for frame in self.read)
            first, last = min(times), max(times)
            unread = [f for f in unread if not first < f.time < last or detail[f] > enough]

        def promise(frame: Frame) -> float:
            apart = min([APART, *(abs(frame.time - time) for time in times)]) / APART
            return hold.worth(frame) ** 2 * detail[frame] * (apart if covered else 2 + apart)

        return max(unread, key=promise, default=None)

    def add(self, frame: Frame, scans: Sequence[Scan]) -> list[Observation]:
        hold = self.hold
        first_choice = self.wants_middle and not hold.is_at_edge(frame)
        moment = Moment(frame.time, hold.start, hold.stop, hold.steady, first_choice)
        new = observed(frame.page, scans, moment)
        self.read.append(frame)
        self.observations += new
        groups = grouped(self.observations + self._earlier)
        self.grids = [fused(g) for g in groups if any(each in self.observations for each in g)]
        return new


def observe(
    samples: Iterable[tuple[float, Page]], scan: Scanner, policy: RetryPolicy
) -> Iterator[Observation]:
    """Of a film, from each frame's time and picture."""
    grids: Sequence[FusedGrid] = ()
    for hold in holds(samples):
        reader, near = HoldReader(hold, grids), None
        most_sure = fruitless = 0
        while len(reader.read) < MOST_FRAMES and (frame := reader.next_frame()):
            scans = _scan_near(frame.page, near, scan) if near else scan(frame.page)
            yield from reader.add(frame, scans)
            sure = sum(grid.arrays.merit[-1] for grid in reader.grids)
            fruitless = fruitless + 1 if len(reader.read) > 1 and sure <= most_sure else 0
            most_sure = max(most_sure, sure)
            retries, only = policy(reader.grids)
            alone = only.observations if only and not reader.wants_middle else ()
            near = next((e.scan.lattice for e in reversed(reader.observations) if e in alone), None)
            if fruitless >= min(
                max(retries, reader.wants_middle), MOST_FRAMES if hold.steady else 1
            ):
                break
        grids = reader.grids
        for frames in hold.frames, reader.read:  # or they would outlast the next hold's
            frames.clear()


def holds(samples: Iterable[tuple[float, Page]]) -> Iterator[Hold]:
    segmenter = Segmenter()
    try:
        yield from filter(None, (segmenter.add(Frame(*sample)) for sample in samples))
    except InputError:  # the hold in hand came before the damage
        yield from filter(None, [segmenter.finish()])
        raise
    yield from filter(None, [segmenter.finish()])


def _scan_near(page: Page, lattice: Lattice, scan: Scanner) -> list[Scan]:
    """One page of a spread costs half as much as both."""
    rows, cols = ([-room, side - 1 + room] for room, side in zip(ROOM, lattice.shape, strict=True))
    corners = lattice.at(*np.meshgrid(cols, rows)).reshape(-1, 2).clip(0).astype(int)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    window = np.s_[top:bottom, left:right]
    back = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]], float)
    scans = scan(Page(page.grey[window], lambda: page.colour[window]))
    return [s for s in (moved_scan(each, back) for each in scans) if s.lattice.overlaps(lattice)]
