"""Angles and boxes as labels, and reading them from the cells of a table."""

import math
import re
from collections.abc import Mapping, Sequence

from facepose.datasets.archives import File
from facepose.errors import FaceposeError
from facepose.imaging.reading import picture_size
from facepose.results import Box, Pose

BOX = ("x", "y", "width", "height")
CORNERS = ("left", "top", "right", "bottom")

# A box may reach outside the picture, but no face is so few pixels across.
_LARGEST_FRACTION = 4
_UNKNOWN = ("", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null")
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(?:°|º|deg(?:rees?)?|px)?")


def plain_direction(pose: Pose) -> str:
    """The direction that anyone would call `pose`, or "" for a pose between two directions.

    If only one of yaw and pitch is labelled, the other (NaN) counts as level.
    """
    if math.isnan(pose.yaw) and math.isnan(pose.pitch):
        return ""
    yaw, pitch = (0 if math.isnan(angle) else angle for angle in (pose.yaw, pose.pitch))
    if abs(yaw) < 12 and abs(pitch) < 9:
        return "straight"
    if abs(yaw) > 35 and abs(pitch) < 20:
        return "right" if yaw > 0 else "left"
    if abs(pitch) > 25 and abs(yaw) < 15:
        return "up" if pitch > 0 else "down"
    return ""


def number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma; NaN if it is blank; None for text."""
    text = cell.lower().replace("−", "-").replace("–", "-").lstrip("'")
    if match := _NUMBER.fullmatch(text):
        return float(match[1].replace(",", "."))
    return math.nan if text in _UNKNOWN else None


def could_be_radians(cells: Sequence[str]) -> bool:
    """Whether these angles are so small that, as degrees, no head would have moved.

    A few may be large: -99 and 999 often stand for a missing angle.
    """
    angles = [angle for angle in map(number, cells) if angle and abs(angle) <= 360]
    small = [angle for angle in angles if abs(angle) <= 2 * math.pi]
    return len(small) > 0.75 * len(angles) and not all(angle.is_integer() for angle in small)


def pose_in(row: Mapping[str, str], units: Mapping[str, str], pitch_first: bool) -> Pose:
    """A row's angles, with NaN for those that it lacks. Raises why it cannot be used."""
    yaw, pitch, roll = (_degrees(row, angle, units.get(angle)) for angle in Pose._fields)
    if math.isnan(yaw) and math.isnan(pitch) and math.isnan(roll):
        raise FaceposeError("has no angles")
    if not pitch_first or math.isnan(yaw + pitch):
        return Pose(yaw, pitch, roll)
    if math.isnan(roll):
        return Pose.from_pitch_first(yaw, pitch)._replace(roll=math.nan)
    return Pose.from_pitch_first(yaw, pitch, roll)


def box_in(row: Mapping[str, str], picture: File) -> Box | None:
    """A row's box in fractions of the picture, if it has one. Raises why it cannot be used."""
    sides = BOX if "x" in row else CORNERS
    if sides[0] not in row:
        return None
    x, y, width, height = (_measure(row, side) for side in sides)
    if sides == CORNERS:
        width, height = width - x, height - y
    if not (width > 0 and height > 0 and math.isfinite(x + y + width + height)):
        return None  # Blanks, zeros and -1 all stand for no box.
    box = Box(x, y, width, height)
    if max(box) >= _LARGEST_FRACTION:
        if unclear := [row[side] for side in sides if re.fullmatch(r"[1-9],\d{3}", row[side])]:
            raise FaceposeError(f"has {unclear[0]} in its box, which could be thousands or not")
        box = in_fractions(box, picture)
    if not (-box.width < box.x < 1 and -box.height < box.y < 1):
        raise FaceposeError("has a box that lies outside its picture")
    return box


def in_fractions(box: Box, picture: File) -> Box:
    width, height = picture_size(picture)
    return Box(box.x / width, box.y / height, box.width / width, box.height / height)


def _degrees(row: Mapping[str, str], angle: str, unit: str | None) -> float:
    value = _measure(row, angle) if angle in row else math.nan
    degrees = math.degrees(value) if unit == "rad" else value
    if abs(degrees) > 360:
        raise FaceposeError(f"has a {angle} of {row[angle]}, which is more than a whole turn")
    return degrees - math.copysign(360, degrees) if abs(degrees) > 180 else degrees


def _measure(row: Mapping[str, str], role: str) -> float:
    if (value := number(row[role])) is None:
        raise FaceposeError(f"has {row[role]:.40} for its {role}, which is not a number")
    return value
