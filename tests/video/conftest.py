import pytest

from facepose.video import connection, feed


@pytest.fixture
def hurried(monkeypatch):
    """Dropouts are noticed, and mended, in a fraction of the usual time."""
    monkeypatch.setattr(feed, "PATIENCE", 0.5)
    monkeypatch.setattr(feed, "RETRY", 0.02)
    monkeypatch.setattr(feed, "_BLANK_STEP", 0.01)
    monkeypatch.setattr(connection, "_TRIAL", 0.2)
    monkeypatch.setattr(connection, "_STALE", 0.1)
