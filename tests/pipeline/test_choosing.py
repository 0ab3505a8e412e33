"""Whom a tracker follows, from scripted detections."""

import pytest

from facepose import Tracker
from facepose.results import Pose
from tests.pipeline.scripted import LEFT, RIGHT, STRAIGHT, Someone, Stage

USER, NEIGHBOUR, POSTER = Someone(1, 120), Someone(2, 330, 56, LEFT), Someone(3, 420, 30, LEFT, 40)


@pytest.fixture
def watch(webcam):
    """Gives each event's time, name and person."""

    def run(script, seconds, rate=20, **settings):
        stage = Stage(webcam, script)
        tracker = Tracker(stage.model, **settings)
        states = [tracker.update(*frame) for frame in stage.frames(seconds, rate)]
        return [(s.time, event, s.person) for s in states for event in s.events]

    return run


def names(events):
    return [name for _, name, _ in events]


def test_a_poster_gives_no_event_while_the_user_is_away(watch):
    events = watch(lambda t: [POSTER] + [USER] * (not 2 <= t < 5), 7)
    assert names(events) == ["straight", "no_face", "straight"]
    assert events[-1][0] < 5.4
    assert {person for *_, person in events} == {1}


def test_a_poster_never_takes_over_but_someone_smaller_who_moves_does_in_the_end(watch):
    assert names(watch(lambda t: [POSTER] + [USER] * (t < 1), 60, 5)) == ["straight", "no_face"]
    events = watch(
        lambda t: [POSTER._replace(pose=RIGHT) if t > 5 else POSTER] + [USER] * (t < 1), 40, 5
    )
    assert events[-1] == (pytest.approx(31, abs=0.5), "right", 2)


def test_the_user_comes_back_after_a_long_time_beside_a_poster(watch):
    events = watch(lambda t: [POSTER] + [USER._replace(x=200)] * (t > 10) + [USER] * (t < 1), 12)
    assert names(events) == ["straight", "no_face", "straight"]
    assert events[-1][0] < 11


@pytest.mark.parametrize(("factor", "takes_over"), [(1.25, False), (1.5, True), (2.5, True)])
def test_a_much_larger_face_takes_over_after_a_second(watch, factor, takes_over):
    newcomer = Someone(4, 300, 60 * factor, RIGHT)
    events = watch(lambda t: [USER] + [newcomer] * (t >= 1), 4)
    assert (names(events)[-1] == "right") == takes_over
    assert not takes_over or (2 <= events[-1][0] <= 2.5 and events[-1][2] == 2)


def test_a_larger_face_that_only_looks_in_changes_nothing(watch):
    events = watch(lambda t: [USER] + [Someone(4, 300, 110, RIGHT)] * (1 <= t < 1.8), 3)
    assert names(events) == ["straight"]


def test_the_user_gets_their_place_back_from_a_larger_visitor(watch):
    def script(t):
        return [USER._replace(pose=LEFT if t > 5 else STRAIGHT)] + [Someone(4, 300, 110)] * (
            1 <= t < 4
        )

    assert watch(script, 8)[-1][:2] == (pytest.approx(7.1, abs=0.2), "left")


@pytest.mark.parametrize("hidden", [0.4, 2.8])
def test_a_neighbour_waits_while_the_user_is_hidden(watch, hidden):
    events = watch(lambda t: [USER] * (not 2 <= t < 2 + hidden) + [NEIGHBOUR] * (t >= 1), 6)
    assert names(events) == ["straight"] + ["no_face", "straight"] * (hidden > 0.5)


def test_a_neighbour_takes_over_three_seconds_after_the_user_has_left(watch):
    events = watch(lambda t: [USER] * (t < 2) + [NEIGHBOUR] * (t >= 1), 6)
    assert events[-1] == (pytest.approx(5.1, abs=0.15), "left", 2)


def test_someone_who_passes_in_front_does_not_carry_the_track_off(watch):
    events = watch(
        lambda t: [USER._replace(x=240), Someone(4, 60 + 90 * t, 64, RIGHT)][: 1 + (t > 0)], 4
    )
    assert "right" not in names(events)
    assert events[-1][1:] == ("straight", 1)


def test_a_false_find_of_a_few_frames_keeps_nobody_out(watch):
    events = watch(lambda t: [Someone(4, 300, 120)] * (0.5 <= t < 0.6) + [USER] * (t > 1), 3)
    assert names(events) == ["no_face", "straight"]
    assert events[-1][0] < 2


@pytest.mark.parametrize("rate", [15, 30, 60])
def test_one_held_turn_fires_once_through_short_losses(watch, rate):
    def script(t):
        return [USER._replace(pose=RIGHT if t >= 1 else STRAIGHT)] * (t < 2 or t % 1 >= 0.4)

    assert names(watch(script, 4, rate, hold=0.3)) == ["straight", "right"]


def test_a_short_loss_does_not_start_the_hold_again(watch):
    def script(t):
        return [USER._replace(pose=RIGHT if t >= 3 else STRAIGHT)] * (not 4 <= t < 4.4)

    assert watch(script, 6, hold=2)[-1][:2] == (pytest.approx(5, abs=0.06), "right")


@pytest.mark.parametrize("arrives", [0, 1])
def test_the_hold_applies_to_a_face_that_has_just_appeared(watch, arrives):
    turned = USER._replace(pose=RIGHT)
    assert names(watch(lambda t: [turned] * (0 <= t - arrives < 0.3), 4, hold=2)) == ["no_face"]
    events = watch(lambda t: [turned] * (t >= arrives), 4, hold=2)
    assert events[-1][:2] == (pytest.approx(arrives + 2, abs=0.2), "right")


def test_while_the_user_is_followed_only_large_faces_are_searched_for(webcam):
    stage = Stage(webcam, lambda t: [USER, NEIGHBOUR._replace(x=250 + 40 * t)])
    tracker = Tracker(stage.model)
    for frame in stage.frames(3):
        tracker.update(*frame)
    assert 2 < len(stage.searches) <= 13
    assert min(stage.searches[1:]) > 0.8 * USER.height


@pytest.mark.parametrize("side", [90, -90])
def test_after_calibration_someone_lying_down_turns_to_their_own_left(webcam, side):
    def script(t):
        own = [Pose(0, 0, 0), Pose(-35, 0, 0), Pose(0, 30, 0)][int(t)]
        return [USER._replace(pose=Pose.from_matrix(Pose(20, -10, side).matrix @ own.matrix))]

    stage = Stage(webcam, script)
    tracker = Tracker(stage.model)
    tracker.calibrate()
    states = [tracker.update(*frame) for frame in stage.frames(3)]
    assert [event for state in states for event in state.events] == ["straight", "left", "up"]
    assert states[30].face.pose == pytest.approx((-35, 0, 0), abs=0.1)
    assert states[0].seen == pytest.approx((20, -10, side))
