"""Words as pictures, in whatever script a user names things."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

# Pillow's own font has little but ASCII. This one has the alphabets, from Latin to Arabic.
_SHIPPED = str(Path(__file__).with_name("fonts") / "DejaVuSans.ttf")
# Fonts of Asian scripts are too large to ship. Pillow finds those of the system by name.
_OF_THE_SYSTEM = (
    *("msyh.ttc", "malgun.ttf", "Nirmala.ttc", "Nirmala.ttf", "LeelawUI.ttf"),  # Windows
    "Arial Unicode.ttf",  # macOS
    *("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "FreeSerif.ttf"),  # Linux
)
_NO_LETTER = "\U0010ffff"


@lru_cache(1024)
def legible(words: str, size: int) -> tuple[str, ImageFont.FreeTypeFont]:
    """`words`, and a font that has their letters. Failing that, unknown letters become their code
    points, since empty boxes would make two names look the same."""
    for name in (_SHIPPED, *_OF_THE_SYSTEM):
        if _installed(name) and all(_has(name, letter) for letter in words):
            return words, font(size, name)
    return "".join(c if _has(_SHIPPED, c) else f"[{ord(c):X}]" for c in words), font(size)


@cache
def font(size: int, name: str = _SHIPPED) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, size)


@cache
def _installed(name: str) -> bool:
    with suppress(OSError):
        return bool(font(12, name))
    return False


@cache
def _has(name: str, letter: str) -> bool:
    drawn, missing = (font(12, name).getmask(c) for c in (letter, _NO_LETTER))
    return (drawn.size, bytes(drawn)) != (missing.size, bytes(missing))
