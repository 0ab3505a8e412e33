"""Video files, pipes and network streams, read by FFmpeg through PyAV."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, Self, cast

import av

from facepose.video.display import Display
from facepose.video.pipes import open_pipe, spooled
from facepose.video.reader import (
    ASSUMED_RATE,
    LONGEST_SIDE,
    NETWORK_PATIENCE,
    NOT_A_VIDEO,
    THE_LIMIT,
    Decoded,
    Packet,
    Reader,
    SourceError,
    believable_duration,
    believable_rate,
)
from facepose.video.releases import ANY_TAGS

_LIMITS = {"max_pixels": str(LONGEST_SIDE**2)}
# A playlist that is named as a video must not reach the network, nor a stream read local files.
_LOCAL = {"protocol_whitelist": "file"}
_BY_INDEX = {"fflags": "+sortdts"}  # An AVI is otherwise timed by counting, so damage shifts it.
_NETWORK = {
    "protocol_whitelist": "http,https,httpproxy,rtp,tcp,tls,udp,crypto",
    "rtsp_flags": "prefer_tcp",
    "tls_verify": "1",
}
_QUICK_START = {"analyzeduration": "200000", "formatprobesize": "32768"}  # µs and bytes
_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # FFmpeg would play a text file.
_TIMELESS = ("mpjpeg", "mjpeg", "jpeg_pipe", "png_pipe", "h264", "hevc")
_MOST_FAILURES = 1000  # to read a packet, in a row
_MOST_PADDING = 4096  # bytes between two packets of a whole file


class FFmpegReader(Reader):
    """`fps` is the rate of a bare stream, which stores no times."""

    def __init__(
        self,
        source: str | IO[bytes],
        fps: float | None,
        options: dict[str, str],
        timeout: float | None = None,
        kind: str | None = None,
    ) -> None:
        super().__init__()
        try:
            self._container = av.open(
                source, "r", kind, options | _LIMITS, timeout=timeout, **ANY_TAGS
            )
        except (av.FFmpegError, OSError) as error:
            raise SourceError(_cause(error)) from None
        self._has_size = (self._container.size or 0) > 0
        stream = self._stream = self._pictures()
        self._codec = stream.codec_context
        if (width := self._codec.width) * (height := self._codec.height) > LONGEST_SIDE**2:
            self.close()
            raise SourceError(f"has frames of {width}×{height}, over {THE_LIMIT}; scale it down")
        self._codec.options, self._codec.thread_count = dict(_LIMITS), 1
        self._format, self._tick = self._container.format.name, float(stream.time_base or 0)
        self._is_timeless = self._format in _TIMELESS
        self._origin, self._latest = (stream.start_time or 0) * self._tick, 0.0
        self._display = Display(float(stream.sample_aspect_ratio or 1))
        rate = (fps if self._is_timeless else stream.average_rate) or stream.guessed_rate
        self.stated_rate = believable_rate(float(rate or 0))
        self.rate_is_assumed = self._is_timeless and not fps and self.rate == ASSUMED_RATE
        self.stated_duration = None if self._is_timeless else self._stated_duration()

    @classmethod
    def of_file(cls, path: Path, fps: float | None) -> Self:
        reader = cls(f"file:{path}", fps, _LOCAL | _BY_INDEX)
        # Each thread holds a frame back, which only a file can afford.
        reader._codec.thread_type, reader._codec.thread_count = "AUTO", min(os.cpu_count() or 1, 4)
        return reader

    @classmethod
    def of_pipe(cls, path: str, fps: float | None) -> Self:
        pipe, is_streamed = open_pipe(path)
        reader = cls(pipe, fps, _LOCAL | _QUICK_START)
        if is_streamed or not (pipe.seekable() or reader.stated_duration):
            reader.is_live = reader.stated_duration = None
        return reader

    @classmethod
    def of_address(cls, address: str, fps: float | None) -> Self:
        options = _NETWORK | _QUICK_START | _certificates(address)
        try:
            reader = cls(address, fps, options, NETWORK_PATIENCE)
        except SourceError as error:
            if str(error) != NOT_A_VIDEO or not address.startswith("http"):
                raise
            reader = cls(address, fps, options, NETWORK_PATIENCE, _kind_at(address, options))
        if reader._format in ("mpjpeg", "mjpeg"):  # Some cameras state a length, but never end.
            reader.is_live, reader.stated_rate = None if reader._has_size else True, None
        elif not (reader._has_size or reader.stated_duration):
            reader.is_live = reader._format == "rtsp" or None
        elif "mp4" in reader._format and reader._codec.format is None:
            reader.close()  # Its index comes last, and the server cannot go back to the frames.
            with av.open(address, "r", "data", options, timeout=NETWORK_PATIENCE) as download:
                reader = cls(spooled(map(bytes, download.demux())), fps, _LOCAL)
        return reader

    def packets(self) -> Iterator[Packet]:
        """They end in an error if they stop short of the length that the container states."""
        reached, skipped, position, previous = 0.0, False, None, None
        for packet in self._demuxed():
            if packet.pts is not None or packet.dts is not None:
                ticks = max(packet.pts or 0, packet.dts or 0) + (packet.duration or 0)
                reached = max(reached, ticks * float(packet.time_base))
            if packet.pos is not None:
                skipped |= position is not None and packet.pos - position > _MOST_PADDING
                position = packet.pos + packet.size
            if packet.stream_index != self._stream.index or not packet.size:
                continue
            time = self._seconds(packet.dts)
            # Matroska passes over damage without a word, but leaves a gap in both bytes and time.
            gap = time is not None and previous is not None and time - previous > 1.5 / self.rate
            if packet.is_corrupt or (skipped and gap and "matroska" in self._format):
                self.damage.append(previous or 0)
            skipped, previous = False, time
            yield Packet(packet, packet.size, time, packet.is_keyframe, not packet.is_discard)
        yield Packet(None, 0, is_key=False, is_shown=False)  # for the frames that are held back
        stated = self.is_live is False and self.stated_duration
        if stated and reached + 0.3 + 1 / self.rate < 0.98 * stated:
            raise SourceError(f"is cut short: it ends at {reached:.1f} of {stated:.1f} s")

    def decode(self, packet: Packet) -> list[Decoded]:
        try:
            frames = self._codec.decode(packet.content)
        except av.FFmpegError:
            self.damage.append(self._latest)
            return []
        decoded = []
        for frame in frames:
            time = self._seconds(frame.dts if frame.pts is None else frame.pts)
            self._latest = self._latest + 1 / self.rate if time is None else time
            if frame.is_corrupt:
                self.damage.append(self._latest)
            decoded.append(Decoded(time, partial(self._display.pixels, frame)))
        return decoded

    def close(self) -> None:
        self._container.close()

    def _pictures(self) -> av.VideoStream:
        streams = self._container.streams
        for stream in cast(list[av.VideoStream], [streams.best("video"), *streams.video]):
            is_cover = stream and stream.disposition & av.stream.Disposition.attached_pic
            if stream and stream.codec_context and not is_cover and stream.name not in _TEXT_CODECS:
                return stream
        cause = "holds only sound" if streams.audio and not streams.video else NOT_A_VIDEO
        self.close()
        raise SourceError(cause)

    def _stated_duration(self) -> float | None:
        # FFmpeg shortens an AVI's duration to fit what is left of the file.
        ticks = self._stream.frames if self._format == "avi" else self._stream.duration
        seconds = (ticks or 0) * self._tick or (self._container.duration or 0) / av.time_base
        return believable_duration(seconds)

    def _demuxed(self) -> Iterator[Any]:
        failures = 0
        while failures < _MOST_FAILURES:
            try:
                for packet in self._container.demux():
                    failures = 0
                    yield packet
                return
            except av.InvalidDataError:
                failures += 1
                self.damage.append(self._latest)
            except (av.FFmpegError, OSError) as error:
                if error.errno == errno.EIO and not self._has_size:
                    return  # That is how a download of no stated length ends.
                raise SourceError(_cause(error)) from None

    def _seconds(self, ticks: int | None) -> float | None:
        return None if ticks is None or self._is_timeless else ticks * self._tick - self._origin


def _kind_at(address: str, options: dict[str, str]) -> str:
    """Many cameras label the parts of their MJPEG in ways that FFmpeg refuses."""
    with (
        suppress(av.FFmpegError, OSError),
        av.open(address, "r", "data", options, timeout=NETWORK_PATIENCE) as download,
    ):
        head = b"".join(map(bytes, islice(download.demux(), 2)))
        if b"\xff\xd8\xff" in head:
            return "mjpeg"
        if re.search(rb"(?i)<(!doctype html|html|head|body|img)", head):
            raise SourceError(
                "is a web page, not a video. Open it in a browser, right-click the picture, "
                "and use the picture's own address"
            )
    raise SourceError(NOT_A_VIDEO)


def _certificates(address: str) -> dict[str, str]:
    if not address.startswith(("https", "rtsps")):
        return {}
    import ssl

    trusted = ssl.get_default_verify_paths().cafile
    return {"ca_file": trusted} if trusted else {}


def _cause(error: Exception) -> str:
    """Never the error's own text, which holds the address and so its password."""
    if isinstance(error, av.InvalidDataError | EOFError):
        return NOT_A_VIDEO
    if isinstance(error, av.ExitError):
        return f"gave no answer for {NETWORK_PATIENCE:g} s"
    if isinstance(error, av.HTTPUnauthorizedError):
        return "refused the user name or password"
    return f"cannot be read: {getattr(error, 'strerror', None)}"
