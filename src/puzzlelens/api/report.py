"""The outcome of a hunt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias, cast

import msgspec
from PIL import Image

from puzzlelens.api.arguments import checked
from puzzlelens.api.hunt_record import Gap, Hit, HuntRecord, Unread, Verdict
from puzzlelens.api.origin import Origin
from puzzlelens.api.puzzle import Puzzle
from puzzlelens.api.record import SCHEMA, Match
from puzzlelens.api.result import Result
from puzzlelens.book import hints
from puzzlelens.book.accounts import Accounts, PageState, name_of, ranges
from puzzlelens.book.pages import FEW_LETTERS, BookPage, letters_in
from puzzlelens.core import causes, trust
from puzzlelens.core.alphabet import capitals
from puzzlelens.core.errors import InputError
from puzzlelens.core.reading import Cell, Reading, Word, counted, listed, place
from puzzlelens.core.remedy import Remedy
from puzzlelens.present import html
from puzzlelens.puzzles.kinds import WORD_SEARCH
from puzzlelens.puzzles.words import Finder
from puzzlelens.stream.grids import is_legible
from puzzlelens.vision.models import Models

Corrections: TypeAlias = Mapping[tuple[int, int, int], str]  # (page, row, column) -> symbol
MOST_PICTURES = 6  # of hits
MOST_DOUBTFUL_PAGES = 40  # whose crops are in the report
PICTURE_SIDE = 2000  # pixels


class Book(NamedTuple):
    """All that a report is made from."""

    word: str
    accounts: Accounts
    models: Models
    checksums: Mapping[int, int | None]  # of each photo, as it was read


@dataclass(eq=False)
class HuntReport:
    """Its fields are those of the JSON record, which `to_dict()` gives."""

    word: str
    verdict: Verdict
    message: str
    hits: list[Hit]
    possible: list[Hit]
    missing_pages: list[int]
    duplicate_pages: list[int]
    unread: list[Unread]
    advice: list[str]
    pages: list[Result]
    gaps: list[Gap] = field(default_factory=list)
    remedies: list[Remedy] = field(default_factory=list)
    length: int | None = None  # of the book, if it was given and the pages bear it out
    page_states: dict[int, PageState] = field(default_factory=dict)
    page_sources: dict[int, list[int]] = field(default_factory=dict)  # indexes into `pages`

    def __post_init__(self) -> None:
        self._book: Book | None = None

    def __repr__(self) -> str:
        return f"<HuntReport {self.word}: {self.verdict}>"

    def __str__(self) -> str:
        return "\n".join([self.message, *self.advice])

    def _repr_html_(self) -> str:
        """Jupyter shows this."""
        return html.framed(self.to_html())

    def to_dict(self) -> HuntRecord:
        record = msgspec.to_builtins(self, enc_hook=Result.to_dict, str_keys=True)
        return cast(HuntRecord, {"schema": SCHEMA, **record})

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> HuntReport:
        """From `to_dict()` or the command's JSON. It has no pictures, and cannot be corrected."""
        try:
            report = msgspec.convert(
                record, cls, str_keys=True, dec_hook=lambda _, each: Result.from_dict(each)
            )
        except msgspec.ValidationError as error:
            raise InputError(f"This is no record of a hunt: {error}.") from None
        indexes = (index for each in report.page_sources.values() for index in each)
        if record.get("schema") != SCHEMA or not all(0 <= i < len(report.pages) for i in indexes):
            raise InputError("The record is damaged, or from a newer puzzlelens.")
        if "page_states" not in record:  # as the first releases wrote it
            for index, page in enumerate(report.pages):
                if number := page.printed_page:
                    report.page_sources.setdefault(number, []).append(index)
            states: dict[int, PageState] = dict.fromkeys(report.page_sources, "read")
            states.update(dict.fromkeys(report.duplicate_pages, "duplicate"))
            states.update(dict.fromkeys(report.missing_pages, "missing"))
            report.page_states = dict(sorted(states.items()))
        return report

    def hints(self) -> dict[str, str]:
        """Of the hits, or else the possible places, by stage: from `quarter` to `cell`."""
        places = list(self._places())
        facts = {page: (*self._label(page), len(page.grid)) for page in dict(places)}
        spots = [hints.Spot(*facts[page], *_ends(each)) for page, each in places]
        it = f"{self.word} {'is' if self.hits else 'may be'}"
        numbered = any(page.printed_page for page in self.pages)
        return hints.hints(it, spots, self.length, max(self.page_sources, default=0), numbered)

    @checked
    def corrected(self, corrections: Corrections) -> HuntReport:
        """With these letters as a person has checked them. Rows and columns count from 0."""
        if not self._book:
            raise InputError(
                "A report from a record cannot be corrected; hunt again.", "corrections"
            )
        accounts = self._book.accounts
        changes: dict[BookPage, dict[Cell, str]] = defaultdict(dict)
        for (number, row, col), symbol in corrections.items():
            if len(pages := accounts.by_number.get(number, [])) != 1:
                held = "more than one grid" if pages else "no grid"
                raise InputError(f"Page {number} has {held}, so its letters cannot be set.")
            rows, cols = pages[0].reading.shape
            if not (0 <= row < rows and 0 <= col < cols):
                grid = f"The {rows}x{cols} grid of page {number}"
                raise InputError(f"{grid} has no {place((row, col))}.")
            changes[pages[0]][row, col] = as_letter(symbol)
        shown = [replace(p, reading=p.reading.confirmed(changes[p])) for p in accounts.shown]
        again = Accounts(shown, accounts.sheets, accounts.unread, accounts.length)
        return report_of(self._book._replace(accounts=again))

    @checked
    def sources(self, page: int) -> list[Result]:
        """The entries of `pages` that show a page of `page_states`. The first is fused from all."""
        return [self.pages[index] for index in self.page_sources.get(page, ())]

    @checked
    def doubts(self, page: int) -> list[tuple[Cell, str, Image.Image]]:
        """Each doubtful cell of a page of `page_states`, with the letter read and a crop."""
        return [doubt for fused in self.sources(page)[:1] for doubt in _doubts(fused)]

    @checked
    def photo(self, source: str, page: int = 1, time: float | None = None) -> Image.Image:
        """The picture of an entry of `pages` or `unread`, with nothing drawn on it."""
        for sheet in self._book.accounts.sheets if self._book else ():
            if (sheet.source, sheet.page) == (source, page):
                still = sheet.frame_at(time or 0) if sheet.film else sheet
                return Image.fromarray(Origin(still).page().colour)
        raise InputError(f"This report has no picture of page {page} of {source}.")

    def pictures(self) -> list[Image.Image]:
        """The first few hits, or else possible places, each drawn on its photo or best frame."""
        pictures = []
        for page in list(dict.fromkeys(page for page, _ in self._places()))[:MOST_PICTURES]:
            with suppress(InputError, OSError):  # its file has gone or changed
                pictures.append(page.overlay(most_side=PICTURE_SIDE))
        return pictures

    @checked
    def to_html(self, *, set_option: str = "") -> str:
        """One self-contained page, with the answer behind spoilers.

        A command that takes corrections names its option, to have it shown under each crop.
        """
        copies = {self.pages[index] for each in self.page_sources.values() for index in each[1:]}
        doubted = [page for page in self.pages if page.doubtful and page not in copies]
        # A blur, in which no word is looked for, is mended by a retake and not letter by letter.
        legible = sorted((page for page in doubted if page.words), key=lambda p: not p.possible)
        crops = [
            html.Doubts(*self._label(page), _doubts(page)) for page in legible[:MOST_DOUBTFUL_PAGES]
        ]
        return html.report(
            word=self.word,
            set_option=set_option,
            message=self.message,
            states=self.page_states,
            advice=self.advice,
            hints=self.hints(),
            pictures=self.pictures(),
            doubts=[each for each in crops if each.cells],
            left_out=sum(len(p.doubtful) for p in doubted) - sum(len(e.cells) for e in crops),
        )

    def _label(self, page: Result) -> tuple[int | None, str]:
        """Its page of `page_states`, if it has one, and a name to tell a person."""
        index = self.pages.index(page)
        number = next((n for n, each in self.page_sources.items() if index in each), None)
        paged = any(other.page > 1 for other in self.pages if other.source == page.source)
        name = name_of(page.source, page.page if paged else None, page.time)
        return number, f"page {number} ({name})" if number and page.printed_page else name

    def _places(self) -> Iterator[tuple[Result, Hit]]:
        """Each hit, or else each possible place, with the entry of `pages` that it is from."""
        wanted = {str(sorted(each.items())) for each in self.hits or self.possible}
        for page in self.pages:
            for match in page.matches if self.hits else page.possible:
                if str(sorted((hit := _hit(page, match)).items())) in wanted:
                    yield page, hit


def report_of(book: Book) -> HuntReport:
    word, accounts = book.word, book.accounts
    results = {page: _results(page, book) for page in accounts.listed_pages()}
    fused = {page: next(iter(results[page].values())) for page in accounts.pages if page.legible}
    hits = [_hit(each, match) for each in fused.values() for match in each.matches]
    possible = [_hit(each, match) for each in fused.values() for match in each.possible]
    by_picture = sorted(
        (pair for each in results.values() for pair in each.items()), key=lambda p: p[0]
    )
    pages = [result for _, result in by_picture]
    indexes = {result: index for index, result in enumerate(pages)}
    advice, remedies = list(accounts.notices()), list[Remedy]()
    read = counted(len(accounts.pages), "page")
    verdict: Verdict = "not_found" if accounts.complete and not possible else "incomplete"
    if hits:
        times = "once" if len(hits) == 1 else f"{len(hits)} times"
        verdict, message = "found", f"{word} was found {times} in {read}."
    elif not possible and (held := _only_letters(word, [page.reading for page in fused])):
        verdict, remedies = "incomplete", ["word"]
        message = f"These pages hold only {held}, which cannot spell {word}."
        advice.append(f"The pages hold only {held}. If this book hides another word, name it.")
    elif verdict == "not_found":
        message = f"{word} is not in {ranges(range(1, accounts.last + 1))}."
    else:
        but = "" if accounts.complete else ", but the book is not all accounted for"
        maybe = f" It may be in {counted(len(possible), 'doubtful place')}." if possible else ""
        message = f"{word} was not found in {read}{but}.{maybe}"
        message = message if accounts.pages else f"{word} was not found, as no page was read."
    if not hits:
        advice += accounts.requests()
        remedies += ["pages"] if accounts.pages and not accounts.length else []
    if possible and not hits:
        sharp = (
            p for p in fused if fused[p].possible and p.grid.best.source not in accounts.coarse
        )
        why = causes.advice(cause for page in sharp for cause in trust.cell_causes(page.reading))
        advice.append(
            f"The word may be where letters are unclear; the hints say where. {why}".strip()
        )
        remedies.append("corrections")
    report = HuntReport(
        word,
        verdict,
        message,
        hits,
        possible,
        accounts.missing,
        accounts.duplicates,
        [
            Unread(source=accounts.sheets[at].source, page=accounts.sheets[at].page, message=why)
            for at, why in accounts.unread.items()
        ],
        advice,
        pages,
        [
            Gap(pages=s.pages, source=accounts.sheets[s.source].source, time=s.time)
            for s in accounts.skips
        ],
        remedies,
        accounts.agreed_length,
        accounts.states(),
        {
            number: [indexes[result] for page in each for result in results[page].values()]
            for number, each in sorted(accounts.by_number.items())
        },
    )
    report._book = book
    return report


def _results(page: BookPage, book: Book) -> dict[int, Result]:
    """One for each photo or film that shows the page. The first is fused from them all."""
    results: dict[int, Result] = {}
    for each in page.grid.observations:
        if each.source in results:
            continue
        sheet, scan = book.accounts.sheets[each.source], each.scan
        legible = is_legible(scan.reading)
        if each in page.grid.offsets and (each.moment or not results):
            scan, legible = replace(page.grid.scan_on(each), reading=page.reading), page.legible
        origin = Origin(
            sheet if each.time is None else sheet.frame_at(each.time),
            page.number or each.scan.printed_page,
            each.longer_side,
            scan if each.longer_side else None,
            book.models,
            checksum=book.checksums.get(each.source),
            time=each.time,
            size=each.size,
        )
        words = [Word(book.word)] if legible else []  # any word fits all over a blur
        results[each.source] = Result(origin, Puzzle(WORD_SEARCH, scan.reading, words))
    return results


def _hit(page: Result, match: Match) -> Hit:
    hit = Hit(
        source=page.source,
        page=page.page,
        printed_page=page.printed_page,
        start=match["start"],
        end=match["end"],
    )
    return hit if page.time is None else hit | {"time": page.time}


def _ends(hit: Hit) -> tuple[Cell, Cell]:
    return (hit["start"][0], hit["start"][1]), (hit["end"][0], hit["end"][1])


def _only_letters(word: str, readings: list[Reading]) -> str:
    """The few letters that the pages hold, if the word has another."""
    held = sorted(frozenset().union(*map(letters_in, readings)))
    if not 0 < len(held) <= FEW_LETTERS:
        return ""
    finder = Finder(Reading.of(["".join(held)]))
    return "" if all(finder.runs(each) for each in word if each.isalnum()) else listed(held)


def as_letter(symbol: str) -> str:
    letter = capitals(symbol.strip())
    if not (letter.isalnum() and len(letter) <= 2):
        raise InputError(f"{symbol!r} is not a letter or a digit.")
    return letter


def _doubts(page: Result) -> list[tuple[Cell, str, Image.Image]]:
    cells, grid = page.doubtful, page.grid
    try:
        crops = page.crops(cells) if cells else []
    except (InputError, OSError):  # its file has gone or changed
        return []
    return [((r, c), grid[r][c], crop) for (r, c), crop in zip(cells, crops, strict=True)]
