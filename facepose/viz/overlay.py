"""Boxes, arrows and words drawn over a picture."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import cv2
import numpy as np
from PIL import Image, ImageOps

from facepose.imaging.reading import Picture, Pixels
from facepose.imaging.window import Box
from facepose.viz.layout import ACCENT, INK, PAPER, WARNING, Colour, column, grid, page, text

# Where the nose points, as (yaw, pitch), for models that give no angles.
_TYPICAL = {"left": (-45, 0), "right": (45, 0), "up": (0, 40), "down": (0, -40)}


class Mark(Protocol):
    @property
    def direction(self) -> str: ...
    @property
    def confidence(self) -> float: ...
    @property
    def box(self) -> Box: ...
    @property
    def yaw(self) -> float | None: ...
    @property
    def pitch(self) -> float | None: ...


def nose(mark: Mark, mirrored: bool) -> tuple[float, float]:
    """Where the nose points, from -1 to 1 rightwards and downwards in the picture."""
    yaw, pitch = _TYPICAL.get(mark.direction, (0, 0))
    y = math.radians(yaw if mark.yaw is None else mark.yaw)
    p = math.radians(pitch if mark.pitch is None else mark.pitch)
    return math.sin(y) if mirrored else -math.sin(y), -math.sin(p)


def annotated(
    picture: Picture, marks: Sequence[Mark], longest_side: int | None = None, mirrored: bool = False
) -> Pixels:
    """An RGB copy with each face marked. Small pictures are enlarged, so that words fit."""
    scale = (longest_side or max(*picture.size, 384)) / max(picture.size)
    canvas = resized(picture, scale)
    for mark in marks:
        box = mark.box.scaled(scale)
        draw_face(canvas, box, nose(mark, mirrored))
        size = max(round(max(canvas.shape) / 45), 14)
        words = f"{mark.direction} {mark.confidence:.0%}"
        draw_words(canvas, words, round(box.x), round(box.y - 1.3 * size), size, ACCENT)
    return canvas


def resized(picture: Picture, scale: float) -> Pixels:
    """A three-channel copy at `scale` times the picture's full size."""
    size = [max(round(side * scale), 1) for side in picture.size]
    way = cv2.INTER_AREA if size[1] < len(picture.pixels) / 2 else cv2.INTER_LINEAR
    canvas = cv2.resize(picture.pixels, size, interpolation=way)
    return np.asarray(canvas if canvas.ndim == 3 else cv2.cvtColor(canvas, cv2.COLOR_GRAY2RGB))


def draw_face(canvas: Pixels, box: Box, pointing: tuple[float, float]) -> None:
    thickness = max(round(max(canvas.shape) / 320), 2)
    cv2.rectangle(canvas, [round(value) for value in box], ACCENT, thickness, cv2.LINE_AA)
    reach = min(box.height, len(canvas) / 2)
    start = [round(value) for value in box.centre]
    end = [round(at + reach * way) for at, way in zip(start, pointing, strict=True)]
    for colour, width in ((INK, thickness + 3), (PAPER, thickness)):
        cv2.arrowedLine(canvas, start, end, colour, width, cv2.LINE_AA, tipLength=0.25)


def draw_words(canvas: Pixels, words: str, x: int, y: int, size: int, paper: Colour = INK) -> None:
    paste(canvas, _label(words, size, paper), x, y)


def paste(canvas: Pixels, part: Pixels, x: int, y: int) -> None:
    """Put `part` at (x, y), or as near to it as fits."""
    part = part[: canvas.shape[0], : canvas.shape[1]]
    x = min(max(x, 0), canvas.shape[1] - part.shape[1])
    y = min(max(y, 0), canvas.shape[0] - part.shape[0])
    canvas[y : y + part.shape[0], x : x + part.shape[1]] = part


def prediction_sheet(title: str, cases: Sequence[tuple[Pixels, str, str]]) -> Image.Image:
    """Each case is a picture, the answer given and the right answer."""
    tiles = []
    for pixels, given, truth in cases:
        words = (
            text(given, 16, ACCENT)
            if given == truth
            else text(f"{given}, not {truth}", 13, WARNING)
        )
        tiles.append(column([Image.fromarray(pixels).convert("RGB"), words], 3, 0.5))
    return page(title, [grid(tiles, 8, 10)])


@lru_cache(256)
def _label(words: str, size: int, paper: Colour) -> Pixels:
    return np.asarray(ImageOps.expand(text(words, size, PAPER, paper), (size // 3, 0), paper))
