"""Draw the hidden units as pictures, as in the book's figure 4.10. A .gif shows them forming."""

import argparse
from pathlib import Path

from facepose.cli import options
from facepose.cli.data import add_data_options, read_data
from facepose.cli.printing import say
from facepose.files import check_output
from facepose.formats.model_file import model_path
from facepose.viz.files import check_picture_name, save_picture
from facepose.viz.weights import animate_weights, draw_weights


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser, "textbook")
    add = parser.add_argument
    add("-o", "--output", type=Path, default=Path("weights.png"), help="(default: weights.png)")
    add("--epochs", type=options.counts, default=(), metavar="N,N", help="draw after these epochs")
    add("--data", metavar="DATA", help="make the units' portraits from these pictures")
    add("--raw", action="store_true", help="draw the weights of every layer, and no portraits")
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    model = options.chosen_model(args)
    check_picture_name(args.output)
    data = read_data(args.data, args, None) if args.data else None
    check_output(args.output, [model_path(args.model), *(data.files if data else ())])
    if args.output.suffix.lower() == ".gif":
        animate_weights(model, args.output, args.epochs, data=data, raw=args.raw)
    else:
        save_picture(draw_weights(model, args.epochs, data=data, raw=args.raw), args.output)
    say(f"Wrote {args.output}")
    return 0
