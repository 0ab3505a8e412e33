"""Which picture a row means, and which part it is in."""

import shutil
from pathlib import Path

import pytest

from facepose import FaceposeError, load_dataset


def found(data, root):
    return [Path(example.name).relative_to(root).as_posix() for example in data.examples]


@pytest.mark.parametrize(
    ("row", "namesake"),
    [
        ("day2/1.png,left,", "day1/1.png"),
        ("C:\\old\\day2\\left\\1.png,left,", "day1/left/1.png"),
        ("test/left/1.png,left,", "train/left/1.png"),
        ("left/1.png,left,test", "train/left/1.png"),
        ("1.png,left,", "right/1.png"),
        ("1.png,sad,", "happy/1.png"),
        ("here/1.png,left,", "backup/here/1.png"),
    ],
)
def test_a_missing_picture_is_not_replaced_by_a_namesake(tree, table, row, namesake):
    root = tree(["here/0.png", namesake])
    data = load_dataset(table("file,label,split", "here/0.png,happy,test", row))
    assert found(data, root) == ["here/0.png"]
    assert [skip.reason for skip in data.unusable] == ["was not found"]


def test_a_stale_path_never_takes_another_rows_picture(tree, table):
    root = tree("1.png 2.png")
    rows = ["old/1.png,a", "1.png,b", "day1/2.png,a", "day2/2.png,b"]
    data = load_dataset(table("file,label", *rows))
    assert (found(data, root), data.classes, len(data.unusable)) == (["1.png"], ("b",), 3)


def test_absent_test_pictures_are_named(tree, table):
    tree("day1/1.png day1/2.png")
    rows = [f"day{day}/{n}.png,a,{part}" for day, part in ((1, "train"), (2, "test")) for n in "12"]
    with pytest.raises(FaceposeError, match=r"day2/1.png .* not found; day2/2.png .* not found"):
        load_dataset(table("file,label,split", *rows), part="test")


@pytest.mark.parametrize(
    "path",
    ["/home/x/pics/{}/1.png", "D:\\x\\PICS\\{}\\1.PNG", "../pics/{}/1.png", "{}/1.png", "1.png"],
)
def test_a_stale_path_may_lose_or_gain_leading_folders(tree, table, path):
    root = tree("pics/left/1.png pics/right/1.png")
    data = load_dataset(table("file,label", *(f"{path.format(c)},{c}" for c in ("right", "left"))))
    assert found(data, root) == ["pics/right/1.png", "pics/left/1.png"]


def test_a_renamed_folder_must_be_given(tree, table):
    root = tree("new/left/1.png")
    listing = table("/old/left/1.png", name="lists/a.list")
    with pytest.raises(FaceposeError, match="--pictures"):
        load_dataset(listing)
    assert found(load_dataset(listing, pictures=root / "new"), root) == ["new/left/1.png"]


def test_pictures_may_lie_in_zips_beside_the_table(tree, table):
    root = tree("pics/1.png")
    shutil.make_archive(root / "part-1", "zip", root, "pics")
    shutil.rmtree(root / "pics")
    (root / "broken.zip").write_text("x")
    data = load_dataset(table("file,yaw", "pics/1.png,40"))
    assert [example.name for example in data.examples] == ["part-1.zip/pics/1.png"]
    assert root / "part-1.zip" in data.files
    assert data.skipped[0].name.endswith("broken.zip")


def test_a_deleted_picture_does_not_come_back_from_a_backup(tree, table):
    root = tree("pics/1.png pics/2.png")
    shutil.make_archive(root / "backup", "zip", root, "pics")
    (root / "pics/2.png").unlink()
    assert len(load_dataset(table("file,label", "pics/1.png,a", "pics/2.png,b"))) == 1


@pytest.mark.parametrize("held", ["dev", "eval", "holdout", "Hold-out", "VAL"])
def test_held_out_rows_are_never_trained_on(tree, table, held):
    root = tree("1.png 2.png")
    path = table("file,label,split", "1.png,a,train", f"2.png,a,{held}")
    assert found(load_dataset(path, part="train"), root) == ["1.png"]
    assert found(load_dataset(path, part="test"), root) == ["2.png"]


@pytest.mark.parametrize(
    ("heading", "values", "cause"),
    [
        ("split", ("train", "secret"), "line 3: the split secret is unknown"),
        ("split", ("0", "1"), "the split 0 is unknown"),
        ("set", ("train", "b"), "the split b is unknown"),
        ("split", ("", "test"), "no train part"),
    ],
)
def test_an_unknown_split_is_refused_by_name(tree, table, heading, values, cause):
    tree("0.png 1.png")
    path = table(f"file,label,{heading}", *(f"{n}.png,a,{v}" for n, v in enumerate(values)))
    with pytest.raises(FaceposeError, match=cause):
        load_dataset(path, part="train")


def test_the_folders_in_a_tables_paths_divide_it(tree, table):
    root = tree("train/1.png val/1.png")
    path = table("file,label", "train/1.png,a", "val/1.png,a")
    assert found(load_dataset(path, part="train"), root) == ["train/1.png"]
    assert found(load_dataset(path, part="test"), root) == ["val/1.png"]


def test_a_table_for_each_part(tree, table):
    root = tree("1.png 2.png")
    table("file,label", "1.png,a", name="train.csv")
    table("file,label", "2.png,a", name="dev.csv")
    assert found(load_dataset(root, part="train"), root) == ["1.png"]
    table("file,label", "1.png,b", "2.png,b", name="all.csv")
    with pytest.raises(FaceposeError, match=r"by all\.csv or by dev\.csv"):
        load_dataset(root)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("label", ["左", "лево", "Zoë", "🙂"])
def test_a_few_labels_in_any_script(tree, table, label, encoding):
    tree([f"{n}.png" for n in range(30)])
    rows = [f"{n}.png,{label if n == 20 else 'plain'}" for n in range(30)]
    assert label in load_dataset(table("file,label", *rows, encoding=encoding)).classes


def test_bytes_that_are_in_no_known_encoding_are_refused(tree, table):
    tree("a/1.png b/1.png")
    path = table("file,label", "a/1.png,plain", "b/1.png,Müller", encoding="cp850")
    with pytest.raises(FaceposeError, match="save it as UTF-8"):
        load_dataset(path)


@pytest.mark.parametrize("label", ["à gauche", "Größe", "Conceição", "Þórður", "45° left"])
def test_western_text_from_windows(tree, table, label):
    tree("1.png")
    assert load_dataset(table("file,label", f"1.png,{label}", encoding="cp1252")).classes == (
        label,
    )
