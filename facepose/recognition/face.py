"""The one result type."""

from dataclasses import dataclass, field
from typing import Any

from facepose.imaging.reading import Pixels
from facepose.imaging.window import Box

# Answers that are not classes.
NO_FACE = "no_face"
UNSURE = "unsure"


@dataclass(frozen=True, slots=True)
class Face:
    """`direction` is the class with the highest score; left and right are the person's own.

    `box` is in pixels of the upright picture. `yaw` (positive to the person's right) and `pitch`
    (positive upwards) are in degrees, or None where the model gives none. `window` is the 30×32
    grey picture that the answer came from.
    """

    direction: str
    confidence: float
    scores: dict[str, float]
    box: Box
    yaw: float | None
    pitch: float | None
    window: Pixels = field(repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        return {
            "direction": self.direction,
            "confidence": round(self.confidence, 4),
            "scores": {name: round(score, 4) for name, score in self.scores.items()},
            "box": [round(value) for value in self.box],
            "yaw": None if self.yaw is None else round(self.yaw, 1),
            "pitch": None if self.pitch is None else round(self.pitch, 1),
        }
