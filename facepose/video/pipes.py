"""Standard input or a named pipe, as a file for FFmpeg to read."""

import io
import tempfile
from collections.abc import Iterable
from typing import IO

from facepose.video.reader import STANDARD_INPUT, SourceError

_HEAD = 1024  # bytes
_MATROSKA_OF_NO_SIZE = bytes.fromhex("1853806701ffffffffffffff")


def open_pipe(path: str) -> tuple[IO[bytes], bool]:
    """Wait for the first bytes. Also say whether any length that they state is only a forecast.

    An MP4 whose index comes last is copied to a temporary file.
    """
    try:
        pipe = _Pipe(0, closefd=False) if path == STANDARD_INPUT else _Pipe(path)
        if pipe.seekable():
            return pipe, False
        head = pipe.look_ahead(_HEAD)
        if not head:
            raise SourceError("is empty")
        if head[4:8] != b"ftyp" or b"moov" in head:
            return pipe, _MATROSKA_OF_NO_SIZE in head or b"mvex" in head or head[:3] == b"FLV"
        with pipe:
            return spooled(iter(lambda: pipe.read(2**20), b"")), False
    except OSError as error:
        raise SourceError(f"cannot be read: {error.strerror}") from None


def spooled(pieces: Iterable[bytes]) -> IO[bytes]:
    """A file that holds `pieces` and can seek. It has no name, and is gone once it is dropped."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    copy.writelines(pieces)
    copy.seek(0)
    return copy


class _Pipe(io.FileIO):
    """Unbuffered, since a buffered file would wait for a whole block of a slow stream."""

    _ahead = b""

    def look_ahead(self, size: int) -> bytes:
        while len(self._ahead) < size and (more := super().read(size)):
            self._ahead += more
        return self._ahead

    def read(self, size: int | None = -1, /) -> bytes:
        ahead, self._ahead = self._ahead, b""
        return ahead or super().read(size)
