"""Who is who in `track`, and what is added up for each, from scripted detections."""

import gc
import math
import tracemalloc
from collections import defaultdict

import numpy as np
import pytest

from facepose.analysis.rows import Row, track
from facepose.analysis.summary import summarise
from facepose.analysis.timeline import Timeline
from facepose.results import Box, Face, Pose
from tests.pipeline.scripted import LEFT, RIGHT, STRAIGHT, Someone, Stage


@pytest.fixture
def rows(webcam):
    def run(script, seconds, **setting):
        stage = Stage(webcam, script, **setting)
        return list(track(stage.frames(seconds), stage.model))

    return run


def numbers(rows):
    """The numbers that were given to the face that looks each way."""
    given = defaultdict(set)
    for row in rows:
        given[row.face.direction].add(row.person)
    return dict(given)


@pytest.mark.parametrize("looks", [2, 1], ids=["strangers", "twins"])
@pytest.mark.parametrize("height", [45, 60])
def test_two_who_cross_keep_their_numbers(rows, height, looks):
    crossing = rows(
        lambda t: [Someone(looks, 400 - 55 * t, height, LEFT), Someone(1, 80 + 55 * t, 60, RIGHT)],
        6,
    )
    assert numbers(crossing) == {"right": {1}, "left": {2}}
    assert len({(row.frame, row.person) for row in crossing}) == len(crossing) > 200


def test_two_who_change_places_out_of_sight_are_told_apart_by_their_looks(rows):
    def script(t):
        xs = (180, 300) if t < 1 else (300, 180)
        return [Someone(1, xs[0], y=110), Someone(2, xs[1], y=130)] * (not 1 <= t < 3)

    assert {(row.person, row.face.box.centre[1]) for row in rows(script, 4)} == {(1, 110), (2, 130)}


@pytest.mark.parametrize(("away", "people"), [(3, {1}), (20, {1})])
def test_someone_who_comes_back_keeps_their_number(rows, away, people):
    seen = rows(lambda t: [Someone(1, 100 if t < 1 else 140)] * (not 1 <= t < 1 + away), away + 2.5)
    assert {row.person for row in seen} == people
    assert {row.steady for row in seen} == {"straight"}


def test_someone_else_in_the_same_seat_is_someone_else(rows):
    assert rows(lambda t: [Someone(1 + (t > 1), 100)] * (not 1 <= t < 2), 3)[-1].person == 2


@pytest.mark.parametrize("arrives", [1, 1.1, 1.25, 1.4])
def test_a_face_is_picked_up_within_half_a_second(rows, arrives):
    seen = rows(lambda t: [Someone(1, 100)] + [Someone(2, 400, 30)] * (t >= arrives), 2.5)
    assert 0 <= next(row.time for row in seen if row.person == 2) - arrives <= 0.5


def test_a_false_find_of_a_few_frames_is_no_person_and_uses_no_number(rows):
    seen = rows(
        lambda t: [Someone(1, 100, pose=LEFT)] * (t < 0.3) + [Someone(2, 400)] * (t > 0.5), 2
    )
    assert numbers(seen) == {"straight": {1}}


def test_a_clip_of_a_few_frames_still_has_its_people(rows):
    assert [row.person for row in rows(lambda _: [Someone(1, 100), Someone(2, 300)], 0.1)] == [
        1,
        2,
    ] * 2


def test_someone_who_is_still_there_after_a_cut_keeps_their_number(rows):
    seen = rows(lambda _: [Someone(1, 100)], 2, room=lambda t: 100 + (t >= 1))
    assert [row.person for row in seen] == [1] * 40


def test_a_cut_to_someone_else_in_the_same_room_and_place(rows):
    seen = rows(lambda t: [Someone(1, 100) if t < 1 else Someone(2, 100, 80, LEFT)], 2)
    assert numbers(seen) == {"straight": {1}, "left": {2}}


def test_the_summary_counts_time_turns_and_gestures(rows):
    def script(t):
        swing = 10 * math.sin(math.tau * 2 * t)
        poses = [
            STRAIGHT,
            LEFT,
            LEFT,
            STRAIGHT,
            Pose(swing, -3, 0),
            STRAIGHT,
            Pose(0, swing - 3, 0),
        ]
        return [Someone(1, 100, pose=[*poses, STRAIGHT, RIGHT][int(t)])] + [Someone(2, 300)] * (
            t < 2
        )

    first, second = (summary.as_json() for summary in summarise(rows(script, 9)))
    expected = {"left": 2, "straight": 6.15, "right": 0.85, "up": 0, "down": 0}
    assert first.pop("seconds") == pytest.approx(expected, abs=0.06)
    assert first.pop("seconds_facing").keys() == {"2", "camera"}
    assert first == {
        "file": "",
        "person": 1,
        "first": 0,
        "last": 8.95,
        "turns": 2,
        "nods": 1,
        "shakes": 1,
    }
    assert (second["last"], second["seconds"]["straight"], second["turns"]) == (1.95, 2, 0)


@pytest.mark.parametrize(("hidden", "shakes"), [(2, 1), (1, 0)], ids=["in view", "hidden"])
def test_the_wobble_of_a_face_that_comes_out_of_hiding_is_no_gesture(rows, hidden, shakes):
    def script(t):
        wobble = Pose(20 * math.sin(math.tau * 3.5 * t) * (t < 2.45), -3, 0)
        return [Someone(1, 100, pose=wobble if t >= 2 else STRAIGHT)] * (not hidden <= t < 2)

    assert summarise(rows(script, 3))[0].shakes == shakes


def test_the_first_stroke_of_a_slow_shake_is_no_turn(rows):
    def script(t):
        return [
            Someone(1, 100, pose=Pose(30 - 30 * math.cos(math.tau * min(max(t - 1, 0), 3)), -3, 0))
        ]

    [summary] = summarise(rows(script, 5))
    assert (summary.turns, summary.shakes) == (0, 1)


def test_memory_is_flat_as_people_come_and_go(webcam):
    stage = Stage(webcam, lambda t: [Someone(int(t // 6), 100 + t % 6)] * (t % 6 < 1.5))
    used = {}
    tracemalloc.start()
    for row in track(stage.frames(380, rate=4), stage.model):
        if row.person in (44, 62):
            gc.collect()  # When the collector happens to run is no part of this.
        used[row.person] = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used[62] - used[44] < 30_000  # A track alone holds more than 4,000 bytes.


def test_a_long_chart_is_kept_short_and_keeps_its_turns():
    portrait, picture = Timeline(), np.zeros((60, 60, 3), np.uint8)
    for frame in range(6000):
        way, pose = ("left", LEFT) if 3000 <= frame < 3060 else ("straight", STRAIGHT)
        face = Face(way, 1, {}, Box(10, 10, 30, 40), pose, None)
        portrait.add(Row("", frame, frame / 30, 1, way, face), picture)
    turned = [span for span in portrait.spans if span.direction == "left"]
    assert len(portrait.spans) <= 1200
    assert (turned[0].start, turned[-1].end) == pytest.approx((100, 102), abs=0.3)
    assert turned[1].angles == pytest.approx(LEFT)


def test_the_real_clips_have_no_identity_switch(real_data):
    from scripts import identities

    for name, present in identities.REAL_CLIPS.items():
        if present > 1:
            seen = ((r.frame, r.person, r.face.box) for r in track(real_data / "videos" / name))
            pairs = identities.left_to_right(seen, present)
            assert len(set(pairs)) == len({number for _, number in pairs}) == present
            assert len(pairs) > 100
