"""What a book's worker does: it hunts, keeps the report, and answers questions from it."""

import contextlib
import hashlib
import os
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import islice

import puzzlelens
from puzzlelens import InputError
from puzzlelens.app import disk, showing, worker
from puzzlelens.app.book.store import Book, Contents, Correction
from puzzlelens.app.replies import Json

FEW_BYTES = 12 * 2**20  # of new files, which are read sooner than more workers could start
SHOWN = 1400  # pixels
MOST_DOUBTS, MOST_PLACES = 24, 6  # shown at once

_last: dict[tuple[object, ...], puzzlelens.HuntReport] = {}  # one report, by what it was made from
_read: set[str] = set()  # entries


@dataclass(frozen=True)
class Question:
    book: Book
    contents: Contents
    crashing: frozenset[str]  # entries that are left out

    @cached_property
    def files(self) -> dict[str, puzzlelens.NamedFile]:
        files = self.book.files(self.contents)
        return {key: file for key, file in files.items() if key not in self.crashing}


def _hunt(contents: Contents, files: dict[str, puzzlelens.NamedFile]) -> puzzlelens.HuntReport:
    key = (*files.values(), contents.word, contents.pages, contents.size)
    if key not in _last:
        new = [file.path for entry_id, file in files.items() if entry_id not in _read]
        _last.clear()
        _last[key] = puzzlelens.hunt(
            list(files.values()),
            contents.word,
            pages=contents.pages,
            size=puzzlelens.parse_size(contents.size),
            jobs=1 if sum(map(os.path.getsize, filter(os.path.exists, new))) < FEW_BYTES else None,
            model=disk.model(),
            progress=worker.tell_progress,
        )
        _read.update(files)
    return _last[key]


def read_alone(question: Question, entry_id: str) -> None:
    with contextlib.suppress(InputError):
        _hunt(question.contents, {entry_id: question.files[entry_id]})


def _corrected(question: Question) -> tuple[puzzlelens.HuntReport, list[Correction]]:
    """With the corrections whose picture still shows their page. Unnumbered pages can move."""
    report, contents = _hunt(question.contents, question.files), question.contents
    applied = []
    for page in sorted({each.page for each in contents.corrections} & set(report.page_states)):
        parts = contents.parts(shown.source for shown in report.sources(page)).values()
        own = [each for each in contents.corrections if each.page == page and each.part in parts]
        with contextlib.suppress(InputError):  # a retake may have given the page another size
            report = report.corrected({(page, each.row, each.col): each.symbol for each in own})
            applied += own
    return report, applied


def _report(question: Question) -> puzzlelens.HuntReport:
    return _corrected(question)[0]


def summary(question: Question) -> Json:
    crashed = [name for name, e in question.contents.named().items() if e.id in question.crashing]
    files: dict[str, Json] = {name: {"unread": worker.CRASHED, "pages": []} for name in crashed}
    told = _findings(question, files) if question.files else {}
    parts = question.contents.parts(files)
    told["error"] = " ".join(f"{name}: {worker.CRASHED}" for name in crashed)
    return told | {"files": [{"source": s, "part": parts[s], **each} for s, each in files.items()]}


def _findings(question: Question, files: dict[str, Json]) -> Json:
    """It adds what became of each source to `files`, the unread first."""
    report, applied = _corrected(question)
    files |= {each["source"]: {"unread": each["message"], "pages": []} for each in report.unread}
    for result in report.pages:
        file = files.setdefault(result.source, {"pages": [], "page": result.page})
        file |= {"unread": "", "pages": [*file["pages"], result.printed_page]}
    pages = {}
    for number, state in report.page_states.items():
        copies = report.sources(number)
        first = {each.source: each for each in reversed(copies)}
        pages[number] = {
            "state": state,
            "doubtful": bool(copies and copies[0].doubtful),
            "copies": [{"source": s, "page": e.page, "time": e.time} for s, e in first.items()],
            "confirmed": [asdict(each) for each in applied if each.page == number],
        }
    told = {name: getattr(report, name) for name in ("verdict", "message", "advice", "remedies")}
    return {"pages": pages, "found": told | {"hints": report.hints(), "about": _subject(report)}}


def _subject(report: puzzlelens.HuntReport) -> str:
    """What the hints would tell. Whoever asked about other places has not asked about these."""
    places = sorted(
        str((at["printed_page"] or (at["source"], at["page"]), at["start"], at["end"]))
        for at in report.hits or report.possible
    )
    return hashlib.sha256(ascii((report.word, bool(report.hits), places)).encode()).hexdigest()


def photo(question: Question, source: str, page: int, time: float | None) -> str:
    picture = _report(question).photo(source, page, time)
    picture.thumbnail((SHOWN, SHOWN))
    return showing.data_url(picture, "JPEG")


def pictures(question: Question) -> list[Json]:
    """The word's first few places, each with the picture of its page."""
    report = _report(question)
    places = (
        showing.picture(page) | {"path": [at["start"], at["end"]]}
        for at in report.hits or report.possible
        for page in report.pages
        if (page.source, page.page, page.time) == (at["source"], at["page"], at.get("time"))
        and any(at["start"] == match["start"] for match in (*page.matches, *page.possible))
    )
    return list(islice(places, MOST_PLACES))


def doubts(question: Question, page: int) -> Json:
    every = _report(question).doubts(page)
    letters = [[*cell, read, showing.data_url(crop)] for cell, read, crop in every[:MOST_DOUBTS]]
    return {"letters": letters, "more": len(every) - len(letters)}


def checked(question: Question, page: int, letters: list[tuple[int, int, str]]) -> list[Correction]:
    """It raises InputError for a letter that cannot stand there."""
    report = _report(question)
    report.corrected({(page, row, col): symbol for row, col, symbol in letters})
    parts = question.contents.parts(each.source for each in report.sources(page)[:1]).values()
    return [Correction(page, *letter, part) for letter in letters for part in parts]


def html(question: Question) -> str:
    return _report(question).to_html()


def letters_read(question: Question) -> list[Json]:
    """Each page's record, by which the Live page knows the pages that it need not keep."""
    return [dict(page.to_dict()) for page in _report(question).pages]
