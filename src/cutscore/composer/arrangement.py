"""Draws the brief for one candidate: who plays in each bar, how busily, and which earlier bar's tune it repeats."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutscore.composer.chords import MINOR
from cutscore.composer.ensemble import Ensemble
from cutscore.composer.form import NO_THEME, THEME_BARS, Form
from cutscore.composer.moods import Character
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY, PAD, ROLES
from cutscore.composer.sampling_parameters import SamplingParameters, draw_parameters
from cutscore.composer.sheet import LEAD_IN, PHRASE_BARS, REGISTER_WIDTH, Sheet, blank_sheet
from cutscore.core import Flags, Floats, Ints

FRESH = -1  # the source of a bar that repeats no other

_PERIOD = np.array([0, 1, 2, 3, 0, 1, 6, 7])  # the bar of the theme that each of its bars plays
_SECOND_THEME_LIFT = 5  # semitones
# By role: the notes that the busiest picture has beyond the stillest, as a share of the part's usual number.
_RESPONSE = np.array([1.4, 1.0, 0.8, 1.0, 0.5])
_SOLO_RESPONSE = 1.1
_FULL_FROM = 0.4  # the energy at which the pad plays, and the bass joins the opening
_LULL = 0.08  # energy below the video's mean
# Over a band, the melody rests in these bars of a theme if they are among the video's stillest.
_BREATHS, _STILLEST_SHARE = (3, 6, 7), 0.35


class Brief(NamedTuple):
    """All that one candidate is composed from. Arrays have a row for each bar of its sheet, lead-in included."""

    form: Form
    character: Character
    ensemble: Ensemble
    parameters: SamplingParameters
    rng: np.random.Generator
    blank: Sheet  # all that the model is given, and none of the notes
    theme: Ints
    theme_bar: Ints  # the place in the theme, or in the opening
    source: Ints  # the bar whose chords and melody this one repeats, or FRESH
    energy: Floats  # from 0 to 1
    notes: Floats  # (bars, roles): how many to aim for
    accents: Floats  # (bars, STEPS)

    @property
    def last_bar(self) -> int:
        return len(self.source) - 1


def arrange(form: Form, character: Character, ensemble: Ensemble, rng: np.random.Generator) -> Brief:
    theme = np.array([NO_THEME] * LEAD_IN + [each.theme for each in form.passages for _ in each.theme_bars()])
    theme_bar = np.array([0] * LEAD_IN + [bar for each in form.passages for bar in each.theme_bars()])
    energy = np.append(np.zeros(LEAD_IN), form.energy)
    parameters = draw_parameters(character, ensemble, rng)
    sheet = blank_sheet(form.pulse.bars, form.pulse.mean_tempo)
    body = sheet[LEAD_IN:]
    body["minor"] = character.tonality.tonic >= MINOR
    body["phrase"] = theme_bar[LEAD_IN:] % PHRASE_BARS
    body["playing"] = _who_plays(form, character, ensemble)
    lift = _SECOND_THEME_LIFT * (theme[LEAD_IN:].clip(0) % 2 - 0.5)
    for role, player in ensemble.players.items():
        family = player.program // 8 if player.family is None else player.family
        body["instrument"][:, role] = 0 if role == DRUMS else family
        body["register"][:, role] = (parameters.pitch[role] + lift * (role not in (BASS, DRUMS))) // REGISTER_WIDTH

    # The other parts fill in for the melody until it enters.
    has_aim = sheet["playing"].copy()
    has_aim[theme == NO_THEME, MELODY] = True
    response = _SOLO_RESPONSE if ensemble.is_solo else _RESPONSE
    notes = has_aim * parameters.notes * (1 + response * (energy[:, None] - 0.5))
    source = _sources(theme, _PERIOD[theme_bar] if parameters.has_periods else theme_bar, sheet["playing"][:, MELODY])
    accents = np.pad(form.accents, ((LEAD_IN, 0), (0, 0)))
    return Brief(form, character, ensemble, parameters, rng, sheet, theme, theme_bar, source, energy, notes, accents)


def _who_plays(form: Form, character: Character, ensemble: Ensemble) -> Flags:
    """Whether each role plays in each bar: (bars, roles). Parts come and go by passages, and thin out in lulls."""
    # The harmony or the bass plays in every bar.
    playing = np.ones((len(form.energy), len(ROLES)), bool)
    may_rest = (form.energy < np.quantile(form.energy, _STILLEST_SHARE)) & (not ensemble.is_solo)
    for passage in form.passages[:-1]:
        bars = slice(passage.start, passage.end)
        energy = form.energy[bars].mean()
        is_opening = passage.theme == NO_THEME
        playing[bars, MELODY] = ~(is_opening | (np.isin(passage.theme_bars(), _BREATHS) & may_rest[bars]))
        playing[bars, BASS] = not is_opening or energy > _FULL_FROM
        playing[bars, PAD] = character.is_legato or energy > _FULL_FROM
        playing[bars, DRUMS] = energy > character.drums_from + 0.2 * is_opening
    for lull in _lulls(form):
        playing[lull, MELODY if ensemble.is_solo else HARMONY] = False
        playing[lull, PAD] = True
    if len(playing) > 1:
        playing[-2, MELODY] = True
        playing[-1, DRUMS] = playing[-2, DRUMS]
    return playing & np.isin(np.arange(len(ROLES)), list(ensemble.players))


def _lulls(form: Form) -> Iterator[Ints]:
    """The bars of phrases much stiller than the rest. They lie well apart, and not in the first theme or the last."""
    free_from = 0
    for passage in form.passages[2:-2]:
        bars = np.arange(passage.start, passage.end)
        phrases = np.array_split(bars, -(-len(bars) // (PHRASE_BARS + 1)))
        stillest = min(phrases, key=lambda phrase: form.energy[phrase].mean())
        if form.energy[stillest].mean() < form.energy.mean() - _LULL and stillest[0] > free_from:
            free_from = int(stillest[-1]) + THEME_BARS
            yield stillest


def _sources(theme: Ints, theme_bar: Ints, has_melody: Flags) -> Ints:
    """For each bar, the first in which the melody played the same bar of the same theme, or FRESH."""
    source = np.full(len(theme), FRESH)
    first_heard: dict[tuple[int, int], int] = {}
    # The two bars before the final chord are always new: they are the cadence.
    for bar in np.flatnonzero(theme[:-3] != NO_THEME).tolist():
        place = theme[bar], theme_bar[bar]
        source[bar] = first_heard.get(place, FRESH)
        if has_melody[bar]:
            first_heard.setdefault(place, bar)
    return source
