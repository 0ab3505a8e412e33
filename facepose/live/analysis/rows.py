"""A row for each face in each frame of a video."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, cast

from facepose.errors import FaceposeError
from facepose.files import PathLike
from facepose.formats.loading import load
from facepose.imaging.reading import PictureSource
from facepose.inference.framing import LEAST_SMALLEST
from facepose.inference.model import Model
from facepose.live.analysis.crowd import Crowd, Moment
from facepose.live.sources import Frames, open_frames
from facepose.live.steadying import HOLD
from facepose.results import Face


@dataclass(frozen=True, slots=True)
class Row:
    """`person` counts from 1 within a file. `steady` is their steady direction.

    `events` holds that direction if it has just changed, and `nod` or `shake` once each.
    """

    file: str
    frame: int
    time: float
    person: int
    steady: str
    face: Face
    events: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "frame": self.frame,
            "time": round(self.time, 3),
            "person": self.person,
            "steady": self.steady,
            **self.face.as_json(),
        }


def track(
    video: PathLike | Iterable[tuple[PictureSource, float]],
    model: Model | None = None,
    *,
    smallest: float | None = None,
    hold: float = HOLD,
    mirrored: bool = False,
    anyway: bool = False,
) -> Iterator[Row]:
    """The rows of `facepose track`, for a video file or for (frame, time) pairs from anywhere.

    `smallest` is the height in pixels of the smallest face to look for. The other settings are
    those of `Tracker`. Rows come as the video is read, up to about a second behind it.
    """
    if smallest is not None and not LEAST_SMALLEST <= smallest < math.inf:
        raise FaceposeError(f"the smallest face must be {LEAST_SMALLEST} pixels or more")
    model = model or load()
    crowd = Crowd(model.anyway() if anyway else model, hold, mirrored, smallest)
    is_file = isinstance(video, str | os.PathLike)
    with open_frames(cast(PathLike, video), grey=True) if is_file else nullcontext(video) as frames:
        name = frames.name if isinstance(frames, Frames) else ""
        for moment in crowd.moments(cast(Frames, frames)):
            yield from rows_of(name, moment)


def rows_of(file: str, moment: Moment) -> list[Row]:
    frame, time, states = moment
    return [
        Row(file, frame, time, cast(int, s.person), s.direction, cast(Face, s.face), s.events)
        for s in states
    ]
