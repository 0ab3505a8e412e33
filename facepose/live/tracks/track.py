"""One face through time."""

import math

from facepose.finding.sighting import Sighting
from facepose.imaging.reading import Pixels
from facepose.live.tracks.look import Look, View
from facepose.live.tracks.stillness import Snapshot
from facepose.results import Box

# A find that has been seen for less than this many seconds may be a false one.
_ESTABLISHED_AFTER, _TIME_TO_ESTABLISH = 0.39, 1.0
# Seconds out of sight until a track ends: three, and time for a face to emerge and be found.
_KEPT = 4.0
# Seconds over which each running mean forgets.
_EVIDENCE_MEMORY, _VELOCITY_MEMORY, _HEIGHT_MEMORY = 0.5, 0.6, 20.0
_REMEMBER_EVERY, _PLAIN_FOR = 0.4, 0.5  # seconds


class Track:
    """`sighting` is the latest, from the time `seen`. It is this frame's if the track is `visible`.

    `usual_height` is a running mean. It was last `trusted` to be a face at that time.
    """

    def __init__(self, sighting: Sighting, pixels: Pixels, time: float) -> None:
        self.first = self.sighting = sighting
        self.started = self.seen = self.trusted = time
        self.visible = True
        self.snapshot: Snapshot | None = None
        self.seconds_seen = 0.0
        self.usual_height = sighting.box.height
        self._evidence, self._unclear = sighting.evidence, -math.inf
        self.look, self._remembered = Look(View.of(sighting, pixels)), time
        self._velocity = 0.0, 0.0  # pixels a second

    @property
    def box(self) -> Box:
        return self.sighting.box

    @property
    def established(self) -> bool:
        """Whether it has lasted too long to be a false find."""
        return self.seconds_seen >= _ESTABLISHED_AFTER

    @property
    def is_plain(self) -> bool:
        """Whether it has lately been clear enough for small movements to be believed."""
        return self.seen - self._unclear > _PLAIN_FOR

    def has_ended(self, time: float) -> bool:
        end = self.seen + _KEPT if self.established else self.started + _TIME_TO_ESTABLISH
        return not self.visible and time > end

    def expected(self, time: float) -> Box:
        """Where the face is if it has gone on as it was going."""
        (x, y, width, height), (across, down) = self.box, self._velocity
        seconds = time - self.seen
        return Box(x + across * seconds, y + down * seconds, width, height)

    def see(
        self, sighting: Sighting, pixels: Pixels, time: float, alone: bool, plain: float
    ) -> None:
        """A face shows truly how it looks and moves if it is `alone`, with `plain` evidence."""
        in_the_clear = alone and sighting.evidence > plain
        seconds = time - self.seen
        self.seconds_seen += seconds * self.visible
        self._evidence += _share(seconds, _EVIDENCE_MEMORY) * (sighting.evidence - self._evidence)
        if self._evidence <= plain or (not self.visible and seconds > _PLAIN_FOR):
            self._unclear = time
        memory = min(self.seconds_seen, _HEIGHT_MEMORY)
        self.usual_height += _share(seconds, memory) * (sighting.box.height - self.usual_height)
        if in_the_clear and time - self._remembered >= _REMEMBER_EVERY:
            self.look.remember(View.of(sighting, pixels))
            self._remembered = time
        if in_the_clear and seconds:
            (x, y), (expected_x, expected_y) = sighting.box.centre, self.expected(time).centre
            (across, down), gain = self._velocity, _share(seconds, _VELOCITY_MEMORY) / seconds
            self._velocity = across + gain * (x - expected_x), down + gain * (y - expected_y)
        self.sighting, self.seen, self.visible = sighting, time, True


def _share(seconds: float, memory: float) -> float:
    """The weight of a new value in a running mean."""
    return 1 - math.exp(-seconds / memory) if memory else 1.0
