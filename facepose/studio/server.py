"""The studio's application, served on loopback only."""

import mimetypes
import os
import re
import socket
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles

from facepose.errors import FaceposeError
from facepose.formats.model_file import SHIPPED
from facepose.inference.loading import load
from facepose.inference.model import Model
from facepose.studio.api import ROUTES
from facepose.studio.guard import Guard
from facepose.studio.socket import MAX_FRAME_BYTES, exchange

USUAL_PORT = 9634
# What a request of the wrong form raises, wherever its values are first used.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError)
# A message may end in advice for the command line, which is of no use on a page.
_ADVICE = re.compile(r"[:;] [^:;]*(give the folder|(?<!\S)--[a-z])[^:;]*$")


def create_app(model: Model) -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app = Starlette(
        routes=[
            WebSocketRoute("/frames", exchange),
            Mount("/api/{session}", routes=ROUTES),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True)),
        ],
        middleware=[Middleware(Guard)],
        exception_handlers=dict.fromkeys((FaceposeError, HTTPException, *_MALFORMED), _refusal),
    )
    app.state.models = [model, *(load(name) for name in SHIPPED if name != model.name)]
    app.state.sessions = {}
    return app


def listen(port: int | None = None) -> socket.socket:
    """By default on one usual port, so that an open page finds a studio that is started again."""
    if port is None:
        with suppress(FaceposeError):
            return listen(USUAL_PORT)
    try:
        listener = socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise FaceposeError(f"port {port}: {cause}; choose another with --port") from error
    # Otherwise each small answer waits 40 ms for the one before to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(listener: socket.socket, model: Model) -> None:
    """Answer requests until Ctrl-C."""
    config = uvicorn.Config(
        create_app(model),
        log_level="warning",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=1,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, FaceposeError):
        return JSONResponse({"error": _ADVICE.sub("", str(error))}, 400)
    return JSONResponse({"error": f"Not a valid request: {error!r}"}, 400)
