"""The Live page: one frame of a camera in, what to show on it out. No frame ever waits."""

import asyncio
import contextlib
import io
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from PIL import Image
from pydantic import BaseModel

import puzzlelens
from puzzlelens.app import disk, showing, solve
from puzzlelens.app.book import hunts, reports, routes
from puzzlelens.app.book.store import Book
from puzzlelens.app.replies import TAKES_BYTES, Json, Refusal, pieces, reply

MOST_BYTES, MOST_SIDE = 12 * 2**20, 4096  # of a frame
MOST_CAMERAS = 12  # each holds its last few frames
IDLE_SECONDS = 5  # after which a camera gives way to a new one
PATIENCE = 10  # seconds, for the hunt that tells which pages a book has already
MOST_NAMED = 8  # skipped pages

router = APIRouter(prefix="/live", tags=["the Live page"])


class Asked(BaseModel):
    book: str = ""
    words: str = ""
    spoilers: bool = True
    hint: bool = False  # one more
    scene: str = ""  # the one that the page holds, which is then not sent again


class PuzzleCamera:
    def __init__(self, words: str) -> None:
        given = puzzlelens.read_words(words) if words.strip() else None
        self._finder = puzzlelens.Viewfinder(given, model=disk.model())
        self._drawn: tuple[puzzlelens.Result, int | None] | None = None
        self._scene: Json = {}

    def look(self, frame: bytes, asked: Asked) -> Json:
        if asked.hint:
            self._finder.next_hint()
        sight = self._finder.look(frame, spoilers=asked.spoilers)
        shown: Json = {"says": sight.advice, "read": sight.read}
        if not (result := sight.result):
            return shown
        hints = None if asked.spoilers else len(sight.hints)
        if self._drawn != (result, hints):
            self._drawn = result, hints
            self._scene = showing.pictured(result) | {
                "id": disk.new_id(),
                "marks": result.marks(hints=hints),
                "hints": result.notes("hints")[:hints] if hints else [],
            }
        scene = {} if asked.scene == self._scene["id"] else {"scene": self._scene}
        return shown | scene | {"transform": sight.transform, "moreHints": sight.more_hints}


class BookCamera:
    def __init__(self, book: Book) -> None:
        self._book, hunt, contents, records = book, hunts.of(book), book.read(), []
        with contextlib.suppress(puzzlelens.InputError):  # the Book page says what is wrong
            records = hunt.ask(reports.letters_read) if contents.entries else []
        known = [puzzlelens.Result.from_dict(record) for record in records]
        self._watcher = puzzlelens.PageWatcher(model=disk.model(), known=known)
        hunt.update(PATIENCE)
        pages = hunt.answered[1].get("pages", {})
        self._states = {n: page["state"] for n, page in pages.items() if page["state"] != "missing"}
        self._length = contents.pages or 0

    def look(self, frame: bytes, _: Asked) -> Json:
        spread = self._watcher.look(frame, wait=False)
        numbers = [number for number in spread.pages if number]
        name = _pages(numbers) if numbers else "A page with no number"
        state = "duplicate" if spread.clashes else "read" if spread.sure else "unsure"
        for picture in spread.frames:
            assert isinstance(picture, bytes)
            self._book.add_picture(f"Live {time.strftime('%H.%M.%S')}.jpg", picture)
            self._states |= {n: state for n in numbers if self._states.get(n) != "read"}
        done, pages = state == "read", map_of(self._states, self._length)
        if done and numbers:
            says = f"✓ {name}." + " Turn the page." * (not pages["skipped"])
        elif done:
            says = f"✓ {name}. {spread.advice}"
        else:
            doubted = bool(spread.pages) and not spread.clashes
            says = f"{name}: some letters are in doubt. " * doubted + spread.advice
        return {"says": says, "done": done, "tick": done and bool(spread.frames), **pages}


def map_of(seen: Mapping[int, str], length: int) -> Json:
    """A page is skipped once there are pages on both sides of it."""
    skipped = [n for n in range(min(seen, default=0), max(seen, default=0)) if n not in seen]
    states = dict.fromkeys(range(1, max([length, *seen]) + 1), "unseen")
    states |= dict.fromkeys(skipped, "missing") | dict(seen)
    alarm = f"{_pages(skipped)} {'was' if len(skipped) == 1 else 'were'} skipped. Turn back."
    return {"states": states, "skipped": skipped, "alarm": alarm if skipped else ""}


def _pages(numbers: Sequence[int]) -> str:
    more = [f"{len(numbers) - MOST_NAMED} more"] if len(numbers) > MOST_NAMED else []
    *most, last = [*map(str, numbers[-MOST_NAMED:]), *more] or [""]
    return f"Pages {', '.join(most)} and {last}" if most else f"Page {last}"


@dataclass
class _Session:
    settings: tuple[str, str]
    camera: BookCamera | PuzzleCamera | None = None
    used: float = field(default_factory=time.monotonic)
    looking: solve.Limit = field(default_factory=lambda: solve.Limit(1))

    def look(self, frame: bytes, asked: Asked) -> Json:
        book = routes.opened(asked.book) if asked.book else None
        self.camera = self.camera or (BookCamera(book) if book else PuzzleCamera(asked.words))
        return self.camera.look(frame, asked)


_sessions: dict[str, _Session] = {}
_arriving, _looking = solve.Limit(solve.MOST_IN_HAND), solve.Limit(solve.READERS)


@router.post("/{camera}", openapi_extra=TAKES_BYTES)
async def look(
    request: Request,
    camera: Annotated[str, Path(pattern=disk.ID)],
    asked: Annotated[Asked, Query()],
) -> Response:
    """The next JPEG of this camera."""
    with _arriving.place():
        frame = b"".join([piece async for piece in pieces(request, MOST_BYTES)])
    try:
        fits = max(Image.open(io.BytesIO(frame), formats=["JPEG"]).size) <= MOST_SIDE
    except (OSError, Image.DecompressionBombError):
        fits = False
    if not fits:
        raise Refusal(400, f"A frame is a JPEG of at most {MOST_SIDE:,} pixels a side.")
    session = _session(camera, (asked.book, asked.words))
    session.used = time.monotonic()
    with _looking.place(), session.looking.place():
        return reply(await asyncio.to_thread(session.look, frame, asked))


def _session(camera: str, settings: tuple[str, str]) -> _Session:
    if camera not in _sessions and len(_sessions) >= MOST_CAMERAS:
        oldest = min(_sessions, key=lambda each: _sessions[each].used)
        if _sessions[oldest].used > time.monotonic() - IDLE_SECONDS:
            raise Refusal(503, "The computer is busy with other cameras.")
        del _sessions[oldest]
    if camera not in _sessions or _sessions[camera].settings != settings:
        _sessions[camera] = _Session(settings)
    return _sessions[camera]
