"""Intervals, positions and facing, from staged rooms whose geometry is known."""

import csv
import math
from urllib.parse import unquote

import numpy as np
import pympi
import pytest

import facepose
from facepose.analysis.facing import Facing
from facepose.results import Pose, Position, State
from tests.pipeline.scripted import LEFT, STRAIGHT, Someone, Stage
from tests.scenes import film, json_lines


def pose_towards(own, target, share=1.0):
    """What the camera reads from a head at `own` that turns a `share` of the way to `target`.

    Worked out here from plain geometry: angles in the plane of the floor, from the line of sight.
    """
    to_camera = math.atan2(-own[0], own[2])
    to_target = math.atan2(target[0] - own[0], own[2] - target[2])
    return Pose(-share * math.degrees(to_target - to_camera), 0, 0)


def faced(places, poses):
    states = {
        number: State("straight", None, [], 0, number, pose, Position(*place))
        for number, (place, pose) in enumerate(zip(places, poses, strict=True), 1)
    }
    return Facing(hold=0.16).update(states, 0, 0.04)


ROOMS = {
    "side by side": [(-50, 0, 200), (50, 0, 200)],
    "one behind": [(-70, 0, 260), (60, 0, 150)],
    "both at the picture's edge": [(60, 0, 200), (140, 0, 230)],
}


@pytest.mark.parametrize("share", [1, 0.7])
@pytest.mark.parametrize("room", ROOMS)
def test_each_faces_the_other_or_the_camera_or_nobody(room, share):
    a, b = ROOMS[room]
    each_other = [pose_towards(a, b, share), pose_towards(b, a, share)]
    assert faced([a, b], each_other) == {1: 2, 2: 1}
    assert faced([a, b], [Pose(0, 0, 0)] * 2) == {1: "camera", 2: "camera"}
    assert faced([a, b], [pose.mirrored() for pose in each_other]) == {1: None, 2: None}
    assert faced([a, b], [Pose(0, -40, 0)] * 2) == {1: None, 2: None}


def test_in_a_group_the_one_who_is_pointed_at_is_chosen():
    places = [(-90, 0, 250), (0, 0, 150), (90, 0, 250)]
    for other in (2, 3):
        poses = [pose_towards(places[0], places[other - 1]), STRAIGHT, STRAIGHT]
        assert faced(places, poses)[1] == other


@pytest.mark.parametrize("fov", [60, 90])
def test_position_follows_from_the_size_of_the_face_and_the_field_of_view(webcam, fov):
    stage = Stage(webcam, lambda _: [Someone(1, 360, 60, y=90)])
    x, y, z = list(facepose.track(stage.frames(1), stage.model, fov=fov))[-1].position
    focal = 240 / math.tan(math.radians(fov / 2))
    assert (x / z, y / z) == pytest.approx((120 / focal, 30 / focal), abs=0.01)
    assert 15 < z * 60 / focal < 21  # centimetres from brow to chin


def test_intervals_say_who_did_what_when_and_towards_whom(webcam):
    def script(t):
        nod = Pose(0, 7 * np.cos(2 * np.pi * 2 * np.clip(t - 3, 0, 1.5)) - 10, 0)
        turned = LEFT._replace(yaw=-70)
        return [Someone(1, 120, pose=turned if 1 <= t < 2 else STRAIGHT), Someone(2, 360, pose=nod)]

    stage = Stage(webcam, script)
    listed = facepose.intervals(facepose.track(stage.frames(6), stage.model))
    [turn] = (one for one in listed if one.event == "left")
    [towards] = (one for one in listed if one.facing == 2)
    [nod] = (one for one in listed if one.event == "nod")
    assert (turn.person, towards.person, nod.person, nod.cycles) == (1, 1, 2, 3)
    for one, expected in ((turn, (1.2, 2.2)), (towards, (1.2, 2.2)), (nod, (3, 4.5))):
        assert (one.start, one.end) == pytest.approx(expected, abs=0.12)


@pytest.fixture
def clip(tmp_path):
    return film(tmp_path / "a & b.avi", ["straight", "left", "straight"], seconds=1)


def test_the_command_gives_the_librarys_intervals_as_json_and_csv(command, clip):
    expected = [one.as_json() for one in facepose.intervals(facepose.track(clip))]
    assert [line["event"] for line in expected if line["event"] != "facing"] == [
        "straight",
        "left",
        "straight",
    ]
    assert json_lines(command("track", clip, "--events", "--json").stdout) == expected
    table = csv.DictReader(command("track", clip, "--events", "--csv").stdout.splitlines())
    assert [(r["event"], float(r["start"])) for r in table] == [
        (e["event"], e["start"]) for e in expected
    ]


def test_elan_reads_the_intervals_beside_their_video(command, clip, tmp_path):
    lines = json_lines(command("track", clip, "--events", "--elan", "notes").stdout)
    document = pympi.Elan.Eaf(str(tmp_path / "notes/a & b.eaf"))
    tiers = {
        name: document.get_annotation_data_for_tier(name) for name in document.get_tier_names()
    }
    assert len(tiers) == 3
    written = sorted(note[:3] for notes in tiers.values() for note in notes)
    times = ((round(1000 * line["start"]), round(1000 * line["end"])) for line in lines)
    assert written == sorted(
        (*pair, line.get("facing", line["event"])) for pair, line in zip(times, lines, strict=True)
    )
    [media] = document.media_descriptors
    assert (tmp_path / "notes" / unquote(media["RELATIVE_MEDIA_URL"])).samefile(clip)
