import contextlib
import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from facepose import FaceposeError
from facepose.imaging.reading import pictures_in, read_picture
from facepose.imaging.window import grey
from tests.scenes import looking, save

CLEAN = looking("left")
COLOUR = np.dstack([CLEAN, CLEAN // 2 + 60, 255 - CLEAN])


def distance(source, expected=CLEAN):
    return np.abs(grey(read_picture(source).pixels).astype(int) - expected).mean()


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp", "tif", "webp", "avif", "pgm"])
def test_formats_open_whatever_they_are_called(tmp_path, suffix):
    misnamed = save(CLEAN, tmp_path / f"a.{suffix}").rename(tmp_path / "Zoë 顔 portrait.JPG")
    assert distance(misnamed) < 2


def test_heic(tmp_path):
    pillow_heif.from_pillow(Image.fromarray(CLEAN).convert("RGB")).save(tmp_path / "a.heic")
    assert distance(tmp_path / "a.heic") < 2


def test_sun_raster():
    header = struct.pack(">8I", 0x59A66A95, 240, 180, 8, CLEAN.size, 1, 0, 0)
    assert distance(header + CLEAN.tobytes()) == 0


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_sideways_photos_stand_upright(tmp_path, orientation, suffix):
    exif = Image.Exif()
    exif[0x0112] = orientation
    tagged = Image.fromarray(CLEAN)
    tagged.info["exif"] = exif.tobytes()
    expected = np.asarray(ImageOps.exif_transpose(tagged))
    path = save(CLEAN, tmp_path / f"a.{suffix}", exif=exif)
    assert distance(path, expected) < 2
    assert read_picture(path, shorter_side=40).size == expected.shape[::-1]


@pytest.mark.parametrize("white", [1023, 4095, 65535])
@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_deep_pictures_are_not_clipped(tmp_path, white, suffix):
    deep = np.rint(CLEAN * (white / 255)).astype(np.uint16)
    assert distance(save(deep, tmp_path / f"a.{suffix}")) == 0


@pytest.mark.parametrize("mode", ["CMYK", "P", "LA", "RGBA"])
def test_colour_modes(tmp_path, mode):
    Image.fromarray(CLEAN).convert(mode).save(tmp_path / "a.tif")
    assert distance(tmp_path / "a.tif") == 0


def test_what_lies_under_transparency_is_not_seen():
    alpha = np.where(np.arange(240) < 100, 0, 255).astype(np.uint8) + 0 * CLEAN
    hidden = np.where(alpha, CLEAN, 255 - CLEAN)
    assert distance(np.dstack([hidden, alpha]), read_picture(np.dstack([CLEAN, alpha])).pixels) == 0


@pytest.mark.parametrize(
    "content",
    [
        b"P2\n# a comment\n3 1\n100\n0 40 # another\n100\n",
        b"P2\r\n3 1\r\n100\r\n0\r\n40\r\n100\r\n",
        b"P5 3 1 100\n\x00\x28\x64",
        b"P5\n3 1\n1000\n\x00\x00\x01\x90\x03\xe8",
    ],
)
def test_a_pgm_is_scaled_by_its_maximum(content):
    assert read_picture(content).pixels.tolist() == [[0, 102, 255]]


@pytest.mark.parametrize(
    "array",
    [
        COLOUR[..., ::-1],
        COLOUR / 255,
        COLOUR.astype(np.float32),
        np.asfortranarray(COLOUR),
        np.dstack([COLOUR, np.full_like(CLEAN, 255)]),
        np.dstack([COLOUR, np.zeros_like(CLEAN)]),
        COLOUR.astype(np.uint16) * 257,
    ],
)
def test_arrays_of_any_kind(array):
    assert distance(array, grey(COLOUR)) == 0


def _huge_png():
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + zlib.crc32(kind + body).to_bytes(4)

    header = struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b"")


def _encoded(kind):
    content = io.BytesIO()
    Image.fromarray(CLEAN[::6, ::6]).save(content, kind)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"hello", "not a picture"),
        (_encoded("PNG")[:200], "damaged"),
        (b"P5 30 30 255\n123", "cut short"),
        (_huge_png(), "limit of 150 megapixels"),
    ],
    ids=["empty", "text", "cut png", "cut pgm", "huge"],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(FaceposeError, match=f"bad.png: .*{cause}"):
        read_picture(tmp_path / "bad.png")


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(["PNG", "JPEG", "PPM", "GIF"]), st.integers(0, 300), st.binary(max_size=8))
def test_any_damage_gives_a_picture_or_our_error(kind, place, noise):
    content = _encoded(kind)
    with contextlib.suppress(FaceposeError):
        assert read_picture(content[:place] + noise + content[place + 4 :]).pixels.dtype == np.uint8


def test_folders_are_listed_in_natural_order_without_junk(tmp_path):
    for name in ("10.png", "2.PNG", "b/1.png", ".hidden.png", "__MACOSX/2.png"):
        save(CLEAN, tmp_path / name)
    (tmp_path / "Thumbs.db").write_text("x")
    assert [path.name for path in pictures_in(tmp_path)] == ["2.PNG", "10.png", "1.png"]


def test_every_real_sample_opens(real_data, webcam):
    pictures = pictures_in(real_data / "formats")
    assert len(pictures) > 30
    for path in pictures:
        answers = [face.direction for face in webcam.predict(path)]
        assert answers == ["straight"] or not path.name.startswith("hopper")
