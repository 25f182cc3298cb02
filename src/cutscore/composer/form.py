"""The form: sections that change where the video does, themes that return, and the energy and accents of each bar."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutscore.composer.cues import Cues
from cutscore.composer.sheet import STEPS
from cutscore.composer.tempo import Pulse
from cutscore.core import Floats, Ints

THEME_BARS = 8
NO_THEME = -1
HEAVY_ACCENT = 0.8

_LENGTH_COSTS = {8: 0.0, 4: 0.45, 6: 0.6, 10: 0.7, 7: 0.9, 9: 0.9, 5: 1.0, 3: 2.0, 2: 2.0, 1: 3.0}  # by bars
_OPENING_BARS = ((48, 4), (13, 2), (7, 1), (0, 0))  # the least bars in the piece, and those of its opening
_CUT_REWARD = 0.45
_CHANGE_REWARD = 3.0
_MOST_RETURNS = 4
_SALIENT = 0.9
_CUT_ACCENT = 0.6
_EARLIEST_PEAK_BAR = 2  # A build needs room.
_PEAK_SECONDS = 3  # of motion that are compared, before and after an accent
# The merit of a peak is the motion after it, plus these shares of the rise in motion, its accent and its lateness.
_PEAK_RISE, _PEAK_ACCENT, _PEAK_LATENESS, _LEAST_PEAK_MERIT = 1.0, 0.3, 0.15, 0.6


class Passage(NamedTuple):
    """Bars `start` to `end`, exclusive. Themes are numbered from 0; the opening and the last chord have NO_THEME."""

    start: int
    end: int
    theme: int

    @property
    def name(self) -> str:
        if self.theme == NO_THEME:
            return "opening" if self.start == 0 else "ending"
        lap, letter = divmod(self.theme, 26)
        return chr(ord("A") + letter) + "'" * lap

    def theme_bars(self) -> list[int]:
        """Which of the theme's bars each bar plays. A passage of over half a theme ends with the theme's last two."""
        length = self.end - self.start
        if length <= THEME_BARS // 2:
            return list(range(length))
        return [*(bar % (THEME_BARS - 2) for bar in range(length - 2)), THEME_BARS - 2, THEME_BARS - 1]


class Form(NamedTuple):
    pulse: Pulse
    passages: tuple[Passage, ...]
    energy: Floats  # (bars,), from 0 to 1
    accents: Floats  # (bars, STEPS): above 0 where a note must start, and 1 for the heaviest
    peak: int | None  # the played step, from the start, of the accent that the music builds up to


def lay_out(cues: Cues, pulse: Pulse) -> Form:
    """The form for a video at a fitted tempo. The last bar is always the final chord."""
    lines = pulse.bar_lines()
    motion = cues.motion_between(lines[:-1], lines[1:])
    last = pulse.bars - 1
    opening = next(bars for least, bars in _OPENING_BARS if pulse.bars >= least)
    has_cut = np.isin(np.arange(len(lines)) * pulse.metre.beats, pulse.cut_beats)
    edges = _section_edges(_CUT_REWARD * has_cut + _CHANGE_REWARD * cues.change_at(lines), opening, last)
    energy = _energy(motion)
    themes = _themes([float(energy[start:end].mean()) for start, end in pairwise(edges)])
    passages = [
        Passage(0, opening, NO_THEME),
        *(Passage(start, end, theme) for (start, end), theme in zip(pairwise(edges), themes, strict=True)),
        Passage(last, last + 1, NO_THEME),
    ]
    accents = _accents(cues, pulse)
    kept = tuple(each for each in passages if each.end > each.start)
    on_sheet = np.zeros((pulse.bars, STEPS))
    on_sheet[:, pulse.metre.played] = accents
    return Form(pulse, kept, energy, on_sheet, _peak(cues, pulse, accents))


def _energy(motion: Floats) -> Floats:
    """Each bar's motion, blended with its rank in this video, and the more so the more the motion varies."""
    rank = (np.searchsorted(np.sort(motion), motion - 1e-6) + 0.5) / len(motion)
    contrast = 0.5 * min(float(motion.std()) / 0.12, 1)
    return (1 - contrast) * motion + contrast * rank


def _section_edges(reward: Floats, first: int, last: int) -> list[int]:
    """The bar lines from `first` to `last` that best trade sections of regular length against the video's changes."""
    best = {first: (0.0, first)}
    for end in range(first + 1, last + 1):
        best[end] = max(
            (best[end - length][0] + reward[end] - cost - _CUT_REWARD / 2, end - length)
            for length, cost in _LENGTH_COSTS.items()
            if end - length >= first
        )
    edges = [last]
    while edges[0] > first:
        edges.insert(0, best[edges[0]][1])
    return edges


def _themes(energies: list[float]) -> list[int]:
    """One theme for the quieter sections and one for the livelier, each replaced once it has been heard enough.

    No theme is played three times running, and the piece closes with the one that it began with.
    """
    middle = float(np.median(energies)) if energies else 0.0
    current: dict[bool, int] = {}
    themes: list[int] = []
    for energy in energies[:-1]:
        is_lively = energy > middle + 0.02
        if themes[-2:] == [current.get(is_lively)] * 2:
            is_lively = not is_lively
        if is_lively not in current or themes.count(current[is_lively]) >= _MOST_RETURNS:
            current[is_lively] = max(themes, default=-1) + 1
        themes.append(current[is_lively])
    if themes == [0, 0]:
        themes[1] = 1
    return [*themes, 0][: len(energies)]


def _accents(cues: Cues, pulse: Pulse) -> Floats:
    """Every landed cut, and in each other bar the highest peak of saliency, if it is high and lies near an eighth.

    The result is (bars, played steps). Swing moves every other eighth, so there a peak must lie near a beat.
    """
    metre = pulse.metre
    accents, grid = np.zeros((pulse.bars, metre.bar_steps)), metre.beat_steps if metre.is_swung else 2
    saliency = cues.saliency
    around = np.pad(saliency, 1, mode="edge")
    peaks = np.flatnonzero((saliency > around[:-2]) & (saliency >= around[2:]) & (saliency > _SALIENT))
    beats = np.interp(peaks / cues.rate, pulse.knot_seconds, pulse.knot_beats)
    steps: Ints = np.round(beats * metre.beat_steps / grid).astype(int) * grid
    is_heard = (np.abs(steps - beats * metre.beat_steps) < 0.6) & (steps < (pulse.bars - 1) * metre.bar_steps)
    weights = _CUT_ACCENT * (saliency[peaks] - _SALIENT) / (1 - _SALIENT)
    np.maximum.at(accents.reshape(-1), steps[is_heard], weights[is_heard])
    accents *= np.arange(metre.bar_steps) == accents.argmax(axis=1, keepdims=True)
    accents[pulse.cut_beats // metre.beats] = 0

    times = np.interp(pulse.cut_beats, pulse.knot_beats, pulse.knot_seconds)
    accents.flat[pulse.cut_beats * metre.beat_steps] = np.minimum(_CUT_ACCENT + cues.change_at(times), 1)
    return accents


def _peak(cues: Cues, pulse: Pulse, accents: Floats) -> int | None:
    """The accent at which the picture most comes alive, if any does."""
    steps = np.flatnonzero(accents[:-1])
    steps = steps[steps >= _EARLIEST_PEAK_BAR * pulse.metre.bar_steps]
    times = np.interp(steps / pulse.metre.beat_steps, pulse.knot_beats, pulse.knot_seconds)
    before, after = (cues.motion_between(start, start + _PEAK_SECONDS) for start in (times - _PEAK_SECONDS, times))
    merit = after + _PEAK_RISE * (after - before) + _PEAK_ACCENT * accents.flat[steps]
    merit += _PEAK_LATENESS * times / float(cues.duration)
    return int(steps[merit.argmax()]) if merit.max(initial=0) > _LEAST_PEAK_MERIT else None
