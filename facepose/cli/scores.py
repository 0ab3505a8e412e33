"""Printing an evaluation."""

from collections.abc import Sequence

from facepose.cli.data import report_skipped
from facepose.cli.printing import note, say, say_json, say_table
from facepose.evaluation.scoring import Evaluation

_MOST_NAMED = 5
_MOST_ROWS = 100  # --json has them all


def print_evaluation(evaluation: Evaluation, as_json: bool) -> int:
    """Return the exit status."""
    status = report_skipped(evaluation.skipped)
    report_overlap(evaluation, "scored")
    if chose := len(evaluation.chose_weights):
        note(f"{chose} of the scored pictures chose the weights, as validation data; expect less.")
    for name, count in evaluation.unknown_classes.items():
        note(f"The model has no class {name}, so its {count} pictures count as wrong.")
    if as_json:
        say_json(evaluation.as_json())
        return status
    say(f"{headline(evaluation)} {evaluation.who}")
    if confusion := evaluation.confusion:
        heading = ["label \\ answer", *next(iter(confusion.values()))]
        _table(heading, [[label, *counts.values()] for label, counts in confusion.items()])
    by_person = sorted(evaluation.by_person.items(), key=lambda row: row[1][0] / row[1][1])
    people = [[name, right, count, f"{right / count:.0%}"] for name, (right, count) in by_person]
    _table(["person", "right", "of", "accuracy"], people)
    wrong = [[answer.example.name, answer.truth, answer.given] for answer in evaluation.wrong]
    _table(["wrong pictures", "label", "answer"], wrong)
    return status


def headline(evaluation: Evaluation) -> str:
    count = len(evaluation.labelled)
    if not any(answer.example.angles for answer in evaluation.answers):
        return f"Accuracy {evaluation.accuracy:.1%} on {count} pictures."
    sentences = [f"Found the face in {evaluation.found:.1%} of {evaluation.count} pictures."]
    if errors := [f"{name} {degrees:.1f}°" for name, degrees in evaluation.errors.items()]:
        sentences.append(f"Mean error: {', '.join(errors)}.")
    if count:
        sentences.append(f"Accuracy {evaluation.accuracy:.1%} on the {count} plain directions.")
    return " ".join(sentences)


def kept_back(trial: Evaluation | None) -> str:
    """The score of a trial run. The model that is saved has learned from every picture."""
    if not trial:
        return "There is no score: too few pictures differ from the others to keep any back."
    baseline = f" Always giving the commonest class: {trial.baseline:.1%}." * bool(trial.labelled)
    return f"Kept back from a trial run: {headline(trial)}{baseline} {trial.who}"


def report_overlap(evaluation: Evaluation, kind: str) -> None:
    if both := evaluation.trained_on:
        named = ", ".join(both[:_MOST_NAMED]) + (", …" if len(both) > _MOST_NAMED else "")
        note(f"{len(both)} of the {kind} pictures are also in the training data: {named}")


def _table(heading: list[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        say()
        say_table([heading, *rows[:_MOST_ROWS]])
    if len(rows) > _MOST_ROWS:
        say(f"… and {len(rows) - _MOST_ROWS} more, which --json lists")
