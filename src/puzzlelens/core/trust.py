"""The one place that decides whether an answer is trusted, and says why not.

Vision reports what it doubts. A kind solves, and reports whether its answer hangs on a doubt.
Neither says `unsure`.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from puzzlelens.core.answer import Answer
from puzzlelens.core.causes import Cause, advice
from puzzlelens.core.reading import Reading, counted

MOST_DOUBTFUL = 0.05  # share of a grid's cells
MINOR_CAUSE = 0.25  # share of the gravest cause's weight, below which a cause is not named


def judged(answer: Answer) -> Answer:
    """Withdraw our word for an answer if its reading is too poor, whatever the kind."""
    reading = answer.reading
    flaws, of_cells = flaws_of(reading), cell_causes(reading)
    notices = (advice([notice]) for notice in reading.notices)
    answer = replace(answer, causes=(*flaws, *of_cells), warnings=(*answer.warnings, *notices))
    if Cause.NO_MARGIN in flaws and answer.status != "not_found":
        # What was found is there, whatever lies beyond the edge.
        flaws.remove(Cause.NO_MARGIN)
        answer = replace(answer, warnings=(*answer.warnings, advice([Cause.NO_MARGIN])))
    if flaws:
        message = advice(flaws)
    elif answer.hangs:
        message = f"{answer.hangs} {advice(of_cells)}".strip()
    elif is_illegible(reading):
        unread = counted(len(reading.doubts), "cell")
        message = f"{unread} could not be read for certain. {advice(of_cells)}"
    else:
        return answer
    return replace(answer, status="unsure", message=message)


def is_illegible(reading: Reading) -> bool:
    """With so many cells in doubt, even those that seem clear prove nothing."""
    return len(reading.doubts) > max(1, MOST_DOUBTFUL * reading.shape[0] * reading.shape[1])


def flaws_of(reading: Reading) -> list[Cause]:
    """A person who has checked every cell vouches for the grid, but not for what is beyond it."""
    if len(reading.checked) < reading.shape[0] * reading.shape[1]:
        return list(reading.flaws)
    at_edge = {Cause.CUT_OFF, Cause.NO_MARGIN} & set(reading.flaws)
    of_rules = [
        flaw for flaw in reading.flaws if flaw in (Cause.UNKNOWN_MARKS, Cause.UNCLEAR_RULES)
    ]
    return of_rules + [Cause.NO_MARGIN] * any(at_edge)


def cell_causes(reading: Reading) -> list[Cause]:
    """The gravest first: one hidden cell counts for more than many that are nearly sure."""
    weights: dict[Cause, float] = defaultdict(float)
    for cell, cause in reading.doubts.items():
        weights[cause] += 1.01 - reading.rivals(cell).get(reading[cell], 0)
    least = MINOR_CAUSE * max(weights.values(), default=0)
    return sorted((c for c in weights if weights[c] >= least), key=lambda c: -weights[c])
