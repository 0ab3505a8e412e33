"""Results to standard output, notes to standard error. Users' text stays text in both."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMULA_STARTS = ("=", "+", "-", "@")


def say(line: str = "") -> None:
    print(_printable(line), flush=True)


def note(line: str) -> None:
    print(_printable(line), file=sys.stderr, flush=True)


def say_json(record: object) -> None:
    print(json.dumps(record), flush=True)


def say_csv(cells: Iterable[object]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerow(map(_never_a_formula, cells))
    sys.stdout.flush()


def say_table(rows: Sequence[Sequence[object]]) -> None:
    texts = [[_printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for first, *rest in texts:
        say("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def _never_a_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets also start a cell after a semicolon, whatever the quotes.
    text = re.sub(r";(?=[=+\-@])", ";'", _printable(cell))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
