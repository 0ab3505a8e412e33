"""Where a head is in the room, from the size and place of its face in the picture."""

import math

from facepose.results import Box, Position

FOV = 60.0  # degrees across, for a usual webcam

_FACE_HEIGHT = 18.0  # centimetres from the top of an adult's box to the chin
_SMOOTHING = 0.15  # seconds. The box jitters, and a place needs less haste than an angle.


class Positioner:
    def __init__(self, fov: float = FOV, mirrored: bool = False) -> None:
        self._focal = 0.5 / math.tan(math.radians(fov / 2))  # in picture widths
        self._leftwards = -1 if mirrored else 1
        self._position, self._time = Position(0, 0, 0), -math.inf

    def update(self, box: Box, size: tuple[int, int], time: float) -> Position:
        (x, y), (width, height), centimetres = box.centre, size, _FACE_HEIGHT / box.height
        share, self._time = 1 - math.exp(-abs(time - self._time) / _SMOOTHING), time
        old = self._position
        self._position = Position(
            old.x + share * (self._leftwards * (x - width / 2) * centimetres - old.x),
            old.y + share * ((height / 2 - y) * centimetres - old.y),
            old.z + share * (self._focal * width * centimetres - old.z),
        )
        return self._position
