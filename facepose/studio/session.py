"""Everything that belongs to one tab. It lives in memory, and changes only on the event loop."""

from asyncio import Event, to_thread
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

from facepose.datasets import Dataset
from facepose.errors import FaceposeError
from facepose.evaluation.samples import Sample
from facepose.imaging.reading import Pixels
from facepose.inference.model import Model
from facepose.studio.examples import Examples
from facepose.studio.models import ModelEntry, named_apart
from facepose.studio.recording import Recording
from facepose.studio.run import Run
from facepose.studio.units import own_sample
from facepose.studio.viewer import Viewer
from facepose.training.planning import are_directions
from facepose.training.recipes import RECIPES


class Session:
    """The page shows `as_json` and decides nothing. Set `changed` to have it sent."""

    def __init__(self, models: list[Model]) -> None:
        self.models, self.chosen = [ModelEntry(model) for model in models], 0
        self.examples, self.viewer = Examples(), Viewer(models[0])
        self.saved_revision = self.examples.revision
        self.changed, self.connected = Event(), False
        self._recording: Recording | None = None
        self._recorded = ""
        self._run: Run | None = None
        self._run_revision = self._trained_revision = 0
        self._trained: dict[str, Any] | None = None  # the last run that gave a model
        self._setback = ""  # why a later one gave none
        self.unclear: list[
            list[Dataset]
        ] = []  # the ways to read each archive that waits for a choice
        self.picture: tuple[str, bytes] | None = None  # the last that was tried, for after a reload
        self.downloads: dict[str, Model | int] = {}  # by file: a model, or the examples' revision
        self._sample: tuple[object, Sample] | None = None

    def commands(self) -> dict[str, Callable[..., None]]:
        """What the page may call, by name."""
        examples, viewer = self.examples, self.viewer
        methods: list[Callable[..., None]] = [
            *(self.choose_model, self.discard_model, self.try_anyway, self.set_hold),
            *(self.settle_downloads, examples.clear_left_out),
            *(viewer.calibrate, viewer.stop_waiting, viewer.reset_calibration),
            *(self.start_lesson, self.stop_lesson, self.start_training, self.stop_training),
            *(examples.add_class, examples.rename_class, self.remove_class),
            *(examples.empty_class, examples.remove_example, examples.undo),
        ]
        return {method.__name__: method for method in methods}

    def as_json(self) -> dict[str, Any]:
        examples = self.examples
        return {
            "models": [one.original.name for one in self.models],
            "model": self.models[self.chosen].as_json() | {"number": self.chosen},
            "hold": self.viewer.tracker.hold,
            "calibration": self.viewer.status,
            "classes": examples.as_json(),
            "removed": examples.removals[-1].words if examples.removals else None,
            "left_out": [f"{name}: {why}" for name, why in examples.left_out.items()],
            "readings": [
                {"file": d.name, "classes": d.classes, "count": len(d)}
                for d in (*self.unclear, [])[0]
            ],
            "downloads": list(self.downloads),
            "kept_picture": self.picture and self.picture[0],
            "recording": bool(self._recording),
            "recorded": self._recorded,
            "training": self._run and self._run.status,
            "trained": self._trained,
            "outdated": examples.revision != self._trained_revision,
            "setback": self._setback,
            "unsaved": self._unsaved(),
        }

    @property
    def holds_work(self) -> bool:
        return bool(self.examples.kept or self._unsaved())

    def as_closed_tab(self) -> dict[str, Any]:
        examples = self.examples
        classes = ", ".join(examples.dataset().classes)
        work = [f"{len(examples.kept):,} examples of {classes:.80}"] if examples.kept else []
        work += [one.original.name for one in self.models if one.unsaved]
        return {"work": "; ".join(work), "unsaved": bool(self._unsaved())}

    def twin(self) -> "Session":
        """For a duplicated tab: the same content, and from now on its own."""
        twin, viewer = copy(self), self.viewer
        twin.models, twin.examples = list(self.models), self.examples.twin()
        twin.unclear, twin.downloads = list(self.unclear), dict(self.downloads)
        twin.viewer = Viewer(viewer.model, viewer.tracker.hold, viewer.calibration)
        twin.changed, twin._recording, twin._run = Event(), None, None
        return twin

    def see(self, pixels: Pixels, time: float) -> dict[str, Any]:
        """Answer one frame, and take an example from it during a lesson."""
        if self._recording or self.viewer.waiting:
            self.changed.set()
        cue = self._recording and self._recording.see(pixels, time)
        if not cue:
            self.stop_lesson()
        return self.viewer.see(pixels, time) | {"cue": cue}

    async def sample(self, model: Model) -> Sample:
        """Some of the examples, as `model` sees them."""
        key = model.preparation, self.examples.revision
        if not self._sample or self._sample[0] != key:
            self._sample = key, await to_thread(own_sample, model, self.examples.dataset())
        return self._sample[1]

    def add_model(self, model: Model, unsaved: bool = False) -> None:
        """It goes live at once."""
        self.models.append(ModelEntry(named_apart(model, self.models), unsaved, can_go=True))
        self.choose_model(len(self.models) - 1)

    def choose_model(self, number: int) -> None:
        self.viewer.use(self.models[number].model)
        self.chosen = number

    def discard_model(self, number: int) -> None:
        if self.models[number].can_go:
            gone = self.models.pop(number).original.name
            self._trained = (
                None if self._trained and self._trained["name"] == gone else self._trained
            )
            self.choose_model(0)

    def settle_downloads(self, arrived: bool) -> None:
        """A page is never told whether the browser kept a download, so the user says."""
        for saved in self.downloads.values() if arrived else ():
            self.saved_revision = saved if isinstance(saved, int) else self.saved_revision
            self.models = [
                replace(m, unsaved=m.unsaved and m.original is not saved) for m in self.models
            ]
        self.downloads = {}

    def try_anyway(self, number: int) -> None:
        self.models[number] = replace(self.models[number], anyway=True)
        self.choose_model(number)

    def set_hold(self, seconds: float) -> None:
        self.viewer.tracker.hold = seconds

    def remove_class(self, number: int) -> None:
        self.stop_lesson()
        self.examples.remove_class(number)

    def start_lesson(self, classes: list[int], poses: bool = True) -> None:
        self._recording, self._recorded = Recording(self.examples, classes, poses), ""

    def stop_lesson(self, cause: str = "") -> None:
        if self._recording:
            self._recorded = f"{cause} {self._recording.report()}".strip()
            self._recording = None

    def start_training(self, recipe: str, poses: bool | None = None) -> None:
        if self._run:
            return
        data = self.examples.dataset()
        if len(data.classes) < 2:
            raise FaceposeError("Record some examples first, of two classes or more.")
        if poses is None and not (are_directions(data) or recipe in RECIPES):
            raise FaceposeError("First say what tells the classes apart.")
        self._run, self._setback = Run(data, recipe, poses is not False, self._hear), ""
        self._run_revision = self.examples.revision

    def stop_training(self) -> None:
        if self._run:
            self._run.stop.set()
            self._run, self._setback = None, "Stopped. No model was made or changed."

    def _hear(self, run: Run) -> None:
        if run is not self._run:  # It was stopped, and whatever it has made is not wanted.
            return
        self.changed.set()
        if not run.ended:
            return
        self._run = None
        if run.framed:
            self.examples.note_use(run.framed)
        if not run.model:
            self._setback = run.problem
            return
        self.add_model(run.model, unsaved=True)
        self._trained = run.status | {"name": self.models[-1].original.name}
        self._trained_revision = self._run_revision

    def _unsaved(self) -> list[str]:
        examples = bool(self.examples.kept) and self.examples.revision != self.saved_revision
        return ["your examples"] * examples + [s.original.name for s in self.models if s.unsaved]
