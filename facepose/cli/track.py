"""Follow every face in some videos. Left and right are each person's own."""

import argparse
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from facepose.cli import options
from facepose.cli.faces import FACE_COLUMNS, face_cells
from facepose.cli.live import add_hold
from facepose.cli.printing import note, reader_has_left, say, say_csv, say_json
from facepose.files import check_output, unused_name
from facepose.formats.model_file import model_path
from facepose.imaging.folders import files_in, has_video_suffix
from facepose.live.analysis.job import Job, Outcome, Step, Task
from facepose.live.analysis.rows import Row
from facepose.live.analysis.summary import Summary
from facepose.live.analysis.workers import streams
from facepose.live.steadying import HOLD
from facepose.progress import progress_bar
from facepose.results import UNSURE

_ROW_COLUMNS = ("file", "frame", "time", "person", "steady", "direction", *FACE_COLUMNS)
_COUNTS = ("turns", "nods", "shakes")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("videos", nargs="+", metavar="VIDEO|FOLDER")
    options.add_model(parser)
    options.add_formats(parser, "json", "csv")
    add = parser.add_argument
    add("--summary", action="store_true", help="print a line for each person, not for each face")
    add("--report", type=Path, metavar="OUT.html", help="save a page with a chart of each person")
    add("--draw", type=Path, metavar="DIR", help="save annotated copies of the videos here")
    options.add_smallest(parser)
    add_hold(parser, HOLD)
    options.add_mirrored(parser)
    options.add_anyway(parser)


def run(args: argparse.Namespace) -> int:
    model, tasks = options.chosen_model(args), _tasks(args)
    job = Job(model, args.hold, args.mirrored, args.smallest, with_portraits=bool(args.report))
    classes = (*model.classes, UNSURE)
    if args.csv:
        seconds = (f"seconds_{name}" for name in classes)
        summary_columns = ["file", "person", "first", "last", *seconds, *_COUNTS]
        say_csv(summary_columns if args.summary else _ROW_COLUMNS)
    outcomes, failed = [], False
    with closing(streams(job, tasks, _crashed)) as results:
        for number in range(1, len(tasks) + 1):
            outcome = _follow(results, f"video {number} of {len(tasks)}", args)
            if outcome is None:
                break
            for summary in outcome.summaries.values() if args.summary else ():
                _print_summary(summary, classes, args)
            if outcome.error or not outcome.summaries:
                note(f"facepose: {outcome.error}" if outcome.error else f"{outcome.file}: no face")
            failed |= bool(outcome.error)
            outcomes += [outcome] if args.report else []
    if args.report:
        from facepose.live.analysis.report import write_track_report

        write_track_report(outcomes, model, args.report)
        note(f"Saved {args.report}")
    return int(failed)


def _tasks(args: argparse.Namespace) -> list[Task]:
    given = [path for pattern in args.videos for path in options.expanded(pattern)]
    files = list(dict.fromkeys(file for path in given for file in _videos(path, args.draw)))
    if args.report:
        if args.report.suffix.lower() not in (".html", ".htm"):
            args.usage_error(f"--report {args.report}: its name must end in .html")
        check_output(args.report, [*files, model_path(args.model)])
    if not args.draw:
        return list(map(Task, files))
    import av  # noqa: F401 (so that its lack is named once, before any work)

    check_output(args.draw / "annotated.mp4.part")
    taken: dict[str, int] = {}
    return [Task(f, unused_name(args.draw / f"{Path(f).stem[:200]}.mp4", taken)) for f in files]


def _videos(path: str, copies: Path | None) -> list[str]:
    """The videos in a folder, but for those in a folder of annotated `copies` inside it."""
    if not os.path.isdir(path):  # noqa: PTH112 (a Path fails on overlong names)
        return [path]
    videos = [Path(path, name) for name in files_in(path) if has_video_suffix(name)]
    if copies and Path(path).resolve() in copies.resolve().parents:
        videos = [video for video in videos if copies.resolve() not in video.resolve().parents]
    return list(map(str, videos)) or [path]


def _crashed(task: Task) -> Outcome:
    return Outcome(task.file, error=f"{task.file}: the process that was reading it died")


def _follow(
    results: Iterator[Step | Outcome], label: str, args: argparse.Namespace
) -> Outcome | None:
    """Print one video's rows, and return its outcome, or None if nobody wants it any more."""
    first, shown = next(results), 0
    length = round(first.duration or 0) if isinstance(first, Step) else 0
    with progress_bar(label, length or None, "seconds") as advance:
        for result in chain([first], results):
            if isinstance(result, Outcome):
                return result
            for row in () if args.summary else result.rows:
                _print_row(row, args)
            if reader_has_left() and not (args.report or args.draw):
                break
            if int(result.time) > shown:
                advance(int(result.time) - shown)
                shown = int(result.time)
    return None


def _print_row(row: Row, args: argparse.Namespace) -> None:
    if args.json:
        say_json(row.as_json())
    elif args.csv:
        place = row.file, row.frame, round(row.time, 3), row.person
        say_csv([*place, row.steady, row.face.direction, *face_cells(row.face)])
    else:
        for event in row.events:
            say(f"{row.file}  {row.time:7.2f} s  person {row.person}  {event}")


def _print_summary(summary: Summary, classes: Sequence[str], args: argparse.Namespace) -> None:
    record = summary.as_json()
    seconds = record["seconds"]
    if args.json:
        say_json(record)
    elif args.csv:
        who = (record[name] for name in ("file", "person", "first", "last"))
        say_csv([*who, *(seconds.get(name, 0.0) for name in classes), *map(record.get, _COUNTS)])
    else:
        times = ", ".join(f"{name} {each:.1f} s" for name, each in seconds.items() if each)
        counts = ", ".join(f"{name} {record[name]}" for name in _COUNTS)
        who_and_when = f"person {summary.person}  {summary.first:.1f} to {summary.last:.1f} s"
        say(f"{summary.file}  {who_and_when}  {times}; {counts}")
