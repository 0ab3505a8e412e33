"""The WebSocket on which a tab sends frames, and hears every answer and change of state.

It is the only way by which state reaches the page, so nothing old can overtake something new.
"""

import asyncio
import secrets
import struct
from contextlib import suppress
from typing import Any

import cv2
import numpy as np
from starlette.websockets import WebSocket, WebSocketDisconnect

from facepose.imaging.reading import Pixels
from facepose.studio.session import Session

MAX_FRAME_BYTES = 16 * 2**20
_HEADER = struct.Struct("<dII")  # seconds, width, height; RGBA bytes follow


async def exchange(socket: WebSocket) -> None:
    await socket.accept()
    key, session, origin = _session_for(socket)
    known: dict[str, Any] = {}

    async def send(**message: Any) -> None:
        """With the parts of the state that have changed."""
        if session.changed.is_set():
            session.changed.clear()
            state = session.as_json()
            message["state"] = {k: v for k, v in state.items() if k not in known or known[k] != v}
            known.update(state)
        if message:
            await socket.send_json(message)

    async def send_changes() -> None:
        with suppress(WebSocketDisconnect):
            while await session.changed.wait():
                await send()

    session.connected = True
    session.changed.set()
    sender = asyncio.create_task(send_changes())
    try:
        with suppress(WebSocketDisconnect):
            await send(session=key, origin=origin, closed=_closed_tabs(socket))
            async for message in socket.iter_bytes():
                await send(answer=session.see(*_frame(message)))
    except (KeyError, ValueError, TypeError, struct.error, cv2.error):
        await socket.close(1003, "not a frame")
    finally:
        sender.cancel()
        session.connected = False
        session.stop_lesson("The page was closed or reloaded.")
        session.viewer.stop_waiting()


def _frame(message: bytes) -> tuple[Pixels, float]:
    time, width, height = _HEADER.unpack_from(message)
    if not np.isfinite(time):
        raise ValueError(time)
    rgba = np.frombuffer(message, np.uint8, offset=_HEADER.size).reshape(height, width, 4)
    return np.asarray(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)), time


def _closed_tabs(socket: WebSocket) -> list[dict[str, Any]]:
    """Those that hold work, unsaved first. A browser is told only of those whose keys it knows."""
    keys = dict.fromkeys(socket.query_params.getlist("earlier"))
    known = ((key, socket.app.state.sessions.get(key)) for key in keys)
    tabs = [
        {"key": k} | s.as_closed_tab() for k, s in known if s and s.holds_work and not s.connected
    ]
    return sorted(tabs, key=lambda tab: not tab["unsaved"])


def _session_for(socket: WebSocket) -> tuple[str, Session, str]:
    """A reloaded tab gets its own session back, and a duplicated one a copy. A new one takes over
    the work of a closed tab."""
    sessions: dict[str, Session] = socket.app.state.sessions
    key = socket.query_params.get("session", "")
    if (own := sessions.get(key)) and not own.connected:
        return key, own, "same"
    for earlier in [] if own else _closed_tabs(socket):
        return earlier["key"], sessions[earlier["key"]], "closed tab"
    key = secrets.token_urlsafe(16)
    sessions[key] = own.twin() if own else Session(socket.app.state.models)
    return key, sessions[key], "same" if own else "new"
