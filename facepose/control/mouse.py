"""A whole mouse by head: the pointer, clicks by dwelling, dragging and scrolling."""

import math
from collections import deque
from collections.abc import Callable

from facepose.control.actions import Action, Click, Move, Point, Press, Release, Scroll
from facepose.control.bindings import CLICKS
from facepose.control.pointer import Pointer
from facepose.control.settings import Settings
from facepose.results import Pose

KINDS = ("click", "right_click", "double_click", "drag", "scroll")

_AIM_TAKES, _AIM_LASTS = 0.4, 3.0  # seconds
_SCROLL_BEYOND = 3.0  # degrees from the pose in which scrolling began
_SCROLL_PACE, _FASTEST_SCROLL = 1.5, 20.0  # steps a second: for each further degree, and at most
_SCROLL_ENDS_AFTER = 2.0  # seconds without a step


class Dwell:
    """Says when the pointer has rested long enough, and not again until it has moved."""

    def __init__(self, seconds: float, radius: float) -> None:
        self._seconds, self._radius = seconds, radius
        self.cancel((0, 0))

    def cancel(self, place: Point) -> None:
        self._place, self._since = place, math.inf
        self.progress = 0.0

    def is_done(self, place: Point, time: float) -> bool:
        spent = self._since == math.inf
        if self._seconds and math.dist(place, self._place) > self._radius * (2 if spent else 1):
            self._place, self._since = place, time
        self.progress = max(time - self._since, 0) / (self._seconds or 1)
        done = self.progress >= 1
        if done:
            self.cancel(place)
        return done


class Aim:
    """Where the pointer last rested: a nod or a tilt moves it, and should not move its click."""

    def __init__(self, radius: float) -> None:
        self._radius = radius
        self._path: deque[tuple[float, Point]] = deque()
        self._rested = -math.inf
        self.place: Point | None = None

    def update(self, place: Point, time: float, straight: bool) -> None:
        self._path.append((time, place))
        while time - self._path[0][0] > _AIM_TAKES:
            self._path.popleft()
        if straight and all(math.dist(place, old) <= self._radius for _, old in self._path):
            self.place, self._rested = self._path[0][1], time
        elif time - self._rested > _AIM_LASTS:
            self.place = None


class Wheel:
    """Scrolls faster the further the head is from the pose in which it began."""

    def __init__(self, pose: Pose, time: float) -> None:
        self._start, self._time, self._turned = pose, time, time
        self._owed = 0.0

    @property
    def is_done(self) -> bool:
        return self._time - self._turned > _SCROLL_ENDS_AFTER

    def update(self, pose: Pose, time: float) -> list[Action]:
        across, up = pose.yaw - self._start.yaw, pose.pitch - self._start.pitch
        pace = min(_SCROLL_PACE * (max(abs(across), abs(up)) - _SCROLL_BEYOND), _FASTEST_SCROLL)
        steps, self._owed = divmod(self._owed + max(pace, 0) * (time - self._time), 1)
        self._time = time
        if not steps:
            return []
        self._turned = time
        if abs(across) > abs(up):
            return [Scroll(int(math.copysign(steps, across)), 0)]
        return [Scroll(0, int(math.copysign(steps, up)))]


class Mouse:
    """`kind` is what the next dwell does. After that it is a plain click again.

    `on_window` says whether a point is on the status window, whose buttons take plain clicks.
    """

    def __init__(self, screen: Point, settings: Settings) -> None:
        self.pointer = Pointer(screen, settings)
        self.on_window: Callable[[Point], bool] = lambda _: False
        self.kind = KINDS[0]
        self.dragging = False
        self.wheel: Wheel | None = None
        self._shown: Point | None = None
        self.adjust(settings)

    def adjust(self, settings: Settings) -> None:
        self.pointer.adjust(settings)
        self.dwell = Dwell(settings.pointer_dwell, settings.pointer_radius)
        self._aim = Aim(settings.pointer_radius)
        self.dwell.cancel(self.pointer.place)

    def update(self, pose: Pose, time: float, straight: bool, may_click: bool) -> list[Action]:
        if self.wheel:
            actions = self.wheel.update(pose, time)
            return self.let_go() if self.wheel.is_done else actions
        self.pointer.update(pose, time)
        place = self.pointer.place
        self._aim.update(place, time, straight)
        actions = self._show()
        if self.pointer.looking_away or not may_click:
            self.dwell.cancel(place)
        elif self.dwell.is_done(place, time):
            actions += self._dwelt(pose, time)
        return actions

    def back_to_aim(self, has_left_it: bool) -> list[Action]:
        if has_left_it and self._aim.place:
            self.pointer.place = self._aim.place
        self.dwell.cancel(self.pointer.place)
        return self._show()

    def choose(self, kind: str) -> None:
        self.kind, self.wheel = kind, None
        self.pointer.let_go()

    def step_kind(self, steps: int) -> None:
        """Go round `KINDS`. While scrolling, just stop."""
        self.choose(KINDS[0 if self.wheel else (KINDS.index(self.kind) + steps) % len(KINDS)])

    def toggle_drag(self) -> list[Action]:
        self.dragging = not self.dragging
        return [Press("left_button") if self.dragging else Release("left_button")]

    def let_go(self) -> list[Action]:
        """End any drag or scroll, and click nothing until the pointer has moved."""
        self.wheel = None
        self.pointer.let_go()
        self.dwell.cancel(self.pointer.place)
        return self.toggle_drag() if self.dragging else []

    def _show(self) -> list[Action]:
        moved, self._shown = self.pointer.place != self._shown, self.pointer.place
        return [Move(*self._shown)] if moved else []

    def _dwelt(self, pose: Pose, time: float) -> list[Action]:
        place = self.pointer.place
        if self.dragging:
            return self.toggle_drag()
        if self.on_window(place):
            return [Click(*place)]
        kind, self.kind = self.kind, KINDS[0]
        if kind == "scroll":
            self.wheel = Wheel(pose, time)
            return []
        return self.toggle_drag() if kind == "drag" else [Click(*place, *CLICKS[kind])]
