"""A line: the notes of one role, while they are being shaped, and the chart that all the players read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cutscore.composer.arrangement import Brief
from cutscore.composer.metres import Metre
from cutscore.composer.sheet import HALF_BAR, LEAD_IN, STEPS, VELOCITY_CLASSES, VELOCITY_WIDTH, Sheet
from cutscore.core import Floats, Ints

type Line = NDArray[np.void]

# Times count played steps from the first bar. `stress` is what a note has over its passage's velocity.
_NOTE = np.dtype([("step", int), ("steps", float), ("pitch", int), ("stress", float)])
_LEVELLING = 0.8


class Chart(NamedTuple):
    """What holds on each step of the piece. Every array is shaped (steps,)."""

    metre: Metre
    chord: Ints
    accent: Floats  # above 0 where a note must start, exactly
    energy: Floats  # of the step's passage
    phrase: Floats  # how much of its phrase has passed, from 0 to 1
    seconds: Floats  # that the step lasts

    @property
    def length(self) -> int:
        return len(self.chord)

    @property
    def last_bar(self) -> int:
        """Its first step."""
        return (self.length - 1) // self.metre.bar_steps * self.metre.bar_steps

    @property
    def halves(self) -> Ints:
        """The steps on which a chord may start: two in each bar."""
        steps = np.arange(self.length)
        return steps[np.isin(steps % self.metre.bar_steps, (0, self.metre.half_steps))]

    @property
    def changes(self) -> Ints:
        """The steps on which a chord starts, and then the end."""
        return np.append(np.flatnonzero(np.diff(self.chord, prepend=-1)), self.length)


def chart_of(sheet: Sheet, brief: Brief) -> Chart:
    pulse, theme_bar = brief.form.pulse, brief.theme_bar[LEAD_IN:]
    metre = pulse.metre
    steps = np.arange(pulse.beats * metre.beat_steps)
    on_sheet = np.flatnonzero(np.tile(metre.played, pulse.bars))[steps]
    bar, passage = steps // metre.bar_steps, np.cumsum(theme_bar == 0) - 1
    energy = np.bincount(passage, brief.form.energy) / np.bincount(passage)
    phrase_starts = np.flatnonzero(sheet["phrase"][LEAD_IN:] == 0)
    phrase = np.interp(steps / metre.bar_steps, [*phrase_starts, pulse.bars], np.arange(len(phrase_starts) + 1)) % 1
    times = np.interp(np.arange(len(steps) + 1) / metre.beat_steps, pulse.knot_beats, pulse.knot_seconds)
    chord = sheet["chord"][LEAD_IN:].ravel()[on_sheet // HALF_BAR].astype(int)
    return Chart(metre, chord, brief.form.accents.ravel()[on_sheet], energy[passage[bar]], phrase, np.diff(times))


def line_of(step: ArrayLike, steps: ArrayLike, pitch: ArrayLike, stress: ArrayLike = 0) -> Line:
    """Notes from columns, which are broadcast against each other."""
    columns = np.broadcast_arrays(step, steps, pitch, stress)
    line = np.zeros(columns[0].size, _NOTE)
    line["step"], line["steps"], line["pitch"], line["stress"] = (column.ravel() for column in columns)
    return line


def written_line(sheet: Sheet, role: int, metre: Metre) -> Line:
    bar, step, voice = np.nonzero(sheet["pitch"][:, role])
    pitch, steps, shade = (
        sheet[name][bar, role, step, voice].astype(int) for name in ("pitch", "duration", "velocity")
    )
    first = (bar - LEAD_IN) * STEPS + step
    start, end = metre.elapsed(first), metre.elapsed(first + steps)
    # A whole bar's level is mostly for the performance to set.
    level = np.bincount(bar, shade - VELOCITY_CLASSES // 2) / np.bincount(bar).clip(1)
    stress = shade - VELOCITY_CLASSES // 2 - _LEVELLING * level[bar]
    return line_of(start, end - start, pitch, VELOCITY_WIDTH * stress)


def merged(*lines: Line) -> Line:
    """The notes in order of time and pitch. Of two that strike one key together, that of the earlier line is kept."""
    line = np.concatenate(lines)
    return line[np.unique(line["step"] * 128 + line["pitch"], return_index=True)[1]]


def following(marks: Ints, steps: Ints) -> Ints:
    """For each of `steps`, the first of the rising `marks` that comes after it. There must be one."""
    return marks[marks.searchsorted(steps, "right")]
