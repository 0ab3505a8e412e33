"""How commands print, fail and stop, where no process of their own is needed."""

import errno
import io
import os
import signal
import sys

import pytest

from facepose.cli import main
from facepose.cli.stopping import stop_requests
from facepose.progress import counted
from tests.scenes import film, looking, save


class Failing(io.StringIO):
    """Fails from its first line on."""

    def __init__(self, number):
        super().__init__()
        self.number = number

    def write(self, _):
        raise OSError(self.number, os.strerror(self.number))


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL], ids=["POSIX", "Windows"])
def test_a_closed_pipe_ends_only_the_printing(tmp_path, monkeypatch, capsys, number):
    for name in "abc":
        save(looking("left"), tmp_path / "photos" / f"{name}.png")
    monkeypatch.setattr(sys, "stdout", Failing(number))
    assert main(["predict", str(tmp_path / "photos"), "--draw", str(tmp_path / "drawn")]) == 0
    assert len(list((tmp_path / "drawn").iterdir())) == 3
    assert not capsys.readouterr().err


def test_a_full_disk_under_the_output_is_an_error(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdout", Failing(errno.ENOSPC))
    assert main(["predict", str(save(looking("left"), tmp_path / "a.png"))]) == 1
    assert "the output cannot be written: No space" in capsys.readouterr().err


def test_pipes_get_utf8_whatever_the_code_page(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    main(["predict", str(save(looking("left"), tmp_path / "顔.png"))])
    assert "顔.png: left" in sys.stdout.buffer.getvalue().decode()


def test_an_option_given_twice_is_not_dropped(command, tmp_path):
    clip = film(tmp_path / "a.avi", ["left"], seconds=0.1)
    result = command("live", clip, "--no-window", "--hold", 1, "--hold", 2)
    assert (result.returncode, "--hold: was given twice" in result.stderr) == (2, True)
    assert command("live", clip, "--no-window", "--hold", 1, "--hold", 1).returncode == 0


def test_a_missing_package_is_named(command, monkeypatch):
    monkeypatch.delitem(sys.modules, "facepose.cli.demo", raising=False)
    monkeypatch.setitem(sys.modules, "skimage.data", None)
    result = command("demo")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "pip install scikit-image" in result.stderr


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_bars_are_only_for_terminals(monkeypatch, is_terminal):
    clock = iter(range(0, 1000, 5))
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    sys.stderr.isatty = lambda: is_terminal
    assert list(counted("abc", "spelling", "letters")) == ["a", "b", "c"]
    assert ("spelling" in sys.stderr.getvalue()) == is_terminal


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_only_a_second_ctrl_c_interrupts_and_nohup_holds():
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with stop_requests() as stop:
            signal.raise_signal(signal.SIGHUP)
            assert not stop.is_set()
            for _ in range(2):
                signal.raise_signal(signal.SIGTERM)
            assert stop.is_set()
            with pytest.raises(KeyboardInterrupt):
                signal.raise_signal(signal.SIGINT)
    finally:
        signal.signal(signal.SIGHUP, usual)
