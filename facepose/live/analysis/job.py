"""Everything that `facepose track` does with one file, as a stream of results."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from facepose.errors import FaceposeError
from facepose.inference.model import Model
from facepose.live.analysis.crowd import Crowd
from facepose.live.analysis.portrait import Portrait
from facepose.live.analysis.rows import Row, rows_of
from facepose.live.analysis.summary import Summaries
from facepose.live.sources import open_frames


class Step(NamedTuple):
    """A frame's rows, its time, and the length that the video claims."""

    rows: list[Row]
    time: float
    duration: float | None


@dataclass
class Outcome:
    """What was learned of a file, up to any `error`. `portraits` are by person."""

    file: str
    seconds: float = 0.0
    summaries: Summaries = field(default_factory=Summaries)
    portraits: defaultdict[int, Portrait] = field(default_factory=lambda: defaultdict(Portrait))
    error: str = ""


class Task(NamedTuple):
    file: str
    copy: Path | None = None  # where to save the annotated video


@dataclass(frozen=True)
class Job:
    model: Model
    hold: float
    mirrored: bool = False
    smallest: float | None = None
    with_portraits: bool = False

    def __call__(self, task: Task) -> Iterator[Step | Outcome]:
        """A step for each frame, and then the outcome, whatever goes wrong with the file."""
        outcome = Outcome(task.file)
        try:
            yield from self._steps(task, outcome)
        except FaceposeError as error:
            outcome.error = str(error)
        yield outcome

    def _steps(self, task: Task, outcome: Outcome) -> Iterator[Step]:
        if not os.path.isfile(task.file):  # noqa: PTH113 (a Path fails on overlong names)
            cause = "holds no videos" if os.path.isdir(task.file) else "no such file"  # noqa: PTH112
            raise FaceposeError(f"{task.file}: {cause}")
        # A file that is called 0 is no camera.
        source = task.file if Path(task.file).suffix else os.path.join(os.curdir, task.file)  # noqa: PTH118
        crowd = Crowd(self.model, self.hold, self.mirrored, self.smallest)
        with ExitStack() as stack:
            frames = stack.enter_context(open_frames(source, grey=True))
            # Pictures come from a second reading, so that asking for them changes no row.
            colour = None
            if task.copy or self.with_portraits:
                colour = iter(stack.enter_context(open_frames(source)))
            if task.copy:
                from facepose.live.analysis.drawing import drawn  # The small install has no need.
                from facepose.live.recording import recording

                record = stack.enter_context(recording(task.copy, frames))
            for moment in crowd.moments(frames):
                rows, outcome.seconds = rows_of(task.file, moment), moment.time
                for row in rows:
                    outcome.summaries.add(row)
                if colour:
                    bgr = next(colour).pixels
                    for row in rows if self.with_portraits else ():
                        outcome.portraits[row.person].add(row, bgr)
                    if task.copy:
                        record(drawn(bgr, rows, self.mirrored), moment.time)
                yield Step(rows, moment.time, frames.stated_duration)
