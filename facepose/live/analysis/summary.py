"""What each person did, added up as the rows go by."""

from collections.abc import Iterable
from typing import Any

from facepose.labels import direction_of
from facepose.live.analysis.rows import Row
from facepose.results import UNSURE

_LONGEST_FRAME = 2.0  # seconds. Anything longer is a jump in the video's times.
# A slow, wide gesture starts like a turn. It is recognised within this many seconds.
_STROKES = {"nod": ("up", "down"), "shake": ("left", "right")}
_RECOGNISED_WITHIN = 1.3


class Summary:
    """One person in one file. `seconds` is their time in view, by steady direction.

    `turns` counts the times that they took up a direction other than straight.
    """

    def __init__(self, row: Row) -> None:
        self.file, self.person, self.first = row.file, row.person, row.time
        self.nods = self.shakes = self.turns = 0
        self._seconds = dict.fromkeys(row.face.scores, 0.0)
        self._latest, self._period = row, 0.0
        self._direction = ""
        self._last_turn: Row | None = None
        self._count(row)

    @property
    def last(self) -> float:
        return self._latest.time

    @property
    def seconds(self) -> dict[str, float]:
        """The latest frame lasts as long as the one before it."""
        steady = self._latest.steady
        return self._seconds | {steady: self._seconds.get(steady, 0.0) + self._period}

    def add(self, row: Row) -> None:
        period = row.time - self._latest.time
        if row.frame == self._latest.frame + 1 and 0 <= period <= _LONGEST_FRAME:
            self._period = period
        self._seconds, self._latest = self.seconds, row
        self._count(row)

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
        }

    def _count(self, row: Row) -> None:
        if row.steady not in (self._direction, UNSURE):
            self._direction = row.steady
            if direction_of(row.steady) != "straight":
                self.turns, self._last_turn = self.turns + 1, row
        for gesture in _STROKES.keys() & row.events:
            self.nods += gesture == "nod"
            self.shakes += gesture == "shake"
            turn = self._last_turn
            if (
                turn
                and turn.steady in _STROKES[gesture]
                and row.time - turn.time < _RECOGNISED_WITHIN
            ):
                self.turns, self._last_turn = self.turns - 1, None


class Summaries(dict[tuple[str, int], Summary]):
    """By file and person."""

    def add(self, row: Row) -> None:
        if summary := self.get((row.file, row.person)):
            summary.add(row)
        else:
            self[row.file, row.person] = Summary(row)


def summarise(rows: Iterable[Row]) -> list[Summary]:
    """What `facepose track --summary` prints: a summary of each person in `rows`."""
    summaries = Summaries()
    for row in rows:
        summaries.add(row)
    return list(summaries.values())
