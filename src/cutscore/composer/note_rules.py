"""Steers the note Transformer: the mood's chords, a cadence, and pitches that can be played and do not clash.

Each function returns what to add to an attribute's logits: minus infinity forbids a value.
"""

from functools import cache

import numpy as np

from cutscore.arrays import Flags, Floats
from cutscore.composer.arrangement import FRESH, Brief
from cutscore.composer.form import HEAVY_ACCENT, NO_THEME, THEME_BARS
from cutscore.composer.rhythm_rules import model_bar, only
from cutscore.composer.sheet import (
    BACKBEATS,
    BASS,
    CHORD_TONES,
    CRASH,
    DRUM_KIT,
    DRUMS,
    HARMONY,
    KICK,
    MELODY,
    NO_CHORD,
    PAD,
    REGISTER_WIDTH,
    SAME_NOTES,
    SAME_RHYTHM,
    SCALE,
    SNARE,
    STEPS,
    STEPS_PER_BEAT,
    TWO_HANDED_PIANO,
    VELOCITY_CLASSES,
    Sheet,
)
from cutscore.composer.words import Place

_PITCH = np.arange(128)
_CHORD = np.arange(NO_CHORD + 1)
_DURATION = np.arange(STEPS + 1)
_VELOCITY = np.arange(VELOCITY_CLASSES)
_RANGES = {BASS: (31, 52), HARMONY: (45, 79), PAD: (52, 81)}
_PIANO_RANGE = (33, 79)
_MELODY_REACH = 9  # semitones either side of the register
_MUDDY_BELOW = 50


def chord_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    bar, character = place.bar, brief.character
    if brief.source[bar] != FRESH:
        return only(sheet["chord"][brief.source[bar], 0] == _CHORD)
    if bar == brief.last_bar - 1 and brief.theme_bar[bar] > 0:
        return only(np.equal(_CHORD, character.cadence[0]))
    if brief.theme_bar[bar] == 0 and brief.theme[bar] <= 0:
        return only(np.equal(_CHORD, character.tonic_chord))
    bias = _mood_chords(brief)
    # Left alone, the model often stays on one chord, or rocks between two.
    recent = sheet["chord"][bar - 3 : bar]
    bias[recent[-1, 1]] -= 4.0 if (recent[-2:] == recent[-1, 1]).all() else 1.5
    bias[recent[-2, 0]] -= 0.7
    if brief.theme_bar[bar] == 0 or bar == brief.last_bar - 2:
        bias[character.tonic_chord if brief.theme_bar[bar] == 0 else character.cadence[0]] -= 2.0
    if brief.theme_bar[bar] == THEME_BARS - 1 or (brief.theme[bar] == NO_THEME and brief.theme[bar + 1] != NO_THEME):
        bias[list(character.cadence)] += 1.5
    return bias


def late_chord_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    bar = place.bar
    if brief.source[bar] != FRESH:
        return only(sheet["chord"][brief.source[bar], 1] == _CHORD)
    if bar == brief.last_bar - 1:
        return only(np.equal(_CHORD, brief.character.cadence[1]))
    return _mood_chords(brief) + 1.0 * (sheet["chord"][bar, 0] == _CHORD)


def pitch_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    _, bar, role, step, voice = place
    chord = int(sheet["chord"][bar, step * 2 // STEPS])
    if role == MELODY:
        if (model := model_bar(brief, sheet, place, SAME_NOTES)) is not None:
            return only(sheet["pitch"][model, role, step, 0] == _PITCH)
        return _melody_bias(brief, sheet, place, chord)
    below = int(sheet["pitch"][bar, role, step, voice - 1]) if voice else 0
    voices_above = int(sheet["strength"][bar, role, step]) - voice - 1
    if role == DRUMS:
        return _drum_bias(brief, place, below, voices_above)
    return _accompaniment_bias(sheet, place, chord, below, voices_above)


def duration_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    _, _, role, step, _ = place
    if role == MELODY and (model := model_bar(brief, sheet, place, SAME_RHYTHM)) is not None:
        return only(sheet["duration"][model, role, step, 0] == _DURATION)
    return only(_DURATION == 1 if role == DRUMS else _DURATION > 0)


def velocity_bias(brief: Brief, sheet: Sheet, place: Place) -> Floats:
    """Keeps the model's own shading from drifting: the level itself follows the picture."""
    return -0.25 * (_VELOCITY - VELOCITY_CLASSES // 2) ** 2


def _melody_bias(brief: Brief, sheet: Sheet, place: Place, chord: int) -> Floats:
    _, bar, role, step, _ = place
    middle = int(sheet["register"][bar, role]) * REGISTER_WIDTH + 1
    is_chord_tone = CHORD_TONES[chord, _PITCH % 12]
    is_last = np.count_nonzero(sheet["strength"][bar, role]) == sheet["density"][bar, role]
    closes_phrase = is_last and (brief.theme_bar[bar] % 4 == 3 or bar == brief.last_bar - 1)
    weight = 3.0 if closes_phrase else 1.2 if step % (2 * STEPS_PER_BEAT) == 0 or is_last else 0.2
    bias = only(_scale_over(chord) & (np.abs(_PITCH - middle) <= _MELODY_REACH)) + weight * is_chord_tone
    line = sheet["pitch"][bar - 1 : bar + 1, role, :, 0].ravel()
    line = line[line > 0].astype(int)
    if len(line):
        leap = np.abs(_PITCH - line[-1])
        bias -= 0.5 * (leap - 7).clip(0) + 3.0 * (leap == 6) + 3.0 * ((leap == 3) & ~np.isin(_PITCH % 12, SCALE))
        # A singer has words to make one repeated note interesting. An instrument has not.
        bias[line[-1]] -= 3.0 if len(line) > 1 and line[-1] == line[-2] else 1.0
        if len(line) > 3 and line[-2] == line[-4] and line[-1] == line[-3]:
            bias[line[-2]] -= 2.0
    return bias


def _accompaniment_bias(sheet: Sheet, place: Place, chord: int, below: int, voices_above: int) -> Floats:
    _, bar, role, step, voice = place
    is_piano = sheet["instrument"][bar, role] == TWO_HANDED_PIANO
    lowest, highest = _PIANO_RANGE if is_piano else _RANGES[role]
    is_chord_tone = CHORD_TONES[chord, _PITCH % 12]
    # Each voice above needs a fourth or so to find its own note in.
    in_reach = (max(lowest, below + 2) <= _PITCH) & (max(highest - 4 * voices_above, below + 6) >= _PITCH)
    bias = only(in_reach & (is_chord_tone if role == PAD else _scale_over(chord))) + 1.0 * is_chord_tone
    if voice and below < _MUDDY_BELOW:
        bias -= 5.0 * (below + 5 > _PITCH)
    is_new_chord = step == 0 or (step == STEPS // 2 and chord != sheet["chord"][bar, 0])
    if (role == BASS or is_piano) and is_new_chord and not voice:
        bias += 5.0 * ((chord % 12 == _PITCH % 12) & (_PITCH < _MUDDY_BELOW))
    elif is_piano:
        bias -= 3.0 * (_PITCH < _MUDDY_BELOW - 3)
    if role == HARMONY:
        # Bare octaves sound hollow, and a figure that keeps to a few pitches soon drones.
        bias -= 2.0 * (below + 12 == _PITCH)
        bias -= 0.25 * np.bincount(sheet["pitch"][bar - 1 : bar + 1, role].ravel(), minlength=len(_PITCH)).clip(max=6)
    if tune := _tune_at(sheet, place):
        bias -= 2.5 * (tune <= _PITCH) + 2.5 * (((tune - _PITCH) % 12 == 1) & ~is_chord_tone)
    return bias


def _drum_bias(brief: Brief, place: Place, below: int, voices_above: int) -> Floats:
    _, bar, _, step, voice = place
    if step == 0 and not voice:
        return only(_PITCH == KICK)
    bias = np.full(len(_PITCH), -np.inf)
    bias[[drum for drum in DRUM_KIT[: len(DRUM_KIT) - voices_above] if drum > below]] = 0
    bias[SNARE] += 1.5 if step in range(STEPS)[BACKBEATS] else -2.5
    # A crash belongs to a heavy accent or a new section.
    is_marked = brief.accents[bar, step] > HEAVY_ACCENT or (step == 0 and brief.theme_bar[bar] == 0)
    bias[CRASH] += 4.0 if is_marked and not voices_above else -np.inf
    return bias


def _mood_chords(brief: Brief) -> Floats:
    return np.array([brief.character.chords.get(chord, -np.inf) for chord in range(NO_CHORD + 1)])


@cache
def _scale_over(chord: int) -> Flags:
    """The pitches of the key. A chord's raised note, such as G sharp in E major, takes the place of the one below."""
    scale = np.isin(np.arange(12), SCALE)
    raised = CHORD_TONES[chord] & ~scale
    return ((scale | raised) & ~np.roll(raised, -1))[_PITCH % 12]


def _tune_at(sheet: Sheet, place: Place) -> int:
    """The melody's latest pitch in this bar, up to and on the step, or 0."""
    line = sheet["pitch"][place.bar, MELODY, : place.step + 1, 0]
    return int(line[line > 0][-1]) if line.any() else 0
