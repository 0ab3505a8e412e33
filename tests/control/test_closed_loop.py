"""The pointer from pictures of a drawn head, with sensor noise."""

import math

import numpy as np
import pytest

from facepose.control.actions import Move, Press
from facepose.control.settings import PRESETS, Settings
from facepose.control.steering import Steering
from scripts.pointer_trial import Trial, noisy, pointing
from tests.pipeline.scripted import LEFT, RIGHT, STRAIGHT, Someone, Stage
from tests.scenes import head


def places(angles):
    steering, rng = pointing(), np.random.default_rng(0)
    for number, (yaw, pitch) in enumerate(angles):
        _, actions = steering.update(noisy(head(yaw, pitch - 5), rng), number / 30)
        yield from ((number, (move.x, move.y)) for move in actions if isinstance(move, Move))


@pytest.mark.parametrize(("right", "up"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_turn_of_twenty_degrees_reaches_each_corner(right, up):
    turn = [(right * degrees, up * degrees) for degrees in range(0, 15, 2)]
    *_, (_, place) = places([(0, 0)] * 20 + turn + turn[-1:] * 5)
    assert place == (1919 * (right > 0), 1079 * (up < 0))


def test_a_still_head_keeps_the_pointer_within_four_pixels():
    moves = list(places([(0, 0)] * 20 + [(2, 0), (4, 0)] + [(6, 0)] * 200))
    *_, stopped = (place for number, place in moves if number < 25)
    assert stopped[0] > 1200
    assert all(math.dist(place, stopped) <= 4 for number, place in moves if number >= 25)


def test_a_simulated_user_hits_small_targets():
    trial = Trial(pointing(), person=1, size=(200, 150))
    attempts = [trial.attempt(target) for target in [(1500, 300), (200, 900)]]
    assert all(attempt.hit and attempt.seconds < 10 for attempt in attempts)


def test_someone_in_the_background_presses_nothing_even_from_straight(webcam):
    def script(t):
        behind = Someone(2, 400, 30, RIGHT if t % 4 > 3 else STRAIGHT)
        return (
            [behind]
            + [Someone(1, 120)] * (t < 2)
            + [Someone(3, 130, 60, LEFT if t > 44 else STRAIGHT)] * (t > 42)
        )

    stage = Stage(webcam, script)
    steering = Steering(stage.model, Settings(PRESETS["pages"]))
    actions = [a for frame in stage.frames(46, rate=10) for a in steering.update(*frame)[1]]
    assert [action.key for action in actions if isinstance(action, Press)] == ["page_up"]
