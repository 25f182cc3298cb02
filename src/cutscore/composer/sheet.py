"""The sheet: music as the model reads and writes it, one record a bar.

A sheet is in 4/4 on a grid of sixteenths, in C major or A minor, with one part for each role. The training corpus is
one long sheet, and a take is a sheet that is filled in word by word.
"""

import numpy as np
from numpy.typing import NDArray

Sheet = NDArray[np.void]

ROLES = ("melody", "bass", "harmony", "pad", "drums")
MELODY, BASS, HARMONY, PAD, DRUMS = range(len(ROLES))
STEPS = 16
HALF_BAR = STEPS // 2
STEPS_PER_BEAT = 4
BACKBEATS = slice(STEPS_PER_BEAT, None, 2 * STEPS_PER_BEAT)
VOICES = 4
VOICES_OF_ROLE = (1, 1, VOICES, VOICES, 3)
SCALE = (0, 2, 4, 5, 7, 9, 11)

KICK, SNARE, CRASH = 36, 38, 49
# The drums that a sheet uses, each with the General MIDI drums that are folded onto it.
DRUM_KIN = {
    KICK: (35, 36),
    37: (37,),  # side stick
    SNARE: (38, 40),
    39: (39,),  # clap
    42: (42, 44),  # closed hi-hat
    43: (41, 43),  # floor tom
    46: (46,),  # open hi-hat
    47: (45, 47),  # middle tom
    CRASH: (49, 52, 55, 57),
    50: (48, 50),  # high tom
    51: (51, 53, 59),  # ride
    54: (54,),  # tambourine
    70: (69, 70, 82),  # shaker
}
DRUM_KIT = tuple(DRUM_KIN)

# A chord is its root's pitch class, plus MINOR for a minor triad.
MINOR = 12
NO_CHORD = 24
CHORD_TONES = np.array(
    [np.isin((np.arange(12) - chord) % 12, (0, 3 if chord >= MINOR else 4, 7)) for chord in range(NO_CHORD)]
    + [np.zeros(12, bool)]
)

# A part may echo an earlier bar of its own, more or less closely.
ECHO_LAGS = (1, 2, 4, 8)
SIMILAR_RHYTHM, SAME_RHYTHM, SAME_NOTES = range(3)
NO_ECHO = 0
LAG_OF_ECHO = np.array([1, *np.repeat(ECHO_LAGS, 3)])
# Empty bars before each piece, so that looking back never leaves it.
LEAD_IN = max(ECHO_LAGS)

# An instrument is a General MIDI family (program // 8), or a piano that plays both bass and harmony.
TWO_HANDED_PIANO = 16
VELOCITY_CLASSES = 7
VELOCITY_CLASS_WIDTH = 8
TEMPO_EDGES = (70, 82, 94, 106, 118, 130, 145, 170)
PROGRESS_CLASSES = 20
MOST_BARS_LEFT = 8
PHRASE_BARS = 4
REGISTER_WIDTH = 3

_PARTS = (len(ROLES),)
_NOTES = (len(ROLES), STEPS, VOICES)
BAR = np.dtype(
    [
        # Given to the model.
        ("minor", "i1"),
        ("tempo", "i1"),  # class by TEMPO_EDGES
        ("phrase", "i1"),  # 0 opens a phrase, PHRASE_BARS - 1 closes it
        ("progress", "i1"),
        ("bars_left", "i1"),
        ("playing", "?", _PARTS),
        ("instrument", "i1", _PARTS),
        ("register", "i1", _PARTS),  # the part's mean pitch // REGISTER_WIDTH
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


def blank_sheet(bars: int, tempo: float) -> Sheet:
    """A silent sheet of LEAD_IN + `bars` bars that knows its tempo (beats a minute) and its clock."""
    sheet = np.zeros(LEAD_IN + bars, BAR)
    sheet["chord"] = NO_CHORD
    body = sheet[LEAD_IN:]
    body["tempo"] = np.searchsorted(TEMPO_EDGES, tempo)
    body["progress"] = np.arange(bars) * PROGRESS_CLASSES // bars
    body["bars_left"] = np.minimum(np.arange(bars)[::-1], MOST_BARS_LEFT)
    return sheet


def echo_of(lag: int, likeness: int) -> int:
    """The echo that repeats the bar `lag` bars back, as closely as `likeness` says."""
    return 1 + 3 * ECHO_LAGS.index(lag) + likeness
