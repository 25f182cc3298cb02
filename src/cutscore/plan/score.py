"""A score: the composed music of a plan, as a value that a person can read and edit.

Musical time is counted in beats from the start. Only the tempo map ties it to seconds.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from cutscore.core import Floats, limits
from cutscore.plan.values import Exact, Share, Source, Switch, Value, optional

MOST_PARTS = 15  # MIDI has sixteen channels, and one is kept for drums
_MOST_ITEMS = 1_000_000
_MOST_LAYERS, _MOST_STAND_INS = 4, 64

Mood = Literal["happy", "tense", "sad", "calm"]
Signature = Literal["4/4", "3/4", "6/8"]
Role = Literal["melody", "bass", "harmony", "pad", "drums"]
Tonic = Literal["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"]

BEATS_PER_BAR: dict[Signature, int] = {"4/4": 4, "3/4": 3, "6/8": 2}
SIXTEENTHS_PER_BEAT: dict[Signature, int] = {"4/4": 4, "3/4": 4, "6/8": 6}

_Beat = Annotated[float, Field(ge=0, le=1_000_000, allow_inf_nan=False)]
_Beats = Annotated[float, Field(gt=0, le=1_000, allow_inf_nan=False)]
_Midi = Annotated[int, Field(ge=0, le=127)]
_Shelf = Annotated[float, Field(ge=-24, le=24)]
_Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\p{Cc}]*$")]


class Note(NamedTuple):
    """A note that starts at `beat` and lasts `beats`, with MIDI's pitch and velocity. It is saved as four numbers."""

    beat: _Beat
    beats: _Beats
    pitch: _Midi
    velocity: Annotated[int, Field(ge=1, le=127)]


class Pedal(NamedTuple):
    """The sustain pedal goes down at `beat` and stays down for `beats`. It is saved as two numbers."""

    beat: _Beat
    beats: _Beats


class Swell(NamedTuple):
    """MIDI's expression at `beat`, from which it glides to the next. It is saved as two numbers."""

    beat: _Beat
    expression: _Midi


class StandIn(NamedTuple):
    """For each note of pitch `written`, a layer plays `played`, with `stress` added to its velocity."""

    written: _Midi
    played: _Midi
    stress: Annotated[int, Field(ge=-127, le=127)]


class Key(Value):
    """The key signature. It describes the notes: changing it does not transpose them."""

    tonic: Tonic
    mode: Literal["major", "minor"]


class Tempo(Value):
    """Beats a minute, from `beat` until the next change."""

    beat: _Beat
    bpm: Annotated[float, Field(ge=10, le=500)]


class Section(Value):
    """A stretch of the form, from `beat` until the next. Sections of one name share a theme."""

    beat: _Beat
    name: _Name


def _check_order(name: str, marks: Iterable[Tempo | Section | Pedal | Swell]) -> None:
    if any(first >= second for first, second in pairwise(mark.beat for mark in marks)):
        raise ValueError(f"{name} must be in order of beat, with no two on one beat")


class Channel(Value):
    """An instrument and its place in the mix. `program` is General MIDI's, counted from 0; for drums it is the kit.

    `pan` runs from -1 (left) to 1. `level` is in decibels: channels of equal level are mixed equally loud, whatever the
    instrument and the SoundFont.
    """

    program: _Midi
    pan: Annotated[float, Field(ge=-1, le=1)] = 0.0
    level: Annotated[float, Field(ge=-96, le=24)] = 0.0
    low_cut: Annotated[float, Field(ge=0, le=2_000)] = optional(0.0)
    """Hertz, below which the part is thinned out."""
    width: Share = optional(0.0)
    reverb: Share = optional(0.0)
    """How much of the part goes to the room of the score's `mix`."""
    echo: Share = optional(0.0)
    pump: Annotated[float, Field(ge=0, le=24)] = optional(0.0)
    """Decibels by which the part dips at each stroke of the kick drum."""
    treble: _Shelf = optional(0.0)
    drive: Annotated[float, Field(ge=0, le=40)] = optional(0.0)
    """Decibels by which it is pushed into saturation: a few make it dense, and 20 make a guitar roar."""
    bite: Share = optional(0.0)
    """How much of a slow attack and release is left out. Only the sampled bank can do this."""
    with_drums: Switch = optional(False)
    """Whether a held note is struck again at each stroke of the drums, with no pedal. MIDI has it held."""


class Layer(Channel):
    """A further instrument that doubles a part. It is made at mixing, so it is in the sound but not in MIDI."""

    octave: Annotated[int, Field(ge=-3, le=3)] = optional(0)
    stand_ins: Annotated[tuple[StandIn, ...], Field(max_length=_MOST_STAND_INS)] = optional(())
    """If there are any, it plays only these."""


class _Cast(Value):
    role: Role  # A base class of its own puts it first in the JSON.


class Part(Channel, _Cast):
    """One instrument and its notes."""

    layers: Annotated[tuple[Layer, ...], Field(max_length=_MOST_LAYERS)] = optional(())
    notes: Annotated[tuple[Note, ...], Field(max_length=_MOST_ITEMS)]
    pedal: Annotated[tuple[Pedal, ...], Field(max_length=_MOST_ITEMS)] = optional(())
    swells: Annotated[tuple[Swell, ...], Field(max_length=_MOST_ITEMS)] = optional(())

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_order("the pedal's presses", self.pedal)
        _check_order("swells", self.swells)
        return self


class Mix(Value):
    """The room that a score is played in, and the tone of the whole."""

    room: Annotated[float, Field(ge=0.1, le=10)]
    """Seconds in which the reverb dies away by 60 dB."""
    bass: _Shelf = optional(0.0)
    treble: _Shelf = optional(0.0)
    """Decibels added at either end of the spectrum."""
    middle: _Shelf = optional(0.0)
    """Decibels added around 500 Hz, where most instruments' notes pile up."""
    tape: Share = optional(0.0)
    """How much the sound dulls and wavers, as on a worn tape."""


class Score(Value):
    """Music that lasts exactly `duration` seconds. Notes that lie past the end are not played."""

    kind: Literal["score"] = "score"
    duration: Exact
    mood: Mood
    style: _Name
    key: Key
    metre: Signature = optional("4/4")
    """In 6/8 a beat is a dotted quarter note, so a bar has two."""
    soundfont: Source | None = optional(None)
    mix: Mix | None = optional(None)
    """Without one, the parts are played plainly, on the small bank unless there is a `soundfont`."""
    tempo: Annotated[tuple[Tempo, ...], Field(min_length=1, max_length=_MOST_ITEMS)]
    sections: Annotated[tuple[Section, ...], Field(max_length=_MOST_ITEMS)] = ()
    parts: Annotated[tuple[Part, ...], Field(min_length=1, max_length=MOST_PARTS)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 0 < self.duration <= limits.MOST_OUTPUT_HOURS * 3600:
            raise ValueError(f"the duration must be more than 0 and at most {limits.MOST_OUTPUT_HOURS} hours")
        if self.tempo[0].beat != 0:
            raise ValueError("the first tempo must be at beat 0")
        _check_order("tempo changes", self.tempo)
        _check_order("sections", self.sections)
        return self

    @property
    def name(self) -> str:
        metre = "" if self.metre == "4/4" else f" {self.metre},"
        key = f"{self.key.tonic} {self.key.mode}"
        return f"a {self.mood} {self.style} score in {key},{metre} {self.mean_tempo():.0f} BPM"

    def seconds_at(self, beats: ArrayLike) -> Floats:
        """The time of each of `beats`."""
        starts, times, beat_seconds = self._tempo_map()
        change = np.maximum(np.searchsorted(starts, np.asarray(beats), side="right") - 1, 0)
        return times[change] + (np.asarray(beats) - starts[change]) * beat_seconds[change]

    def beats_at(self, seconds: ArrayLike) -> Floats:
        """The beat, with its fraction, at each of `seconds`."""
        starts, times, beat_seconds = self._tempo_map()
        change = np.maximum(np.searchsorted(times, np.asarray(seconds), side="right") - 1, 0)
        return starts[change] + (np.asarray(seconds) - times[change]) / beat_seconds[change]

    def beat_times(self) -> Floats:
        """The time of every beat before the end."""
        return self.seconds_at(np.arange(np.ceil(self.beats_at(float(self.duration)) - 0.01).clip(1).item()))

    def bar_times(self) -> Floats:
        """The time of every downbeat before the end."""
        return self.beat_times()[:: BEATS_PER_BAR[self.metre]]

    def mean_tempo(self) -> float:
        """Beats a minute over the whole score."""
        return 60 * float(self.beats_at(float(self.duration))) / float(self.duration)

    def _tempo_map(self) -> tuple[Floats, Floats, Floats]:
        """The beat, the time and the seconds a beat of each change of tempo, each shaped (changes,)."""
        starts, beat_seconds = np.array([(tempo.beat, 60 / tempo.bpm) for tempo in self.tempo]).T
        return starts, np.cumulative_sum(np.diff(starts) * beat_seconds[:-1], include_initial=True), beat_seconds
