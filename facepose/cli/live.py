"""Follow the first face on a camera or in a video. In the window, C calibrates and Q quits."""

import argparse
from contextlib import ExitStack
from pathlib import Path

from facepose.cli import options
from facepose.cli.faces import FACE_COLUMNS, face_cells
from facepose.cli.printing import note, reader_has_left, say, say_csv, say_json
from facepose.cli.stopping import stop_requests
from facepose.cli.watching import add_source, open_source, screen_if_possible
from facepose.files import check_output
from facepose.formats.model_file import model_path
from facepose.inference.directions import Boundaries
from facepose.live.calibration import Calibration
from facepose.live.screen import QUIT
from facepose.live.tracker import HOLD, Tracker
from facepose.results import State


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    options.add_model(parser)
    options.add_anyway(parser)
    options.add_formats(parser, "json", "csv")
    add = parser.add_argument
    add("--events", action="store_true", help="print only changes and gestures, as JSON or CSV")
    add(
        "--hold",
        type=options.number(float),
        default=HOLD,
        metavar="SECONDS",
        help=f"how long a direction must last to count (default: {HOLD})",
    )
    add(
        "--turn",
        type=options.number(float, 1, 90),
        metavar="DEGREES",
        help=f"how far counts as a turn (default: {Boundaries.turn:g})",
    )
    add("--calibrate", action="store_true", help="take the first pose as straight")
    add(
        "--calibration",
        type=Path,
        metavar="FILE",
        help="use the calibration in this file, and save each new one to it",
    )
    add("--record", type=Path, metavar="OUT", help="save the frames as .mp4, .mov, .mkv or .avi")


def run(args: argparse.Namespace) -> int:
    inputs = [args.source, model_path(args.model)]
    saved = _saved_calibration(args)
    if args.record:
        check_output(args.record, [*inputs, *filter(None, [args.calibration])])
    model = options.chosen_model(args)
    tracker = Tracker(
        model, hold=args.hold, turn=args.turn, mirrored=args.mirrored, calibration=saved
    )
    if args.calibrate:
        tracker.calibrate()
    can_calibrate = bool(model.head.boundaries)
    hint = "C: calibrate · Q: quit" if can_calibrate else "Q: quit"
    if args.record or not args.no_window:  # Drawing takes memory that a small computer may lack.
        from facepose.live.preview import labelled, preview
    if args.record:
        from facepose.live.recording import recording
    with ExitStack() as stack:
        frames = stack.enter_context(open_source(args, grey=not args.record))
        record = args.record and stack.enter_context(recording(args.record, frames))
        screen = stack.enter_context(screen_if_possible(args, frames))
        stop = stack.enter_context(stop_requests())
        if args.csv:
            per_frame = ["frame", "time", "direction", *FACE_COLUMNS]
            say_csv(["time", "event"] if args.events else per_frame)
        for number, (pixels, time) in enumerate(frames):
            state = tracker.update(pixels, time)
            if record:
                record(labelled(pixels, state.face, state.direction), time)
            _print(number, round(time, 3), state, args)
            key = screen and screen.show(
                preview(pixels, state.face, state.direction, hint, args.mirrored)
            )
            if key == "c" and can_calibrate:
                tracker.calibrate()
            if tracker.calibration and tracker.calibration != saved:
                saved = tracker.calibration
                _keep(saved, args.calibration)
            if key == QUIT or stop.is_set() or reader_has_left():
                break
    return 0


def _saved_calibration(args: argparse.Namespace) -> Calibration | None:
    if not args.calibration:
        return None
    if args.calibrate:
        check_output(args.calibration)
    # Read even if it is to be replaced, so that a file of another kind is never written over.
    is_new = args.calibrate and not args.calibration.exists()
    return None if is_new else Calibration.load(args.calibration)


def _keep(calibration: Calibration, path: Path | None) -> None:
    if path:
        calibration.save(path)
    where = f" Saved in {path}." if path else ""
    note(f"Straight is now yaw {calibration.yaw:+.0f}°, pitch {calibration.pitch:+.0f}°.{where}")


def _print(number: int, time: float, state: State, args: argparse.Namespace) -> None:
    if args.json and not args.events:
        return say_json({"frame": number, "time": time, **state.as_json()})
    if args.csv and not args.events:
        return say_csv([number, time, state.direction, *face_cells(state.face)])
    for event in state.events:
        if args.csv:
            say_csv([time, event])
        elif args.events:
            say_json({"time": time, "event": event})
        else:
            say(f"{time:8.2f} s  {event}")
    return None
