"""Keeps other sites from driving the studio, or reading what it holds."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # or the browser would keep faces on disk
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if not _is_our_page(Headers(scope=scope)):
            refusal = PlainTextResponse("The studio answers only its own page.", 403)
            app = refusal if scope["type"] == "http" else WebSocketClose(1008)
        await app(scope, receive, send_with_headers)


def _is_our_page(headers: Headers) -> bool:
    host = headers.get("host", "").lower()
    own = f"http://{host}"
    return bool(_LOOPBACK.fullmatch(host)) and headers.get("origin", own).lower() == own
