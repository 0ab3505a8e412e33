import os
import stat

import pytest

from facepose import FaceposeError
from facepose.files import check_output, replacing


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "data" / "left").mkdir(parents=True)
    (path := tmp_path / "data" / "left" / "a.png").write_text("earlier")
    return path


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_even_while_it_is_written(earlier, mode):
    earlier.chmod(mode)
    with replacing(earlier) as scratch:
        assert stat.S_IMODE(scratch.stat().st_mode) == mode
        scratch.write_text("new")
    assert (earlier.read_text(), stat.S_IMODE(earlier.stat().st_mode)) == ("new", mode)


def test_a_read_only_file_is_refused(earlier):
    earlier.chmod(0o400)
    with pytest.raises(FaceposeError, match="read-only"):
        check_output(earlier)
    with pytest.raises(FaceposeError, match="read-only"), replacing(earlier) as scratch:
        scratch.write_text("new")
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


def test_a_folder_of_inputs_protects_the_files_that_are_in_it(earlier, tmp_path):
    with pytest.raises(FaceposeError, match="also an input"):
        check_output(earlier, ["cmu", tmp_path / "data"])
    check_output(earlier.with_name("new.png"), [tmp_path / "data"])
    (tmp_path / "other").mkdir()
    check_output(earlier, [tmp_path / "other"])


def test_an_input_is_known_under_another_name(earlier, tmp_path):
    (tmp_path / "link.png").hardlink_to(earlier)
    with pytest.raises(FaceposeError, match="also an input"):
        check_output(tmp_path / "link.png", [earlier])
