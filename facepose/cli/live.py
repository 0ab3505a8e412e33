"""Follow the first face on a camera or in a video. In the window, C calibrates and Q quits."""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from facepose.cli import options
from facepose.cli.faces import FACE_COLUMNS, face_cells
from facepose.cli.printing import note, reader_has_left, say, say_csv, say_json
from facepose.cli.stopping import stop_requests
from facepose.cli.watching import (
    add_source,
    add_tracker_options,
    opener,
    screen_if_possible,
    tracker_settings,
)
from facepose.files import check_output
from facepose.formats.model_file import model_path
from facepose.imaging.reading import Pixels
from facepose.motion.rest import Calibration
from facepose.pipeline.tracker import Tracker
from facepose.results import State
from facepose.video import is_camera
from facepose.viz.screen import QUIT, Screen


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add_tracker_options(parser)
    options.add_formats(parser, "json", "csv")
    add = parser.add_argument
    add("--events", action="store_true", help="print only changes and gestures, as JSON or CSV")
    add("--record", type=Path, metavar="OUT", help="save the frames as .mp4, .mov, .mkv or .avi")


def run(args: argparse.Namespace) -> int:
    if args.record:
        inputs = [args.source, model_path(args.model), args.calibration]
        check_output(args.record, filter(None, inputs))
    tracker = Tracker(options.chosen_model(args), **tracker_settings(args))
    if is_camera(args.source):  # before it is switched on
        tracker.model.check_suits()
    kept = tracker.calibration
    if args.calibrate:
        tracker.calibrate()
    with ExitStack() as stack:
        frames = stack.enter_context(opener(args)(args.source))
        if args.record:
            from facepose.video.recording import recording  # Each takes memory to import.
            from facepose.viz.preview import labelled

            record = stack.enter_context(recording(args.record, frames))
        screen = stack.enter_context(screen_if_possible(args, frames))
        frames.grey = not (screen or args.record)
        stop, report = stack.enter_context(stop_requests()), _printer(args)
        for pixels, time, lasts in frames.timed():
            state = tracker.update(pixels, time, lasts)
            if args.record:
                record(labelled(pixels, state.face, state.direction), time)
            report(state)
            has_quit = screen and _show(screen, pixels, state, tracker) == QUIT
            if tracker.calibration and tracker.calibration != kept:
                _keep(kept := tracker.calibration, args.calibration)
            if has_quit or stop.is_set() or reader_has_left():
                break
    return 0


def _show(screen: Screen, pixels: Pixels, state: State, tracker: Tracker) -> str:
    from facepose.viz.preview import preview

    hint = "C: calibrate · Q: quit" if tracker.turn else "Q: quit"
    key = screen.show(preview(pixels, state.face, state.direction, hint, tracker.mirrored))
    if key == "c" and tracker.turn:
        tracker.calibrate()
    return key


def _keep(rest: Calibration, path: Path | None) -> None:
    if path:
        rest.save(path)
    angles = f"yaw {rest.yaw:+.0f}°, pitch {rest.pitch:+.0f}°, roll {rest.roll:+.0f}°"
    note(f"Straight is now {angles}.{f' Saved in {path}.' if path else ''}")


def _printer(args: argparse.Namespace) -> Callable[[State], None]:
    numbers = count()
    if args.csv:
        say_csv(["time", "event"] if args.events else ["frame", "time", "direction", *FACE_COLUMNS])

    def print_frame(state: State) -> None:
        number, time = next(numbers), round(state.time, 3)
        if args.json:
            say_json({"frame": number, "time": time, **state.as_json()})
        else:
            say_csv([number, time, state.direction, *face_cells(state.face)])

    def print_events(state: State) -> None:
        for event in state.events:
            if args.csv:
                say_csv([round(state.time, 3), event])
            elif args.events:
                say_json({"time": round(state.time, 3), "event": event})
            else:
                say(f"{state.time:8.2f} s  {event}")

    return print_frame if (args.json or args.csv) and not args.events else print_events
