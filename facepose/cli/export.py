"""Save a model as ONNX, or as a network for the course's facetrain."""

import argparse
from pathlib import Path

from facepose.cli import options
from facepose.cli.printing import note, say
from facepose.files import check_output
from facepose.formats.model_file import model_path
from facepose.inference.exporting import export


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.onnx|OUT.net")
    whole = "take a photo of any size, and find and read every face (ONNX only)"
    parser.add_argument("--whole", action="store_true", help=whole)


def run(args: argparse.Namespace) -> int:
    model = options.chosen_model(args)
    check_output(args.output, [model_path(args.model)])
    export(model, args.output, whole=args.whole)
    say(f"Wrote {args.output}")
    if args.whole:
        note(f"Its scores are for these classes, in order: {', '.join(model.classes)}")
    if args.output.suffix.lower() == ".net":
        note(f"It stores no class names. Open it with --classes {','.join(model.classes)}")
    return 0
