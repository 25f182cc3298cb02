"""What each mood asks of the music."""

from typing import NamedTuple

from cutscore.composer.chords import A_MINOR, D_MINOR, C, E, F, G
from cutscore.plan import Mood


class Tonality(NamedTuple):
    tonic: int  # the chord on which a score ends: C or A_MINOR
    cadence: tuple[int, int]  # the chords of the two halves of the bar before that


class Character(NamedTuple):
    tonality: Tonality
    tempo: tuple[float, float]  # beats a minute, from the stillest picture to the busiest
    velocity: tuple[float, float]  # MIDI's, likewise
    busyness: tuple[float, float]  # the quantiles of notes a bar, over the outlines, between which one is chosen
    drums_from: float  # the energy at which drums enter
    is_legato: bool = False


_MAJOR = Tonality(C, cadence=(F, G))
_MINOR = Tonality(A_MINOR, cadence=(D_MINOR, E))

CHARACTERS: dict[Mood, Character] = {
    "happy": Character(_MAJOR, tempo=(122, 142), velocity=(76, 102), busyness=(0.35, 1.0), drums_from=0.08),
    "tense": Character(_MINOR, tempo=(126, 146), velocity=(82, 108), busyness=(0.35, 1.0), drums_from=0.08),
    "sad": Character(_MINOR, tempo=(62, 94), velocity=(52, 72), busyness=(0.0, 0.6), drums_from=0.6, is_legato=True),
    "calm": Character(
        _MAJOR, tempo=(72, 104), velocity=(42, 68), busyness=(0.0, 0.95), drums_from=0.55, is_legato=True
    ),
}
