"""Small random changes that turn a few hundred windows into endless different ones."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from facepose.imaging.contrast import blur_matrix
from facepose.imaging.reading import Pixels
from facepose.nn import Array

_AT_ONCE = 256


@dataclass(frozen=True)
class Augmentation:
    """The largest changes: `shift` in pixels, `zoom` and `gamma` as shares, `roll` in degrees.

    `exposure` adds the faults of real cameras: see `exposed`.
    """

    shift: float = 0.0
    zoom: float = 0.0
    roll: float = 0.0
    gamma: float = 0.0
    exposure: bool = False

    def __call__(self, windows: Pixels, rng: np.random.Generator) -> tuple[Pixels, Array]:
        """A changed copy of `windows` (count, rows, columns), and the radians by which each was
        turned clockwise."""
        starts = range(0, len(windows), _AT_ONCE)
        parts = [self._changed(windows[i : i + _AT_ONCE], rng) for i in starts]
        changed, turns = zip(*parts, strict=True)
        return np.concatenate(changed), np.concatenate(turns)

    def _changed(self, windows: Pixels, rng: np.random.Generator) -> tuple[Pixels, Array]:
        limits = np.array([self.shift, self.shift, self.zoom, np.radians(self.roll), self.gamma])
        dx, dy, zoom, roll, gamma = (rng.uniform(-1, 1, (len(windows), 5)) * limits).T
        moved = warped(windows, dx, dy, np.exp(zoom), roll)
        if self.gamma:
            curves = np.rint(255 * np.linspace(0, 1, 256) ** np.exp(gamma)[:, None]).astype(
                np.uint8
            )
            moved = curves.take(moved + 256 * np.arange(len(moved))[:, None, None])
        return exposed(moved, rng) if self.exposure else moved, roll


def exposed(pictures: Pixels, rng: np.random.Generator) -> Pixels:
    """(count, rows, columns) with varied focus and tone curves, dim light and sensor noise."""

    def sometimes(chance: float, low: float, high: float, otherwise: float) -> Array:
        shape = len(pictures), 1, 1
        values = np.where(rng.random(shape) < chance, rng.uniform(low, high, shape), otherwise)
        return values.astype(np.float32)

    x = pictures + np.float32(0.5)
    rows, columns = x.shape[1:]
    fine_detail = x - blur_matrix(rows, 0.8) @ x @ blur_matrix(columns, 0.8).T
    x += fine_detail * np.minimum(sometimes(0.6, 0, 0.6, 0), sometimes(0.15, -1, 0, 1))
    np.maximum(x, 0.5, out=x)
    x /= x.max(axis=(1, 2), keepdims=True)
    x **= np.exp(sometimes(0.7, -0.55, 0.7, 0))
    black = sometimes(0.2, 0, 0.22, 0)
    x = np.clip((x - black) / (sometimes(0.2, 0.55, 1, 1) - black), 0, 1)
    x *= 255 * sometimes(0.8, 0.5, 1, 1) * sometimes(0.12, 0.12, 0.5, 1)
    x += sometimes(0.3, 0, 40, 0)
    x += (rng.random(x.shape, np.float32) - 0.5) * sometimes(0.3, 0, 11, 1.5)
    return np.asarray(np.clip(x + 0.5, 0, 255), np.uint8)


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
