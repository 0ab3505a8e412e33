"""Guided capture: for each class a countdown, then a few seconds of examples."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import cv2

from facepose.datasets import DIRECTIONS, Example, class_key
from facepose.errors import FaceposeError
from facepose.imaging.preparation import PORTRAIT_SIZES, Preparation
from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut
from facepose.results import NO_FACE, UNSURE, Box

USUAL_CLASSES = DIRECTIONS[:4]
COUNTDOWN, CAPTURE = 2.0, 3.5  # seconds
MAX_NAME = 60

_SHOTS_A_SECOND = 15


class Cue(NamedTuple):
    label: str
    capturing: bool
    remaining: float  # seconds
    poses: bool = True

    @property
    def words(self) -> str:
        pose = f"look {self.label}" if self.label in DIRECTIONS else self.label
        if self.capturing:
            how = "move a little" if self.poses else "turn your head slowly all ways"
            return f"{pose[0].upper()}{pose[1:]}, and {how}"
        return f"Get ready: {pose} in {math.ceil(self.remaining)}"


class Lesson:
    """Give `duration` to share a recording's seconds evenly among the classes.

    `kept` counts the examples of each class so far.
    """

    def __init__(
        self,
        classes: Sequence[str],
        duration: float | None = None,
        mirrored: bool = False,
        poses: bool = True,
    ) -> None:
        self._poses = poses
        self.classes, self._mirrored = class_names(classes), mirrored
        self.kept: Counter[str] = Counter()
        self._each = duration / len(classes) if duration else COUNTDOWN + CAPTURE
        self._start: float | None = None
        self._last_shot = -math.inf
        self._elapsed = 0.0
        self._looked_for: set[str] = set()

    def cue(self, time: float) -> Cue | None:
        """What to ask for now, or None when the lesson is over. The first call starts it."""
        self._start = time if self._start is None else self._start
        self._elapsed = time - self._start
        number, into = divmod(self._elapsed, self._each)
        if not 0 <= number < len(self.classes):
            return None
        countdown = self._each * COUNTDOWN / (COUNTDOWN + CAPTURE)
        capturing = into >= countdown
        remaining = (self._each if capturing else countdown) - into
        return Cue(self.classes[int(number)], capturing, remaining, self._poses)

    def capture(self, pixels: Pixels, face: Box | None, time: float) -> Example | None:
        """An example from this frame, if one is due."""
        cue = self.cue(time)
        # Times are rounded, so a frame at the very end of a class may be the next one's first.
        if not (cue and cue.capturing and cue.remaining > 0.5 / _SHOTS_A_SECOND):
            return None
        self._looked_for.add(cue.label)
        if not face or time - self._last_shot <= 0.9 / _SHOTS_A_SECOND:
            return None
        self._last_shot = time
        self.kept[cue.label] += 1
        name = f"{cue.label} at {self._elapsed:.2f} s"
        return portrait_example(name, cue.label, pixels, face, self._mirrored)

    def missed(self) -> list[str]:
        """Why each class that has no example has none."""
        reasons, unreached = [], []
        for number, label in enumerate(self.classes, 1):
            if self.kept[label]:
                continue
            if label in self._looked_for:
                reasons.append(f"no face was seen while asking for {label}")
            elif self._elapsed >= number * self._each:
                reasons.append(f"no frame arrived while asking for {label}")
            else:
                unreached.append(label)
        if unreached:
            reasons.append(f"the recording ended before it captured {', '.join(unreached)}")
        return reasons


def portrait_example(
    name: str, label: str, pixels: Pixels, face: Box, mirrored: bool = False
) -> Example:
    """A small grey picture of the head and shoulders."""
    region = Preparation("portrait").region(face)
    portrait = cut(pixels, region, PORTRAIT_SIZES[0][::-1])
    png = cv2.imencode(".png", portrait[:, ::-1] if mirrored else portrait)[1].tobytes()
    box = Box.around(0.5, 0.5, face.width / region.width, face.height / region.height)
    return Example(name, label, None, png, box)


def is_reserved(name: str) -> bool:
    """Whether a class of this name would read like an answer that is not a class."""
    return re.sub(r"[ -]", "_", class_key(name)) in (NO_FACE, UNSURE)


def class_names(names: Sequence[str]) -> tuple[str, ...]:
    """Names as they were typed, tidied and checked."""
    keys = [class_key(name) for name in names]
    for key in keys:
        if not 0 < len(key) <= MAX_NAME:
            raise FaceposeError(f"a class's name must have 1 to {MAX_NAME} characters")
        if is_reserved(key):
            raise FaceposeError(f"{key}: is what facepose says when it has no answer, not a class")
        if keys.count(key) > 1:
            raise FaceposeError(f"{key}: two classes cannot have the same name")
    return tuple(
        key if key in DIRECTIONS else " ".join(name.split())
        for key, name in zip(keys, names, strict=True)
    )
