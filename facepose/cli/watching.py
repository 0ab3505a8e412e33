"""What `live`, `teach` and `control` share: the source, and the window."""

import argparse
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

from facepose.cli import options
from facepose.cli.printing import note
from facepose.live.screen import NoWindowError, Screen
from facepose.live.sources import Frames, open_frames


def add_source(parser: argparse.ArgumentParser, window: bool = True) -> None:
    add = parser.add_argument
    add(
        "source",
        nargs="?",
        default="0",
        metavar="SOURCE",
        help="a camera's number or device, a video file, an http or rtsp address, or - for a "
        "video on standard input (default: 0)",
    )
    add(
        "--rotate",
        type=int,
        choices=(0, 90, 180, 270),
        default=0,
        metavar="90|180|270",
        help="turn each frame clockwise, for a camera that is mounted sideways",
    )
    add("--size", type=_size, metavar="WxH", help="ask the camera for frames of this size")
    add(
        "--fps",
        type=options.number(float, 0.1, 240),
        metavar="N",
        help="ask the camera for this many frames a second",
    )
    if window:
        add("--no-window", action="store_true", help="show no preview")
    options.add_mirrored(parser)


def open_source(args: argparse.Namespace, grey: bool = False, paced: bool = False) -> Frames:
    return open_frames(
        args.source, rotate=args.rotate, size=args.size, fps=args.fps, grey=grey, paced=paced
    )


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


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*([1-9]\d{0,4})\s*[xX×*]\s*([1-9]\d{0,4})\s*", text)):
        raise argparse.ArgumentTypeError("must be a width and a height, such as 1280x720")
    return int(sides[1]), int(sides[2])
