"""Non-maximum suppression: of boxes that overlap, only the best is kept."""

from collections.abc import Sequence

import cv2

from facepose.results import Box


def suppress(boxes: Sequence[Box], scores: Sequence[float], overlap: float) -> list[int]:
    """The indices of the boxes that stay, best first. `overlap` is intersection over union."""
    if len(boxes) < 2:
        return list(range(len(boxes)))
    lowest = min(scores)
    positive = [score - lowest + 1 for score in scores]  # OpenCV drops any that are not.
    return [int(index) for index in cv2.dnn.NMSBoxes(boxes, positive, 0, overlap)]
