"""What every source of frames gives."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from time import monotonic, sleep
from typing import NamedTuple, Self, cast

import cv2

from facepose.errors import FaceposeError
from facepose.imaging.reading import Pixels
from facepose.video.reader import Reader

ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}

_LONGEST_PAUSE = 2.0  # seconds for which paced playing waits at a jump in a recording's times
_log = logging.getLogger(__name__)


def parse_size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*([1-9]\d{0,4})\s*[xX×*]\s*([1-9]\d{0,4})\s*", text)):
        raise FaceposeError("must be a width and a height, such as 1280x720")
    return int(sides[1]), int(sides[2])


class Frame(NamedTuple):
    pixels: Pixels  # BGR, or grey if that was asked for
    time: float  # seconds from the first frame


class Frames(ABC):
    """Iterate inside a `with` block, which releases the source.

    `rotate`, `grey` and `paced` are those of `open_frames`, and may be changed at any time.
    """

    rotate, grey, paced = 0, False, False
    connected = True  # False during a dropout, when the frames are black
    finished = False  # whether the frames have been read to their end

    def __init__(self, name: str, reader: Reader) -> None:
        self.name = name  # for messages: it holds no password
        self.rate = reader.rate  # frames a second, roughly
        self.stated_duration = reader.stated_duration  # free to ask, but may be wrong or None

    @property
    def is_live(self) -> bool:
        """Whether the frames are happening now, so that those not taken in time are gone."""
        return False

    @cached_property
    def duration(self) -> float | None:
        """Seconds from the first frame to the end of the last, or None for a live source."""
        return self._measure()

    @abstractmethod
    def close(self) -> None: ...

    def __iter__(self) -> Iterator[Frame]:
        return self._playing

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _frames(self) -> Iterator[Frame]: ...

    @abstractmethod
    def _measure(self) -> float | None: ...

    def timed(self) -> Iterator[tuple[Pixels, float, float]]:
        """Each frame, with the seconds for which it lasts. Of a live one that is not known: 0."""
        held = None
        try:
            for frame in self:
                if held:
                    yield *held, frame.time - held.time
                if held := None if self.is_live or self.paced else frame:
                    continue
                yield *frame, 0.0
        except FaceposeError:  # A video that is cut short still gives all that it has.
            if held:
                yield *held, 0.0
            raise
        if held:
            yield *held, min(max((self.stated_duration or 0) - held.time, 0), 1 / self.rate)

    @cached_property
    def _playing(self) -> Iterator[Frame]:
        due, previous = 0.0, 0.0
        for pixels, time in self._frames():
            if self.rotate:
                pixels = cast(Pixels, cv2.rotate(pixels, ROTATIONS[self.rotate]))
            if self.paced and not self.is_live:
                due = (due or monotonic()) + min(time - previous, _LONGEST_PAUSE)
                sleep(max(due - monotonic(), 0))
            previous = time
            yield Frame(pixels, time)
        self.finished = True

    def _note_doubts(self, reader: Reader) -> None:
        if reader.rate_is_assumed and not self.is_live:
            words = (
                "%s: stores no times, so %g frames a second is assumed. --fps sets another rate."
            )
            _log.warning(words, self.name, self.rate)
        if reader.damage:
            _log.warning(
                "%s: is damaged, first at about %.1f s. The frames there are lost or spoiled.",
                self.name,
                min(reader.damage),
            )
