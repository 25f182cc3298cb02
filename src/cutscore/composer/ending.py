"""The last bar: the tonic chord, held until the last frame."""

from itertools import cycle

import numpy as np

from cutscore.composer.arrangement import Brief
from cutscore.composer.sheet import (
    BASS,
    CHORD_TONES,
    CRASH,
    DRUMS,
    HARMONY,
    KICK,
    LEAD_IN,
    MELODY,
    PAD,
    STEPS,
    VELOCITY_CLASSES,
    Sheet,
)

_FLOURISH_STEPS = 6
_FLOURISH_PITCH = 83


def write_ending(brief: Brief, sheet: Sheet) -> None:
    """Writes the final chord, with the tonic in the bass and in the melody, which reaches it by the shortest way."""
    chord = brief.character.tonic_chord
    last = sheet[-1]
    last["chord"] = chord
    line = sheet["pitch"][:, MELODY].ravel()
    top = _nearest(chord, int(line[line > 0][-1]) if line.any() else brief.character.melody_pitch)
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
    flourish = (
        round(brief.between((0, _FLOURISH_STEPS), brief.last_bar)) if brief.last_bar > LEAD_IN else _FLOURISH_STEPS
    )
    spacing = 2 if brief.character.is_legato else 1
    steps = sorted({*range(spacing, flourish + 1, spacing), *(np.flatnonzero(brief.accents[-1, 1:]) + 1)})
    summit = max(top, _nearest(chord, _FLOURISH_PITCH))
    rising = [pitch for pitch in range(summit - 24, summit + 1) if CHORD_TONES[chord, pitch % 12]]
    for step, pitch in zip(reversed(steps), cycle(reversed(rising))):
        strike(HARMONY, step, [pitch])


def _nearest(chord: int, pitch: int) -> int:
    """The chord's root, in the octave nearest to `pitch`."""
    return pitch + (chord - pitch + 6) % 12 - 6
