"""What every source of frames gives."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from time import monotonic, sleep
from typing import NamedTuple, Self, cast

import cv2

from facepose.imaging.reading import Pixels
from facepose.live.sources.reader import Reader

ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}

_LONGEST_PAUSE = 2.0  # seconds for which paced playing waits at a jump in a recording's times
_log = logging.getLogger(__name__)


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

    def _note_damage(self, reader: Reader) -> None:
        if reader.damage:
            _log.warning(
                "%s: is damaged, first at about %.1f s. The frames there are lost or spoiled.",
                self.name,
                min(reader.damage),
            )
