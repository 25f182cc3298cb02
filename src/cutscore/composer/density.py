"""The paper's density: how many notes each part is to play in each bar, so that the whole follows the picture.

Each bar takes its accompaniment from whichever bar of its outline's passage is about as busy as the picture. What is
still lacking is shared among the parts that vary in that passage, so that a steady part stays steady.
"""

from typing import NamedTuple

import numpy as np

from cutscore.composer.form import THEME_BARS, Form
from cutscore.composer.outlines import Outlines
from cutscore.composer.parts import BASS, HARMONY, MELODY, ROLES
from cutscore.composer.sheet import STEPS
from cutscore.core import Flags, Floats, Ints

_LEAST_SPREAD = 0.14  # of the notes a bar, as a share of their mean
_LEEWAY = 0.62  # of that spread
_LEAST_GIVE = 0.02  # for each note
_PLAYERS_MISS = 1.0  # notes a bar, by which the model strays from its aims
_MOVE_COST, _ENTRY_COST = 0.8, 3.2  # of taking another bar than the outline's, and of each part that then comes or goes
_ENOUGH_FOLLOWING, _LEAST_CHOICE = 0.86, 0.05  # a correlation, and the share of outlines that are taken to reach it
_VARIED_ENERGY = 0.15  # the standard deviation from which the notes follow the picture in full
_LEAST_NOTES = 2  # of a part that has to play


class Level(NamedTuple):
    """The mean and the standard deviation of the notes a bar, which hold for a whole score."""

    mean: Floats
    spread: Floats


class Density(NamedTuple):
    """What some bars are to hold. The first four arrays are (bars, roles), and the others (bars,)."""

    notes: Floats
    fullness: Floats  # notes an onset
    give: Floats  # the variance of the part's notes in its passage, and so how much of a change it takes
    groove: Ints  # Bars of a theme in which a part has the same groove have the same rhythm in the outline.
    total: Floats  # the notes that the picture calls for
    leeway: Floats  # the variance by which that may be missed


class Span(NamedTuple):
    """The bars that one outline serves: (bars,) each."""

    bars: Ints
    passage: Ints  # 0 or 1
    theme_bar: Ints
    may_play: Flags  # (bars, roles)


def fit_outline(
    outlines: Outlines, form: Form, span: Span, level: Level | None, rng: np.random.Generator
) -> tuple[int, Level, Density]:
    """One of the outlines that can follow the picture, at `level` or else at its own, and how it does so."""
    counts = outlines["notes"] * (form.pulse.metre.bar_steps / STEPS)
    played = np.maximum(np.count_nonzero(counts, axis=2), 1)
    usual = counts.sum(axis=2) / played
    variance = ((counts**2).sum(axis=2) / played - usual**2)[:, span.passage]
    choices = _choices(counts, usual, form, span)
    own = choices[:, np.arange(len(span.bars)), span.theme_bar]
    totals = own.sum(axis=2)
    mean, spread = level or (totals.mean(axis=1), np.maximum(totals.std(axis=1), _LEAST_SPREAD * totals.mean(axis=1)))
    mean, spread = (np.broadcast_to(each, len(outlines))[:, None] for each in (mean, spread))
    # The steadier the picture, the more the outline is left as it is.
    deviation = float(form.energy.std())
    total = mean + spread * (form.energy[span.bars] - form.energy.mean()) / max(deviation, _VARIED_ENERGY)
    leeway = (_LEEWAY * spread / np.clip(deviation / _VARIED_ENERGY, 0.01, 1) ** 2) ** 2

    misses = (choices.sum(axis=3) - total[..., None]) ** 2 / leeway[..., None]
    is_moved = span.theme_bar[:, None] != np.arange(THEME_BARS)
    entries = ((choices > 0) != (own[:, :, None] > 0)).sum(axis=3)
    taken = (misses + _MOVE_COST * is_moved + _ENTRY_COST * entries).argmin(axis=2)
    notes = np.take_along_axis(choices, taken[..., None, None], axis=2)[:, :, 0]
    roles = np.arange(len(ROLES))
    give = (notes > 0) * (roles != MELODY) * (variance + _LEAST_GIVE * notes)  # A tune is the same when it returns.
    lacking = (total - notes.sum(axis=2)) / (give.sum(axis=2) + leeway)
    reached = (notes + lacking[..., None] * give).round().sum(axis=2)
    following = _rank_correlation(reached + rng.normal(0, _PLAYERS_MISS, len(span.bars)), form.energy[span.bars])
    least = min(_ENOUGH_FOLLOWING, np.quantile(following, 1 - _LEAST_CHOICE)) if deviation > _VARIED_ENERGY / 3 else -1
    best = int(rng.choice(np.flatnonzero(following >= least)))

    cells = span.passage[:, None], np.where(roles == MELODY, span.theme_bar[:, None], taken[best, :, None]), roles
    outlined, onsets, groove = (outlines[name][best][cells] for name in ("notes", "onsets", "groove"))
    fullness = np.where(onsets > 0, outlined / onsets.clip(1), np.where(roles == HARMONY, _LEAST_NOTES, 1))
    density = Density(notes[best], fullness, give[best], groove, total[best], leeway[best].repeat(len(span.bars)))
    return best, Level(mean[best], spread[best]), density


def _rank_correlation(rows: Floats, series: Floats) -> Floats:
    """Spearman's, of each row with the series. Ties are ranked in order."""
    ours, theirs = (each.argsort().argsort() - (len(series) - 1) / 2 for each in (rows, series))
    return ours @ theirs / max(theirs @ theirs, 1)


def _choices(counts: Floats, usual: Floats, form: Form, span: Span) -> Floats:
    """Each bar's own melody over each accompaniment of its passage: (outlines, bars, THEME_BARS, roles)."""
    choices = counts[:, span.passage]
    choices[..., MELODY] = counts[:, span.passage, span.theme_bar, MELODY, None]
    choices *= span.may_play[:, None]
    # No bar is silent, and the cadence has a tune and chords.
    is_cadence = span.bars[:, None] == form.pulse.bars - 2
    must_play = np.zeros(choices.shape, bool)
    must_play[..., MELODY], must_play[..., HARMONY] = is_cadence, is_cadence | (choices[..., BASS] == 0)
    return np.where(must_play & (choices == 0), np.maximum(usual[:, span.passage, None], _LEAST_NOTES), choices)
