"""Press keys, move the pointer or steer opentrack with your head."""

import argparse
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from facepose.cli.live import add_tracker_options, model_for_source, saved_calibration
from facepose.cli.printing import note, reader_has_left, say_json
from facepose.cli.stopping import stop_requests
from facepose.cli.watching import add_source, open_source
from facepose.control import status
from facepose.control.actions import Action, Pause, Resume
from facepose.control.bindings import checked
from facepose.control.computer import Computer
from facepose.control.controller import DRY_SCREEN
from facepose.control.opentrack import ADDRESS, host_and_port
from facepose.control.settings import (
    PRESETS,
    Settings,
    preset_keys,
    read_settings,
    save_calibration,
    write_settings,
)
from facepose.control.steering import Steering
from facepose.errors import FaceposeError
from facepose.inference.model import Model
from facepose.live.calibration import Calibration
from facepose.results import Pose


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
    add("--dry-run", action="store_true", help="print each action as JSON, and do nothing")
    add_tracker_options(parser)


def run(args: argparse.Namespace) -> int:
    model = model_for_source(args)
    settings = _settings(args, model)
    with ExitStack() as stack:
        computer = None if args.dry_run else Computer(settings, stack, not args.no_window)
        steering = Steering(
            model, settings, computer.screen if computer else DRY_SCREEN, args.mirrored
        )
        controller = steering.controller
        if args.settings and not args.settings.exists():
            write_settings(settings, args.settings)
            note(f"Wrote {args.settings}.")
        frames = stack.enter_context(open_source(args, grey=True, paced=not args.dry_run))
        stop = stack.enter_context(stop_requests())
        if computer:
            computer.watch(controller, args.mirrored)
        for line in status.summary(controller):
            note(line)
        rest, time = settings.calibration, 0.0
        try:
            for pixels, time in frames:
                state, actions = steering.update(pixels, time)
                commands = computer.commands() if computer else []
                if "quit" in commands or stop.is_set() or reader_has_left():
                    break
                for command in commands:
                    actions += controller.command(command)
                _act(actions, time, computer)
                if computer:
                    computer.show(pixels, state)
                if controller.user.rest not in (rest, None):
                    rest = controller.user.rest
                    _keep(rest, args)
        finally:
            _act(controller.let_go(), time, computer)
    return 0


def _settings(args: argparse.Namespace, model: Model) -> Settings:
    """The file's settings, and over them the command line's. A file that is not there gets both."""
    has_file = args.settings and args.settings.exists()
    saved = read_settings(args.settings, model.classes) if has_file else Settings()
    presets = args.preset or ([] if has_file or args.key or args.opentrack else ["pages"])
    keys = saved.keys.copy()
    for name in presets:
        keys |= preset_keys(name, model.classes)
    calibration = saved_calibration(args)
    rest = calibration.pose if calibration else saved.calibration
    settings = replace(
        saved,
        keys=keys | checked(args.key, model.classes),
        head_hold=saved.head_hold if args.hold is None else args.hold,
        head_turn=args.turn or saved.head_turn,
        pointer_on=saved.pointer_on or "pointer" in presets,
        opentrack_on=saved.opentrack_on or bool(args.opentrack),
        opentrack_address=args.opentrack or saved.opentrack_address,
        calibration=None if args.calibrate else rest,
    )
    if not (settings.keys or settings.pointer_on or settings.opentrack_on):
        raise FaceposeError(f"{args.settings}: asks for nothing; add a line under [keys]")
    return settings


def _act(actions: list[Action], time: float, computer: Computer | None) -> None:
    if computer:
        computer.do(actions)
    for action in actions:
        if not computer:
            say_json({"time": round(time, 3), **action.as_json()})
        elif isinstance(action, Pause | Resume):
            note("Paused." if isinstance(action, Pause) else "Resumed.")


def _keep(rest: Pose, args: argparse.Namespace) -> None:
    """A file that cannot be written is no reason to take away someone's keyboard."""
    note(f"Straight is now yaw {round(rest.yaw):+}°, pitch {round(rest.pitch):+}°.")
    try:
        if args.settings:
            save_calibration(rest, args.settings)
        if args.calibration:
            Calibration.of(rest).save(args.calibration)
    except FaceposeError as error:
        note(f"It was not saved: {error}")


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
