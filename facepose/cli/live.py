"""Follow the first face on a camera or in a video. In the window, C calibrates and Q quits."""

import argparse
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from facepose.cli import options
from facepose.cli.faces import FACE_COLUMNS, face_cells
from facepose.cli.printing import reader_has_left, say, say_csv, say_json
from facepose.cli.stopping import stop_requests
from facepose.cli.watching import add_source, open_source, screen_if_possible
from facepose.files import check_output
from facepose.formats.model_file import model_path
from facepose.inference.model import Model
from facepose.live import outputs
from facepose.live.calibration import Calibration
from facepose.live.sources import is_camera
from facepose.live.tracker import HOLD, Tracker
from facepose.results import State


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add_tracker_options(parser)
    options.add_formats(parser, "json", "csv")
    add = parser.add_argument
    add("--events", action="store_true", help="print only changes and gestures, as JSON or CSV")
    add("--record", type=Path, metavar="OUT", help="save the frames as .mp4, .mov, .mkv or .avi")


def add_tracker_options(parser: argparse.ArgumentParser) -> None:
    """What `live` and `control` share. An option that is not given is None."""
    options.add_model(parser)
    options.add_anyway(parser)
    add_hold(parser)
    add = parser.add_argument
    add(
        "--turn",
        type=options.number(float, 1, 90),
        metavar="DEGREES",
        help="how far counts as a turn (default: the model's own)",
    )
    add("--calibrate", action="store_true", help="take the first pose as straight")
    add(
        "--calibration",
        type=Path,
        metavar="FILE",
        help="use the calibration in this file, and save each new one to it",
    )


def add_hold(parser: argparse.ArgumentParser, default: float | None = None) -> None:
    parser.add_argument(
        "--hold",
        type=options.number(float),
        default=default,
        metavar="SECONDS",
        help=f"how long a direction must last to count (default: {HOLD})",
    )


def model_for_source(args: argparse.Namespace) -> Model:
    """The chosen model. One that cannot read a camera says so before the camera is switched on."""
    model = options.chosen_model(args)
    if is_camera(args.source):
        model.check_suits()
    return model


def saved_calibration(args: argparse.Namespace) -> Calibration | None:
    if not args.calibration:
        return None
    if args.calibrate:
        check_output(args.calibration)
    # Read even if it is to be replaced, so that a file of another kind is never written over.
    is_new = args.calibrate and not args.calibration.exists()
    return None if is_new else Calibration.load(args.calibration)


def run(args: argparse.Namespace) -> int:
    saved = saved_calibration(args)
    if args.record:
        inputs = [args.source, model_path(args.model), args.calibration]
        check_output(args.record, filter(None, inputs))
    tracker = Tracker(
        model_for_source(args),
        hold=HOLD if args.hold is None else args.hold,
        turn=args.turn,
        mirrored=args.mirrored,
        calibration=saved,
    )
    keeper = outputs.CalibrationKeeper(tracker, args.calibration)
    if args.calibrate:
        tracker.calibrate()
    if args.record:
        from facepose.live.recording import recording  # The small install cannot record.
    with ExitStack() as stack:
        frames = stack.enter_context(open_source(args, grey=not args.record))
        chosen: list[outputs.Output] = []
        if args.record:
            chosen.append(outputs.recorder(stack.enter_context(recording(args.record, frames))))
        screen = stack.enter_context(screen_if_possible(args, frames))
        stop = stack.enter_context(stop_requests())
        chosen.append(_printer(args))
        if screen:
            chosen.append(outputs.window(screen, tracker))
        chosen += [keeper, lambda *_: stop.is_set() or reader_has_left()]
        outputs.watch(frames, tracker, chosen)
    return 0


def _printer(args: argparse.Namespace) -> outputs.Output:
    numbers = count()
    if args.csv:
        say_csv(["time", "event"] if args.events else ["frame", "time", "direction", *FACE_COLUMNS])

    def print_frame(state: State, _: object) -> None:
        number, time = next(numbers), round(state.time, 3)
        if args.json:
            say_json({"frame": number, "time": time, **state.as_json()})
        else:
            say_csv([number, time, state.direction, *face_cells(state.face)])

    def print_events(state: State, _: object) -> None:
        for event in state.events:
            if args.csv:
                say_csv([round(state.time, 3), event])
            elif args.events:
                say_json({"time": round(state.time, 3), "event": event})
            else:
                say(f"{state.time:8.2f} s  {event}")

    return print_frame if (args.json or args.csv) and not args.events else print_events
