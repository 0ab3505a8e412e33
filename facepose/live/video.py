"""Every frame of a video file, upright, at the file's own times."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

import cv2

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.imaging.reading import Pixels
from facepose.live.frames import Frame, Frames, quieten_opencv


class Video(Frames):
    """A file that is cut short gives the frames that it has, and then an error."""

    duration: float

    def __init__(self, path: PathLike) -> None:
        quieten_opencv()
        self._path = path
        if not Path(path).is_file():
            raise FaceposeError(f"{path}: no such file; give a video file or a camera's number")
        self._capture = _open(path)
        if not self._capture.isOpened():
            raise self._unreadable()
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        stated_rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = stated_rate if 0 < stated_rate <= 240 else self.rate
        self._stated_frames = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 0)
        self.duration = self._stated_frames / (stated_rate or self.rate)

    def __iter__(self) -> Iterator[Frame]:
        count, time = 0, 0.0
        while (read := self._capture.read())[0]:
            stated = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            # A bare stream has no times.
            time = stated if stated > time else time + bool(count) / self.rate
            count += 1
            yield Frame(cast(Pixels, read[1]), time)
        if not count:
            raise self._unreadable()
        ends_early = time + 0.3 < 0.9 * self.duration
        # A trimmed clip also ends early, but still stores the frames that it does not show.
        if ends_early and stored_frames(self._path) < 0.9 * self._stated_frames:
            raise FaceposeError(
                f"{self._path}: is cut short: it ends at {time:.1f} of {self.duration:.1f} s"
            )

    def close(self) -> None:
        self._capture.release()

    def _unreadable(self) -> FaceposeError:
        if not Path(self._path).stat().st_size:
            return FaceposeError(f"{self._path}: is empty")
        return FaceposeError(f"{self._path}: is not a video that can be read, or is cut short")


def stored_frames(path: PathLike) -> int:
    """Counted without decoding them."""
    packets = _open(path)
    packets.set(cv2.CAP_PROP_FORMAT, -1)
    return sum(iter(packets.grab, False))


def _open(path: PathLike) -> cv2.VideoCapture:
    # An absolute path is never taken for a network address.
    return cv2.VideoCapture(str(Path(path).absolute()), cv2.CAP_FFMPEG)
