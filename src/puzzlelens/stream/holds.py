"""Split a film, or a camera's frames, into holds of one view each, and drop the turns."""

from __future__ import annotations

from dataclasses import dataclass, field
from statistics import median

from puzzlelens.stream.frames import Frame

INTERVAL = 0.12  # seconds that a camera's frame counts for
FILM_INTERVAL = 0.19  # seconds between the frames of a film that are measured, at least
MOST_CHANGE = 0.25  # share of the detail, within a hold
CHANGE_NOISE = 0.06
SHARPER = 1.1  # times, for a frame to become the one that the next are compared with
LONGEST = 4.0  # seconds, after which a hold is read though it goes on
STEADY = 0.45  # seconds: a shorter hold may be part of a turn
BRIEF = 0.23  # seconds: a shorter one is read only if nothing better comes
SOFT = 0.8  # share of the last hold's sharpness, below which an unsteady one is a turn
RESTLESS = 1.3  # seconds with no hold, after which the sharpest frames are read all the same
MOST_KEPT = 8  # frames of one hold
LAST_SECONDS = 0.3  # of a hold, in which the next turn may have begun
AT_EDGE = 0.8  # weight of a frame that may catch a turn


@dataclass(eq=False)
class Hold:
    start: float
    stop: float
    frames: list[Frame] = field(default_factory=list)  # those worth reading, in order
    changes: dict[float, float] = field(default_factory=dict)  # by each frame's time
    steady: bool = False

    @property
    def seconds(self) -> float:
        return self.stop - self.start

    def is_at_edge(self, frame: Frame) -> bool:
        return frame.time == self.start or frame.time > self.stop - LAST_SECONDS

    def worth(self, frame: Frame) -> float:
        """A frame that is unlike the rest has something in the way, such as the next leaf."""
        usual = median(self.changes.values() or [0])
        unlike = max(0, self.changes.get(frame.time, usual) - usual - CHANGE_NOISE)
        return frame.sharpness * (AT_EDGE if self.is_at_edge(frame) else 1) * (1 - 2 * unlike)

    def keep(self, frame: Frame) -> None:
        """To make room, the softer of the two closest frames goes, so the rest stay spread out."""
        self.frames.append(frame)
        if len(self.frames) > MOST_KEPT:
            pairs = zip(self.frames, self.frames[1:], strict=False)
            closest = min(pairs, key=lambda pair: round(pair[1].time - pair[0].time, 1))
            self.frames.remove(min(closest, key=lambda each: each.sharpness))


class Segmenter:
    """Give `add` the frames in order. `hold` is the one that the last frame belongs to."""

    def __init__(self) -> None:
        self.hold = Hold(0, 0)
        self._anchor: Frame | None = None
        self._restless: Hold | None = None  # the best frames of brief holds in a row
        self._sharpness = 0.0  # of the last hold that was worth reading
        self._step, self._any_given = INTERVAL, False

    def add(self, frame: Frame) -> Hold | None:
        """The hold that this frame ends, if it is worth reading."""
        hold, anchor, ended = self.hold, self._anchor, None
        # A frame lasts until the next, which in a screen recording may be seconds.
        self._step, hold.stop = frame.time - hold.stop if anchor else INTERVAL, frame.time
        hold.steady = hold.seconds >= STEADY
        change = anchor.change_to(frame) if anchor else 1
        if not anchor or hold.seconds > LONGEST or change > MOST_CHANGE:
            ended = self._unless_turn(hold)
            self.hold, self._anchor = Hold(frame.time, frame.time), frame
        elif frame.sharpness > SHARPER * anchor.sharpness:
            self._anchor = frame
        else:
            hold.changes[frame.time] = change
        self.hold.keep(frame)
        return ended

    def finish(self) -> Hold | None:
        """What is left to read when no more frames come."""
        self.hold.stop += self._step
        self.hold.steady = self.hold.seconds >= STEADY
        ended, restless = self._unless_turn(self.hold), self._restless
        wanted = restless and restless.seconds >= STEADY and self._is_sharp(restless)
        return restless if wanted or not self._any_given else ended

    def _is_sharp(self, hold: Hold) -> bool:
        return max(hold.frames, key=hold.worth).sharpness >= SOFT * self._sharpness > 0

    def _unless_turn(self, hold: Hold) -> Hold | None:
        if not (best := max(hold.frames, key=hold.worth, default=None)):
            return None
        # The first hold may be the end of a longer one, where a film was cut into stretches.
        first = not (self._any_given or self._restless)
        if hold.steady or (hold.seconds >= BRIEF and (first or self._is_sharp(hold))):
            self._sharpness = best.sharpness
        else:
            restless = self._restless = self._restless or Hold(hold.start, hold.stop)
            restless.stop = hold.stop
            restless.keep(best)
            if restless.seconds < RESTLESS:
                return None
            hold = restless
        self._restless, self._any_given = None, True
        return hold
