"""The window itself: the camera's picture and the trial on the left, and a page on the right."""

import tkinter as tk
from functools import partial
from typing import TYPE_CHECKING

from facepose.control import status
from facepose.control.actions import Point
from facepose.control.setup import pages, switch_page
from facepose.control.setup.widgets import (
    ACCENT,
    FAINT,
    INK,
    PAPER,
    WARNING,
    button,
    font,
    row,
    words,
)
from facepose.control.window import Display, covers, thumbnail
from facepose.imaging.samples import Pixels
from facepose.results import State

if TYPE_CHECKING:
    from facepose.control.setup.app import App

_SIZE, _SIDE, _PICTURE = (980, 620), 300, 210  # pixels
_DRAW_EVERY = 0.06  # seconds
_TABS: dict[str, type[pages.Page]] = {
    "Use": pages.Use,
    "Camera": pages.Camera,
    "Movements": pages.Movements,
    "Pointer": pages.Pointer,
    "Face switch": switch_page.Switches,
}


class SetupWindow:
    def __init__(self, display: Display, app: "App") -> None:
        self.app, self._pushed, self._drawn = app, list[str](), -1.0
        top = self.top = tk.Toplevel(display.root, bg=PAPER, padx=10, pady=8)
        top.title("facepose set-up")
        x, y = (max(whole - own, 0) // 2 for whole, own in zip(display.size, _SIZE, strict=True))
        top.geometry("{}x{}+{}+{}".format(*_SIZE, x, y))
        top.resizable(False, False)
        top.protocol("WM_DELETE_WINDOW", partial(self._pushed.append, "quit"))
        side, main = tk.Frame(top, bg=PAPER, width=_SIDE), tk.Frame(top, bg=PAPER)
        side.pack(side="left", fill="y")
        side.pack_propagate(False)
        main.pack(side="left", fill="both", expand=True, padx=(14, 0))
        self._tabs, self._body = row(main), row(main)
        self._photo = tk.PhotoImage(master=top)
        tk.Label(side, image=self._photo, bg=INK, width=_SIDE, height=_PICTURE, bd=0).pack(pady=2)
        self._sees = words(side, width=_SIDE, font=font(bold=True))
        self._sees.pack(fill="x", pady=4)
        words(side, "Trial: no key is pressed until Start.", bg=FAINT, padx=8, pady=6).pack(
            fill="x"
        )
        self._trial = words(
            side, "", _SIDE - 16, bg=FAINT, fg=ACCENT, font=font(20, True), padx=8, height=2
        )
        self._trial.pack(fill="x")
        self._problem = words(side, width=_SIDE, fg=WARNING, font=font(14))
        button(side, "Start", partial(self._pushed.append, "start"), _SIDE, chosen=True).pack(
            side="bottom"
        )
        button(side, "Recentre", partial(self._pushed.append, "recentre"), _SIDE).pack(
            side="bottom", pady=4
        )
        self._problem.pack(fill="x", pady=4)
        self._tab: type[pages.Page] = pages.Use
        self.turn_back()
        top.update()

    def turn_to(self, kind: type["pages.Page"], *about: str) -> None:
        self._tab = kind if kind in _TABS.values() else self._tab
        for child in (*self._tabs.winfo_children(), *self._body.winfo_children()):
            child.destroy()
        for name, tab in _TABS.items():
            button(self._tabs, name, partial(self.turn_to, tab), 129, tab is self._tab).pack(
                side="left"
            )
        self._page = kind(self._body, self, *about)
        self._page.pack(fill="both", pady=6)

    def turn_back(self) -> None:
        self.turn_to(self._tab)

    def covers(self, point: Point) -> bool:
        return covers(self.top, point)

    def commands(self) -> list[str]:
        pushed = self._pushed.copy()
        self._pushed.clear()
        return pushed

    def show(self, pixels: Pixels, state: State) -> None:
        self._page.see(pixels, state)
        if abs(state.time - self._drawn) < _DRAW_EVERY:
            return
        self._drawn, controller = state.time, self.app.steering.controller
        picture = thumbnail(pixels, state, self.app.settings.source_mirrored, (_SIDE, _PICTURE))
        self._photo.configure(data=picture, format="ppm")
        paused = f"Paused. {status.ways_to_pause(controller)} resumes" * controller.paused
        self._sees.configure(text=paused or status.sight(controller, state).replace("_", " "))
        self._trial.configure(text=controller.did.replace("_", " "))
        self._problem.configure(text=self.app.problem)
