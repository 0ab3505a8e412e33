"""Choosing what part of a picture a network is shown."""

from typing import NamedTuple

from facepose.imaging.preparation import Preparation
from facepose.imaging.reading import Picture, Pixels
from facepose.imaging.window import Box
from facepose.recognition.locator import Locator, Sighting

# Large pictures are decoded at no less than this; the smallest face then still fills a window.
SHORTER_SIDE = 360


class View(NamedTuple):
    window: Pixels  # 30×32 grey
    box: Box  # the face, or the whole picture, at full resolution
    sighting: Sighting | None = None

    def mirrored(self) -> "View":
        return self._replace(window=self.window[:, ::-1])


def whole_view(picture: Picture, preparation: Preparation) -> View:
    return View(preparation.whole(picture), Box(0, 0, *picture.size))


def face_view(picture: Picture, sighting: Sighting, preparation: Preparation) -> View:
    pixels, window = picture.pixels, sighting.window
    if preparation.framing != "face":
        window = preparation.around(pixels, sighting.box, sighting.yaw, sighting.pitch)
    return View(window, sighting.box.scaled(picture.size[1] / len(pixels)), sighting)


def views(picture: Picture, preparation: Preparation, locator: Locator | None) -> list[View]:
    """One view for each face, largest first, or one of the whole picture."""
    if locator is None or preparation.takes_whole(picture):
        return [whole_view(picture, preparation)]
    return [face_view(picture, found, preparation) for found in locator.find(picture.pixels)]
