"""The shipped bank of strangers' windows. Each is the mean of two faces, so it is nobody's."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facepose.files import PathLike
from facepose.imaging.reading import Pixels
from facepose.nn import Array
from facepose.results import INPUT_SHAPE

PATH = Path(__file__).parents[1] / "models" / "bank.npz"
_ACROSS = 100  # windows in each row of the one JPEG that holds them


@dataclass(frozen=True, eq=False)
class Bank:
    """`windows` (count, 30, 32) are on the face, and `poses` (count, 3) are their angles.
    `portraits` are a few wider windows, on head and shoulders. Any turn is to the left."""

    windows: Pixels
    poses: Array
    portraits: Pixels

    def save(self, path: PathLike) -> None:
        windows, portraits = _as_jpeg(self.windows), _as_jpeg(self.portraits)
        np.savez(path, windows=windows, poses=self.poses.astype(np.float16), portraits=portraits)


@cache
def shipped_bank() -> Bank:
    with np.load(PATH) as saved:
        windows, portraits = _from_jpeg(saved["windows"]), _from_jpeg(saved["portraits"])
        return Bank(windows, saved["poses"].astype(np.float32), portraits)


def _as_jpeg(windows: Pixels) -> Pixels:
    sheet = windows.reshape(-1, _ACROSS, *INPUT_SHAPE).swapaxes(1, 2)
    quality = [cv2.IMWRITE_JPEG_QUALITY, 88, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", sheet.reshape(-1, _ACROSS * INPUT_SHAPE[1]), quality)[1]


def _from_jpeg(content: Pixels) -> Pixels:
    rows, columns = INPUT_SHAPE
    sheet = np.asarray(cv2.imdecode(content, cv2.IMREAD_GRAYSCALE), np.uint8)
    return sheet.reshape(-1, rows, _ACROSS, columns).swapaxes(1, 2).reshape(-1, rows, columns)
