"""Telling a camera from a video file."""

from pathlib import Path

from facepose.files import PathLike
from facepose.live.camera import Camera
from facepose.live.frames import Frames
from facepose.live.video import Video


def open_frames(source: int | PathLike = 0) -> Frames:
    """Open a camera, by number or device path, or a video file. It yields (pixels, time)."""
    if isinstance(source, int) or (str(source).isdecimal() and len(str(source)) < 5):
        return Camera(int(str(source)))
    if Path(source).is_char_device() or str(source).startswith(("/dev/video", "/dev/v4l/")):
        return Camera(str(source))
    return Video(source)
