"""Small random changes that turn a few hundred windows into endless different ones."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from facepose.imaging.reading import Pixels

_AT_ONCE = 256


@dataclass(frozen=True)
class Augmentation:
    """The largest changes: `shift` in pixels, `zoom` and `gamma` as shares, `roll` in degrees."""

    shift: float = 0.0
    zoom: float = 0.0
    roll: float = 0.0
    gamma: float = 0.0

    def __call__(self, windows: Pixels, rng: np.random.Generator) -> tuple[Pixels, np.ndarray]:
        """A changed copy of `windows` (count, rows, columns), and each one's clockwise radians."""
        starts = range(0, len(windows), _AT_ONCE)
        parts = (self._changed(windows[i : i + _AT_ONCE], rng) for i in starts)
        changed, radians = map(np.concatenate, zip(*parts, strict=True))
        return changed, radians

    def _changed(self, windows: Pixels, rng: np.random.Generator) -> tuple[Pixels, np.ndarray]:
        limits = np.array([self.shift, self.shift, self.zoom, np.radians(self.roll), self.gamma])
        dx, dy, zoom, roll, gamma = (rng.uniform(-1, 1, (len(windows), 5)) * limits).T
        moved = warped(windows, dx, dy, np.exp(zoom), roll)
        if self.gamma:
            curves = np.rint(255 * np.linspace(0, 1, 256) ** np.exp(gamma)[:, None]).astype(
                np.uint8
            )
            moved = curves.take(moved + 256 * np.arange(len(moved))[:, None, None])
        return moved, roll


def warped(
    windows: Pixels, dx: np.ndarray, dy: np.ndarray, zoom: np.ndarray, roll: np.ndarray
) -> Pixels:
    """Each window under its own shift, zoom and roll (radians), with its edges running on."""
    count, rows, columns = windows.shape
    middle_x, middle_y = (columns - 1) / 2, (rows - 1) / 2
    y, x = np.indices((rows, columns)).reshape(2, -1)
    grid = np.array([x - middle_x, y - middle_y, np.ones_like(x)], np.float32)
    cosine, sine = np.cos(roll) / zoom, np.sin(roll) / zoom
    from_x = np.array([cosine, sine, middle_x - dx], np.float32).T @ grid
    from_y = np.array([-sine, cosine, middle_y - dy], np.float32).T @ grid
    # All the windows are stacked into one tall picture, so each must keep to its own rows.
    np.clip(from_y, 0, rows - 1, out=from_y)
    from_y += np.arange(count, dtype=np.float32)[:, None] * rows
    tall = windows.reshape(-1, columns)
    moved = cv2.remap(tall, from_x, from_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(moved, np.uint8).reshape(windows.shape)
