"""Boxes, arrows and words drawn over a picture."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageOps

from facepose.imaging.reading import Picture, Pixels
from facepose.labels import direction_of
from facepose.results import Box, Face, Pose
from facepose.viz.layout import ACCENT, INK, PAPER, WARNING, Colour, column, grid, page, text

# For models that give no angles.
_TYPICAL: dict[str | None, Pose] = {
    "left": Pose(-45, 0),
    "right": Pose(45, 0),
    "up": Pose(0, 40),
    "down": Pose(0, -40),
}
_FRACTION_BITS = 4  # OpenCV draws between pixels, so that a box glides and does not jitter


def nose(face: Face, mirrored: bool) -> tuple[float, float]:
    """Where the nose points, from -1 to 1 rightwards and downwards in the picture."""
    x, y, _ = _pose(face, mirrored).matrix[:, 2].tolist()
    return x, -y


def lean(face: Face, mirrored: bool) -> float:
    """The degrees by which the head leans clockwise in the picture; 0 if the model has no roll."""
    return _pose(face, mirrored).roll or 0.0


def _pose(face: Face, mirrored: bool) -> Pose:
    pose = face.pose or _TYPICAL.get(direction_of(face.direction), Pose(0, 0))
    return pose.mirrored() if mirrored else pose


def annotated(
    picture: Picture, faces: Sequence[Face], longest_side: int | None = None, mirrored: bool = False
) -> Pixels:
    """An RGB copy with each face marked. Small pictures are enlarged, so that words fit."""
    scale = (longest_side or max(*picture.size, 384)) / max(picture.size)
    canvas = resized(picture, scale)
    for face in faces:
        box = face.box.scaled(scale)
        top = draw_face(canvas, box, nose(face, mirrored), lean(face, mirrored)).y
        size = max(round(max(canvas.shape) / 45), 14)
        words = f"{face.direction} {face.confidence:.0%}"
        draw_words(canvas, words, round(box.x), round(top - 1.3 * size), size, ACCENT)
    return canvas


def resized(picture: Picture, scale: float) -> Pixels:
    """A three-channel copy at `scale` times the picture's full size."""
    size = [max(round(side * scale), 1) for side in picture.size]
    way = cv2.INTER_AREA if size[1] < len(picture.pixels) / 2 else cv2.INTER_LINEAR
    canvas = cv2.resize(picture.pixels, size, interpolation=way)
    return np.asarray(canvas if canvas.ndim == 3 else cv2.cvtColor(canvas, cv2.COLOR_GRAY2RGB))


def draw_face(
    canvas: Pixels,
    box: Box,
    pointing: tuple[float, float],
    leaning: float = 0.0,
    colour: Colour = ACCENT,
) -> Box:
    """A box that leans with the head, and an arrow along its nose. Return the box's bounds."""
    thickness = max(round(max(canvas.shape) / 320), 2)
    corners = cv2.boxPoints((box.centre, box[2:], leaning))
    cv2.polylines(canvas, [_fixed(corners)], True, colour, thickness, cv2.LINE_AA, _FRACTION_BITS)
    reach = min(box.height, len(canvas) / 2)
    start, end = _fixed(np.add(box.centre, np.outer((0, reach), pointing))).tolist()
    for ink, width in ((INK, thickness + 3), (PAPER, thickness)):
        cv2.arrowedLine(canvas, start, end, ink, width, cv2.LINE_AA, _FRACTION_BITS, 0.25)
    return Box(*cv2.boundingRect(corners))


def _fixed(points: ArrayLike) -> NDArray[np.int32]:
    return np.asarray(np.rint(np.multiply(points, 1 << _FRACTION_BITS)), np.int32)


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
