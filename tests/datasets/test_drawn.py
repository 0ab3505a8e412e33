from collections import Counter

import numpy as np
from PIL import Image

from facepose import drawn_heads
from facepose.datasets import draw_head


def test_roll_is_clockwise_in_the_picture():
    def face(picture):
        return np.asarray(picture, float)[30:60, 35:65]

    level, rolled = (Image.fromarray(draw_head(0, 0, 0, (100, 100), roll=r)) for r in (0, 25))
    # Pillow's angles are anticlockwise.
    turned = [face(level.rotate(angle, center=(50, 44))) for angle in (-25, 25)]
    clockwise, anticlockwise = (np.abs(face(rolled) - picture).mean() for picture in turned)
    assert clockwise < anticlockwise / 2


def test_sunglasses_say_nothing_of_person_or_direction():
    plain, shaded = drawn_heads(2, 8), drawn_heads(2, 8, target="eyes")
    both = list(zip(plain.examples, shaded.examples, strict=True))
    assert set(Counter((a.person, a.label, b.label) for a, b in both).values()) == {1}
    for a, b in both:
        assert (a.picture.sum() > b.picture.sum()) == (b.label == "sunglasses")


def test_heads_labelled_by_person_or_angles():
    by_person = drawn_heads(3, 2, target="person")
    assert by_person.classes == by_person.people
    assert drawn_heads(1, 2, target="angles").angles == ("yaw", "pitch", "roll")
