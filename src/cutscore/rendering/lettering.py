"""Fonts for users' own words, in any script that the computer has a font for."""

from contextlib import suppress
from pathlib import Path

from PIL import ImageFont

from cutscore.errors import CutscoreError

Font = ImageFont.FreeTypeFont

# Pillow looks for these by name in the system's font folders.
_SYSTEM_FONTS = (
    *("DejaVuSans.ttf", "NotoSans-Regular.ttf", "segoeui.ttf", "Helvetica.ttc", "Arial Unicode.ttf"),
    *("NotoSansCJK-Regular.ttc", "msyh.ttc", "malgun.ttf", "Nirmala.ttf", "Hiragino Sans GB.ttc"),
)


def font_for(text: str, size: int, file: Path | None = None) -> Font:
    """The font in `file`, or else the first to hand that has every character. An error names those it lacks."""
    if file:
        try:
            with file.open("rb") as stream:
                font = ImageFont.truetype(stream, size)
        except OSError as error:
            raise CutscoreError(f"{file}: cannot be read as a font") from error
    else:
        font = nearest_font(text, size)
    if missing := _missing(font, text):
        raise CutscoreError(
            f"{file or 'no usual font'} {'lacks' if file else 'has'} {missing!r}; name another with --font"
        )
    return font


def nearest_font(text: str, size: int) -> Font:
    """The font to hand that lacks fewest of the characters."""
    best = ImageFont.load_default(size)
    assert isinstance(best, Font)
    for name in _SYSTEM_FONTS:
        if not _missing(best, text):
            break
        with suppress(OSError):
            best = min(best, ImageFont.truetype(name, size), key=lambda font: len(_missing(font, text)))
    return best


def _missing(font: Font, text: str) -> str:
    def drawn(character: str) -> bytes:
        return bytes(font.getmask(character))

    placeholder = drawn("\U0010ffff")
    return "".join(
        each for each in dict.fromkeys(text) if each.isprintable() and not each.isspace() and drawn(each) == placeholder
    )
