"""Frames as they arrive from a camera, a network address or a pipe."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from time import monotonic, sleep

import numpy as np

from facepose.errors import FaceposeError
from facepose.video.clock import Clock
from facepose.video.connection import Arrival, Connection
from facepose.video.frames import Frame, Frames
from facepose.video.reader import NOT_A_VIDEO, Reader, SourceError

# All in seconds.
PATIENCE = 3.0  # with no frame, before it is a dropout. The first frame may take twice as long.
RETRY = 0.5  # between attempts to reconnect
LONGEST_OPENING = 60.0  # Some cameras take most of that on Windows.
_BLANK_STEP = 0.1  # between the black frames of a dropout

_log = logging.getLogger(__name__)


class Feed(Frames):
    """A live source gives its newest frame. A recording that arrives this way gives every frame.

    During a dropout the frames are black, and `connect` is called until it works again.
    `opened` is a first connection that has been made already.
    """

    def __init__(
        self,
        name: str,
        connect: Callable[[], Reader],
        opened: Reader | None = None,
        is_pipe: bool = False,
    ) -> None:
        self.name, self._connect, self._is_pipe = name, connect, is_pipe
        self._connection = Connection((lambda: opened) if opened else connect)
        try:
            self._first_reader = self._opened()
        except BaseException:
            self._connection.close()
            raise
        super().__init__(name, self._first_reader)
        self._clock = Clock(self.rate)
        self._size: tuple[int, ...] = ()  # height and width

    @property
    def is_live(self) -> bool:
        return self._connection.is_live or not self.connected

    def close(self) -> None:
        self._connection.close(0.5)

    def _opened(self) -> Reader:
        connection = self._connection
        if not connection.opens_within(PATIENCE / 2):
            _log.warning("Waiting for %s to open…", self.name)
        while not connection.opens_within(RETRY):
            if not self._is_pipe and monotonic() - connection.heard > LONGEST_OPENING:
                raise FaceposeError(f"{self.name}: did not open within a minute")
        if not connection.reader:
            raise self._named(connection.error)
        return connection.reader

    def _measure(self) -> float | None:
        try:
            return self._connection.duration(self.rate)
        except SourceError as cause:
            raise self._named(cause) from cause

    def _frames(self) -> Iterator[Frame]:
        yield from self._first_frames()
        given = monotonic()
        while not self._connection.is_over or (self.is_live and not self._is_pipe):
            if frames := self._next(PATIENCE if self.connected else _BLANK_STEP):
                self._set_connected(True)
            elif self._is_dropout():
                self._set_connected(False)
                self._reconnect_if_due()
                frames = [self._blank(given)]
            given = monotonic()
            yield from frames
        if self._connection.error:
            raise self._named(self._connection.error)
        self._note_doubts(self._first_reader)

    def _first_frames(self) -> list[Frame]:
        reader, connection = self._first_reader, self._connection
        while not (frames := self._next(2 * PATIENCE)):
            # Packets that still arrive may be leading up to a key frame.
            silence, age = monotonic() - connection.heard, monotonic() - reader.began
            if reader.is_live and (
                connection.is_over or silence > PATIENCE or age > LONGEST_OPENING
            ):
                cause = "opened but gives no frames; another program may be using it"
                raise FaceposeError(f"{self.name}: {cause}")
            if connection.is_over:
                raise self._named(connection.error)
        if reader.is_live:
            rate = f" at {reader.stated_rate:.4g} frames a second" if reader.stated_rate else ""
            _log.info("%s gives %dx%d%s.", self.name, *self._size[::-1], rate)
        return frames

    def _next(self, patience: float) -> list[Frame]:
        """The next frames, or none if none comes in time."""
        deadline = monotonic() + patience
        while arrivals := self._connection.take(deadline - monotonic()):
            try:
                frames = list(self._decoded(arrivals))
            except SourceError as cause:
                raise self._named(cause) from cause
            if frames or monotonic() > deadline:
                return frames
        return []

    def _decoded(self, arrivals: list[Arrival]) -> Iterator[Frame]:
        reader = self._connection.reader or self._first_reader
        decoded = (one for packet, _ in arrivals for one in reader.decode(packet))
        # Several packets are taken at once only to reach the newest frame.
        for time, convert in deque(decoded, maxlen=1) if len(arrivals) > 1 else decoded:
            if (pixels := convert(self.grey)) is not None:
                self._size = pixels.shape[:2]
                by_arrival = reader.is_live or (time is None and self._connection.is_live)
                yield Frame(pixels, self._clock.tick(arrivals[-1].time if by_arrival else time))

    def _is_dropout(self) -> bool:
        """Whether no frames means that. A recording may end, and a download may pause."""
        return self.is_live and not (self._is_pipe and self._connection.is_over)

    def _reconnect_if_due(self) -> None:
        connection = self._connection
        patience = 2 * PATIENCE if connection.reader else LONGEST_OPENING
        silence = monotonic() - connection.heard
        if not self._is_pipe and silence > (RETRY if connection.is_over else patience):
            connection.close()
            self._connection = Connection(self._connect, is_live=True)

    def _blank(self, previous: float) -> Frame:
        sleep(max(previous + _BLANK_STEP - monotonic(), 0))
        black = np.zeros(self._size if self.grey else (*self._size, 3), np.uint8)
        return Frame(black, self._clock.skip(monotonic() - previous))

    def _set_connected(self, connected: bool) -> None:
        if connected and not self.connected:
            _log.warning("%s is back.", self.name)
        if self.connected and not connected:
            remedy = "Waiting for more" if self._is_pipe else "Trying to reconnect"
            _log.warning("%s has dropped out. %s…", self.name, remedy)
        self.connected = connected

    def _named(self, error: Exception | None) -> Exception:
        if error and not isinstance(error, SourceError):
            return error
        named = FaceposeError(f"{self.name}: {error or NOT_A_VIDEO}")
        named.__cause__ = error
        return named
