"""Deep colour, large pictures, and what else a folder holds."""

import cv2
import numpy as np
import pytest
from PIL import Image

from facepose import FaceposeError
from facepose.imaging import samples
from facepose.imaging.reading import folder_contents, read_picture

COLOUR = np.random.default_rng(0).integers(0, 256, (45, 64, 3), np.uint8)


@pytest.mark.parametrize("white", [255, 1023, 4095, 65535])
@pytest.mark.parametrize("suffix", ["png", "tif", "ppm"])
def test_deep_colour_is_the_8_bit_picture(tmp_path, white, suffix):
    deep = np.rint(COLOUR * (white / 255)).astype(np.uint16)
    cv2.imwrite(str(tmp_path / f"a.{suffix}"), deep[..., ::-1])
    assert (read_picture(tmp_path / f"a.{suffix}").pixels == COLOUR).all()


def test_deep_colour_with_alpha_and_orientation(tmp_path):
    deep = np.dstack([COLOUR[..., ::-1] * (1023 / 255), np.full((45, 64), 65535)])
    content = cv2.imencode(".png", np.rint(deep).astype(np.uint16))[1].tobytes()
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("L", (1, 1)).save(tmp_path / "tag.png", exif=exif)
    donor = (tmp_path / "tag.png").read_bytes()
    tagged = content[:33] + donor[33 : donor.index(b"IDAT") - 4] + content[33:]
    assert (read_picture(tagged).pixels == np.rot90(COLOUR, -1)).all()


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "CMYK", "I;16"])
@pytest.mark.parametrize("shorter_side", [None, 10])
def test_working_in_bands_changes_nothing(monkeypatch, mode, shorter_side):
    image = Image.fromarray(np.dstack([COLOUR, COLOUR[..., 0]]))
    image = image.convert("L").convert(mode) if mode == "I;16" else image.convert(mode)
    whole = read_picture(image, shorter_side=shorter_side).pixels
    monkeypatch.setattr(samples, "_BAND_PIXELS", 500)
    assert np.array_equal(read_picture(image, shorter_side=shorter_side).pixels, whole)


def test_colours_in_planes_are_refused_and_not_garbled(tmp_path):
    tifffile = pytest.importorskip("tifffile")
    planes = np.moveaxis(COLOUR, 2, 0).astype(np.uint16)
    tifffile.imwrite(tmp_path / "a.tif", planes, photometric="rgb", planarconfig="separate")
    with pytest.raises(FaceposeError, match="plane"):
        read_picture(tmp_path / "a.tif")


def test_a_pillow_image_is_turned_without_being_changed():
    image = Image.fromarray(COLOUR)
    image.getexif()[0x0112] = 8
    assert (read_picture(image).pixels == np.rot90(COLOUR)).all()
    assert image.size == (64, 45)


def test_a_folders_videos_are_named(tmp_path):
    for name in ("a.jpg", "b.MOV", "c.webm", "notes.txt", "._b.MOV"):
        (tmp_path / name).touch()
    pictures, videos = folder_contents(tmp_path)
    assert [path.name for path in pictures + videos] == ["a.jpg", "b.MOV", "c.webm"]
