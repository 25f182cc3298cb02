"""Changes to the whole cut: its settings, its song, and what it holds or bans."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import Field

from cutscore.core import CutscoreError, UsageError, limits
from cutscore.edit.revising.hands import Hand
from cutscore.jobs.make import check_resources
from cutscore.request import EncodeOptions, ScoreOptions, SongOptions
from cutscore.studio.editing.change import Change, Id
from cutscore.studio.editing.cutting import Cutter
from cutscore.studio.editing.settings import Settings
from cutscore.studio.keeping.project import portable
from cutscore.studio.keeping.work import Work, id_of

EXPORTING = {*EncodeOptions.model_fields, "output", "overwrite", "variants", "storyboard"}
"""The settings that leave the cut alone."""
SCORING = ScoreOptions.model_fields.keys() - {"seed"}
CHOOSING_SONGS = {*SongOptions.model_fields, "compose"} - {"mood", "length"}
_TITLING, _DRESSING = {"title", "font", "look"}, {"aspect", "dissolve", "keep_sound"}


class Recut(Change):
    """Makes the first cut, or another with the next seed."""

    do: Literal["cut"]

    def applied(self, work: Work, cutter: Cutter) -> Work:
        return cutter.cut(work.with_settings(seed=(cutter.settings(work).seed or 0) + 1) if work.plan else work)


class Set(Change):
    do: Literal["set"]
    settings: dict[str, Any]
    """Any of the `Settings`. Only those that are given change, and null puts one back to its default."""

    def check(self, work: Work, cutter: Cutter) -> None:
        given = {name: value for name, value in self.settings.items() if value is not None}
        title = {"title": "A font may be set before its title."}
        Settings.read(title | given, replace(cutter.resolver(work), is_from_page=True))

    def applied(self, work: Work, cutter: Cutter) -> Work:
        changed, old = work.with_settings(**self.settings), cutter.settings(work)
        if self.settings.get("like"):
            changed = changed.with_settings(like=_songs_called(changed.liked, work, cutter))
        check_resources(settings := cutter.settings(changed))
        names = {name for name, value in settings if value != getattr(old, name)}
        if not (names or None in self.settings.values() or {"font", "like"} & self.settings.keys()):
            return work
        # Switches, names and the length are kept as they were read, for the page and the work to rely on.
        read = {name: value for name, value in settings if isinstance(value, bool | str) or name == "length"}
        changed = changed.with_settings(**{name: read[name] for name in read.keys() & changed.settings.keys()})
        if work.plan is None or not (names := names - EXPORTING - (set() if work.is_scored else SCORING)):
            return changed
        if names & CHOOSING_SONGS:
            changed = cutter.with_music(changed)
            is_same = cutter.has_its_music(changed) and changed.track == work.track
            names = names - CHOOSING_SONGS if is_same else names
        if names - _TITLING - _DRESSING:
            return cutter.cut(changed, must_fill="length" in names)
        if names & _DRESSING:
            changed = cutter.revised(changed, cutter.whole_reviser(changed).redressed())
        return cutter.revised(changed, cutter.whole_reviser(changed).retitled()) if names & _TITLING else changed


class UseSong(Change):
    do: Literal["song"]
    song: Id

    def applied(self, work: Work, cutter: Cutter) -> Work:
        offer = cutter.offer(work, self.song)
        changed = work.with_song(offer.source, offer.track, is_picked=True).with_settings(compose=None)
        is_in_use = work.plan and not work.is_scored and work.uses(offer.source, offer.track)
        return changed if is_in_use else cutter.cut(changed)


class Start(Change):
    """Sets where the song starts, or leaves that to the editor."""

    do: Literal["start"]
    seconds: Annotated[float, Field(ge=0)] | None

    def applied(self, work: Work, cutter: Cutter) -> Work:
        offer = next((each for each in cutter.offers(work) if work.uses(each.source, each.track)), None)
        if offer is None or work.is_scored:
            raise CutscoreError("Pick a song first.")
        if self.seconds is not None and not offer.lasts(limits.SHORTEST_SECONDS, self.seconds):
            raise CutscoreError("The song is over by then.")
        return (
            work
            if self.seconds == work.song_start
            else cutter.cut(work.but(song_start=self.seconds, is_song_picked=True))
        )


class Unban(Change):
    do: Literal["unban"]
    ban: Id | None = None

    def applied(self, work: Work, cutter: Cutter) -> Work:
        return work.but(bans=tuple(ban for ban in work.bans if self.ban not in (None, id_of(ban))))


class Release(Change):
    do: Literal["release"]

    def applied(self, work: Work, cutter: Cutter) -> Work:
        return work.but(hands=tuple(Hand(id=hand.id) for hand in work.hands))


def _songs_called(names: list[str], work: Work, cutter: Cutter) -> list[str]:
    """The page knows a song's file by its name alone, and the work keeps the way to it."""
    own = [portable(file.path, cutter.folder).as_posix() for file in cutter.sources.files(work, "music")]
    paths = []
    for name in dict.fromkeys(names):
        liked, offered = ([path for path in each if PurePosixPath(path).name == name] for each in (work.liked, own))
        if not liked and len(offered) != 1:
            raise UsageError("--like must be the file name of exactly one of the songs")
        paths += liked or offered
    return paths
