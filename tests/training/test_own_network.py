"""`train` with no options learns a network of its own, and the user's labels decide everything."""

from dataclasses import replace

import numpy as np
import pytest

import facepose
from facepose import Dataset, Example, FaceposeError, evaluate, load_dataset, train
from facepose.viz import layout
from scripts.strangers_accuracy import other_places
from tests.scenes import POSES, head, json_lines, looking, save

WAYS = ("left", "straight", "right", "up")


def sitters(people, names=WAYS):
    examples = (
        Example(f"{way} {person}", name, f"sitter {person}", looking(way, person=person))
        for person in people
        for way, name in zip(WAYS, names, strict=True)
    )
    return Dataset.of("sitters", examples)


@pytest.mark.parametrize(
    "names",
    [WAYS, ("door", "screen", "window", "clock"), ("aside", "ahead", "aside", "above")],
    ids=["directions", "renamed", "merged"],
)
def test_two_sitters_teach_poses_that_hold_for_strangers(names):
    model = train(sitters([1, 2], names), poses=None if names == WAYS else True, epochs=5)
    assert model.network.shapes == [(30, 32, 1), (24,), (len(set(names)),)]
    assert evaluate(model, sitters(range(3, 13), names)).accuracy >= 0.9
    first, last = (facepose.weight_images(model, epoch).hidden for epoch in (1, 5))
    assert np.abs(last - first).mean() > 0.3 * np.abs(last).mean()


def test_shuffled_labels_teach_nothing():
    examples = sitters(range(12)).examples  # Each pose gets each label equally often.
    shuffled = (replace(e, label=WAYS[(n + n // 4) % 4]) for n, e in enumerate(examples))
    answers = evaluate(
        train(Dataset.of("shuffled", shuffled), epochs=3), sitters(range(12, 22))
    ).answers
    assert np.mean([answer.face.scores[answer.truth] for answer in answers]) < 0.35


def test_the_command_says_what_it_used_and_ends_with_a_score(command, tmp_path):
    for example in sitters(range(5)).examples:
        save(example.picture, tmp_path / f"faces/{example.person}/{example.label}/1.png")
    result = command("train", "faces", "-o", "m.npz", "--epochs", 2)
    assert "shipped bank" in result.stderr
    assert "on 4 pictures. Always giving the commonest class: 25.0%. None of these" in result.stderr
    assert len(evaluate(facepose.load("m.npz"), "faces").trained_on) == 20


def test_only_borrowed_units_are_said_to_be_borrowed(monkeypatch):
    written, usual = [], layout.text
    monkeypatch.setattr(
        "facepose.viz.weights.text",
        lambda words, *more: written.append(words) or usual(words, *more),
    )
    facepose.draw_weights(train(sitters([1, 2]), epochs=1))
    assert not any("not learned here" in words for words in written)
    facepose.draw_weights(train(sitters([1, 2]), start="webcam"))
    assert any("from webcam, not learned here" in words for words in written)


def two_seats(yaws, pitches=(-9, -5, -1)):
    examples = (
        Example(f"{name} {yaw} {pitch}", name, None, head(yaw, pitch, person))
        for name, person, own in zip(("ann", "ben"), (1, 2), yaws, strict=True)
        for yaw in own
        for pitch in pitches
    )
    return Dataset.of("two seats", examples)


def test_people_who_sit_at_different_angles_are_not_taken_for_poses(caplog):
    data, everywhere = two_seats([(-3, 0, 3), (22, 25, 28)]), two_seats([range(-30, 31, 10)] * 2)
    model = train(data, budget=20_000)
    assert "pose also separates" in caplog.text
    assert len(model.network.layers) == 2
    assert evaluate(train(data, poses=False, budget=20_000), everywhere).accuracy >= 0.9
    assert evaluate(train(data, poses=True, start="webcam"), everywhere).accuracy == 0.5


@pytest.fixture
def table(tmp_path):
    def write(header, cells):
        rows = [header]
        for person in range(4):
            for way in WAYS[:3]:
                save(looking(way, person=person), tmp_path / f"{way}{person}.png")
                rows.append(f"{way}{person}.png,{cells(way, person)}")
        (tmp_path / "t.csv").write_text("\n".join(rows))
        return tmp_path / "t.csv"

    return write


SWAPPED = {"left": "right", "straight": "straight", "right": "left"}


@pytest.mark.parametrize(
    ("header", "cells"),
    [("file,yaw", lambda way, _: -POSES[way][0]), ("file,label", lambda way, _: SWAPPED[way])],
    ids=["angles", "classes"],
)
def test_labels_with_the_opposite_sign_are_refused_until_they_are_flipped(
    command, table, header, cells
):
    path = table(header, cells)
    for words in (
        ["train", "-o", "m.npz"],
        ["train", "-o", "m.npz", "--recipe", "textbook"],
        ["evaluate"],
    ):
        result = command(*words, path)
        assert (result.returncode, "--flip yaw" in result.stderr) == (1, True)
    scores = (
        json_lines(command("evaluate", path, "--flip", f, "--json").stdout) for f in ("yaw", "none")
    )
    assert [score["accuracy"] for [score] in scores] == [1, pytest.approx(1 / 3)]


def test_radians_are_noticed_beside_a_mark_for_a_missing_angle(table):
    path = table(
        "file,yaw", lambda way, n: -99 if (way, n) == ("left", 0) else POSES[way][0] / 57.3
    )
    with pytest.raises(FaceposeError, match="radians"):
        load_dataset(path)


@pytest.mark.parametrize("header", ["pan,tilt,roll", "yaw_gt,pitch_gt,roll_gt"])
def test_other_names_for_angles_are_read_and_unused_columns_are_named(table, header):
    data = load_dataset(table(f"file,{header},Mood", lambda way, _: f"{POSES[way][0]},7,3,calm"))
    assert data.examples[0].angles == (-48, 7, 3)
    assert "not used: Mood" in data.labelled_by


def test_any_column_can_be_the_target(command, table):
    path = table(
        "file,Age group,label", lambda way, person: f"{'young' if person < 2 else 'old'},{way}"
    )
    assert (
        command("train", path, "--target", "age group", "-o", "m.npz", "--epochs", 2).returncode
        == 0
    )
    assert evaluate(facepose.load("m.npz"), path).confusion.keys() == {"old", "young"}
    assert "Age group" in command("train", path, "--target", "age", "-o", "m.npz").stderr


def test_persons_who_are_the_classes_are_folded_by_picture(table):
    data = load_dataset(table("file,label,person", lambda way, n: f"{way},p{n}"), target="person")
    assert facepose.crossvalidate(data, folds=3, epochs=5).count == 12


def test_a_model_with_no_record_of_its_pictures_does_not_say_that_it_saw_none(webcam, real_data):
    pointing = load_dataset(real_data / "pointing04").subset(range(5))
    assert evaluate(webcam, pointing).as_json()["pictures_seen_in_training"] is None
    stopping = evaluate(facepose.load("textbook"), real_data / "cmu/trainset/all_test1.list")
    assert len(stopping.chose_weights) == stopping.count


def test_the_cmu_faces_teach_a_network_that_holds_elsewhere(real_data):
    model = train(real_data / "cmu/faces")
    scores = {
        data.name: evaluate(model, data).accuracy
        for data in other_places(real_data)
        if data.name != "FairFace"
    }
    least = {"Webcam frames": 0.95, "Portraits": 0.98, "Street and everyday": 0.89}
    assert {name: share for name, share in scores.items() if share < least[name]} == {}
