"""The plan's data model. Times are seconds."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Final, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from cutscore.core import TimeRange, limits, nearest_frame
from cutscore.core.migrations import plan_version
from cutscore.plan.score import Score
from cutscore.plan.shot import OwnSound, Placement, Shot
from cutscore.plan.values import Duration, Exact, Share, Source, Switch, Value, optional

FORMAT_VERSION: Final = 6


def _playable_rate(value: Fraction) -> Fraction:
    if not 1 <= value <= limits.MOST_OUTPUT_RATE or value.denominator > 100_000:
        raise ValueError(f'must be from 1 to {limits.MOST_OUTPUT_RATE} frames a second, such as 25 or "30000/1001"')
    return value


def _song_by_default(music: object) -> object:
    return {"kind": "song"} | music if isinstance(music, dict) else music


Look = Literal["clean", "bold", "elegant", "label"]
"""A named design for the title and the captions."""
Text = Annotated[str, Field(min_length=1, max_length=limits.MOST_TITLE_CHARACTERS)]
Side = Annotated[int, Field(ge=2, le=limits.MOST_OUTPUT_SIDE, multiple_of=2)]


class Picture(Value):
    width: Side
    height: Side
    rate: Annotated[Exact, AfterValidator(_playable_rate)]
    untouched: Switch = optional(False)
    """The one shot is a whole video, whose picture is copied as it is, whatever its format."""


class Title(Value):
    text: Text
    start: Exact = Fraction(0)
    duration: Duration = Fraction(4)
    font: Source | None = optional(None)
    y: Share | None = optional(None)
    """Its centre, from 0 to 1 down the frame, or None for its look's own place."""


class Caption(Value):
    """Words drawn on the picture while they are spoken."""

    text: Text
    start: Exact
    duration: Duration
    y: Share | None = optional(None)
    """Its centre, from 0 to 1 down the frame, or None for the usual place."""

    @property
    def end(self) -> Fraction:
        return self.start + self.duration


def _one_at_a_time(captions: tuple[Caption, ...]) -> tuple[Caption, ...]:
    for number, (first, second) in enumerate(pairwise(captions), 2):
        if second.start < first.end:
            fault = f"starts at {float(second.start):g}, but caption {number - 1} runs to {float(first.end):g}"
            raise ValueError(f"must be in order and not overlap: caption {number} {fault}")
    return captions


Captions = Annotated[tuple[Caption, ...], Field(max_length=limits.MOST_CAPTIONS), AfterValidator(_one_at_a_time)]


class Excerpt(Placement):
    """A part of the song. Excerpts that overlap are mixed, so two with matching fades make a splice."""

    fade_in: Exact = Fraction(0)
    fade_out: Exact = Fraction(0)


class Song(Value):
    kind: Literal["song"] = "song"
    source: Source
    title: str | None = None
    artist: str | None = None
    reason: str | None = None
    excerpts: tuple[Excerpt, ...] = Field(min_length=1, max_length=100)

    @property
    def name(self) -> str:
        return " by ".join(filter(None, [self.title or self.source.name, self.artist]))


class VisibleShot(NamedTuple):
    """A shot on `frames` frames of the result from `first`. The shot before fades out under `dissolve` of them."""

    shot: Shot
    first: int
    frames: int
    dissolve: int


class Plan(Value):
    version: Annotated[Literal[6], BeforeValidator(plan_version)] = FORMAT_VERSION
    picture: Picture
    title: Title | None = optional(None)
    look: Look = optional("clean")
    fade_out: Exact = optional(Fraction(0))
    """Seconds over which the picture fades to black at the end."""
    music: Annotated[Song | Score, Field(discriminator="kind"), BeforeValidator(_song_by_default)]
    shots: tuple[Shot, ...] = Field(min_length=1)
    captions: Captions = optional(())

    @model_validator(mode="after")
    def _check_shots_follow_each_other(self) -> Self:
        end = Fraction(0)
        for number, shot in enumerate(self.shots, 1):
            if abs(shot.start - end) * self.picture.rate > Fraction(1, 2):
                raise ValueError(
                    f"shot {number}, start: is {float(shot.start):g}, but the shots before it end at {float(end):g}; "
                    "correct it, or leave `start` out to follow on"
                )
            end = shot.end
        if end > limits.MOST_OUTPUT_HOURS * 3600:
            raise ValueError(f"the shots are past the limit of {limits.MOST_OUTPUT_HOURS} hours")
        if self.cut_frames[-1] == 0:
            raise ValueError("the shots last less than one frame")
        first = self.shots[0]
        is_drawn_on = first.is_retouched or self.title or self.captions or self.fade_out
        if self.picture.untouched and (len(self.shots) > 1 or first.source_start or is_drawn_on):
            raise ValueError("picture, untouched: needs one whole video as its only shot, with no title or effect")
        return self

    @property
    def cut_frames(self) -> list[int]:
        """The frame on which each shot starts, then the number of frames. Each is rounded alone, so none drifts."""
        times = [Fraction(0), *(shot.start for shot in self.shots[1:]), self.shots[-1].end]
        return sorted(nearest_frame(time, self.picture.rate) for time in times)

    @property
    def visible_shots(self) -> list[VisibleShot]:
        """Each shot that lasts a frame or more, in whole frames."""
        spans = zip(self.shots, pairwise(self.cut_frames), strict=True)
        seen = [(shot, first, stop - first) for shot, (first, stop) in spans if stop > first]
        return [
            VisibleShot(shot, first, count, min(shot.dissolve_frames(self.picture.rate), count) if first else 0)
            for shot, first, count in seen
        ]

    @property
    def own_sounds(self) -> list[OwnSound]:
        """What is heard of the clips, in order of start. Where one sound runs on through several shots, it is one."""
        rate, whole, heard = self.picture.rate, TimeRange(0, self.duration), []
        for shot, first, frames, _ in self.visible_shots:
            shown = whole if self.picture.untouched else TimeRange.lasting(first / rate, frames / rate)
            if sound := shot.own_sound(shown, whole):
                heard.append(sound)
        joined: list[OwnSound] = []
        for sound in sorted(heard, key=lambda sound: sound.start):
            if joined and joined[-1].runs_into(sound, tolerance=1 / rate / 2):
                joined[-1] = joined[-1].but(duration=max(joined[-1].end, sound.end) - joined[-1].start)
            else:
                joined.append(sound)
        return joined

    @property
    def duration(self) -> Fraction:
        return self.shots[0].duration if self.picture.untouched else self.cut_frames[-1] / self.picture.rate

    @property
    def sources(self) -> list[Path]:
        """Every file that rendering reads, once each."""
        found: dict[Path, Path] = {}
        self.with_sources(lambda source: found.setdefault(source, source))
        return list(found)

    def with_sources(self, move: Callable[[Path], Path]) -> Self:
        """The same plan with `move` applied to every path."""

        def moved[Holder: Value](holder: Holder) -> Holder:
            return holder.but(**{name: move(value) for name, value in holder if isinstance(value, Path)})

        title = self.title and moved(self.title)
        return self.but(shots=tuple(map(moved, self.shots)), music=moved(self.music), title=title)
