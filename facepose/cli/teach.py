"""Learn your own poses. Each class has a 2 s countdown, then 3.5 s in which to hold the pose and
move a little. A video file is shared evenly among the classes in the same way."""

import argparse
from pathlib import Path

from facepose.cli import options
from facepose.cli.printing import note, say
from facepose.cli.watching import add_source, opener, screen_if_possible
from facepose.datasets import Dataset, Example, save_dataset
from facepose.errors import FaceposeError
from facepose.files import check_output
from facepose.pipeline.tracker import Tracker
from facepose.training.lesson import USUAL_CLASSES, Lesson
from facepose.training.teaching import teach
from facepose.video import Frames
from facepose.viz.preview import preview
from facepose.viz.screen import QUIT, Screen


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="MODEL", help="the file to write")
    add(
        "--classes",
        type=options.names,
        default=USUAL_CLASSES,
        metavar="A,B",
        help=f"the poses, in the order asked for (default: {','.join(USUAL_CLASSES)})",
    )
    add("--examples", type=Path, metavar="OUT.zip", help="also save the captured pictures")
    options.add_poses(parser, "they are if the head's angles tell them apart")
    options.add_seed(parser)


def run(args: argparse.Namespace) -> int:
    if len(args.classes) < 2:
        args.usage_error("--classes needs two names or more, with commas between")
    if args.examples and args.examples.resolve() == args.output.resolve():
        args.usage_error("--examples and --output must be different files")
    for output in filter(None, [args.output, args.examples]):
        check_output(output, [args.source])
    with opener(args)(args.source) as frames, screen_if_possible(args, frames) as screen:
        lesson = Lesson(args.classes, frames.duration, args.mirrored, args.poses is not False)
        examples = _capture(frames, lesson, screen, args.mirrored)
    data = Dataset(frames.name, tuple(examples), lesson.classes)
    if args.examples:
        save_dataset(data, args.examples)
    if reasons := lesson.missed():
        raise FaceposeError("; ".join([*reasons, "no model was saved"]))
    model, evaluation = teach(data, poses=args.poses, seed=args.seed)
    model.save(args.output)
    say(f"Saved {args.output}, taught on all {len(data)} frames.")
    way = "where the head points" if model.provenance.borrowed else "how the face looks"
    note(f"It tells the classes apart by {way}. --poses or --no-poses chooses.")
    if evaluation:
        say(
            f"Right on {evaluation.accuracy:.0%} of {evaluation.count} frames that were kept back "
            f"from a trial run; one answer for all would get {evaluation.baseline:.0%}. "
            "They show the person seen in training."
        )
    else:
        say("There is no score: too few frames differ from the others to keep any back.")
    note(f"Try it: facepose live -m {args.output}")
    return 0


def _capture(
    frames: Frames, lesson: Lesson, screen: Screen | None, mirrored: bool
) -> list[Example]:
    tracker, examples, spoken = Tracker(mirrored=mirrored), [], ""
    for pixels, time in frames:
        if not (cue := lesson.cue(time)):
            break
        face = tracker.update(pixels, time).face
        if example := lesson.capture(pixels, face.box if face else None, time):
            examples.append(example)
        if cue.words != spoken:
            note(spoken := cue.words)
        hint = "Q: give up" if face else "No face in view"
        if screen and screen.show(preview(pixels, face, cue.words, hint, mirrored)) == QUIT:
            raise KeyboardInterrupt
    return examples
