from pathlib import Path

from facepose.datasets import archive_readings


def load_archive(path, name=None):
    """An archive's first reading."""
    return archive_readings(path, name or Path(path).name)[0][0]
