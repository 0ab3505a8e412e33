import pytest

from scripts.browser import running_studio


@pytest.fixture
def address():
    with running_studio() as address:
        yield address
