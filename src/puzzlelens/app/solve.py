"""POST /api/solve: a file's bytes in, its records out. The Solve page shares its readers."""

import asyncio
import contextlib
import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

import puzzlelens
from puzzlelens.app import reading
from puzzlelens.app.replies import TAKES_BYTES, Refusal, pieces, reply
from puzzlelens.app.worker import Worker

T = TypeVar("T")
MOST_BYTES = 512 * 2**20  # as for any file
MOST_IN_HAND = 24  # requests: arriving, waiting on disk or being read
READERS = min(os.cpu_count() or 1, 4)  # each holds one decoded picture

router = APIRouter(tags=["solve"])
_workers = [Worker() for _ in range(READERS)]  # those that are idle; the last was used last
_turns = asyncio.Semaphore(READERS)


class Limit:
    """So many requests at once. The rest are told to try again."""

    def __init__(self, most: int) -> None:
        self._free = most

    @contextlib.contextmanager
    def place(self) -> Iterator[None]:
        if not self._free:
            raise Refusal(503, "The computer is busy; try again in a moment.")
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1


_in_hand = Limit(MOST_IN_HAND)


class Options(BaseModel, extra="forbid"):
    words: list[str] | None = Field(None, description="The words to find, with commas between.")
    kind: str | None = Field(None, description="Look for this kind of puzzle only.")
    size: str = Field("", description="Look for this size only, as in 32x20.")
    language: str | None = Field(None, description="The code of a word search's alphabet.")
    name: str = Field("", description="The `source` of the records.")
    key: str = Field("", description="The key in the app's link, where it is needed.")


@router.post("/solve", openapi_extra=TAKES_BYTES, response_model=list[dict[str, Any]])
async def solve(request: Request, asked: Annotated[Options, Query()]) -> Response:
    """Read and solve the file in the body. It gives the records of `solve --json`."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Refusal(415, "Send the file's bytes as the body, not as a form.")
    words = asked.words and [word for word in ",".join(asked.words).split(",") if word.strip()]
    options = {"words": words, "kind": asked.kind, "language": asked.language}
    with _in_hand.place(), tempfile.TemporaryDirectory(prefix="puzzlelens-") as folder:
        with (path := Path(folder, "body")).open("wb") as file:
            async for piece in pieces(request, MOST_BYTES):
                file.write(piece)
        name = asked.name or "<bytes>"
        records = await in_worker(request, reading.records, path, name, asked.size, options)
    if records and all(record["status"] == "error" for record in records):
        raise Refusal(400, records[0]["message"])
    return reply(records)


async def in_worker(request: Request, function: Callable[..., T], *arguments: object) -> T:
    """The work is dropped if whoever asked for it goes."""
    async with _turns:
        worker = _workers.pop()
        call = asyncio.ensure_future(asyncio.to_thread(worker.call, function, *arguments))
        try:
            while not (await asyncio.wait([call], timeout=1))[0]:
                if await request.is_disconnected():
                    await asyncio.to_thread(worker.stop)
            return call.result()
        finally:
            _workers.append(worker)


def warm_up() -> None:
    """Load the models while the person is still choosing a picture."""

    def load() -> None:
        with contextlib.suppress(puzzlelens.InputError):
            _workers[-1].call(reading.warm_up)

    threading.Thread(target=load, daemon=True).start()
