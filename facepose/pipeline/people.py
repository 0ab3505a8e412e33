"""The pipeline: detect or follow, track, classify, and read each person's motion."""

import math

import cv2

from facepose.detection.detector import usual_smallest
from facepose.detection.finder import Place
from facepose.errors import FaceposeError
from facepose.imaging.reading import PictureSource, Pixels, read_picture
from facepose.pipeline.options import Options
from facepose.pipeline.person import Moment, Person
from facepose.pipeline.searching import SearchSchedule
from facepose.results import NO_FACE, Detection
from facepose.threads import one_thread
from facepose.tracking.appearance import Appearance
from facepose.tracking.tracks import Observation, Track, Tracks

_JUST_LOST = 0.6  # seconds for which a lost face is looked for where it was heading
_FAR_TOO_SMALL = 0.6  # of the smallest face that was asked for. The finder may see these too.
_SURE = 3.0  # the score of a followed face that could stand alone, with no word from the finder
# Infrared cameras light every other frame. The rest have under this share of the brightness.
_UNLIT, _FLICKER = 0.4, 0.15  # and last under so many seconds


class Pipeline:
    """`people` has everyone who is in view or remembered. `options` may be replaced at any time."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.people: dict[Track, Person] = {}
        self._tracks, self._schedule = Tracks(), SearchSchedule()
        self._time, self._size, self._brightness = -math.inf, (0, 0), 0.0

    def update(
        self, frame: PictureSource, time: float, lasts: float = 0.0, smallest: float = 0.0
    ) -> bool:
        """Bring each person's state up to this frame. Return False if it was unlit, and skipped.

        Faces under `smallest` pixels are of no interest for now, whatever the options say.
        """
        if not math.isfinite(time):
            raise FaceposeError("a frame's time must be a number of seconds")
        moment, seen = Moment(read_picture(frame), float(time), lasts), {}
        if time < self._time:  # A new clip.
            self._tracks, self._time, self._size = Tracks(), -math.inf, (0, 0)
        if moment.picture.size != self._size:
            self.options.model.check_suits(moment.picture.size)
            self._schedule.hurry()
        if is_lit := self._is_lit(moment):
            with one_thread:
                seen = self._see(moment, smallest)
        for track, person in self.people.items():
            if track not in seen and (person.state.face or person.state.direction != NO_FACE):
                person.miss(moment, self.options)
        self._time, self._size = moment.time, moment.picture.size
        return is_lit

    def _see(self, moment: Moment, smallest: float) -> dict[Track, int]:
        options, model, (picture, time, _) = self.options, self.options.model, moment
        if is_whole := model.preparation.takes_whole(picture.size):
            found = [d for d in model.framer.frame(picture) if d.window.min() < d.window.max()]
            sure = len(found)
        else:
            usual = options.smallest or usual_smallest(min(picture.size))
            found, sure = self._detections(picture.pixels, time, max(usual, smallest))
        observations = [
            Observation(
                face.box.scaled(1 / picture.size[1]),
                Place.of(face).lean,
                None if is_whole else Appearance(face, picture.pixels),
                index < sure or face.score > _SURE,
            )
            for index, face in enumerate(found)
        ]
        seen = self._tracks.update(observations, time)
        first = self._time == -math.inf
        self.people = {t: self.people.get(t) or Person(options, first) for t in self._tracks.tracks}
        found = [found[index] for index in seen.values()]
        faces = model.classify(
            found if is_whole else model.framer.cut(picture, found), options.mirrored
        )
        for track, detection, face in zip(seen, found, faces, strict=True):
            self.people[track].see(face, detection.pose, moment, options)
        return seen

    def _detections(
        self, pixels: Pixels, time: float, smallest: float
    ) -> tuple[list[Detection], int]:
        """Those that a search finds and then those that are followed, and how many were found."""
        detector, least = self.options.model.detector, _FAR_TOO_SMALL * smallest
        followed = [t for t in self.people if t.visible or time - t.seen < _JUST_LOST]
        places = [Place(t.motion.predicted(time).scaled(len(pixels)), t.lean) for t in followed]
        places = [place for place in places if place.box.height > least]
        faces = detector.follow(pixels, places)
        if len(faces) < sum(t.visible and t.box.height * len(pixels) > least for t in followed):
            self._schedule.hurry()
        found = self._schedule.search(detector, pixels, time, smallest, [f.box for f in faces])
        # Each is read as it will be in later frames, so that its angles do not jump.
        found = detector.follow(pixels, [Place.of(f) for f in found if f.box.height > least])
        return found + faces, len(found)

    def _is_lit(self, moment: Moment) -> bool:
        pixels, before = moment.picture.pixels, self._brightness
        self._brightness = sum(
            cv2.mean(cv2.resize(pixels, (8, 8), interpolation=cv2.INTER_NEAREST_EXACT))
        )
        return self._brightness >= _UNLIT * before or moment.time - self._time > _FLICKER
