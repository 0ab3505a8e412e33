import contextlib
import hashlib
import io
import shutil
import tarfile
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facepose import Dataset, Example, FaceposeError, load_dataset, save_dataset
from facepose.datasets import archives, cmu
from facepose.imaging.reading import read_picture
from tests.datasets.uploads import load_archive
from tests.scenes import head, save

PICTURE = head(size=(32, 30))
PGM = b"P5 1 1 255\n\x80"


def zipped(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


@given(st.lists(st.sampled_from(["../x", "<script>", "=1", "顔", "a/b", "train", "."]), min_size=1))
def test_saving_then_loading_changes_nothing(tmp_path, names):
    data = Dataset.of("mine", [Example("x", name, "Zoë", PICTURE) for name in names])
    save_dataset(data, tmp_path / "a.zip")
    again = load_dataset(tmp_path / "a.zip")
    assert again.classes == data.classes
    assert [(e.label, e.person) for e in again.examples] == [(name, "Zoë") for name in names]
    assert (read_picture(again.examples[0].picture).pixels == PICTURE).all()
    assert not any(".." in name for name in zipfile.ZipFile(tmp_path / "a.zip").namelist())


def test_an_archive_writes_nothing_outside(tmp_path):
    (tmp_path / "in").mkdir()
    path = zipped(tmp_path / "in/a.zip", {"../a/1.pgm": PGM, f"{tmp_path}/b/1.pgm": PGM})
    assert len(load_dataset(path)) == 2
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "in", path]


def test_an_upload_reads_nothing_outside(tmp_path):
    private = save(PICTURE, tmp_path / "private.png")
    table = f"file,label\n{private},a\n../private.png,b\nprivate.png,c\n"
    with pytest.raises(FaceposeError, match="not found"):
        load_archive(zipped(tmp_path / "a.zip", {"labels.csv": table}))
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        link = tarfile.TarInfo("a/1.png")
        link.type, link.linkname = tarfile.SYMTYPE, str(private)
        archive.addfile(link)
    with pytest.raises(FaceposeError, match="link"):
        read_picture(load_archive(tmp_path / "a.tar").examples[0].picture)


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_BYTES", "_HARMLESS_BYTES"])
def test_limits(tmp_path, monkeypatch, limit):
    path = zipped(tmp_path / "a.zip", {"a/1.pgm": PGM + bytes(10**6), "b/1.pgm": PGM})
    monkeypatch.setattr(archives, limit, 1)
    with pytest.raises(FaceposeError, match="limit"):
        load_dataset(path)


@given(st.integers(0, 260), st.binary(max_size=6))
def test_any_damage_gives_data_or_our_error(tmp_path, place, noise):
    path = zipped(tmp_path / "a.zip", {"a/1.pgm": PGM, "b/1.pgm": PGM})
    content = path.read_bytes()
    path.write_bytes(content[:place] + noise + content[place + 4 :])
    with contextlib.suppress(FaceposeError):
        assert len(load_dataset(path)) > 0


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves an archive of the shape that the UCI repository documents."""
    inner = {}
    for name, sizes in (("faces", ("", "_2", "_4")), ("faces_4", ("_4",))):
        content = io.BytesIO()
        with tarfile.open(fileobj=content, mode="w:gz") as archive:
            for file in (f"ann_{way}_sad_open{s}.pgm" for way in ("left", "up") for s in sizes):
                entry = tarfile.TarInfo(f"{name}/ann/{file}")
                entry.size = len(PGM)
                archive.addfile(entry, io.BytesIO(PGM))
        inner[f"{name}.tar.gz"] = content.getvalue()
    (tmp_path / "site").mkdir()
    served = zipped(tmp_path / "site/cmu.zip", inner | {"faces.html": "<html>"})
    handler = partial(SimpleHTTPRequestHandler, directory=served.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as http:
        Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(cmu, "URL", f"http://127.0.0.1:{http.server_port}/cmu.zip")
        monkeypatch.setattr(cmu, "SHA256", hashlib.sha256(served.read_bytes()).hexdigest())
        monkeypatch.setenv("FACEPOSE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        yield served
        http.shutdown()


def test_cmu_is_downloaded_once(server):
    first = load_dataset("cmu", progress=True)
    shutil.rmtree(server.parent)
    assert [e.name[-8:] for e in first.examples] == ["open.pgm"] * 2
    assert load_dataset("cmu").examples == first.examples


def test_a_failed_download_says_why(server):
    server.write_bytes(b"something else")
    with pytest.raises(FaceposeError, match="checksum"):
        load_dataset("cmu")
    server.unlink()
    with pytest.raises(FaceposeError, match="404"):
        load_dataset("cmu")
