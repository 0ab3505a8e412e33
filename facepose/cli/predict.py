"""Say which way each face is turned, largest face first. Left and right are the person's own."""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from facepose.cli import options
from facepose.cli.faces import FACE_COLUMNS, face_cells, face_words
from facepose.cli.printing import note, reader_has_left, say, say_csv, say_json
from facepose.errors import FaceposeError
from facepose.files import check_output, unused_name
from facepose.imaging.folders import has_video_suffix
from facepose.imaging.reading import folder_contents, is_picture, read_picture
from facepose.parallel import in_order
from facepose.results import NO_FACE, Face

_IS_A_VIDEO = "is a video, which facepose track reads"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pictures", nargs="+", metavar="PICTURE|FOLDER")
    options.add_model(parser)
    options.add_formats(parser, "json", "csv")
    options.add_mirrored(parser)
    options.add_smallest(parser)
    options.add_anyway(parser)
    parser.add_argument("--draw", type=Path, metavar="DIR", help="save annotated copies here")


def run(args: argparse.Namespace) -> int:
    model = options.chosen_model(args)
    files = [file for given in args.pictures for file in _files(given)]
    copies = _copy_names(files, args.draw) if args.draw else {}

    def answer(index: int) -> list[Face]:
        file = files[index]
        if os.path.isdir(file):  # noqa: PTH112 (a Path fails on overlong names)
            raise FaceposeError(f"{file}: holds no pictures")
        if has_video_suffix(file) and os.path.isfile(file) and not is_picture(file):  # noqa: PTH113
            raise FaceposeError(f"{file}: {_IS_A_VIDEO}")
        faces = model.predict(file, mirrored=args.mirrored, smallest=args.smallest)
        if copies:
            _draw(file, faces, copies[index], args.mirrored)
        return faces

    if args.csv:
        say_csv(["file", "direction", *FACE_COLUMNS, "error"])
    said: set[str] = set()  # An unsuited model gives one reason for every picture.
    for file, result in zip(files, in_order(answer, range(len(files))), strict=True):
        if isinstance(result, FaceposeError):
            if str(result) not in said:
                note(f"facepose: {result}")
            said.add(str(result))
            _print_error(file, result, args)
        else:
            _print_faces(file, result, args)
        if reader_has_left() and not args.draw:
            break
    return int(bool(said))


def _files(given: str) -> Iterator[str]:
    for path in options.expanded(given):
        pictures, videos = folder_contents(path) if os.path.isdir(path) else ([], [])  # noqa: PTH112
        for video in videos:
            note(f"Left out {video}: {_IS_A_VIDEO}")
        yield from map(str, pictures) if pictures else [path]


def _copy_names(files: list[str], folder: Path) -> dict[int, Path]:
    check_output(folder / "annotated.png.part")
    taken: dict[str, int] = {}
    return {
        index: unused_name(folder / f"{path.stem[:200]}{_copy_suffix(path)}", taken)
        for index, path in enumerate(map(Path, files))
    }


def _copy_suffix(original: Path) -> str:
    return ".png" if original.suffix.lower() in (".png", ".pgm", ".gif", ".bmp") else ".jpg"


def _draw(file: str, faces: list[Face], copy: Path, mirrored: bool) -> None:
    from PIL import Image

    from facepose.viz.files import save_picture
    from facepose.viz.overlay import annotated

    save_picture(Image.fromarray(annotated(read_picture(file), faces, mirrored=mirrored)), copy)


def _print_faces(file: str, faces: list[Face], args: argparse.Namespace) -> None:
    if args.json:
        say_json({"file": file, "faces": [face.as_json() for face in faces]})
    elif args.csv:
        rows = [[face.direction, *face_cells(face)] for face in faces]
        for row in rows or [[NO_FACE, *face_cells(None)]]:
            say_csv([file, *row, None])
    else:
        say(f"{file}: {'; '.join(map(face_words, faces)) or 'no face'}")


def _print_error(file: str, error: FaceposeError, args: argparse.Namespace) -> None:
    if args.json:
        say_json({"file": file, "error": str(error)})
    elif args.csv:
        say_csv([file, None, *face_cells(None), str(error)])
