"""Which of the faces in view is the user's."""

import math
from typing import cast

from facepose.finding.locator import Locator
from facepose.imaging.reading import Pixels
from facepose.live.tracks.following import Follower
from facepose.live.tracks.track import Track
from facepose.results import Box, Pose

# Boxes are a few per cent out, so this catches every face that is 1.5 times as large.
_LARGER, _SMALLER, _LEEWAY = 1.4, 0.7, 0.9
_NEAR = 1.8  # face heights
# Seconds for which a larger face must stay, and for which a lost user's place is kept.
_LARGER_STAYS, _KEPT_FROM_PEERS, _KEPT_FROM_SMALLER = 1.0, 3.0, 30.0
# A face that has never turned by so many degrees may be a picture on the wall.
_ALIVE = 12.0
_SEARCH_EVERY, _SEARCH_FOR_LARGER_EVERY = 0.1, 0.25  # seconds
_SMALLEST, _LEAST_PIXELS = 0.1, 16  # of the picture's shorter side, and whatever its size


class Chooser:
    """Follows the first face, and keeps its place for it. `person` counts the users so far."""

    def __init__(self, locator: Locator, thrifty: bool, person: int = 0) -> None:
        self._follower, self.person = Follower(locator, thrifty), person
        self._user: Track | None = None
        self._displaced: Box | None = None  # where the user was when a larger face took over
        self._alive: set[Track] = set()

    def update(self, pixels: Pixels, time: float) -> Track | None:
        """The user's track, if it is visible in this frame."""
        follower, user, side = self._follower, self._user, min(pixels.shape[:2])
        smallest = max(_SMALLEST * side, min(_LEAST_PIXELS, side / 3))
        if user and user.visible:
            # Smaller faces cannot matter now, and looking for large ones takes little work.
            follower.tracks = [track for track in follower.tracks if _matters(track, user)]
            smallest = max(smallest, _LEEWAY * user.box.height)
            follower.update(pixels, time, smallest, _SEARCH_FOR_LARGER_EVERY)
            if not user.visible:
                follower.search_afresh()
        else:
            follower.update(pixels, time, smallest, _SEARCH_EVERY)
        if others := [track for track in follower.tracks if track.visible and track is not user]:
            self._consider(others, time)
        return self._user if self._user and self._user.visible else None

    def _consider(self, others: list[Track], time: float) -> None:
        self._alive = {track for track in others if track in self._alive or _has_turned(track)}
        if takers := [track for track in others if self._may_take_over(track, time)]:
            user = self._user
            self._displaced = user.box if user and user.visible else self._displaced
            self._user = max(takers, key=lambda track: track.box.height)
            self.person += 1

    def _may_take_over(self, other: Track, time: float) -> bool:
        user = self._user
        if user is None or not (user.established or user in self._follower.tracks):
            return True
        is_larger = other.box.height >= _LARGER * user.box.height
        if is_larger and time - other.started >= _LARGER_STAYS - 1e-3:
            return True
        if user.visible or not other.established:
            return False
        away = time - user.seen
        if other.box.height >= _SMALLER * user.usual_height:
            return away >= _KEPT_FROM_PEERS or _sits_at(other, user.box, since=user.seen)
        was_the_user = self._displaced and _sits_at(other, self._displaced)
        kept = _KEPT_FROM_PEERS if was_the_user else _KEPT_FROM_SMALLER
        return away >= kept and other in self._alive


def _matters(track: Track, user: Track) -> bool:
    """Whether a face may soon take over, or pass in front and be mistaken for the user's."""
    is_near = math.dist(track.box.centre, user.box.centre) < _NEAR * user.box.height
    return track.box.height >= _LEEWAY * (1 if is_near else _LARGER) * user.box.height


def _has_turned(track: Track) -> bool:
    first, now = cast(Pose, track.first.pose), cast(Pose, track.sighting.pose)
    return math.dist(first[:2], now[:2]) > _ALIVE


def _sits_at(track: Track, place: Box, since: float = -math.inf) -> bool:
    """Whether a face turned up in a place after the time `since`, and is still there."""
    return (
        track.started > since
        and min(place.overlap(s.box) for s in (track.first, track.sighting)) > 0.5
    )
