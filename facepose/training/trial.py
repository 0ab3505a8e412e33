"""A trial run on most of the examples, which gives an honest score for the rest."""

from dataclasses import replace
from threading import Event

from facepose.datasets import Dataset, folds_by_person, last_stretch
from facepose.evaluation.scoring import Evaluation, score
from facepose.inference.framed import Framed
from facepose.training.fitting import Watch, check_usable, fit
from facepose.training.planning import Plan

_PARTS = 5  # the trial keeps one back


def trial_score(
    framed: Framed,
    plan: Plan,
    seed: int = 0,
    watch: Watch | None = None,
    stop: Event | None = None,
) -> Evaluation | None:
    """The score of those kept back, less any copies of those trained on; None if none is left."""
    check_usable(framed, [])
    distinct = {(s.fingerprint, s.example.label): s.example for s in reversed(framed.usable)}
    training, kept_back = _split(framed.only(distinct.values()).dataset, seed)
    found = (shown.example for shown in framed.only(kept_back.examples).shown if shown.found)
    if not (held := framed.only(found)).shown:
        return None
    rest = framed.only(training.examples)
    evaluation = score(fit(rest, plan, seed=seed, snapshots=(), watch=watch, stop=stop), [held])
    unseen = tuple(answer for answer in evaluation.answers if not answer.trained_on)
    if not unseen or (stop and stop.is_set()):
        return None
    return replace(evaluation, answers=unseen)


def _split(data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    """Keep back other people where they are named, or else the end of each class.

    A random choice would flatter the model, because neighbouring frames are nearly the same.
    """
    if len(data.people) > 1 and all(example.person for example in data.examples):
        parts = min(_PARTS, len(data) if data.persons_are_classes else len(data.people))
        training, held = folds_by_person(data, parts, seed)[0]
        if data.angles or {example.label for example in training.examples} >= set(data.classes):
            return training, held
    return last_stretch(data, 1 / _PARTS)
