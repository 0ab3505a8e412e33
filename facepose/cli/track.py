"""Follow every face in some videos. Left and right are each person's own."""

import argparse
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from facepose.analysis import events
from facepose.analysis.job import Job, Outcome, Step, Task, part_name
from facepose.analysis.rows import Row
from facepose.analysis.summary import Summary
from facepose.analysis.workers import streams
from facepose.cli import INTERRUPTED, options
from facepose.cli.faces import FACE_COLUMNS, face_cells
from facepose.cli.printing import note, reader_has_left, say, say_csv, say_json
from facepose.cli.stopping import stop_requests
from facepose.cli.watching import (
    SOURCE_HELP,
    add_source_options,
    add_tracker_options,
    opener,
    tracker_settings,
)
from facepose.files import check_output, unused_name
from facepose.formats.model_file import model_path
from facepose.pipeline.options import Options
from facepose.progress import progress_bar
from facepose.results import UNSURE
from facepose.video import is_stream
from facepose.video.folders import videos_in

_ROW_COLUMNS = ("file", "frame", "time", "person", "steady", "direction", *FACE_COLUMNS)
_PLACE_COLUMNS = ("x_cm", "y_cm", "z_cm", "facing")
_WHO, _COUNTS = ("file", "person", "first", "last"), ("turns", "nods", "shakes")
_MOST_NAMED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("videos", nargs="+", metavar="SOURCE", help=f"a folder of videos, or {SOURCE_HELP}")
    options.add_formats(parser, "json", "csv")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--summary", action="store_true", help="print a line for each person")
    instead("--events", action="store_true", help="print a line for each interval, as JSON or CSV")
    add("--report", type=Path, metavar="OUT.html", help="save a page with a chart of each person")
    add("--draw", type=Path, metavar="DIR", help="save annotated copies of the videos here")
    add("--elan", type=Path, metavar="DIR", help="save an ELAN file for each video here")
    add_source_options(parser)
    add_tracker_options(parser)


def run(args: argparse.Namespace) -> int:
    model, tasks = options.chosen_model(args), _tasks(args)
    chosen = Options(model, calibrate=args.calibrate, **tracker_settings(args))
    job, classes = Job(opener(args), chosen, bool(args.report)), (*model.classes, UNSURE)
    if args.csv:
        say_csv(_columns(args, classes))
    outcomes, read, failed = [], 0, False
    with (
        stop_requests() as stop,
        closing(streams(job, tasks, stop.is_set, _is_live, _crashed)) as results,
    ):
        while outcome := _follow(results, f"video {read + 1} of {len(tasks)}", args):
            _print_outcome(outcome, classes, args)
            read, failed = read + (not outcome.stopped), failed or bool(outcome.error)
            outcomes += [outcome] if args.report else []
        is_part = stop.is_set() and read < len(tasks)
        if any(outcome.frames for outcome in outcomes):
            from facepose.analysis.report import write_track_report

            path = part_name(args.report) if is_part and args.report.exists() else args.report
            write_track_report(outcomes, model, path, is_part)
            note(f"Saved {path}")
    if is_part:
        note(f"Stopped with {read} of {len(tasks)} videos read, so the results are only a part.")
    return INTERRUPTED if is_part else int(failed)


def _tasks(args: argparse.Namespace) -> list[Task]:
    given = [path for pattern in args.videos for path in options.expanded(pattern)]
    files = list(dict.fromkeys(file for path in given for file in _videos(path, args.draw)))
    if args.report:
        if args.report.suffix.lower() not in (".html", ".htm"):
            args.usage_error(f"--report {args.report}: its name must end in .html")
        check_output(args.report, [model_path(args.model), *filter(os.path.isfile, files)])
    copies, annotations = _outputs(files, args.draw, ".mp4"), _outputs(files, args.elan, ".eaf")
    return list(map(Task, files, copies, annotations))


def _videos(path: str, copies: Path | None) -> list[str]:
    """The videos in a folder, but for those in a folder of annotated `copies` inside it."""
    if not os.path.isdir(path):  # noqa: PTH112 (a Path fails on overlong names)
        is_file = re.fullmatch(r"\d+", path) and os.path.isfile(path)  # noqa: PTH113
        return [os.path.join(os.curdir, path) if is_file else path]  # noqa: PTH118 (no camera)
    videos, others = videos_in(path)
    if others:
        more = f" and {len(others) - _MOST_NAMED} more" * (len(others) > _MOST_NAMED)
        note(f"Left out, as not videos: {', '.join(others[:_MOST_NAMED])}{more}")
    if copies and Path(path).resolve() in copies.resolve().parents:
        videos = [
            video for video in videos if copies.resolve() not in Path(video).resolve().parents
        ]
    return [os.path.join(video, "") if video.isdigit() else video for video in videos or [path]]  # noqa: PTH118


def _outputs(files: list[str], folder: Path | None, suffix: str) -> list[Path | None]:
    """A name for each file's output, which replaces nothing."""
    if not folder:
        return [None] * len(files)
    check_output(folder / f"trial{suffix}.part")
    taken: dict[str, int] = {}
    stems = ("stream" if is_stream(file) else Path(file).absolute().stem[:200] for file in files)
    return [unused_name(folder / f"{stem}{suffix}", taken) for stem in stems]


def _is_live(task: Task) -> bool:
    return is_stream(task.file)


def _crashed(task: Task) -> Outcome:
    return Outcome(task.file, error=f"{task.file}: the process that was reading it died")


def _follow(
    results: Iterator[Step | Outcome], label: str, args: argparse.Namespace
) -> Outcome | None:
    """Print one video's rows, and return its outcome. None says that there is no more to do."""
    first, shown = next(results, None), 0
    length = round(first.duration or 0) if isinstance(first, Step) else 0
    with progress_bar(label, length or None, "seconds") as advance:
        for result in chain([first], results):
            if not isinstance(result, Step):
                return result
            for row in () if args.summary or args.events else result.rows:
                _print_row(row, args)
            if reader_has_left() and not (args.report or args.draw or args.elan):
                break
            if int(result.time) > shown:
                advance(int(result.time) - shown)
                shown = int(result.time)
    return None


def _columns(args: argparse.Namespace, classes: Sequence[str]) -> Sequence[str]:
    if args.summary:
        return [*_WHO, *(f"seconds_{name}" for name in classes), *_COUNTS, "seconds_facing"]
    return events.COLUMNS if args.events else _ROW_COLUMNS + _PLACE_COLUMNS


def _print_row(row: Row, args: argparse.Namespace) -> None:
    if args.json:
        say_json(row.as_json())
    elif args.csv:
        who = row.file, row.frame, round(row.time, 3), row.person
        position = [round(value, 1) for value in row.position] if row.position else [None] * 3
        say_csv(
            [*who, row.steady, row.face.direction, *face_cells(row.face), *position, row.facing]
        )
    else:
        for event in row.events:
            say(f"{row.file}  {row.time:7.2f} s  person {row.person}  {event}")


def _print_outcome(outcome: Outcome, classes: Sequence[str], args: argparse.Namespace) -> None:
    for summary in outcome.summaries.values() if args.summary else ():
        _print_summary(summary, classes, args)
    for interval in outcome.summaries.intervals() if args.events else ():
        record = interval.as_json()
        say_csv(map(record.get, events.COLUMNS)) if args.csv else say_json(record)
    if outcome.error or not (outcome.summaries or outcome.stopped):
        note(f"facepose: {outcome.error}" if outcome.error else f"{outcome.file}: no face")


def _print_summary(summary: Summary, classes: Sequence[str], args: argparse.Namespace) -> None:
    record = summary.as_json()
    seconds, facing = record["seconds"], record["seconds_facing"]
    if args.json:
        say_json(record)
    elif args.csv:
        times = (seconds.get(name, 0.0) for name in classes)
        say_csv([*map(record.get, _WHO), *times, *map(record.get, _COUNTS), json.dumps(facing)])
    else:
        parts = [
            ", ".join(f"{name} {each:.1f} s" for name, each in seconds.items() if each),
            ", ".join(f"{name} {record[name]}" for name in _COUNTS),
            ", ".join(f"facing {who} {each:.1f} s" for who, each in facing.items()),
        ]
        who_and_when = f"person {summary.person}  {summary.first:.1f} to {summary.last:.1f} s"
        say(f"{summary.file}  {who_and_when}  {'; '.join(filter(None, parts))}")
