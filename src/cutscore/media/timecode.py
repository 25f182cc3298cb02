"""SMPTE timecode: the label that a camera or an editor gives each frame."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

_LABEL = re.compile(r"(\d\d):([0-5]\d):([0-5]\d)([:;.,])(\d{2,3})")


@dataclass(frozen=True)
class Timecode:
    frame: int
    """Counted from 00:00:00:00."""
    base: int
    """Labels to a second: 30 for 29.97 frames a second."""
    drops: bool = False
    """Drop-frame: the first labels of each minute, except every tenth, are skipped to keep up with the clock."""

    @classmethod
    def zero(cls, rate: Fraction, *, drops: bool = False) -> Self:
        base = max(round(rate), 1)
        return cls(0, base, drops and base % 30 == 0)

    @classmethod
    def read(cls, label: str, rate: Fraction) -> Self | None:
        """None for what is no label at this rate."""
        if not (parts := _LABEL.fullmatch(label.strip())):
            return None
        zero = cls.zero(rate, drops=parts[4] != ":")
        hours, minutes, seconds, frames = map(int, parts.group(1, 2, 3, 5))
        return zero._at(3600 * hours + 60 * minutes + seconds, frames) if frames < zero.base else None

    def __add__(self, frames: int) -> Self:
        return replace(self, frame=self.frame + frames)

    def __str__(self) -> str:
        seconds, frames = self._reading
        return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{':;'[self.drops]}{frames:02}"

    def relabelled(self, rate: Fraction) -> Self:
        """The same hours, minutes and seconds, with the nearest share of a second in frames of `rate`."""
        zero, (seconds, frames) = self.zero(rate, drops=self.drops), self._reading
        return zero._at(seconds, round(frames * zero.base / self.base))

    @property
    def _skipped_a_minute(self) -> int:
        return self.base // 15 * self.drops

    @property
    def _reading(self) -> tuple[int, int]:
        """The label's whole seconds and its frames."""
        skipped = self._skipped_a_minute
        tens, rest = divmod(self.frame, 600 * self.base - 9 * skipped)
        short_minutes = 9 * tens + max(rest - skipped, 0) // (60 * self.base - skipped)
        return divmod(self.frame + skipped * short_minutes, self.base)

    def _at(self, seconds: int, frames: int) -> Self:
        minutes = seconds // 60
        return replace(self, frame=seconds * self.base + frames - self._skipped_a_minute * (minutes - minutes // 10))
