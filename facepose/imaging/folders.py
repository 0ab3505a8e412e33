"""The files in a folder, without the junk, in the order that people expect."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from facepose.errors import FaceposeError
from facepose.files import PathLike

_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".gif", ".bmp", ".webp", ".avif"),
    *(".heic", ".heif", ".hif", ".tif", ".tiff", ".pgm", ".ppm", ".pbm", ".pnm"),
    *(".ras", ".sun", ".jp2", ".tga"),
)
_VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".qt", ".avi", ".mkv", ".webm", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mpg", ".mpeg", ".mts", ".m2ts", ".ts", ".vob", ".3gp", ".3g2", ".mxf", ".dv"),
    *(".mjpg", ".mjpeg", ".h264", ".h265", ".hevc", ".y4m", ".m2v"),
)
_JUNK = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "$recycle.bin", "__pycache__", "icon\r"}
_NUMBER = re.compile(r"[0-9]+")


def files_in(folder: PathLike) -> Iterator[str]:
    """Every file but junk in and below `folder`, as a relative path with "/", in natural order."""
    return _walk(os.fspath(folder), "", frozenset())


def has_picture_suffix(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def has_video_suffix(name: str) -> bool:
    return name.lower().endswith(_VIDEO_SUFFIXES)


def is_junk(name: str) -> bool:
    """Whether a file or folder is hidden, or one that an operating system leaves behind."""
    return name.startswith(".") or name.lower() in _JUNK


def natural_order(name: str) -> tuple[str, str]:
    """A sort key that ignores case and puts 2 before 10."""
    return _NUMBER.sub(lambda number: number[0].zfill(20), name.casefold()), name


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:  # Links are followed, but not round in a circle.
        return
    try:
        with os.scandir(folder) as entries:
            is_folder = {
                entry.name: entry.is_dir()
                for entry in entries
                # Opening a pipe would hang; a broken link stays, so that it is reported.
                if not is_junk(entry.name)
                and (entry.is_file() or entry.is_dir() or entry.is_symlink())
            }
    except OSError as error:
        raise FaceposeError(f"{folder}: cannot be read: {error.strerror}") from error
    for name in sorted(is_folder, key=natural_order):
        if is_folder[name]:
            yield from _walk(str(Path(folder, name)), f"{prefix}{name}/", above | {real})
        else:
            yield prefix + name
