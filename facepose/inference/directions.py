"""From a pose to the five directions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from facepose.imaging.reading import Pixels
from facepose.results import DIRECTIONS, Box, Face, Pose


@dataclass(frozen=True)
class Boundaries:
    """Where each direction begins, in degrees. They are saved with the model.

    People who face a camera average a little below level, so `up` and `down` are measured from a
    pitch of `rest`. Scores follow a logistic curve across a boundary, and `sharpness` makes it
    about as wide as the angles' error. A neck rolls by up to `neck`; any more is the body or the
    camera leaning, and left, right, up and down lean with it.
    """

    turn: float = 18.0
    up: float = 15.0
    down: float = 15.0
    rest: float = -4.0
    sharpness: float = 7.0
    neck: float = 20.0
    lopsided: float = 1.0  # how much further a head must turn to the left than to the right

    def __post_init__(self) -> None:
        if not all(
            0 < size < 1000
            for size in (self.turn, self.up, self.down, self.sharpness, self.lopsided)
        ):
            raise ValueError("the boundaries of the directions must be above 0")

    def scaled(self, turn: float) -> "Boundaries":
        """With left and right beginning at `turn`, and up and down in proportion."""
        factor = turn / self.turn
        return replace(self, turn=turn, up=self.up * factor, down=self.down * factor)

    @property
    def thresholds(self) -> dict[str, float]:
        return {
            "left": self.turn * self.lopsided,
            "right": self.turn,
            "up": self.up,
            "down": self.down,
        }

    def moved(self, thresholds: Mapping[str, float]) -> "Boundaries":
        """With some of the directions beginning elsewhere."""
        left, right, up, down = (thresholds.get(way, own) for way, own in self.thresholds.items())
        return replace(self, turn=right, up=up, down=down, lopsided=left / right)

    def calibrated(self) -> "Boundaries":
        """For poses that are measured from the person's own resting pose."""
        return replace(self, rest=0.0)

    def logits(self, pose: Pose) -> list[float]:
        """Logits for left, straight, right, up and down."""
        roll = pose.roll or 0.0
        lean = math.radians(roll - min(max(roll, -self.neck), self.neck))
        sideways = pose.yaw * math.cos(lean) + pose.pitch * math.sin(lean)
        rise = pose.pitch * math.cos(lean) - pose.yaw * math.sin(lean) - self.rest
        left = -sideways / (self.turn * self.lopsided)
        shares = left, 1, sideways / self.turn, rise / self.up, -rise / self.down
        return [self.sharpness * share for share in shares]

    def face(self, pose: Pose, box: Box, window: Pixels) -> Face:
        return face_from_logits(DIRECTIONS, self.logits(pose), box, window, pose)


def face_from_logits(
    classes: tuple[str, ...],
    logits: list[float],
    box: Box,
    window: Pixels,
    pose: Pose | None = None,
) -> Face:
    """Scores are the softmax of the logits, in plain Python because NumPy is slower on so few."""
    top = max(logits)
    powers = [math.exp(logit - top) for logit in logits]
    confidence = 1 / sum(powers)
    scores = {name: power * confidence for name, power in zip(classes, powers, strict=True)}
    return Face(classes[logits.index(top)], confidence, scores, box, pose, window)
