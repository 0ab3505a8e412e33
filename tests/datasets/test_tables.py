import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facepose import FaceposeError, load_dataset
from tests.scenes import head, save

CLEAN = "file,label,person\npics/a.png,left,Zoë\npics/b.png,right,Bo\n"
EXPECTED = [("a.png", "left", "Zoë"), ("b.png", "right", "Bo")]


@pytest.fixture
def read(tmp_path):
    for name in "ab":
        save(head(), tmp_path / "pics" / f"{name}.png")

    def read(content, name="labels.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_dataset(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").replace("/", "\\"),
        "My pictures,,\n\n" + CLEAN.replace("\n", "\n,,\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        'Person, LABEL, File Name\nZoë, Left , "pics/a.png"\nBo, RIGHT, pics/b.png',
        CLEAN.partition("\n")[2],
    ],
)
def test_tables_as_people_save_them(read, content):
    data = read(content)
    assert [(e.name[-5:], e.label, e.person) for e in data.examples] == EXPECTED
    assert not data.skipped


def test_every_lost_row_is_named(read):
    data = read(CLEAN + "pics/gone.png,left,Bo\n,left,Bo\npics/a.png,right,Bo\n")
    assert [skip.name[-7:].strip(" )") for skip in data.unusable] == ["line 4", "line 5", "line 6"]


def test_unknown_columns_are_not_guessed(read):
    with pytest.raises(FaceposeError, match="needs columns headed file and label"):
        read("foo,bar,baz\npics/a.png,1,2\n")


def test_a_list_with_stale_paths(tmp_path):
    save(head(), tmp_path / "course/faces/ann/ann_left_sad_open_4.pgm")
    save(head(), tmp_path / "elsewhere/bo_up_sad_open_4.pgm")
    listing = tmp_path / "course/lists/a.list"
    listing.parent.mkdir()
    listing.write_text("/old/ann/ann_left_sad_open_4.pgm\r\n\r\nC:\\old\\bo_up_sad_open_4.pgm\r\n")
    assert load_dataset(listing).classes == ("left",)
    assert len(load_dataset(listing).unusable) == 1
    assert load_dataset(listing, pictures=tmp_path / "elsewhere").classes == ("left", "up")


@given(st.sampled_from(["a.csv", "a.list"]), st.integers(0, len(CLEAN)), st.binary(max_size=12))
def test_any_damage_gives_data_or_our_error(read, name, place, noise):
    with contextlib.suppress(FaceposeError):
        assert len(read(CLEAN.encode()[:place] + noise + CLEAN.encode()[place:], name)) > 0
