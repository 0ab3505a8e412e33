"""Waiting for a source on a thread, so that one that hangs cannot hang the program."""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from threading import Condition, Thread
from time import monotonic
from typing import NamedTuple

from facepose.video.clock import Clock, span
from facepose.video.reader import Packet, Reader, SourceError

_ROOM = 64 * 2**20  # bytes of packets that may wait
_ROOM_TO_MEASURE = 2**30
# A source that does not say whether it is live counts as live once it has run for _TRIAL seconds
# no faster than _LIVE_PACE times the clock. It then drops frames that are _STALE seconds old.
_TRIAL, _LIVE_PACE, _STALE = 1.0, 1.3, 0.5
_STALL = 0.25  # seconds. Any longer wait for a packet says nothing of the pace.


class Arrival(NamedTuple):
    packet: Packet
    time: float  # by `monotonic`


class Connection:
    """Opens a reader, and keeps its packets until they are taken or are no longer needed.

    `is_live` says that the source is known to be live, from an earlier connection.
    """

    def __init__(self, connect: Callable[[], Reader], is_live: bool = False) -> None:
        self.reader: Reader | None = None
        self.error: Exception | None = None
        self.is_live = is_live
        self.heard = monotonic()  # the last sign of life
        self._changed = Condition()
        self._waiting: deque[Arrival] = deque()
        self._bytes, self._room = 0, _ROOM
        self._ended = self._closed = False
        self._thread = Thread(target=self._run, args=[connect], daemon=True)
        self._thread.start()

    @property
    def is_over(self) -> bool:
        with self._changed:
            return self._ended and not self._waiting

    def opens_within(self, seconds: float) -> bool:
        """Whether the opening has succeeded or failed by then."""
        return self._wait(lambda: self.reader or self._ended, seconds)

    def take(self, patience: float) -> list[Arrival]:
        """The next packet, or all that are needed to decode the newest frame, or none in time."""
        with self._changed:
            self._wait(lambda: self._waiting or self._ended, patience)
            if not (self._waiting and self.reader):
                return []
            late = self.reader.is_live or monotonic() - self._waiting[0].time > _STALE
            count = self._skip_to_last_key() if self.is_live and late else 1
            taken = [self._pop() for _ in range(count)]
            self._changed.notify_all()
            return taken

    def duration(self, rate: float) -> float | None:
        """Before any packet is taken: wait for a recording's end, or to see that it is live."""
        with self._changed:
            self._room = _ROOM_TO_MEASURE
            self._changed.notify_all()
            while not self._wait(lambda: self._ended or self.is_live or self._is_full(), 1):
                pass  # Windows does not interrupt a wait that has no limit.
            if self._is_full():
                raise SourceError("is too long to measure as it arrives; save it as a file first")
            times = [packet.time for packet, _ in self._waiting if packet.is_shown]
            return None if self.is_live else span(times, rate)

    def close(self, patience: float = 0) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join(patience)

    def _run(self, connect: Callable[[], Reader]) -> None:
        try:
            with closing(connect()) as reader:
                with self._changed:
                    self.reader, self.heard = reader, monotonic()
                    self.is_live |= bool(reader.is_live)
                    self._changed.notify_all()
                self._collect(reader)
        except Exception as error:  # It is raised again on the thread that takes the packets.
            self.error = error
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _collect(self, reader: Reader) -> None:
        clock, judging = Clock(reader.rate), reader.is_live is None and not self.is_live
        elapsed = 0.0
        for packet in () if self._closed else reader.packets():
            with self._changed:
                elapsed += min(monotonic() - self.heard, _STALL)
                self.heard = monotonic()
                self._waiting.append(Arrival(packet, self.heard))
                self._bytes += packet.size
                if reader.is_live and packet.is_key:
                    self._skip_to_last_key()
                if judging:
                    self.is_live = elapsed > max(_TRIAL, clock.tick(packet.time) / _LIVE_PACE)
                    # From then on a recording comes at our pace, which would look live.
                    judging = self.is_live or not self._is_full()
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._closed or not self._is_full())
            if self._closed:
                return

    def _wait(self, until: Callable[[], object], seconds: float) -> bool:
        with self._changed:
            return bool(self._changed.wait_for(until, seconds))

    def _is_full(self) -> bool:
        return self._bytes > self._room

    def _pop(self) -> Arrival:
        self._bytes -= self._waiting[0].packet.size
        return self._waiting.popleft()

    def _skip_to_last_key(self) -> int:
        """Return how many packets are left."""
        keys = (index for index, (packet, _) in enumerate(self._waiting) if packet.is_key)
        for _ in range(max(keys, default=0)):
            self._pop()
        return len(self._waiting)
