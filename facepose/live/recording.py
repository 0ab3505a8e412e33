"""Writing frames to a video file that plays in real time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.imaging.reading import Pixels
from facepose.live.video import stored_frames

_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}


@contextmanager
def recording(path: PathLike, rate: float) -> Iterator[Callable[[Pixels, float], None]]:
    """Yield a function of a BGR frame and its time. However the block ends, the frames are kept."""
    if Path(path).suffix.lower() not in _CODECS:
        raise FaceposeError(f"{path}: a recording's name must end in one of {' '.join(_CODECS)}")
    ending: BaseException | None = None
    with replacing(path) as scratch:
        recorder = _Recorder(scratch, rate)
        try:
            yield recorder.write
        except BaseException as error:
            ending = error
        if not (stored := recorder.finish()):
            raise ending or FaceposeError(f"{path}: was not recorded: no frames, or a full disk")
    if ending:
        raise ending
    if stored < 0.95 * recorder.written:
        raise FaceposeError(f"{path}: holds only the start of the recording; the disk may be full")


class _Recorder:
    def __init__(self, path: Path, rate: float) -> None:
        self._path, self._rate = str(path), round(rate, 2)
        self._codec = cv2.VideoWriter.fourcc(*_CODECS[path.suffix.lower()])
        self._writer = cv2.VideoWriter()
        self.written = 0

    def write(self, pixels: Pixels, time: float) -> None:
        if not self.written:
            size = pixels.shape[1], pixels.shape[0]
            self._writer.open(self._path, cv2.CAP_FFMPEG, self._codec, self._rate, size)
        while self.written <= time * self._rate + 0.5:
            self._writer.write(pixels)
            self.written += 1

    def finish(self) -> int:
        """How many frames the file holds. OpenCV's writer does not report its failures."""
        self._writer.release()
        return stored_frames(self._path)
