import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from facepose.errors import missing_library

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before any test imports ONNX Runtime
try:
    import facepose.imaging.window
except ImportError as error:
    raise pytest.UsageError(missing_library(error) or error) from None

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real pictures and clips that data/README.md describes."""
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("FACEPOSE_DATA", default))
    if not (folder / "cmu").is_dir():
        pytest.skip("needs the real pictures and clips: see data/README.md")
    return folder


@pytest.fixture(scope="session")
def webcam():
    return facepose.load()


@pytest.fixture(scope="session")
def heads():
    return facepose.drawn_heads(people=20, per_person=8)


@pytest.fixture(scope="session")
def strangers():
    return facepose.drawn_heads(people=10, per_person=8, seed=1)


@pytest.fixture(scope="session")
def small_model(heads):
    return facepose.train(heads, hidden=12, budget=20_000)


@pytest.fixture
def folder(tmp_path, heads):
    """40 drawn heads, with one subfolder for each class."""
    from tests.scenes import save

    for example in heads.examples[:40]:
        save(example.picture, tmp_path / "faces" / example.label / f"{example.name}.png")
    return tmp_path / "faces"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in a scratch folder."""
    from facepose.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as ending:
            status = ending.code
        return subprocess.CompletedProcess(words, status, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(tmp_path):
    """Starts the command as a process of its own, with no display unless one is given."""
    started = []

    def start(*words, display="", **options):
        environment = os.environ | {"DISPLAY": display, "WAYLAND_DISPLAY": ""}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        line = [sys.executable, "-m", "facepose", *map(str, words)]
        started.append(subprocess.Popen(line, cwd=tmp_path, env=environment, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
