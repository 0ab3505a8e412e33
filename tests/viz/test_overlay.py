import subprocess
import sys

import numpy as np
import pytest

from facepose.imaging.reading import read_picture
from facepose.results import Box, Face, Pose
from facepose.viz.layout import ACCENT, text
from facepose.viz.lettering import legible
from facepose.viz.overlay import annotated, nose


def face(pose, direction="straight"):
    return Face(direction, 1.0, {}, Box(160, 130, 80, 140), pose, np.zeros((30, 32), np.uint8))


@pytest.mark.parametrize(
    ("roll", "mirrored", "way"), [(25, False, 1), (-25, False, -1), (25, True, -1), (None, True, 0)]
)
def test_the_box_leans_with_the_head(roll, mirrored, way):
    picture = read_picture(np.zeros((400, 400), np.uint8))
    box = (annotated(picture, [face(Pose(0, 0, roll))], mirrored=mirrored) == ACCENT).all(axis=2)
    above, below = (np.flatnonzero(box[y]).mean() for y in (170, 230))
    assert np.sign(round((above - below) / 10)) == way


def test_the_arrow_follows_the_nose():
    assert nose(face(Pose(-30, 0, 0)), mirrored=False) == pytest.approx((0.5, 0))
    assert nose(face(Pose(-30, 0, 0)), mirrored=True) == pytest.approx((-0.5, 0))
    assert nose(face(Pose(0, 30, 0)), mirrored=False) == pytest.approx((0, -0.5))
    assert nose(face(None, "Left"), mirrored=False)[0] > 0.5


@pytest.mark.parametrize("names", [("é", "è"), ("влево", "вверх"), ("左", "右"), ("बा", "दा")])
def test_names_in_any_script_can_be_told_apart(names):
    first, second = (text(name).tobytes() for name in names)
    assert first != second


def test_the_shipped_font_has_the_alphabets():
    words = "gauche à 30° × αριστερά влево שמאל"
    assert legible(words, 18)[0] == words


def test_drawing_needs_no_matplotlib():
    program = (
        "import sys; sys.modules['matplotlib'] = None\n"
        "from facepose.viz.overlay import text; text('left')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
