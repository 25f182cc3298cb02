"""The 2 s grid on which pictures and sound are both described."""

from fractions import Fraction

SEGMENT_SECONDS = 2


def segment_count(duration: Fraction | float) -> int:
    """The last segment takes up the remainder, so it lasts from 1 to 3 s unless it is the only one."""
    return max(1, int(duration / SEGMENT_SECONDS + Fraction(1, 2)))


def segment_edges(duration: Fraction | float) -> list[float]:
    return [*range(0, segment_count(duration) * SEGMENT_SECONDS, SEGMENT_SECONDS), float(duration)]
