"""What the routes share: answers and refusals as JSON, and reading a body within a limit."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

Json = dict[str, Any]
PATIENCE = 30  # seconds of silence after which a sender is taken to have gone
ERRORS = {
    400: "bad_input",
    401: "no_key",
    403: "forbidden",
    404: "not_found",
    405: "wrong_method",
    408: "cut_short",
    409: "out_of_step",
    413: "too_large",
    415: "wrong_type",
    503: "busy",
    507: "disk",
}
BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
TAKES_BYTES = {"requestBody": {"required": True, "content": BYTES}}  # for OpenAPI


def reply(content: object, status: int = 200) -> Response:
    """In ASCII, since a file's name may not be valid Unicode."""
    return Response(json.dumps(content, separators=(",", ":")), status, None, "application/json")


class Refusal(Exception):
    """A status from `ERRORS`, and a sentence that names the cause."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    def response(self) -> Response:
        response = reply({"error": ERRORS[self.status], "message": str(self)}, self.status)
        if self.status == 503:
            response.headers["Retry-After"] = "1"
        return response


async def pieces(request: Request, most: int) -> AsyncIterator[bytes]:
    """The body as it arrives."""
    too_large = Refusal(413, f"The body is past the limit of {most / 2**20:,.0f} MB.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    stream, size = request.stream(), 0
    try:
        while piece := await asyncio.wait_for(anext(stream), PATIENCE):
            if (size := size + len(piece)) > most:
                raise too_large
            yield piece
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "The body stopped arriving; send it again.") from None
