"""The routes and the page, put together."""

import contextlib
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import puzzlelens
from puzzlelens.app import disk, inbox, live, practice, puzzles, solve, uploads, worker
from puzzlelens.app.book import hunts, routes, store
from puzzlelens.app.guard import Guard
from puzzlelens.app.replies import ERRORS, Refusal

PAGE = Path(__file__).parent / "page"
SCREENS = ("/", "/puzzle", "/book", "/live", "/practice")
ABOUT = (
    "Give the key as the `key` parameter, or as `Authorization: Bearer KEY`. A refusal is"
    " `{error, message}`. Scripts can rely on `/api/solve`; the rest may change."
)


def application(key: str, port: int, local: bool) -> FastAPI:
    app = FastAPI(
        title="puzzlelens",
        version=puzzlelens.__version__,
        description=ABOUT,
        openapi_url="/api/openapi.json",
        docs_url=None,  # these pages would fetch scripts from elsewhere
        redoc_url=None,
        lifespan=_lifespan,
    )
    for module in (solve, uploads, puzzles, routes, live, practice):
        app.include_router(module.router, prefix="/api")
    for path in SCREENS:
        app.add_route(path, lambda _: FileResponse(PAGE / "index.html"), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text
    app.mount("/page", StaticFiles(directory=PAGE))
    for error in (Refusal, puzzlelens.InputError, OSError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, _refused)
    app.add_middleware(Guard, key, port, local)
    return app


@contextlib.asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    inbox.photos().sweep()
    store.sweep()
    solve.warm_up()
    yield
    hunts.forget()
    worker.stop_all()


async def _refused(request: Request, error: Exception) -> Response:
    status, said = 400, str(error)
    match error:
        case Refusal():
            status = error.status
        case OSError():
            status, said = 507, disk.trouble(error)
        case HTTPException(status_code=404) if "text/html" in request.headers.get("accept", ""):
            return RedirectResponse("/")  # a mistyped address, or an old bookmark
        case HTTPException() if error.status_code in ERRORS:
            status, said = error.status_code, f"{error.detail}; /api/openapi.json lists the routes."
        case RequestValidationError():
            first = error.errors()[0]
            name, unknown = first["loc"][-1], first["type"] == "extra_forbidden"
            said = f"There is no option {name!r}." if unknown else f"{name}: {first['msg']}."
    return Refusal(status, said).response()
