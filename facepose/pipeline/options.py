"""What the user has chosen about how frames are read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from facepose.errors import FaceposeError
from facepose.inference.directions import Boundaries
from facepose.inference.framing import check_smallest
from facepose.inference.model import Model
from facepose.motion.debouncer import HOLD
from facepose.motion.position import FOV
from facepose.motion.rest import Calibration


@dataclass(frozen=True)
class Options:
    """`Tracker` explains these. With `calibrate`, each person's first pose is their own rest."""

    model: Model
    hold: float = HOLD
    turn: float | None = None
    mirrored: bool = False
    calibration: Calibration | None = None
    calibrate: bool = False
    smooth: bool = False
    smallest: float | None = None
    fov: float = FOV
    thresholds: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_smallest(self.smallest)
        if not 0 <= self.hold < math.inf:
            raise FaceposeError("hold must be 0 seconds or more")
        if not 1 <= self.fov < 180:
            raise FaceposeError("fov must be from 1 to under 180 degrees")
        if (self.turn or self.calibration or self.calibrate) and not self.model.head.boundaries:
            raise FaceposeError(
                f"{self.model.name}: gives no angles, so it takes no calibration or turn; "
                "use webcam, or teach a model in this position"
            )
        if self.turn is not None and not 1 <= self.turn <= 90:
            raise FaceposeError("turn must be from 1 to 90 degrees")

    @cached_property
    def boundaries(self) -> Boundaries | None:
        own = self.model.head.boundaries
        own = own.scaled(self.turn) if own and self.turn else own
        return own.moved(self.thresholds) if own and self.thresholds else own
