"""What the commands that read video share: the source, the tracker's options, and the window."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from facepose.cli import options
from facepose.cli.printing import note
from facepose.files import check_output
from facepose.motion.debouncer import HOLD
from facepose.motion.position import FOV
from facepose.motion.rest import Calibration
from facepose.video import Frames, open_frames
from facepose.video.frames import parse_size
from facepose.viz.screen import NoWindowError, Screen

SOURCE_HELP = (
    "a camera's number or device, a video file, a folder of numbered frames, an http or rtsp "
    "address, or - for a video on standard input"
)


def add_source(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", nargs="?", metavar="SOURCE", help=f"{SOURCE_HELP} (default: 0)", default="0")
    add("--no-window", action="store_true", help="show no preview")
    add_source_options(parser)


def add_source_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--rotate",
        type=int,
        choices=(0, 90, 180, 270),
        default=0,
        metavar="90|180|270",
        help="turn each frame clockwise, for a camera that is mounted sideways",
    )
    add(
        "--size",
        type=options.checked_by(parse_size),
        metavar="WxH",
        help="ask the camera for frames of this size",
    )
    add(
        "--fps",
        type=options.number(float, 0.1, 240),
        metavar="N",
        help="the frames a second to ask a camera for, or of a video that stores no times",
    )
    options.add_mirrored(parser)


def add_tracker_options(parser: argparse.ArgumentParser) -> None:
    """An option that is not given is None."""
    options.add_model(parser)
    options.add_anyway(parser)
    options.add_smallest(parser)
    add, number = parser.add_argument, options.number
    hold = f"how long a direction must last to count (default: {HOLD})"
    add("--hold", type=number(float), metavar="SECONDS", help=hold)
    turn = "how far counts as a turn (default: the model's own)"
    add("--turn", type=number(float, 1, 90), metavar="DEGREES", help=turn)
    fov = f"how far across the camera sees (default: {FOV:g})"
    add("--fov", type=number(float, 1, 179), metavar="DEGREES", help=fov)
    add("--calibrate", action="store_true", help="take the first pose as straight")
    add("--calibration", type=Path, metavar="FILE", help="the file that keeps the calibration")


def tracker_settings(args: argparse.Namespace) -> dict[str, Any]:
    """Those that were given, as the keyword arguments of `Tracker`."""
    given = {name: getattr(args, name) for name in ("hold", "turn", "mirrored", "smallest", "fov")}
    given["calibration"] = saved_calibration(args)
    return {name: value for name, value in given.items() if value is not None}


def saved_calibration(args: argparse.Namespace) -> Calibration | None:
    if not args.calibration:
        return None
    if args.calibrate:
        check_output(args.calibration)
    # Read even if it is to be replaced, so that a file of another kind is never written over.
    is_new = args.calibrate and not args.calibration.exists()
    return None if is_new else Calibration.load(args.calibration)


def opener(args: argparse.Namespace, **more: bool) -> Callable[[str], Frames]:
    return partial(open_frames, rotate=args.rotate, size=args.size, fps=args.fps, **more)


@contextmanager
def screen_if_possible(args: argparse.Namespace, frames: Frames) -> Iterator[Screen | None]:
    """With a window, `frames` come in colour and at their own pace."""
    screen = None
    try:
        screen = None if args.no_window else Screen()
    except NoWindowError as error:
        note(f"Going on without a window: {error}.")
    if screen is None:
        yield None
        return
    frames.grey, frames.paced = False, True
    with closing(screen):
        yield screen
