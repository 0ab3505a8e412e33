"""Everybody in a stream of frames, each with a number that lasts."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple, cast

from facepose.finding.finder import usual_smallest
from facepose.imaging.reading import Picture, PictureSource, read_picture
from facepose.inference.model import Model
from facepose.live.gestures import GestureReader
from facepose.live.steadying import Steadier
from facepose.live.tracker import Tracker, checked_time
from facepose.live.tracks.cuts import Cuts
from facepose.live.tracks.following import Follower
from facepose.live.tracks.track import Track
from facepose.results import NO_FACE, Face, Pose, State
from facepose.threads import one_thread

_SEARCH_EVERY = 0.45  # seconds


class Moment(NamedTuple):
    """One frame, with the state of each person who is seen in it, in order of their numbers."""

    frame: int
    time: float
    states: list[State]


class _Person:
    """What is read from one track. It has no `number` until it is known to be no false find."""

    def __init__(self, track: Track, hold: float) -> None:
        self.track, self.number = track, 0
        self._steadier, self._gestures = Steadier(hold), GestureReader()

    def see(self, face: Face, seen: Pose, time: float) -> State:
        if self._steadier.direction == NO_FACE:  # A row has a face, so it has a direction.
            self._steadier.start_afresh()
        gesture = self._gestures.update(time, seen)
        events = self._steadier.update(face, time, self._gestures)
        events += [gesture] if gesture and self.track.is_plain else []
        return State(self._steadier.direction, face, events, time, seen=face.pose or seen)

    def miss(self, time: float) -> None:
        self._steadier.update(None, time, self._gestures)


class _Pending(NamedTuple):
    frame: int
    time: float
    seen: list[tuple[_Person, State]]


class Crowd:
    """`smallest` is the height in pixels of the smallest face to look for."""

    def __init__(self, model: Model, hold: float, mirrored: bool, smallest: float | None) -> None:
        self._model, self._mirrored, self._smallest = model, mirrored, smallest
        self._one = Tracker(model, hold=hold, mirrored=mirrored)  # for pictures taken whole
        self._thrifty = model.network is model.locator.network
        self._follower, self._cuts = Follower(model.locator, self._thrifty), Cuts()
        self._people: dict[Track, _Person] = {}
        self._numbers = count(1)
        self._time, self._size = -math.inf, (0, 0)

    def moments(self, frames: Iterable[tuple[PictureSource, float]]) -> Iterator[Moment]:
        """A moment is held back until each find in it has proved to be a person or a false one."""
        pending: deque[_Pending] = deque()
        try:
            for number, (frame, given) in enumerate(frames):
                picture, time = read_picture(frame), checked_time(given)
                if self._model.preparation.takes_whole(picture.size):
                    state = self._one.update(picture, time)
                    yield Moment(number, time, [state] if state.face else [])
                    continue
                with one_thread:
                    pending.append(_Pending(number, time, self._see(picture, time)))
                while pending and all(self._is_decided(person) for person, _ in pending[0].seen):
                    yield self._numbered(pending.popleft())
        except Exception:  # A video that is cut short still gives all that it has.
            yield from self._rest(pending)
            raise
        yield from self._rest(pending)

    def _see(self, picture: Picture, time: float) -> list[tuple[_Person, State]]:
        model, pixels = self._model, picture.pixels
        if self._cuts.is_cut(pixels) or picture.size != self._size or time < self._time:
            model.check_suits(picture.size)
            self._follower = Follower(model.locator, self._thrifty)
        self._time, self._size, follower = time, picture.size, self._follower
        smallest = self._smallest or usual_smallest(min(picture.size))
        follower.update(pixels, time, smallest, _SEARCH_EVERY)
        hold = self._one.hold
        self._people = {t: self._people.get(t) or _Person(t, hold) for t in follower.tracks}
        for person in self._people.values():
            if not person.track.visible:
                person.miss(time)
        visible = [person for person in self._people.values() if person.track.visible]
        sightings = [person.track.sighting for person in visible]
        faces = model.judge(model.framer.cut(picture, sightings), self._mirrored)
        seen = []
        for person, sighting, face in zip(visible, sightings, faces, strict=True):
            pose = cast(Pose, sighting.pose)
            pose = pose.mirrored() if self._mirrored else pose
            seen.append((person, person.see(face, pose, time)))
        return seen

    def _is_decided(self, person: _Person) -> bool:
        return person.track.established or person.track not in self._people

    def _rest(self, pending: deque[_Pending]) -> Iterator[Moment]:
        """In a clip too short to establish anyone, a face that is there throughout counts."""
        if pending and pending[0].frame == 0:
            for person, _ in pending[0].seen:
                if all(any(person is other for other, _ in each.seen) for each in pending):
                    person.number = next(self._numbers)
        yield from map(self._numbered, pending)

    def _numbered(self, pending: _Pending) -> Moment:
        new = [p for p, _ in pending.seen if p.track.established and not p.number]
        for person in sorted(new, key=lambda person: person.track.first.box.x):
            person.number = next(self._numbers)
        people = sorted(
            (pair for pair in pending.seen if pair[0].number), key=lambda p: p[0].number
        )
        states = [replace(state, person=person.number) for person, state in people]
        return Moment(pending.frame, pending.time, states)
