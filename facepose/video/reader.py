"""Reading a source in three steps, so that a frame that will be dropped costs almost nothing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any, NamedTuple

from facepose.errors import FaceposeError
from facepose.imaging.reading import Pixels

STANDARD_INPUT = "-"
NOT_A_VIDEO = "is not a video that can be read, or is cut short"
LONGEST_SIDE = 8192  # of a square frame. Others may have as many pixels.
THE_LIMIT = f"the limit of {LONGEST_SIDE}×{LONGEST_SIDE} pixels"
USUAL_RATE, ASSUMED_RATE = 30.0, 25.0  # of a camera, and of a recording that stores no times
NETWORK_PATIENCE = 10.0  # seconds


class SourceError(FaceposeError):
    """Gives only the cause. Whoever catches it knows the source's name."""


class Packet(NamedTuple):
    """A frame as it is stored."""

    content: Any
    size: int  # bytes
    time: float | None = None  # seconds from any origin, if the source states it
    is_key: bool = True  # whether decoding can start here
    is_shown: bool = True  # A trimmed clip stores frames that only serve to decode others.


class Decoded(NamedTuple):
    time: float | None
    pixels: Callable[[bool], Pixels]  # Given True, grey; otherwise BGR. Upright in either case.


class Reader(ABC):
    """`packets` and `decode` may run on two different threads."""

    stated_rate: float | None = None
    stated_duration: float | None = None
    rate_is_assumed = False
    is_live: bool | None = False  # None if only the pace at which packets arrive can tell

    def __init__(self) -> None:
        self.began = monotonic()
        self.damage: list[float] = []  # the times at which frames were lost

    @property
    def rate(self) -> float:
        return self.stated_rate or USUAL_RATE

    @abstractmethod
    def packets(self) -> Iterator[Packet]: ...

    @abstractmethod
    def decode(self, packet: Packet) -> list[Decoded]: ...

    @abstractmethod
    def close(self) -> None: ...


def believable_rate(stated: float) -> float | None:
    """Browsers' recordings state their clock's 1000 ticks a second."""
    return stated if 0 < stated <= 240 else None


def believable_duration(stated: float) -> float | None:
    """A program that cannot go back to fill in the length writes a huge one."""
    return stated if 0 < stated < 30 * 86_400 else None
