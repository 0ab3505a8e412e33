"""The people in some videos, as one self-contained HTML page."""

import math
import os
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from facepose.analysis.events import Events, Interval
from facepose.analysis.facing import CAMERA, Faced
from facepose.analysis.job import Outcome
from facepose.analysis.summary import Summary
from facepose.analysis.timeline import Span, Timeline
from facepose.files import PathLike, replacing
from facepose.inference.model import Model
from facepose.results import UNSURE, Pose
from facepose.viz.layout import class_colour

_WIDTH = 2000  # of a chart, in its own units
_TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)  # seconds apart
_PART = '<p class="error">This is only a part: the reading was stopped before its end.</p>'
_MEANINGS = ("+ is their right", "+ is up", "+ is clockwise")


def write_track_report(
    outcomes: Sequence[Outcome], model: Model, path: PathLike, part: bool = False
) -> None:
    """The page shows each person's face, and names files only by what tells them apart."""
    classes = model.classes
    colours = {name: "rgb({} {} {})".format(*class_colour(name, classes)) for name in classes}
    colours |= {UNSURE: "#e6c200"} | dict.fromkeys({"straight"} & set(classes), "#a8aeb8")
    names = _short_names([outcome.file for outcome in outcomes])
    people = sum(len(outcome.summaries) for outcome in outcomes)
    title = (
        f"{_counted(people, 'person', 'people')} in {_counted(len(outcomes), 'video', 'videos')}"
    )
    title += " (a part)" * part
    shown = {len(s.sums) for o in outcomes for p in o.timelines.values() for s in p.spans[:1]}
    keys = [_key(name, colours) for name in colours] + [
        f'<span><i class="line {angle}"></i>{angle} <small>({meaning})</small></span>'
        for angle, meaning in zip(Pose._fields[: max(shown, default=0)], _MEANINGS, strict=False)
    ]
    videos = (_video(*both, colours) for both in zip(outcomes, names, strict=True))
    page = f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}: facepose track</title>
<style>{files(__package__).joinpath("report.css").read_text("utf-8")}</style>
<h1>{title}</h1>
<p>Read by the model {escape(Path(model.name).name)}. Left and right are each person's own.
Facing is where a head points, and says nothing of the eyes. People are told apart by place and
appearance, and one who is in doubt gets a new number.</p>{part * _PART}
<p class="keys">{"".join(keys)}</p>{"".join(videos)}</html>"""
    with replacing(path) as scratch:
        scratch.write_text(page, "utf-8", errors="replace")


def _short_names(paths: Sequence[str]) -> list[str]:
    """Each file's name, with only as many of its folders as set it apart from the others."""
    parts = [Path(os.path.abspath(path)).parts[1:] for path in paths]  # noqa: PTH100
    depth = 1
    while len({each[-depth:] for each in parts}) < len(set(parts)):
        depth += 1
    return ["/".join(each[-depth:]) for each in parts]


def _video(outcome: Outcome, name: str, colours: dict[str, str]) -> str:
    summaries = outcome.summaries.values()
    body = "".join(
        _person(summary, outcome.timelines[summary.person], outcome.seconds, colours)
        for summary in summaries
    )
    if outcome.error:  # A message starts with the path of what it is about.
        cause = outcome.error.removeprefix(outcome.file).partition(": ")[2] or outcome.error
        body = f'<p class="error">Not read to its end: {escape(cause)}</p>{body}'
    elif outcome.stopped:
        body = f'<p class="error">Stopped here: this is only a part of the video.</p>{body}'
    length = f" <small>{_clock(outcome.seconds)}</small>" if outcome.seconds else ""
    return f"<section><h2>{escape(name)}{length}</h2>{body or '<p>Nobody was found.</p>'}</section>"


def _person(summary: Summary, timeline: Timeline, length: float, colours: dict[str, str]) -> str:
    # The people of a video share its time axis, unless that would leave one a sliver.
    is_brief = summary.last - summary.first < length / 5
    start, end = (summary.first, summary.last) if is_brief else (0, length)
    counts = (
        f"<span>{_counted(count, name, name + 's')}</span>"
        for count, name in (
            (summary.turns, "turn"),
            (summary.nods, "nod"),
            (summary.shakes, "shake"),
        )
    )
    total = sum(summary.seconds.values())
    shares = (
        _key(name, colours, f" <b>{seconds:,.1f} s</b> <small>{seconds / total:.0%}</small>")
        for name, seconds in summary.seconds.items()
        if seconds
    )
    faced = " · ".join(
        f"<span>{_whom(who)} <b>{seconds:,.1f} s</b></span>"
        for who, seconds in summary.seconds_facing.items()
    )
    return f"""<article><img alt="The face of person {summary.person}"
 src="data:image/jpeg;base64,{b64encode(timeline.thumbnail).decode()}">
<div><h3>Person {summary.person}</h3>
<p>Seen from {_clock(summary.first)} to {_clock(summary.last)} · {" · ".join(counts)}</p>
<p class="keys">{"".join(shares)}</p>{f"<p>Faces {faced}</p>" * bool(faced)}</div>
{_chart(timeline.spans, summary.events, start, max(end, start + 0.1), colours)}</article>"""


def _chart(
    spans: Sequence[Span], events: Events, start: float, end: float, colours: dict[str, str]
) -> str:
    def x(time: float) -> float:
        return round(min(max(time - start, 0) / (end - start), 1) * _WIDTH, 1)

    def strip(label: str, intervals: list[Interval]) -> str:
        blocks = (
            f'<span class="{"camera" if one.facing == CAMERA else one.event}" '
            f'style="left:{x(one.start) / _WIDTH:.2%};'
            f'width:{(x(one.end) - x(one.start)) / _WIDTH:.2%}" '
            f'title="{words}, {_clock(one.start)} to {_clock(one.end)}">{words}</span>'
            for one in intervals
            for words in [_whom(one.facing) if one.facing else f"{one.event} ×{one.cycles}"]
        )
        return f'<div class="label">{label}</div><div class="strip">{"".join(blocks)}</div>'

    widest = max((abs(angle) for span in spans for angle in span.angles), default=0)
    reach = 30 * max(math.ceil(widest / 30), 1)
    shapes = [
        f'<rect x="{x(since)}" y="{-reach}" width="{max(x(until) - x(since), 1):.1f}" '
        f'height="{2 * reach}" fill="{colours[name]}"><title>{escape(name)}, {_clock(since)} to '
        f"{_clock(until)}</title></rect>"
        for name, since, until in _bands(spans)
    ]
    shapes.append(f'<path class="zero" d="M0 0H{_WIDTH}"/>')
    for index, angle in reversed(list(enumerate(Pose._fields[: len(spans[0].sums)]))):
        points = (f"{'L' if s.follows else 'M'}{x(s.start)} {-s.angles[index]:.1f}" for s in spans)
        shapes.append(f'<path class="{angle}" d="{"".join(points)}"/>')
    degrees = (f"<span>{d}°</span>" for d in (f"+{reach}", 0, f"−{reach}") if spans[0].sums)
    step = next((tick for tick in _TICKS if (end - start) / tick <= 6), (end - start) / 5)
    ticks = (step * count for count in range(math.ceil(start / step), math.floor(end / step) + 1))
    times = (f'<span style="left:{x(t) / _WIDTH:.2%}">{_clock(t, step < 1)}</span>' for t in ticks)
    return f"""<figure><div class="degrees">{"".join(degrees)}</div>
<svg role="img" aria-label="Angles and directions over time" preserveAspectRatio="none"
 viewBox="0 {-reach} {_WIDTH} {2 * reach}">{"".join(shapes)}</svg>
{strip("gesture", events.gestures)}{strip("facing", events.facing)}
<div class="times">{"".join(times)}</div></figure>"""


def _bands(spans: Sequence[Span]) -> Iterator[tuple[str, float, float]]:
    """Each unbroken stretch of one direction, with its start and end."""
    since = spans[0].start
    for span, following in pairwise(spans):
        if following.direction != span.direction or not following.follows:
            yield span.direction, since, following.start if following.follows else span.end
            since = following.start
    yield spans[-1].direction, since, spans[-1].end


def _whom(faced: Faced) -> str:
    return CAMERA if faced == CAMERA else f"person {faced}"


def _key(name: str, colours: dict[str, str], more: str = "") -> str:
    return f'<span><i style="background:{colours[name]}"></i>{escape(name)}{more}</span>'


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def _clock(seconds: float, tenths: bool = True) -> str:
    minutes, rest = divmod(round(seconds, 1 if tenths else 0), 60)
    hours, minutes = divmod(int(minutes), 60)
    lead = f"{hours}:{minutes:02}" if hours else str(minutes)
    return f"{lead}:{rest:04.1f}" if tenths else f"{lead}:{rest:02.0f}"
