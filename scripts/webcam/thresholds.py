"""Choosing a detector's thresholds, on the pictures that are set aside and on photos of groups."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from facepose.detection.detector import Detector, Thresholds
from facepose.parallel import in_order
from facepose.results import Detection
from scripts.webcam import cases, crowds, sources
from scripts.webcam.cases import Case

# With lower ones, a search takes twice as long and finds hardly more.
_LENIENT = Thresholds(propose=-2, refine=-4, detect=-2, follow=0.5)
FALSE_IN_CROWDS, FALSE_ELSEWHERE = 0.025, 0.015  # false finds for each picture, at most
GIVEN_UP = 0.001  # the share of the faces that each of the other thresholds may lose


def with_thresholds(detector: Detector, public: Path, every: int = 1) -> Detector:
    """`detect` is as low as the false finds allow. The others are as high as the faces allow.

    `follow` is fixed a little over even odds, about which the back of a head hovers.
    """
    backgrounds, heads = sources.backgrounds(public, "tune"), sources.heads(public, "tune", every)
    nobody = [
        *cases.nobody_four_ways(backgrounds + sources.cats(public, "tune")),
        *map(cases.upside_down, heads),
    ][::every]
    wild = cases.in_the_wild(sources.fairface(public, "tune", 3 * every), backgrounds)
    faces, photos = [*wild, *map(cases.as_it_is, heads)], sources.crowds(public, every)

    def trying(least: Thresholds) -> Detector:
        return replace(detector, thresholds=least)

    def found(least: Thresholds) -> float:
        in_crowds = np.isfinite(crowds.finds(trying(least), photos).scores)
        return float(np.mean([*in_crowds, *map(bool, _best(trying(least), faces))]))

    def with_detect(least: Thresholds) -> Thresholds:
        lenient = trying(least._replace(detect=_LENIENT.detect))
        in_crowds = crowds.finds(lenient, photos).false.tolist()
        elsewhere = [face.score for face in _best(lenient, nobody) if face]
        allowed = (
            (in_crowds, FALSE_IN_CROWDS * len(photos)),
            (elsewhere, FALSE_ELSEWHERE * len(nobody)),
        )
        return least._replace(detect=max(_passed_by(false, int(n)) for false, n in allowed))

    least = with_detect(_LENIENT)
    for name in ("propose", "refine"):
        enough = found(least) - GIVEN_UP
        while (higher := least._replace(**{name: getattr(least, name) + 0.5})).detect > getattr(
            higher, name
        ) and found(higher) >= enough:
            least = higher
    least = with_detect(least)
    return trying(Thresholds(*(round(value, 2) for value in least)))


def _passed_by(scores: list[float], count: int) -> float:
    """The least threshold that only `count` of these scores pass."""
    return sorted([*scores, *[_LENIENT.detect] * (count + 1)], reverse=True)[count] + 0.01


def _best(detector: Detector, asked: list[Case]) -> list[Detection | None]:
    """For each case, its own face, or the surest of any if it has none."""

    def best(case: Case) -> Detection | None:
        meant = (
            f for f in detector.detect(case.pixels) if not case.box or f.box.overlap(case.box) > 0.5
        )
        return max(meant, key=lambda face: face.score, default=None)

    return [face if isinstance(face, Detection) else None for face in in_order(best, asked)]
