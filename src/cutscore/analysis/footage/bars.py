"""Finds the black bars of a letterbox or a pillarbox surely enough to take them off, which a dark scene must not be."""

import cv2
import numpy as np

from cutscore.core import Flags, Floats, Pixels

UNCLEAR = -1.0
"""In place of a bar's thickness, where a picture is dark at that side and shows no straight edge."""

_BLACK_LEVEL = 24  # Of 255. A converter that mistakes the range leaves bars at 16.
_EMPTY, _CLEARLY_LIT = 0.02, 0.5  # Shares of a line that are lit.
_MOST_LETTERING = 0.12  # Of a bar that is lit by subtitles or a logo.
_SOFT_LINES = 2  # Shrinking spreads an edge over so many.
_THICKEST = 0.4  # A wide film on an upright screen leaves 0.38 at each side.
_MOST_OFF_CENTRE = 0.12
_LEAST_WINDOW = 0.25  # Of the area, between four bars. Less is a caption or a lit window.


def bars_in(picture: Pixels) -> list[float]:
    """The shares of an RGB picture that bars take at its left, top, right and bottom: 0 for none, or `UNCLEAR`."""
    if all((edge.max(axis=1) > _BLACK_LEVEL).mean() > _EMPTY for edge in (picture[0], picture[:, 0])):
        return [0] * 4  # Most pictures, for a tenth of the work.
    red, green, blue = cv2.split(picture)
    lit = np.maximum(np.maximum(red, green), blue) > _BLACK_LEVEL
    (left, right), (top, bottom) = _pair(lit.T), _pair(lit)
    is_small = (1 - max(left + right, 0)) * (1 - max(top + bottom, 0)) < _LEAST_WINDOW
    return [UNCLEAR] * 4 if is_small and min(left, top) > 0 else [left, top, right, bottom]


def _pair(lit: Flags) -> tuple[float, float]:
    """The bars before the first row of the picture and after its last. Bars come in pairs."""
    if not len(columns := np.flatnonzero(lit.any(axis=0))):
        return UNCLEAR, UNCLEAR
    shares = lit[:, columns[0] : columns[-1] + 1].mean(axis=1)  # Without any bars at the sides.
    if max(shares[0], shares[-1]) > _EMPTY:
        return 0, 0
    first, last = _lines_of_bar(shares), _lines_of_bar(shares[::-1])
    if not (first and last):  # A dark sky hides one edge, which then lies opposite the other.
        first = last = max(first, last)
        if not first or max(shares[: first - 1].mean(), shares[-(first - 1) :].mean()) > _MOST_LETTERING:
            return UNCLEAR, UNCLEAR
    if abs(first - last) > _MOST_OFF_CENTRE * len(shares):
        return UNCLEAR, UNCLEAR
    return first / len(shares), last / len(shares)


def _lines_of_bar(shares: Floats) -> int:
    """How many lines an opening bar takes, with the one that it may share with the picture. 0 if none ends sharply."""
    edge = int(np.argmax(shares > _CLEARLY_LIT))
    is_sharp = edge > 0 and shares[max(edge - _SOFT_LINES, 0)] <= _EMPTY
    return edge + 1 if is_sharp and edge < _THICKEST * len(shares) and shares[:edge].mean() <= _MOST_LETTERING else 0
