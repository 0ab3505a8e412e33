"""A scripted head in front of a controller, with a plain stand-in for the tracker."""

import numpy as np

from facepose.control.controller import Controller
from facepose.control.settings import PRESETS, Settings
from facepose.inference.directions import Boundaries
from facepose.motion.position import Positioner
from facepose.results import NO_FACE, Box, Pose, State

SEAT = Box(260, 160, 120, 160)
LEFT, STRAIGHT, RIGHT, UP, DOWN = (-30, 0, 0), (0, 0, 0), (30, 0, 0), (0, 25, 0), (0, -25, 0)
TILTED_LEFT, TILTED_RIGHT = (0, 0, 19), (0, 0, -19)
_WINDOW = np.zeros((30, 32), np.uint8)


class Actor:
    """Each method plays some frames, and returns the actor. `actions` is what came of them."""

    def __init__(self, keys="pages", rate=30, start=STRAIGHT, mirrored=False, **settings):
        mapping = PRESETS[keys] if isinstance(keys, str) else keys
        settings = Settings(
            mapping, pointer_on=settings.pop("pointer_on", keys == "pointer"), **settings
        )
        self.controller = Controller(settings)
        self._positioner = Positioner(settings.source_fov, mirrored)
        self.rate, self.time, self.actions = rate, 0.0, []
        self.angles, self.box, self.person = np.array(start, float), SEAT, 1
        self._steady = self._rival = NO_FACE
        self._since = 0.0

    def stay(self, seconds=1.0):
        return self.go(self.angles, seconds)

    def go(self, angles, seconds=0.2, box=None):
        count = max(round(seconds * self.rate), 1)
        boxes = np.linspace(self.box, box or self.box, count + 1)[1:]
        for pose, sides in zip(np.linspace(self.angles, angles, count + 1)[1:], boxes, strict=True):
            self.angles, self.box = pose, Box(*sides.tolist())
            self.frame(Pose(*self.angles.tolist()))
        return self

    def visit(self, *poses, seconds=0.6):
        for pose in poses:
            self.go(pose).stay(seconds)
        return self

    def gesture(self, name):
        self.frame(Pose(*self.angles.tolist()), [name])
        return self

    def vanish(self, seconds):
        for _ in range(round(seconds * self.rate)):
            self.frame(None)
        return self

    def become(self, person, angles=STRAIGHT, box=SEAT):
        self.person, self.angles, self.box = person, np.array(angles, float), box
        return self

    def command(self, name):
        self.actions += [{"time": self.time, **a.as_json()} for a in self.controller.command(name)]
        return self

    def frame(self, seen, events=()):
        self.time += 1 / self.rate
        rest = self.controller.user.rest or Pose(0, 0)
        face = seen and Boundaries(rest=0).face(seen.measured_from(rest), self.box, _WINDOW)
        rival = face.direction if face else NO_FACE
        if rival != self._rival:
            self._rival, self._since = rival, self.time
        if self.time - self._since >= (0.16 if face else 0.5):
            self._steady = rival
        position = face and self._positioner.update(self.box, (640, 480), self.time)
        state = State(self._steady, face, list(events), self.time, self.person, seen, position)
        self.actions += [{"time": self.time, **a.as_json()} for a in self.controller.update(state)]

    def all(self, kind):
        return [action for action in self.actions if action["action"] == kind]

    @property
    def pressed(self):
        return [action["key"] for action in self.all("press")]

    @property
    def down(self):
        """The keys that have been pressed and not released."""
        down = self.pressed
        for action in self.all("release"):
            down.remove(action["key"])
        return down

    @property
    def place(self):
        return self.all("move")[-1]["x"], self.all("move")[-1]["y"]
