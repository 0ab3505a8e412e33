"""Everything that `facepose track` does with one video, as a stream of results."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from facepose.analysis.rows import Row, rows_by_frame
from facepose.analysis.summary import Summaries
from facepose.analysis.timeline import Timeline
from facepose.errors import FaceposeError
from facepose.files import unused_name
from facepose.pipeline.options import Options
from facepose.video import Frames


class Step(NamedTuple):
    """A frame's rows, its time, and the length that the video claims."""

    rows: list[Row]
    time: float
    duration: float | None


@dataclass
class Outcome:
    """What was learned of a video, up to any `error` or until it was `stopped`."""

    file: str
    seconds: float = 0.0
    frames: int = 0
    summaries: Summaries = field(default_factory=Summaries)
    timelines: defaultdict[int, Timeline] = field(default_factory=lambda: defaultdict(Timeline))
    error: str = ""
    stopped: bool = False


class Task(NamedTuple):
    file: str
    copy: Path | None = None  # where to save the annotated video
    elan: Path | None = None


@dataclass(frozen=True)
class Job:
    open_frames: Callable[[str], Frames]
    options: Options
    with_timelines: bool = False

    def __call__(self, task: Task, stopped: Callable[[], bool]) -> Iterator[Step | Outcome]:
        """A step for each frame, and then the outcome, whatever goes wrong with the video."""
        outcome = Outcome(task.file)
        try:
            try:
                yield from self._steps(task, outcome, stopped)
            finally:
                _finish_files(task, outcome)
        except FaceposeError as error:
            outcome.error = "" if outcome.stopped and not outcome.frames else str(error)
        yield outcome

    def _steps(self, task: Task, outcome: Outcome, stopped: Callable[[], bool]) -> Iterator[Step]:
        with ExitStack() as stack:
            frames = stack.enter_context(self.open_frames(task.file))
            if task.copy:
                from facepose.analysis.drawing import drawn  # Drawing takes time to import.
                from facepose.video.recording import recording

                record = stack.enter_context(recording(task.copy, frames))
            outcome.file, timed = frames.name, takewhile(lambda _: not stopped(), frames.timed())
            with_pixels = bool(task.copy or self.with_timelines)
            for seen, rows in rows_by_frame(frames.name, timed, self.options, with_pixels):
                outcome.seconds, outcome.frames = seen.time, seen.number + 1
                outcome.summaries.add(rows)
                for row in rows if self.with_timelines else ():
                    outcome.timelines[row.person].add(row, seen.pixels)
                if task.copy:
                    record(drawn(seen.pixels, rows, self.options.mirrored), seen.time)
                yield Step(rows, seen.time, frames.stated_duration)
            outcome.stopped = not (frames.finished or frames.is_live)


def part_name(path: Path) -> Path:
    """For what is saved of work that was stopped."""
    return unused_name(path.with_stem(f"{path.stem}-part"), {})


def _finish_files(task: Task, outcome: Outcome) -> None:
    if task.copy and outcome.stopped and outcome.frames:
        task.copy.rename(part_name(task.copy))
    if task.elan and outcome.frames:
        from facepose.analysis.elan import write_elan

        video = Path(task.file) if Path(task.file).is_file() else None
        write_elan(
            outcome.summaries.values(),
            video,
            part_name(task.elan) if outcome.stopped else task.elan,
        )
