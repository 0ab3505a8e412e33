"""What the report shows of one person, gathered in memory that does not grow with the video."""

import math
from collections import Counter
from dataclasses import dataclass, field

import cv2
import numpy as np

from facepose.analysis.rows import Row
from facepose.imaging.reading import Pixels
from facepose.motion.debouncer import SHORT_LOSS
from facepose.results import Box

_MOST_SPANS = 1200  # about as many as the chart is pixels wide
_SHORTEST_SPAN = 1 / 64  # seconds
_THUMBNAIL = 144  # pixels each way


@dataclass(slots=True)
class Span:
    """Frames in one stretch of time. `follows` says that the face was in view just before them."""

    start: float
    end: float
    follows: bool
    sums: list[float]  # of each angle that the model gives
    directions: Counter[str] = field(default_factory=Counter)

    @property
    def angles(self) -> list[float]:
        return [total / self.directions.total() for total in self.sums]

    @property
    def direction(self) -> str:
        return self.directions.most_common(1)[0][0]

    def absorb(self, later: "Span") -> None:
        self.end = later.end
        self.sums = [a + b for a, b in zip(self.sums, later.sums, strict=True)]
        self.directions.update(later.directions)


class Timeline:
    """`spans` are merged in pairs whenever there are too many. `thumbnail` is a JPEG file."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.thumbnail = b""
        self._seconds, self._until, self._best = _SHORTEST_SPAN, -math.inf, -math.inf

    def add(self, row: Row, bgr: Pixels) -> None:
        angles = [angle for angle in row.face.pose or () if angle is not None]
        follows, self._until = row.time - self._until < SHORT_LOSS, row.time + row.lasts
        self._append(Span(row.time, self._until, follows, angles, Counter([row.steady])))
        while len(self.spans) > _MOST_SPANS:
            spans, self.spans, self._seconds = self.spans, [], 2 * self._seconds
            for span in spans:
                self._append(span)
        # The best picture is a large one from the front. Only a clear gain is worth encoding.
        merit = math.log(row.face.box.height) - math.hypot(*angles[:2]) / 40
        if merit > self._best + 0.05:
            self._best, self.thumbnail = merit, _thumbnail(bgr, row.face.box)

    def _append(self, span: Span) -> None:
        if self.spans and self.spans[-1].start // self._seconds == span.start // self._seconds:
            self.spans[-1].absorb(span)
        else:
            self.spans.append(span)


def _thumbnail(bgr: Pixels, face: Box) -> bytes:
    side = min(round(1.6 * face.height), *bgr.shape[:2])
    corner = np.subtract(face.centre[::-1], side / 2)
    top, left = np.clip(corner, 0, np.subtract(bgr.shape[:2], side)).astype(int)
    square = bgr[top : top + side, left : left + side]
    small = cv2.resize(square, (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
