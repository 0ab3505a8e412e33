"""What the controller can do. Each is a value, for a desktop to carry out or a dry run to print."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

Point = tuple[int, int]  # pixels from the screen's top left


def parts_of(chord: str) -> list[str]:
    """`ctrl+tab` as ["ctrl", "tab"], and `ctrl++` as ["ctrl", "+"]."""
    return [part.strip() for part in re.split(r"\+(?=.)", chord.strip())]


@dataclass(frozen=True)
class Action:
    name: ClassVar[str]

    def as_json(self) -> dict[str, Any]:
        return {"action": self.name, **vars(self)}


@dataclass(frozen=True)
class Press(Action):
    """`key` is a key, a mouse button such as `left_button`, or several joined by `+`."""

    name = "press"
    key: str


@dataclass(frozen=True)
class Release(Action):
    name = "release"
    key: str


@dataclass(frozen=True)
class Move(Action):
    name = "move"
    x: int
    y: int


@dataclass(frozen=True)
class Click(Action):
    name = "click"
    x: int
    y: int
    button: str = "left"
    count: int = 1


@dataclass(frozen=True)
class Scroll(Action):
    """Steps of the wheel, rightwards and upwards."""

    name = "scroll"
    dx: int
    dy: int


@dataclass(frozen=True)
class HeadPose(Action):
    """The six numbers of opentrack's packet: centimetres, then degrees."""

    name = "pose"
    x: float
    y: float
    z: float
    yaw: float
    pitch: float
    roll: float


@dataclass(frozen=True)
class Pause(Action):
    name = "pause"


@dataclass(frozen=True)
class Resume(Action):
    name = "resume"
