"""Switches made with the face: a small model that tells one expression from the usual face."""

from collections.abc import Sequence
from functools import lru_cache

from facepose.datasets import Dataset, Example
from facepose.errors import FaceposeError
from facepose.evaluation.scoring import Evaluation
from facepose.imaging.picture import Picture
from facepose.imaging.samples import Pixels
from facepose.inference.loading import load
from facepose.results import Detection, Face
from facepose.training.teaching import Taught, teach

CLASSES = OFF, ON = "usual face", "expression"
LESSON = 20.0  # seconds
ADVICE = (
    "A wide open mouth or a broad smile works best. The network sees a face as 30 by 32 pixels, "
    "in which raised brows and winks are faint, and are often missed."
)
_RELIABLE, _ENOUGH = 0.9, 10  # a share of so many frames


def learn(examples: Sequence[Example]) -> Taught:
    return teach(Dataset("the recording", tuple(examples), CLASSES), poses=False)


def verdict(evaluation: Evaluation | None) -> str:
    if not evaluation or evaluation.count < _ENOUGH:
        return "The switch is added. Watch its meter as you try it."
    score = f"It was right on {evaluation.accuracy:.0%} of the frames that were kept back."
    if evaluation.accuracy < _RELIABLE:
        return f"{score} That is too few: remove it, and try a larger expression."
    return f"The switch is added. {score}"


@lru_cache(16)
class Switch:
    def __init__(self, file: str) -> None:
        self._model = load(file)
        if self._model.classes != CLASSES:
            raise FaceposeError(f"{file}: is not a face switch; make one with facepose control")

    def read(self, pixels: Pixels, face: Face, mirrored: bool) -> float:
        """How surely the face has the expression, from 0 to 100."""
        cut = self._model.framer.cut(Picture.whole(pixels), [Detection(face.box, face.window)])
        return 100 * self._model.classify(cut, mirrored)[0].scores[ON]
