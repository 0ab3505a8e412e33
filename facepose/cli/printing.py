"""Results to standard output, notes to standard error. Users' text stays text in both.

Printing goes on silently when nobody reads it any more, so that a command still writes its files.
"""

import csv
import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from typing import TextIO

from facepose.errors import FaceposeError, without_passwords
from facepose.progress import bars_lifted

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMULA_STARTS = ("=", "+", "-", "@")
# A closed pipe, the same on Windows, a closed terminal, and a closed socket.
_NO_READER = (errno.EPIPE, errno.EINVAL, errno.EIO, errno.ECONNRESET)

_unread: set[TextIO] = set()


def use_utf8() -> None:
    """Windows would otherwise write pipes and files in a code page that lacks most scripts."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def reader_has_left() -> bool:
    """Whether standard output was closed, as by `head`. A command that only prints can then end."""
    return sys.stdout in _unread


def say(line: str = "") -> None:
    _write(_printable(line), sys.stdout)


def note(line: str) -> None:
    _write(_printable(without_passwords(line)), sys.stderr)


def say_json(record: object) -> None:
    _write(json.dumps(record), sys.stdout)


def say_csv(cells: Iterable[object]) -> None:
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(map(_never_a_formula, cells))
    _write(row.getvalue(), sys.stdout)


def say_table(rows: Sequence[Sequence[object]]) -> None:
    texts = [[_printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for first, *rest in texts:
        say("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))


def _write(line: str, stream: TextIO | None) -> None:
    if stream is None or stream in _unread:
        return
    try:
        with bars_lifted() if stream.isatty() else nullcontext():
            stream.write(f"{line}\n")
            stream.flush()
    except OSError as error:
        _abandon(stream)
        if stream is sys.stdout and error.errno not in _NO_READER:
            raise FaceposeError(f"the output cannot be written: {error.strerror}") from error


def _abandon(stream: TextIO) -> None:
    _unread.add(stream)
    # Otherwise Python tries to flush it again as it exits, and complains.
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def _never_a_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets also start a cell after a semicolon, whatever the quotes.
    text = re.sub(r";(?=[=+\-@])", ";'", _printable(cell))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
