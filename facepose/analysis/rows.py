"""A row for each face in each frame of a video."""

import math
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from facepose.analysis.facing import Faced, Facing
from facepose.files import PathLike
from facepose.imaging.reading import PictureSource
from facepose.inference.loading import load
from facepose.inference.model import Model
from facepose.pipeline.options import Options
from facepose.pipeline.people import Pipeline
from facepose.results import Face, Gesture, Position, State
from facepose.tracking.tracks import Track
from facepose.video import Frames, open_frames

Timed = Iterable[tuple[PictureSource, float, float]]  # frames, their times, and how long they last


@dataclass(frozen=True, slots=True)
class Row:
    """`person` counts from 1 within a file. `steady` is their steady direction.

    `events` holds that direction if it has just changed, and `nod` or `shake` once each. `gesture`
    is one that is going on. The frame `lasts` so many seconds.
    """

    file: str
    frame: int
    time: float
    person: int
    steady: str
    face: Face
    events: list[str] = field(default_factory=list)
    position: Position | None = None
    facing: Faced = None
    gesture: Gesture | None = None
    lasts: float = 0.0

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "frame": self.frame,
            "time": round(self.time, 3),
            "person": self.person,
            "steady": self.steady,
            **self.face.as_json(),
            "position": self.position and [round(value, 1) for value in self.position],
            "facing": self.facing,
        }


class Seen(NamedTuple):
    """One frame. It has its `pixels` only if they were asked for."""

    number: int
    time: float
    pixels: Any
    states: dict[Track, State]


def track(
    video: PathLike | Iterable[tuple[PictureSource, float]],
    model: Model | None = None,
    *,
    anyway: bool = False,
    **settings: Any,
) -> Iterator[Row]:
    """The rows of `facepose track`, for a video file or for (frame, time) pairs from anywhere.

    The settings are those of `Tracker`. With `calibrate=True`, each person's first pose is their
    straight. Rows come as the video is read, up to about a second behind it.
    """
    model = model or load()
    options = Options(model.anyway() if anyway else model, **settings)
    is_file = isinstance(video, str | os.PathLike)
    with open_frames(cast(PathLike, video)) if is_file else nullcontext(video) as frames:
        if isinstance(frames, Frames):
            seen = rows_by_frame(frames.name, frames.timed(), options)
        else:
            seen = rows_by_frame("", ((f, time, 0.0) for f, time in cast(Any, frames)), options)
        for _, rows in seen:
            yield from rows


def rows_by_frame(
    file: str, frames: Timed, options: Options, with_pixels: bool = False
) -> Iterator[tuple[Seen, list[Row]]]:
    """People are numbered as they come, and from the left if they come together."""
    numbers, counter = WeakKeyDictionary[Track, int](), count(1)
    facing = Facing(options.hold)
    for seen, lasts in _confirmed(frames, Pipeline(options), with_pixels):
        new = sorted((t for t in seen.states if t not in numbers), key=lambda t: t.first_box.x)
        numbers.update(zip(new, counter, strict=False))
        states = dict(sorted((numbers[track], state) for track, state in seen.states.items()))
        faced, rows = facing.update(states, seen.time, lasts), []
        for person, s in states.items():
            answer = s.direction, cast(Face, s.face), s.events, s.position, faced.get(person)
            rows.append(Row(file, seen.number, seen.time, person, *answer, s.gesture, lasts))
        yield seen, rows


def _confirmed(
    frames: Timed, pipeline: Pipeline, with_pixels: bool
) -> Iterator[tuple[Seen, float]]:
    """Each frame is held back until every find in it has proved to be a person or a false one.

    The last lasts no longer than the shortest before it.
    """
    pending: deque[Seen] = deque()
    shortest, last, error = math.inf, math.inf, None

    def first_of_them(trusted: set[Track]) -> tuple[Seen, float]:
        nonlocal shortest
        seen = pending.popleft()
        lasts = max(pending[0].time - seen.time, 0) if pending else min(shortest, last)
        shortest = min(shortest, lasts or shortest)
        states = {t: state for t, state in seen.states.items() if t.confirmed or t in trusted}
        return seen._replace(states=states), lasts if lasts < math.inf else 0.0

    try:
        for number, (frame, time, lasts) in enumerate(frames):
            last = lasts or math.inf
            if pipeline.update(frame, time, lasts):
                states = {t: person.state for t, person in pipeline.people.items() if t.visible}
                pending.append(Seen(number, float(time), frame if with_pixels else None, states))
            while len(pending) > 1 and all(
                track.confirmed or track not in pipeline.people for track in pending[0].states
            ):
                yield first_of_them(set())
    except Exception as cause:  # A video that is cut short still gives all that it has.
        error = cause
    # In a clip too short to confirm anyone, a face that is there throughout counts.
    is_short = pending and not pending[0].number
    throughout = set.intersection(*(set(seen.states) for seen in pending)) if is_short else set()
    while pending:
        yield first_of_them(throughout)
    if error:
        raise error
