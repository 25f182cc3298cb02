"""The sheet: music as the model reads and writes it, one record a bar.

A sheet has sixteen steps a bar, is in C major or A minor, and has one part for each role. The training corpus is one
long sheet, and a candidate is a sheet that is filled in token by token.
"""

from typing import get_args

import numpy as np
from numpy.typing import NDArray

from cutscore.composer.chords import NO_CHORD
from cutscore.composer.echoes import ECHO_LAGS
from cutscore.composer.manners import CHORD_TRAITS, PART_TRAITS
from cutscore.composer.parts import ROLES, VOICES
from cutscore.plan import Signature

type Sheet = NDArray[np.void]

STEPS = 16  # a bar
HALF_BAR = STEPS // 2
STEPS_PER_BEAT = 4
LEAD_IN = max(ECHO_LAGS)  # empty bars before each piece, so that looking back never leaves it

# An instrument is a General MIDI family (program // 8), or a piano that plays both bass and harmony.
TWO_HANDED_PIANO = 16
VELOCITY_CLASSES = 7
VELOCITY_WIDTH = 8  # of a class, in MIDI velocity
TEMPO_EDGES = (70, 82, 94, 106, 118, 130, 145, 170)
PROGRESS_CLASSES = 20
MOST_BARS_LEFT = 8
PHRASE_BARS = 4
REGISTER_WIDTH = 3  # semitones
MOST_AIM = 48  # notes of one part in a bar

SIGNATURES = get_args(Signature)
STEPS_PLAYED = np.array([np.arange(STEPS) < end for end in (STEPS, 12)] + [np.arange(STEPS) % HALF_BAR < 6])
"""(SIGNATURES, STEPS). 3/4 leaves out the last beat, and 6/8 the last eighth of each half."""

_PARTS = (len(ROLES),)
_NOTES = (len(ROLES), STEPS, VOICES)
BAR = np.dtype(
    [
        # Given to the model.
        ("minor", "i1"),
        ("signature", "i1"),
        ("tempo", "i1"),  # class by TEMPO_EDGES
        ("phrase", "i1"),  # 0 opens a phrase, PHRASE_BARS - 1 closes it
        ("progress", "i1"),
        ("bars_left", "i1"),
        ("playing", "?", _PARTS),
        ("instrument", "i1", _PARTS),
        ("register", "i1", _PARTS),  # the part's mean pitch in the passage // REGISTER_WIDTH
        ("manner", "i1", (len(ROLES), len(PART_TRAITS))),
        ("chord_manner", "i1", (len(CHORD_TRAITS),)),
        ("aim", "i1", _PARTS),  # about how many notes the part plays
        # Drawn from it.
        ("chord", "i1", (2,)),  # one for each half of the bar
        ("echo", "i1", _PARTS),
        ("density", "i1", _PARTS),  # steps on which the part starts notes
        ("strength", "i1", (len(ROLES), STEPS)),  # notes that the part starts on a step
        ("pitch", "i1", _NOTES),  # rising from voice to voice; 0 is no note
        ("duration", "i1", _NOTES),  # in steps
        ("velocity", "i1", _NOTES),  # class, the middle one being the part's usual level
    ]
)


def tempo_class(tempo: float) -> int:
    return int(np.searchsorted(TEMPO_EDGES, tempo))


def blank_sheet(bars: int, tempo: float) -> Sheet:
    """A silent sheet of LEAD_IN + `bars` bars, with its tempo (beats a minute) and each bar's position."""
    sheet = np.zeros(LEAD_IN + bars, BAR)
    sheet["chord"] = NO_CHORD
    body = sheet[LEAD_IN:]
    body["tempo"] = tempo_class(tempo)
    body["progress"] = np.arange(bars) * PROGRESS_CLASSES // bars
    body["bars_left"] = np.minimum(np.arange(bars)[::-1], MOST_BARS_LEFT)
    return sheet
