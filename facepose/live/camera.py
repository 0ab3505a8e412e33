"""A camera's newest frame, whatever the pace of the program that asks."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Condition, Thread
from time import monotonic
from typing import Any

import cv2

from facepose.errors import FaceposeError
from facepose.live.frames import Frame, Frames, quieten_opencv


class Camera(Frames):
    """A thread reads the device, so that a driver that hangs cannot hang the program.

    `patience` is how many seconds to wait for a frame; twice that for the first.
    """

    def __init__(
        self,
        device: int | str = 0,
        open_capture: Callable[[Any], Any] = cv2.VideoCapture,
        patience: float = 3.0,
    ) -> None:
        quieten_opencv()
        self._device, self._patience = device, patience
        self._changed = Condition()
        self._newest: Frame | None = None
        self._opened: bool | None = None
        self._closed = False
        self._thread = Thread(target=self._read, args=[open_capture], daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame]:
        start = None
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._newest or self._opened is False,
                    self._patience * (2 if start is None else 1),
                )
                frame, self._newest = self._newest, None
            if frame is None:
                raise FaceposeError(f"camera {self._device}: {self._cause(start is not None)}")
            start = frame.time if start is None else start
            yield Frame(frame.pixels, frame.time - start)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join(0.5)

    def _read(self, open_capture: Callable[[Any], Any]) -> None:
        capture = open_capture(self._device)
        with self._changed:
            self._opened = bool(capture.isOpened())
            self._changed.notify_all()
        while self._opened and not self._closed:
            got, pixels = capture.read()
            with self._changed:
                if got:
                    self._newest = Frame(pixels, monotonic())
                    self._changed.notify_all()
                else:  # Cameras miss a few frames as they start.
                    self._changed.wait(0.05)
        capture.release()

    def _cause(self, had_frames: bool) -> str:
        if had_frames:
            return "stopped giving frames; it may have been unplugged"
        if self._opened:
            return "opened but gives no frames; another program may be using it"
        if self._opened is None:
            return "does not answer; unplug it and plug it in again"
        node = Path(f"/dev/video{self._device}" if isinstance(self._device, int) else self._device)
        if sys.platform != "linux":
            return "cannot be opened: it is missing, busy, or not allowed in the privacy settings"
        if not node.exists():
            return f"was not found: there is no {node}"
        if not os.access(node, os.R_OK | os.W_OK):
            return f"may not be used: you lack permission for {node} (join the group video)"
        return "is busy, or of a kind that OpenCV cannot open; facepose studio uses the browser's"
