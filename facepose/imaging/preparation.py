"""How a picture becomes a network's input. Training and prediction both go through this."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from facepose.imaging.contrast import normalise_contrast
from facepose.imaging.reading import Picture, Pixels
from facepose.imaging.window import area_mean, cut
from facepose.nn import Array
from facepose.results import Box

# picture: all of it. face: a window on the found face. portrait: head and shoulders, which is all
# of a picture of one of the PORTRAIT_SIZES, and otherwise a wider window on the found face.
Framing = Literal["picture", "face", "portrait"]

PORTRAIT_SIZES = ((128, 120), (64, 60), (32, 30))  # those of the CMU faces
FACE_WINDOW = 1.25  # the window's height, in face heights
_PORTRAIT_WINDOW = 2.35


@dataclass(frozen=True)
class Preparation:
    """`contrast` normalises local contrast. `stored_values` takes a PGM's samples over 255,
    whatever its maximum, as the course's facetrain does. `upright` takes the detector's own window,
    which is turned with the head; other models may have classes that are tilts."""

    framing: Framing = "picture"
    contrast: bool = False
    stored_values: bool = False
    upright: bool = False

    def takes_whole(self, size: tuple[int, int]) -> bool:
        """Whether a picture of this width and height is taken whole, with no face looked for."""
        return size in PORTRAIT_SIZES if self.framing == "portrait" else self.framing == "picture"

    def whole(self, picture: Picture) -> Pixels:
        """The 30×32 grey window on a whole picture."""
        window = area_mean(picture.pixels)
        if self.stored_values and picture.stored_maximum < 255:
            return np.asarray(np.rint(window * (picture.stored_maximum / 255)), np.uint8)
        return window

    @property
    def face_heights(self) -> float:
        """How high the window on a found face is."""
        return _PORTRAIT_WINDOW if self.framing == "portrait" else FACE_WINDOW

    def region(self, face: Box) -> Box:
        """The part of the picture that `around` takes."""
        return face.window(self.face_heights)

    def around(self, pixels: Pixels, face: Box) -> Pixels:
        """The 30×32 grey window on a face, placed by its box alone."""
        return cut(pixels, self.region(face))

    def inputs(self, windows: Pixels) -> Array:
        """Windows (count, 30, 32) as the network takes them: float32 (count, 30, 32, 1)."""
        values = np.multiply(windows, 1 / 255, dtype=np.float32)
        return (normalise_contrast(values) if self.contrast else values)[..., None]
