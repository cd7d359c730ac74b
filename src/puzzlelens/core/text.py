"""Text as vision reads it: lines with their places, and the chances of each character."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

MARK = "□"  # ink that is no letter of ours


@dataclass(frozen=True)
class Box:
    """A place on an upright page, in pixels."""

    left: float
    right: float
    middle: float  # y
    height: float


@dataclass(frozen=True)
class Span:
    """A stretch of a line that may be one character. "" is the chance that it holds none."""

    left: float
    right: float
    chances: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Line:
    """Each chain of spans from end to end is one way to read it."""

    box: Box
    spans: Sequence[Span]  # by their left ends
    cut: bool = False  # by the edge of the picture
    cut_short: bool = False  # at an end, so that whole letters may be lost
    colours: tuple[float, ...] = (0,) * 6  # RGB of its paper, then the tint of its ink

    @cached_property
    def characters(self) -> list[Span]:
        return likeliest(self.spans)

    @cached_property
    def text(self) -> str:
        return "".join(char for span in self.characters for char in span.chances)


def likeliest(spans: Sequence[Span]) -> list[Span]:
    """The likeliest chain, each span with one character. A gap's chance goes to the one before."""
    best: dict[float, tuple[float, list[Span]]] = {spans[0].left: (1.0, [])}
    for span in spans:
        char, chance = max(span.chances.items(), key=lambda each: each[1])
        so_far, chain = best[span.left]
        if so_far * chance > best.get(span.right, (-1.0, []))[0]:
            if char:
                chain = [*chain, replace(span, chances={char: chance})]
            elif chain:
                lessened = {each: p * chance for each, p in chain[-1].chances.items()}
                chain = [*chain[:-1], replace(chain[-1], chances=lessened)]
            best[span.right] = so_far * chance, chain
    return best[max(best)][1]
