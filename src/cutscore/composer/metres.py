"""A metre: which steps of a sheet's bar are played, and how they make beats."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cutscore.composer.sheet import HALF_BAR, SIGNATURES, STEPS, STEPS_PLAYED
from cutscore.core import Flags, Ints
from cutscore.plan.score import BEATS_PER_BAR, SIXTEENTHS_PER_BEAT, Signature
from cutscore.request import ScoreOptions

_COMPOUND_PACE = 0.8  # A beat of three eighths is slower than one of two, though not by a whole third.


class Metre(NamedTuple):
    """Its counts of steps leave out those that are not played."""

    signature: Signature = "4/4"
    is_swung: bool = False

    @property
    def played(self) -> Flags:
        return STEPS_PLAYED[SIGNATURES.index(self.signature)]

    @property
    def open_steps(self) -> Flags:
        """The sheet's steps on which a note may start. Swing has no room for sixteenths."""
        return self.played & ((np.arange(STEPS) % 2 == 0) | (not self.is_swung))

    @property
    def beats(self) -> int:
        return BEATS_PER_BAR[self.signature]

    @property
    def beat_steps(self) -> int:
        return SIXTEENTHS_PER_BEAT[self.signature]

    @property
    def bar_steps(self) -> int:
        return self.beats * self.beat_steps

    @property
    def half_steps(self) -> int:
        """The steps before a bar's second chord."""
        return int(self.played[:HALF_BAR].sum())

    @property
    def pace(self) -> float:
        """Its beats a minute, as a share of those that the same music would have in 4/4."""
        return _COMPOUND_PACE if self.signature == "6/8" else 1.0

    def elapsed(self, sheet_steps: ArrayLike) -> Ints:
        """The steps that are played before each of `sheet_steps`, which count on from a bar line."""
        bars, steps = np.divmod(sheet_steps, STEPS)
        return bars * self.bar_steps + np.cumulative_sum(self.played, dtype=int, include_initial=True)[steps]

    def pattern(self, sheet_steps: tuple[int, ...]) -> Ints:
        """Where in the bar those of `sheet_steps` fall on which a note may start."""
        return self.elapsed(np.array([step for step in sheet_steps if self.open_steps[step]], int))


COMMON_TIME = Metre()


def metre_of(options: ScoreOptions) -> Metre:
    return Metre(options.metre or COMMON_TIME.signature, options.swing)
