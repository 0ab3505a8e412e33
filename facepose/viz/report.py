"""An evaluation as one self-contained HTML page."""

import re
from html import escape
from importlib.resources import files

import numpy as np
from PIL import Image

from facepose.evaluation.scoring import Evaluation
from facepose.files import PathLike, replacing
from facepose.inference.model import Model
from facepose.viz.examples import short_name
from facepose.viz.files import data_url
from facepose.viz.scores import (
    Case,
    angle_plots,
    cautions_on,
    headline,
    largest_errors,
    worst_mistakes,
)
from facepose.viz.weights import draw_weights

_WORST = 24
# The folders of each absolute path in a sentence. Reports are shared, and paths name their owner.
_FOLDERS = re.compile(r"(?<![^ (])([A-Za-z]:)?[\\/](?:(?! or | \().)*[\\/]")
_BANDS = (0.0, 0.5, 0.7, 0.9, 0.97)


def write_report(evaluation: Evaluation, model: Model, path: PathLike) -> None:
    """The page holds small copies of the pictures that were answered worst, and no paths."""
    sections = {
        "Angles": _angles(evaluation),
        "Largest errors of angle": _gallery(largest_errors(evaluation, _WORST)),
        "Confusion matrix": _confusion(evaluation),
        "By class": _shares("Class", evaluation.tally(lambda answer: answer.truth)),
        "Can its confidence be trusted?": _confidence(evaluation, model),
        "By person": _shares("Person", evaluation.by_person),
        "Worst mistakes": _gallery(worst_mistakes(evaluation, _WORST)),
        "Hidden units": _scrolling(_image(draw_weights(model), "The hidden units as pictures")),
        "Also in the training data": _list(
            [short_name(a.example) for a in evaluation.answers if a.trained_on]
        ),
        "Chose the weights, as validation data": _list(
            [short_name(a.example) for a in evaluation.answers if a.chose_weights]
        ),
        "Not scored": _list(
            [
                f"{_FOLDERS.sub('', s.name)}: {_FOLDERS.sub('', s.reason)}"
                for s in evaluation.skipped
            ]
        ),
    }
    cautions = "".join(f'<p class="caution">{escape(line)}</p>' for line in cautions_on(evaluation))
    body = "".join(
        f"<section><h2>{title}</h2>{content}</section>"
        for title, content in sections.items()
        if content
    )
    page = f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{escape(model.name)}: facepose report</title>
<style>{files(__package__).joinpath("report.css").read_text("utf-8")}</style>
<h1>{escape(model.name)}: {headline(evaluation)}</h1>
{_counts(evaluation)}<p>{evaluation.who}</p>{cautions}<main>{body}</main></html>"""
    with replacing(path) as scratch:
        scratch.write_text(page, "utf-8", errors="replace")


def _table(headings: list[str], rows: list[str]) -> str:
    head = "".join(f"<th>{escape(heading)}" for heading in headings)
    body = "".join(f"<tr>{row}" for row in rows)
    return _scrolling(f"<table><tr>{head}{body}</table>") * bool(rows)


def _scrolling(content: str) -> str:
    return f'<div class="scroll" tabindex="0">{content}</div>'


def _counts(evaluation: Evaluation) -> str:
    """Which pictures each table is about, where that is not all of them."""
    if not evaluation.errors:
        return ""
    found, plain = round(evaluation.found * evaluation.count), len(evaluation.labelled)
    words = (
        f"Of {evaluation.count:,} pictures, a face was found in {found:,}, which give the angles."
    )
    if plain:
        words += (
            f" {plain:,} pictures are plain cases of a direction, and {evaluation.accuracy:.1%} of "
            f"those are right (always the commonest: {evaluation.baseline:.1%}). "
            "The tables of directions count only those."
        )
    return f"<p>{words}</p>"


def _image(image: Image.Image, words: str, kind: str = "png") -> str:
    return f'<img alt="{escape(words)}" src="{data_url(image, kind)}">'


def _angles(evaluation: Evaluation) -> str:
    rows = []
    for name, mean in evaluation.errors.items():
        errors = [error for a in evaluation.answers if (error := a.errors.get(name)) is not None]
        figures = "".join(f"<td>{value:.1f}°" for value in (mean, *np.percentile(errors, (50, 95))))
        rows.append(f"<th>{name}<td>{len(errors)}{figures}")
    plots = (
        _image(plot, f"{name}: predicted against true") for name, plot in angle_plots(evaluation)
    )
    table = _table(["Error", "Faces", "Mean", "Median", "95% under"], rows)
    return table and f'{table}<div class="plots">{"".join(plots)}</div>'


def _confusion(evaluation: Evaluation) -> str:
    confusion, rows = evaluation.confusion, []
    for truth, counts in confusion.items():
        total = sum(counts.values())
        cells = (
            f'<td class="{"right" if given == truth else "wrong"}" '
            f'style="--share:{(count / total) ** 0.5:.2f}">{count}'
            for given, count in counts.items()
        )
        rows.append(f"<th>{escape(truth)}{''.join(cells)}")
    return _table(["Label ↓ Answer →", *next(iter(confusion.values()), ())], rows)


def _share(right: int, count: int) -> str:
    return f'<td>{count}<td class="bar" style="--share:{right / count:.1%}">{right / count:.1%}'


def _shares(heading: str, tally: dict[str, tuple[int, int]]) -> str:
    worst_first = sorted(tally.items(), key=lambda item: item[1][0] / item[1][1])
    rows = [f"<th>{escape(name)}{_share(*counts)}" for name, counts in worst_first]
    return _table([heading, "Pictures", "Right"], rows)


def _confidence(evaluation: Evaluation, model: Model) -> str:
    judged = [(a.face.confidence, a.right) for a in evaluation.labelled if a.face]
    rows, gap = [], 0.0
    for low, high in zip(_BANDS, (*_BANDS[1:], 1.01), strict=True):
        if band := [pair for pair in judged if low <= pair[0] < high]:
            claimed, right = map(sum, zip(*band, strict=True))
            gap += abs(claimed - right) / len(judged)
            name = f"<th>{low:.0%} to {min(high, 1):.0%}<td>{claimed / len(band):.1%}"
            rows.append(name + _share(right, len(band)))
    verdict = f"Confidence differs from the share right by {100 * gap:.1f} points on average."
    if not model.head.confidence_is_probability:
        verdict = "Here confidence is the gap between the two highest outputs, not a probability."
    return _table(["Confidence", "Mean", "Pictures", "Right"], rows) + f"<p>{verdict}</p>" * bool(
        rows
    )


def _gallery(cases: list[Case]) -> str:
    figures = "".join(
        f"<figure>{_image(case.picture, '', 'jpeg')}<figcaption><b>{escape(case.given)}</b><br>"
        f"{escape(case.truth)}<small>{escape(case.name)}</small></figcaption></figure>"
        for case in cases
    )
    return figures and f'<div class="gallery">{figures}</div>'


def _list(lines: list[str]) -> str:
    items = "".join(f"<li>{escape(line)}" for line in lines)
    return f"<details><summary>{len(lines)} files</summary><ul>{items}</ul></details>" * bool(lines)
