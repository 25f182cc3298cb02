"""What a style is made of: its players, their manner of playing, and its mix."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from cutscore.composer.moods import Character
from cutscore.composer.parts import BASS, CRASH, FLOOR_TOM, HIGH_TOM, MIDDLE_TOM, SNARE
from cutscore.plan.score import Layer, Mix

_NONE: Mapping[int, Any] = MappingProxyType({})


class Player(NamedTuple):
    """An instrument and its place in the mix, in the units of a plan's `Part`."""

    program: int
    level: float
    pan: float = 0.0
    reverb: float = 0.0
    width: float = 0.0
    echo: float = 0.0
    pump: float = 0.0
    treble: float = 0.0
    drive: float = 0.0
    bite: float = 0.0
    with_drums: bool = False
    layers: tuple[Layer, ...] = ()
    octave: int = 0  # above the sheet's
    family: int | None = None  # the kind of instrument that the model writes for, if not the program's own


class Kit(NamedTuple):
    """How the drums are played."""

    swaps: Mapping[int, int] = _NONE  # the drum that is struck in place of each on the sheet
    steady: Mapping[int, tuple[int, ...]] = _NONE  # drums that keep to these steps, whatever the sheet says
    ghosts: tuple[int, ...] = ()  # steps on which a hi-hat is just touched
    fill: tuple[int, ...] = (SNARE, HIGH_TOM, MIDDLE_TOM, FLOOR_TOM)
    cymbal: int = CRASH


class Figure(NamedTuple):
    """A pattern in which the harmony plays the sheet's chords, in place of its own notes."""

    rhythms: tuple[tuple[int, ...], ...]  # the steps of a bar, from the stillest picture to the busiest
    lowest: int  # the pitch from which a chord is built up
    degrees: tuple[int, ...]  # the chord's notes, as steps of the scale above its root: 0, 2 and 4 are the triad
    order: tuple[int, ...] = ()  # if it is broken, which note each onset takes


class Ensemble(NamedTuple):
    players: dict[int, Player]  # by role
    second_lead: Player | None = None  # takes the melody in every other theme
    doubles: Mapping[int, Player] = _NONE  # by role: who joins in for the livelier passages
    percussion: Player | None = None  # plays only into the peak, where there are no drums
    kit: Kit = Kit()
    figure: Figure | None = None

    @property
    def is_solo(self) -> bool:
        """Whether a piano plays alone, so that the harmony is its own bass."""
        return BASS not in self.players


class Feel(NamedTuple):
    looseness: float  # seconds: the standard deviation of a note from its place
    swing: float = 0.0  # the share of a sixteenth by which every other one is late
    roll: float = 0.0  # seconds from each note of a keyboard's or harp's chord to the next


class Setting(NamedTuple):
    """One style in one mood."""

    character: Character
    ensemble: Ensemble
    feel: Feel
    mix: Mix
