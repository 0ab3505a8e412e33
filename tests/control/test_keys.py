"""Which movements press keys, and above all which do not."""

import gc
import sys
from dataclasses import replace

import numpy as np
import pytest

from facepose.control.controller import Controller
from facepose.control.settings import Settings
from facepose.results import Box, Face, Pose, State
from tests.control.acting import (
    DOWN,
    LEFT,
    RIGHT,
    SEAT,
    STRAIGHT,
    TILTED_LEFT,
    TILTED_RIGHT,
    UP,
    Actor,
)

SMALL = Box(40, 40, 45, 60)


@pytest.mark.parametrize("rate", [8, 30, 60])
def test_each_turn_taps_its_own_key_once(rate):
    actor = Actor(rate=rate).stay().visit(RIGHT, STRAIGHT, LEFT, STRAIGHT).visit(RIGHT, seconds=5)
    assert actor.pressed == ["page_down", "page_up", "page_down"]
    assert not actor.down


def test_a_tap_comes_within_a_third_of_a_second_of_the_head_stopping():
    actor = Actor().stay().go(RIGHT)
    stopped = actor.time
    assert actor.stay().all("press")[0]["time"] - stopped < 0.33


def test_a_glance_that_never_stops_presses_nothing_afterwards():
    assert not Actor().stay().go(RIGHT).stay(0.1).visit(STRAIGHT).pressed
    assert Actor().stay().go(RIGHT).stay(0.3).pressed == ["page_down"]


def test_two_taps_need_straight_between_them():
    actor = Actor().stay().visit(RIGHT, UP, RIGHT).go(LEFT, 0.1).stay()
    assert actor.pressed == ["page_down"]


def test_a_held_key_is_down_while_the_pose_lasts_and_may_swing_to_the_other_side():
    actor = Actor("arrows").stay().visit(LEFT, seconds=3)
    assert actor.down == ["left"]
    assert actor.go(RIGHT, 0.15).stay().down == ["right"]
    assert not actor.visit(STRAIGHT, UP, STRAIGHT, DOWN, STRAIGHT).down
    assert actor.pressed == ["left", "right", "up", "down"]


def test_a_repeating_key_waits_and_then_keeps_its_pace():
    actor = Actor({"down": "repeat:j"}).stay().visit(DOWN, seconds=2.3).visit(STRAIGHT, seconds=2)
    gaps = np.diff([action["time"] for action in actor.all("press")])
    assert gaps[0] == pytest.approx(0.5, abs=0.04)
    assert gaps[1:].mean() == pytest.approx(0.15, abs=0.01)
    assert actor.all("press")[-1]["time"] == pytest.approx(3.5, abs=0.15)  # when the head left


def test_tilts_gestures_chords_and_clicks():
    keys = {"tilt_left": "ctrl+tab", "tilt-right": "Shift+Click", "nod": "r"}
    actor = Actor(keys).stay().visit(TILTED_LEFT, STRAIGHT, TILTED_RIGHT, STRAIGHT).gesture("nod")
    done = [(action["action"], action.get("key")) for action in actor.actions]
    assert done == [
        ("press", "ctrl+tab"), ("release", "ctrl+tab"),
        ("press", "shift"), ("click", None), ("release", "shift"),
        ("press", "r"), ("release", "r"),
    ]  # fmt: skip


def test_a_leaning_head_is_still_straight_when_tilts_press_nothing():
    actor = Actor().stay().visit((0, 0, 19), (30, 0, 19), (0, 0, 19), (30, 0, 19))
    assert actor.pressed == ["page_down"] * 2


def test_a_gesture_does_not_also_fire_its_directions():
    actor = Actor({"left": "l", "right": "r", "shake": "s"}).stay()
    actor.go((-40, 0, 0), 0.35).go((40, 0, 0), 0.5).go(STRAIGHT, 0.25).gesture("shake")
    actor.go((-40, 0, 0), 0.25).go((40, 0, 0), 0.5).visit(STRAIGHT)
    assert actor.pressed == ["s"]
    assert actor.visit(RIGHT).pressed == ["s", "r"]


def test_a_nod_at_a_neighbour_presses_nothing():
    assert not Actor({"nod": "enter"}).stay().visit(RIGHT, seconds=2).gesture("nod").pressed


@pytest.mark.parametrize("rest", [(25, -15, 0), (50, 0, 0), (0, 0, 80)])
def test_the_resting_pose_is_straight(rest):
    turned = Pose.from_matrix(Pose(*rest).matrix @ Pose(*RIGHT).matrix)
    actor = Actor(start=rest).stay(3)
    assert not actor.pressed
    assert actor.visit(turned).pressed == ["page_down"]


def test_a_head_that_is_never_still_can_turn_pages():
    actor = Actor()
    for around in [STRAIGHT] * 20 + [RIGHT] * 8:
        actor.go(np.add(around, 2), 0.1).go(np.subtract(around, 2), 0.1)
    assert actor.pressed == ["page_down"]


def test_a_face_that_arrives_turned_presses_nothing_until_it_has_been_straight():
    actor = Actor(start=LEFT, calibration=Pose(0, 0, 0)).stay(3).visit(UP).go(RIGHT, 0.1).stay()
    assert not actor.pressed
    assert actor.visit(STRAIGHT, LEFT).pressed == ["page_up"]


@pytest.mark.parametrize("seconds", [0.3, 2])
def test_losing_the_face_during_a_turn_does_not_tap_again(seconds):
    assert Actor().stay().visit(RIGHT).vanish(seconds).stay(2).pressed == ["page_down"]


def test_a_face_that_comes_back_turned_presses_nothing():
    assert not Actor().stay().vanish(1).become(1, RIGHT).stay(2).pressed


def test_someone_else_who_takes_over_turned_presses_nothing():
    assert not Actor("arrows").stay().become(2, LEFT).stay(3).actions


def test_a_passer_by_presses_nothing():
    actor = Actor(calibration=Pose(0, 0, 0)).become(1, box=SEAT._replace(x=0))
    actor.go(STRAIGHT, 1.5, SEAT).go(RIGHT, 0.2, SEAT._replace(x=300))
    assert not actor.go(RIGHT, 1.5, SEAT._replace(x=560)).pressed


def test_getting_up_presses_nothing():
    away = SEAT._replace(x=500, y=0)
    assert not Actor().stay().go(RIGHT, 0.3).go((70, 0, 0), 0.6, away).stay(2).pressed


def test_a_rest_taken_from_a_portrait_gives_way_to_the_user():
    actor = Actor().become(1, (-30, 0, 0), SMALL).stay(3).become(2).stay()
    assert actor.visit(LEFT, STRAIGHT).pressed == ["page_up"]


def test_recentring_leaves_time_to_look_back_and_takes_a_new_rest():
    actor = Actor().stay().visit(DOWN).command("recentre").stay().visit(UP, seconds=2)
    actor.visit((30, 25, 0))
    assert actor.pressed == ["page_down"]
    assert actor.controller.user.rest == pytest.approx(UP)


@pytest.mark.parametrize(
    "ending",
    [
        lambda actor: actor.vanish(0.6),
        lambda actor: actor.command("pause"),
        lambda actor: actor.gesture("shake"),
        lambda actor: actor.become(2, LEFT).stay(0.1),
    ],
)
def test_a_held_key_is_released(ending):
    actor = Actor({"left": "hold:ctrl+click"}).stay().visit(LEFT)
    assert actor.down == ["ctrl+left_button"]
    assert not ending(actor).down


def test_a_working_day_takes_no_more_memory_than_its_first_hour():
    actor, blocks = Actor("arrows", rate=2, pointer_on=True, opentrack_on=True), []
    for hour in range(8):
        actor.become(hour).stay(60)
        for _ in range(58):
            actor.visit(STRAIGHT, RIGHT, seconds=2).vanish(56)
        assert actor.pressed == ["right"] * 58
        assert not actor.down
        actor.actions = []
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert blocks[-1] - blocks[0] < 200


def test_a_shake_pauses_and_resumes():
    actor = Actor().stay().gesture("shake").stay().visit(RIGHT, STRAIGHT).gesture("shake")
    actor.stay().visit(LEFT)
    assert [a["action"] for a in actor.actions] == ["pause", "resume", "press", "release"]
    assert actor.pressed == ["page_up"]


def test_a_long_tilt_pauses_when_shake_is_a_key():
    actor = Actor({"shake": "esc"}).stay().visit(TILTED_LEFT, STRAIGHT)
    assert not actor.actions
    assert actor.visit(TILTED_LEFT, seconds=6).controller.paused
    assert not actor.visit(STRAIGHT).gesture("shake").pressed
    assert not actor.stay().visit(TILTED_RIGHT, seconds=2.5).controller.paused


def test_resuming_by_key_in_a_turn_presses_nothing():
    assert not Actor().stay().command("pause").go(RIGHT).command("pause").stay(2).pressed


@pytest.mark.parametrize("classes", [("calm", "smile"), ("Centre", "smile", "frown")])
def test_the_classes_of_ones_own_model(classes):
    controller = Controller(Settings({"Smile": "space"}), classes)
    face = Face("", 1, {}, SEAT, None, np.zeros((30, 32), np.uint8))
    done = []
    for number, name in enumerate(
        np.repeat(["smile", "unsure", "smile", classes[0], "unsure"] * 3, 30).tolist()
    ):
        done += controller.update(State(name, replace(face, direction=name), [], number / 30, 1))
    assert [action.as_json() for action in done[::2]] == [{"action": "press", "key": "space"}] * 2
