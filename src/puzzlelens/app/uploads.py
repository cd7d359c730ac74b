"""Uploads by plain requests: say what is coming, then send each file from where it got to."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from puzzlelens.app import disk, inbox
from puzzlelens.app.book import hunts, routes, store
from puzzlelens.app.inbox import Inbox, Upload
from puzzlelens.app.replies import TAKES_BYTES, Refusal, pieces, reply

router = APIRouter(prefix="/uploads/{box}", tags=["uploads"])


def _inbox(box: str) -> Inbox:
    """`box` is a book's id, or `photos` for the Solve page."""
    if box != "photos":
        return routes.opened(box).inbox
    disk.private_folder("photos")
    return inbox.photos()


Box = Annotated[Inbox, Depends(_inbox)]


@router.post("")
def expect(into: Box, uploads: list[Upload]) -> Response:
    """Say what is coming, and learn how many bytes of each are here, or why it is refused."""
    refused = into.expect(uploads)
    received = {each.id: into.received(each) for each in uploads if each.id not in refused}
    return reply({"received": received, "refused": refused})


@router.put("/{upload_id}", openapi_extra=TAKES_BYTES)
async def receive(request: Request, box: str, into: Box, upload_id: str, offset: int) -> Response:
    """The next piece of a file. A book is read as its files arrive."""
    if not (upload := into.find(upload_id)):
        raise Refusal(409, "No such upload is expected.")
    async for piece in pieces(request, into.most_bytes):
        if not into.append(upload, offset, piece):
            raise Refusal(409, f"Send the file from byte {into.received(upload)}.")
        offset += len(piece)
    if into.is_whole(upload) and (book := store.find(box)):
        await asyncio.to_thread(hunts.of(book).update)
    return reply({"received": into.received(upload)})


@router.delete("")
def give_up(into: Box, ids: list[str]) -> None:
    """Forget these uploads, unless they have arrived."""
    for upload_id in ids:
        into.give_up(upload_id)
