"""The studio and real browsers, for tests, timings and screenshots. None reaches the network."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
from playwright.sync_api import Browser, sync_playwright

from facepose.imaging.reading import Pixels

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def write_camera_clip(path: Path, frames: Sequence[Pixels], rate: int) -> Path:
    """Grey or BGR frames, in the format that Chromium takes."""
    rows, columns = frames[0].shape[:2]
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{columns} H{rows} F{rate}:1 Ip A1:1 C420jpeg\n".encode())
        for frame in frames:
            colour = cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR) if frame.ndim == 2 else frame
            file.write(b"FRAME\n" + cv2.cvtColor(colour, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path


@contextmanager
def chromium(clip: Path) -> Iterator[Browser]:
    """With `clip` as its camera."""
    options = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={clip}",
        "--disable-background-networking",
        "--disable-gpu",
        "--disable-quic",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)


@contextmanager
def firefox(folder: Path) -> Iterator[Any]:
    """The installed Firefox, driven by Marionette, since Playwright needs a build of its own.

    Its camera shows a plain colour. Its profile, its log and its downloads go in `folder`.
    """
    from marionette_driver.marionette import Marionette

    preferences = {
        "media.navigator.streams.fake": True,
        "media.navigator.permission.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "dom.ipc.processPrelaunch.enabled": False,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
    }
    places = {"workspace": str(folder), "gecko_log": str(folder / "firefox.log")}
    with patch.dict(os.environ, MOZ_DISABLE_NONLOCAL_CONNECTIONS="1"):
        browser = Marionette(
            port=0, app="fxdesktop", bin=FIREFOX, headless=True, prefs=preferences, **places
        )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


@contextmanager
def running_studio(port: int = 0) -> Iterator[str]:
    """Yield its address, without the last slash."""
    line = [sys.executable, "-m", "facepose", "studio", "--no-browser", "--port", str(port)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1].rstrip("/")
        finally:
            server.terminate()
