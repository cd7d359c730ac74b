"""Who may come in. Every request passes here first.

A browser sends a cookie to every port of a host, so the cookie is not the key, and opens nothing
that is stored. The page keeps the key itself, where only its own port can read it.
"""

import hashlib
import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from puzzlelens.app.addresses import is_loopback
from puzzlelens.app.replies import Refusal

STATELESS = (("POST", "/api/solve"), ("GET", "/api/openapi.json"))
COOKIE_SECONDS = 30 * 24 * 3600  # a phone's browser may be closed while its camera is open
NO_KEY = (
    "This app needs its key, which is new each time it starts."
    " Open the link, or scan the QR code, that it shows on the computer."
)
REFUSED_PAGE = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
    '<meta name="color-scheme" content="light dark"><title>puzzlelens</title>'
    '<main style="font: 1.2rem/1.5 system-ui; max-width: 28em; margin: 20vh auto; padding: 1em">{}'
)
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:;"
    " style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    key: str
    port: int
    local: bool  # it serves this computer alone, so scripts may solve without the key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        asker = HTTPConnection(scope)
        in_address = _same(asker.query_params.get("key", ""), self.key)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                is_stored = in_address or scope["path"].startswith("/api/")
                headers["Cache-Control"] = "no-store" if is_stored else "no-cache"
                if in_address:
                    secure = "; Secure" * (scope["scheme"] == "https")
                    lasting = f"Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}"
                    headers["Set-Cookie"] = f"{'='.join(self._cookie)}; {lasting}"
            await send(message)

        answer: ASGIApp = self.app
        if refusal := self._refusal(asker, in_address):
            for_person = "text/html" in asker.headers.get("accept", "")
            page = HTMLResponse(REFUSED_PAGE.format(refusal), refusal.status)
            answer = page if for_person else refusal.response()
        return await answer(scope, receive, send_with_headers)

    @property
    def _cookie(self) -> tuple[str, str]:
        return f"puzzlelens-{self.port}", hashlib.sha256(self.key.encode()).hexdigest()

    def _refusal(self, asker: HTTPConnection, has_key: bool) -> Refusal | None:
        path, (name, value) = asker.scope["path"], self._cookie
        stateless = (asker.scope["method"], path) in STATELESS
        has_key |= _same(asker.headers.get("authorization", ""), f"Bearer {self.key}")
        if stateless or not path.startswith("/api/"):
            has_key |= _same(asker.cookies.get(name, ""), value)
        if not (has_key or (self.local and stateless)):
            return Refusal(401, NO_KEY)
        host = asker.headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # Another site can point a name of its own at this computer, and so share our origin.
        if self.local and not is_loopback(name):
            return Refusal(403, "This app answers only to localhost and this computer's loopback.")
        origin = asker.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return Refusal(403, "This app takes no requests from other sites' pages.")
        return None


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(ascii(offered), ascii(secret))
