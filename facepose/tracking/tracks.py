"""A track for each person, from detections: one cost, and one assignment."""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

from facepose.results import Box
from facepose.tracking.appearance import Appearance, Gallery
from facepose.tracking.kalman import KalmanBox

CONFIRMED_AFTER = 0.39  # seconds in view. A find that lasts less may be a false one.

# A cost is twice a negative log-likelihood: that of the motion, plus that of the appearance.
_NO_MATCH = 12.0  # a cost at which someone new is likelier
_JUMP = 7.0  # the most for motion: a cut, or a long absence, can put a person anywhere
_WHEN_UNSURE = 0.25  # the weight of the appearance of a face that is blurred or partly hidden
_ABSENCE, _REMEMBER_EVERY, _SIZE_MEMORY = 0.3, 0.3, 20.0  # seconds
_HEAD = 1.35  # face heights across
_MOST_LOST = 40  # people who are remembered while they are out of sight


class Observation(NamedTuple):
    """`box` is in picture heights. Only one that is `sure` to be a face starts a track."""

    box: Box
    lean: float
    appearance: Appearance | None  # None where there is only ever one, as in a picture taken whole
    sure: bool = True


class Track:
    """`box` is the latest, from the time `seen`. It is this frame's if the track is `visible`.

    It last came into view at the time `appeared`, in `first_box`.
    """

    def __init__(self, first: Observation, time: float) -> None:
        self.first_box, self.box, self.lean = first.box, first.box, first.lean
        self.appeared = self.seen = self._remembered = time
        self.visible, self.seconds_seen, self.usual_height = True, 0.0, first.box.height
        self.motion, self.gallery = KalmanBox(first.box, time), Gallery()
        self.gallery.see(first.appearance, remember=True)

    @property
    def confirmed(self) -> bool:
        return self.seconds_seen >= CONFIRMED_AFTER

    def see(self, observation: Observation, time: float, jumped: bool, clear: bool) -> None:
        """Only a `clear` view, with nobody else in it, is remembered."""
        if jumped or (not self.visible and time - self.seen > _ABSENCE):
            self.appeared, self.first_box = time, observation.box
        if jumped:
            self.motion = KalmanBox(observation.box, time)
        else:
            self.motion.update(observation.box, time)
        remember = clear and time - self._remembered >= _REMEMBER_EVERY
        self.gallery.see(observation.appearance, remember)
        self._remembered = time if remember else self._remembered
        share = min((time - self.seen) / (min(self.seconds_seen, _SIZE_MEMORY) or 1), 1)
        self.usual_height += share * (observation.box.height - self.usual_height)
        self.box, self.lean, self.seen, self.visible = observation.box, observation.lean, time, True


class Tracks:
    """`tracks` holds those that may still be seen again."""

    def __init__(self) -> None:
        self.tracks: list[Track] = []

    def update(self, observations: Sequence[Observation], time: float) -> dict[Track, int]:
        """The tracks that are in view, each with the index of its observation."""
        for track in self.tracks:  # A frame lasts until the next.
            track.seconds_seen += (time - track.seen) * track.visible
        matches = self._assign(observations, time)
        for track in self.tracks:
            track.visible &= track in matches
        for track, index in matches.items():
            seen = observations[index]
            clear = seen.sure and not any(_touch(seen, other) for other in observations)
            track.see(seen, time, track.motion.surprise(seen.box, time) > _JUMP, clear)
        for index, seen in enumerate(observations):
            if seen.sure and index not in matches.values():
                self.tracks.append(Track(seen, time))
                matches[self.tracks[-1]] = index
        if len(matches) < len(self.tracks):
            self._forget(time, len(matches))
        return matches

    def _assign(self, observations: Sequence[Observation], time: float) -> dict[Track, int]:
        """Greedily, cheapest first. Appearance only adds to a cost, so it is compared only when a
        pair is the cheapest without it."""
        pairs = [
            (_motion_cost(track, seen, time), False, number, index)
            for number, track in enumerate(self.tracks)
            for index, seen in enumerate(observations)
        ]
        heapq.heapify(pairs)
        matches: dict[Track, int] = {}
        while pairs and len(matches) < len(observations):
            cost, is_whole, number, index = heapq.heappop(pairs)
            track, seen = self.tracks[number], observations[index]
            if track in matches or index in matches.values():
                continue
            if is_whole:
                matches[track] = index
                continue
            weight = 1 if seen.sure else _WHEN_UNSURE
            cost += weight * track.gallery.difference(seen.appearance, track.visible)
            if cost < _NO_MATCH:
                # A new track may be someone who came back half hidden, so it chooses last.
                heapq.heappush(
                    pairs, (cost + _NO_MATCH * (not track.confirmed), True, number, index)
                )
        return matches

    def _forget(self, time: float, visible: int) -> None:
        kept = [t for t in self.tracks if t.confirmed or time - t.seen <= _ABSENCE]
        self.tracks = sorted(kept, key=lambda track: -track.seen)[: visible + _MOST_LOST]


def _touch(a: Observation, b: Observation) -> bool:
    reach = _HEAD * (a.box.height + b.box.height) / 2
    return a is not b and math.dist(a.box.centre, b.box.centre) < reach


def _motion_cost(track: Track, seen: Observation, time: float) -> float:
    cost = track.motion.surprise(seen.box, time)
    if track.visible:  # A frame lasts until the next, so they may not have moved until just now.
        cost = min(cost, track.motion.surprise(seen.box, track.seen))
    return min(cost, _JUMP) if seen.sure and track.confirmed else cost
