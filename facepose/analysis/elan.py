"""A video's intervals as an ELAN annotation file."""

import mimetypes
import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from facepose.analysis.events import Interval
from facepose.analysis.facing import CAMERA
from facepose.analysis.summary import Summary
from facepose.files import replacing

_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def write_elan(people: Iterable[Summary], video: Path | None, path: Path) -> None:
    """Each person gets three tiers. `video` is the file to open beside them, if there is one."""
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    root = Element(
        "ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="facepose", DATE=now, FORMAT="3.0", VERSION="3.0"
    )
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if video:
        kind = mimetypes.guess_type(video)[0] or "video/*"
        media = SubElement(
            header, "MEDIA_DESCRIPTOR", MEDIA_URL=video.resolve().as_uri(), MIME_TYPE=kind
        )
        with suppress(ValueError):  # On Windows they may lie on different drives.
            relative = Path(os.path.relpath(video.resolve(), path.resolve().parent)).as_posix()
            media.set("RELATIVE_MEDIA_URL", f"./{relative}".encode(errors="replace").decode())
    order, numbers = SubElement(root, "TIME_ORDER"), count(1)

    def slot(seconds: float) -> str:
        name = f"ts{len(order) + 1}"
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(round(1000 * seconds)))
        return name

    for summary in people:
        who, events = f"person {summary.person}", summary.events
        tiers = {
            "direction": events.directions,
            "gesture": events.gestures,
            "facing": events.facing,
        }
        for name, intervals in tiers.items():
            tier = SubElement(
                root, "TIER", TIER_ID=f"{who} {name}", PARTICIPANT=who, LINGUISTIC_TYPE_REF="head"
            )
            for one in (one for one in intervals if one.end - one.start >= 0.001):
                times = {"TIME_SLOT_REF1": slot(one.start), "TIME_SLOT_REF2": slot(one.end)}
                aligned = SubElement(
                    SubElement(tier, "ANNOTATION"),
                    "ALIGNABLE_ANNOTATION",
                    times,
                    ANNOTATION_ID=f"a{next(numbers)}",
                )
                SubElement(aligned, "ANNOTATION_VALUE").text = _value(one)
    SubElement(
        root,
        "LINGUISTIC_TYPE",
        LINGUISTIC_TYPE_ID="head",
        TIME_ALIGNABLE="true",
        GRAPHIC_REFERENCES="false",
    )
    indent(root)
    with replacing(path) as scratch:
        ElementTree(root).write(scratch, "UTF-8", xml_declaration=True)


def _value(interval: Interval) -> str:
    if interval.facing:
        return CAMERA if interval.facing == CAMERA else f"person {interval.facing}"
    return "".join(letter for letter in interval.event if letter.isprintable())
