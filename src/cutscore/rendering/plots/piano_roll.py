"""A picture of a score against the video that it was written for."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageFont
from PIL.ImageDraw import ImageDraw

from cutscore.composer.midi import timed_notes
from cutscore.core import Floats
from cutscore.plan import Score
from cutscore.rendering.plots.axis import TimeAxis
from cutscore.rendering.text.drawing import draw_label

_PAPER, _INK, _GRID, _CUT, _MOTION = "#ffffff", "#22262e", "#e8eaee", "#22262e", "#c9d3e3"
# In the order of drawing, so that the melody lies on top.
_COLOURS = {"pad": "#d5c8ea", "harmony": "#2f9e77", "bass": "#2f6fc4", "drums": "#8a8f99", "melody": "#e0532f"}
_MARGIN, _TITLE, _SECTIONS, _DRUMS, _CURVE, _AXIS = 16, 36, 20, 44, 64, 24  # pixels


def draw_piano_roll(
    score: Score, cuts: Sequence[float] = (), motion: Floats | None = None, *, size: tuple[int, int] = (1600, 600)
) -> Image.Image:
    """Notes by role over bar lines, with the video's cuts (seconds) and its motion (0 to 1, evenly over its length)."""
    width, height = size
    image = Image.new("RGB", size, _PAPER)
    draw = ImageDraw(image)
    draw.font = ImageFont.load_default(14)
    axis = TimeAxis(float(score.duration), _MARGIN, width - _MARGIN)
    top, floor = _TITLE + _SECTIONS, height - _AXIS
    drums_top = floor - _CURVE - _DRUMS
    for x in map(axis.x, score.bar_times()):
        draw.line((x, top, x, floor), _GRID)
    if motion is not None:
        curve = zip(np.linspace(axis.left, axis.right, len(motion)), floor - motion * (_CURVE - 6), strict=True)
        draw.polygon([(axis.left, floor), *curve, (axis.right, floor)], _MOTION)
    for x in map(axis.x, cuts):
        for y in range(top, floor, 8):
            draw.line((x, y, x, y + 3), _CUT)
    _draw_notes(draw, score, axis, top + 8, drums_top - 8, is_drums=False)
    _draw_notes(draw, score, axis, drums_top, drums_top + _DRUMS - 4, is_drums=True)
    for section in score.sections:
        x = axis.x(float(score.seconds_at(section.beat)))
        draw.line((x, _TITLE, x, top), _INK)
        draw_label(image, (x + 4, _TITLE), section.name, 14, _INK)
    for x, label in axis.ticks():
        draw.text((x, floor + 4), label, _INK, anchor="ma")
    _draw_title(image, draw, score)
    return image


def _draw_notes(draw: ImageDraw, score: Score, axis: TimeAxis, top: int, bottom: int, *, is_drums: bool) -> None:
    parts = [part for role in _COLOURS for part in score.parts if part.role == role and (role == "drums") == is_drums]
    used = sorted({note.pitch for part in parts for note in part.notes})
    rows = used if is_drums or not used else list(range(used[0], used[-1] + 1))
    row = min((bottom - top) / max(len(rows), 1), 10)
    for part in parts:
        for start, end, pitch, _ in timed_notes(score, part):
            left, y = axis.x(start), bottom - row * rows.index(int(pitch))
            right = max(axis.x(end) - 2, left + 1)
            draw.rectangle((left, y - max(row - 2, 1), right, y), _COLOURS[part.role])


def _draw_title(image: Image.Image, draw: ImageDraw, score: Score) -> None:
    title = f"{score.mood}, {score.style}, {score.key.tonic} {score.key.mode}, {score.mean_tempo():.0f} bpm"
    draw_label(image, (_MARGIN, 10), title, 14, _INK)
    roles = {part.role for part in score.parts}
    legend = {"motion": _MOTION, "cut": _CUT} | {role: colour for role, colour in _COLOURS.items() if role in roles}
    x = float(image.width)
    for name, colour in legend.items():
        x -= draw.textlength(name) + 32
        draw.rectangle((x, 13, x + 10, 23), colour)
        draw.text((x + 14, 10), name, _INK)
