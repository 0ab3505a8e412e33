"""The values that every part of facepose passes: a box, a pose, a face and a tracker's state."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

DIRECTIONS = ("left", "straight", "right", "up", "down")
# Answers that are not classes.
NO_FACE = "no_face"
UNSURE = "unsure"
GESTURES = ("nod", "shake")

INPUT_SHAPE = (30, 32)  # the rows and columns of the window that every network is shown


class Box(NamedTuple):
    """A rectangle in pixels. It may reach outside the picture."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, width, height)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def scaled(self, factor: float) -> "Box":
        """The same place in a picture `factor` times the size."""
        return Box(self.x * factor, self.y * factor, self.width * factor, self.height * factor)

    def overlap(self, other: "Box") -> float:
        """The share, from 0 to 1, of the smaller box that lies inside the other."""
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        smaller = min(self.width * self.height, other.width * other.height)
        return max(across, 0) * max(down, 0) / smaller

    def iou(self, other: "Box") -> float:
        """The intersection of the two boxes over their union, from 0 to 1."""
        areas = self.width * self.height, other.width * other.height
        shared = self.overlap(other) * min(areas)
        return shared / (sum(areas) - shared)

    def window(self, heights: float) -> "Box":
        """A box of whole pixels in the input's proportions, `heights` times as high as this."""
        height = max(round(self.height * heights), 2)
        width = round(height * INPUT_SHAPE[1] / INPUT_SHAPE[0])
        x, y = self.centre
        return Box(round(x - width / 2), round(y - height / 2), width, height)


class Pose(NamedTuple):
    """How a head is turned, in degrees.

    `yaw` is positive to the person's right, `pitch` upwards, and `roll` clockwise in the picture.
    The rotation is Ry(yaw) · Rx(pitch) · Rz(roll), with x to the picture's right, y up and z
    towards the camera. `roll` is None where a model gives none, and then counts as level.
    """

    yaw: float
    pitch: float
    roll: float | None = None

    @classmethod
    def from_matrix(cls, matrix: ArrayLike) -> "Pose":
        (_, _, nose_x), (ear_y, crown_y, nose_y), (_, _, nose_z) = np.asarray(matrix).tolist()
        yaw, pitch = math.atan2(-nose_x, nose_z), math.atan2(nose_y, math.hypot(nose_x, nose_z))
        return cls(*map(math.degrees, (yaw, pitch, math.atan2(-ear_y, crown_y))))

    @classmethod
    def from_pitch_first(cls, yaw: float, pitch: float, roll: float | None = None) -> "Pose":
        """From angles in the order of AFLW2000 and most papers: Rx(pitch) · Ry(yaw) · Rz(roll)."""
        pose = cls.from_matrix(cls(0, pitch).matrix @ cls(yaw, 0, roll).matrix)
        return pose._replace(roll=None) if roll is None else pose

    @property
    def matrix(self) -> NDArray[np.float64]:
        """(3, 3). Its columns point to the person's left ear, crown and nose."""
        yaw, pitch, roll = map(math.radians, (self.yaw, self.pitch, self.roll or 0))
        sy, sp, sr = math.sin(yaw), math.sin(pitch), math.sin(roll)
        cy, cp, cr = math.cos(yaw), math.cos(pitch), math.cos(roll)
        return np.array(
            [
                [cy * cr - sy * sp * sr, cy * sr + sy * sp * cr, -sy * cp],
                [-cp * sr, cp * cr, sp],
                [sy * cr + cy * sp * sr, sy * sr - cy * sp * cr, cy * cp],
            ]
        )

    @property
    def lean(self) -> float:
        """The degrees by which the line from chin to crown leans clockwise in the picture.

        From the front that is the roll, and in profile the pitch.
        """
        yaw, pitch, roll = map(math.radians, (self.yaw, self.pitch, self.roll or 0))
        across = math.cos(yaw) * math.sin(roll) + math.sin(yaw) * math.sin(pitch) * math.cos(roll)
        return math.degrees(math.atan2(across, math.cos(pitch) * math.cos(roll)))

    def pitch_first(self) -> tuple[float, float, float]:
        """Yaw, pitch and roll in the order that `from_pitch_first` takes."""
        (ear_x, crown_x, nose_x), (_, _, nose_y), (_, _, nose_z) = self.matrix.tolist()
        yaw, pitch = math.atan2(-nose_x, math.hypot(nose_y, nose_z)), math.atan2(nose_y, nose_z)
        return math.degrees(yaw), math.degrees(pitch), math.degrees(math.atan2(crown_x, ear_x))

    def mirrored(self) -> "Pose":
        """The pose in a mirror image of the picture."""
        return Pose(-self.yaw, self.pitch, None if self.roll is None else -self.roll)

    def turned(self, degrees: float) -> "Pose":
        """The pose once the picture has been turned clockwise."""
        return self._rotated_by(Pose(0, 0, degrees).matrix)

    def measured_from(self, rest: "Pose") -> "Pose":
        """The turn that takes a head from `rest` to this pose, about the resting head's axes."""
        return self._rotated_by(rest.matrix.T)

    def angle_to(self, other: "Pose") -> float:
        """The size of the one rotation that leads from this pose to `other`."""
        cosine = (float(np.vdot(self.matrix, other.matrix)) - 1) / 2
        return math.degrees(math.acos(min(max(cosine, -1), 1)))

    def _rotated_by(self, rotation: NDArray[np.float64]) -> "Pose":
        pose = Pose.from_matrix(rotation @ self.matrix)
        return pose._replace(roll=None) if self.roll is None else pose


class Detection(NamedTuple):
    """A face that has been found. `window` is the 30×32 grey picture of it, cut from a frame
    that leans clockwise by `turn` degrees.

    `pose` and `score` (that this is a face, as a logit) are the detector's. A picture that is
    taken whole has neither.
    """

    box: Box
    window: NDArray[np.uint8]
    pose: Pose | None = None
    score: float = 0.0
    turn: float = 0.0


@dataclass(frozen=True, slots=True)
class Face:
    """`direction` is the class with the highest score; left and right are the person's own.

    `box` is in pixels of the upright picture. `pose` is None where the model gives no angles.
    `window` is the 30×32 grey picture that the answer came from.
    """

    direction: str
    confidence: float
    scores: dict[str, float]
    box: Box
    pose: Pose | None
    window: NDArray[np.uint8] = field(repr=False, compare=False)

    @property
    def yaw(self) -> float | None:
        """Degrees to the person's right."""
        return self.pose.yaw if self.pose else None

    @property
    def pitch(self) -> float | None:
        """Degrees upwards."""
        return self.pose.pitch if self.pose else None

    @property
    def roll(self) -> float | None:
        """Degrees clockwise in the picture, which is towards the person's left shoulder."""
        return self.pose.roll if self.pose else None

    def as_json(self) -> dict[str, Any]:
        angles = zip(Pose._fields, self.pose or (None, None, None), strict=True)
        return {
            "direction": self.direction,
            "confidence": round(self.confidence, 4),
            "scores": {name: round(score, 4) for name, score in self.scores.items()},
            "box": [round(value) for value in self.box],
            **{name: None if angle is None else round(angle, 1) for name, angle in angles},
        }


class Gesture(NamedTuple):
    """A `nod` or `shake`: its times in seconds, its movements one way or the other, and their
    mean size."""

    name: str
    start: float
    end: float
    strokes: int
    degrees: float


class Position(NamedTuple):
    """Centimetres from the camera: to the left of a person who faces it, up, and away from it."""

    x: float
    y: float
    z: float


@dataclass(frozen=True, slots=True)
class State:
    """What a tracker knows of one person after a frame, whose `time` is in seconds.

    `direction` is the steady value: a class, `unsure` or `no_face`. `face` is this frame's.
    `events` holds the new direction if it has just changed, and `nod` or `shake` once each.
    `person` is a number that changes when someone else is followed. `seen` is the head's pose as
    the camera sees it, before any calibration, and is there whichever model gives the answer.
    `gesture` is one that is going on, as far as it has come.
    """

    direction: str
    face: Face | None
    events: list[str]
    time: float = 0.0
    person: int | None = None
    seen: Pose | None = None
    position: Position | None = None
    gesture: Gesture | None = None

    def as_json(self) -> dict[str, Any]:
        return {"direction": self.direction, "face": self.face and self.face.as_json()}
