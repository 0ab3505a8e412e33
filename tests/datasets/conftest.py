import io

import pytest
from PIL import Image


@pytest.fixture
def tree(tmp_path):
    """Makes grey pictures of 200×100 with these paths, and returns their folder."""
    Image.new("L", (200, 100), 128).save(content := io.BytesIO(), "PNG")

    def make(names):
        for name in names.split() if isinstance(names, str) else names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.getvalue())
        return tmp_path

    return make


@pytest.fixture
def table(tmp_path):
    """Writes a table from its lines, and returns its path."""

    def write(*lines, name="table.csv", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines), encoding)
        return tmp_path / name

    return write
