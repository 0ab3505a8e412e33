"""Writing frames to a video file that plays in real time."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from facepose.errors import FaceposeError
from facepose.files import PathLike, replacing
from facepose.imaging.reading import Pixels
from facepose.video import Frames
from facepose.video.releases import ONE_THREAD

_FORMATS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".avi": "avi"}
_SURVIVING = {"flush_packets": "1"}
# An MP4 is written in fragments, each with its own index, so that it plays however it ends.
_FRAGMENTS = {"movflags": "hybrid_fragmented", "frag_duration": "500000"}
_H264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20"}
_MJPEG = {"qmin": "3", "qmax": "3"}
_TICK = Fraction(1, 90_000)
_LONGEST_PAUSE = 60.0  # seconds. A longer jump in time is shortened, or it might not fit.


@contextmanager
def recording(path: PathLike, source: Frames) -> Iterator[Callable[[Pixels, float], None]]:
    """Yield a function of a BGR frame and its time.

    However the block ends, what was recorded is kept and plays. But a part of a video that can be
    read again never replaces an earlier file.
    """
    if Path(path).suffix.lower() not in _FORMATS:
        raise FaceposeError(f"{path}: a recording's name must end in one of {' '.join(_FORMATS)}")
    ending: BaseException | None = None
    with replacing(path) as scratch:
        recorder = _Recorder(scratch, source.rate, str(path))
        try:
            try:
                yield recorder.write
            finally:
                recorder.finish()
        except BaseException as error:
            ending = error
        if not _plays(scratch):
            raise ending or FaceposeError(f"{path}: was not recorded, since there were no frames")
        is_whole = source.finished and not ending
        if not (is_whole or source.is_live) and os.path.exists(path):  # noqa: PTH110
            cause = ending if isinstance(ending, FaceposeError) else f"{source.name}: was stopped"
            raise FaceposeError(f"{cause}; the earlier {path} was left as it was")
    if ending:
        raise ending


class _Recorder:
    def __init__(self, path: Path, rate: float, name: str) -> None:
        self._name, self._converter = name, VideoReformatter()
        kind = _FORMATS[path.suffix.lower()]
        options = _SURVIVING | (_FRAGMENTS if kind in ("mp4", "mov") else {})
        self._file = av.open(f"file:{path}", "w", kind, container_options=options)
        fraction = Fraction(rate).limit_denominator(1001)
        if kind == "avi":  # It stores no times, but has a place for each frame of its rate.
            self._stream = self._file.add_stream("mjpeg", fraction, _MJPEG, pix_fmt="yuvj420p")
        else:
            self._stream = self._file.add_stream("h264", fraction, _H264, pix_fmt="yuv420p")
        self._tick = self._stream.codec_context.time_base = 1 / fraction if kind == "avi" else _TICK
        self._last: int | None = None  # in ticks
        self._time = self._left_out = 0.0

    def write(self, pixels: Pixels, time: float) -> None:
        codec = self._stream.codec_context
        if self._last is None:  # H.264 needs even sides.
            codec.height, codec.width = (side + side % 2 for side in pixels.shape[:2])
        self._left_out += max(time - self._time - _LONGEST_PAUSE, 0)
        ticks = round((time - self._left_out) / self._tick)
        self._time = time
        if self._last is not None and ticks < self._last:
            return  # There are more frames than an AVI has places.
        self._last = ticks + (ticks == self._last)
        frame = av.VideoFrame.from_ndarray(pixels, "bgr24")
        frame = self._converter.reformat(
            frame, codec.width, codec.height, codec.pix_fmt, **ONE_THREAD
        )
        frame.pts, frame.time_base = self._last, self._tick
        with self._failures_named():
            self._file.mux(self._stream.encode(frame))

    def finish(self) -> None:
        with self._failures_named(), self._file:
            if self._last is not None:
                self._file.mux(self._stream.encode())

    @contextmanager
    def _failures_named(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            raise FaceposeError(
                f"{self._name}: the recording broke off: {error.strerror}"
            ) from None


def _plays(path: Path) -> bool:
    with suppress(av.FFmpegError, IndexError), av.open(f"file:{path}") as file:
        return next(file.decode(video=0), None) is not None
    return False
