"""Which of the people in view is the user."""

import math
from collections.abc import Collection, Sequence

from facepose.tracking.tracks import Track

# Boxes are a few per cent out, so this catches every face that is 1.5 times as large.
_LARGER = 1.4
# Seconds for which a larger face must stay, and for which a lost user's place is kept.
_LARGER_STAYS, _KEPT_FROM_PEERS, KEPT_FROM_SMALLER = 1.0, 3.0, 30.0


def is_much_larger(height: float, other: float) -> bool:
    return height >= _LARGER * other


class PrimaryUser:
    """Takes the largest face, and keeps its place for it. `number` counts the users so far."""

    def __init__(self, kept_from_smaller: float = KEPT_FROM_SMALLER) -> None:
        self.track: Track | None = None
        self.number, self.kept_from_smaller = 0, kept_from_smaller
        self._displaced: Track | None = None

    def update(self, tracks: Sequence[Track], alive: Collection[Track], time: float) -> None:
        """`alive` are those that have been seen to turn, as a picture on the wall never is."""
        user = self.track
        if user and not (user.confirmed or user in tracks):
            user = self.track = None
        takers = [
            other
            for other in tracks
            if other.visible and other is not user
            if not user or time >= self._takes_over_at(other, user, other in alive) - 1e-3
        ]
        if takers:
            self._displaced = user if user and user.visible else self._displaced
            self.track = max(takers, key=lambda track: track.box.height)
            self.number += 1

    def _takes_over_at(self, other: Track, user: Track, is_alive: bool) -> float:
        if is_much_larger(other.box.height, user.box.height):
            return other.appeared + _LARGER_STAYS
        if user.visible or not other.confirmed:
            return math.inf
        if other is self._displaced or not is_much_larger(user.usual_height, other.box.height):
            in_the_seat = min(user.box.overlap(box) for box in (other.first_box, other.box)) > 0.5
            return user.seen + _KEPT_FROM_PEERS * (not in_the_seat or other.appeared <= user.seen)
        return user.seen + self.kept_from_smaller if is_alive else math.inf
