"""The brief for one take: who plays in each bar, how busily, and which earlier bar's tune it repeats."""

from dataclasses import dataclass

import numpy as np

from cutscore.arrays import Flags, Floats, Ints
from cutscore.composer import sheet as layout
from cutscore.composer.form import NO_THEME, THEME_BARS, Form
from cutscore.composer.moods import Character
from cutscore.composer.sheet import BASS, DRUMS, HARMONY, LEAD_IN, MELODY, PAD, PHRASE_BARS, ROLES, Sheet
from cutscore.composer.styles import Ensemble
from cutscore.composer.tempo import Pulse

FRESH = -1

# A theme is a period: its second phrase sets out as the first did, and then closes differently.
_PERIOD = (0, 1, 2, 3, 0, 1, 6, 7)
_PAD_FROM = 0.4
_MIDDLE_PITCH = {BASS: 39, HARMONY: 56, PAD: 64}
_SECOND_THEME_LIFT = 3


@dataclass(frozen=True, eq=False)
class Brief:
    """Arrays have one row for each bar of the take's sheet, lead-in included."""

    character: Character
    ensemble: Ensemble
    theme: Ints
    theme_bar: Ints  # the place in the theme, or in the opening
    source: Ints  # the bar whose chords and melody this one repeats, or FRESH
    energy: Floats
    onsets: Floats  # (bars, roles): the density to aim for
    accents: Floats  # (bars, STEPS)

    @property
    def last_bar(self) -> int:
        return len(self.source) - 1

    def between(self, limits: tuple[float, float], bar: int) -> float:
        """The value that the bar's energy calls for, between that for a still picture and that for the busiest."""
        return limits[0] + float(self.energy[bar]) * (limits[1] - limits[0])


def arrange(form: Form, pulse: Pulse, character: Character, ensemble: Ensemble) -> tuple[Brief, Sheet]:
    """The brief, and a sheet that holds all that the model is given and none of the notes."""
    theme, theme_bar, source = _themes_by_bar(form)
    energy = np.append(np.zeros(LEAD_IN), form.energy)
    onsets = np.zeros((len(energy), len(ROLES)))
    # Alternate themes move at different paces, to tell them apart.
    onsets[:, MELODY] = character.melody_onsets + 0.7 * (theme % 2) - 1.5 * (theme_bar % PHRASE_BARS == PHRASE_BARS - 1)
    onsets[:, PAD] = 1
    for role, limits in (
        (BASS, character.bass_onsets),
        (HARMONY, character.harmony_onsets),
        (DRUMS, character.drum_onsets),
    ):
        onsets[:, role] = np.interp(energy, (0, 1), limits)
    accents = np.pad(form.accents, ((LEAD_IN, 0), (0, 0)))
    brief = Brief(character, ensemble, theme, theme_bar, source, energy, onsets, accents)

    sheet = layout.blank_sheet(pulse.bars, pulse.mean_tempo)
    body = sheet[LEAD_IN:]
    body["minor"] = character.is_minor
    body["phrase"] = theme_bar[LEAD_IN:] % PHRASE_BARS
    body["playing"] = _layers(form, character) & np.isin(np.arange(len(ROLES)), list(ensemble.players))
    middles = {
        MELODY: character.melody_pitch + _SECOND_THEME_LIFT * (theme[LEAD_IN:].clip(0) % 2),
        DRUMS: 0,
        **_MIDDLE_PITCH,
    }
    for role, player in ensemble.players.items():
        body["instrument"][:, role] = 0 if role == DRUMS else player.instrument
        body["register"][:, role] = middles[role] // layout.REGISTER_WIDTH
    return brief, sheet


def _themes_by_bar(form: Form) -> tuple[Ints, Ints, Ints]:
    bars = LEAD_IN + len(form.energy)
    theme, theme_bar, source = np.full(bars, NO_THEME), np.zeros(bars, int), np.full(bars, FRESH)
    first_heard: dict[tuple[int, int], int] = {}
    for passage in form.passages:
        for bar, place in enumerate(passage.theme_bars(), LEAD_IN + passage.start):
            theme[bar], theme_bar[bar] = passage.theme, place
            # The two bars before the final chord are always new: they are the cadence.
            if passage.theme != NO_THEME and bar < bars - 3:
                first = first_heard.setdefault((passage.theme, _PERIOD[place % THEME_BARS]), bar)
                source[bar] = first if first < bar else FRESH
    return theme, theme_bar, source


def _layers(form: Form, character: Character) -> Flags:
    """Which roles play in each bar. They come and go a phrase at a time, and the harmony never stops."""
    playing = np.ones((len(form.energy), len(ROLES)), bool)
    for passage in form.passages[:-1]:
        phrases = max((passage.end - passage.start) // PHRASE_BARS, 1)
        for bars in np.array_split(np.arange(passage.start, passage.end), phrases):
            energy = form.energy[bars].mean()
            is_opening = passage.theme == NO_THEME
            playing[bars, MELODY] = not is_opening
            playing[bars, BASS] = not is_opening or energy > 0.5
            playing[bars, PAD] = character.is_legato or energy > _PAD_FROM
            playing[bars, DRUMS] = energy > character.drums_from + 0.3 * is_opening
    if len(playing) > 1:
        playing[-1, DRUMS] = playing[-2, DRUMS]
    return playing
