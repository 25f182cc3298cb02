"""Curves and events over time, drawn as lanes one above the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from cutscore.rendering.plots.axis import TimeAxis
from cutscore.rendering.text.drawing import draw_label

_WIDTH, _MARGIN, _LABEL, _CURVE_HEIGHT, _MARKS_HEIGHT = 1200, 24, 26, 90, 26  # pixels
_MOST_ROWS, _LETTER_WIDTH, _SPAN = 8, 7, "#b7cfec"
_PAPER, _LANE, _INK, _CURVE, _MARK = "#ffffff", "#f1f3f6", "#22272e", "#6f9fd8", "#d1495b"


class Span(NamedTuple):
    start: float
    end: float
    label: str


@dataclass(frozen=True)
class Lane:
    """A curve whose `values` each last `step` seconds, or labelled `spans`, with a line at each of `marks` (seconds)."""

    name: str
    values: Sequence[float] = ()
    step: float = 1
    marks: Sequence[float] = ()
    spans: Sequence[Span] = ()

    @property
    def height(self) -> int:
        return _CURVE_HEIGHT if self.values else _MARKS_HEIGHT * (max(self.rows, default=0) + 1)

    @cached_property
    def rows(self) -> list[int]:
        """For each span, the first row that is free when it starts. In a crowd, the last row takes the rest."""
        ends, rows = [0.0] * _MOST_ROWS, []
        for span in self.spans:
            rows.append(next((row for row, end in enumerate(ends) if end <= span.start), _MOST_ROWS - 1))
            ends[rows[-1]] = span.end
        return rows


def draw_chart(title: str, duration: float, lanes: Sequence[Lane]) -> Image.Image:
    height = 2 * _MARGIN + 2 * _LABEL + sum(_LABEL + lane.height for lane in lanes)
    image = Image.new("RGB", (_WIDTH, height), _PAPER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(13)
    axis = TimeAxis(duration, _MARGIN, _WIDTH - _MARGIN)
    # The title starts with a file's name, which must not turn the rest of it round.
    draw_label(image, (_MARGIN, _MARGIN - 6), f"\N{LEFT-TO-RIGHT MARK}{title}", 17, _INK)
    bottom = _MARGIN + _LABEL
    for lane in lanes:
        top, bottom = bottom + _LABEL, bottom + _LABEL + lane.height
        low, high = min([0, *lane.values]), max([0, *lane.values])
        scale = f", {low:.3g} to {high:.3g}" if lane.values else ""
        pen.text((_MARGIN, top - 18), lane.name + scale, _INK, font)
        pen.rectangle((axis.left, top, axis.right, bottom), _LANE)
        starts = [axis.x(min(place * lane.step, duration)) for place in range(len(lane.values))]
        for value, (left, right) in zip(lane.values, pairwise([*starts, axis.right]), strict=True):
            level = bottom - lane.height * (value - low) / (high - low or 1)
            pen.rectangle((left, level, right, bottom), _CURVE)
        for span, row in zip(lane.spans, lane.rows, strict=True):
            left, right, level = axis.x(span.start), axis.x(min(span.end, duration)), top + row * _MARKS_HEIGHT
            pen.rectangle((left, level + 1, max(right, left + 2), level + _MARKS_HEIGHT - 1), _SPAN, _PAPER)
            if (letters := int(right - left - 6) // _LETTER_WIDTH) >= 3:
                draw_label(image, (left + 4, level + 5), span.label, 13, _INK, letters)
        for x in (axis.x(min(mark, duration)) for mark in lane.marks):
            pen.line((x, top, x, bottom), _MARK)
    for x, label in axis.ticks():
        pen.line((x, bottom, x, bottom + 5), _INK)
        pen.text((x, bottom + 8), label, _INK, font, anchor="ma")
    return image
