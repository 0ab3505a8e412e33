import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of real pictures and clips that data/README.md describes."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("FACEPOSE_DATA", default))
    if not (folder / "cmu").is_dir():
        pytest.skip("needs the real pictures and clips: see data/README.md")
    return folder
