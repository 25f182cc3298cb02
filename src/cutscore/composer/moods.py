"""What each mood asks of the music."""

from typing import NamedTuple

from cutscore.composer.chords import A_MINOR, B_FLAT, D_MINOR, E_MINOR, F_MINOR, A, C, D, E, F, G
from cutscore.plan import Mood


class Tonality(NamedTuple):
    tonic: int  # the chord on which a score ends: C or A_MINOR
    cadence: tuple[int, int]  # the chords of the two halves of the bar before that
    chords: dict[int, float]  # the chords allowed, each with what is added to its logit


class Character(NamedTuple):
    tonality: Tonality
    tempo: tuple[float, float]  # beats a minute, from the stillest picture to the busiest
    velocity: tuple[float, float]  # MIDI's, likewise
    busyness: tuple[float, float]  # the quantiles of real pieces between which each part's notes a bar are drawn
    drums_from: float  # the energy at which drums enter
    is_legato: bool = False


_MINOR_CHORDS = dict.fromkeys((C, D_MINOR, E_MINOR, F, G, A_MINOR), 0.0) | dict.fromkeys((D, E, B_FLAT), 0.8)
_MAJOR_CHORDS = _MINOR_CHORDS | dict.fromkeys((A, F_MINOR), 0.8)
_HAPPY = Tonality(C, cadence=(F, G), chords=_MAJOR_CHORDS)
_TENSE = Tonality(A_MINOR, cadence=(D_MINOR, E), chords=_MINOR_CHORDS | {E: 0.8, D_MINOR: 0.3, C: -0.5})
_SAD = Tonality(A_MINOR, cadence=(D_MINOR, E), chords=_MINOR_CHORDS | {E: 0.3, D_MINOR: 0.3, C: -0.5})
_CALM = Tonality(C, cadence=(F, G), chords=_MAJOR_CHORDS | {F: 0.2})

CHARACTERS: dict[Mood, Character] = {
    "happy": Character(_HAPPY, tempo=(122, 150), velocity=(76, 102), busyness=(0.0, 0.95), drums_from=0.15),
    "tense": Character(_TENSE, tempo=(126, 158), velocity=(82, 108), busyness=(0.1, 1.0), drums_from=0.15),
    "sad": Character(_SAD, tempo=(62, 94), velocity=(52, 72), busyness=(0.0, 0.8), drums_from=0.6, is_legato=True),
    "calm": Character(_CALM, tempo=(72, 104), velocity=(42, 68), busyness=(0.0, 0.95), drums_from=0.55, is_legato=True),
}
