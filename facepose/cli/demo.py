"""A tour that needs no network and no camera."""

import argparse
from pathlib import Path

from PIL import Image
from skimage.data import astronaut

from facepose.cli.faces import face_words
from facepose.cli.printing import say
from facepose.datasets import drawn_heads
from facepose.evaluation.scoring import evaluate
from facepose.imaging.reading import read_picture
from facepose.inference.loading import load
from facepose.training.running import train
from facepose.viz.files import save_picture
from facepose.viz.overlay import annotated, prediction_sheet, resized
from facepose.viz.weights import draw_weights


def configure(parser: argparse.ArgumentParser) -> None:
    default = Path("facepose-demo")
    parser.add_argument(
        "-o", "--output", type=Path, default=default, metavar="DIR", help=f"(default: {default})"
    )


def run(args: argparse.Namespace) -> int:
    def keep(image: Image.Image, name: str) -> None:
        save_picture(image, args.output / name)
        say(f"   Wrote {args.output / name}")

    say("1. The shipped webcam model looks at a photograph of Eileen Collins (NASA).")
    photo = read_picture(astronaut())
    faces = load().predict(photo)
    say(f"   {'; '.join(map(face_words, faces))}")
    keep(Image.fromarray(annotated(photo, faces)), "astronaut.png")

    data = drawn_heads(people=40, per_person=12)
    say(f"2. A new network of 12 hidden units learns from {len(data)} drawn (synthetic) heads.")
    model = train(data, hidden=12, framing="picture", budget=40_000, progress=True)
    evaluation = evaluate(model, drawn_heads(people=12, per_person=8, seed=1))
    say(f"   Right on {evaluation.accuracy:.0%} of {evaluation.count} others. {evaluation.who}")
    cases = [
        (resized(read_picture(answer.example.picture), 2), answer.given, answer.truth)
        for answer in evaluation.answers[::3]
    ]
    keep(prediction_sheet("Drawn (synthetic) heads, not trained on", cases), "predictions.png")

    say("3. Each hidden unit has one weight for each pixel, so it can be drawn as a picture.")
    keep(draw_weights(model), "weights.png")
    say()
    say("Next, on real faces: facepose live, facepose studio, or facepose train cmu -o model.npz")
    return 0
