"""Video read by OpenCV alone, for the small install."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Self, cast

import cv2

from facepose.imaging.reading import Pixels
from facepose.live.sources.reader import (
    NETWORK_PATIENCE,
    NOT_A_VIDEO,
    STANDARD_INPUT,
    Decoded,
    Packet,
    SourceError,
    VideoReader,
    believable_duration,
    believable_rate,
    shown_width,
)

_MOST_FAILURES = 1000  # in a row. OpenCV reports a damaged frame just as it does the end.


class OpenCVReader(VideoReader):
    """It reads a mirror tag as a half turn, and cannot tell that a file is cut short."""

    def __init__(self, source: str, cause: str, settings: tuple[int, ...] = ()) -> None:
        super().__init__()
        quieten_opencv()
        if source != source.encode(errors="replace").decode():  # OpenCV would crash.
            raise SourceError("its name is not UTF-8; rename it, or run: pip install av")
        self._capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, settings)
        if not self._capture.isOpened():
            raise SourceError(cause)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        get = self._capture.get
        self.stated_rate = believable_rate(get(cv2.CAP_PROP_FPS))
        self.stated_duration = believable_duration(get(cv2.CAP_PROP_FRAME_COUNT) / self.rate)
        self._pixel_aspect = get(cv2.CAP_PROP_SAR_NUM) / (get(cv2.CAP_PROP_SAR_DEN) or 1)
        self._is_sideways = get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90

    @classmethod
    def of_file(cls, path: Path, fps: float | None) -> Self:
        return cls(str(path), NOT_A_VIDEO)

    @classmethod
    def of_pipe(cls, path: str, fps: float | None) -> Self:
        reader = cls("pipe:0" if path == STANDARD_INPUT else f"file:{path}", NOT_A_VIDEO)
        reader.is_live = None
        return reader

    @classmethod
    def of_address(cls, address: str, fps: float | None) -> Self:
        wait = round(1000 * NETWORK_PATIENCE)
        settings = cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, wait, cv2.CAP_PROP_READ_TIMEOUT_MSEC, wait
        reader = cls(address, "cannot be reached, or gives no video", settings)
        reader.is_live = False if reader.stated_duration else address.startswith("rtsp") or None
        return reader

    def packets(self) -> Iterator[Packet]:
        failures, time = 0, 0.0
        while failures < (_MOST_FAILURES if self.is_live is False else 1):
            got, pixels = self._capture.read()
            if got and failures:
                self.damage.append(time)
            failures = 0 if got else failures + 1
            if got:
                time = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                yield Packet(pixels, pixels.nbytes, time or None)  # A bare stream's times are 0.

    def decode(self, packet: Packet) -> list[Decoded]:
        return [Decoded(packet.time, partial(self._pixels, packet.content))]

    def close(self) -> None:
        self._capture.release()

    def _pixels(self, pixels: Any, grey: bool) -> Pixels:
        size, stored = list(pixels.shape[1::-1]), int(self._is_sideways)
        size[stored] = shown_width(size[stored], self._pixel_aspect)
        pixels = in_colours(pixels, grey)
        return cast(
            Pixels, pixels if size == list(pixels.shape[1::-1]) else cv2.resize(pixels, size)
        )


def in_colours(pixels: Any, grey: bool) -> Pixels:
    """Grey or BGR pixels, as grey if `grey` and otherwise as BGR."""
    if grey == (pixels.ndim == 2):
        return cast(Pixels, pixels)
    return cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY if grey else cv2.COLOR_GRAY2BGR))


def quieten_opencv() -> None:
    """Its own complaints would bury the one line that names the cause, and show passwords."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)
