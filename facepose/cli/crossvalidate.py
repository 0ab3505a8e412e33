"""Train several models, and score each on the people whom it did not see."""

import argparse

from facepose.cli import options
from facepose.cli.printing import note
from facepose.cli.recipe_options import add_training_options, training_arguments
from facepose.cli.scores import print_evaluation
from facepose.training.crossvalidation import crossvalidate


def configure(parser: argparse.ArgumentParser) -> None:
    add_training_options(parser)
    parser.add_argument("--folds", type=options.number(int, 2), default=5, help="(default: 5)")
    options.add_formats(parser, "json")


def run(args: argparse.Namespace) -> int:
    arguments = training_arguments(args, None)
    if not arguments["data"].people:
        note(f"{args.data}: names no persons, so the folds are split by picture")
    elif arguments["data"].persons_are_classes:
        note(f"{args.data}: its persons are the classes, so the folds are split by picture")
    return print_evaluation(crossvalidate(**arguments, folds=args.folds), args.json)
