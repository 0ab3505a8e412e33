"""Which sighting belongs to which track, by place, motion, size and look."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from facepose.finding.sighting import Sighting
from facepose.imaging.reading import Pixels
from facepose.live.tracks.look import View
from facepose.live.tracks.track import Track

# A mismatch adds up squared errors, each in units of its usual spread. Past this it is no match.
_MOST = 10.0
# Spreads, at once and for each second out of sight. A face that is recognised may have gone far.
_PLACE, _PLACE_RECOGNISED = (0.2, 0.15), (0.4, 0.5)  # in face heights
_SIZE, _SIZE_RECOGNISED = (0.075, 0.06), (0.2, 0.1)  # of its logarithm
_LOOK = 0.095


class Candidate(NamedTuple):
    """A sighting that came from a search, or from following the track `origin`."""

    sighting: Sighting
    origin: Track | None = None


def matches(
    tracks: Sequence[Track],
    candidates: Sequence[Candidate],
    pixels: Pixels,
    time: float,
    plain: float,
) -> dict[int, Track]:
    """The track of each candidate that has one, by the candidate's index.

    Tracks in sight choose before lost ones, and the best match is made first. With less evidence
    than `plain`, a face is blurred or partly covered, and its look says little.
    """
    views = [View.of(candidate.sighting, pixels) for candidate in candidates]
    pairs = [
        (_may_be_one_of(track, tracks), not track.visible, mismatch, index, number)
        for number, track in enumerate(tracks)
        for index, candidate in enumerate(candidates)
        if (mismatch := _mismatch(track, candidate, views[index], time, plain)) <= _MOST
    ]
    matched: dict[int, Track] = {}
    for *_, index, number in sorted(pairs):
        if index not in matched and tracks[number] not in matched.values():
            matched[index] = tracks[number]
    return matched


def _may_be_one_of(track: Track, others: Sequence[Track]) -> bool:
    """A new track may be a lost face that came back half hidden, so it chooses after the rest."""
    return not track.established and any(o.established and o.seen < track.started for o in others)


def _mismatch(track: Track, candidate: Candidate, view: View, time: float, plain: float) -> float:
    sighting, origin = candidate

    def squared(error: float, spread: tuple[float, float]) -> float:
        return (error / (spread[0] + spread[1] * (time - track.seen))) ** 2

    off_course = _off_course(track, sighting, time)
    growth = math.log(sighting.box.height / track.box.height)
    followed = origin is track and track.visible
    place, size = squared(off_course, _PLACE_RECOGNISED), squared(growth, _SIZE_RECOGNISED)
    if place + size > _MOST and not followed:
        return math.inf
    alike, recognised, shortfall = track.look.likeness(view)
    if origin and origin.visible and not (track.visible or alike):
        return math.inf  # Only its look can win back a face that another track is following.
    # A face that never left sight is far more likely to have changed than to be someone else.
    look = (shortfall / (2 * _LOOK if followed or sighting.evidence <= plain else _LOOK)) ** 2
    if not recognised:
        place, size = squared(off_course, _PLACE), squared(growth, _SIZE)
    # However far a followed face has jumped, it stays with its track unless it is plainly another.
    stays = followed and (size + look <= _MOST or track.look.shows_in_part(view))
    return min(place + size + look, _MOST if stays else math.inf)


def _off_course(track: Track, sighting: Sighting, time: float) -> float:
    """In face heights, from a path on which the face went on as it was going, or stopped."""
    (x, y), (end_x, end_y) = track.box.centre, track.expected(time).centre
    path_x, path_y = end_x - x, end_y - y
    moved_x, moved_y = sighting.box.centre[0] - x, sighting.box.centre[1] - y
    along = (moved_x * path_x + moved_y * path_y) / (path_x**2 + path_y**2 + 1e-9)
    along = min(max(along, 0), 1)
    return math.hypot(moved_x - along * path_x, moved_y - along * path_y) / track.box.height
