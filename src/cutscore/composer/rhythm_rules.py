"""Steers the rhythm Transformer: parts meet their aims, themes return, and accents are played.

The model is told each part's aim, but on its own it misses by too much for the notes to follow the picture. So each
value is also weighed by how likely it leaves the part to meet that aim.
"""

import numpy as np

from cutscore.composer.arrangement import FRESH, Brief
from cutscore.composer.echoes import LAG_OF_ECHO, LIKENESS_OF_ECHO, NO_ECHO, SAME_NOTES, SAME_RHYTHM
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY, PAD, VOICES, VOICES_OF_ROLE
from cutscore.composer.sheet import HALF_BAR, LEAD_IN, STEPS, Sheet
from cutscore.composer.tokens import Place
from cutscore.core import Flags, Floats, Ints

Ruling = Floats | int
"""What to add to an attribute's logits, where minus infinity forbids a value, or else the one value it may take."""

_ACCENT_PULL = 0.5
_AIM_VARIANCE, _AIM_VARIANCE_A_NOTE = 0.4, 0.07
# Added to the logit of an echo whose groove the outline keeps: for none, and then by likeness.
_KEEPING_MOTIF, _KEEPING_GROOVE = np.array([[0, 0.5, 1.2, 1.2], [0, 0, 2.5, 4]])

_STEP = np.arange(STEPS)
_DENSITY = np.arange(STEPS + 1)
_STRENGTH = np.arange(VOICES + 1)
_FREES_RHYTHM, _FREES_NOTES = LIKENESS_OF_ECHO < SAME_RHYTHM, LIKENESS_OF_ECHO < SAME_NOTES  # by echo
# By echo: how far a bar's notes stray from those of the bar that it echoes, as a share of them.
_STRAYING = np.choose(LIKENESS_OF_ECHO + 1, (0.3, 0.2, 0.08, 0.0))


def only(allowed: Flags) -> Floats:
    """A ruling that forbids every other value."""
    return np.where(allowed, 0.0, -np.inf)


def echo_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    """A part echoes only a bar that would fit here, and leans to one whose groove its outline keeps."""
    _, bar, role, _, _ = place
    earlier = bar - LAG_OF_ECHO
    if _is_repeat(brief, place):
        pitch = sheet["pitch"][:, role]
        is_same = (pitch[earlier] == pitch[brief.source[bar]]).all(axis=(1, 2))
        return int(np.argmax(is_same & (LIKENESS_OF_ECHO == SAME_NOTES)))
    strength = sheet["strength"][earlier, role]
    onsets, notes = strength > 0, strength.sum(axis=1)
    has_required = (onsets >= _required(brief, sheet, place)).all(axis=1)
    has_same_chords = (sheet["chord"][earlier] == sheet["chord"][bar]).all(axis=1) | (role == DRUMS)
    allowed = onsets.any(axis=1) & (_FREES_RHYTHM | has_required) & (_FREES_NOTES | has_same_chords)
    if role == MELODY:
        # A tune may develop its motifs, but not borrow another theme's.
        allowed &= _FREES_NOTES | (brief.theme[earlier] == brief.theme[bar])
    allowed[NO_ECHO] = True
    groove = brief.density.groove[:, role]
    has_same_groove = (groove[earlier] == groove[bar]) & (brief.theme[earlier].clip(0) == max(brief.theme[bar], 0))
    notes[NO_ECHO] = sheet["aim"][bar, role]
    straying = (_STRAYING * notes) ** 2 * (_FREES_RHYTHM | (VOICES_OF_ROLE[role] > 1))
    return (
        only(allowed)
        + has_same_groove * (_KEEPING_MOTIF if role == MELODY else _KEEPING_GROOVE)[LIKENESS_OF_ECHO + 1]
        + _fitness(sheet, place, notes, straying)
    )


def density_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    if (followed := followed_bar(brief, sheet, place, SAME_RHYTHM)) is not None:
        return int(sheet["density"][followed, place.role])
    least = max(int(_required(brief, sheet, place).sum()), 1)
    allowed = only((least <= _DENSITY) & (brief.form.pulse.metre.open_steps.sum() >= _DENSITY))
    return allowed + _fitness(sheet, place, *_to_come(brief, place, _DENSITY))


def beat_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    """Onsets move forward, leave room for those still to come, and never skip a step that must be played."""
    _, bar, role, _, _ = place
    played = sheet["strength"][bar, role].nonzero()[0]
    if (followed := followed_bar(brief, sheet, place, SAME_RHYTHM)) is not None:
        return int(sheet["strength"][followed, role].nonzero()[0][len(played)])
    ahead = ((played[-1] if len(played) else -1) < _STEP) & brief.form.pulse.metre.open_steps
    left = int(sheet["density"][bar, role]) - len(played)
    required = (ahead & _required(brief, sheet, place)).nonzero()[0]
    if len(required) == left:
        return int(required[0])
    return only(ahead & (min([ahead.nonzero()[0][-left], *required[:1]]) >= _STEP))


def strength_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    _, bar, role, step, _ = place
    if VOICES_OF_ROLE[role] == 1:
        return 1
    if (followed := followed_bar(brief, sheet, place, SAME_NOTES)) is not None:
        return int(sheet["strength"][followed, role, step])
    if role != DRUMS and (fullness := float(brief.density.fullness[bar, role])).is_integer():
        return int(fullness)
    allowed = only((_STRENGTH >= 1) & (VOICES_OF_ROLE[role] >= _STRENGTH))
    played = sheet["strength"][bar, role]
    to_come, variance = _to_come(brief, place, int(sheet["density"][bar, role]) - np.count_nonzero(played) - 1)
    if (followed := followed_bar(brief, sheet, place, SAME_RHYTHM)) is not None:
        to_come = sheet["strength"][followed, role, step + 1 :].sum()
    fitness = _fitness(sheet, place, int(played.sum()) + _STRENGTH + to_come, variance)
    return allowed + fitness + _ACCENT_PULL * brief.accents[bar, step] * _STRENGTH


def followed_bar(brief: Brief, sheet: Sheet, place: Place, likeness: int) -> int | None:
    """The bar that this part is bound to follow at least as closely as `likeness`, if there is one."""
    if _is_repeat(brief, place):
        return int(brief.source[place.bar])
    echo = sheet["echo"][place.bar, place.role]
    return int(place.bar - LAG_OF_ECHO[echo]) if LIKENESS_OF_ECHO[echo] >= likeness else None


def _fitness(sheet: Sheet, place: Place, notes: Floats | Ints, variance: Floats) -> Floats:
    """The log-likelihood that a part meets its aim, if it is expected to play `notes`, give or take."""
    aim = int(sheet["aim"][place.bar, place.role])
    variance = variance + _AIM_VARIANCE + _AIM_VARIANCE_A_NOTE * aim
    return -0.5 * ((notes - aim) ** 2 / variance + np.log(variance))


def _to_come(brief: Brief, place: Place, onsets: Ints | int) -> tuple[Floats, Floats]:
    """The notes that so many `onsets` of the part are likely to have, and their variance."""
    fullness = brief.density.fullness[place.bar, place.role]
    return fullness * onsets, fullness % 1 * (1 - fullness % 1) * onsets


def _is_repeat(brief: Brief, place: Place) -> bool:
    return place.role == MELODY and brief.source[place.bar] != FRESH


def _required(brief: Brief, sheet: Sheet, place: Place) -> Flags:
    """The steps on which the part must start a note: the first, the cadence, and accents that no other part takes."""
    _, bar, role, _, _ = place
    playing = sheet["playing"][bar]
    if role == (DRUMS if playing[DRUMS] else HARMONY if playing[HARMONY] else BASS):
        required = (brief.accents[bar] > 0) & ~sheet["strength"][bar, : min(role, PAD)].any(axis=0)
    else:
        required = np.zeros(STEPS, bool)
    # Left alone, a part takes its first bar for an upbeat.
    required[0] |= role != MELODY and bar == LEAD_IN
    required[::HALF_BAR] |= role in (BASS, HARMONY) and bar == brief.last_bar - 1
    return required
