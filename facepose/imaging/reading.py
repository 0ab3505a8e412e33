"""Any file, Pillow image or array becomes one upright 8-bit `Picture`.

Pillow is imported only for files, so that tracking arrays does without its memory.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Union

import numpy as np

from facepose.files import PathLike
from facepose.imaging.folders import files_in, has_picture_suffix, has_video_suffix
from facepose.imaging.picture import Picture, Stored
from facepose.imaging.samples import Pixels, to_pixels

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = [
    "Picture",
    "PictureSource",
    "Pixels",
    "Stored",
    "folder_contents",
    "is_picture",
    "picture_size",
    "pictures_in",
    "read_picture",
]

PictureSource = Union[PathLike, bytes, Stored, "Image", np.ndarray, Picture]

# Backups, unfinished downloads, camera raw files and CMU's glitches can all look like pictures.
_SET_ASIDE = (".bad", ".bak", ".orig", "~", ".part", ".dng", ".cr2", ".nef", ".arw", ".thm")
# Data sets keep one of these beside each picture, and looking inside them all would be slow.
_NOTES = (".txt", ".mat", ".json", ".xml", ".csv", ".pts", ".npy")


def read_picture(source: PictureSource, *, shorter_side: int | None = None) -> Picture:
    """Read a path, a file's bytes, a Pillow image or an array. Safe to call from many threads.

    With `shorter_side`, a large picture may come back reduced, but never below that many pixels.
    A contiguous uint8 array is passed through, not copied.
    """
    if isinstance(source, np.ndarray):
        return Picture.whole(to_pixels(source))
    if isinstance(source, Picture):
        return source
    from facepose.imaging.decoding import decoded

    return decoded(source, shorter_side)


def picture_size(file: PathLike | bytes | Stored) -> tuple[int, int]:
    """The upright width and height of a picture, from its header alone."""
    from facepose.imaging.decoding import upright_size

    return upright_size(file)


def pictures_in(folder: PathLike) -> list[Path]:
    """Every picture in and below `folder`, in natural order, without hidden files."""
    return folder_contents(folder)[0]


def folder_contents(folder: PathLike) -> tuple[list[Path], list[Path]]:
    """The pictures and the videos in and below `folder`, each in natural order."""
    paths = [Path(folder, name) for name in files_in(folder)]
    return list(filter(is_picture, paths)), [path for path in paths if has_video_suffix(path.name)]


def is_picture(file: PathLike | Stored) -> bool:
    """Whether a file is meant as a picture, by its extension or else by its content."""
    if has_picture_suffix(str(file)):
        return True
    if str(file).lower().endswith(_SET_ASIDE + _NOTES) or has_video_suffix(str(file)):
        return False
    from facepose.imaging.decoding import has_known_format

    return has_known_format(file)
