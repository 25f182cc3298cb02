"""What each mood asks of the music."""

from dataclasses import dataclass

from cutscore.composer.sheet import MINOR
from cutscore.plan.score import Mood

C, E, F, G = 0, 4, 5, 7
D_MINOR, E_MINOR, A_MINOR = MINOR + 2, MINOR + 4, MINOR + 9


@dataclass(frozen=True)
class Character:
    """Pairs run from the stillest picture to the busiest. Chords are named in C major or A minor."""

    is_minor: bool
    tempo: tuple[float, float]
    chords: dict[int, float]  # the chords allowed, each with what is added to its logit
    cadence: tuple[int, int]  # the two halves of the bar before the last chord
    melody_onsets: float  # a bar
    melody_pitch: int
    harmony_onsets: tuple[float, float]
    harmony_notes: tuple[float, float]  # a bar
    bass_onsets: tuple[float, float]
    drum_onsets: tuple[float, float]
    drums_from: float  # the energy at which drums enter
    velocity: tuple[float, float]
    is_legato: bool
    style: str

    @property
    def tonic_chord(self) -> int:
        return A_MINOR if self.is_minor else C


CHARACTERS: dict[Mood, Character] = {
    "happy": Character(
        is_minor=False,
        tempo=(108, 138),
        chords={C: 0.2, F: 0.4, G: 0.3, A_MINOR: 0.0, D_MINOR: -0.3, E_MINOR: -0.8},
        cadence=(F, G),
        melody_onsets=5.0,
        melody_pitch=75,
        harmony_onsets=(4, 9),
        harmony_notes=(6, 24),
        bass_onsets=(2, 7),
        drum_onsets=(4, 12),
        drums_from=0.2,
        velocity=(62, 92),
        is_legato=False,
        style="band",
    ),
    "tense": Character(
        is_minor=True,
        tempo=(116, 148),
        chords={A_MINOR: 0.5, D_MINOR: 0.6, E: 0.8, F: 0.0, E_MINOR: -0.3, G: -1.0},
        cadence=(D_MINOR, E),
        melody_onsets=4.5,
        melody_pitch=72,
        harmony_onsets=(6, 14),
        harmony_notes=(7, 27),
        bass_onsets=(3, 9),
        drum_onsets=(4, 14),
        drums_from=0.2,
        velocity=(68, 102),
        is_legato=False,
        style="orchestra",
    ),
    "sad": Character(
        is_minor=True,
        tempo=(66, 98),
        chords={A_MINOR: 1.0, D_MINOR: 0.9, E: 0.6, F: 0.0, E_MINOR: 0.0, G: -1.5, C: -1.5},
        cadence=(D_MINOR, E),
        melody_onsets=3.3,
        melody_pitch=72,
        harmony_onsets=(3, 10),
        harmony_notes=(3, 13),
        bass_onsets=(1, 3),
        drum_onsets=(2, 8),
        drums_from=0.6,
        velocity=(36, 64),
        is_legato=True,
        style="piano",
    ),
    "calm": Character(
        is_minor=False,
        tempo=(72, 104),
        chords={C: 0.3, F: 0.6, G: -0.1, A_MINOR: -0.2, D_MINOR: -0.2, E_MINOR: -0.3},
        cadence=(F, G),
        melody_onsets=3.8,
        melody_pitch=75,
        harmony_onsets=(3, 10),
        harmony_notes=(3, 14),
        bass_onsets=(1, 3),
        drum_onsets=(2, 8),
        drums_from=0.55,
        velocity=(38, 64),
        is_legato=True,
        style="piano",
    ),
}


def mood_of(valence: float, arousal: float) -> Mood:
    """The video's own mood: the quadrant of its valence and arousal."""
    if arousal > 0:
        return "happy" if valence >= 0 else "tense"
    return "calm" if valence >= 0 else "sad"
