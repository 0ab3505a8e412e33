import cv2
import numpy as np
import pytest

import facepose
from tests.scenes import events, play


@pytest.mark.parametrize(("wall", "person"), [(220, 5), (120, 20), (255, 60)])
def test_a_silhouette_is_no_face(webcam, wall, person):
    outline = np.full((180, 240), wall, np.uint8)
    cv2.ellipse(outline, (120, 80), (38, 50), 0, 0, 360, person, -1)
    cv2.ellipse(outline, (120, 190), (90, 65), 0, 0, 360, person, -1)
    assert webcam.predict(outline) == []
    assert events(play(facepose.Tracker(webcam), outline, 1)) == ["no_face"]
