"""The plan's data model. Times are seconds: `source_start` counts within a file, `start` within the result."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, model_validator

from cutscore.limits import MOST_OUTPUT_HOURS, MOST_OUTPUT_RATE, MOST_OUTPUT_SIDE
from cutscore.plan.times import Exact

FORMAT_VERSION = 1


def _read_path(value: object) -> Path:
    if isinstance(value, Path) or (isinstance(value, str) and value and "\0" not in value):
        return Path(value)
    raise ValueError("must be a file's path")


def _positive(value: Fraction) -> Fraction:
    if value <= 0:
        raise ValueError("must be more than 0")
    return value


def _playable_rate(value: Fraction) -> Fraction:
    if not 1 <= value <= MOST_OUTPUT_RATE or value.denominator > 100_000:
        raise ValueError(f'must be from 1 to {MOST_OUTPUT_RATE} frames a second, such as 25 or "30000/1001"')
    return value


Source = Annotated[Path, PlainValidator(_read_path), PlainSerializer(Path.as_posix, return_type=Any)]
Duration = Annotated[Exact, AfterValidator(_positive)]
Side = Annotated[int, Field(ge=2, le=MOST_OUTPUT_SIDE, multiple_of=2)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Picture(Part):
    width: Side
    height: Side
    rate: Annotated[Exact, AfterValidator(_playable_rate)]


class Stretch(Part):
    """A stretch of a file, placed in the result."""

    source_start: Exact
    start: Exact
    duration: Duration

    @property
    def end(self) -> Fraction:
        return self.start + self.duration


class FromFile(Part):
    source: Source


class Shot(Stretch, FromFile):
    pass


class Excerpt(Stretch):
    """Excerpts that overlap are mixed, so two with matching fades make a splice."""

    fade_in: Exact = Fraction(0)
    fade_out: Exact = Fraction(0)


class Song(Part):
    kind: Literal["song"] = "song"
    source: Source
    title: str | None = None
    artist: str | None = None
    reason: str | None = None
    excerpts: tuple[Excerpt, ...] = Field(min_length=1, max_length=100)


class Plan(Part):
    version: Literal[1]
    picture: Picture
    music: Song
    shots: tuple[Shot, ...] = Field(min_length=1)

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
        if end > MOST_OUTPUT_HOURS * 3600:
            raise ValueError(f"the shots are past the limit of {MOST_OUTPUT_HOURS} hours")
        if self.cut_frames[-1] == 0:
            raise ValueError("the shots last less than one frame")
        return self

    @property
    def cut_frames(self) -> list[int]:
        """The frame on which each shot starts, then the number of frames. Rounding never adds up."""
        times = [Fraction(0), *(shot.start for shot in self.shots[1:]), self.shots[-1].end]
        frames = [int(time * self.picture.rate + Fraction(1, 2)) for time in times]
        return sorted(frames)

    @property
    def duration(self) -> Fraction:
        return self.cut_frames[-1] / self.picture.rate

    @property
    def sources(self) -> list[Path]:
        """Every file that rendering reads, once each."""
        return list(dict.fromkeys([*(shot.source for shot in self.shots), self.music.source]))

    def with_sources(self, move: Callable[[Path], Path]) -> Self:
        """The same plan with `move` applied to every path."""
        shots = tuple(shot.model_copy(update={"source": move(shot.source)}) for shot in self.shots)
        music = self.music.model_copy(update={"source": move(self.music.source)})
        return self.model_copy(update={"shots": shots, "music": music})
