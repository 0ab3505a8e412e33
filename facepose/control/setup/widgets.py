"""Buttons and sliders that are large enough for a head pointer, and need no dragging."""

import tkinter as tk
from collections.abc import Callable
from typing import Any, NamedTuple

TARGET = 56  # pixels each way, at least
INK, PAPER, FAINT, ACCENT, WARNING = "#1c2028", "#ffffff", "#e4e7ec", "#00796b", "#b3321b"


def font(size: int = 16, bold: bool = False) -> tuple[str, int, str]:
    return "Helvetica", -size, "bold" if bold else "normal"


def words(parent: tk.Misc, text: str = "", width: int = 0, **looks: Any) -> tk.Label:
    usual: dict[str, Any] = {
        "font": font(),
        "bg": PAPER,
        "fg": INK,
        "justify": "left",
        "anchor": "w",
    }
    return tk.Label(parent, text=text, wraplength=width, **usual | looks)


def button(
    parent: tk.Misc,
    text: str,
    push: Callable[[], object],
    width: int = TARGET,
    chosen: bool = False,
) -> tk.Frame:
    """In a frame of its own, since Tk sizes a button in letters."""
    frame = tk.Frame(parent, width=width, height=TARGET)
    paper, ink = (ACCENT, PAPER) if chosen else (FAINT, INK)
    colours = {"bg": paper, "fg": ink, "activebackground": paper, "activeforeground": ink}
    made = tk.Button(
        frame, colours, text=text, command=push, font=font(bold=chosen), wraplength=width - 6
    )
    made.configure(relief="flat", bd=0, padx=0, highlightthickness=2, highlightbackground=PAPER)
    made.place(relwidth=1, relheight=1)
    return frame


def row(parent: tk.Misc) -> tk.Frame:
    frame = tk.Frame(parent, bg=PAPER)
    frame.pack(fill="x", pady=2)
    return frame


class Scale(NamedTuple):
    least: float
    most: float
    step: float
    unit: str


class Slider(tk.Frame):
    """− and + on each side of a track, which takes a click anywhere, and may be a meter too."""

    def __init__(
        self,
        parent: tk.Misc,
        scale: Scale,
        value: float,
        changed: Callable[[float], object],
        width: int,
    ) -> None:
        super().__init__(parent, bg=PAPER)
        self._scale, self._value, self._changed, self._width = scale, value, changed, width
        track = self._track = tk.Canvas(
            self, width=width, height=TARGET - 4, bg=FAINT, highlightthickness=0
        )
        self._bar = track.create_rectangle(0, 0, 0, TARGET, width=0)
        self._mark = track.create_line(0, 0, 0, TARGET, width=4, fill=INK)
        self._number = track.create_text(0, TARGET / 2 - 2, font=font(bold=True), fill=INK)
        button(self, "−", lambda: self._set(self._value - scale.step)).pack(side="left")
        track.pack(side="left", padx=2)
        button(self, "+", lambda: self._set(self._value + scale.step)).pack(side="left")
        for event in ("<Button-1>", "<B1-Motion>"):
            track.bind(event, lambda event: self._set(event.x / width * scale.most))
        self._draw()

    def meter(self, reading: float) -> None:
        self._track.coords(self._bar, 0, 0, self._place(max(reading, 0)), TARGET)
        self._track.itemconfigure(
            self._bar, fill="#4fc3b0" if reading >= self._value else "#aab2bf"
        )

    def _set(self, value: float) -> None:
        least, most, step, _ = self._scale
        value = round(min(max(round(value / step) * step, least), most), 2)
        if value != self._value:
            self._value = value
            self._draw()
            self._changed(value)

    def _draw(self) -> None:
        x, on_the_left = self._place(self._value), self._value > self._scale.most / 2
        self._track.coords(self._mark, x, 0, x, TARGET)
        self._track.coords(self._number, x + (-8 if on_the_left else 8), TARGET / 2 - 2)
        shown = f"{self._value:.3g}{self._scale.unit}"
        self._track.itemconfigure(self._number, text=shown, anchor="e" if on_the_left else "w")

    def _place(self, value: float) -> float:
        return min(value / self._scale.most, 1) * (self._width - 4) + 2
