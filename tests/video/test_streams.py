"""Network addresses and pipes. Every server is on loopback."""

import base64
import os
import shutil
import ssl
import subprocess
import time
from contextlib import suppress
from itertools import count, groupby, islice, pairwise
from threading import Event, Thread

import pytest

from facepose import FaceposeError, open_frames
from facepose.errors import without_passwords
from facepose.video import connection
from facepose.video.ffmpeg import FFmpegReader
from tests import clips
from tests.clips import encoded, jpeg, number_of, numbers, read, serving, timed

CAMERAS = {
    "http": lambda visits: clips.mjpeg_camera(map(jpeg, visit) for visit in visits),
    "rtsp": clips.rtsp_camera,
}


def until(frames, wanted):
    """The frames up to the first whose number is wanted, each with whether it was connected."""
    seen = []
    for frame in islice(frames, 3000):
        seen.append((frame, frames.connected))
        if frames.connected and wanted(number_of(frame.pixels)):
            return seen
    raise AssertionError("it never came")


@pytest.mark.parametrize("scheme", CAMERAS)
def test_a_slow_reader_gets_a_streams_newest_frame(scheme, monkeypatch):
    started, sent, done, decoded = Event(), Event(), Event(), []

    def visit():
        yield from timed(range(20), 0)
        started.wait(30)
        yield from range(20, 96)
        sent.set()
        done.wait(30)

    def decode(reader, packet, usual=FFmpegReader.decode):
        decoded.append(packet)
        return usual(reader, packet)

    monkeypatch.setattr(FFmpegReader, "decode", decode)
    with serving(CAMERAS[scheme]([visit()]), scheme) as address, open_frames(address) as frames:
        assert (frames.is_live, frames.duration) == (True, None)
        started.set()
        sent.wait(30)
        time.sleep(0.3)
        assert number_of(next(iter(frames)).pixels) >= 94
        done.set()
    assert len(decoded) <= 10


@pytest.mark.parametrize("how", ["hangs up", "goes silent"])
@pytest.mark.parametrize("scheme", CAMERAS)
def test_a_dropout_is_said_and_mended(scheme, how, hurried, caplog):
    done = Event()

    def first_visit():
        yield from timed(range(1, 30))
        done.wait(30 if how == "goes silent" else 0)

    with serving(CAMERAS[scheme]([first_visit(), timed(count(100))]), scheme) as address:
        with open_frames(address.replace("//", "//anna:secret@")) as frames:
            seen = until(frames, lambda number: number >= 100)
        done.set()
    assert [connected for connected, _ in groupby(c for _, c in seen)][-3:] == [True, False, True]
    assert all(frame.pixels.any() == connected for frame, connected in seen)
    assert {frame.pixels.shape for frame, _ in seen} == {(64, 128, 3)}
    assert all(a.time < b.time for (a, _), (b, _) in pairwise(seen))
    assert f"{address} has dropped out" in caplog.text
    assert f"{address} is back" in caplog.text


@pytest.mark.parametrize(
    ("kind", "length"), [("mp4", True), ("avi", True), ("matroska", False), ("mpegts", False)]
)
def test_a_file_on_a_server_gives_every_frame_once(kind, length):
    with serving(clips.http_file(encoded(kind, 200), length)) as address:
        with open_frames(address) as frames:
            assert frames.duration == pytest.approx(10)
        assert numbers(read(address)) == list(range(200))


def test_a_download_that_breaks_off_is_an_error():
    content, frames = encoded("matroska"), []
    with (
        serving(clips.http_file(content, sent=len(content) // 2)) as address,
        pytest.raises(FaceposeError, match=r"cut short|cannot be read"),
        open_frames(address) as clip,
    ):
        frames.extend(clip)
    assert 20 < len(frames) < 40


def test_the_password_reaches_the_camera_and_no_message(command):
    def respond(request):
        if request.headers["Authorization"] == f"Basic {base64.b64encode(b'anna:s@cret').decode()}":
            return clips.http_file(encoded("matroska", 5)).do_GET(request)
        request.send_response(401)
        request.send_header("WWW-Authenticate", 'Basic realm="camera"')
        return request.end_headers()

    with serving(clips.http(respond)) as address:
        assert len(read(address.replace("//", "//anna:s%40cret@"))) == 5
        wrong = address.replace("//", "//anna:mistaken@")
        result = command("live", wrong)
        assert result.stderr == f"facepose: {address}: refused the user name or password\n"
    for words in (["live", wrong], ["live", "0", wrong], ["predict", wrong], ["live", f"x{wrong}"]):
        result = command(*words)
        assert result.returncode and "127.0.0.1" in result.stderr
        assert "mistaken" not in result.stderr + result.stdout


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rtsp://anna:p@ss/w#rd@door:554/live/1", "rtsp://door:554/live/1"),
        ("http://door/video.cgi?user=anna&pwd=secret", "http://door/video.cgi"),
        ("rtsp://door/user=anna_password=secret_channel=1", "rtsp://door"),
        ("http://door/video?pwd=se@cret", "http://…"),
        ("C:/clips/a@b.mp4", "C:/clips/a@b.mp4"),
    ],
)
def test_addresses_are_shown_without_passwords(address, shown):
    assert without_passwords(f"See {address}: it failed") == f"See {shown}: it failed"


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch):
    line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key "
    line += "-out cert -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(line.split(), cwd=tmp_path, check=True, capture_output=True)
    secure = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    secure.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with serving(clips.http_file(encoded("matroska", 5)), "https", secure) as address:
        address = address.replace("127.0.0.1", "localhost")
        with pytest.raises(FaceposeError, match="cannot be read"):
            read(address)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert len(read(address)) == 5


def test_a_playlist_named_as_a_video_reaches_no_server(tmp_path):
    asked = []
    with serving(clips.http(asked.append)) as address:
        lines = [
            "#EXTM3U",
            "#EXT-X-TARGETDURATION:1",
            "#EXTINF:1,",
            f"{address}.ts",
            "#EXT-X-ENDLIST",
        ]
        (tmp_path / "a.m3u8").write_text("\n".join(lines))
        with pytest.raises(FaceposeError):
            read(tmp_path / "a.m3u8")
    assert not asked


@pytest.fixture
def pipe(tmp_path):
    """Makes a named pipe, and writes some pieces to it."""
    if not hasattr(os, "mkfifo"):
        pytest.skip("needs named pipes")
    path = tmp_path / "pipe"
    os.mkfifo(path)

    def write(pieces):
        with suppress(BrokenPipeError), path.open("wb", buffering=0) as file:
            file.writelines(pieces)

    def start(pieces):
        Thread(target=write, args=[pieces], daemon=True).start()
        return path

    return start


@pytest.mark.parametrize(
    ("kind", "codec"), [("mp4", "h264"), ("matroska", "h264"), ("h264", "h264"), ("mjpeg", "mjpeg")]
)
def test_a_piped_recording_loses_no_frame_to_a_slow_reader(pipe, kind, codec, hurried, monkeypatch):
    monkeypatch.setattr(connection, "_ROOM", 100_000)
    with open_frames(pipe([encoded(kind, 200, codec)]), fps=20) as frames:
        first = next(iter(frames))
        time.sleep(0.3)
        played = [first, *frames]
    assert numbers(played) == list(range(200))
    assert played[-1].time == pytest.approx(9.95)


def test_a_piped_recording_has_a_duration(pipe):
    with open_frames(pipe([encoded("webm", 60, "libvpx", options={"live": "1"})])) as frames:
        assert frames.duration == pytest.approx(3)
        assert numbers(frames) == list(range(60))


def test_a_live_pipe_gives_its_newest_frame_and_outlasts_a_pause(pipe, hurried, caplog):
    sent, resume = [], Event()

    def camera():
        for number in timed(range(1, 256), 1 / 50):
            resume.wait(30 if number == 90 else 0)
            sent.append(number)
            yield jpeg(number)

    with open_frames(pipe(camera()), fps=50) as frames:
        assert frames.duration is None
        time.sleep(0.3)
        newest = sent[-1]
        assert number_of(next(iter(frames)).pixels) >= newest - 3
        next(frame for frame in frames if not frames.connected)
        resume.set()
        assert until(frames, lambda number: number >= 90)
    assert "has dropped out" in caplog.text


def test_a_pipe_of_jpeg_files_opens_on_its_first_few(pipe):
    opened, waited = Event(), []

    def camera():
        yield from map(jpeg, range(30))
        waited.append(opened.wait(10))

    with open_frames(pipe(camera())) as frames:
        opened.set()
        assert numbers(frames)[-1] == 29
    assert waited == [True]


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"text", "not a video")])
def test_a_pipe_with_no_video(pipe, content, cause):
    with pytest.raises(FaceposeError, match=cause):
        read(pipe([content]))
