"""Which of the text on a page is a grid's list of words.

Entries that are set together form a block. A block is part of the list if the grid holds more of
it than chance would give. Whatever else follows its words, set in the same way, is a word too: it
may be one that the setter left out of the grid.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

from puzzlelens.core.reading import Word
from puzzlelens.core.text import Box, Line
from puzzlelens.puzzles.words.entries import LIKELY_INK, PROOF, SHORTEST, Entry
from puzzlelens.puzzles.words.spelling import letters_of

Text = TypeVar("Text", Entry, Line)
SAME_SIZE = 1.4  # the greatest ratio of heights
SAME_COLOURS = 40  # the greatest distance between them
SAME_STEP = 1.25  # the greatest ratio of a step between rows to the list's usual one
NEXT_ROW, NEXT_WORD, NEXT_COLUMN = 3, 2, 9  # line heights, at most
SURE = 0.97  # chance for each letter of a word so short that any grid may hold it
WORD_SHAPE = 1.3  # width to height: less is a tick box or a bullet
_LABEL = re.compile(r":|\b(words?|list)\W*$|\bto find\b", re.IGNORECASE)
_FURNITURE = re.compile(
    r"\b(WORDS|WORD ?(LIST|BANK|SEARCH|FIND)|TO FIND|FIND THE|PALABRAS|PALAVRAS|MOTS|WÖRTER)\b"
    r"|^(NAME|DATE|HINTS?|SCORE|TIME|LEVEL|MENU|NEXT|RESET|NEW GAME|SOLUTION|ACROSS|DOWN)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PrintedList:
    entries: Sequence[Entry] = ()
    passed_over: Sequence[Entry] = ()  # set like the list, but cut off, unclear or apart from it

    def words(self) -> list[Word]:
        """Down each column in turn, or along the lines if the words run on."""
        if any(a.line is b.line for a, b in zip(self.entries, self.entries[1:], strict=False)):
            return [e.word for e in sorted(self.entries, key=lambda e: (e.box.middle, e.start))]
        columns = sorted(_blocks(self.entries, _stacked), key=lambda c: min(e.box.left for e in c))
        return [e.word for column in columns for e in sorted(column, key=lambda e: e.box.middle)]

    def unread(self, lines: Sequence[Line]) -> int:
        """How many of its words are lost in these lines, which gave no entry."""
        boxes, step = [entry.box for entry in self.entries], _usual_step(self.entries)
        lost = [
            line
            for line in lines
            if line.box.right - line.box.left > WORD_SHAPE * line.box.height
            if not re.search(r"[\d:(\[]", line.text)
            if _among(line.box, boxes) or any(_in_step(line.box, box, step) for box in boxes)
            if not any(_in_row(line.box, e.box, 0) for e in (*self.entries, *self.passed_over))
        ]
        return len([*_blocks(lost, lambda a, b: _in_row(a, b, 0))])

    def gaps(self, known: Sequence[Box]) -> list[Box]:
        """The places above and below its words that are clear of the `known` ones."""
        taken, step = list(known), _usual_step(self.entries)
        for entry in self.entries if step else ():
            column = [each.line.box for each in self.entries if _stacked(entry.box, each.box)]
            left = min((box.left for box in column), default=entry.line.box.left)
            right = max((box.right for box in column), default=entry.line.box.right)
            for middle in (entry.box.middle - step, entry.box.middle + step):
                gap = Box(left, right, middle, entry.box.height)
                if not any(_in_row(gap, box, 0) for box in taken):
                    taken.append(gap)
        return taken[len(known) :]


def chosen(entries: Sequence[Entry], lines: Sequence[Line], all_listed: bool) -> PrintedList:
    """With `all_listed`, the page is known to be a list, as if it had a label."""
    labels = [line for line in lines if _LABEL.search(line.text)]
    blocks = [block for block in _blocks(entries, _linked) if _found(block)]
    labelled = [
        block
        for block in blocks
        if len(_found(block)) == len(block)
        and (all_listed or any(_under(label, each) for label in labels for each in block))
    ]
    # One word may be a title or a button, but words that stand alone vouch for each other.
    alone = [entry for block in blocks if len(_found(block)) == 1 for entry in block]
    proved = [block for block in blocks if _evidence(block) > PROOF and len(_found(block)) > 1]
    if len(_found(alone)) > (2 if proved else 1) and _evidence(alone) > PROOF:
        proved.append(alone)
    proved = proved or labelled
    if not proved:
        return PrintedList()
    main = _found(max(proved, key=_evidence))
    listed = []
    for block in proved:
        strong = [entry for entry in block if entry.evidence > PROOF]
        words = [e for e in _found(block) if _set_like(e, main) or (e in strong and strong[1:])]
        listed += words if _found(block) == main or _evidence(words) > PROOF else []
    sound = [entry for block in blocks if _evidence(block) >= 0 for entry in _found(block)]
    others = [entry for entry in entries if entry not in listed]
    return _grown(list(dict.fromkeys(listed)), others, sound) if listed else PrintedList()


def longest(entries: Sequence[Entry]) -> PrintedList:
    """With no grid to go by, the longest block of short entries is the list."""
    plain = [e for e in entries if e.clear and len(e.word.text.split()) <= SHORTEST]
    plain = [entry for entry in plain if not _FURNITURE.search(entry.word.text)]
    blocks = _blocks(plain, lambda a, b: _linked(a, b) or _in_row(a, b, NEXT_COLUMN))
    block = max(blocks, key=len, default=[])
    return PrintedList([e for e in block if _set_like(e, block)] if len(block) > 2 else [])


def _grown(listed: list[Entry], others: Sequence[Entry], sound: Sequence[Entry]) -> PrintedList:
    """With the entries that carry the list on. Any other that may do so is passed over."""
    found, step = list(listed), _usual_step(listed)
    most_parts = max(len(entry.word.text.split()) for entry in found) + 1
    others = [
        entry
        for entry in others
        if entry.found or not _FURNITURE.search(entry.word.text)
        if len(entry.word.text.split()) <= most_parts or not entry.clear
        if not _repeats(entry.line, found)
    ]
    alike = [entry for entry in others if _set_like(entry, found)]

    def is_among(entry: Entry) -> bool:
        return _among(entry.box, [each.box for each in listed])

    def may_be_other(entry: Entry) -> bool:
        """A heading stands above the list, and buttons in a row of their own below it."""
        box, rows = entry.box, [each.box.middle for each in found]
        if entry.nearly or sum(not each.found for each in listed) > 1:
            return False
        row = [each for each in others if _in_row(each.box, box, NEXT_COLUMN)]
        buttons = len(row) > 1 and not any(each.sound for each in row)
        beyond = max(min(rows) - box.middle, buttons * (box.middle - max(rows)))
        return beyond > box.height / 2

    def carries_on(entry: Entry, last: Entry) -> bool:
        a, b = last.box, entry.box
        if entry.length < SHORTEST and entry.weakest < SURE:
            return False
        if entry in sound:
            near = _stacked(a, b) or _in_row(a, b, math.inf)
            return _in_step(a, b, step) or (near and entry in alike)
        if not (entry in alike and (_in_step(a, b, step) or _in_row(a, b, NEXT_WORD))):
            return False
        return (entry.found and entry.legible and is_among(entry)) or (
            entry.clear
            and (entry.found or entry.length >= SHORTEST)
            and _coloured_alike(entry, last)
            and not may_be_other(entry)
        )

    def may_belong(entry: Entry) -> bool:
        box, plain = entry.box, entry.sound and entry.ink > LIKELY_INK
        near = [e for e in listed if _in_step(e.box, box, step) or _in_row(e.box, box, NEXT_COLUMN)]
        beside = any(_coloured_alike(entry, each) or not may_be_other(entry) for each in near)
        return is_among(entry) or (entry in alike and (plain or beside))

    while more := [e for e in others if e not in listed and any(carries_on(e, x) for x in listed)]:
        listed += more
    passed_over = [entry for entry in others if entry not in listed and may_belong(entry)]
    return PrintedList(listed, passed_over)


def _repeats(line: Line, listed: Sequence[Entry]) -> bool:
    """An answer key repeats the list's words."""
    elsewhere = {letters_of(each.word.text) for each in listed if each.line is not line}
    return not elsewhere.isdisjoint(map(letters_of, re.split(r"\W+", line.text)))


def _found(block: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in block if entry.sound]


def _evidence(block: Sequence[Entry]) -> float:
    return sum(entry.evidence for entry in block)


def _set_like(entry: Entry, others: Sequence[Entry]) -> bool:
    size = entry.box.height / median(each.box.height for each in others)
    case = entry.length < SHORTEST or entry.capitals in {each.capitals for each in others}
    return 1 / SAME_SIZE < size < SAME_SIZE and case


def _coloured_alike(a: Entry, b: Entry) -> bool:
    return math.dist(a.line.colours, b.line.colours) < SAME_COLOURS


def _usual_step(entries: Sequence[Entry]) -> float:
    """From one row to the next; 0 for a list of one row."""
    boxes = [entry.box for entry in entries]
    drops = (
        [b.middle - a.middle for b in boxes if b.middle > a.middle and _stacked(a, b)]
        for a in boxes
    )
    return median([min(each) for each in drops if each] or [0])


def _stacked(a: Box, b: Box) -> bool:
    """One is close above the other, in line with it at an end or in the middle."""
    height = (a.height + b.height) / 2
    edges = a.left - b.left, a.right - b.right, (a.left + a.right - b.left - b.right) / 2
    return (
        height / 2 < abs(a.middle - b.middle) < NEXT_ROW * height and min(map(abs, edges)) < height
    )


def _in_step(a: Box, b: Box, step: float) -> bool:
    return _stacked(a, b) and abs(a.middle - b.middle) < SAME_STEP * step


def _among(box: Box, boxes: Sequence[Box]) -> bool:
    """Its middle is within the bounds of those that are near it."""
    near = [
        each
        for each in boxes
        if abs(each.middle - box.middle) < NEXT_ROW * each.height < 2 * NEXT_ROW * box.height
        if max(each.left - box.right, box.left - each.right) < NEXT_COLUMN * each.height
    ]
    centre = (box.left + box.right) / 2
    return (
        any(each.left < centre for each in near)
        and any(each.right > centre for each in near)
        and any(each.middle - each.height / 2 < box.middle for each in near)
        and any(each.middle + each.height / 2 > box.middle for each in near)
    )


def _in_row(a: Box, b: Box, reach: float) -> bool:
    height = (a.height + b.height) / 2
    gap = max(a.left - b.right, b.left - a.right)
    return abs(a.middle - b.middle) <= height / 2 and gap < reach * height


def _linked(a: Box, b: Box) -> bool:
    alike = max(a.height, b.height) < 2 * min(a.height, b.height)
    return alike and (_stacked(a, b) or _in_row(a, b, NEXT_WORD))


def _under(label: Line, entry: Entry) -> bool:
    a, b = label.box, entry.box
    close = 0 < b.middle - a.middle < NEXT_ROW * a.height and b.left < a.right and a.left < b.right
    return close or (label is entry.line and ":" in label.text)


def _blocks(entries: Sequence[Text], linked: Callable[[Box, Box], bool]) -> Iterator[list[Text]]:
    left = list(entries)
    while left:
        block = [left.pop(0)]
        for member in block:
            joining = [entry for entry in left if linked(member.box, entry.box)]
            left = [entry for entry in left if entry not in joining]
            block += joining
        yield block
