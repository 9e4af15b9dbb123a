"""The widths and shapes of the characters on typeset pages."""

import math
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from reading.bidi import glyphs_of

NOTO_SANS = str(files("fontpkg_noto_sans") / "files" / "NotoSans[wdth,wght].ttf")
HEBREW = str(files("fontpkg_rubik") / "files" / "Rubik[wght].ttf")
ARABIC = str(files("fontpkg_noto_sans_arabic") / "files" / "NotoSansArabic[wdth,wght].ttf")
# They have no Chinese, Japanese or Korean. Pillow looks for these among the computer's own fonts.
EAST_ASIAN_FONTS = ("NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "DroidSansFallbackFull.ttf")
_MEASURED_AT = 1000


def text_width(text: str, size: float) -> float:
    """The same on every computer, whatever fonts it has."""
    return sum(map(_character_width, glyphs_of(text))) * size


@lru_cache(maxsize=2_000)
def glyph_of(character: str, size: float) -> tuple[Image.Image, int]:
    """Its ink, and the room on its left, where an accent reaches back over the letter before."""
    margin = math.ceil(size)
    glyph = Image.new("L", (3 * margin, 2 * margin))
    pen = ImageDraw.Draw(glyph)
    if character in "☐☑☒":
        # The font has none of these.
        left, top, right, bottom = margin, 0.45 * size, margin + 0.55 * size, size
        pen.rectangle((left, top, right, bottom), outline=255)
        if character != "☐":
            pen.line((left, top, right, bottom, left, bottom, right, top), 255)
    else:
        font = _font(_font_with(character), size)
        baseline, _ = _font(NOTO_SANS, size).getmetrics()
        pen.text((margin, baseline), character, fill=255, font=font, anchor="ls")
    return glyph, margin


@lru_cache(maxsize=20_000)
def _character_width(character: str) -> float:
    if _is_east_asian(character):
        return 0.5 if unicodedata.east_asian_width(character) == "H" else 1
    return max(0.1, _font(_font_with(character), _MEASURED_AT).getlength(character) / _MEASURED_AT)


def _font_with(character: str) -> str:
    if _is_east_asian(character):
        return _east_asian_font()
    name = unicodedata.name(character, "")
    return HEBREW if name.startswith("HEBREW") else ARABIC if "ARABIC" in name else NOTO_SANS


def _is_east_asian(character: str) -> bool:
    return character >= "⺀" and unicodedata.east_asian_width(character) in ("W", "F", "H")


@cache
def _east_asian_font() -> str:
    for name in EAST_ASIAN_FONTS:
        with suppress(OSError):
            return str(ImageFont.truetype(name).path)
    return NOTO_SANS


@lru_cache(maxsize=16)
def _font(path: str, size: float) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
    if path == HEBREW:
        font.set_variation_by_axes([400])  # Its default weight is light.
    return font
