"""Who did what, when, and towards whom: rows gathered into intervals."""

from dataclasses import dataclass, replace
from typing import Any

from facepose.analysis.facing import Faced
from facepose.analysis.rows import Row
from facepose.motion.debouncer import SHORT_LOSS
from facepose.results import Gesture

FACING = "facing"
COLUMNS = ("file", "person", "event", "start", "end", "cycles", "degrees", "facing")

_ONE_BOUT = 0.7  # seconds between two nods, or two shakes, that make one


@dataclass(slots=True)
class Interval:
    """`event` is a direction, `nod`, `shake` or `facing`. Times are in seconds.

    A gesture has `strokes` one way or the other, whose mean size is `degrees`.
    """

    file: str
    person: int
    event: str
    start: float
    end: float
    strokes: int = 0
    degrees: float | None = None
    facing: Faced = None

    @property
    def cycles(self) -> int | None:
        return self.strokes // 2 or None

    def as_json(self) -> dict[str, Any]:
        times = {"start": round(self.start, 3), "end": round(self.end, 3)}
        record = {"file": self.file, "person": self.person, "event": self.event, **times}
        if self.degrees is not None:
            record |= {"cycles": self.cycles, "degrees": round(self.degrees, 1)}
        return record | ({"facing": self.facing} if self.facing else {})


class Events:
    """One person's intervals, in three tiers. None overlaps another of its own tier."""

    def __init__(self, file: str, person: int) -> None:
        self.directions: list[Interval] = []
        self.facing: list[Interval] = []
        self._who, self._gestures = (file, person), list[Gesture]()
        self._faced: Faced = None

    def add(self, row: Row) -> None:
        end = row.time + row.lasts
        self._extend(self.directions, Interval(*self._who, row.steady, row.time, end), True)
        if row.facing:
            faced = Interval(*self._who, FACING, row.time, end, facing=row.facing)
            self._extend(self.facing, faced, self._faced is not None)
        self._faced = row.facing
        if gesture := row.gesture:  # It grows from row to row.
            last = self._gestures[-1:]
            if last and last[0].name == gesture.name and gesture.start < last[0].end:
                self._gestures.pop()
            self._gestures.append(gesture)

    @property
    def gestures(self) -> list[Interval]:
        bouts: list[Interval] = []
        for name, start, end, strokes, degrees in self._gestures:
            last = bouts[-1] if bouts else None
            if last and last.event == name and start - last.end <= _ONE_BOUT:
                total = (last.degrees or 0) * last.strokes + degrees * strokes
                strokes += last.strokes
                bouts[-1] = replace(last, end=end, strokes=strokes, degrees=total / strokes)
            elif end > (start := max(start, last.end if last else start)):
                bouts.append(Interval(*self._who, name, start, end, strokes, degrees))
        return bouts

    @staticmethod
    def _extend(tier: list[Interval], new: Interval, may_join: bool) -> None:
        last = tier[-1] if tier and may_join else None
        same = last and (last.event, last.facing) == (new.event, new.facing)
        if last and same and new.start - last.end < SHORT_LOSS:
            last.end = new.end
        else:
            tier.append(new)
