"""The results of a search as one picture: each moment's best frame, with where it is."""

from collections.abc import Sequence

from PIL import Image, ImageOps

from cutscore.analysis.footage.embeddings import frame_picture, instant
from cutscore.analysis.footage.sightings import Match
from cutscore.rendering.text.drawing import draw_label

_COLUMNS, _CELL, _MARGIN, _GAP, _HEAD, _CAPTION = 5, (300, 200), 20, 12, 40, 46  # pixels
_PAPER, _GROUND, _INK, _FAINT = "#ffffff", "#f1f3f6", "#22272e", "#66707d"
_MOST_MOMENTS, _LETTERS = 100, 42


def draw_contact_sheet(query: str, found: Sequence[Match]) -> Image.Image:
    shown, step = found[:_MOST_MOMENTS], (_CELL[0] + _GAP, _CELL[1] + _CAPTION)
    size = 2 * _MARGIN + _COLUMNS * step[0] - _GAP, 2 * _MARGIN + _HEAD + -(-len(shown) // _COLUMNS) * step[1]
    image = Image.new("RGB", size, _PAPER)
    count = f"The best {len(shown)} of {len(found)} moments" if len(found) > len(shown) else "Moments"
    draw_label(image, (_MARGIN, _MARGIN), f"{count if found else 'No moments'} that show: {query}", 20, _INK, 130)
    for place, match in enumerate(shown):
        row, column = divmod(place, _COLUMNS)
        left, top, path = _MARGIN + column * step[0], _MARGIN + _HEAD + row * step[1], match.range.source
        picture = Image.fromarray(frame_picture(instant(path, match.best_time), _CELL[0] * _CELL[1]))
        image.paste(ImageOps.pad(picture, _CELL, color=_GROUND), (left, top))
        # The mark keeps the number on the left of a right-to-left name.
        name = f"\N{LEFT-TO-RIGHT MARK}{place + 1}. {path.name}"
        draw_label(image, (left, top + _CELL[1] + 3), name, 13, _INK, _LETTERS)
        where = f"{match.range.start:.1f} to {match.range.end:.1f} s, score {match.chance:.2f}"
        draw_label(image, (left, top + _CELL[1] + 19), where, 13, _FAINT)
    return image
