"""A frame with the tracker's findings drawn on it."""

import cv2
import numpy as np

from facepose.imaging.reading import Picture, Pixels
from facepose.results import Face
from facepose.viz.layout import enlarged
from facepose.viz.overlay import draw_face, draw_words, lean, nose, paste, resized

_WIDTH = 640  # half of 720p, and all of VGA: both are quick to make


def preview(frame: Pixels, face: Face | None, words: str, hint: str, mirrored: bool) -> Pixels:
    """A BGR frame as a mirror would show it. `mirrored` says that it is a mirror image already."""
    scale = _WIDTH / max(frame.shape[:2])
    canvas = _swap_red_and_blue(resized(Picture(frame, (frame.shape[1], len(frame))), scale))
    if not mirrored:
        cv2.flip(canvas, 1, canvas)
    if face:
        box = face.box.scaled(scale)
        box = box if mirrored else box._replace(x=canvas.shape[1] - box.x - box.width)
        draw_face(canvas, box, nose(face, mirrored=True), lean(face, mirrored=True))
    _label(canvas, face, words, 4)
    draw_words(canvas, hint, 0, len(canvas), 15)
    return _swap_red_and_blue(canvas)


def labelled(frame: Pixels, face: Face | None, words: str) -> Pixels:
    """A BGR frame, unmirrored and with nothing over the face, so that it can be tracked again."""
    canvas = _swap_red_and_blue(frame)
    _label(canvas, face, words, max(min(frame.shape[:2]) // 400, 1))
    return _swap_red_and_blue(canvas)


def _label(canvas: Pixels, face: Face | None, words: str, zoom: int) -> None:
    draw_words(canvas, words, 0, 0, 12 + 6 * zoom)
    if face:
        paste(canvas, np.asarray(enlarged(face.window, zoom)), canvas.shape[1], len(canvas))


def _swap_red_and_blue(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))
