"""The videos in a folder, and a folder of numbered frames as one video."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import cv2

from facepose.errors import FaceposeError
from facepose.imaging.folders import files_in, has_picture_suffix, has_video_suffix
from facepose.imaging.reading import Pixels, read_picture
from facepose.imaging.window import grey
from facepose.video.reader import ASSUMED_RATE, Decoded, Packet, Reader, SourceError


def videos_in(folder: str) -> tuple[list[str], list[str]]:
    """The videos in and below `folder`, and the files that are none.

    A folder that holds numbered pictures and no video is a video itself.
    """
    by_folder: dict[Path, list[Path]] = defaultdict(list)
    for name in files_in(folder):
        by_folder[Path(folder, name).parent].append(Path(folder, name))
    videos, others = [], []
    for parent, files in by_folder.items():
        frames = _numbered(files)
        own = [file for file in files if file not in frames and _is_video(file)]
        videos += own or [parent] * bool(frames)
        others += [file for file in files if file not in (own or frames)]
    return list(map(str, videos)), list(map(str, others))


class FolderReader(Reader):
    def __init__(self, folder: Path, fps: float | None) -> None:
        super().__init__()
        self._files = _numbered([folder / name for name in files_in(folder) if "/" not in name])
        if not self._files:
            raise SourceError("holds no videos for facepose track, and no numbered frames")
        self.stated_rate, self.rate_is_assumed = fps or ASSUMED_RATE, not fps
        self.stated_duration = len(self._files) / self.rate

    def packets(self) -> Iterator[Packet]:
        return (Packet(file, 0, number / self.rate) for number, file in enumerate(self._files))

    def decode(self, packet: Packet) -> list[Decoded]:
        try:
            return [Decoded(packet.time, partial(_shown, read_picture(packet.content).pixels))]
        except FaceposeError:
            self.damage.append(packet.time or 0)
            return []

    def close(self) -> None:
        pass


def _shown(pixels: Pixels, in_grey: bool) -> Pixels:
    change = cv2.COLOR_GRAY2BGR if pixels.ndim == 2 else cv2.COLOR_RGB2BGR
    return grey(pixels) if in_grey else cv2.cvtColor(pixels, change)  # type: ignore[return-value]


def _numbered(files: list[Path]) -> dict[Path, None]:
    """The longest series of pictures whose names differ only in their numbers, in order."""
    series: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        if has_picture_suffix(file.name) and file.suffix.lower() != ".gif":
            series[re.sub(r"\d+", "0", file.name.lower())].append(file)
    longest = max(series.values(), key=len, default=[])
    return dict.fromkeys(longest if len(longest) > 1 else [])


def _is_video(file: Path) -> bool:
    """By its name, so that a damaged one is reported, or else by its having two frames."""
    from facepose.video.ffmpeg import FFmpegReader

    if has_video_suffix(file.name):
        return True
    with suppress(SourceError), closing(FFmpegReader.of_file(file.absolute(), None)) as reader:
        frames = (frame for packet in reader.packets() for frame in reader.decode(packet))
        return len(list(islice(frames, 2))) > 1
    return False
