"""Train a model on labelled pictures. Ctrl-C stops early and keeps the weights so far."""

import argparse
from pathlib import Path

from facepose.cli import INTERRUPTED, options
from facepose.cli.data import read_data, report_skipped
from facepose.cli.printing import note, say
from facepose.cli.recipe_options import add_training_options, training_arguments
from facepose.cli.scores import headline, kept_back, report_overlap
from facepose.cli.stopping import stop_requests
from facepose.evaluation.scoring import Evaluation, evaluate
from facepose.files import check_output, unused_name
from facepose.formats.model_file import model_path
from facepose.inference.model import Model
from facepose.training.fitting import Progress
from facepose.training.running import train
from facepose.viz.curves import check_curve_name, save_curve, sparkline


def configure(parser: argparse.ArgumentParser) -> None:
    add_training_options(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="MODEL", help="the .npz to write")
    add(
        "--watch",
        action="append",
        default=[],
        metavar="DATA",
        help="score this after each epoch, without choosing weights on it; may be repeated",
    )
    add("--no-trial", dest="trial", action="store_false", help="save the time that the score takes")
    add("--curve", type=Path, metavar="OUT.png|OUT.csv", help="also save the learning curve")
    add(
        "--snapshots",
        type=options.counts,
        metavar="N,N",
        help="the epochs whose weights to keep for drawing (default: 1, 2, 3, 5, 10, 20, …)",
    )


def run(args: argparse.Namespace) -> int:
    if args.output.suffix.lower() in (".net", ".onnx"):
        args.usage_error("a model is an .npz file; facepose export makes .net and .onnx from one")
    if args.curve and args.curve.resolve() == args.output.resolve():
        args.usage_error("--curve and --output must be different files")
    arguments = training_arguments(args, "train")
    held, watched = arguments["validate"], [read_data(name, args, "test") for name in args.watch]
    inputs = [file for data in (arguments["data"], *held, *watched) for file in data.files]
    inputs.append(model_path(args.start or "webcam"))
    check_output(args.output, inputs)
    if args.curve:
        check_curve_name(args.curve)
        check_output(args.curve, [*inputs, args.data, *args.validate, *args.watch])
    epochs: list[Progress] = []
    trials: list[Evaluation | None] = []
    with stop_requests(polite=lambda: bool(epochs)) as stop:
        model = train(
            **arguments,
            also_score=watched,
            snapshots=args.snapshots,
            watch=epochs.append,
            stop=stop,
            tried=trials.append if args.trial else None,
        )
    output = unused_name(args.output, {}) if stop.is_set() else args.output
    model.save(output)
    if args.curve:
        save_curve(model, args.curve)
    status = report_skipped(model.left_out)
    _print_curve(model)
    if stop.is_set():
        say(f"Stopped after epoch {len(model.history)}. Saved the weights so far as {output}")
        return INTERRUPTED
    if held:
        evaluation = evaluate(model.anyway(), *held)
        report_overlap(evaluation, "validation")
        note(f"The validation data, which chose the weights: {headline(evaluation)}")
    for data in watched:
        evaluation = evaluate(model.anyway(), data)
        report_overlap(evaluation, "watched")
        note(f"{data.name}: {headline(evaluation)} {evaluation.who}")
    for trial in trials:
        note(kept_back(trial))
    say(f"Saved {output}")
    return status


def _print_curve(model: Model) -> None:
    errors = [epoch.error for epoch in model.history]
    note(f"Error {errors[0]:.3f} {sparkline(errors)} {errors[-1]:.3f} in {len(errors)} epochs")
