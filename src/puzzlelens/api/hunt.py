"""Hunt one word through a book."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from puzzlelens.api.arguments import checked
from puzzlelens.api.report import Book, Corrections, HuntReport, as_letter, report_of
from puzzlelens.book.accounts import NO_GRID, Accounts, too_coarse
from puzzlelens.book.cache import Cache, digest
from puzzlelens.book.pages import pages_of
from puzzlelens.book.reader import Reader, both_readings
from puzzlelens.book.records import Record, failure, record_of
from puzzlelens.book.workers import Task, Workers
from puzzlelens.core.errors import InputError, cause_of
from puzzlelens.core.limits import MAX_PAGES
from puzzlelens.core.machine import cores
from puzzlelens.core.sizes import parse_size
from puzzlelens.core.timing import timed
from puzzlelens.load import typed
from puzzlelens.load.film import Stretch, clock
from puzzlelens.load.sheets import Sheet, Source, sheets_of
from puzzlelens.present import html
from puzzlelens.vision.models import Models

DIED = "The worker that read this file died, twice; save a fresh or smaller copy of it."
_OUR_REPORT = "It is a report of a hunt."  # which may lie among the inputs, and is passed over
UNREADABLE = InputError, OSError, MemoryError
COARSE_FILM = 720  # pixels: a film with no grid and a shorter side than this is to blame


@checked
def hunt(
    source: Source,
    word: str = "FOX",
    executor: Executor | None = None,
    *,
    pages: int | None = None,
    size: int | tuple[int, int] | None = None,
    corrections: Corrections | None = None,
    jobs: int | None = None,
    cache: bool = True,
    model: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> HuntReport:
    """Find `word` in photos or films of a book of word searches, and account for its pages.

    `pages` is the length of the book, without which the word is never said to be absent, and
    `size` is its grids' rows and columns. `corrections` are as for `HuntReport.corrected`. With no
    `executor`, `jobs` processes do the work, by default one for each core. `progress` is called
    with the number of photos and stretches of film done, and their total.
    """
    if len(words := typed.as_words([word])) != 1:
        raise InputError("Name one word to hunt.", "word")
    if jobs is not None and jobs < 1:
        raise InputError("At least one job is needed.")
    if pages is not None and not 1 <= pages <= MAX_PAGES:
        raise InputError(f"A book has from 1 to {MAX_PAGES:,} pages.")
    letters = {at: as_letter(symbol) for at, symbol in (corrections or {}).items()}
    reader = Reader(Models.chosen(model), words[0].text, parse_size(size))
    sheets = list(sheets_of(source))
    pieces, unread = _pieces(sheets)
    with timed("read book"), Workers(executor, min(jobs or cores(), len(pieces) or 1)) as workers:
        kept = Cache(reader.models.glyph_version()) if cache else None
        records = _Run(reader, workers, kept).read(pieces, progress)
    seen = [replace(each, source=p.source) for p, r in records.items() for each in r.observations]
    errors = {piece.source: r.error for piece, r in reversed(records.items()) if r.error}
    empty = {piece.source for piece in records} - {each.source for each in seen} - errors.keys()
    unread = {source: _why_empty(sheets[source]) for source in empty} | errors | unread
    with timed("account for pages"):
        shown = pages_of(seen, reader.word, pages, reader.size)
        accounts = Accounts(shown, sheets, dict(sorted(unread.items())), pages and int(pages))
        checksums = {piece.source: record.checksum for piece, record in records.items()}
        report = report_of(Book(reader.word, accounts, reader.models, checksums))
    return report.corrected(letters) if letters else report


class _Piece(NamedTuple):
    """What one task reads: a photo, or a stretch of a film."""

    source: int  # the sheet's place among the inputs
    sheet: Sheet
    stretch: Stretch | None = None


def _pieces(sheets: Sequence[Sheet]) -> tuple[list[_Piece], dict[int, str]]:
    """With what is wrong with any film as a whole."""
    pieces, errors = [], {}
    for source, sheet in enumerate(sheets):
        try:
            stretches = sheet.film.stretches() if sheet.film else [None]
            pieces += [_Piece(source, sheet, stretch) for stretch in stretches]
            if (film := sheet.film) and film.is_cut_short:
                errors[source] = f"The film is cut short at {clock(film.seconds)}; copy it again."
        except UNREADABLE as error:
            errors[source] = cause_of(error)
    return pieces, errors


def _why_empty(sheet: Sheet) -> str:
    try:
        height, width = sheet.film.frame().shape[:2] if sheet.film else (COARSE_FILM, COARSE_FILM)
    except UNREADABLE as error:
        return cause_of(error)
    return too_coarse((width, height)) if min(width, height) < COARSE_FILM else NO_GRID


@dataclass(frozen=True)
class _Run:
    reader: Reader
    workers: Workers
    cache: Cache | None

    def read(
        self, pieces: Sequence[_Piece], progress: Callable[[int, int], object] | None
    ) -> dict[_Piece, Record]:
        """In the order of the pieces."""
        found = {}
        for done, (piece, record) in enumerate(self._records(pieces, again=False), 1):
            found[piece] = record
            if progress:
                progress(done, len(pieces))
        records = {piece: found[piece] for piece in pieces if found[piece].error != _OUR_REPORT}
        # Only now, so that no pause in the progress betrays the page.
        wanted = self.reader.needs_second_reading
        twice = [piece for piece, first in records.items() if any(map(wanted, first.observations))]
        for piece, second in self._records(twice, again=True):
            first = records[piece]
            if second.checksum == first.checksum:  # or the file has been replaced
                first.observations = both_readings(first.observations, second.observations)
        return records

    def _records(self, pieces: Sequence[_Piece], again: bool) -> Iterator[tuple[_Piece, Record]]:
        """As they are done."""
        for (piece, key), data in self.workers.map(self._task(each, again) for each in pieces):
            record = record_of(data or failure(DIED))
            if self.cache and key and data and not record.error:
                self.cache.put(key, data)
            yield piece, record

    def _task(self, piece: _Piece, again: bool) -> tuple[tuple[_Piece, str], Task | bytes]:
        """Or its outcome, if that is known; with a key to cache it by, from the very bytes."""
        reader, sheet = self.reader, piece.sheet
        try:
            if sheet.film and piece.stretch:
                part = sheet.film.part(piece.stretch)
                task, facts = (
                    partial(reader.stretch, part),
                    self.cache and (part.digest, reader.word),
                )
            else:
                content = sheet.fetch()
                task, facts = partial(reader.photo, content, again), None
                if isinstance(content, bytes):
                    if html.is_report(content):
                        raise InputError(_OUR_REPORT)
                    facts = self.cache and (digest(content), str(again))
        except UNREADABLE as error:
            return (piece, ""), failure(cause_of(error))
        key = digest(repr((*facts, reader.size)).encode()) if facts else ""
        known = self.cache.get(key) if self.cache and key else None
        return ((piece, ""), known) if known else ((piece, key), task)
