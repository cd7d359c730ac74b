"""Lines of text -> the words and phrases in them, each weighed against the grid."""

from __future__ import annotations

import heapq
import math
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from statistics import fmean, median

from puzzlelens.core.reading import Reading, Word
from puzzlelens.core.text import Box, Line, Span
from puzzlelens.puzzles.words.finder import Finder
from puzzlelens.puzzles.words.mending import look_alike_slip, possible_runs
from puzzlelens.puzzles.words.runs import Run, straight_lines
from puzzlelens.puzzles.words.spelling import bare, letters_of

SHORTEST = 3  # letters: a shorter word is in any grid
STRANGER = -2.0  # the evidence of clear text that is not in the grid
CLEAR = 0.8  # the least chance of a letter, in text that is read clearly
LEGIBLE = 0.6  # the mean chance of its letters, in text that is read at all
PROOF = 6  # log odds against chance
LEAST_INK = 2e-4  # odds of a corrected reading, against the likeliest
LEAST_NO_INK = 0.03  # chance that a stretch read as a letter holds none
LIKELY_INK = 0.1  # odds against the likeliest reading
CLOSE = 1.5  # log odds, within which a second reading is a rival
BEAM = 12  # readings of an entry that are followed at once
WIDE_GAP = 1.5  # line heights between letters, which part two entries
_PHRASE = re.compile(r"[^\W_]+(?:(?:['’.&-]|\.? +| & )[^\W_]+)*")
_NUMBERING = re.compile(r"(?<![^\W_])(?:\d+|[^\W_]|[ivx]+)(?:\)|\. )")
_NUMBER = re.compile(r"(?<![^\W_])\d+(?![^\W_])")
_ASIDE = re.compile(r"[(\[][^)\]]*[)\]]?")
_SMALL_PRINT = re.compile(r"© ?\d|copyright|rights reserved|https?:|www\.", re.IGNORECASE)
_RINGS = "OoQD0ОоΟο"  # as a tick box is misread
_bare = cache(bare)


@dataclass(frozen=True, eq=False)
class Entry:
    """Characters `start` to `stop` of a line."""

    line: Line
    start: int
    stop: int
    word: Word
    ink: float = 0  # the odds of `word` against the likeliest reading; 0 if the grid lacks it
    log_odds: float = 0  # against the grid's holding it by chance
    nearly: bool = False  # the grid holds so much of it that it was meant to hold all

    @property
    def found(self) -> bool:
        return self.ink > 0

    @cached_property
    def characters(self) -> list[Span]:
        return self.line.characters[self.start : self.stop]

    @cached_property
    def box(self) -> Box:
        return replace(self.line.box, left=self.characters[0].left, right=self.characters[-1].right)

    @property
    def printed(self) -> str:
        return self.line.text[self.start : self.stop]

    @cached_property
    def length(self) -> int:
        return len(letters_of(self.word.text))

    @cached_property
    def capitals(self) -> bool:
        return sum(map(str.isupper, self.printed)) > sum(map(str.islower, self.printed))

    @cached_property
    def _chances(self) -> list[float]:
        return [p for span in self.characters for c, p in span.chances.items() if c.isalnum()]

    @property
    def weakest(self) -> float:
        return min(self._chances, default=1)

    @property
    def clear(self) -> bool:
        return not self.line.cut and self.weakest > CLEAR

    @property
    def legible(self) -> bool:
        return fmean(self._chances) > LEGIBLE

    @cached_property
    def sound(self) -> bool:
        """It is in the grid, and is no scrap or picture that happens to be."""
        return self.found and ((self.legible and self.length >= SHORTEST) or self.log_odds > PROOF)

    @property
    def evidence(self) -> float:
        """For its being on this grid's list. Text that is cut off or unclear says nothing."""
        return max(0, self.log_odds) * self.sound if self.found else STRANGER * self.clear


class Entries:
    """Finds the entries of lines, less those that only the page's other grids hold.

    With no `finder`, there is no grid to weigh them against.
    """

    def __init__(self, finder: Finder | None, neighbours: Sequence[Finder] = ()) -> None:
        self._finder, self._neighbours = finder, neighbours
        self._in_line, self._weighed = cache(self._parsed), cache(self._weigh)
        reading = finder.reading if finder else Reading.of([" "])
        # Every straight line of the grid, as it is printed and in `bare` letters.
        self._lines = [
            "".join(reading[at] for at in line) for line in straight_lines(reading.shape)
        ]
        self._grid = " ".join("".join(map(_bare, line)) for line in self._lines)
        self._has_digits = any(map(str.isdigit, self._grid))

    def __call__(self, lines: Sequence[Line]) -> list[Entry]:
        entries = [entry for line in lines for entry in self._in_line(line)]
        entries = self._without_markers(entries, r"(?:\d+|.)\W*(\w.*\w)", 0)
        entries = self._without_markers(entries, r"(\w.*?\w)\W*(?:\d+|.)", -1)
        return [
            entry
            for entry in entries
            if entry.found or not any(possible_runs(f, entry.word.text) for f in self._neighbours)
        ]

    def is_settled(self, entry: Entry) -> bool:
        """It is in the grid as it was read, and no thin letter can be missing at either end."""
        key, thin = bare(entry.word.text), "" if entry.capitals and entry.clear else "IL"
        longer = (each for letter in thin for each in (letter + key, key + letter))
        as_read = entry.found and bare(entry.word.misread) in ("", key) and not entry.word.rival
        return as_read and not any(each in self._grid for each in longer)

    def weight(self, line: Line) -> float:
        """Of two readings of a line, the one with more of the grid's words in it is the better."""
        return sum(max(0, entry.evidence) for entry in self([line]))

    def _parsed(self, line: Line) -> list[Entry]:
        """A line may hold a label, numbers, asides, a phrase or several words."""
        if _SMALL_PRINT.search(line.text):
            return []
        text = _blanked(_NUMBERING, _blanked(_ASIDE, line.text))
        text = text if self._has_digits else _blanked(_NUMBER, text)
        chars = list(text)
        for at in (at for at in range(1, len(text) - 1) if text[at] == " "):
            gap = line.characters[at + 1].left - line.characters[at - 1].right
            chars[at] = "," if gap > WIDE_GAP * line.box.height else " "
        phrases = _PHRASE.finditer("".join(chars), text.rfind(":") + 1)
        entries = [entry for phrase in phrases for entry in self._phrase(line, *phrase.span())]
        entries = [self._with_aside(entry) for entry in entries if entry.length > 1]
        # A sentence or an answer key has commas too, and short words that any grid holds.
        is_prose = len(entries) > 2 and sum(entry.evidence for entry in entries) < 0
        return [e for e in entries if e.log_odds > PROOF or not (is_prose and self._finder)]

    def _phrase(self, line: Line, start: int, stop: int) -> list[Entry]:
        """Whole, unless it is mostly words that the grid holds apart."""
        whole = self._weighed(line, start, stop)
        tokens = [each.span() for each in re.compile(r"\S+").finditer(line.text, start, stop)]
        parts: list[Entry] = []
        while tokens and not whole.found:
            tries = (self._weighed(line, tokens[0][0], end) for _, end in tokens[2::-1])
            part = next(each for each in tries if each.found or each.stop == tokens[0][1])
            parts, tokens = [*parts, part], [each for each in tokens if each[0] > part.stop]
        found = [part.length for part in parts if part.found and part.length >= SHORTEST]
        if len(found) > 1 and 2 * sum(found) > whole.length:
            return parts
        return [whole]

    def _with_aside(self, entry: Entry) -> Entry:
        """Of "Wise (Men)", the grid may hold the whole, or either part."""
        line = entry.line
        if aside := re.compile(r" ?\((\w[\w ]+)\)").match(line.text, entry.stop):
            whole = self._weighed(line, entry.start, aside.end(1))
            inner = replace(self._weighed(line, *aside.span(1)), start=entry.start)
            tries = (whole, entry, inner)
            return next((each for each in tries if each.found and each.length > 2), entry)
        return entry

    def _weigh(self, line: Line, start: int, stop: int) -> Entry:
        """The reading that ink and grid together make the likeliest; as read, if none fits."""
        text = _tidied(line.text[start:stop])
        entry, finder = Entry(line, start, stop, Word(text)), self._finder
        # A part of a word is in the grid as surely as the whole.
        if not finder or (line.cut_short and (start == 0 or stop == len(line.text))):
            return entry
        # Half a letter may be anything, and bent paths spell too much to vouch for it.
        if line.cut and (finder.bend or entry.weakest < CLEAR):
            return entry
        readings = {finder.speller.capitals(text): (1.0, text)}
        for ink, other in self._readings(entry, finder) if not line.cut else ():
            other = other if finder.runs(other) or finder.bend else self._with_accents(other)
            readings.setdefault(finder.speller.capitals(other), (ink, other))
        tries = []
        for ink, other in readings.values():
            if runs := possible_runs(finder, other):
                run = max(runs, key=lambda each: each.odds(finder.reading))
                word, odds = Word(other, text * (other != text)), ink * run.odds(finder.reading)
                log_odds = _surprise(finder, run) + math.log(odds)
                tries.append((Entry(line, start, stop, word, ink, log_odds), run))
        tries.sort(key=lambda each: -each[0].log_odds)
        for best, run in tries:
            plain = best.ink > LIKELY_INK and not run.differences(finder.reading)
            if plain or best.log_odds + math.log(entry.weakest) * bool(best.word.misread) > 0:
                others = (each for each, its in tries if its.letters != run.letters)
                close = (e.word.text for e in others if e.log_odds > best.log_odds - CLOSE)
                return replace(best, word=replace(best.word, rival=next(close, "")))
        return replace(entry, nearly=_is_near_miss(finder, text))

    def _with_accents(self, text: str) -> str:
        """As the grid has it, if they differ in accents alone. Small print blurs those."""
        key = bare(text)
        parts = (line[at : at + len(key)] for line in self._lines for at in range(len(line)))
        return next((part for part in parts if "".join(map(_bare, part)) == key), text)

    def _readings(self, entry: Entry, finder: Finder) -> Iterator[tuple[float, str]]:
        """The likeliest that lie in the grid, each with its odds against the likeliest of all."""
        line, characters, bend = entry.line, entry.line.characters, finder.bend
        least = LEAST_INK
        if any(not run.differences(finder.reading) for run in finder.runs(entry.word.text)):
            least = LIKELY_INK
        elif look_alike_slip(finder, entry.word.text):  # it may be right, and the grid misread
            least = LIKELY_INK**3
        # The gaps at its ends may hold a letter that was missed, or a tick box.
        left = characters[entry.start - 1].right if entry.start else line.spans[0].left
        right = characters[entry.stop].left if characters[entry.stop :] else line.spans[-1].right
        best = math.prod(p for span in entry.characters for p in span.chances.values())
        paths: dict[float, list[tuple[float, str, str]]] = defaultdict(list)
        paths[left] = [(1 / best, "", "")]
        for span in (each for each in line.spans if left <= each.left < each.right <= right):
            paths[span.left] = heapq.nlargest(BEAM, paths[span.left])
            for char, chance in span.chances.items() if paths[span.left] else ():
                beside = span.right <= entry.box.left or span.left >= entry.box.right
                odd = (beside and char in {*_RINGS}) or (char == "l" and entry.capitals)
                if (_bare(char) or chance > LEAST_NO_INK) and not odd:
                    paths[span.right] += (
                        (odds * chance, text + char, key + _bare(char))
                        for odds, text, key in paths[span.left]
                        if odds * chance > least and (bend or key + _bare(char) in self._grid)
                    )
        likeliest = heapq.nlargest(BEAM, paths[right])
        return ((odds, _tidied(text)) for odds, text, key in likeliest if len(key) >= SHORTEST)

    def _without_markers(self, entries: list[Entry], pattern: str, edge: int) -> list[Entry]:
        """A tick box or a bullet is often read as a letter, and the grid may have that one too.

        So the list as a whole tells: other words need theirs taken off, or it hangs in the margin.
        `pattern` finds the rest of an entry, without the marker at its `edge`.
        """

        @cache
        def rest(entry: Entry) -> Entry:
            found = re.compile(pattern).fullmatch(entry.line.text, entry.start, entry.stop)
            cut = entry.line.cut_short
            return self._weighed(entry.line, *found.span(1)) if found and not cut else entry

        doubted = (entry for entry in entries if entry.ink < LIKELY_INK)
        needy = [e for e in doubted if rest(e).sound and e.ink < rest(e).ink * LIKELY_INK]
        edges = Counter(entry.printed[edge] for entry in needy)
        markers = {*_RINGS, *string.digits, *(char for char in edges if edges[char] > 2)}
        apart = [entry for entry in needy if len(entry.printed.split()[edge]) == 1]
        needy = [entry for entry in needy if entry.printed[edge] in markers or entry in apart]
        plain = [entry for entry in entries if entry.found and entry.printed[edge] not in markers]
        marked = sum(not e.found and e.printed[edge] in markers for e in needy)
        rings = [e for e in entries if " " in e.printed and e.printed.split()[edge] in [*_RINGS]]

        def has_marker(entry: Entry) -> bool:
            if len(rings) > 2 and entry in rings:
                return True
            if entry in needy:
                hangs = _hangs(entry, rest(entry), plain)
                return marked > 1 or (not entry.found if hangs is None else hangs)
            if not marked or entry.printed[edge] not in markers:
                return False
            hangs = _hangs(entry, rest(entry), [*plain, *map(rest, needy)])
            return marked > max(1, len(plain)) if hangs is None else hangs

        return [rest(entry) if has_marker(entry) else entry for entry in entries]


def _hangs(entry: Entry, rest: Entry, words: Sequence[Entry]) -> bool | None:
    """Whether its first character stands left of its column. None if the column has no margin."""
    box = entry.box
    starts = [w.box.left for w in words if w.box.left < box.right and box.left < w.box.right]
    margin, slack = median(starts or [0]), box.height / 2
    aligned = sum(abs(start - margin) < slack for start in starts)
    if rest.start == entry.start or 2 * aligned <= len(starts):
        return None
    return margin - box.left > slack > abs(rest.box.left - margin)


def _is_near_miss(finder: Finder, text: str) -> bool:
    near = finder.nearest(text)
    return near is not None and _surprise(finder, near) > PROOF


def _surprise(finder: Finder, run: Run) -> float:
    """The log odds against chance of the letters in which a word and the grid agree."""
    pairs = zip(run.cells, run.letters, strict=True)
    return -math.log(finder.by_chance(c for at, c in pairs if finder.reading[at] == c))


def _tidied(text: str) -> str:
    """Print that is spaced out is read with a space after each letter."""
    parts = re.sub(r"[^\w '’.&-]", "", text).strip("'’.&-").split()
    return ("" if 2 * len(parts) > sum(map(len, parts)) else " ").join(parts)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: "," * len(match[0]), text)
