"""What `live` and `teach` share: the source, and the window."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from facepose.cli import options
from facepose.cli.printing import note
from facepose.live.screen import NoWindowError, Screen


def add_source(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        default="0",
        metavar="CAMERA|VIDEO",
        help="a camera's number or a video file (default: 0)",
    )
    parser.add_argument("--no-window", action="store_true", help="show no preview")
    options.add_mirrored(parser)


@contextmanager
def screen_if_possible(args: argparse.Namespace) -> Iterator[Screen | None]:
    screen = None
    try:
        screen = None if args.no_window else Screen()
    except NoWindowError as error:
        note(f"Going on without a window: {error}.")
    try:
        yield screen
    finally:
        if screen:
            screen.close()
