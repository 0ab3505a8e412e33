"""The pages that choose the use, the camera, the movements' keys and the pointer's speed."""

import os
import tkinter as tk
from functools import partial
from pathlib import Path
from tkinter import filedialog
from typing import TYPE_CHECKING, Any

from facepose.control.bindings import TILT_LEFT, TILT_RIGHT, Binding, keys_of
from facepose.control.menu import add_to_menu
from facepose.control.settings import PRESETS, Settings, preset_keys
from facepose.control.setup.widgets import PAPER, Scale, Slider, button, font, row, words
from facepose.errors import FaceposeError
from facepose.imaging.samples import Pixels
from facepose.results import GESTURES, State
from facepose.video import is_camera
from facepose.video.camera import cameras

if TYPE_CHECKING:
    from facepose.control.setup.window import SetupWindow

WIDTH = 645  # pixels


class Page(tk.Frame):
    def __init__(self, parent: tk.Misc, window: "SetupWindow", *about: str) -> None:
        super().__init__(parent, bg=PAPER)
        self.window, self.app, self.about = window, window.app, about
        self.build(self.app.settings)

    def build(self, settings: Settings) -> None:
        raise NotImplementedError

    def see(self, pixels: Pixels, state: State) -> None:
        """Called for each frame."""

    def change(self, **changes: Any) -> None:
        self.app.change(**changes)
        self.window.turn_to(type(self), *self.about)

    def say(self, text: str, bold: bool = False) -> tk.Label:
        label = words(self, text, WIDTH, font=font(bold=bold))
        label.pack(fill="x", pady=4)
        return label

    def offer(self, text: str, push: Any, chosen: bool = False, note: str = "") -> None:
        line = row(self)
        button(line, text, push, 220, chosen).pack(side="left")
        words(line, note, WIDTH - 240).pack(side="left", padx=12)

    def event_row(self, event: str, scale: Scale, threshold: float) -> Slider:
        """Its name, its meter with the threshold on it, and its key."""
        line, key = row(self), self.app.steering.controller.bindings.get(event)
        words(line, event.replace("_", " ").capitalize(), 100).place(rely=0.5, anchor="w")
        slider = Slider(line, scale, threshold, partial(self._set_threshold, event), 250)
        slider.pack(side="left", padx=(104, 6))
        name = str(key).replace("_", " ") if key else "Choose a key"
        push = partial(self.window.turn_to, KeyChooser, event)
        button(line, name, push, 168, bool(key)).pack(side="left")
        return slider

    def _set_threshold(self, event: str, value: float) -> None:
        self.app.change(thresholds=self.app.settings.thresholds | {event: value})


class Use(Page):
    _NOTES = (
        ("pages", "Turn pages", "A turn to your right is Page Down, and to your left is Page Up."),
        ("arrows", "Arrow keys", "An arrow key is held down while you look that way."),
        ("pointer", "Move the pointer", "It starts at once. Rest it on a button to click."),
        ("opentrack", "opentrack", "Look around in a flight or driving simulator."),
    )

    def build(self, settings: Settings) -> None:
        self.say("What should your head do?", bold=True)
        for name, text, note in self._NOTES:
            self.offer(text, partial(self._toggle, name), self._is_on(name), note)
        self.say("Shake your head to pause, and again to resume.", bold=True)
        sound = partial(self.change, pause_sound=not settings.pause_sound)
        note = "A falling tone on pausing, and a rising one on resuming."
        self.offer(
            f"Sound is {'on' if settings.pause_sound else 'off'}", sound, settings.pause_sound, note
        )
        self.offer("Add to the menu", self._add_to_menu, note="Start it like any other program.")
        self._result = self.say("Every change is saved, and the next start carries on with it.")

    def _is_on(self, name: str) -> bool:
        settings = self.app.settings
        if name in ("pointer", "opentrack"):
            return bool(getattr(settings, f"{name}_on"))
        return PRESETS[name].items() <= settings.keys.items()

    def _toggle(self, name: str) -> None:
        """The pointer goes with either set of keys, so that its user can choose those too."""
        settings, on = self.app.settings, not self._is_on(name)
        rivals = ("pages", "arrows") if name in ("pages", "arrows") else (name,)
        dropped = [pair for rival in rivals for pair in PRESETS.get(rival, {}).items()]
        keys = dict(pair for pair in settings.keys.items() if pair not in dropped)
        keys |= preset_keys(name, self.app.model.classes) if on and name in PRESETS else {}
        self.change(keys=keys, **{f"{name}_on": on} if name in ("pointer", "opentrack") else {})

    def _add_to_menu(self) -> None:
        try:
            add_to_menu()
            self._result.configure(text="Added. Look for “facepose control” among your programs.")
        except FaceposeError as error:
            self.app.problem = str(error)


class Camera(Page):
    def build(self, settings: Settings) -> None:
        self.say("Which camera should watch you?", bold=True)
        source = settings.source_name
        found = dict(cameras(source)) | ({source: ""} if is_camera(source) else {})
        for number, name in sorted(found.items())[:4]:
            self.offer(
                f"Camera {number}", partial(self.change, source_name=number), number == source, name
            )
        if not found:
            self.say("No camera was found. Plug one in, and come back to this page.")
        note = "To try it without a camera." if is_camera(source) else Path(source).name
        self.offer("A video file…", self._choose_file, not is_camera(source), note)
        self.say("You should look as you do in a mirror. If not:", bold=True)
        mirror = partial(self.change, source_mirrored=not settings.source_mirrored)
        self.offer("Swap left and right", mirror, settings.source_mirrored)
        turn = partial(self.change, source_rotate=(settings.source_rotate + 90) % 360)
        self.offer("Turn the picture", turn, bool(settings.source_rotate))

    def _choose_file(self) -> None:
        if file := filedialog.askopenfilename(parent=self, title="Choose a video"):
            self.change(source_name=os.path.normpath(file))


class Movements(Page):
    def build(self, settings: Settings) -> None:
        others = {event: settings.threshold(event) for event in (TILT_LEFT, TILT_RIGHT, *GESTURES)}
        thresholds = {**self.app.steering.tracker.thresholds, **others}
        self._sliders = {
            event: self.event_row(
                event,
                Scale(Settings().threshold(event) if event in GESTURES else 4, 45, 1, "°"),
                degrees,
            )
            for event, degrees in thresholds.items()
        }
        self.say("A movement counts when its bar passes the black line.")

    def see(self, pixels: Pixels, state: State) -> None:
        yaw, pitch, roll = (a or 0.0 for a in self.app.steering.controller.user.pose or (0, 0, 0))
        readings = {
            "left": -yaw,
            "right": yaw,
            "up": pitch,
            "down": -pitch,
            TILT_LEFT: roll,
            TILT_RIGHT: -roll,
        }
        readings |= {state.gesture.name: state.gesture.degrees} if state.gesture else {}
        for event, slider in self._sliders.items():
            slider.meter(readings.get(event, 0))


class Pointer(Page):
    _SLIDERS = (
        ("pointer_fine", "Speed: pixels for each degree of a slow movement", Scale(2, 80, 2, "")),
        (
            "pointer_reach",
            "Reach: the turn that takes it to the side of the screen",
            Scale(4, 40, 1, "°"),
        ),
        (
            "pointer_dwell",
            "Dwell: the rest that clicks. At 0 it never does",
            Scale(0, 4, 0.1, " s"),
        ),
        (
            "pointer_radius",
            "Steadiness: the pixels that it may wander while resting",
            Scale(2, 60, 2, ""),
        ),
    )

    def build(self, settings: Settings) -> None:
        toggle = partial(self.change, pointer_on=not settings.pointer_on)
        self.offer(
            f"The pointer is {'on' if settings.pointer_on else 'off'}", toggle, settings.pointer_on
        )
        for name, text, scale in self._SLIDERS:
            self.say(text)
            Slider(row(self), scale, getattr(settings, name), partial(self._set, name), 525).pack(
                side="left"
            )

    def _set(self, name: str, value: float) -> None:
        self.app.change(**{name: value})


class KeyChooser(Page):
    """Takes a real key, or one of the usual ones for someone who has only the pointer."""

    _USUAL = (
        ("page_down", "page_up", "enter", "space", "esc"),
        ("left", "right", "up", "down", "tab"),
        ("click", "right_click", "double_click", "drag", "backspace"),
        ("scroll_up", "scroll_down", "next_click", "recentre", "pause"),
    )
    _MODES = (("tap", "Tap it once"), ("repeat", "Repeat it"), ("hold", "Hold it down"))
    _MODIFIERS = ("ctrl", "alt", "shift", "cmd")

    def build(self, settings: Settings) -> None:
        event, *chosen = self.about
        mode = chosen[0] if chosen else Binding.parse(settings.keys.get(event, "a")).mode
        self._event, self._prefix, self._held = event, f"{mode}:" * (mode != "tap"), list[str]()
        self.say(f"Press the key for “{event.replace('_', ' ')}”, or choose one here.", bold=True)
        for names in self._USUAL:
            line = row(self)
            for name in names:
                button(line, name.replace("_", " "), partial(self._choose, name), 129).pack(
                    side="left"
                )
        if event not in GESTURES:
            self.say("While the movement lasts:")
            line = row(self)
            for name, text in self._MODES:
                push = partial(self.window.turn_to, KeyChooser, event, name)
                button(line, text, push, 215, name == mode).pack(side="left")
        line = row(self)
        button(line, "No key", partial(self._choose, None), 322).pack(side="left", pady=14)
        button(line, "Back", self._back, 322).pack(side="left")
        self.bind("<KeyPress>", self._press)
        self.bind("<KeyRelease>", self._release)
        self.after_idle(self.focus_force)

    def _press(self, event: "tk.Event[Any]") -> str:
        is_typed = event.char.isprintable() and event.char.strip()
        name = event.char if is_typed else event.keysym.lower()
        try:
            name = keys_of(name)[0].removesuffix("_l").removesuffix("_r")
        except FaceposeError as error:
            self.app.problem = str(error)
            return "break"
        if name in self._MODIFIERS:
            self._held += [name] * (name not in self._held)
        else:  # A character has its shift in it already.
            held = [key for key in self._held if not (is_typed and self._held == ["shift"])]
            self._choose("+".join([*held, name]))
        return "break"

    def _release(self, _: object) -> None:
        if self._held:
            self._choose("+".join(self._held))

    def _choose(self, key: str | None) -> None:
        keys = {
            event: text for event, text in self.app.settings.keys.items() if event != self._event
        }
        self._held = []
        if self.app.change(keys=keys | ({self._event: self._prefix + key} if key else {})):
            self._back()

    def _back(self) -> None:
        self.window.turn_back()
