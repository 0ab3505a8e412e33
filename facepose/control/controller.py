"""From a tracker's states to actions. It touches nothing itself, so it can be run dry."""

from typing import NamedTuple

from facepose.control.actions import Action, Click, Pause, Point, Press, Release, Resume, Scroll
from facepose.control.bindings import CLICKS, SCROLLS, Binding, bind, pause_event
from facepose.control.mouse import KINDS, Mouse
from facepose.control.opentrack import HeadPlace
from facepose.control.settings import Settings
from facepose.control.triggers import Triggers
from facepose.control.user import User
from facepose.labels import spelt_as
from facepose.live.gestures import GESTURES
from facepose.results import DIRECTIONS, State

DRY_SCREEN = (1920, 1080)


class _Lasting(NamedTuple):
    """A posture whose key is being held or repeated."""

    event: str
    binding: Binding
    repeat_at: float


class Controller:
    """Give it each state with `update`, carry out what it returns, and end with `let_go`."""

    def __init__(
        self,
        settings: Settings,
        classes: tuple[str, ...] = DIRECTIONS,
        screen: Point = DRY_SCREEN,
        mirrored: bool = False,
        sees_poses: bool = True,
    ) -> None:
        self.settings, self._classes = settings, classes
        self.bindings = bind(settings.keys, classes)
        self.pause_event = pause_event(self.bindings, needed=settings.presses and sees_poses)
        if self.pause_event:
            self.bindings[self.pause_event] = Binding.parse("pause")
        straight = spelt_as(classes, "straight")
        neutral = [straight] if straight else set(classes) - self.bindings.keys()
        self.user = User(neutral, settings.calibration)
        self.triggers = Triggers(self.bindings, settings)
        self.mouse = Mouse(screen, settings)
        self.paused = False
        self.did = "nothing yet"
        self._head = HeadPlace(mirrored)
        self._lasting: _Lasting | None = None

    @property
    def needs_poses(self) -> bool:
        """Whether it uses the head's angles, and not only the model's classes."""
        movements = self.bindings.keys() - self._classes
        return bool(movements or self.settings.pointer_on or self.settings.opentrack_on)

    def update(self, state: State, picture: Point = (640, 480)) -> list[Action]:
        """`picture` is the frame's width and height."""
        self.user.see(state)
        fired = self.triggers.update(state, self.user)
        actions = self._go_on(state) if self.user.present else self.let_go()
        if self.user.present and not self.paused and self.pause_event in GESTURES:
            # To stop is safe, so it needs none of the care that a press does.
            fired = [self.pause_event] if self.pause_event in state.events else fired
        for event in fired:
            actions += self._fire(event, state.time)
        if self.paused or not (state.face and self.user.pose):
            return actions
        if self.settings.pointer_on:
            actions += self._point(state.time)
        if self.settings.opentrack_on:
            actions.append(self._head.update(self.user.pose, state.face.box, picture, state.time))
        return actions

    def command(self, name: str) -> list[Action]:
        """Obey the pause key or a button: `pause`, `recentre`, or one of the mouse's `KINDS`."""
        if name in KINDS:
            self.mouse.choose(name)
            return []
        self.triggers.disarm()
        if name == "recentre":
            self.user.recentre()
            self.mouse.pointer.recentre()
            self.did = "recentred"
            return self.let_go()
        self.paused = not self.paused
        self.did = "paused" if self.paused else "resumed"
        return [*self.let_go(), Pause() if self.paused else Resume()]

    def let_go(self) -> list[Action]:
        """Release every key and button that is down."""
        return self._end_lasting() + self.mouse.let_go()

    def _fire(self, event: str, time: float) -> list[Action]:
        binding = self.bindings.get(event)
        if binding is None or (self.paused and binding.deed != "pause"):
            return []
        self.did = f"{event}: {binding}"
        if binding.deed in ("pause", "recentre"):
            return self.command(binding.deed)
        if binding.mode == "tap" or event != self.triggers.posture:
            return self._tap(binding)
        ended = self._end_lasting()
        self._lasting = _Lasting(event, binding, time + self.settings.repeat_after)
        return ended + ([Press(binding.chord)] if binding.mode == "hold" else self._tap(binding))

    def _go_on(self, state: State) -> list[Action]:
        if not self._lasting or self._lasting.event != self.triggers.posture:
            return self._end_lasting()
        event, binding, due = self._lasting
        # The steady direction lingers after the head has left it, and must not repeat then.
        posed = state.face and state.face.direction == state.direction
        if binding.mode != "repeat" or state.time < due or not posed:
            return []
        every = self.settings.repeat_every
        self._lasting = _Lasting(event, binding, max(due + every, state.time + every / 2))
        return self._tap(binding)

    def _end_lasting(self) -> list[Action]:
        lasting, self._lasting = self._lasting, None
        if lasting and lasting.binding.mode == "hold":
            return [Release(lasting.binding.chord)]
        return []

    def _tap(self, binding: Binding) -> list[Action]:
        deed = self._do(binding.deed) if binding.deed else []
        return [Press(binding.chord), *deed, Release(binding.chord)] if binding.keys else deed

    def _do(self, deed: str) -> list[Action]:
        if deed in SCROLLS:
            return [Scroll(*SCROLLS[deed])]
        aimed = self.mouse.back_to_aim() if self.settings.pointer_on else []
        if deed in CLICKS:
            return [*aimed, Click(*self.mouse.pointer.place, *CLICKS[deed])]
        if deed == "drag":
            return aimed + self.mouse.toggle_drag()
        self.mouse.step_kind(1 if deed == "next_click" else -1)
        return aimed

    def _point(self, time: float) -> list[Action]:
        assert self.user.pose
        posture = self.triggers.posture
        straight = posture in self.user.neutral
        may_click = self.triggers.rested and (straight or posture not in self.bindings)
        kind = "drop" if self.mouse.dragging else self.mouse.kind
        actions = self.mouse.update(self.user.pose, time, straight, may_click)
        for action in actions:
            if isinstance(action, Click | Press | Release | Scroll):
                self.did = "scroll" if isinstance(action, Scroll) else kind
        return actions
