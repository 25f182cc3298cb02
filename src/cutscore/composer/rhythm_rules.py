"""Steers the rhythm Transformer: motion sets density, accents set strength, and counts must come out right.

Each function returns what to add to an attribute's logits: minus infinity forbids a value.
"""

import numpy as np

from cutscore.arrays import Flags, Floats, Ints
from cutscore.composer.arrangement import FRESH, Brief
from cutscore.composer.form import HEAVY_ACCENT
from cutscore.composer.sheet import (
    BACKBEATS,
    BASS,
    DRUMS,
    HARMONY,
    LAG_OF_ECHO,
    MELODY,
    NO_ECHO,
    PAD,
    SAME_NOTES,
    SAME_RHYTHM,
    STEPS,
    STEPS_PER_BEAT,
    VOICES,
    VOICES_OF_ROLE,
    Sheet,
)
from cutscore.composer.words import Place

_STEP = np.arange(STEPS)
_DENSITY = np.arange(STEPS + 1)
_STRENGTH = np.arange(VOICES + 1)
_LIKENESS = np.append(-1, (np.arange(1, len(LAG_OF_ECHO)) - 1) % 3)
_HALF_BAR = STEPS // 2
_DENSITY_LEEWAY = (1.3, 1.0, 0.8, 0.7, 1.2)  # onsets, by role
# A sung line, transcribed, is full of stray sixteenths that sound like mistakes on an instrument.
_OFF_EIGHTH_COST = (2.0, 1.0, 0.5, 4.0, 0.5)


def only(allowed: Flags) -> Floats:
    return np.where(allowed, 0.0, -np.inf)


def echo_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    """Keeps a groove going for as long as it suits the picture, and has the melody develop its own motifs."""
    _, bar, role, _, _ = place
    earlier = bar - LAG_OF_ECHO
    onsets = sheet["strength"][earlier, role] > 0
    if _is_repeat(brief, place):
        return only(np.arange(len(earlier)) == _closest_echo(sheet, place, int(brief.source[bar])))
    miss = np.abs(onsets.sum(axis=1) - _wanted_onsets(brief, sheet, place)) / _DENSITY_LEEWAY[role]
    has_accents = (onsets >= _required(brief, sheet, place)).all(axis=1)
    has_same_chords = (sheet["chord"][earlier] == sheet["chord"][bar]).all(axis=1) | (role == DRUMS)
    allowed = (
        onsets.any(axis=1)
        & ((_LIKENESS < SAME_RHYTHM) | (has_accents & (miss < 1.5)))
        & ((_LIKENESS < SAME_NOTES) | has_same_chords)
        & (miss < 4)
    )
    allowed[NO_ECHO] = True
    if role == MELODY:
        is_own_theme = brief.theme[earlier] == brief.theme[bar]
        allowed[1:] &= is_own_theme[1:] & ((_LIKENESS < SAME_NOTES) | (LAG_OF_ECHO > 2))[1:]
        return only(allowed) + 1.0 * (_LIKENESS == SAME_RHYTHM)
    return only(allowed) + 1.5 * (_LIKENESS >= SAME_RHYTHM)


def density_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    role = place.role
    if (model := model_bar(brief, sheet, place, SAME_RHYTHM)) is not None:
        return only(sheet["density"][model, role] == _DENSITY)
    miss = (_DENSITY - _wanted_onsets(brief, sheet, place)) / _DENSITY_LEEWAY[role]
    return only(max(_required(brief, sheet, place).sum(), 1) <= _DENSITY) - miss**2


def beat_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    """Onsets move forward, leave room for those still to come, and never skip a step that must be played."""
    _, bar, role, _, _ = place
    played = np.flatnonzero(sheet["strength"][bar, role])
    ahead = (played[-1] if len(played) else -1) < _STEP
    left = int(sheet["density"][bar, role]) - len(played)
    model = model_bar(brief, sheet, place, SAME_RHYTHM)
    required = np.flatnonzero(
        ahead & (_required(brief, sheet, place) if model is None else sheet["strength"][model, role] > 0)
    )
    if len(required) == left:
        return only(required[0] == _STEP)
    latest = min([STEPS - left, *required[:1]])
    bias = only(ahead & (latest >= _STEP)) - _OFF_EIGHTH_COST[role] * (_STEP % 2)
    if role == MELODY and brief.theme_bar[bar] % 4 == 3:
        # A phrase ends early enough to be held, and to breathe.
        bias -= 2.0 * (_STEP > _HALF_BAR)
    if role == MELODY and not len(played):
        bias -= 1.5 * (_STEP > STEPS_PER_BEAT)
    return bias


def strength_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    """Spreads the bar's share of notes over its onsets, with more of them on an accent."""
    _, bar, role, step, _ = place
    allowed = only((_STRENGTH >= 1) & (VOICES_OF_ROLE[role] >= _STRENGTH))
    accent = brief.accents[bar, step]
    if role in (HARMONY, DRUMS):
        played = sheet["strength"][bar, role]
        notes_left = _wanted_notes(brief, sheet, place) - played.sum()
        onsets_left = int(sheet["density"][bar, role]) - np.count_nonzero(played)
        wanted = notes_left / onsets_left + 1.5 * accent
        # Early in the bar the model may shape the figure. What it spends then, it must save later.
        return allowed - (0.8 + 1.5 / onsets_left) * (_STRENGTH - wanted) ** 2
    if role == PAD:
        return allowed - 2.0 * (_STRENGTH - brief.between((2, 3.4), bar)) ** 2
    return allowed


def model_bar(brief: Brief, sheet: Sheet, place: Place, likeness: int) -> int | None:
    """The bar that this part is bound to follow at least as closely as `likeness`, if there is one."""
    if _is_repeat(brief, place):
        return int(brief.source[place.bar])
    echo = sheet["echo"][place.bar, place.role]
    return int(place.bar - LAG_OF_ECHO[echo]) if _LIKENESS[echo] >= likeness else None


def _wanted_onsets(brief: Brief, sheet: Sheet, place: Place) -> float:
    return float(brief.onsets[place.bar, place.role]) + 0.6 * _room_left(brief, sheet, place)


def _wanted_notes(brief: Brief, sheet: Sheet, place: Place) -> float:
    if place.role == DRUMS:
        return brief.between((1.2, 1.7), place.bar) * float(brief.onsets[place.bar, DRUMS])
    return brief.between(brief.character.harmony_notes, place.bar) + _room_left(brief, sheet, place)


def _room_left(brief: Brief, sheet: Sheet, place: Place) -> float:
    """The notes that the melody and the bass left unplayed, for the harmony to fill in, or those they took from it."""
    if place.role != HARMONY:
        return 0.0
    has_bass = BASS in brief.ensemble.players
    expected = brief.character.melody_onsets + has_bass * brief.onsets[place.bar, BASS]
    return float(expected - sheet["density"][place.bar, :HARMONY].sum())


def _is_repeat(brief: Brief, place: Place) -> bool:
    return place.role == MELODY and brief.source[place.bar] != FRESH


def _closest_echo(sheet: Sheet, place: Place, source: int) -> Ints:
    """What to tell the model about a bar of melody that is being repeated from `source`."""
    pitch = sheet["pitch"][:, place.role]
    is_same = (pitch[place.bar - LAG_OF_ECHO] == pitch[source]).all(axis=(1, 2))
    return np.argmax(is_same & (_LIKENESS == SAME_NOTES), keepdims=True)


def _required(brief: Brief, sheet: Sheet, place: Place) -> Flags:
    """The steps on which the part must start a note: the beat, a change of chord, and the picture's accents."""
    _, bar, role, _, _ = place
    accents = brief.accents[bar]
    if role == MELODY:
        return np.zeros(STEPS, bool)
    required = accents > {HARMONY: 0.0, DRUMS: 0.0, BASS: HEAVY_ACCENT, PAD: 1.0}[role]
    required[0] = True
    required[BACKBEATS] |= role == DRUMS and brief.onsets[bar, role] > 3.5
    required[_HALF_BAR] |= role != DRUMS and sheet["chord"][bar, 0] != sheet["chord"][bar, 1]
    return required
