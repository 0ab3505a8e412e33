"""Draw a picture, the network's input, the evidence by pixel, the hidden units and the outputs."""

import argparse
from pathlib import Path

from facepose.cli import options
from facepose.cli.faces import face_words
from facepose.cli.printing import note, say
from facepose.files import check_output
from facepose.formats.model_file import model_path
from facepose.viz.explanation import NoFaceError, explain
from facepose.viz.files import save_picture


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("picture", metavar="PICTURE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png")
    options.add_model(parser)
    options.add_anyway(parser)
    options.add_mirrored(parser)


def run(args: argparse.Namespace) -> int:
    model = options.chosen_model(args)
    check_output(args.output, [args.picture, model_path(args.model)])
    try:
        explanation = explain(model, args.picture, mirrored=args.mirrored)
    except NoFaceError as error:
        say(f"{args.picture}: {error}")
        return 0
    save_picture(explanation.draw(), args.output)
    say(f"{args.picture}: {face_words(explanation.face)}")
    note(f"Wrote {args.output}")
    return 0
