"""The page that records, trains and lists face switches."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from facepose.control import switches
from facepose.control.settings import Settings
from facepose.control.setup.pages import Page
from facepose.control.setup.widgets import Scale, font
from facepose.datasets import Example
from facepose.errors import FaceposeError
from facepose.files import unused_name
from facepose.imaging.samples import Pixels
from facepose.results import State
from facepose.training.lesson import Lesson
from facepose.training.teaching import Taught

_MOST = 3
_ASKED = {switches.OFF: "Keep your usual face", switches.ON: "Hold the expression"}


class Switches(Page):
    def build(self, settings: Settings) -> None:
        self._sliders = {}
        for name in settings.switches:
            self._sliders[name] = self.event_row(
                name, Scale(5, 99, 5, " %"), settings.threshold(name)
            )
        for name in list(settings.switches)[-1:]:
            self.offer(f"Remove {name.replace('_', ' ')}", partial(self._remove, name))
        if len(settings.switches) < _MOST:
            record = partial(self.window.turn_to, Recording)
            self.offer("Add a face switch", record, note="It takes 20 seconds. No picture is kept.")
        for text in self.about:
            self.say(text, bold=True)
        self.say(switches.ADVICE)

    def see(self, pixels: Pixels, state: State) -> None:
        for name, slider in self._sliders.items():
            slider.meter(self.app.steering.readings.get(name, 0) if state.face else 0)

    def _remove(self, name: str) -> None:
        """Its model stays on disk, since other settings may name it."""
        settings = self.app.settings
        tables = {
            table: dict(getattr(settings, table)) for table in ("switches", "keys", "thresholds")
        }
        for table in tables.values():
            table.pop(name, None)
        self.app.change(**tables)
        self.window.turn_to(Switches)


class Recording(Page):
    def build(self, settings: Settings) -> None:
        self._lesson = Lesson(switches.CLASSES, switches.LESSON, settings.source_mirrored)
        self._examples: list[Example] = []
        self._training: Future[Taught] | None = None
        self._cue = self.say("")
        self._cue.configure(font=font(30, bold=True), height=4)
        self.say("Move your head about as you will when you use it.")
        self.offer("Cancel", partial(self.window.turn_to, Switches))

    def see(self, pixels: Pixels, state: State) -> None:
        self.app.steering.controller.mouse.let_go()  # The head must move, and click nothing.
        if cue := self._lesson.cue(state.time):
            box = state.face.box if state.face else None
            self._examples += filter(None, [self._lesson.capture(pixels, box, state.time)])
            count = f"{cue.remaining + 0.5:.0f}"
            asked = (
                f"{_ASKED[cue.label]}… {count}"
                if cue.capturing
                else f"In {count}: {_ASKED[cue.label].lower()}"
            )
            self._cue.configure(text=asked if box else "No face in view")
        elif self._lesson.missed():
            self.window.turn_to(Switches, "Your face was not seen. Try again in better light.")
        elif not self._training:
            self._cue.configure(text="Learning…")
            self._training = ThreadPoolExecutor(1).submit(switches.learn, self._examples)
        elif self._training.done():
            self._add(self._training)

    def _add(self, training: Future[Taught]) -> None:
        settings, name = self.app.settings, f"switch_{len(self.app.settings.switches) + 1}"
        try:
            model, evaluation = training.result()
            path = unused_name(self.app.path.absolute().with_name("switch.npz"), {})
            replace(model, snapshots={}).save(path)
        except FaceposeError as error:
            return self.window.turn_to(Switches, str(error))
        keys = settings.keys | ({name: "click"} if settings.pointer_on else {})
        self.app.change(switches=settings.switches | {name: str(path)}, keys=keys)
        return self.window.turn_to(Switches, switches.verdict(evaluation))
