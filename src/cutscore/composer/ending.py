"""Writes the last bar: the tonic chord, held until the last frame."""

import numpy as np

from cutscore.composer.arrangement import Brief
from cutscore.composer.chords import CHORD_TONES
from cutscore.composer.parts import BASS, CRASH, DRUMS, HARMONY, KICK, MELODY, PAD
from cutscore.composer.sheet import LEAD_IN, STEPS, VELOCITY_CLASSES, Sheet

_FLOURISH_STEPS = 8
_LEAST_FLOURISH_NOTES, _FLOURISH_NOTES_BY_ENERGY = 1, 15
_FLOURISH_VOICES = 3
_FLOURISH_PITCH = 83
_LOWEST_CLOSE = 64  # leaves room for the chord between the melody and the bass


def write_ending(brief: Brief, sheet: Sheet) -> None:
    """Writes the final chord, with the tonic in the bass and in the melody, which reaches it by the shortest way."""
    chord = brief.character.tonality.tonic
    last = sheet[-1]
    last["chord"] = chord
    line = sheet["pitch"][:, MELODY].ravel()
    reached = int(line[line > 0][-1]) if line.any() else _LOWEST_CLOSE + 12
    top = _nearest(chord, max(reached, _LOWEST_CLOSE))
    triad = [pitch for pitch in range(top - 12, top) if CHORD_TONES[chord, pitch % 12]]
    root = _nearest(chord, 40)
    notes = {MELODY: [top], BASS: [root], HARMONY: [min(root + 12, top - 24), *triad], PAD: triad, DRUMS: [KICK, CRASH]}
    if not last["playing"][BASS]:
        notes[HARMONY][0] = root

    def strike(role: int, step: int, pitches: list[int]) -> None:
        voices = slice(len(pitches))
        last["pitch"][role, step, voices] = pitches
        last["duration"][role, step, voices] = 1 if role == DRUMS else STEPS - step
        last["velocity"][role, step, voices] = VELOCITY_CLASSES // 2 if step == 0 else 1

    for role in np.flatnonzero(last["playing"]).tolist():
        strike(role, 0, notes[role])
    # The harmony rises through the chord for as long as the picture moves, and a cut still gets its note.
    called_for = round(_LEAST_FLOURISH_NOTES + _FLOURISH_NOTES_BY_ENERGY * float(brief.energy[-1]))
    flourish = called_for if brief.last_bar > LEAD_IN else _FLOURISH_STEPS
    steps = sorted({*_groove(sheet, brief)[:flourish], *(np.flatnonzero(brief.accents[-1, 1:]) + 1)})
    summit = max(top, _nearest(chord, _FLOURISH_PITCH))
    falling = [pitch for pitch in range(summit, summit - 48, -1) if CHORD_TONES[chord, pitch % 12]]
    for place, step in enumerate(reversed(steps)):
        voices = int(np.clip((flourish - place - 1) // len(steps) + 1, 1, _FLOURISH_VOICES))
        strike(HARMONY, step, falling[place : place + voices][::-1])


def _groove(sheet: Sheet, brief: Brief) -> list[int]:
    """The steps, after the first and up to the middle, that the bar before the last plays. Failing any, the eighths."""
    steps = [step for step in range(1, _FLOURISH_STEPS + 1) if brief.form.pulse.metre.played[step]]
    played = sheet["strength"][-2].any(axis=0)
    return [step for step in steps if played[step]] or [step for step in steps if step % 2 == 0]


def _nearest(chord: int, pitch: int) -> int:
    """The chord's root, in the octave nearest to `pitch`."""
    return pitch + (chord - pitch + 6) % 12 - 6
