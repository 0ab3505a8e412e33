"""What training understands of its data, and what a score admits to."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import facepose
from facepose import Dataset, Example, FaceposeError, evaluate, train
from facepose.datasets import draw_head
from tests.scenes import POSES, json_lines, looking, save

WAYS = ("left", "straight", "right")


def relabelled(data, name="other", **changes):
    changed = (replace(e, **{key: how(e) for key, how in changes.items()}) for e in data.examples)
    return Dataset.of(name, changed)


def as_jpeg(example):
    content = io.BytesIO()
    Image.fromarray(np.asarray(example.picture)).save(content, "jpeg", quality=85)
    return content.getvalue()


def test_poses_are_learned_from_webcam_if_asked_even_under_new_names(webcam, monkeypatch):
    def photos(people):
        return Dataset.of(
            f"people {people}",
            (
                Example(f"{way} {p}", f"class {n}", f"drawn {p}", looking(way, person=p))
                for p in people
                for n, way in enumerate(WAYS)
            ),
        )

    data, strangers = photos([1, 2]), photos(range(3, 9))
    model = train(data, start="webcam", poses=True)
    assert model.network.layers[:6] == webcam.network.layers[:6]
    assert evaluate(model, strangers).accuracy > 0.9
    assert len(train(data, epochs=1).network.layers) == 2
    assert len(train(data, "standard", epochs=1).network.layers) == 2
    monkeypatch.setattr("facepose.nn.Adam.step", lambda *_: None)
    assert evaluate(train(data, start="webcam", poses=True), strangers).accuracy < 0.4


@pytest.mark.parametrize("side", [32, 64])
def test_small_crops_of_faces_are_framed_by_face(command, webcam, tmp_path, side):
    for person in range(4):
        for way in WAYS:
            photo = looking(way, person=person)
            box = webcam.predict(photo)[0].box
            (x, y), half = box.centre, 0.64 * box.height
            crop = Image.fromarray(photo).resize(
                (side, side), box=(x - half, y - half, x + half, y + half)
            )
            save(np.asarray(crop), tmp_path / "crops" / way / f"{person}.png")
    result = command("train", "crops", "-o", "m.npz", "--epochs", 100)
    assert "Framing: the found face" in result.stderr
    model = facepose.load("m.npz")
    assert [model.predict(looking(way, person=7))[0].direction for way in WAYS] == list(WAYS)


def test_thumbnails_of_head_and_shoulders_stay_whole(command, folder):
    result = command("train", folder, "-o", "m.npz", "--epochs", 1)
    assert "Framing: whole pictures" in result.stderr
    assert "left (10)" in result.stderr


def test_a_class_that_the_model_lacks_is_named_and_a_synonym_is_not(command, folder):
    (folder / "up").rename(folder / "winking")
    (folder / "straight").rename(folder / "Center")
    result = command("evaluate", folder, "--json")
    [figures] = json_lines(result.stdout)
    assert "no class winking, so its 10 pictures" in result.stderr
    assert figures["unknown_classes"] == {"winking": 10}
    assert figures["confusion"]["straight"]["straight"] >= 7


def test_watched_and_validation_sets(command, folder, strangers, tmp_path):
    for number, example in enumerate(strangers.examples[:48]):
        save(example.picture, tmp_path / "abc"[number // 16] / example.label / f"{number}.png")
    train_on = "train", folder, "--epochs", 20, "--validate", "a", "--validate", "b"
    command(*train_on, "-o", "plain.npz")
    command(*train_on, "-o", "m.npz", "--watch", "c", "--watch", folder, "--curve", "c.csv")
    model = facepose.load("m.npz")
    assert (model.network.weights == facepose.load("plain.npz").network.weights).all()

    rows = list(csv.DictReader((tmp_path / "c.csv").read_text().splitlines()))
    kept = max(reversed(rows), key=lambda row: float(row["accuracy: validation"]))
    assert len(rows) == 20
    assert float(kept["accuracy: validation"]) == pytest.approx(evaluate(model, "a", "b").accuracy)
    assert float(kept["accuracy: c"]) == pytest.approx(evaluate(model, "c").accuracy)
    for name, chose in (("a", True), ("b", True), ("c", False)):
        assert ("chose the weights" in command("evaluate", name, "-m", "m.npz").stderr) == chose


def test_evaluate_lists_the_wrong_pictures_and_each_person(command, tmp_path):
    rows = [("left", "left", "ann"), ("right", "right", "ann"), ("right", "left", "bo")]
    lines = ["file,label,person"]
    for number, (way, label, person) in enumerate(rows):
        lines.append(f"{save(looking(way), tmp_path / f'{number}.png').name},{label},{person}")
    (tmp_path / "t.csv").write_text("\n".join(lines))
    [figures] = json_lines(command("evaluate", "t.csv", "--json").stdout)
    assert figures["wrong"] == [{"file": "2.png", "label": "left", "answer": "right"}]
    assert figures["by_person"] == {
        "ann": {"accuracy": 1, "count": 2},
        "bo": {"accuracy": 0, "count": 1},
    }
    printed = [line.split() for line in command("evaluate", "t.csv").stdout.splitlines()]
    assert ["bo", "0", "1", "0%"] in printed
    assert ["2.png", "left", "right"] in printed


def test_pictures_saved_again_as_jpeg_count_as_seen_and_others_do_not(
    small_model, heads, strangers
):
    def scored(data):
        return evaluate(small_model, relabelled(data, picture=as_jpeg, person=lambda _: None))

    copies, others = scored(heads), scored(strangers)
    assert (len(copies.trained_on), copies.people_seen) == (len(heads), True)
    assert (others.trained_on, others.people_seen) == ([], None)


@pytest.mark.parametrize("form", ["{:02}", "Person{}", "subject_{}"])
def test_numbers_name_people_only_within_one_data_set(heads, strangers, form):
    def numbered(data, name):
        return relabelled(data, name, person=lambda e: form.format(data.people.index(e.person)))

    model = train(numbered(heads, "one"), epochs=1)
    assert evaluate(model, numbered(strangers, "another")).people_seen is None
    assert evaluate(model, numbered(strangers, "one")).people_seen is True


def test_numbered_strangers_are_not_taken_for_the_people_that_webcam_saw():
    photos = (Example(w, w, f"{p:02}", looking(w, person=p)) for p in (1, 2) for w in WAYS)
    evaluation = facepose.crossvalidate(Dataset.of("x", photos), folds=2, epochs=5)
    assert evaluation.people_seen is None


def test_a_model_records_its_target(command, tmp_path):
    for person, name in enumerate(("ann", "bo", "cy")):
        for way in ("left", "straight"):
            path = tmp_path / "cmu faces" / name / f"{name}_{way}_happy_open.pgm"
            save(draw_head(*POSES[way], person, (128, 120)), path)
    command("train", "cmu faces", "-o", "m.npz", "--target", "person", "--from", "webcam")
    [figures] = json_lines(command("evaluate", "cmu faces", "-m", "m.npz", "--json").stdout)
    assert (list(figures["confusion"]), figures["accuracy"]) == (["ann", "bo", "cy"], 1)


def test_the_library_takes_paths_and_names_mistakes(folder, heads, tmp_path):
    assert train(str(folder), epochs=1).classes == heads.classes
    for mistake in ({"activation": "leaky"}, {"hiden": 3}):
        with pytest.raises(FaceposeError, match=next(iter(mistake))):
            train(heads, **mistake)
    facepose.export(train(heads, "textbook", facetrain=True, epochs=1), tmp_path / "m.net")
    with pytest.raises(FaceposeError, match="--classes"):
        evaluate(facepose.load(tmp_path / "m.net"), heads)


def test_a_model_of_the_whole_cmu_pictures_refuses_others_unless_asked(command, tmp_path):
    save(looking("left"), tmp_path / "photos/left/a.png")
    save(looking("right"), tmp_path / "photos/right/b.png")
    for words in (["predict", "photos"], ["evaluate", "photos"]):
        refused = command(*words, "-m", "textbook")
        [line] = refused.stderr.splitlines()
        assert (refused.returncode, refused.stdout, "classic" in line) == (1, "", True)
        assert command(*words, "-m", "textbook", "--anyway").returncode == 0


def test_a_window_is_placed_by_the_box_alone_and_shows_real_pixels():
    textbook = facepose.load("textbook")
    [face] = textbook.predict(looking("left"), anyway=True)
    assert (face.window == textbook.preparation.around(looking("left"), face.box)).all()
    assert face.box.window(2.35) == textbook.preparation.region(face.box)
