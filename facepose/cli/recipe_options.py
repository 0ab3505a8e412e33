"""The options that `train` and `crossvalidate` share."""

import argparse
from typing import Any

from facepose import nn
from facepose.cli import options
from facepose.cli.data import DATA_HELP, add_data_options, read_data, report_understood
from facepose.cli.printing import note
from facepose.errors import FaceposeError
from facepose.inference.loading import load
from facepose.training.planning import Plan
from facepose.training.recipes import ERRORS, OPTIMISERS, RECIPES, named_recipe


def _batch(text: str) -> int | None:
    return None if text.lower() in ("all", "whole") else options.number(int, 1)(text)


_CHANGES: dict[str, dict[str, Any]] = {
    "framing": {"choices": ("face", "picture"), "help": "learn from the found face, or all of it"},
    "hidden": {"type": options.counts, "metavar": "N[,N]", "help": "units in each hidden layer"},
    "activation": {"choices": nn.Activation.known, "help": "what the hidden units compute"},
    "epochs": {"type": options.number(int, 1), "help": "passes over the examples"},
    "batch": {"type": _batch, "metavar": "N|all", "help": "examples for each update"},
    "rate": {"type": options.number(float), "help": "the learning rate"},
    "momentum": {"type": options.number(float), "help": "the share of the last update to keep"},
    "error": {"choices": ERRORS, "help": "the error function"},
    "optimiser": {"choices": OPTIMISERS, "help": "how the error is lowered"},
    "decay": {"type": options.number(float), "help": "the penalty on large weights"},
    "slopes": {"type": options.number(float), "help": "the weight of tangent propagation"},
    "smoothness": {"type": options.number(float), "help": "the penalty on rough weight pictures"},
    "tied": {"action": "store_true", "help": "make left and right mirror images"},
    "facetrain": {"action": "store_true", "help": "scale inputs as facetrain does, for export"},
}


def add_training_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help=DATA_HELP)
    add("--recipe", choices=RECIPES, help="train this network, on DATA alone")
    add("--from", dest="start", metavar="MODEL", help="start from this model, such as webcam")
    options.add_poses(parser, "they are if their names are directions")
    add(
        "--validate",
        action="append",
        default=[],
        metavar="DATA",
        help="keep the weights that score best on this; may be repeated",
    )
    add_data_options(parser)
    options.add_seed(parser)
    changes = parser.add_argument_group("changes to the recipe")
    for name, settings in _CHANGES.items():
        changes.add_argument(f"--{name}", default=argparse.SUPPRESS, **settings)


def training_arguments(args: argparse.Namespace, part: str | None) -> dict[str, Any]:
    """The keyword arguments of the library's `train` and `crossvalidate`."""
    changes = {name: value for name, value in vars(args).items() if name in _CHANGES}
    try:
        named_recipe(args.recipe or "standard").changed(**changes)
    except FaceposeError as error:
        args.usage_error(str(error))
    start, data = args.start and load(args.start), read_data(args.data, args, part)
    args.target = args.target or data.target  # The other data sets are read in the same way.

    def announce(plan: Plan) -> None:
        report_understood(data)
        for line in plan.words(data):
            note(line)

    return {
        "start": start,
        "data": data,
        "validate": [read_data(name, args, "validation") for name in args.validate],
        "recipe": args.recipe,
        "poses": args.poses,
        "seed": args.seed,
        "planned": announce,
        "progress": True,
        **changes,
    }
