"""What each person did, added up as the rows go by."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from facepose.analysis.events import Events, Interval
from facepose.analysis.facing import Faced
from facepose.analysis.rows import Row
from facepose.labels import direction_of
from facepose.motion.gestures import LEAST_STROKES
from facepose.results import UNSURE

_SETTLING = 0.7  # seconds after a gesture, in which a direction that it passed through ends


class Summary:
    """One person in one file. `seconds` is their time in view, by steady direction, and
    `seconds_facing` by whom they faced."""

    def __init__(self, row: Row) -> None:
        self.file, self.person, self.first, self.last = row.file, row.person, row.time, row.time
        self.seconds = dict.fromkeys(row.face.scores, 0.0)
        self.seconds_facing: dict[Faced, float] = defaultdict(float)
        self.events = Events(row.file, row.person)

    @property
    def nods(self) -> int:
        return self._count("nod")

    @property
    def shakes(self) -> int:
        return self._count("shake")

    @property
    def turns(self) -> int:
        """How often they took up a direction other than straight, and not as part of a gesture."""
        bouts = self.events.gestures
        held = (
            one.event
            for one in self.events.directions
            if one.event != UNSURE
            and not any(g.start < one.start and one.end < g.end + _SETTLING for g in bouts)
        )
        return sum(direction_of(name) != "straight" for name, _ in groupby(held))

    def add(self, row: Row) -> None:
        self.last = row.time
        self.seconds[row.steady] = self.seconds.get(row.steady, 0.0) + row.lasts
        if row.facing:
            self.seconds_facing[row.facing] += row.lasts
        self.events.add(row)

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "person": self.person,
            "first": round(self.first, 3),
            "last": round(self.last, 3),
            "seconds": {name: round(seconds, 2) for name, seconds in self.seconds.items()},
            "turns": self.turns,
            "nods": self.nods,
            "shakes": self.shakes,
            "seconds_facing": {str(who): round(s, 2) for who, s in self.seconds_facing.items()},
        }

    def _count(self, name: str) -> int:
        return sum(g.event == name and g.strokes >= LEAST_STROKES for g in self.events.gestures)


class Summaries(dict[tuple[str, int], Summary]):
    """By file and person."""

    def add(self, rows: Iterable[Row]) -> "Summaries":
        for row in rows:
            if (key := (row.file, row.person)) not in self:
                self[key] = Summary(row)
            self[key].add(row)
        return self

    def intervals(self) -> list[Interval]:
        """File by file, in the order of their starts."""
        places = {file: place for place, (file, _) in enumerate(self)}
        events = (summary.events for summary in self.values())
        listed = (one for own in events for one in own.directions + own.gestures + own.facing)
        return sorted(listed, key=lambda one: (places[one.file], one.start, one.person))


def summarise(rows: Iterable[Row]) -> list[Summary]:
    """What `facepose track --summary` prints: a summary of each person in `rows`."""
    return list(Summaries().add(rows).values())


def intervals(rows: Iterable[Row]) -> list[Interval]:
    """What `facepose track --events` prints."""
    return Summaries().add(rows).intervals()
