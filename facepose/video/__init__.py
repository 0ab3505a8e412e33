"""Frames from a camera, a video file, a network address or a pipe.

A `Reader` gets packets from a source and decodes them. A `Video` takes them one by one from a
file. A `Feed` takes them as they arrive, through a `Connection` that waits on a thread.
"""

import logging
import os
import re
import stat
from pathlib import Path

from facepose.errors import FaceposeError, without_passwords
from facepose.files import PathLike
from facepose.video.camera import Mode, open_camera
from facepose.video.feed import Feed
from facepose.video.file import Video
from facepose.video.folders import FolderReader
from facepose.video.frames import ROTATIONS, Frame, Frames
from facepose.video.reader import STANDARD_INPUT

__all__ = ["Frame", "Frames", "is_camera", "is_stream", "open_frames"]

_ADDRESS = re.compile(r"([a-z][a-z0-9+]+)://(.*)", re.IGNORECASE | re.DOTALL)
_SCHEMES = ("http", "https", "rtsp", "rtsps")
_log = logging.getLogger(__name__)


def open_frames(
    source: int | PathLike = 0,
    *,
    rotate: int = 0,
    size: tuple[int, int] | None = None,
    fps: float | None = None,
    grey: bool = False,
    paced: bool = False,
) -> Frames:
    """Open a source of (pixels, time) pairs, to be iterated inside a `with` block.

    `source` is a camera's number or device, a video file, a folder of numbered frames, an http
    or rtsp address, a named pipe, or "-" for standard input. `rotate` turns each frame clockwise
    by 90, 180 or 270 degrees. `size` (width, height) and `fps` ask a camera for a mode; `fps` is
    also the rate of a bare stream that stores no times. `grey` gives (H, W) pixels, which cost
    less than BGR.
    `paced` gives a recording's frames no faster than a player would.
    """
    if rotate and rotate not in ROTATIONS:
        raise FaceposeError("rotate must be 90, 180 or 270 degrees")
    if min(*(size or (1, 1)), 1 if fps is None else fps) <= 0:
        raise FaceposeError("size and fps must be more than 0")
    name = os.fspath(source) if isinstance(source, os.PathLike) else str(source)
    if (device := _camera(name)) is not None:
        frames: Frames = open_camera(device, Mode(size, fps))
    else:
        frames = _open_video(name, fps)
        if size:
            _log.warning("Only a camera's size can be chosen. %s keeps its own.", frames.name)
        if fps and fps != frames.rate:
            _log.warning("Only a camera's rate can be chosen. %s keeps its own.", frames.name)
    frames.rotate, frames.grey, frames.paced = rotate, grey, paced
    return frames


def is_camera(source: int | PathLike) -> bool:
    """Whether `open_frames` would switch a camera on."""
    return _camera(str(source)) is not None


def is_stream(source: str) -> bool:
    """Whether its frames arrive, and are not read from a file or a folder."""
    return is_camera(source) or _is_pipe(source) or bool(_ADDRESS.fullmatch(source.strip()))


def _is_pipe(name: str) -> bool:
    return name == STANDARD_INPUT or _is(name, "p") or name.startswith("\\\\.\\pipe\\")


def _camera(name: str) -> int | str | None:
    if re.fullmatch(r"-?[0-9]{1,4}", name):
        return int(name)
    return name if name.startswith(("/dev/video", "/dev/v4l/")) or _is(name, "c") else None


def _open_video(source: str, fps: float | None) -> Frames:
    if os.path.isdir(source):  # noqa: PTH112 (a Path fails on overlong names)
        return Video(source, lambda: FolderReader(Path(source), fps))
    from facepose.video.ffmpeg import FFmpegReader  # Cameras do without PyAV's memory.

    if address := _ADDRESS.fullmatch(source.strip()):
        scheme, name = address[1].lower(), without_passwords(re.sub(r"\s", "", source))
        if scheme not in _SCHEMES:
            raise FaceposeError(f"{name}: an address must start with {', '.join(_SCHEMES)}")
        return Feed(name, lambda: FFmpegReader.of_address(f"{scheme}://{address[2]}", fps))
    if source == STANDARD_INPUT and os.isatty(0):
        raise FaceposeError("standard input: is a terminal; pipe a video in, or name a file")
    if _is_pipe(source):
        name = "standard input" if source == STANDARD_INPUT else source
        return Feed(name, lambda: FFmpegReader.of_pipe(source, fps), is_pipe=True)
    return Video(source, lambda: FFmpegReader.of_file(Path(source).absolute(), fps))


def _is(path: str, kind: str) -> bool:
    """Whether `ls -l` would show `path` as of this kind: c for a device, p for a pipe."""
    return os.path.exists(path) and stat.filemode(Path(path).stat().st_mode)[0] == kind  # noqa: PTH110
