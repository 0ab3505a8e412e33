"""Press keys, move the pointer or steer opentrack with your head. With no options, it
opens the set-up window, or carries on with what was chosen there."""

import argparse
import os
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from facepose.cli.printing import note, reader_has_left, say_json
from facepose.cli.stopping import stop_requests
from facepose.cli.watching import add_source, add_tracker_options, saved_calibration
from facepose.control.bindings import checked
from facepose.control.computer import Computer, open_display
from facepose.control.opentrack import ADDRESS, host_and_port
from facepose.control.session import Session, model_of
from facepose.control.settings import (
    PRESETS,
    Settings,
    for_classes,
    preset_keys,
    read_settings,
    save_calibration,
    write_settings,
)
from facepose.errors import FaceposeError
from facepose.formats.model_file import SHIPPED
from facepose.inference.model import Model
from facepose.motion.rest import Calibration
from facepose.results import Pose
from facepose.video import is_stream


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add = parser.add_argument
    add(
        "--preset",
        action="append",
        default=[],
        choices=PRESETS,
        help="a ready-made set (default: pages, if nothing else is asked for)",
    )
    add(
        "--key",
        action="append",
        default=[],
        type=_event_and_key,
        metavar="EVENT=KEY",
        help="such as nod=enter, tilt_left=ctrl+tab, down=repeat:down or up=hold:w",
    )
    add(
        "--opentrack",
        nargs="?",
        const=ADDRESS,
        type=_address,
        metavar="HOST:PORT",
        help=f"send the head's pose to opentrack (default: {ADDRESS})",
    )
    add(
        "--settings",
        type=Path,
        metavar="FILE.toml",
        help="use the settings in this file, which is written if it is not there",
    )
    add("--saved", action="store_true", help="do as with no options, but from a given SOURCE")
    add("--setup", action="store_true", help="the same, and open the set-up window in any case")
    add("--dry-run", action="store_true", help="print each action as JSON, and do nothing")
    add_tracker_options(parser)
    parser.set_defaults(source=None, model=None, rotate=None)  # The file's settings come first.


def run(args: argparse.Namespace) -> int:
    if with_setup := args.is_bare or args.saved or args.setup:
        from platformdirs import user_config_path

        if args.dry_run:
            args.usage_error("--dry-run has no windows; the set-up window has a trial of its own")
        args.settings = args.settings or user_config_path("facepose", False) / "control.toml"
    has_file = args.settings and args.settings.exists()
    saved = read_settings(args.settings) if has_file else Settings()
    model, settings = _chosen(args, for_file=args.settings if has_file else None, saved=saved)
    with ExitStack() as stack:
        computer = None if args.dry_run else stack.enter_context(closing(Computer()))
        if computer and with_setup:
            from facepose.control.setup.app import App

            display = stack.enter_context(closing(open_display()))
            session: Session = (app := App(model, settings, computer, display, args.settings))
            app.start() if has_file and not args.setup else app.open_setup()
        else:
            if not (settings.keys or settings.pointer_on or settings.opentrack_on):
                raise FaceposeError(f"{args.settings}: asks for nothing; add a line under [keys]")
            # A resting pose belongs to one view of the camera.
            same_view = not has_file or _view(saved) == _view(settings)
            keep = partial(_keep, args.settings if same_view else None, args.calibration)
            session = _plain_session(model, settings, computer, keep, not args.no_window, stack)
            if args.settings and not has_file:
                write_settings(settings, args.settings)
                note(f"Wrote {args.settings}.")
        stop = stack.enter_context(stop_requests())
        for time, action in session.actions(lambda: stop.is_set() or reader_has_left()):
            if args.dry_run:
                say_json({"time": round(time, 3), **action.as_json()})
    return 0


def _plain_session(
    model: Model,
    settings: Settings,
    computer: Computer | None,
    keep: partial[None],
    with_window: bool,
    stack: ExitStack,
) -> Session:
    display = None
    if computer:
        computer.connect(settings)
    try:
        if computer and (with_window or settings.pointer_on):
            display = stack.enter_context(closing(open_display()))
    except FaceposeError as error:
        if settings.pointer_on:  # It needs the screen's size, and the sign of a coming click.
            raise
        note(f"Going on without a window: {error}.")
    session = Session(model, settings, computer, display, keep)
    if display:
        session.panels = display.panels(session.steering.controller, with_window)
    return session


def _chosen(
    args: argparse.Namespace, for_file: Path | None, saved: Settings
) -> tuple[Model, Settings]:
    """The file's settings, and over them the command line's."""
    source, name = args.source, args.model
    given: dict[str, Any] = {
        "source_name": source if not source or is_stream(source) else os.path.abspath(source),  # noqa: PTH100
        "source_mirrored": args.mirrored or None,
        "source_size": args.size and "{}x{}".format(*args.size),
        **{f"source_{option}": getattr(args, option) for option in ("rotate", "fps", "fov")},
        "model_name": name if not name or name in SHIPPED else os.path.abspath(name),  # noqa: PTH100
        "model_classes": args.classes and ",".join(args.classes),
        "model_anyway": args.anyway or None,
        **{f"head_{option}": getattr(args, option) for option in ("hold", "turn", "smallest")},
        "pointer_on": "pointer" in args.preset or None,
        "opentrack_on": bool(args.opentrack) or None,
        "opentrack_address": args.opentrack,
        "calibration": (calibration := saved_calibration(args)) and calibration.pose,
    }
    settings = replace(saved, **{key: value for key, value in given.items() if value is not None})
    model = model_of(settings)
    keys = dict(for_classes(saved, model.classes, for_file).keys) if for_file else {}
    for preset in args.preset or ([] if for_file or args.key or args.opentrack else ["pages"]):
        keys |= preset_keys(preset, model.classes)
    keys |= checked(args.key, (*model.classes, *saved.switches))
    return model, replace(
        settings, keys=keys, calibration=None if args.calibrate else settings.calibration
    )


def _view(settings: Settings) -> tuple[bool, int]:
    return settings.source_mirrored, settings.source_rotate


def _keep(settings: Path | None, calibration: Path | None, rest: Pose) -> None:
    if settings:
        save_calibration(rest, settings)
    if calibration:
        Calibration.of(rest).save(calibration)


def _event_and_key(text: str) -> tuple[str, str]:
    event, equals, key = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"'{text}' must be EVENT=KEY, such as left=page_up")
    return event, key


def _address(text: str) -> str:
    try:
        host_and_port(text)
    except FaceposeError as error:
        raise argparse.ArgumentTypeError(f"{error}; a SOURCE goes before --opentrack") from None
    return text
