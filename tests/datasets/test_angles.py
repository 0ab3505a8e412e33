"""Data that is labelled with angles."""

import math
import shutil

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat
from scipy.spatial.transform import Rotation

from facepose import Dataset, Example, FaceposeError, load_dataset
from facepose.datasets.summary import summary
from tests.datasets.uploads import load_archive

NAN = math.nan


def about(*values):
    return pytest.approx(values, abs=0.01, nan_ok=True)


def papers_matrix(yaw, pitch, roll):
    return Rotation.from_euler("XYZ", [-pitch, -yaw, -roll], degrees=True).as_matrix()


@pytest.mark.parametrize(
    "lines",
    [
        ("file,yaw,pitch,roll", "1.png,-40.5,10,2"),
        ("Roll;Pitch;Yaw;File", "2,0;10;-40,5;1.png"),
        ("file,yaw,pitch,roll", '1.png,"−40,5°",+10 deg,2e0'),
        ("image,Yaw (deg),head_pitch,roll [°]", "1.png,319.5,10,2"),
        ("file,yaw_rad,pitch (radians),roll_rad", "1.png,-0.70686,0.17453,0.03491"),
    ],
)
def test_angles_as_people_write_them(tree, table, lines):
    tree("1.png")
    data = load_dataset(table(*lines))
    assert data.examples[0].angles == about(-40.5, 10, 2)
    assert (data.angles, data.target) == (("yaw", "pitch", "roll"), "angles")
    assert (data.examples[0].label, data.pitch_first) == ("left", False)


def test_any_angle_may_be_missing(tree, table):
    tree("1.png 2.png 3.png 4.png 5.png")
    rows = ["1.png,30,", "2.png,NA,9", "3.png,,", "4.png,high,1", "5.png,-999,1"]
    data = load_dataset(table("file,pitch,roll", *rows))
    assert [e.angles for e in data.examples] == [about(NAN, 30, NAN), about(NAN, NAN, 9)]
    assert [e.label for e in data.examples] == ["up", ""]
    assert [skip.name[:5] for skip in data.unusable] == ["3.png", "4.png", "5.png"]
    assert summary(data)[1] == "  Angles:  pitch 30° to 30°, roll 9° to 9°"


def test_small_angles_must_name_their_unit(tree, table):
    tree("1.png 2.png")
    rows = ["1.png,0.7,0", "2.png,-1.2,0.3"]
    with pytest.raises(FaceposeError, match=r"radians or degrees.*yaw_rad"):
        load_dataset(table("file,yaw,pitch", *rows))
    assert load_dataset(table("file,yaw_deg,pitch_deg", *rows)).examples[0].angles.yaw == 0.7


@pytest.mark.parametrize("numbers", [("-45", "0", "45"), ("0", "15", "30"), ("0.1", "1.5", "n/a")])
def test_numbers_do_not_become_classes_unasked(tree, table, numbers):
    tree("0.png 1.png 2.png")
    rows = [f"{n}.png,{number}" for n, number in enumerate(numbers)]
    for header in (["file,label"], []):
        with pytest.raises(FaceposeError, match=r"labels are numbers.*yaw"):
            load_dataset(table(*header, *rows))
    assert len(load_dataset(table("file,class", *rows)).classes) == 3


def test_classes_may_be_counted(tree, table):
    tree("0.png 1.png")
    assert load_dataset(table("file,label", "0.png,0", "1.png,1")).classes == ("0", "1")


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("x,y,width,height", "0.1,-0.1,0.25,1.1"),
        ("bbox_x,bbox_y,bbox_w,bbox_h", "20,-10,50,110"),
        ("width,height,xmin,ymin,xmax,ymax", "200,100,20,-10,70,100"),
    ],
)
@pytest.mark.parametrize("suffix", ["png", "jpg", "tif"])
def test_a_box_is_in_fractions_of_the_upright_picture(tmp_path, table, headings, cells, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("L", (100, 200)).save(tmp_path / f"1.{suffix}", exif=exif)
    [example] = load_dataset(table(f"file,yaw,{headings}", f"1.{suffix},9,{cells}")).examples
    assert example.box == about(0.1, -0.1, 0.25, 1.1)


def test_rows_of_one_picture_are_its_faces(tree, table):
    tree("1.png")
    rows = ["0,0,50,50", "100,0,50,50", "100,0,50,50", "900,0,50,50", ",,,"]
    data = load_dataset(table("file,yaw,x,y,w,h", *(f"1.png,9,{box}" for box in rows)))
    assert [e.box and e.box.x for e in data.examples] == [0, 0.5, None]
    assert [(skip.reason[:9], skip.harmless) for skip in data.skipped] == [
        ("is listed", True),
        ("has a box", False),
    ]


def test_directions_are_the_plain_cases(tree, table):
    poses = ["-36,19", "36,0", "11,-8", "14,26", "0,-26", "20,0", "40,30"]
    root = tree([f"{n}.png" for n in range(len(poses))])
    path = table("file,yaw,pitch", *(f"{n}.png,{pose}" for n, pose in enumerate(poses)))
    data = load_dataset(path, target="direction")
    assert [e.label for e in data.examples] == ["left", "right", "straight", "up", "down"]
    assert (data.angles, data.target, len(data.skipped)) == ((), "direction", 2)
    assert not data.unusable
    assert load_archive(shutil.make_archive(root / "a", "tar", root)).classes == data.classes


def test_a_table_with_classes_and_angles(tree, table):
    tree("1.png")
    path = table("file,label,yaw", "1.png,away,50")
    assert (load_dataset(path).classes, load_dataset(path).angles) == (("away",), ())
    assert load_dataset(path, target="angles").angles == ("yaw",)


def test_the_order_of_a_tables_angles(tree, table):
    tree("val/1.jpg me.jpg")
    header, cells = "file,x,y,width,height,yaw,pitch", "0,0,1,1,60,40"
    ours = load_dataset(table(header, f"val/1.jpg,{cells}"))
    told = load_dataset(table(header, f"me.jpg,{cells}"), angle_order="pitch-first")
    for data in (ours, told):
        nose = data.examples[0].angles.matrix[:, 2]
        assert data.pitch_first and data.angles == ("yaw", "pitch")
        assert nose == pytest.approx(papers_matrix(60, 40, 0)[:, 2])
    for lines in ((header, f"me.jpg,{cells}"), (f"{header},roll", f"val/1.jpg,{cells},0")):
        assert load_dataset(table(*lines)).examples[0].angles[:2] == (60, 40)


def test_pointing04(tree, table):
    names = [
        "Personne01/personne01146+0+0",
        "Person02/person02210-30+45",
        "Front/personne01146+0+0",
    ]
    root = tree([f"{name}.jpg" for name in names])
    table("x", name=f"{names[0]}.txt")
    data = load_dataset(root)
    assert {e.person: e.angles for e in data.examples} == {
        "01": about(0, 0, NAN),
        "02": about(45, -30, NAN),
    }
    assert (len(data), data.angles, data.skipped) == (2, ("yaw", "pitch"), ())
    table("file,yaw", f"{names[1]}.jpg,38")
    assert load_dataset(root).examples == data.examples
    assert load_dataset(root).skipped[0].name.endswith("table.csv")


def mat(path, yaw, pitch, roll, **landmarks):
    pose = np.array([[*np.radians([pitch, yaw, roll]), 1, 2, 3, 4]], np.float32)
    savemat(path, {"Pose_Para": pose, **landmarks}, do_compression=True)


def test_aflw2000(tree):
    root = tree([f"AFLW2000/image{n}.jpg" for n in range(4)] + ["AFLW2000/Code/demo.jpg"])
    points = np.linspace([20, 30, -5], [70, 90, 5], 68).T
    mat(root / "AFLW2000/image0.mat", 60, 25, -10, pt3d_68=points, pt2d=-np.ones((2, 21)))
    mat(root / "AFLW2000/image1.mat", 0, 120, 0, pt3d_68=points)
    (root / "AFLW2000/image2.mat").write_bytes(b"MATLAB 5.0 and no more")
    zipped = shutil.make_archive(root / "a", "zip", root, "AFLW2000")
    for data in (load_dataset(root / "AFLW2000"), load_dataset(zipped)):
        [example] = data.examples
        assert example.angles.matrix == pytest.approx(papers_matrix(60, 25, -10), abs=1e-5)
        assert example.box == about(0.1, 0.3, 0.25, 0.6)
        assert data.pitch_first
        assert [skip.name[-10:] for skip in data.unusable] == ["image2.jpg", "image3.jpg"]
        assert len(data.skipped) == 4


def test_300w_lp_keeps_the_poses_of_one_face_together(tree):
    names = ["AFW/AFW_13_1_0", "AFW/AFW_13_1_11", "AFW_Flip/AFW_13_1_0", "LFPW/LFPW_image_test_7_0"]
    root = tree([f"{name}.jpg" for name in names])
    for name in names:
        mat(root / f"{name}.mat", 50, 0, 0, pt2d=np.linspace([20, 30], [70, 90], 68).T)
    data = load_dataset(root, part="train")
    assert [e.person for e in data.examples] == ["AFW_13_1"] * 3 + ["LFPW_image_test_7"]
    assert data.examples[0].box == about(0.1, 0.3, 0.25, 0.6)


def test_angles_from_memory():
    data = Dataset.of("mine", [Example("a", "", None, picture=np.zeros((9, 9)), angles=(50, 0))])
    assert (data.angles, data.classes, data.target) == (("yaw", "pitch"), ("right",), "angles")


def test_the_public_tables_agree_in_spite_of_their_orders(real_data):
    old, new = (load_dataset(real_data / "pointing04" / n) for n in ("labels.csv", "labels-3d.csv"))
    assert (old.pitch_first, new.pitch_first, len(new.people)) == (True, False, 15)
    named = {e.name: e.angles.yaw for e in load_dataset(real_data / "pointing04").examples}
    for data in (old, new):
        yaws = [(named[example.name], example.angles.yaw) for example in data.examples]
        assert np.corrcoef(yaws, rowvar=False)[0, 1] > 0.9
