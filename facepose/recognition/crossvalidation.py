"""Scoring a recipe on people whom it was not trained on."""

from typing import Any

from facepose.datasets import Dataset, folds_by_person
from facepose.files import PathLike
from facepose.imaging.window import Box
from facepose.recognition.evaluation import Answer, Evaluation
from facepose.recognition.model import Model
from facepose.recognition.recipes import Recipe
from facepose.recognition.training import fit, make_plan
from facepose.recognition.views import View
from facepose.recognition.windows import NO_FACE_FOUND, read_windows


def crossvalidate(
    data: Dataset,
    recipe: Recipe | str | None = None,
    *,
    folds: int = 5,
    start: Model | PathLike | None = None,
    validate: Dataset | None = None,
    seed: int = 0,
    progress: bool = False,
    **changes: Any,
) -> Evaluation:
    """Train `folds` models as `train` would, each scored on the people that it did not see.

    A picture in which no face is found counts as wrong.
    """
    plan = make_plan(data, recipe, start, changes)
    splits = folds_by_person(data, folds, seed)
    windows = read_windows(data, plan.preparation, progress)
    held = read_windows(validate, plan.preparation, progress) if validate else None
    row = {id(example): i for i, example in enumerate(windows.dataset.examples)}
    faceless = {skip.name for skip in windows.dataset.skipped if skip.reason == NO_FACE_FOUND}
    answers: list[Answer] = []
    seen: list[bool | None] = []
    for training, test in splits:
        rows = [row[id(example)] for example in training.examples if id(example) in row]
        model = fit(windows.subset(rows), plan, held, seed, snapshots=(), progress=progress)
        fold = []
        for example in test.examples:
            if (i := row.get(id(example))) is not None:
                face = model.judge(View(windows.pixels[i], Box(0, 0, 0, 0)))
                copy = int(windows.fingerprints[i]) in model.provenance.fingerprints
                fold.append(Answer(example, example.label, face, copy))
            elif example.name in faceless:
                fold.append(Answer(example, example.label, None))
        answers += fold
        seen.append(model.provenance.has_seen([a.example for a in fold]))
    skipped = tuple(skip for skip in windows.dataset.skipped if skip.reason != NO_FACE_FOUND)
    any_seen = any(seen) or any(answer.trained_on for answer in answers)
    people_seen = True if any_seen else None if None in seen else False
    return Evaluation(tuple(answers), data.classes, people_seen, skipped, data.synthetic)
