"""The text of tables and lists, as editors and spreadsheets really save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import chardet

from facepose.datasets.angles import BOX, CORNERS
from facepose.datasets.archives import File, open_file
from facepose.errors import FaceposeError
from facepose.imaging.folders import has_picture_suffix

MAX_TEXT_BYTES = 128 * 2**20
_HEADER_WITHIN_LINES = 100
_DELIMITERS = ",;\t|"
# Guessing among more would misread these: a few accented words fit many encodings.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]

# Headings in lower case without spaces or marks; an earlier one wins.
_HEADINGS = {
    "file": (
        *("file", "path", "filepath", "imagepath", "imgpath", "filename", "imagefile"),
        *("imagename", "imgname", "image", "picture", "photo", "img"),
    ),
    "label": ("label", "labels", "class", "classname", "direction", "pose", "category", "target"),
    "person": (
        *("person", "personid", "subject", "subjectid", "participant", "participantid"),
        *("user", "userid"),
    ),
    "part": ("split", "partition", "part", "set", "subset", "usage", "phase", "fold"),
    "x": ("x", "left", "xmin", "x1"),
    "y": ("y", "top", "ymin", "y1"),
    "width": ("width", "w"),
    "height": ("height", "h"),
    "left": ("left", "xmin", "x1"),
    "top": ("top", "ymin", "y1"),
    "right": ("right", "xmax", "x2"),
    "bottom": ("bottom", "ymax", "y2"),
}
_ANGLE = re.compile(
    r"(?:head|face|true|gt)?(?:pose)?(yaw|pitch|roll)(?:angle)?(?:true|gt|label)?(?:in)?"
    r"(?:(?P<deg>°|deg|degrees?)|(?P<rad>rad|radians?))?"
)


@dataclass(frozen=True)
class Columns:
    """Where a table's rows start, which column has each role, and the units that angles name."""

    delimiter: str
    first_line: int
    width: int
    roles: dict[str, int]
    header: tuple[str, ...] = ()

    def heading(self, role: str) -> str:
        return self.headings[self.roles[role]] if self.header and role in self.roles else ""

    @cached_property
    def headings(self) -> list[str]:
        return _headings(self.header)

    @property
    def unused(self) -> list[str]:
        return [h for place, h in enumerate(self.header) if h and place not in self.roles.values()]

    @property
    def units(self) -> dict[str, str]:
        """Whether each angle is in "deg" or "rad"; "" where its heading does not say."""
        angles = (_ANGLE.fullmatch(self.heading(role)) for role in self.roles)
        return {angle[1]: angle.lastgroup or "" for angle in angles if angle}


def read_text(file: File, *, glance: bool = False) -> str:
    """A file's text. A `glance` gives only its start, and passes over what cannot be decoded."""
    try:
        with open_file(file) as opened:
            content = opened.read(2**16 if glance else MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise FaceposeError(f"{file}: cannot be read: {error.strerror}") from error
    if len(content) > MAX_TEXT_BYTES:
        raise FaceposeError(f"{file}: is over the limit of {MAX_TEXT_BYTES >> 20} MB of text")
    guess = chardet.detect(content, max_bytes=MAX_TEXT_BYTES, include_encodings=_ENCODINGS)
    try:
        text = content.decode(guess["encoding"] or "utf-8", "replace" if glance else "strict")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise FaceposeError(f"{file}: is not text in a known encoding; save it as UTF-8")
    return re.sub(r"\r+\n?", "\n", text.replace("\ufeff", "").rstrip("\x1a"))


def find_columns(text: str, name: str, target: str | None) -> Columns:
    """Look for the header, or else for a first row in the plain order: file, label, person."""
    above: list[str] = []
    for number, line in enumerate(islice(io.StringIO(text), _HEADER_WITHIN_LINES)):
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            roles = _roles(_headings(cells), target)
            if "file" in roles and roles.keys() & {"label", "yaw", "pitch", "roll"}:
                return Columns(delimiter, number + 1, len(cells), roles, tuple(cells))
            pictures = [i for i, cell in enumerate(cells) if has_picture_suffix(cell)]
            if len(cells) < 2 or len(pictures) != 1:
                continue
            # Under headings that we do not know, the other columns could be anything.
            has_header = any(sum(map(bool, _cells(upper, delimiter))) > 1 for upper in above[-1:])
            if len(cells) == 2 and not has_header:
                roles = {"file": pictures[0], "label": 1 - pictures[0]}
                return Columns(delimiter, number, 2, roles)
            if len(cells) == 3 and pictures == [0] and not has_header:
                return Columns(delimiter, number, 3, {"file": 0, "label": 1, "person": 2})
            raise _no_columns(name)
        above += [line] if line.strip(_DELIMITERS + " \n") else []
    raise _no_columns(name)


def rows_of(text: str, columns: Columns, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells, of which there are at least as many as columns."""
    lines = islice(io.StringIO(text), columns.first_line, None)
    reader = csv.reader(lines, delimiter=columns.delimiter, skipinitialspace=True, strict=True)
    number, header = columns.first_line + 1, list(columns.header)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and cells != header:
                yield number, cells + [""] * (columns.width - len(cells))
            number = columns.first_line + reader.line_num + 1
    except csv.Error as error:
        raise FaceposeError(f"{name}, line {number}: has a stray quotation mark") from error


def _no_columns(name: str) -> FaceposeError:
    return FaceposeError(
        f"{name}: needs columns headed file and label, or file and any of yaw, pitch and roll; "
        "--target names another column of labels"
    )


def _cells(line: str, delimiter: str) -> list[str]:
    [cells] = csv.reader([line[:50_000]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in cells]


def _headings(cells: Sequence[str]) -> list[str]:
    """Beside a pan, a tilt is a pitch. Alone it could be a roll."""
    headings = [tidy_heading(cell) for cell in cells]
    renamed = [h.replace("pan", "yaw").replace("tilt", "pitch") for h in headings]
    known = [
        new if _ANGLE.fullmatch(new) else old for old, new in zip(headings, renamed, strict=True)
    ]
    has_pan = any("pan" in old and old != new for old, new in zip(headings, known, strict=True))
    return known if has_pan else headings


def tidy_heading(cell: str) -> str:
    heading = re.sub(r"[\s_#.:()\[\]/-]", "", cell.casefold())
    return re.sub(r"^(?:face)?b?box|(?:px|pixels)$", "", heading)


def _roles(headings: list[str], target: str | None) -> dict[str, int]:
    wanted = dict(_HEADINGS)
    if target not in (None, "angles"):
        wanted["label"] = (tidy_heading(str(target)), *wanted["label"])
    roles = {}
    for role, names in wanted.items():
        if heading := next((name for name in names if name in headings), None):
            roles[role] = headings.index(heading)
    for place, heading in enumerate(headings):
        if angle := _ANGLE.fullmatch(heading):
            roles.setdefault(angle[1], place)
    # Beside corners, a width and a height are usually the picture's.
    box = next((sides for sides in (CORNERS, BOX) if roles.keys() >= set(sides)), ())
    return {role: roles[role] for role in roles if role in box or role not in (*BOX, *CORNERS)}
