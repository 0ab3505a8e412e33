"""Opening a camera, and saying why it cannot be opened."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from time import monotonic, sleep
from typing import Any, NamedTuple

import cv2

from facepose.errors import FaceposeError
from facepose.video import feed
from facepose.video.reader import Decoded, Packet, Reader, SourceError, believable_rate

_MJPEG = cv2.VideoWriter.fourcc(*"MJPG")
_RETRY = 0.05  # seconds
_log = logging.getLogger(__name__)


class Mode(NamedTuple):
    size: tuple[int, int] | None = None
    fps: float | None = None


class _UnopenedError(SourceError):
    pass


def open_camera(device: int | str, mode: Mode) -> feed.Feed:
    _quieten_opencv()
    name, connect = f"camera {device}", partial(CameraReader, device, mode)
    try:
        opened = _with_permission(device, mode) if sys.platform == "darwin" else None
        return feed.Feed(name, connect, opened)
    except FaceposeError as error:
        cause = error.__cause__ or error
        if not isinstance(cause, _UnopenedError):
            raise
    others = ", ".join(f"{n} ({own})" if own else n for n, own in cameras(device))
    there = f"These cameras can be opened: {others}" if others else "No other camera was found"
    raise FaceposeError(f"{name}: {cause}. {there}")


class CameraReader(Reader):
    is_live = True

    def __init__(self, device: int | str, mode: Mode) -> None:
        super().__init__()
        capture = self._capture = cv2.VideoCapture(device)
        if not capture.isOpened():
            capture.release()
            raise _UnopenedError(_why_unopened(device))
        if mode.size or mode.fps:  # USB has no room for large or fast frames unless compressed.
            capture.set(cv2.CAP_PROP_FOURCC, _MJPEG)
        if mode.size:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, mode.size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, mode.size[1])
        if mode.fps:
            capture.set(cv2.CAP_PROP_FPS, mode.fps)
        if sys.platform == "linux" and capture.get(cv2.CAP_PROP_FOURCC) == _MJPEG:
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # Each frame then comes as one row of JPEG.
        self.stated_rate = believable_rate(capture.get(cv2.CAP_PROP_FPS))

    def packets(self) -> Iterator[Packet]:
        deadline = monotonic() + 2 * feed.PATIENCE  # Cameras miss frames as they start.
        while monotonic() < deadline:
            got, pixels = self._capture.read()
            if got:
                yield Packet(pixels, pixels.nbytes)
                deadline = monotonic() + feed.PATIENCE / 3
            else:
                sleep(_RETRY)

    def decode(self, packet: Packet) -> list[Decoded]:
        return [Decoded(None, partial(_pixels, packet.content))]

    def close(self) -> None:
        self._capture.release()


def _pixels(content: Any, grey: bool) -> Any:
    """None for a JPEG that is torn."""
    if len(content) > 1:
        change = cv2.COLOR_BGR2GRAY if grey else cv2.COLOR_GRAY2BGR
        return content if grey == (content.ndim == 2) else cv2.cvtColor(content, change)
    return cv2.imdecode(content, cv2.IMREAD_GRAYSCALE if grey else cv2.IMREAD_COLOR)


def _quieten_opencv() -> None:
    """Its own complaints would bury the one line that names the cause."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)


def _with_permission(device: int | str, mode: Mode) -> CameraReader:
    """macOS asks the user only from the main thread, and fails until they have answered."""
    with suppress(SourceError):
        return CameraReader(device, mode)
    _log.warning("Waiting up to a minute for camera %s. If macOS asks, allow it.", device)
    deadline = monotonic() + feed.LONGEST_OPENING
    while monotonic() < deadline:
        sleep(feed.RETRY)
        with suppress(SourceError):
            return CameraReader(device, mode)
    raise _UnopenedError(_why_unopened(device))


def _why_unopened(device: int | str) -> str:
    if sys.platform != "linux":
        return "cannot be opened: it is missing, busy, or not allowed in the privacy settings"
    node = Path(f"/dev/video{device}" if isinstance(device, int) else device)
    if not node.exists():
        return f"was not found: there is no {node}"
    if not os.access(node, os.R_OK | os.W_OK):
        return f"may not be used: you lack permission for {node} (join the group video)"
    return "is busy, or of a kind that OpenCV cannot open; facepose studio uses the browser's"


def cameras(other_than: int | str) -> Iterator[tuple[str, str]]:
    """The number and any name of each. OpenCV lists none, so each number is tried."""
    _quieten_opencv()

    def opens(number: int) -> bool:
        capture = cv2.VideoCapture(number)
        opened = capture.isOpened()
        capture.release()
        return opened

    numbers = (number for number in range(10) if str(number) != str(other_than))
    # Only Linux leaves gaps between them.
    for number in (filter if sys.platform == "linux" else takewhile)(opens, numbers):
        label = Path(f"/sys/class/video4linux/video{number}/name")
        yield str(number), label.read_text().strip() if label.exists() else ""
