"""The Book page's requests."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Response
from pydantic import BaseModel, Field

import puzzlelens
from puzzlelens.app.book import hunts, reports, store
from puzzlelens.app.book.store import Book
from puzzlelens.app.replies import Refusal, reply

PATIENCE = 0.4  # seconds: a hunt that ends sooner shows no progress bar

router = APIRouter(prefix="/books", tags=["books"])


def opened(book_id: str) -> Book:
    if book := store.find(book_id):
        return book
    raise Refusal(404, "There is no book at this address. It may have been deleted.")


Opened = Annotated[Book, Depends(opened)]


class Settings(BaseModel):
    word: str = Field(min_length=1, max_length=120)
    pages: int | None = Field(ge=1, le=5000)
    size: str


@router.get("")
def shelf() -> Response:
    """The books that have files, the latest first."""
    return reply(
        [
            {"id": book.id, "word": held.word, "files": len(held.named()), "at": book.changed_at()}
            for book, held in store.every()
            if held.entries
        ]
    )


@router.post("")
def create() -> Response:
    return reply({"id": store.create().id})


@router.get("/{book_id}")
def standing(book: Opened) -> Response:
    """How far the hunt has got. It says nothing of the word until every file has been read."""
    hunt = hunts.of(book)
    hunt.update(PATIENCE)
    waiting, contents, (question, summary) = book.inbox.waiting(), book.read(), hunt.answered
    current = question == hunt.question(contents)
    shown = {
        "settings": {"word": contents.word, "pages": contents.pages, "size": contents.size},
        "count": len(contents.named()),
        "replacements": [entry.id for entry in contents.entries if entry.replaces],
        "passedOver": contents.passed_over,
        "waiting": [asdict(each) for each in waiting],
        "progress": None if current or not contents.entries else round(hunt.worker.progress, 2),
        "error": hunt.trouble or (summary.get("error", "") if current else ""),
        "pages": summary.get("pages", {}),
        "files": summary.get("files", []),
    }
    if current and not waiting and (found := summary.get("found")):
        hints, stages = list(found["hints"].values()), list(found["hints"])
        asked = contents.hints if contents.hints_about == found["about"] else []
        count = max((stages.index(stage) + 1 for stage in asked if stage in stages), default=0)
        shown["found"] = found | {"hints": hints[:count], "stages": stages[count:]}
    return reply(shown)


@router.put("/{book_id}/settings")
def settle(book: Opened, settings: Settings) -> None:
    puzzlelens.parse_size(settings.size)
    with book.edit() as contents:
        contents.word, contents.pages, contents.size = settings.word, settings.pages, settings.size


@router.post("/{book_id}/hints")
def tell(book: Opened, about: Annotated[str, Body()], stage: Annotated[str, Body()]) -> None:
    """Open one more hint. A tap on a button about other places opens none of these."""
    with book.edit() as contents:
        earlier = contents.hints if contents.hints_about == about else []
        contents.hints, contents.hints_about = list(dict.fromkeys([*earlier, stage])), about


@router.post("/{book_id}/removed")
def remove(book: Opened, parts: list[str]) -> None:
    with book.edit() as contents:
        for part in parts:
            contents.remove(part)


@router.delete("/{book_id}/replacements/{entry_id}")
def undo_replacement(book: Opened, entry_id: str) -> None:
    """Delete this file, and bring back the one that it replaced."""
    with book.edit() as contents:
        contents.undo_replacement(entry_id)


@router.get("/{book_id}/photo")
def photo(book: Opened, source: str, page: int = 1, time: float | None = None) -> Response:
    """One picture, with nothing marked."""
    return reply(hunts.of(book).ask(reports.photo, source, page, time))


@router.get("/{book_id}/pictures")
def pictures(book: Opened) -> Response:
    """The word, marked on its pages."""
    return reply(hunts.of(book).ask(reports.pictures))


@router.get("/{book_id}/report")
def report(book: Opened) -> Response:
    """The report, as one self-contained page."""
    page = hunts.of(book).ask(reports.html).encode(errors="replace")
    return Response(page, headers={"Content-Disposition": "attachment"}, media_type="text/html")


@router.get("/{book_id}/letters/{page}")
def doubts(book: Opened, page: int) -> Response:
    """A page's doubtful letters, as [row, column, letter, crop]."""
    return reply(hunts.of(book).ask(reports.doubts, page))


@router.post("/{book_id}/letters/{page}")
def confirm(book: Opened, page: int, letters: list[tuple[int, int, str]]) -> None:
    made = hunts.of(book).ask(reports.checked, page, letters)
    with book.edit() as contents:
        contents.corrections += made


@router.delete("/{book_id}/letters/{page}")
def undo_letters(book: Opened, page: int) -> None:
    with book.edit() as contents:
        contents.corrections = [each for each in contents.corrections if each.page != page]


@router.delete("/{book_id}")
def delete(book: Opened) -> None:
    hunts.forget(book)
    book.delete()
