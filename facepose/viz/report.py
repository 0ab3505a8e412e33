"""An evaluation as one self-contained HTML page."""

from html import escape
from importlib.resources import files

from PIL import Image

from facepose.errors import FaceposeError
from facepose.evaluation.answers import Answer
from facepose.evaluation.scoring import Evaluation
from facepose.files import PathLike, replacing
from facepose.imaging.reading import read_picture
from facepose.inference.model import Model
from facepose.viz.files import data_url
from facepose.viz.overlay import resized
from facepose.viz.weights import draw_weights

_WORST = 24
_BANDS = (0.0, 0.5, 0.7, 0.9, 0.97)


def write_report(evaluation: Evaluation, model: Model, path: PathLike) -> None:
    """The page holds small copies of the pictures that were answered worst."""
    sections = {
        "Confusion matrix": _confusion(evaluation),
        "By class": _shares("Class", evaluation.tally(lambda answer: answer.truth)),
        "Can its confidence be trusted?": _confidence(evaluation, model),
        "By person": _shares("Person", evaluation.tally(lambda answer: answer.example.person)),
        "Worst mistakes": _mistakes(evaluation),
        "Weights": f'<img alt="The weights as pictures" src="{data_url(draw_weights(model))}">',
        "Also in the training data": _list(evaluation.trained_on),
        "Not scored": _list([f"{skip.name}: {skip.reason}" for skip in evaluation.skipped]),
    }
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
<h1>{escape(model.name)}: {evaluation.accuracy:.1%} right of {evaluation.count:,} pictures</h1>
<p>{evaluation.who}</p><main>{body}</main></html>"""
    with replacing(path) as scratch:
        scratch.write_text(page, "utf-8", errors="replace")


def _table(headings: list[str], rows: list[str]) -> str:
    head = "".join(f"<th>{escape(heading)}" for heading in headings)
    return f"<table><tr>{head}{''.join(f'<tr>{row}' for row in rows)}</table>"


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
    return _table(["Label ↓ Answer →", *next(iter(confusion.values()))], rows)


def _share(right: int, count: int) -> str:
    return f'<td>{count}<td class="bar" style="--share:{right / count:.1%}">{right / count:.1%}'


def _shares(heading: str, tally: dict[str, tuple[int, int]]) -> str:
    worst_first = sorted(tally.items(), key=lambda item: item[1][0] / item[1][1])
    rows = [f"<th>{escape(name)}{_share(*counts)}" for name, counts in worst_first]
    return _table([heading, "Pictures", "Right"], rows) if rows else ""


def _confidence(evaluation: Evaluation, model: Model) -> str:
    judged = [(a.face.confidence, a.right) for a in evaluation.answers if a.face]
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
    return _table(["Confidence", "Mean", "Pictures", "Right"], rows) + f"<p>{verdict}</p>"


def _mistakes(evaluation: Evaluation) -> str:
    wrong = evaluation.wrong
    wrong.sort(key=lambda answer: -answer.face.confidence if answer.face else 0)
    figures = "".join(map(_figure, wrong[:_WORST]))
    return f'<div class="gallery">{figures}</div>' if wrong else "<p>There were none.</p>"


def _figure(answer: Answer) -> str:
    try:
        picture = read_picture(answer.example.picture, shorter_side=160)
    except FaceposeError:  # It has gone since it was scored.
        return ""
    thumbnail = Image.fromarray(resized(picture, 160 / max(picture.size)))
    sure = f" ({answer.face.confidence:.0%})" if answer.face else ""
    name = escape(answer.example.name.replace("\\", "/").rpartition("/")[2])
    return (
        f'<figure><img alt="" src="{data_url(thumbnail, "jpeg")}"><figcaption>'
        f"<b>{escape(answer.given)}</b>{sure}, not {escape(answer.truth)}"
        f"<small>{name}</small></figcaption></figure>"
    )


def _list(lines: list[str]) -> str:
    items = "".join(f"<li>{escape(line)}" for line in lines)
    return f"<details><summary>{len(lines)} files</summary><ul>{items}</ul></details>" * bool(lines)
