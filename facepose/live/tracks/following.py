"""Carrying every track on to the next frame, with all the faces in one forward pass."""

import math
from collections.abc import Sequence
from typing import cast

import cv2

from facepose.finding import rotations
from facepose.finding.locator import Locator
from facepose.finding.places import same_face, survivors
from facepose.finding.sighting import Sighting
from facepose.imaging.reading import Pixels
from facepose.imaging.window import cut_turned
from facepose.live.tracks.matching import Candidate, matches
from facepose.live.tracks.searching import Searcher
from facepose.live.tracks.stillness import Snapshot
from facepose.live.tracks.track import Track

# For so many seconds a lost face is looked for in every frame, and after that at each search.
_JUST_LOST = 0.6
# Following needs little evidence, so a face that stays doubtful is shown to the finder again.
_DOUBT_FOR = 0.25
# Windows of one face in successive frames seldom differ by this share, unless it turns quickly.
_SUDDEN = 0.1
_FAR_TOO_SMALL = 0.6  # of the smallest face that was asked for. The finder may see these too.


class Follower:
    """`tracks` holds those that have not ended, oldest first.

    If `thrifty`, a face that has not changed since the network read it keeps its sighting.
    """

    def __init__(self, locator: Locator, thrifty: bool) -> None:
        self.tracks: list[Track] = []
        self._locator, self._least = locator, locator.thresholds
        self._searcher, self._thrifty = Searcher(locator), thrifty

    def update(self, pixels: Pixels, time: float, smallest: float, search_every: float) -> None:
        """Follow the tracks, and every so many seconds search for faces of `smallest` pixels."""
        searching = self._searcher.is_due(time, search_every)
        self.tracks = [track for track in self.tracks if not track.has_ended(time)]
        wanted = [t for t in self.tracks if t.visible or searching or time - t.seen < _JUST_LOST]
        candidates = self._followed(pixels, wanted, time)
        if searching:
            candidates += self._found(pixels, time, smallest, candidates)
        self._assign(candidates, pixels, time)

    def search_afresh(self) -> None:
        """Search the whole of the next frame."""
        self._searcher.hurry()

    def _followed(self, pixels: Pixels, tracks: Sequence[Track], time: float) -> list[Candidate]:
        sightings: dict[Track, Sighting | None] = {
            track: track.sighting
            for track in tracks
            if track.visible and track.snapshot and track.snapshot.still_holds(pixels, time)
        }
        if changed := [track for track in tracks if track not in sightings]:
            places = [
                t.sighting if t.visible else t.sighting._replace(box=t.expected(time))
                for t in changed
            ]
            sightings.update(zip(changed, self._locator.follow(pixels, places), strict=True))
        followed = [
            Candidate(sighting, track)
            for track, sighting in sightings.items()
            if sighting and self._is_trusted(pixels, sighting, track, time)
        ]
        if len(followed) < 2:
            return followed
        # Where one person passes behind another, both tracks come to the face in front.
        followed.sort(key=_weakness)
        return [followed[i] for i in survivors([c.sighting.box for c in followed], same_face)]

    def _is_trusted(self, pixels: Pixels, sighting: Sighting, track: Track, time: float) -> bool:
        if sighting.evidence < self._least.doubtful:
            if time - track.trusted < _DOUBT_FOR:
                return True
            if not (track.visible and self._finder_agrees(pixels, sighting)):
                return False
        track.trusted = time
        return True

    def _finder_agrees(self, pixels: Pixels, sighting: Sighting) -> bool:
        box, lean = sighting.box, rotations.lean(sighting.pose)
        surroundings = cut_turned(pixels, box.centre, 2 * box.height, lean, (90, 96))
        return bool(self._locator.find(surroundings, self._least.confirm))

    def _found(
        self, pixels: Pixels, time: float, smallest: float, followed: list[Candidate]
    ) -> list[Candidate]:
        known = [candidate.sighting.box for candidate in followed]
        # A lost face is taken back on less evidence than a new one needs.
        needed = None if len(known) < len(self.tracks) else self._least.start_track
        found = self._searcher.search(pixels, time, smallest, known, needed)
        found = [face for face in found if face.box.height > _FAR_TOO_SMALL * smallest]
        # Each is judged as it will be in later frames, so that its angles do not jump.
        looks = self._locator.looks(pixels, [(face.box, face.pose) for face in found])
        return [
            Candidate(look._replace(evidence=face.evidence))
            for face, look in zip(found, looks, strict=True)
        ]

    def _assign(self, candidates: list[Candidate], pixels: Pixels, time: float) -> None:
        """Give each sighting to its track, or to a new one. The other tracks are out of sight."""
        boxes, plain = [candidate.sighting.box for candidate in candidates], self._least.plain
        alone = [not any(box.overlap(b) for b in boxes if b is not box) for box in boxes]
        owners = {
            index: candidate.origin
            for index, candidate in enumerate(candidates)
            if candidate.origin and alone[index] and _simply_goes_on(*candidate)
        }
        if in_question := [index for index in range(len(candidates)) if index not in owners]:
            free = [track for track in self.tracks if track not in owners.values()]
            matched = matches(free, [candidates[i] for i in in_question], pixels, time, plain)
            owners |= {in_question[number]: track for number, track in matched.items()}
        for track in set(self.tracks).difference(owners.values()):
            track.visible = False
        for index, (sighting, origin) in enumerate(candidates):
            if owner := owners.get(index):
                if self._thrifty and sighting is not owner.sighting:
                    owner.snapshot = Snapshot(pixels, sighting.box, time)
                owner.see(sighting, pixels, time, alone[index], plain)
                owner.trusted = origin.trusted if origin else time
            elif sighting.evidence > self._least.start_track:
                self.tracks.append(Track(sighting, pixels, time))


def _weakness(candidate: Candidate) -> tuple[bool, float]:
    """The best look at a face is that of the track which was in sight, and nearest to it."""
    origin = cast(Track, candidate.origin)
    return not origin.visible, math.dist(candidate.sighting.box.centre, origin.box.centre)


def _simply_goes_on(sighting: Sighting, track: Track | None) -> bool:
    if not (track and track.visible and track.established):
        return False
    if sighting is track.sighting:
        return True
    change = cv2.norm(sighting.window, track.sighting.window, cv2.NORM_L1 | cv2.NORM_RELATIVE)
    return change < _SUDDEN
