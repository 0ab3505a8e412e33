"""From a tracker's states to actions. It touches nothing itself, so it can be run dry."""

from collections.abc import Mapping
from typing import NamedTuple

from facepose.control.actions import (
    Action,
    Click,
    HeadPose,
    Pause,
    Point,
    Press,
    Release,
    Resume,
    Scroll,
)
from facepose.control.bindings import CLICKS, SCROLLS, Binding, bind, pause_event
from facepose.control.mouse import KINDS, Mouse
from facepose.control.presence import Presence
from facepose.control.settings import Settings
from facepose.control.triggers import Triggers
from facepose.labels import spelt_as
from facepose.results import DIRECTIONS, State

DRY_SCREEN = (1920, 1080)


class _Lasting(NamedTuple):
    """A key that is being held or repeated."""

    binding: Binding
    repeat_at: float


class Controller:
    """Give it each state with `update`, carry out what it returns, and end with `let_go`."""

    def __init__(
        self,
        settings: Settings,
        classes: tuple[str, ...] = DIRECTIONS,
        screen: Point = DRY_SCREEN,
        sees_poses: bool = True,
    ) -> None:
        self._classes, self._sees_poses = classes, sees_poses
        self.mouse = Mouse(screen, settings)
        self.paused = False
        self.did = "nothing yet"
        self._lasting: dict[str, _Lasting] = {}
        self.adjust(settings)
        straight = spelt_as(classes, "straight")
        neutral = [straight] if straight else set(classes) - self.bindings.keys()
        self.user = Presence(neutral, settings.calibration)

    @property
    def needs_poses(self) -> bool:
        """Whether it uses the head's angles, and not only the model's classes."""
        movements = self.bindings.keys() - self._classes
        return bool(movements or self.settings.pointer_on or self.settings.opentrack_on)

    def adjust(self, settings: Settings) -> None:
        bindings = bind(settings.keys, (*self._classes, *settings.switches))
        self.pause_event = pause_event(bindings, needed=settings.presses and self._sees_poses)
        if self.pause_event:
            bindings[self.pause_event] = Binding.parse("pause")
        self.settings, self.bindings, self.triggers = (
            settings,
            bindings,
            Triggers(bindings, settings),
        )
        self.mouse.adjust(settings)

    def update(self, state: State, switches: Mapping[str, float] | None = None) -> list[Action]:
        """`switches` has the reading of each face switch."""
        self.user.see(state)
        fired = self.triggers.update(state, self.user, switches or {})
        actions = self._go_on(state) if self.user.present else self.let_go()
        gesture = self.triggers.gesture(state)
        if gesture and gesture == self.pause_event and self.user.present and not self.paused:
            fired = [gesture]  # To stop is safe, so it needs none of the care that a press does.
        for event in fired:
            actions += self._fire(event, state.time)
        if self.paused or not (state.face and self.user.pose):
            return actions
        if self.settings.pointer_on:
            actions += self._point(state.time)
        if self.settings.opentrack_on and state.position:
            numbers = (*state.position, *self.user.pose)
            actions.append(HeadPose(*(round(number or 0.0, 3) for number in numbers)))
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
        return self._end(list(self._lasting)) + self.mouse.let_go()

    def _fire(self, event: str, time: float) -> list[Action]:
        binding = self.bindings.get(event)
        if binding is None or (self.paused and binding.deed != "pause"):
            return []
        self.did = f"{event}: {binding}"
        if binding.deed in ("pause", "recentre"):
            return self.command(binding.deed)
        if binding.mode == "tap" or not self.triggers.lasts(event):
            return self._tap(binding, event)
        self._lasting[event] = _Lasting(binding, time + self.settings.repeat_after)
        return [Press(binding.chord)] if binding.mode == "hold" else self._tap(binding, event)

    def _go_on(self, state: State) -> list[Action]:
        actions = self._end([event for event in self._lasting if not self.triggers.lasts(event)])
        # The steady direction lingers after the head has left it, and must not repeat then.
        posed, every = (
            state.face and state.face.direction == state.direction,
            self.settings.repeat_every,
        )
        for event, (binding, due) in self._lasting.items():
            if binding.mode == "repeat" and state.time >= due and posed:
                self._lasting[event] = _Lasting(binding, max(due + every, state.time + every / 2))
                actions += self._tap(binding, event)
        return actions

    def _end(self, events: list[str]) -> list[Action]:
        ended = [self._lasting.pop(event).binding for event in events]
        return [Release(binding.chord) for binding in ended if binding.mode == "hold"]

    def _tap(self, binding: Binding, event: str) -> list[Action]:
        deed = self._do(binding.deed, event not in self.settings.switches) if binding.deed else []
        return [Press(binding.chord), *deed, Release(binding.chord)] if binding.keys else deed

    def _do(self, deed: str, moved_the_head: bool) -> list[Action]:
        if deed in SCROLLS:
            return [Scroll(*SCROLLS[deed])]
        aimed = self.mouse.back_to_aim(moved_the_head) if self.settings.pointer_on else []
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
