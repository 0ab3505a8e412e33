"""Whether the people who are scored were among those trained on."""

import re
from collections.abc import Sequence

from facepose.inference.framed import Framed
from facepose.inference.provenance import Provenance
from facepose.labels import class_key

# Every data set has a person 01, so such a name identifies nobody outside its own set.
_NUMBERED = re.compile(r"(p|s|id|person|subject|subj|sub|participant|user|actor)?[ _-]*\d+")


def people_seen(provenance: Provenance, scored: Sequence[Framed]) -> bool | None:
    """None where that cannot be known: names are missing, or are only numbers."""
    trained = {class_key(person) for person in provenance.people}
    known = bool(trained) and "" not in trained
    for framed in scored:
        asked = {class_key(shown.example.person or "") for shown in framed.shown}
        both = (trained & asked) - {""}
        same_person = not framed.sources.isdisjoint(provenance.sources)
        if same_person or not all(map(_NUMBERED.fullmatch, both)):
            return True
        known = known and not both and "" not in asked
    return False if known else None
