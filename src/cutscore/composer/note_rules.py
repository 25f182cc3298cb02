"""Steers the note Transformer: chords in the outline's form, a cadence, and pitches that do not clash."""

from functools import cache

import numpy as np

from cutscore.composer.arrangement import FRESH, Brief
from cutscore.composer.chords import CHORD_TONES, NO_CHORD, USUAL_CHORDS, scale_over
from cutscore.composer.echoes import SAME_NOTES
from cutscore.composer.parts import BASS, CRASH, DRUM_KIT, DRUMS, HARMONY, MELODY, PAD
from cutscore.composer.rhythm_rules import Ruling, followed_bar, only
from cutscore.composer.sheet import HALF_BAR, LEAD_IN, PHRASE_BARS, REGISTER_WIDTH, STEPS, VELOCITY_CLASSES, Sheet
from cutscore.composer.tokens import Place
from cutscore.core import Floats, Ints

_PITCH = np.arange(128)
_CHORD = np.arange(NO_CHORD + 1)
_IS_USUAL_CHORD = np.isin(_CHORD, USUAL_CHORDS)
_ANY_LENGTH = only(np.arange(STEPS + 1) > 0)
_SHADE = np.arange(VELOCITY_CLASSES) - VELOCITY_CLASSES // 2
_IS_CHORD_TONE = CHORD_TONES[:, _PITCH % 12]
_RANGES = {BASS: (26, 57), HARMONY: (31, 88), PAD: (43, 88)}
_CONSONANCE = {BASS: 0.0, HARMONY: 0.3, PAD: 0.7}  # added to the logit of a chord tone
_GROOVE_DRUMS = [drum for drum in DRUM_KIT if drum != CRASH]
_MELODY_REACH = 11  # semitones either side of the register
_IS_LOW_ROOT = (_CHORD[:, None] % 12 == _PITCH % 12) & (_PITCH > 37) & (_PITCH < 52)
_LEADING_STEPS = 2  # before a half bar, in which a bass may lead on by a note from outside the key


def chord_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    bar, tonality = place.bar, brief.character.tonality
    if brief.source[bar] != FRESH:
        return int(sheet["chord"][brief.source[bar], 0])
    if bar == brief.last_bar - 1 and brief.theme_bar[bar] > 0:
        return tonality.cadence[0]
    return tonality.tonic if bar == LEAD_IN else _chord_bias(brief, sheet, bar, 0)


def late_chord_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    bar = place.bar
    if brief.source[bar] != FRESH:
        return int(sheet["chord"][brief.source[bar], 1])
    return brief.character.tonality.cadence[1] if bar == brief.last_bar - 1 else _chord_bias(brief, sheet, bar, 1)


def pitch_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    _, bar, role, step, voice = place
    if (followed := followed_bar(brief, sheet, place, SAME_NOTES)) is not None:
        return int(sheet["pitch"][followed, role, step, voice])
    chord = int(sheet["chord"][bar, step // HALF_BAR])
    if role == MELODY:
        return _melody_bias(brief, sheet, place, chord)
    below = int(sheet["pitch"][bar, role, step, voice - 1]) if voice else 0
    voices_above = int(sheet["strength"][bar, role, step]) - voice - 1
    if role == DRUMS:
        return _drum_bias(below, voices_above)
    is_leading = role == BASS and step % HALF_BAR >= HALF_BAR - _LEADING_STEPS
    bias = _voicing_bias(role, chord, below, voices_above, is_leading)
    if role == HARMONY:
        # A figure that keeps to a few pitches soon drones.
        heard = np.bincount(sheet["pitch"][bar - 4 : bar, role].ravel(), minlength=len(_PITCH))
        bias = bias - 0.08 * np.minimum(heard, 10)
    if role == PAD and not voices_above and (before := _top_before(sheet, place)):
        bias = bias + 0.7 * np.isin(_PITCH - before, (-2, -1, 1, 2))
    if step == 0 and not voice and brief.ensemble.is_solo:
        bias = bias + _IS_LOW_ROOT[chord]
    return bias + _under_tune(tune + int(brief.lift[bar]), chord) if (tune := _tune_at(sheet, place)) else bias


def duration_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    _, bar, role, step, _ = place
    chord = int(sheet["chord"][bar, step // HALF_BAR])
    if role == BASS and not scale_over(chord)[sheet["pitch"][bar, role, step, 0]]:
        return HALF_BAR - step % HALF_BAR
    if role == MELODY and (followed := followed_bar(brief, sheet, place, SAME_NOTES)) is not None:
        return int(sheet["duration"][followed, role, step, 0])
    if role == DRUMS:
        return 1
    return _ANY_LENGTH


def velocity_rule(brief: Brief, sheet: Sheet, place: Place) -> Ruling:
    """Favours loud notes on accents, and keeps a pitched part near its usual level, which `perform` sets."""
    accent = brief.accents[place.bar, place.step] * (place.role != PAD)
    return 0.6 * accent * _SHADE - 0.04 * (place.role != DRUMS) * _SHADE**2


def _chord_bias(brief: Brief, sheet: Sheet, bar: int, half: int) -> Ruling:
    """A chord comes round again where the outline's did, and is a new one where that was. Else the model may stall."""
    in_theme = np.flatnonzero(brief.theme[LEAD_IN : bar + 1].clip(0) == max(brief.theme[bar], 0)) + LEAD_IN
    forms, chords = (each[in_theme].ravel()[: half - 2 or None] for each in (brief.chord_form, sheet["chord"]))
    if (is_same := forms == brief.chord_form[bar, half]).any():
        return int(chords[is_same][0])
    before = sheet["chord"][bar + half - 1, 1 - half]
    return only(_IS_USUAL_CHORD & ((before != _CHORD) | (not len(chords)))) - 2.5 * np.isin(_CHORD, chords)


def _melody_bias(brief: Brief, sheet: Sheet, place: Place, chord: int) -> Floats:
    _, bar, role, _, _ = place
    middle = int(sheet["register"][bar, role]) * REGISTER_WIDTH + 1
    bias = only(scale_over(chord) & (np.abs(_PITCH - middle) <= _MELODY_REACH))
    is_last = np.count_nonzero(sheet["strength"][bar, role]) == sheet["density"][bar, role]
    if is_last and (brief.theme_bar[bar] % PHRASE_BARS == PHRASE_BARS - 1 or bar == brief.last_bar - 1):
        bias += 1.5 * _IS_CHORD_TONE[chord]
    line = sheet["pitch"][bar - 3 : bar + 1, role, :, 0].ravel()
    line = line[line > 0]
    # A singer has lyrics to make a few repeated notes interesting. An instrument has not.
    return bias - 0.5 * (np.bincount(line[-8:], minlength=len(_PITCH)) - 2).clip(0)


@cache
def _voicing_bias(role: int, chord: int, below: int, voices_above: int, is_leading: bool) -> Floats:
    lowest, highest = _RANGES[role]
    # Each voice above needs a third or so to find its own note in.
    in_reach = (max(lowest, below + 1) <= _PITCH) & (max(highest - 3 * voices_above, below + 4) >= _PITCH)
    return only(in_reach & (scale_over(chord) | is_leading)) + _CONSONANCE[role] * _IS_CHORD_TONE[chord]


@cache
def _under_tune(tune: int, chord: int) -> Floats:
    """An accompaniment keeps below the melody, and strays from the chord only where that does not rub against it."""
    rubs = np.isin((tune - _PITCH) % 12, (1, 11)) & ~_IS_CHORD_TONE[chord]
    return -0.7 * (tune < _PITCH) - 1.5 * rubs


@cache
def _drum_bias(below: int, voices_above: int) -> Floats:
    """Crashes are left to the drummer, since the model takes one on a cut for part of the groove."""
    return only(np.isin(_PITCH, _GROOVE_DRUMS[: len(_GROOVE_DRUMS) - voices_above]) & (below < _PITCH))


def _top_before(sheet: Sheet, place: Place) -> int:
    """The highest pitch of the part's onset before this one, if that is in this bar or the last, or else 0."""
    tops = sheet["pitch"][place.bar - 1 : place.bar + 1, place.role].max(axis=2).ravel()
    return _latest_pitch(tops[: STEPS + place.step])


def _tune_at(sheet: Sheet, place: Place) -> int:
    """The melody's latest pitch in this bar, up to and on the step, or 0."""
    return _latest_pitch(sheet["pitch"][place.bar, MELODY, : place.step + 1, 0])


def _latest_pitch(line: Ints) -> int:
    return next((pitch for pitch in reversed(line.tolist()) if pitch), 0)
