"""What every source of frames gives."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple, Self

import cv2

from facepose.imaging.reading import Pixels


class Frame(NamedTuple):
    pixels: Pixels  # BGR
    time: float  # seconds from the first frame


class Frames(ABC):
    """Iterate inside a `with` block, which releases the camera or file."""

    rate = 30.0  # frames a second, roughly
    duration: float | None = None  # seconds; None for a camera

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def quieten_opencv() -> None:
    """Its own complaints would bury the one line that names the cause."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)
