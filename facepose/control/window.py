"""The small status window, and the sign beside the pointer. Neither takes the keyboard's focus.

They use Tk because OpenCV's window takes the focus, and would swallow the keys that we press.
"""

import ctypes
import sys
import tkinter as tk
from functools import partial
from typing import Any

import cv2
import numpy as np

from facepose.control import status
from facepose.control.actions import Point
from facepose.control.controller import Controller
from facepose.control.mouse import KINDS
from facepose.errors import FaceposeError
from facepose.imaging.samples import Pixels
from facepose.results import State

_INK, _PAPER, _BUTTON, _ACCENT = "#1c2028", "#ffffff", "#3a4150", "#00796b"
_BANNERS = {status.ACTIVE: _ACCENT, status.WAITING: "#8a6100", status.PAUSED: "#b3321b"}
_WIDTH, _PICTURE_HEIGHT, _MARGIN = 270, 96, 64
_PICTURE_EVERY = 0.2  # seconds; drawing it costs more than tracking does
_OFF_THE_SCREEN = "+-9999+-9999"
_SIGN_GAP = 18  # pixels from the pointer, so that a click never lands on the sign


class Display:
    """The connection to the screen. Use it in a `with` block."""

    def __init__(self) -> None:
        try:
            self.root = tk.Tk(className="facepose")
        except tk.TclError as error:
            raise FaceposeError(f"the display cannot be reached: {error}") from None
        self.root.withdraw()
        self.size = self.root.winfo_screenwidth(), self.root.winfo_screenheight()

    def close(self) -> None:
        self.root.destroy()

    def clear(self) -> None:
        """Close every window."""
        for window in self.root.winfo_children():
            window.destroy()

    def panels(self, controller: Controller, with_window: bool) -> list[Any]:
        window = [StatusWindow(self, controller)] if with_window else []
        return [*window, Sign(self, controller)]

    def panel(self, name: str) -> tk.Toplevel:
        """A hidden window that stays on top, and that the desktop never gives the focus to."""
        panel = tk.Toplevel(self.root, background=_INK)
        panel.withdraw()
        panel.title(name)
        panel.overrideredirect(True)
        panel.attributes("-topmost", True)
        if sys.platform == "darwin":
            panel.tk.call(
                "::tk::unsupported::MacWindowStyle", "style", panel, "help", "noActivates"
            )
        elif sys.platform == "win32":
            panel.update_idletasks()
            user32, extended_style, no_activate = ctypes.windll.user32, -20, 0x08000000
            frame = user32.GetParent(panel.winfo_id())
            style = user32.GetWindowLongW(frame, extended_style)
            user32.SetWindowLongW(frame, extended_style, style | no_activate)
        return panel


class StatusWindow:
    """Whether it is active, what it sees and what it last did, above large buttons."""

    def __init__(
        self, display: Display, controller: Controller, with_settings: bool = False
    ) -> None:
        self._controller, self._panel = controller, display.panel("facepose")
        controller.mouse.on_window = self.covers
        buttons = ["pause", "recentre", "move", "quit", *KINDS * controller.settings.pointer_on]
        buttons += ["settings"] * with_settings
        across = 3 if controller.settings.pointer_on else 2
        self._panel.columnconfigure(list(range(across)), minsize=_WIDTH // across)
        self._labels: dict[str, tk.Label] = {}
        self._shown: dict[str, tuple[str, str]] = {}
        self._pushed: list[str] = []
        self._photo = tk.PhotoImage(master=self._panel)
        self._pictured = -np.inf
        self._corner, self._quitting = 0, False
        for row, name in enumerate(("banner", "picture", "sees", "did", "hint")):
            self._add(name).grid(row=row, columnspan=across, sticky="ew")
        self._labels["banner"].configure(font=("Helvetica", -24, "bold"), pady=4)
        self._labels["picture"].configure(image=self._photo, height=_PICTURE_HEIGHT)
        self._show("hint", f"Pause: {status.ways_to_pause(controller)}")
        for number, name in enumerate(buttons):
            button = self._add(name)
            button.configure(pady=12)
            span = across if name == "settings" else 1
            row, column = divmod(number, across)
            button.grid(row=5 + row, column=column, columnspan=span, sticky="ew", padx=2, pady=2)
            button.bind("<Button-1>", partial(self._push, name))
            self._show(name, name.capitalize(), _BUTTON)
        self._place()
        self._panel.deiconify()

    def covers(self, point: Point) -> bool:
        return covers(self._panel, point)

    def commands(self) -> list[str]:
        """The buttons pushed since the last call."""
        pushed, self._pushed = self._pushed, []
        return pushed

    def show(self, pixels: Pixels, state: State) -> None:
        controller, headline = self._controller, status.headline(self._controller)
        self._show("banner", headline, _BANNERS[headline])
        self._show("sees", status.sight(controller, state))
        self._show("did", f"Last: {controller.did}")
        self._show("pause", "Resume" if controller.paused else "Pause", _BUTTON)
        for kind in self._labels.keys() & KINDS:
            self._show(
                kind, kind.capitalize(), _ACCENT if kind == controller.mouse.kind else _BUTTON
            )
        if abs(state.time - self._pictured) >= _PICTURE_EVERY:
            self._pictured = state.time
            mirrored, size = controller.settings.source_mirrored, (_WIDTH, _PICTURE_HEIGHT)
            self._photo.configure(data=thumbnail(pixels, state, mirrored, size), format="ppm")
            self._panel.lift()

    def _add(self, name: str) -> tk.Label:
        # A width of one letter lets the grid decide, so that long words never resize the window.
        label = tk.Label(self._panel, fg=_PAPER, bg=_INK, font=("Helvetica", -14), bd=0, pady=3)
        label.configure(width=_WIDTH if name == "picture" else 1)
        self._labels[name] = label
        return label

    def _show(self, name: str, words: str, colour: str = _INK) -> None:
        if self._shown.get(name) != (words, colour):
            self._shown[name] = words, colour
            self._labels[name].configure(text=words.replace("_", " "), bg=colour)

    def _push(self, name: str, _: object) -> None:
        # Someone with no other mouse could not start it again, so quitting takes two clicks.
        sure, self._quitting = self._quitting, name == "quit"
        self._show("quit", "Really quit?" if self._quitting else "Quit", _BUTTON)
        if name == "move":
            self._corner += 1
            self._place()
        elif name != "quit" or sure:
            self._pushed.append(name)

    def _place(self) -> None:
        across, down = ("--", "+-", "++", "-+")[self._corner % 4]
        self._panel.geometry(f"{across}{_MARGIN}{down}{_MARGIN}")


class Sign:
    """Beside the pointer: what resting will do, and a bar that fills until it does.

    It is mapped once and then moved away, since on macOS each mapping takes the keyboard.
    """

    _SIZE = 104, 30

    def __init__(self, display: Display, controller: Controller) -> None:
        self._screen, self._controller = display.size, controller
        self._panel = display.panel("facepose sign")
        width, height = self._SIZE
        self._canvas = tk.Canvas(self._panel, width=width, height=height, bg=_INK)
        self._canvas.configure(highlightthickness=0)
        self._canvas.pack()
        self._bar = self._canvas.create_rectangle(0, 0, 0, height, fill=_ACCENT, width=0)
        middle = width / 2, height / 2
        self._words = self._canvas.create_text(middle, fill=_PAPER, font=("Helvetica", -14, "bold"))
        self._shown: tuple[str, float, Point] | None = None
        self._hide()
        self._panel.deiconify()

    def commands(self) -> list[str]:
        return []

    def show(self, *_: object) -> None:
        mouse, words = self._controller.mouse, status.next_click(self._controller)
        # A pointer on its way somewhere starts a dwell at every step, and needs no sign.
        wanted = mouse.dwell.progress > 0.2 or (words != KINDS[0] and not self._controller.paused)
        shown = (words, mouse.dwell.progress, mouse.pointer.place) if wanted else None
        if shown == self._shown:
            return
        if shown:
            x, y = map(_beside, mouse.pointer.place, self._SIZE, self._screen)
            self._panel.geometry(f"+{x}+{y}")
            self._canvas.itemconfigure(self._words, text=words.replace("_", " "))
            self._canvas.coords(
                self._bar, 0, 0, self._SIZE[0] * mouse.dwell.progress, self._SIZE[1]
            )
        if not shown:
            self._hide()
        elif not self._shown:
            self._panel.attributes("-alpha", 1)
            self._panel.lift()
        self._shown = shown

    def _hide(self) -> None:
        self._panel.attributes("-alpha", 0)
        self._panel.geometry(_OFF_THE_SCREEN)


def covers(window: tk.Toplevel, point: Point) -> bool:
    x, y = point[0] - window.winfo_rootx(), point[1] - window.winfo_rooty()
    return 0 <= x < window.winfo_width() and 0 <= y < window.winfo_height()


def _beside(place: int, size: int, screen: int) -> int:
    return place + _SIGN_GAP if place + _SIGN_GAP + size <= screen else place - _SIGN_GAP - size


def thumbnail(pixels: Pixels, state: State, mirrored: bool, size: Point) -> bytes:
    """A grey frame as a mirror would show it, with the face boxed, as a PPM file."""
    scale = min(size[0] / pixels.shape[1], size[1] / len(pixels))
    small = cv2.cvtColor(cv2.resize(pixels, None, fx=scale, fy=scale), cv2.COLOR_GRAY2BGR)
    if state.face:
        cv2.rectangle(small, [round(side) for side in state.face.box.scaled(scale)], (200, 255, 0))
    return cv2.imencode(".ppm", small if mirrored else cv2.flip(small, 1))[1].tobytes()
