"""Reading DATA for a command, and telling what was left out of it."""

import argparse
from collections import defaultdict
from collections.abc import Sequence

from facepose.cli.printing import note
from facepose.datasets import TARGETS, Dataset, Skipped, load_dataset
from facepose.datasets.labelling import ANGLE_ORDERS, FOLDER_ORDERS
from facepose.datasets.summary import summary
from facepose.inference.framed import NO_FACE_FOUND

DATA_HELP = "a folder, an archive, a CSV, a .list, or the name cmu"
_OPTIONS = ("target", "pictures", "folders", "angle_order", "flip")


def add_data_options(parser: argparse.ArgumentParser, target: str | None = None) -> None:
    add = parser.add_argument
    labels = f"the labels to use: {', '.join(TARGETS)}, or the heading of a table's column"
    add("--target", default=target, metavar="COLUMN", help=labels)
    add("--pictures", metavar="DIR", help="another place to look for the files of a list or CSV")
    add("--folders", choices=FOLDER_ORDERS, help="what two levels of folders stand for")
    add("--angle-order", choices=ANGLE_ORDERS, help="pitch-first for a table in AFLW2000's order")
    reversed_ = "reverse labels that have the opposite sign: any of yaw,pitch,roll, or none"
    add("--flip", type=_angles, metavar="ANGLES", help=reversed_)


def _angles(text: str) -> list[str]:
    return [name for name in text.lower().replace(",", " ").split() if name != "none"]


def read_data(name: str, args: argparse.Namespace, part: str | None) -> Dataset:
    options = {option: getattr(args, option) for option in _OPTIONS}
    data = load_dataset(name, part=part, progress=True, **options)
    if data.part:
        note(f"{name}: taking its {data.part} part")
    return data


def report_understood(data: Dataset) -> None:
    """Say what the data was taken to hold, so that a misreading shows before any training."""
    for line in summary(data):
        note(line)


def report_skipped(skipped: Sequence[Skipped]) -> int:
    """Name every lost example, and count the files that never were any. Return the exit status."""
    harmless = defaultdict(list)
    for skip in skipped:
        if skip.harmless and skip.reason != NO_FACE_FOUND:
            harmless[skip.reason].append(skip.name)
        else:
            note(f"Left out {skip.name}: {skip.reason}")
    if lost := len(skipped) - sum(map(len, harmless.values())):
        note(f"{lost} left out in all.")
    for reason, (first, *more) in harmless.items():
        note(f"Ignored {first}{f' and {len(more)} like it' * bool(more)}: {reason}")
    return int(any(not skip.harmless for skip in skipped))
