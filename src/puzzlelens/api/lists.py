"""The words that a page lists for a grid. Vision reads the text, and the word search picks them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from puzzlelens.core.causes import Cause
from puzzlelens.core.geometry import Lattice, Page
from puzzlelens.core.reading import Reading, Word, counted
from puzzlelens.core.text import Line
from puzzlelens.core.timing import timed
from puzzlelens.puzzles.words import Finder, printed
from puzzlelens.puzzles.words.entries import Entries
from puzzlelens.puzzles.words.mending import is_legible
from puzzlelens.puzzles.words.places import some
from puzzlelens.puzzles.words.spelling import in_language
from puzzlelens.puzzles.words.wordsearch import Search
from puzzlelens.vision.models import Models
from puzzlelens.vision.wordlist import flat, glyphs, ocr
from puzzlelens.vision.wordlist.lines import PageText, Recogniser

QUARTER_TURNS = (0, 3, 1, 2)  # tried for a photo of a list, the likeliest first
NO_LIST_IN_PHOTO = "No list of words was read in the photo; take it again, closer and square on."


@dataclass(frozen=True)
class Listed:
    words: Sequence[Word] = ()
    warnings: Sequence[str] = ()


class Lettering:
    """The text round a page's grids, or in a photo of their list. It is read on first need."""

    def __init__(self, sides: Sequence[PageText], is_list: bool) -> None:
        self._sides, self._is_list = sides, is_list

    @classmethod
    def round_grids(cls, page: Page, grids: Sequence[Lattice]) -> Lettering:
        return cls([PageText(lambda: flat.straightened(page.colour, grids[0], grids))], False)

    @classmethod
    def of_list(cls, page: Page) -> Lettering:
        return cls([PageText(partial(flat.turned, page.colour, n)) for n in QUARTER_TURNS], True)

    def words_alone(self) -> list[Word]:
        """With no grid to go by."""
        lists = (printed.longest(Entries(None)(side.lines(ocr.latin))) for side in self._sides)
        return next((each.words() for each in lists if each.entries), [])

    @timed("read word list")
    def words_for(
        self, reading: Reading, neighbours: Sequence[Reading], search: Search, models: Models
    ) -> Listed:
        """`neighbours` are the page's other grids, whose lists may be in line with this one's."""
        if Cause.OTHER_SCRIPT in reading.flaws and not self._is_list:
            return Listed()
        reading = in_language(reading, search.language) if search.language else reading
        finder, theirs = Finder(reading, search.bend, search.retrace), list(map(Finder, neighbours))
        quick: Recogniser = ocr.latin
        careful: Recogniser = partial(ocr.latin, squeeze=1)
        if (language := finder.speller.language) and language.script != "LATIN":
            own = partial(glyphs.spans, language=language, models=models)
            quick, careful = partial(own, faint=False), partial(own, faint=True)
        # A list whose words all bend is read too, so that the answer can say so.
        for each in [finder] if search.bend else [finder, Finder(reading, bend=True)]:
            for side in self._sides:
                if (listed := self._read(side, quick, careful, Entries(each, theirs))).words:
                    return listed
        guess = quick is ocr.latin and (self._is_list or not is_legible(reading))
        words = self.words_alone() if guess else []
        return Listed(words, [NO_LIST_IN_PHOTO] if self._is_list and not words else [])

    def _read(
        self, side: PageText, quick: Recogniser, careful: Recogniser, entries: Entries
    ) -> Listed:
        """A first choice of words shows where to look again: at doubtful lines, and in gaps."""
        lines = list(side.lines(quick))
        known = [line.box for line in lines if entries([line])]
        found = printed.chosen(entries(lines), lines, self._is_list)
        doubtful = (e for e in (*found.entries, *found.passed_over) if not entries.is_settled(e))
        for line in dict.fromkeys(entry.line for entry in doubtful if not entry.line.cut):
            at = lines.index(line)
            lines[at : at + 1] = _second_look(side, line, careful, entries)
        lost, more = [], True
        while more:
            found, more = printed.chosen(entries(lines), lines, self._is_list), False
            rows = [entry.box.middle for entry in found.entries]
            for gap in found.gaps(known):
                known.append(gap)
                if side.has_print(gap, like=found.entries[0].line.box):
                    line = side.line_at(gap, careful)
                    if any(entry.sound or entry.clear for entry in entries([line])):
                        lines, more = [*lines, line], True
                    elif min(rows) <= gap.middle <= max(rows):
                        lost.append(line)
        unread = found.unread([*lost, *(line for line in lines if not entries([line]))])
        warnings = [f"{counted(unread, 'word')} of the list could not be read"] if unread else []
        if found.passed_over:
            texts = some([f'"{entry.word.text}"' for entry in found.passed_over])
            warnings.append(f"Text at the list was passed over ({texts})")
        remedy = "if that is a loss, give the words yourself."
        return Listed(found.words(), [f"{warning}; {remedy}" for warning in warnings])


def _second_look(side: PageText, line: Line, careful: Recogniser, entries: Entries) -> list[Line]:
    """The better of two readings; or none, if it is upside down, as an answer key may be."""

    def is_plain(line: Line) -> bool:
        return any(e.sound and e.clear and not e.word.misread for e in entries([line]))

    def turned() -> Line:
        return side.line_at(line.box, lambda strip: careful(strip[::-1, ::-1]))

    better = max(side.line_at(line.box, careful), line, key=entries.weight)
    return [] if not is_plain(better) and is_plain(turned()) else [better]
