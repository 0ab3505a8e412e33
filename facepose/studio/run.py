"""One run of training, in a thread, with what the page shows of it meanwhile."""

from collections.abc import Callable
from threading import Event, Thread
from time import monotonic
from typing import Any

from facepose.datasets import Dataset
from facepose.errors import FaceposeError
from facepose.inference.framed import Framed
from facepose.inference.model import Model
from facepose.live.teaching import Taught, teach
from facepose.studio import pictures
from facepose.training.fitting import Progress

_REDRAW_EVERY = 0.08  # seconds


class Run:
    """`status` is replaced whole, so that it can be read at any moment."""

    def __init__(self, data: Dataset, recipe: str | None, deliver: Callable[[Model], None]) -> None:
        self.status: dict[str, Any] = {"running": True, "errors": [], "epochs": 1}
        self.stop = Event()
        self._data = data
        self._errors: list[float] = []
        self._sample: Framed | None = None
        self._drawn = 0.0
        Thread(target=self._train, args=[recipe, deliver], daemon=True).start()

    def _train(self, recipe: str | None, deliver: Callable[[Model], None]) -> None:
        outcome: dict[str, Any] = {"error": "Training failed; the terminal says why."}
        try:
            taught = teach(self._data, recipe, watch=self._watch, stop=self.stop)
            self._draw(taught.model)
            deliver(taught.model)
            left_out = [f"{skip.name}: {skip.reason}" for skip in taught.model.left_out]
            outcome = {"summary": self._summary(taught), "left_out": left_out}
        except FaceposeError as error:
            outcome = {"error": str(error)}
        finally:
            self.status = self.status | outcome | {"running": False}

    def _watch(self, progress: Progress) -> None:
        self._errors.append(progress.epoch.error)
        if monotonic() - self._drawn > _REDRAW_EVERY:
            self.status = self.status | {"epochs": progress.epochs}
            self._draw(progress.model())

    def _draw(self, model: Model) -> None:
        self._sample = self._sample or pictures.sample_windows(model, self._data)
        units = pictures.forming(model, self._sample)
        self.status = self.status | {"errors": list(self._errors), "units": units}
        self._drawn = monotonic()

    def _summary(self, taught: Taught) -> str:
        ending = f"Stopped after epoch {len(self._errors)}." if self.stop.is_set() else "Done."
        if not (scored := taught.evaluation):
            return f"{ending} There were too few examples to keep any back for a score."
        right = f"Right on {scored.accuracy:.0%} of {scored.count} examples that were kept back."
        return f"{ending} {right} {scored.who}"
