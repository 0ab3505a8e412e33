"""The WebSocket on which a tab gets its session, sends frames and receives answers."""

import secrets
import struct
from contextlib import suppress

import cv2
import numpy as np
from starlette.websockets import WebSocket, WebSocketDisconnect

from facepose.errors import FaceposeError
from facepose.studio.session import Session

MAX_FRAME_BYTES = 16 * 2**20
_HEADER = struct.Struct("<dII")  # seconds, width, height; RGBA bytes follow


async def frames(socket: WebSocket) -> None:
    await socket.accept()
    key, session = _session_for(socket)
    session.connected = True
    try:
        with suppress(WebSocketDisconnect):
            await socket.send_json({"session": key})
            async for message in socket.iter_bytes():
                time, width, height = _HEADER.unpack_from(message)
                rgba = np.frombuffer(message, np.uint8, offset=_HEADER.size)
                pixels = cv2.cvtColor(rgba.reshape(height, width, 4), cv2.COLOR_RGBA2RGB)
                await socket.send_json(session.see(np.asarray(pixels), time))
    except (KeyError, ValueError, TypeError, struct.error, cv2.error, FaceposeError):
        await socket.close(1003, "not a frame")
    finally:
        session.connected = False
        session.stop_lesson()


def _session_for(socket: WebSocket) -> tuple[str, Session]:
    """A reloaded tab gets its own session back; a duplicated one gets a copy."""
    sessions: dict[str, Session] = socket.app.state.sessions
    key = socket.query_params.get("session", "")
    if (known := sessions.get(key)) and not known.connected:
        return key, known
    key = secrets.token_urlsafe(16)
    sessions[key] = known.twin() if known else Session(socket.app.state.models)
    return key, sessions[key]
