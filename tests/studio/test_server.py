import json
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from facepose.studio.server import listen
from tests.studio.visiting import photos, zipped


def ask(address, path, body=None, **headers):
    connection = HTTPConnection(address.removeprefix("http://"))
    connection.request("POST" if body is not None else "GET", path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


@pytest.fixture
def open_tab(address):
    """Gives a tab's socket and the start of its paths."""
    with ExitStack() as stack:

        def open_tab(known="", **options):
            url = f"ws{address[4:]}/frames?session={known.removeprefix('/api/')}"
            socket = stack.enter_context(connect(url, proxy=None, **options))
            return socket, f"/api/{json.loads(socket.recv())['session']}"

        yield open_tab


def test_it_listens_on_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_other_sites_are_refused(address, open_tab):
    _, api = open_tab(origin=address)
    assert ask(address, f"{api}/state", Origin=address)[0] == 200
    for host in ("other.test", "127.0.0.1.other.test", ""):
        assert ask(address, "/", Host=host)[0] == 403
    for origin in ("http://other.test", "http://127.0.0.1:1", "null"):
        assert ask(address, f"{api}/do/calibrate", "{}", Origin=origin)[0] == 403
        with pytest.raises(InvalidStatus, match="403"):
            open_tab(origin=origin)


def test_two_tabs_do_not_mix(address, open_tab):
    _, first = open_tab()
    ask(address, f"{first}/do/add_class", '{"name": "mine"}')
    (_, second), (_, duplicate) = open_tab(), open_tab(first)
    ask(address, f"{duplicate}/do/add_class", '{"name": "later"}')
    states = [json.loads(ask(address, f"{api}/state")[1]) for api in (first, second, duplicate)]
    assert [state["classes"][-1]["name"] for state in states] == ["mine", "up", "later"]


def test_a_closed_tabs_work_goes_only_to_a_browser_that_knows_its_key(address, open_tab):
    socket, api = open_tab()
    ask(address, f"{api}/examples?name=a.zip", zipped(photos(left="left")))
    socket.close()
    assert open_tab()[1] != api
    assert open_tab(f"&earlier={api.removeprefix('/api/')}")[1] == api


def test_advice_for_the_command_line_does_not_reach_the_page(address, open_tab):
    _, api = open_tab()
    locked = bytearray(zipped(photos(left="left")))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    refusal = json.loads(ask(address, f"{api}/examples?name=a.zip", locked)[1])
    assert refusal == {"error": "a.zip: needs a password"}


def test_bad_requests_get_a_reason(address, open_tab):
    socket, api = open_tab()
    assert ask(address, f"{api}/predict", b"", **{"Content-Length": str(10**9)})[0] == 413
    assert "mine.zip: is not a zip" in ask(address, f"{api}/examples?name=mine.zip", b"x")[1]
    assert "../m.npz: is not a usable" in ask(address, f"{api}/model?name=../m.npz", b"x")[1]
    assert "Record some" in ask(address, f"{api}/do/start_training", '{"recipe": null}')[1]
    assert ask(address, f"{api}/do/set_hold", '{"seconds": "x"}')[0] == 400
    for path, body in ((f"{api}/do/twin", "{}"), ("/api/x/state", None), ("/../api.py", None)):
        assert ask(address, path, body)[0] == 404
    socket.send(b"not a frame")
    with pytest.raises(ConnectionClosed, match="not a frame"):
        socket.recv()
    assert ask(address, f"{api}/state")[0] == 200
