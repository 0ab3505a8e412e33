"""A face from any picture, shown as the CMU pictures show theirs.

The book's network leans on where the bright face lies in a dark office. Given a window centred on
the face, or a pale wall, it answers "straight" to nearly everything.
"""

import math

import numpy as np

from facepose.imaging.reading import Pixels
from facepose.imaging.window import INPUT_SHAPE, Box, cut

_OFFICE_GREY = 40
_FADE_FROM, _FADE_TO = 0.85, 1.15  # in radii of the face's oval
_ABOVE_SHOULDERS = 20  # rows


def cmu_region(face: Box, yaw: float, pitch: float) -> Box:
    """Head and shoulders. These stay put as the head turns, so the face moves off centre."""
    turn, lift = math.sin(math.radians(yaw)), math.sin(math.radians(pitch))
    # A linear fit on CMU's training list, in face heights.
    right, down, height = 0.04 + 0.33 * turn, 0.03 + 0.4 * lift, 2.35 + 0.9 * lift
    moved = face._replace(x=face.x + right * face.height, y=face.y + down * face.height)
    return moved.window(height + 0.11 * abs(turn))


def cmu_window(pixels: Pixels, face: Box, yaw: float, pitch: float) -> Pixels:
    """The 30×32 window on `cmu_region`, with all but the face dimmed to the office's grey."""
    region = cmu_region(face, yaw, pitch)
    window = cut(pixels, region)
    rows, columns = (np.indices(INPUT_SHAPE) + 0.5) * (region.height / INPUT_SHAPE[0])
    x, y = face.centre
    radii = 2 * np.hypot((region.x + columns - x) / face.width, (region.y + rows - y) / face.height)
    wall = window[:_ABOVE_SHOULDERS][radii[:_ABOVE_SHOULDERS] > _FADE_TO].mean()
    dimming = _OFFICE_GREY / max(wall, _OFFICE_GREY)
    light = np.interp(radii, (_FADE_FROM, _FADE_TO), (1, dimming))
    return np.asarray(np.rint(window * light), np.uint8)
