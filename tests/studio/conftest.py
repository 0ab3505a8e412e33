import pytest


@pytest.fixture
def address(spawn):
    """Of a running studio, without the last slash."""
    return spawn("studio", "--no-browser").stdout.readline().split()[-1].rstrip("/")
