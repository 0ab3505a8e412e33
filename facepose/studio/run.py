"""One run of training, in a thread, with what the page shows of it meanwhile."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from time import monotonic
from typing import Any

from facepose.datasets import Dataset
from facepose.errors import FaceposeError
from facepose.evaluation.scoring import Evaluation
from facepose.inference.framed import Framed
from facepose.inference.model import Model
from facepose.studio import units
from facepose.training.fitting import Progress, fit
from facepose.training.recipes import RECIPES
from facepose.training.teaching import prepare
from facepose.training.trial import trial_score

_REDRAW_EVERY = 0.1  # seconds


class Run:
    """Calls `report` on the event loop whenever there is news.

    `status` is replaced whole, so it can be read at any moment. Once `ended`, there is either a
    `model`, or a `problem`.
    """

    def __init__(
        self, data: Dataset, recipe: str, poses: bool, report: Callable[["Run"], None]
    ) -> None:
        self.status: dict[str, Any] = {"words": "Reading the pictures…"}
        self.framed: Framed | None = None
        self.model: Model | None = None
        self.problem = "Training failed. The terminal says why."
        self.stop, self.ended = Event(), False
        self._report = partial(asyncio.get_running_loop().call_soon_threadsafe, report, self)
        self._errors: list[float] = []
        self._drawn = 0.0
        Thread(target=self._work, args=[data, recipe, poses], daemon=True).start()

    def _work(self, data: Dataset, recipe: str, poses: bool) -> None:
        try:
            self.model = self._train(data, recipe, poses)
        except FaceposeError as error:
            self.problem = str(error)
        finally:
            self.ended = True
            self._show()

    def _train(self, data: Dataset, recipe: str, poses: bool) -> Model | None:
        named = recipe if recipe in RECIPES else None
        framed, plan = prepare(data, named, None if named else poses, borrow=recipe == "webcam")
        self.framed = framed
        _check_faces(framed)
        watch, count = partial(self._watch, framed), len(framed.usable)
        self._begin("Step 1 of 2: training on most of the examples, to score the rest…")
        evaluation = trial_score(framed, plan, watch=watch, stop=self.stop)
        if self.stop.is_set():
            return None
        self._begin(f"Step 2 of 2: training on all {count} examples…")
        model = fit(framed, plan, watch=watch, stop=self.stop)
        self._draw(model, framed)
        learned = f"all {count} usable examples of {', '.join(model.classes)}"
        self._show(words=_score_words(evaluation), learned=learned)
        return model

    def _begin(self, words: str) -> None:
        self._errors = []
        self._show(words=words)

    def _watch(self, framed: Framed, progress: Progress) -> None:
        self._errors.append(progress.epoch.error)
        self.status = self.status | {"epochs": progress.epochs}
        if monotonic() - self._drawn > _REDRAW_EVERY:
            self._draw(progress.model(), framed)

    def _draw(self, model: Model, framed: Framed) -> None:
        self._show(errors=list(self._errors), units=units.forming(model, framed))
        self._drawn = monotonic()

    def _show(self, **news: Any) -> None:
        self.status = self.status | news
        with suppress(RuntimeError):  # The server has stopped.
            self._report()


def _check_faces(framed: Framed) -> None:
    usable = {shown.example.label for shown in framed.usable}
    if faceless := [name for name in framed.dataset.classes if name not in usable]:
        raise FaceposeError(
            f"No face was found in any example of “{faceless[0]}”. "
            "For pictures of other things, choose the recipe textbook, which takes them whole."
        )


def _score_words(scored: Evaluation | None) -> str:
    if not scored:
        return "There were too few different examples to keep any back for a score."
    people = "drawn (synthetic) heads" if scored.synthetic else "people"
    which = "the last fifth of every recording or folder, so expect less on other people"
    if scored.people_seen is False:
        which = f"all those of {len(scored.by_person)} of the {people}, whom it had not seen"
    return (
        f"Right on {scored.accuracy:.0%} of {scored.count} examples; one answer for all would get "
        f"{scored.baseline:.0%}. They were kept back from a trial run: {which}."
    )
