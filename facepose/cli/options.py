"""Options that several commands share."""

import argparse
import glob
import math
import os
from collections.abc import Callable
from typing import TypeVar

from facepose.errors import FaceposeError
from facepose.formats.model_file import SHIPPED
from facepose.imaging.folders import natural_order
from facepose.inference.framing import LEAST_SMALLEST
from facepose.inference.loading import load
from facepose.inference.model import Model

Number = TypeVar("Number", int, float)
Value = TypeVar("Value")


def number(kind: type[Number], least: float = 0, most: float = math.inf) -> Callable[[str], Number]:
    def parse(text: str) -> Number:
        try:
            value = kind(text.replace(",", ".") if text.startswith("0,") else text)
            if least <= value <= most and math.isfinite(value):
                return value
        except (ValueError, OverflowError):
            pass
        span = f"of {least:g} or more" if most == math.inf else f"from {least:g} to {most:g}"
        raise argparse.ArgumentTypeError(f"must be a {'whole ' * (kind is int)}number {span}")

    return parse


def checked_by(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """With the library's refusal as a mistake in the command."""

    def check(text: str) -> Value:
        try:
            return parse(text)
        except FaceposeError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return check


def counts(text: str) -> tuple[int, ...]:
    """`30,10` as (30, 10)."""
    return tuple(map(number(int, 1), text.split(",")))


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def expanded(given: str) -> list[str]:
    """The files that a pattern such as `*.jpg` matches, since Windows leaves that to programs."""
    matches = [] if os.path.lexists(given) else glob.glob(given)  # noqa: PTH207
    return sorted(matches, key=natural_order) or [given]


def add_model(parser: argparse.ArgumentParser, default: str = "webcam") -> None:
    parser.add_argument(
        "-m", "--model", default=default, help=f"a file, {', '.join(SHIPPED)} (default: {default})"
    )
    parser.add_argument(
        "--classes", type=names, metavar="A,B", help="the names of a .net file's outputs, in order"
    )


def add_anyway(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--anyway",
        action="store_true",
        help="make a model of the whole CMU pictures answer on other kinds of picture",
    )


def chosen_model(args: argparse.Namespace) -> Model:
    model = load(args.model, classes=args.classes)
    return model.anyway() if getattr(args, "anyway", False) else model


def add_smallest(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--smallest",
        type=number(float, LEAST_SMALLEST),
        metavar="PIXELS",
        help="the height of the smallest face to look for (default: 48, or a 25th of the shorter "
        "side if that is more; in small pictures, a tenth of it)",
    )


def add_mirrored(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mirrored", action="store_true", help="the source is a mirror image, as many selfies are"
    )


def add_formats(parser: argparse.ArgumentParser, *formats: str) -> None:
    group = parser.add_mutually_exclusive_group()
    for name in formats:
        group.add_argument(f"--{name}", action="store_true", help=f"print {name.upper()} lines")


def add_poses(parser: argparse.ArgumentParser, otherwise: str) -> None:
    words = f"say whether the classes are head poses (default: {otherwise})"
    parser.add_argument("--poses", action=argparse.BooleanOptionalAction, help=words)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=number(int, 0, 2**32), default=0, help="one seed gives one result"
    )
