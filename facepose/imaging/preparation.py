"""How a picture becomes a network's input. Training and prediction both go through this."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from facepose.imaging.cmu_framing import cmu_region, cmu_window
from facepose.imaging.contrast import normalise_contrast
from facepose.imaging.reading import Picture, Pixels
from facepose.imaging.window import Box, area_mean, cut
from facepose.nn import Array

# picture: all of it. face: a window on the found face.
# portrait and cmu: pictures of the CMU sizes whole; otherwise head and shoulders, which are
# centred on the face (portrait), or placed and lit as in the CMU pictures (cmu).
Framing = Literal["picture", "face", "portrait", "cmu"]

CMU_SIZES = ((128, 120), (64, 60), (32, 30))
FACE_WINDOW = 1.25  # the window's height, in face heights
_PORTRAIT_WINDOW = 2.35


@dataclass(frozen=True)
class Preparation:
    """`contrast` normalises local contrast. `stored_values` takes a PGM's samples over 255,
    whatever its maximum, as the course's facetrain does."""

    framing: Framing = "picture"
    contrast: bool = False
    stored_values: bool = False

    def takes_whole(self, picture: Picture) -> bool:
        return self.framing == "picture" or (self.framing != "face" and picture.size in CMU_SIZES)

    def whole(self, picture: Picture) -> Pixels:
        """The 30×32 grey window on a whole picture."""
        window = area_mean(picture.pixels)
        if self.stored_values and picture.stored_maximum < 255:
            return np.asarray(np.rint(window * (picture.stored_maximum / 255)), np.uint8)
        return window

    def region(self, face: Box) -> Box:
        """The part of the picture that `around` takes, for a head that looks straight."""
        if self.framing == "cmu":
            return cmu_region(face, 0, 0)
        return face.window(_PORTRAIT_WINDOW if self.framing == "portrait" else FACE_WINDOW)

    def around(self, pixels: Pixels, face: Box, yaw: float = 0, pitch: float = 0) -> Pixels:
        """The 30×32 grey window on a face."""
        if self.framing == "cmu":
            return cmu_window(pixels, face, yaw, pitch)
        return cut(pixels, self.region(face))

    def inputs(self, windows: Pixels) -> Array:
        """Windows (count, 30, 32) as the network takes them: float32 (count, 30, 32, 1)."""
        values = np.multiply(windows, 1 / 255, dtype=np.float32)
        return (normalise_contrast(values) if self.contrast else values)[..., None]
