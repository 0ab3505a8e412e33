"""The pointer, dwell clicks, dragging, scrolling and opentrack's numbers, from scripted poses."""

import math

import numpy as np
import pytest

from tests.control.acting import SEAT, STRAIGHT, TILTED_LEFT, TILTED_RIGHT, Actor

THERE, ELSEWHERE = (5, 3, 0), (-5, -3, 0)


def pointing(**settings):
    return Actor("pointer", **settings).stay()


def done(actor):
    return [action for action in actor.actions if action["action"] != "move"]


@pytest.mark.parametrize("seconds", [0.25, 2, 12])
@pytest.mark.parametrize(("right", "up"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_every_corner_is_within_twenty_degrees_at_any_speed(right, up, seconds):
    corner = (15 * right, 9 * up, 0)
    actor = pointing(rate=15).go((-9 * right, 0, 0), 4).go(corner, seconds)
    assert actor.place == (1919 * (right > 0), 1079 * (up < 0))


@pytest.mark.parametrize("rate", [15, 60])
def test_a_slow_turn_moves_it_finely_and_a_quick_one_far(rate):
    slow, quick = (pointing(rate=rate).go((4, 0, 0), seconds).place for seconds in (2, 0.15))
    assert 60 < slow[0] - 960 < 90
    assert 300 < quick[0] - 960 < 400
    assert slow[1] == quick[1] == 540


@pytest.mark.parametrize("seconds", [0.2, 6])
def test_at_rest_it_stays_within_four_pixels(seconds):
    actor, rng = pointing().go((9, 0, 0), seconds).stay(0.5), np.random.default_rng(0)
    start, actor.actions = actor.place, []
    for _ in range(600):
        actor.go(np.add((9, 0, 0), rng.normal(0, 0.05, 3)), 0)
    assert all(math.dist(start, (move["x"], move["y"])) <= 4 for move in actor.all("move"))


def test_dwelling_clicks_once_and_only_after_a_move():
    actor = pointing().stay(3)
    assert not done(actor)
    actor.visit(THERE, seconds=0.6)
    assert not done(actor)
    assert 0.5 < actor.controller.mouse.dwell.progress < 0.8
    [click] = done(actor.stay(4))
    assert (click["action"], click["button"], click["x"], click["y"]) == (
        "click",
        "left",
        *actor.place,
    )
    assert len(done(actor.visit(ELSEWHERE, seconds=3))) == 2


@pytest.mark.parametrize(
    "scene",
    [
        lambda: pointing(pointer_dwell=0).visit(THERE, seconds=3),
        lambda: pointing().visit((40, 0, 0), (0, -30, 0), seconds=3),
        lambda: pointing().visit(THERE, seconds=0.5).vanish(2).stay(3),
        lambda: pointing().command("pause").visit(THERE, seconds=3),
        lambda: (
            pointing()
            .command("pause")
            .stay()
            .go(ELSEWHERE)
            .gesture("shake")
            .visit(THERE, seconds=3)
        ),
    ],
    ids=["switched off", "looking away", "face lost", "paused", "just resumed"],
)
def test_nothing_is_clicked(scene):
    assert not scene().all("click")


def test_the_pointer_is_left_alone_while_paused():
    actor = pointing().command("pause").visit(THERE)
    assert actor.place == (960, 540)


@pytest.mark.parametrize(("tilts", "button", "count"), [(1, "right", 1), (2, "left", 2)])
def test_tilts_choose_the_next_click_and_no_more(tilts, button, count):
    actor = pointing().visit(*[TILTED_RIGHT, STRAIGHT] * tilts).visit(THERE, ELSEWHERE, seconds=2)
    assert [(c["button"], c["count"]) for c in done(actor)] == [(button, count), ("left", 1)]


def test_dragging():
    actor = pointing().visit(*[TILTED_LEFT, STRAIGHT] * 2).visit(THERE, seconds=2)
    assert actor.down == ["left_button"]
    assert [a["action"] for a in done(actor.visit(ELSEWHERE, seconds=2))] == ["press", "release"]


def test_a_drag_ends_when_the_face_is_lost():
    actor = pointing().command("drag").visit(THERE, seconds=2)
    assert actor.down
    assert not actor.vanish(0.6).down


def test_scrolling_follows_the_head_until_it_rests():
    actor = pointing().visit(TILTED_LEFT, STRAIGHT).visit((5, 0, 0), seconds=1.2)
    place = actor.place
    actor.visit((5, -8, 0), (5, 8, 0), (13, 0, 0), seconds=1)
    steps = [(scroll["dx"], scroll["dy"]) for scroll in actor.all("scroll")]
    assert list(dict.fromkeys(steps)) == [(0, -1), (0, 1), (1, 0)]
    assert 6 <= steps.count((0, -1)) <= 9
    assert actor.visit((5, 0, 0), seconds=2.5).place == place
    assert actor.visit(ELSEWHERE).place != place


def test_the_status_window_takes_plain_clicks_whatever_was_chosen():
    actor = pointing().command("right_click")
    actor.controller.mouse.on_window = lambda place: place[0] > 1000
    assert [c["button"] for c in done(actor.visit(THERE, ELSEWHERE, seconds=2))] == [
        "left",
        "right",
    ]


def test_a_nod_clicks_where_the_pointer_was_before_it():
    actor = Actor({"nod": "click"}, pointer_on=True, pointer_dwell=0).stay().visit(THERE)
    aim = actor.place
    [click] = done(actor.go((5, -9, 0)).go((5, 8, 0)).go((5, -4, 0)).gesture("nod"))
    assert (click["x"], click["y"]) == aim


def flying(**options):
    return Actor({}, opentrack_on=True, **options).stay()


def test_opentrack_gets_angles_from_the_rest_and_centimetres_from_the_camera():
    actor = flying(start=(10, 0, 0))
    assert actor.all("pose")[-1] == pytest.approx(
        {"time": 1, "action": "pose", "x": 0, "y": 0, "z": 62.4, "yaw": 0, "pitch": 0, "roll": 0},
        abs=0.1,
    )
    nearer = SEAT.around(320 + 100, 240 - 50, 150, 200)
    pose = actor.go((40, 12, -7), box=nearer).stay().all("pose")[-1]
    assert list(pose.values())[2:] == pytest.approx([9, 4.5, 49.9, 30, 12, -7], abs=0.1)


def test_opentrack_has_the_persons_own_left_from_a_mirrored_camera():
    actor = flying(mirrored=True).go(STRAIGHT, box=SEAT._replace(x=SEAT.x + 80)).stay()
    assert actor.all("pose")[-1]["x"] == pytest.approx(-9, abs=0.1)


def test_the_view_stays_still_without_the_user_and_a_shake_does_not_pause_it():
    actor = flying().gesture("shake").visit((60, 0, 0))
    sent = len(actor.actions)
    assert len(actor.vanish(2).actions) == sent
    assert actor.stay(0.5).actions[-1]["time"] == actor.time
    sent = len(actor.actions)
    assert len(actor.become(2, (-40, 0, 0)).stay().actions) == sent
