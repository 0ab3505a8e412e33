"""Printing an evaluation."""

from facepose.cli.data import report_skipped
from facepose.cli.printing import note, say, say_json, say_table
from facepose.evaluation.scoring import Evaluation

_MOST_NAMED = 10


def print_evaluation(evaluation: Evaluation, as_json: bool) -> int:
    """Return the exit status."""
    status = report_skipped(evaluation.skipped)
    report_overlap(evaluation, "scored")
    if as_json:
        say_json(evaluation.as_json())
        return status
    say(f"Accuracy {evaluation.accuracy:.1%} on {evaluation.count} pictures. {evaluation.who}")
    say()
    confusion = evaluation.confusion
    heading = ["label \\ answer", *next(iter(confusion.values()))]
    say_table([heading, *([label, *counts.values()] for label, counts in confusion.items())])
    return status


def report_overlap(evaluation: Evaluation, kind: str) -> None:
    if both := evaluation.trained_on:
        named = ", ".join(both[:_MOST_NAMED]) + (", …" if len(both) > _MOST_NAMED else "")
        note(f"{len(both)} of the {kind} pictures are also in the training data: {named}")
