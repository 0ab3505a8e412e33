"""Everything that belongs to one tab. It lives in memory only."""

from copy import copy
from dataclasses import replace
from typing import Any

from facepose.errors import FaceposeError
from facepose.formats.loading import load
from facepose.imaging.reading import Pixels
from facepose.inference.framed import Framed
from facepose.inference.model import Model
from facepose.live.lesson import Lesson
from facepose.live.tracker import Tracker
from facepose.studio import pictures
from facepose.studio.examples import Examples
from facepose.studio.run import Run


class Session:
    """The page may call the methods that `COMMANDS` names."""

    def __init__(self, models: list[Model]) -> None:
        self.models, self.examples = list(models), Examples()
        self.tracker = Tracker(models[0])
        self.run: Run | None = None
        self.connected = False
        self._lesson: tuple[Lesson, Tracker] | None = None
        self._sample: tuple[object, Framed] | None = None

    @property
    def model(self) -> Model:
        return self.tracker.model

    def twin(self) -> "Session":
        """For a duplicated tab: the same content, and from now on its own."""
        twin = Session(self.models)
        twin.examples = copy(self.examples)
        twin.examples.by_number = dict(self.examples.by_number)
        twin.choose_model(self.models.index(self.model))
        return twin

    def as_json(self) -> dict[str, Any]:
        return {
            "models": [model.name for model in self.models],
            "model": self.models.index(self.model),
            "answers": self.model.classes,
            "snapshots": list(self.model.snapshots),
            "can_calibrate": bool(self.model.head.boundaries),
            "hold": self.tracker.hold,
            "classes": self.examples.as_json(),
            "training": bool(self.run and self.run.status["running"]),
        }

    def see(self, pixels: Pixels, time: float) -> dict[str, Any]:
        """Answer one frame, and take an example from it during a lesson."""
        lesson, tracker = self._lesson or (None, self.tracker)
        state = tracker.update(pixels, time)
        answer = pictures.reading(tracker.model, state.face)
        answer |= {"direction": state.direction, "events": state.events}
        if not (lesson and (cue := lesson.cue(time))):
            self._lesson = None
            return answer
        if state.face and (example := lesson.capture(pixels, state.face.box, time)):
            self.examples.add(example)
        return answer | {"cue": {"words": cue.words, **cue._asdict()}}

    def sample(self) -> Framed:
        """Pictures on which to try the model's units."""
        key = self.model.preparation, self.examples.last_number, self.examples.dataset()
        if not self._sample or self._sample[0] != key:
            self._sample = key, pictures.sample_windows(self.model, key[2])
        return self._sample[1]

    def add_model(self, model: Model) -> None:
        """It goes live at once."""
        same = sum(other.name.split(" #")[0] == model.name for other in self.models)
        self.models.append(replace(model, name=f"{model.name} #{same + 1}") if same else model)
        self.choose_model(-1)

    def choose_model(self, number: int) -> None:
        self.tracker = Tracker(self.models[number], hold=self.tracker.hold)

    def set_hold(self, seconds: float) -> None:
        self.tracker.hold = seconds

    def calibrate(self) -> None:
        self.tracker.calibrate()

    def start_lesson(self, classes: list[str]) -> None:
        self._lesson = Lesson(classes), Tracker(load("webcam"))

    def stop_lesson(self) -> None:
        self._lesson = None

    def start_training(self, recipe: str | None) -> None:
        if self.run and self.run.status["running"]:
            raise FaceposeError("Training is already running.")
        if empty := [group["name"] for group in self.examples.as_json() if not group["examples"]]:
            raise FaceposeError(f"Record some examples of “{empty[0]}”, or delete that class.")
        self.run = Run(self.examples.dataset(), recipe or None, self.add_model)

    def stop_training(self) -> None:
        if self.run:
            self.run.stop.set()

    def add_class(self, name: str) -> None:
        self.examples.add_class(name)

    def rename_class(self, old: str, new: str) -> None:
        self.stop_lesson()
        self.examples.rename_class(old, new)

    def remove_class(self, name: str) -> None:
        self.examples.remove_class(name)

    def remove_examples(self, numbers: list[int]) -> None:
        for number in numbers:
            self.examples.by_number.pop(number, None)


COMMANDS = (
    *("choose_model", "set_hold", "calibrate", "start_lesson", "stop_lesson"),
    *("start_training", "stop_training"),
    *("add_class", "rename_class", "remove_class", "remove_examples"),
)
