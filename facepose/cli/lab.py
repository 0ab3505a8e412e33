"""Run one of the chapter's experiments. With no name, list them."""

import argparse
import inspect
import textwrap
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

from facepose.cli import options
from facepose.cli.printing import note, say, say_json
from facepose.files import check_output, replacing
from facepose.lab import EXPERIMENTS, experiment


def configure(parser: argparse.ArgumentParser) -> None:
    _add_common(parser)
    experiments = parser.add_subparsers(dest="name", metavar="EXPERIMENT")
    for name in EXPERIMENTS:
        module = experiment(name)
        own = experiments.add_parser(name, help=_title(module), description=module.__doc__)
        _add_common(own)
        for setting in list(inspect.signature(module.run).parameters.values())[1:]:
            kind, (words, least, most) = get_args(setting.annotation)
            own.add_argument(
                f"--{setting.name.replace('_', '-')}",
                type=str if least is None else options.number(kind, least, most),
                default=setting.default,
                help=words if setting.default is None else f"{words} (default: {setting.default})",
            )
    parser.set_defaults(output=Path(), json=False, seed=0)


def _add_common(parser: argparse.ArgumentParser) -> None:
    """Without defaults, so that they may stand before the experiment's name or after it."""
    unset: Any = argparse.SUPPRESS
    add = parser.add_argument
    add("-o", "--output", type=Path, default=unset, metavar="DIR", help="where the figure goes")
    add("--json", action="store_true", default=unset, help="print the measurements as JSON")
    add("--seed", type=options.number(int, 0, 2**32), default=unset, help="(default: 0)")


def run(args: argparse.Namespace) -> int:
    if not args.name:
        for name in EXPERIMENTS:
            title = _title(experiment(name))
            say_json({"name": name, "title": title}) if args.json else say(f"{name:<16} {title}")
        return 0
    module, path = experiment(args.name), args.output / f"{args.name}.png"
    check_output(path)
    settings = {name: getattr(args, name) for name in inspect.signature(module.run).parameters}
    figure, measured = module.run(**settings)
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=110)
    if args.json:
        say_json(measured)
    else:
        title, lesson = str(module.__doc__).split("\n\n", 1)
        for line in [title, "", *_lines(measured), "", *textwrap.wrap(lesson, 88)]:
            say(line)
    note(f"Wrote {path}")
    return 0


def _title(module: ModuleType) -> str:
    return str(module.__doc__).partition("\n")[0]


def _lines(measured: dict[str, Any], indent: str = "") -> list[str]:
    lines = []
    for name, value in measured.items():
        label = f"{indent}{name.replace('_', ' ')}:"
        if isinstance(value, dict):
            lines += [label, *_lines(value, indent + "  ")]
        else:
            lines.append(f"{label} {value:.3g}" if isinstance(value, float) else f"{label} {value}")
    return lines
