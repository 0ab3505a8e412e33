"""Tables of classes or angles, and facetrain's lists."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from facepose.datasets import angles, public
from facepose.datasets.archives import File
from facepose.datasets.cmu import cmu_name
from facepose.datasets.dataset import TARGETS, Example, Skipped
from facepose.datasets.labelling import Labelling, Request
from facepose.datasets.listings.paths import Wanted
from facepose.datasets.listings.text import Columns, find_columns, read_text, rows_of, tidy_heading
from facepose.datasets.parts import PART_NAMES, Entry, part_among, part_named
from facepose.errors import FaceposeError
from facepose.labels import class_key

Row = dict[str, str]
"""A table's cells by role, and under "where" the row's name."""

FindAll = Callable[[Sequence[Wanted]], list[File | Skipped]]

_FAIRFACE_NAME = re.compile(r"(?:train|val)[/\\]\d+\.jpg")


def read_list(file: File, find_all: FindAll) -> Labelling:
    """One picture a line, labelled by its name or else by its folder."""
    wanted, entries = [], []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        path = line.strip().strip("\"'")
        if path.lower().endswith(".bad"):
            entries.append(Entry(Skipped(path, "is a camera glitch", harmless=True)))
        elif path and not path.startswith("#"):
            wanted.append(Wanted(path, f"{file}, line {number}", "".join(_folders(path)[-1:])))
    for row, found in zip(wanted, find_all(wanted), strict=True):
        if isinstance(found, Skipped):
            entries.append(Entry(found))
        else:
            entries.append(Entry(public.by_name(found) or _of_class(found, row.label, None)))
    named = [e.item for e in entries if isinstance(e.item, Example)]
    target = "direction" if all(cmu_name(example.name) for example in named) else None
    return Labelling(entries, "its pictures' names or folders", target)


def kind_of_table(file: File) -> str | None:
    """Whether a table gives "classes" or "angles". None if it gives neither, or only answers."""
    try:
        columns = find_columns(read_text(file, glance=True), str(file), None)
    except FaceposeError:
        return None
    if "confidence" in columns.headings:
        return None
    return "classes" if "label" in columns.roles else "angles"


def read_table(file: File, find_all: FindAll, request: Request) -> Labelling:
    """One picture a row, with its class or angles, and perhaps its person, part and box."""
    text = read_text(file)
    columns = find_columns(text, str(file), request.target)
    target = request.target
    if target and columns.heading("label") != tidy_heading(target):
        if columns.header and target not in TARGETS:
            known = ", ".join(columns.header)
            raise FaceposeError(f"{file}: has no column {target}; its columns are {known:.200}")
        target = None
    lines = list(_rows(text, columns, str(file)))
    rows = [line for line in lines if not isinstance(line, Skipped)]
    by_angles = bool(columns.units) and ("label" not in columns.roles or request.target == "angles")
    _check_labels(rows, columns, by_angles, request.target, str(file))
    pitch_first = by_angles and (request.angle_order or _own_order(rows, columns)) == "pitch-first"
    read = _entries(rows, columns, find_all, columns.units if by_angles else {}, pitch_first)
    entries = [Entry(line) if isinstance(line, Skipped) else next(read) for line in lines]
    source = f"the {'angles' if by_angles else 'classes'} in {Path(str(file)).name}"
    source += ", not its angles" if columns.units and not by_angles else ""
    source += f" (columns not used: {', '.join(unused):.200})" if (unused := columns.unused) else ""
    return Labelling(entries, source, "angles" if by_angles else target, pitch_first)


def _rows(text: str, columns: Columns, name: str) -> Iterator[Row | Skipped]:
    for number, cells in rows_of(text, columns, name):
        row = {role: cells[place] for role, place in columns.roles.items()}
        row["where"] = f"{name}, line {number}"
        if any(cells[columns.width :]):
            yield Skipped(row["where"], "has more cells than there are columns")
        else:
            yield row if row["file"] else Skipped(row["where"], "names no file")


def _entries(
    rows: list[Row], columns: Columns, find_all: FindAll, units: dict[str, str], pitch_first: bool
) -> Iterator[Entry]:
    """One entry for each row. A face that is listed twice counts once."""
    wanted = [
        Wanted(row["file"], row["where"], row.get("label", ""), row.get("person", ""), part)
        for row, part in zip(rows, _parts(rows, columns), strict=True)
    ]
    seen: dict[object, Example] = {}
    for row, want, found in zip(rows, wanted, find_all(wanted), strict=True):
        item = found if isinstance(found, Skipped) else _example(row, found, units, pitch_first)
        if isinstance(item, Example):
            earlier = seen.setdefault((found, want.part, item.box), item)
            if earlier is not item:
                same = len({(class_key(e.label), str(e.angles)) for e in (earlier, item)}) == 1
                reason = "is listed again" + ("" if same else " with another label")
                item = Skipped(f"{want.path} ({want.where})", reason, harmless=same)
        yield Entry(item, want.part)


def _check_labels(
    rows: list[Row], columns: Columns, by_angles: bool, target: str | None, name: str
) -> None:
    """Refuse labels that could be read in two ways."""
    for role in ("file", *(columns.units if by_angles else ["label"])):
        if columns.headings.count(heading := columns.heading(role)) > 1:
            raise FaceposeError(f"{name}: has two columns headed {heading}; remove one")
    if by_angles:
        unclear = [angle for angle, unit in columns.units.items() if not unit]
        if angles.could_be_radians([row[angle] for row in rows for angle in unclear]):
            headings = (", ".join(f"{a}_{unit}" for a in unclear) for unit in ("rad", "deg"))
            raise FaceposeError(
                f"{name}: its angles are so small that they could be radians or degrees; "
                f"head the columns {' or else '.join(headings)}"
            )
    elif target in (None, "direction") and not columns.heading("label").startswith("class"):
        labels = {row["label"]: angles.number(row["label"]) for row in rows}
        numbers = {text: n for text, n in labels.items() if n is not None and not math.isnan(n)}
        # Classes are often numbered 0, 1, 2 and so on, and no angles are.
        odd = [text for text, n in numbers.items() if n not in range(max(len(numbers) + 1, 10))]
        if odd and 2 * len(numbers) >= len(labels):
            raise FaceposeError(
                f"{name}: its labels are numbers, such as {odd[0]}; head their column yaw, "
                "pitch or roll if they are angles, or class if each number is a class"
            )


def _parts(rows: list[Row], columns: Columns) -> list[str | None]:
    """Each row's part: by its column, or else by folders such as train/ and val/ in its path."""
    parts = [part_named(row.get("part", "")) for row in rows]
    # A column headed "set" or "part" may be about something else.
    if any(parts) or columns.heading("part") in ("split", "partition"):
        for row, part in zip(rows, parts, strict=True):
            if row["part"] and not part:
                problem = f"the split {row['part']:.40} is unknown; it must be {PART_NAMES}"
                raise FaceposeError(f"{row['where']}: {problem}")
        return parts
    parts = [
        part_among(name for name in reversed(_folders(row["file"])) if name not in row.values())
        for row in rows
    ]
    return parts if "train" in parts and set(parts) - {"train", None} else [None] * len(rows)


def _own_order(rows: list[Row], columns: Columns) -> str:
    """Our tables without roll, for FairFace and Pointing'04, are in the papers' order."""
    is_ours = columns.roles.keys() - {"person"} == {"file", *angles.BOX, "yaw", "pitch"} and all(
        _FAIRFACE_NAME.fullmatch(row["file"]) or public.is_pointing(row["file"]) for row in rows
    )
    return "pitch-first" if is_ours else "yaw-first"


def _example(row: Row, file: File, units: dict[str, str], pitch_first: bool) -> Example | Skipped:
    person = row.get("person") or public.person_named(file)
    try:
        box = angles.box_in(row, file)
        if units:
            return Example(
                str(file), "", person, file, box, angles.pose_in(row, units, pitch_first)
            )
    except FaceposeError as error:
        return Skipped(f"{row['file']} ({row['where']})", str(error).removeprefix(f"{file}: "))
    example = _of_class(file, row["label"], person)
    return replace(example, box=box) if box and isinstance(example, Example) else example


def _of_class(file: File, label: str, person: str | None) -> Example | Skipped:
    return Example(str(file), label, person, file) if label else Skipped(str(file), "has no label")


def _folders(path: str) -> list[str]:
    return [name for name in path.replace("\\", "/").split("/")[:-1] if name.strip(". ")]
