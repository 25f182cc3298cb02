"""Draws the brief for one candidate: who plays in each bar, how much, and which earlier bar's tune it repeats."""

from typing import NamedTuple

import numpy as np

from cutscore.composer.chords import MINOR
from cutscore.composer.density import Density, Span, fit_outline
from cutscore.composer.ensemble import Ensemble
from cutscore.composer.form import NO_THEME, Form
from cutscore.composer.moods import Character
from cutscore.composer.outlines import GIVEN, Outlines, suited
from cutscore.composer.parts import DRUMS, HARMONY, MELODY, ROLES
from cutscore.composer.sheet import (
    LEAD_IN,
    MOST_AIM,
    PHRASE_BARS,
    REGISTER_WIDTH,
    SIGNATURES,
    Sheet,
    blank_sheet,
)
from cutscore.core import Flags, Floats, Ints

FRESH = -1  # the source of a bar that repeats no other

_LOWEST_MELODY = 67  # register, as a pitch, below which it would be lost among the chords
_OUTLINES_TRIED = 500
_OPENING_DRUMS = 0.1  # more energy, from which drums join the opening


class Brief(NamedTuple):
    """All that one candidate is composed from. Arrays have a row for each bar of its sheet, lead-in included."""

    form: Form
    character: Character
    ensemble: Ensemble
    rng: np.random.Generator
    blank: Sheet  # all that the model is given, but for its aims, and none of the notes
    theme: Ints
    theme_bar: Ints  # the place in the theme, or in the opening
    source: Ints  # the bar whose chords and melody this one repeats, or FRESH
    energy: Floats  # from 0 to 1
    density: Density
    chord_form: Ints  # (bars, 2): half bars with one number have one chord in the outline
    lift: Ints  # semitones by which the melody is played above where it is written
    accents: Floats  # (bars, STEPS)

    @property
    def last_bar(self) -> int:
        return len(self.source) - 1


def arrange(
    form: Form, character: Character, ensemble: Ensemble, outlines: Outlines, rng: np.random.Generator
) -> Brief:
    """Each pair of themes takes the two passages of one outline, in either order."""
    theme = np.array([NO_THEME] * LEAD_IN + [each.theme for each in form.passages for _ in each.theme_bars()])
    theme_bar = np.array([0] * LEAD_IN + [bar for each in form.passages for bar in each.theme_bars()])
    pair, passage = np.divmod(theme[LEAD_IN:].clip(0), 2)
    outlines = suited(outlines, character, ensemble, form.pulse)
    outlines = rng.permutation(np.concatenate([outlines, outlines[:, ::-1]]))[:_OUTLINES_TRIED]
    may_play, level = _may_play(form, character, ensemble), None
    sheet = blank_sheet(form.pulse.bars, form.pulse.mean_tempo / form.pulse.metre.pace)
    body, chord_form, lift = sheet[LEAD_IN:], np.full((len(sheet), 2), -1), np.zeros_like(theme)
    density = Density._make([*np.zeros((4, len(sheet), len(ROLES))), *np.zeros((2, len(sheet)))])
    for bars in (np.flatnonzero(pair == each) for each in np.unique(pair)):
        span = Span(bars, passage[bars], theme_bar[LEAD_IN + bars], may_play[bars])
        chosen, level, fitted = fit_outline(outlines, form, span, level, rng)
        chord_form[LEAD_IN + bars] = outlines["chord_form"][chosen, span.passage, span.theme_bar]
        lift[LEAD_IN + bars] = 12 * (outlines["register"][chosen, :, MELODY].mean() * REGISTER_WIDTH < _LOWEST_MELODY)
        for whole, part in zip(density, fitted, strict=True):
            whole[LEAD_IN + bars] = part
        for name in GIVEN:
            body[name][bars] = outlines[name][chosen, span.passage]
    body["minor"] = character.tonality.tonic >= MINOR
    body["signature"] = SIGNATURES.index(form.pulse.metre.signature)
    body["phrase"] = theme_bar[LEAD_IN:] % PHRASE_BARS
    sheet["playing"] = density.notes > 0
    # The final chord is for all who have just been playing.
    body["playing"][-1] = body["playing"][-3:-1].any(axis=0) if len(body) > 1 else may_play[-1]
    body["playing"][-1, [MELODY, HARMONY]] = True
    energy, accents = np.append(np.zeros(LEAD_IN), form.energy), np.pad(form.accents, ((LEAD_IN, 0), (0, 0)))
    source = _sources(theme, theme_bar)
    return Brief(
        form, character, ensemble, rng, sheet, theme, theme_bar, source, energy, density, chord_form, lift, accents
    )


def aim_of(brief: Brief, sheet: Sheet, bar: int, role: int) -> int:
    """The notes for a part to play: the outline's, and its share of what the bar still lacks or has too many."""
    if role == MELODY and brief.source[bar] != FRESH:
        return int(sheet["density"][brief.source[bar], role])
    notes, _, give, _, total, leeway = (each[bar] for each in brief.density)
    lacking = total - sheet["strength"][bar, :role].sum() - notes[role:].sum()
    aim = notes[role] + lacking * give[role] / (give[role:].sum() + leeway)
    return min(max(round(aim), 1), MOST_AIM)


def _may_play(form: Form, character: Character, ensemble: Ensemble) -> Flags:
    """(bars, roles). The melody waits for the first theme, and the drums for a passage that is lively enough."""
    may_play = np.tile(np.isin(np.arange(len(ROLES)), list(ensemble.players)), (form.pulse.bars, 1))
    for passage in form.passages[:-1]:
        bars, is_opening = slice(passage.start, passage.end), passage.theme == NO_THEME
        may_play[bars, MELODY] = not is_opening
        may_play[bars, DRUMS] &= form.energy[bars].mean() > character.drums_from + _OPENING_DRUMS * is_opening
    return may_play


def _sources(theme: Ints, theme_bar: Ints) -> Ints:
    """For each bar, the first that was the same bar of the same theme, or FRESH."""
    source = np.full(len(theme), FRESH)
    first_heard: dict[tuple[int, int], int] = {}
    # The two bars before the final chord are always new: they are the cadence.
    for bar in np.flatnonzero(theme[:-3] != NO_THEME).tolist():
        source[bar] = first_heard.setdefault((theme[bar], theme_bar[bar]), bar)
    return np.where(source == np.arange(len(theme)), FRESH, source)
