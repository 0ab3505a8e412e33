"""Score a model on labelled pictures. A picture in which no face is found counts as wrong."""

import argparse
from pathlib import Path

from facepose.cli import options
from facepose.cli.data import DATA_HELP, add_data_options, read_data
from facepose.cli.printing import note
from facepose.cli.scores import print_evaluation
from facepose.evaluation.scoring import evaluate, target_for
from facepose.files import check_output
from facepose.formats.model_file import model_path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help=DATA_HELP)
    options.add_model(parser)
    options.add_anyway(parser)
    options.add_formats(parser, "json")
    add_data_options(parser, target=None)
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write a web page")


def run(args: argparse.Namespace) -> int:
    model = options.chosen_model(args)
    args.target = args.target or target_for(model)
    datasets = [
        read_data(name, args, "test") for given in args.data for name in options.expanded(given)
    ]
    if args.report:
        check_output(args.report, [model_path(args.model), *(f for d in datasets for f in d.files)])
    evaluation = evaluate(model, *datasets, progress=True)
    if args.report:
        from facepose.viz.report import write_report

        write_report(evaluation, model, args.report)
        note(f"Wrote {args.report}")
    return print_evaluation(evaluation, args.json)
