import re
from dataclasses import replace

import numpy as np
import pytest

import facepose
from facepose.datasets import Skipped
from facepose.viz.examples import draw_dataset, short_name
from facepose.viz.scores import draw_evaluation, largest_errors


@pytest.fixture(scope="module")
def posed():
    return facepose.drawn_heads(people=4, per_person=4, target="angles")


def words_of(evaluation, model, tmp_path):
    facepose.write_report(evaluation, model, tmp_path / "r.html")
    return re.sub(r'src="[^"]*"', "", (tmp_path / "r.html").read_text("utf-8"))


def test_angles_are_plotted_and_the_worst_come_first(webcam, posed, tmp_path):
    *others, last = (e for e in posed.examples if webcam.predict(e.picture))
    mislabelled = replace(last, name="odd", angles=last.angles._replace(yaw=170))
    evaluation = facepose.evaluate(webcam, facepose.Dataset.of("x", [*others, mislabelled]))
    assert largest_errors(evaluation, 3)[0][2:] == ("not +170°", "odd")
    page = words_of(evaluation, webcam, tmp_path)
    assert re.findall(r"(\w+): predicted against true", page) == ["yaw", "pitch", "roll"]
    assert f"<th>rotation<td>{len(others) + 1}<td>{evaluation.errors['rotation']:.1f}°" in page
    assert draw_evaluation(evaluation).width > 900


def test_poses_that_all_lie_between_directions_have_a_report(webcam, posed, tmp_path):
    evaluation = facepose.evaluate(
        webcam, facepose.Dataset.of("x", [e for e in posed.examples if not e.label][:3])
    )
    page = words_of(evaluation, webcam, tmp_path)
    assert not re.search(r"\bnan\b|Confusion", page)


def test_the_report_says_what_flatters_or_spoils_the_score(small_model, strangers, tmp_path):
    first, *others = strangers.examples[:8]
    data = facepose.Dataset.of("x", [replace(first, label="asleep"), *others])
    evaluation = facepose.evaluate(small_model, data)
    chose = tuple(a._replace(chose_weights=i < 3) for i, a in enumerate(evaluation.answers))
    page = words_of(replace(evaluation, answers=chose), small_model, tmp_path)
    assert "no class asleep, so its 1 pictures count as wrong" in page
    assert "3 of the pictures chose the weights" in page


def test_the_report_holds_no_absolute_path(small_model, folder, tmp_path):
    (folder / "left" / "broken.png").write_text("not a picture")
    evaluation = facepose.evaluate(small_model, folder)
    skipped = [
        Skipped(r"C:\Users\Ann Lee\a.jpg (line 2 of /home/Ann Lee/t.csv)", "was not found"),
        Skipped("b.jpg", "could be /home/Ann Lee/x/b.jpg or /home/Ann Lee/y/b.jpg"),
    ]
    evaluation = replace(evaluation, skipped=(*evaluation.skipped, *skipped))
    page = words_of(evaluation, small_model, tmp_path)
    assert "broken.png" in page
    assert "a.jpg (line 2 of t.csv)" in page
    assert "<li>left/synthetic-0-0.png" in page
    assert not re.search(f"Ann|{tmp_path.name}", page)


def test_a_name_keeps_the_folders_that_tell_pictures_apart():
    example = facepose.Example("/home/me/faces/Ann/Left/1.jpg", "left", "ann", np.zeros((2, 2)))
    assert short_name(example) == "Ann/Left/1.jpg"


def test_a_data_set_shows_a_row_for_each_class(heads, posed):
    one, four = (draw_dataset(heads.subset(range(0, 64, step))) for step in (4, 1))
    assert four.height - one.height > 3 * 90
    assert posed._repr_png_().startswith(b"\x89PNG")
