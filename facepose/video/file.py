"""Every frame of a video file, as a player shows it, at the file's own times."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress

from facepose.errors import FaceposeError
from facepose.video.clock import Clock, span
from facepose.video.frames import Frame, Frames
from facepose.video.reader import NOT_A_VIDEO, THE_LIMIT, Reader, SourceError


class Video(Frames):
    """A file that is cut short gives the frames that it has, and then an error."""

    def __init__(self, path: str, read: Callable[[], Reader]) -> None:
        if not os.path.exists(path):  # noqa: PTH110 (a Path fails on overlong names)
            raise FaceposeError(f"{path}: no such file; give a video file or a camera's number")
        if os.path.isfile(path) and not os.path.getsize(path):  # noqa: PTH113, PTH202
            raise FaceposeError(f"{path}: is empty")
        try:
            self._read, self._reader = read, read()
        except SourceError as cause:
            raise FaceposeError(f"{path}: {cause}") from None
        super().__init__(path, self._reader)

    def close(self) -> None:
        self._reader.close()

    def _frames(self) -> Iterator[Frame]:
        clock, frame = Clock(self.rate), None
        try:
            for packet in self._reader.packets():
                for time, pixels in self._reader.decode(packet):
                    yield (frame := Frame(pixels(self.grey), clock.tick(time)))
            if frame is None:
                # Some decoders refuse too large a frame without saying its size.
                raise SourceError(f"{NOT_A_VIDEO}, or has frames over {THE_LIMIT}")
        except SourceError as cause:
            raise FaceposeError(f"{self.name}: {cause}") from None
        self._note_doubts(self._reader)

    def _measure(self) -> float:
        """A container's own duration may be missing, or be that of its sound."""
        times: list[float | None] = []
        with suppress(SourceError), closing(self._read()) as reader:
            times.extend(packet.time for packet in reader.packets() if packet.is_shown)
        return span(times, self.rate)
