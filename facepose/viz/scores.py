"""An evaluation as a picture, and the parts that the report shares with it."""

import io
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from facepose.evaluation.answers import Answer
from facepose.evaluation.scoring import Evaluation
from facepose.results import Pose
from facepose.viz.examples import degrees, short_name, thumbnail
from facepose.viz.layout import ACCENT, FAINT, INK, WARNING, column, grid, headed, page, row, text
from facepose.viz.lettering import font

_SIDE = 160


class Case(NamedTuple):
    """A picture that was answered badly, with its caption's three lines."""

    picture: Image.Image
    given: str
    truth: str
    name: str


def draw_evaluation(evaluation: Evaluation) -> Image.Image:
    """The angles' plots or else the confusion matrix, and the pictures that were answered worst."""
    if plots := [plot.reduce(2) for _, plot in angle_plots(evaluation)]:
        parts, worst = [row(plots, 8)], largest_errors(evaluation, 6)
    else:
        parts = [_confusion(evaluation.confusion)] if evaluation.labelled else []
        worst = worst_mistakes(evaluation, 6)
    if worst:
        parts.append(headed("The worst", grid([*map(_captioned, worst)], 6, 10)))
    title = headline(evaluation)
    return page(title[0].upper() + title[1:], parts, evaluation.who, *cautions_on(evaluation))


def headline(evaluation: Evaluation) -> str:
    found = f"found the face in {evaluation.found:.1%} of {evaluation.count:,} pictures"
    if errors := [f"{name} {mean:.1f}°" for name, mean in evaluation.errors.items()]:
        return f"mean error {', '.join(errors)}"
    count = len(evaluation.labelled)
    return f"{evaluation.accuracy:.1%} right of {count:,} pictures" if count else found


def cautions_on(evaluation: Evaluation) -> list[str]:
    """What a reader must know before believing the score."""
    lines = [
        f"The model has no class {name}, so its {count:,} pictures count as wrong."
        for name, count in evaluation.unknown_classes.items()
    ]
    if missed := sum(answer.face is None for answer in evaluation.answers):
        lines.append(f"No face was found in {missed:,} of the {evaluation.count:,} pictures.")
    if trained := len(evaluation.trained_on):
        lines.append(f"{trained:,} of the pictures are also in the training data.")
    if chose := len(evaluation.chose_weights):
        lines.append(f"{chose:,} of the pictures chose the weights, as validation data.")
    return lines


def worst_mistakes(evaluation: Evaluation, most: int) -> list[Case]:
    """The wrong answers that the model was surest of."""
    wrong = sorted(evaluation.wrong, key=lambda a: -a.face.confidence if a.face else 0)
    return [
        _case(a, a.given + (f" ({a.face.confidence:.0%})" if a.face else ""), f"not {a.truth}")
        for a in wrong[:most]
    ]


def largest_errors(evaluation: Evaluation, most: int) -> list[Case]:
    posed = [answer for answer in evaluation.answers if answer.angles]
    cases = []
    for answer in sorted(posed, key=lambda answer: -max(answer.errors.values()))[:most]:
        name = max(answer.angles, key=answer.errors.__getitem__)
        true, given = answer.angles[name]
        cases.append(_case(answer, f"{name} {degrees([given])}", f"not {degrees([true])}"))
    return cases


def angle_plots(evaluation: Evaluation) -> Iterator[tuple[str, Image.Image]]:
    """Predicted against true, for each labelled angle, at twice the size to show them at."""
    for name in Pose._fields:
        if pairs := [a.angles[name] for a in evaluation.answers if name in a.angles]:
            yield name, _plot(name, np.array(pairs))


def _plot(name: str, pairs: np.ndarray) -> Image.Image:
    from matplotlib.figure import Figure

    reach = 1.08 * max(np.abs(pairs).max(), 20)
    figure = Figure(figsize=(3.4, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.axline((0, 0), slope=1, color="0.6", linewidth=1)
    faint = min(max(12 / len(pairs) ** 0.5, 0.1), 0.8)
    axes.scatter(pairs[:, 0], pairs[:, 1], 9, "#009688", alpha=faint, linewidths=0, zorder=2)
    axes.set(xlabel=f"true {name} (°)", ylabel=f"predicted {name} (°)", aspect=1)
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", dpi=200)
    return Image.open(drawn).convert("RGB")


def _case(answer: Answer, given: str, truth: str) -> Case:
    return Case(thumbnail(answer.example, _SIDE), given, truth, short_name(answer.example))


def _captioned(case: Case) -> Image.Image:
    lines = (case.given, 15, WARNING), (case.truth, 15, INK), (case.name, 12, FAINT)
    return column([case.picture, *(text(*line, width=_SIDE) for line in lines)], 2)


def _confusion(confusion: dict[str, dict[str, int]]) -> Image.Image:
    answers = list(next(iter(confusion.values())))
    side = min(max(760 // len(answers), 2), 64)
    size = min(side // 2, 16)
    cells = Image.new("RGB", (side * len(answers), side * len(confusion)), "white")
    draw = ImageDraw.Draw(cells, "RGBA")
    for y, (truth, counts) in enumerate(confusion.items()):
        total = sum(counts.values())
        for x, (given, count) in enumerate(counts.items()):
            tint = ACCENT if given == truth else WARNING
            corners = x * side, y * side, (x + 1) * side - 2, (y + 1) * side - 2
            draw.rectangle(corners, (*tint, 8 + round(160 * (count / total) ** 0.5)))
            if count and size > 7:
                draw.text(((x + 0.5) * side, (y + 0.5) * side), str(count), INK, font(size), "mm")
    if size > 7:
        labels, given_names = (_names([*names], side, size) for names in (confusion, answers))
        cells = row([labels, column([cells, given_names.rotate(90, expand=True)], 6)], 8)
    return headed("Confusion matrix", cells, "A row for each label, a column for each answer.")


def _names(names: list[str], side: int, size: int) -> Image.Image:
    """One to each `side` pixels of height."""
    lines = [text(name, size, width=200) for name in names]
    strip = Image.new("RGB", (max(line.width for line in lines), side * len(lines)), "white")
    for place, line in enumerate(lines):
        strip.paste(line, (strip.width - line.width, place * side + (side - line.height) // 2))
    return strip
