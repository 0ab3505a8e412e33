"""A frame that PyAV has decoded, as a player would show it."""

from typing import Any, cast

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from facepose.imaging.reading import Pixels
from facepose.video.reader import SourceError
from facepose.video.releases import ONE_THREAD

# FFmpeg's numbers for the colour spaces that it can convert. Others are read as the usual one.
_CONVERTIBLE, _UNSPECIFIED = (0, 1, 4, 5, 6, 7, 9), 2


class Display:
    def __init__(self, pixel_aspect: float) -> None:
        self._pixel_aspect = pixel_aspect if 0.2 < pixel_aspect < 5 else 1
        self._converter = VideoReformatter()
        self._matrix = [1, 0, 0, 0, 1]  # Some files give it only with their first frame.

    def pixels(self, frame: av.VideoFrame, grey: bool) -> Pixels:
        if (matrix := frame.side_data.get("DISPLAYMATRIX")) is not None:
            self._matrix = np.frombuffer(bytes(matrix), np.int32).tolist()
        if frame.colorspace not in _CONVERTIBLE:
            frame.colorspace = _UNSPECIFIED
        width, layout = max(round(frame.width * self._pixel_aspect), 1), "gray" if grey else "bgr24"
        try:
            converted = self._converter.reformat(frame, width, format=layout, **ONE_THREAD)
        except av.FFmpegError:
            raise SourceError(
                f"its pixels, of the kind {frame.format.name}, cannot be read"
            ) from None
        return _upright(np.ascontiguousarray(converted.to_ndarray()), self._matrix)


def _upright(pixels: Any, matrix: list[int]) -> Pixels:
    """A display matrix shows the pixel (x, y) at (ax + cy, bx + dy): a turn, a mirror or both."""
    a, b, _, c, d = matrix[:5]
    if abs(b) > abs(a):
        pixels, a, d = cv2.transpose(pixels), c, b
    if a < 0:
        pixels = cv2.flip(pixels, 1)
    return cast(Pixels, cv2.flip(pixels, 0) if d < 0 else pixels)
