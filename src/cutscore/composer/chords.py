"""Chords, in C major or A minor. A chord is the pitch class of its root, plus MINOR for a minor triad."""

from functools import cache

import numpy as np

from cutscore.core import Flags

SCALE = C, D, E, F, G, A, B = 0, 2, 4, 5, 7, 9, 11
B_FLAT = 10
MINOR, NO_CHORD = 12, 24
D_MINOR, E_MINOR, F_MINOR, A_MINOR = MINOR + D, MINOR + E, MINOR + F, MINOR + A
USUAL_CHORDS = (C, D_MINOR, E_MINOR, F, G, A_MINOR, D, E, A, B_FLAT, F_MINOR)
BORROWED_CHORDS = (B_FLAT, F_MINOR)  # Their note from outside the key is a flat. In other chords it is a sharp.

CHORD_TONES = np.array(  # (chords, 12): whether each pitch class is in each chord
    [np.isin((np.arange(12) - chord) % 12, (0, 3 if chord >= MINOR else 4, 7)) for chord in range(NO_CHORD)]
    + [np.zeros(12, bool)]
)


@cache
def scale_over(chord: int) -> Flags:
    """The pitches of the key. A chord's altered note, such as G sharp in E major, takes the place of the plain one."""
    scale = np.isin(np.arange(12), SCALE)
    altered = CHORD_TONES[chord] & ~scale
    return ((scale | altered) & ~np.roll(altered, 1 if chord in BORROWED_CHORDS else -1))[np.arange(128) % 12]
