"""All that the user has chosen, and the plan that came of it, as one value."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from cutscore.core import PlanError, TimeRange
from cutscore.core.digests import digests_of
from cutscore.edit.footage.exclusions import FileRange
from cutscore.edit.revising.hands import Cut, Hand
from cutscore.plan import Plan, Shot
from cutscore.plan.values import Source, Value, optional

FORMAT_VERSION: Final = 5

_A_FRAME_OR_SO = 0.05  # Seconds. Neighbouring shots of one clip may overlap by this much, through rounding.
_ID_CHARACTERS = 12
Role = Literal["footage", "music"]


def id_of(*facts: object) -> str:
    """The name by which the page knows a thing, which gives it no way to a file."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:_ID_CHARACTERS]


class Chosen(Value):
    """A file, a folder or a playlist."""

    source: Source
    files: int
    within: Source | None = optional(None)
    """If the page chose it, the folder that the user allowed. Nothing that it leads to may lie outside."""


class _StoredRange(Value):
    source: Source
    start: float
    end: float


def _read_range(stored: Any) -> FileRange:
    return stored if isinstance(stored, TimeRange) else TimeRange(**dict(_StoredRange.model_validate(stored)))


def _stored_range(marked: FileRange) -> dict[str, Any]:
    return _StoredRange(source=marked.source, start=float(marked.start), end=float(marked.end)).model_dump()


Ban = Annotated[FileRange, PlainValidator(_read_range), PlainSerializer(_stored_range)]


def shares_frames(marked: FileRange, others: Iterable[FileRange]) -> bool:
    return any(marked.overlap(other) > _A_FRAME_OR_SO for other in others)


class Original(Value):
    """A file as it was when it entered the plan."""

    source: Source
    digest: str


class Work(Value):
    """One step of a project's history."""

    version: Literal[5] = FORMAT_VERSION
    footage: tuple[Chosen, ...] = ()
    music: tuple[Chosen, ...] = ()
    removed: tuple[Source, ...] = optional(())
    """Clips that were taken out of a folder of the footage."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """The options of `make` that the user has set, as the page sent them, and `compose`: see `Settings`."""
    song: Source | None = None
    track: int | None = optional(None)
    """Which of the file's songs is in use, if it holds a whole album."""
    is_song_picked: bool = optional(False)
    """The user picked it, so no setting puts another in its place."""
    song_start: float | None = optional(None)
    """Seconds into the song, if that was set by hand."""
    bans: tuple[Ban, ...] = ()
    plan: Plan | None = None
    hands: tuple[Hand, ...] = ()
    """One for each of the plan's shots."""
    originals: tuple[Original, ...] = optional(())
    """The digests of the plan's files."""

    @model_validator(mode="after")
    def _check_hands(self) -> Self:
        if len(self.hands) != len(self.plan.shots if self.plan else ()):
            raise ValueError("needs a hand for each shot")
        return self

    @property
    def has_songs(self) -> bool:
        return bool(self.music or self.settings.get("library"))

    @property
    def is_scored(self) -> bool:
        """Whether its music is a score or, with no cut yet, will be."""
        return (
            self.plan.music.kind == "score" if self.plan else bool(self.settings.get("compose")) or not self.has_songs
        )

    @property
    def liked(self) -> list[str]:
        """The files of the setting `like`, from the project's folder."""
        liked = self.settings.get("like", [])
        return [liked] if isinstance(liked, str) else liked

    @property
    def shots(self) -> list[tuple[Shot, Hand]]:
        return list(zip(self.plan.shots, self.hands, strict=True)) if self.plan else []

    @property
    def held(self) -> list[tuple[Shot, Hand]]:
        return [(shot, hand) for shot, hand in self.shots if hand.held]

    @property
    def digests(self) -> dict[Path, str]:
        """Each of the plan's files with its digest from when it entered the plan or, if that is not known, now."""
        known, sources = {each.source: each.digest for each in self.originals}, self.plan.sources if self.plan else []
        known |= digests_of(source for source in sources if source not in known)
        return {source: known[source] for source in sources if source in known}

    def place_of(self, shot: str) -> int | None:
        """The place of the shot with that id."""
        return next((place for place, hand in enumerate(self.hands) if hand.id == shot), None)

    def uses(self, song: Path, track: int | None) -> bool:
        return song == self.song and self.track in (None, track)

    def with_song(self, song: Path | None, track: int | None = None, *, is_picked: bool = False) -> Self:
        """A start that was set by hand belongs to its song."""
        start = self.song_start if song and self.uses(song, track) else None
        return self.but(song=song, track=track, is_song_picked=is_picked, song_start=start)

    def with_cut(self, cut: Cut | None) -> Self:
        return self.but(plan=cut.plan, hands=cut.hands) if cut else self.but(plan=None, hands=())

    def with_settings(self, **changes: Any) -> Self:
        """The same work with some settings changed. None puts one back to its default."""
        return self.but(
            settings={name: value for name, value in (self.settings | changes).items() if value is not None}
        )

    def as_stored(self) -> Self:
        """The work with its files' digests, checked, and to the last digit as undo or a restart will read it."""
        originals = tuple(Original(source=path, digest=digest) for path, digest in self.digests.items())
        return self.model_validate(self.but(originals=originals).model_dump())

    def replaced_files(self) -> list[Path]:
        """The plan's files that are no longer those that it was cut from."""
        digests = self.digests
        return [path for path, digest in digests_of(digests).items() if digest != digests[path]]

    def check_originals(self) -> None:
        if paths := self.replaced_files():
            raise PlanError(f"{paths[0]}: is not the file that this cut was made with, or has changed since")

    def with_sources(self, move: Callable[[Path], Path]) -> Self:
        """The same work with `move` applied to every path."""

        def moved(sources: Iterable[Chosen]) -> tuple[Chosen, ...]:
            return tuple(
                each.but(source=move(each.source), within=each.within and move(each.within)) for each in sources
            )

        return self.but(
            footage=moved(self.footage),
            music=moved(self.music),
            removed=tuple(map(move, self.removed)),
            song=self.song and move(self.song),
            bans=tuple(TimeRange(ban.start, ban.end, move(ban.source)) for ban in self.bans),
            plan=self.plan and self.plan.with_sources(move),
            originals=tuple(each.but(source=move(each.source)) for each in self.originals),
        )
