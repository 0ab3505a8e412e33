"""CSV tables and facetrain's lists, as editors and spreadsheets really save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from facepose.datasets.archives import File, open_file
from facepose.datasets.cmu import cmu_name
from facepose.datasets.dataset import Example, Skipped
from facepose.datasets.layouts import labelled
from facepose.datasets.parts import Entry, part_named
from facepose.datasets.places import Place, find
from facepose.errors import FaceposeError
from facepose.imaging.folders import has_picture_suffix
from facepose.labels import class_key

MAX_TEXT_BYTES = 128 * 2**20
_HEADER_WITHIN_LINES = 100
_DELIMITERS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "cp1252"]
# Headings in lower case without spaces or marks; an earlier one wins.
_HEADINGS = {
    "file": (
        *("file", "path", "filepath", "imagepath", "filename", "imagefile", "imagename"),
        *("image", "picture", "photo", "img"),
    ),
    "label": ("label", "labels", "class", "classname", "direction", "pose", "category", "target"),
    "person": ("person", "personid", "subject", "subjectid", "participant", "user", "userid"),
    "part": ("split", "part", "set", "subset"),
}


@dataclass(frozen=True)
class Columns:
    """Where a table's rows start, and which column has each role."""

    delimiter: str
    first_line: int
    roles: dict[str, int]
    header: list[str]
    width: int


def read_text(file: File) -> str:
    from charset_normalizer import from_bytes

    try:
        with open_file(file) as opened:
            content = opened.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise FaceposeError(f"{file}: cannot be read: {error.strerror}") from error
    if len(content) > MAX_TEXT_BYTES:
        raise FaceposeError(f"{file}: is over the limit of {MAX_TEXT_BYTES >> 20} MB of text")
    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise FaceposeError(f"{file}: is not text; save it as UTF-8")
    return re.sub(r"\r+\n|\r", "\n", str(text).replace("\ufeff", "").rstrip("\x1a"))


def read_list(file: File, places: Sequence[Place], target: str) -> Iterator[Entry]:
    """One picture a line, labelled by its CMU name or else by its folder."""
    for number, line in enumerate(read_text(file).split("\n"), 1):
        written = line.strip().strip("\"'")
        if not written or written.startswith("#"):
            continue
        where = f"{file}, line {number}"
        if written.lower().endswith(".bad"):
            yield Entry(Skipped(written, "is a camera glitch", harmless=True))
        elif isinstance(found := find(written, places, where), Skipped):
            yield Entry(found)
        else:
            path = written.replace("\\", "/")
            name, folders = cmu_name(path), path.split("/")[:-1]
            label = name.direction if name else "".join(folders[-1:]).strip(".")
            yield Entry(labelled(found, label, None, target))


def is_label_table(file: File) -> bool:
    """Whether a CSV that lies among pictures gives their labels, and not predictions of them."""
    try:
        columns = _find_columns(read_text(file), str(file), "direction")
    except FaceposeError:
        return False
    return "confidence" not in map(_heading, columns.header)


def read_table(file: File, places: Sequence[Place], target: str) -> Iterator[Entry]:
    """One picture a row, with its label and perhaps its person and part."""
    text = read_text(file)
    columns = _find_columns(text, str(file), target)
    if target in map(_heading, columns.header) and target != "person":
        target = "direction"  # The table has the wanted label itself.
    labels: dict[tuple[File, str | None], str] = {}
    for number, cells in _rows(text, columns, str(file)):
        where = f"{file}, line {number}"
        row = {role: cells[i] if i < len(cells) else "" for role, i in columns.roles.items()}
        part = part_named(row.get("part", ""))
        item: File | Example | Skipped
        if any(cells[columns.width :]):
            item = Skipped(where, "has more cells than there are columns")
        elif not row["file"]:
            item = Skipped(where, "names no file")
        elif not isinstance(item := find(row["file"], places, where), Skipped):
            picture, item = item, labelled(item, row["label"], row.get("person"), target)
            if isinstance(item, Example) and (earlier := labels.get((picture, part))):
                same = earlier == class_key(item.label)
                reason = "is listed again" + ("" if same else " with another label")
                item = Skipped(f"{row['file']} ({where})", reason, harmless=same)
            elif isinstance(item, Example):
                labels[picture, part] = class_key(item.label)
        yield Entry(item, part)


def _rows(text: str, columns: Columns, name: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text)
    for _ in range(columns.first_line):
        lines.readline()
    reader = csv.reader(lines, delimiter=columns.delimiter, skipinitialspace=True, strict=True)
    number = columns.first_line + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and cells != columns.header:
                yield number, cells
            number = columns.first_line + reader.line_num + 1
    except csv.Error as error:
        raise FaceposeError(f"{name}, line {number}: has a stray quotation mark") from error


def _find_columns(text: str, name: str, target: str) -> Columns:
    """Look for the header, or else for a first row in the plain order: file, label, person."""
    above: list[str] = []
    for number, line in enumerate(islice(io.StringIO(text), _HEADER_WITHIN_LINES)):
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            roles = _roles([_heading(cell) for cell in cells], target)
            if "file" in roles and "label" in roles:
                return Columns(delimiter, number + 1, roles, cells, len(cells))
            pictures = [i for i, cell in enumerate(cells) if has_picture_suffix(cell)]
            if len(cells) < 2 or len(pictures) != 1:
                continue
            # Under headings that we do not know, the other columns could be anything.
            has_header = any(sum(map(bool, _cells(upper, delimiter))) > 1 for upper in above[-1:])
            if len(cells) == 2 and not has_header:
                roles = {"file": pictures[0], "label": 1 - pictures[0]}
                return Columns(delimiter, number, roles, [], 2)
            if len(cells) == 3 and pictures == [0] and not has_header:
                return Columns(delimiter, number, {"file": 0, "label": 1, "person": 2}, [], 3)
            raise _no_columns(name)
        above += [line] if line.strip(_DELIMITERS + " \n") else []
    raise _no_columns(name)


def _no_columns(name: str) -> FaceposeError:
    return FaceposeError(f"{name}: needs columns headed file and label (and person, if known)")


def _cells(line: str, delimiter: str) -> list[str]:
    [cells] = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in cells]


def _heading(cell: str) -> str:
    return re.sub(r"[\s_#.-]", "", cell.casefold())


def _roles(headings: list[str], target: str) -> dict[str, int]:
    wanted = dict(_HEADINGS)
    if target != "direction":
        wanted["label"] = (target, *wanted["label"])
    found = {
        role: [headings.index(name) for name in names if name in headings]
        for role, names in wanted.items()
    }
    return {role: indices[0] for role, indices in found.items() if indices}
