"""The user's picks and refusals, and the small file that keeps them."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Final, Literal

from filelock import FileLock

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.core import CutscoreError, limits, log
from cutscore.core.outputs import make_folder, written_whole
from cutscore.core.paths import taste_file
from cutscore.plan.values import Source, Value, optional
from cutscore.songs.matching.profile import PROFILE_WIDTH

FORMAT_VERSION: Final = 1

Opinion = Literal["picked", "refused"]


class Verdict(Value):
    """What the user thought of one song. It holds all that a ranking needs, so the song's file may be anywhere."""

    opinion: Opinion
    path: Source
    track: int | None = optional(None)
    digest: str
    title: str | None
    artist: str | None
    profile: tuple[float, ...]
    analyser: int
    """The version of the song analyser that the profile came from."""
    project: str | None = optional(None)
    """Stands for the work in the studio for which the song was picked."""

    @property
    def name(self) -> str:
        return self.title or os.fsencode(self.path.stem).decode(errors="replace")

    @property
    def is_current(self) -> bool:
        """Whether its profile can be compared with today's."""
        return (self.analyser, len(self.profile)) == (SONG_ANALYSER.version, PROFILE_WIDTH)

    @property
    def identities(self) -> set[object]:
        """Verdicts that share one of these are on the same song: moving it keeps the first, and tagging the second."""
        return {(self.digest, self.track), (self.path, self.track, self.title)}


class _Stored(Value):
    version: Literal[1] = FORMAT_VERSION
    verdicts: list[Verdict]


class _DamagedError(CutscoreError):
    pass


def read_verdicts() -> list[Verdict]:
    """All that the file holds, oldest first."""
    file = taste_file()
    try:
        with file.open("rb") as opened:
            stored = json.loads(opened.read(limits.MOST_TASTE_BYTES))
        if stored["version"] > FORMAT_VERSION:
            raise CutscoreError(f"{file}: was written by a newer cutscore; upgrade, or set CUTSCORE_TASTE")
        return _Stored.model_validate(stored).verdicts
    except FileNotFoundError:
        return []
    except OSError as error:
        raise CutscoreError(f"{file}: cannot be read: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        advice = "mend it, or set it aside with `cutscore taste clear`"
        raise _DamagedError(f"{file}: is damaged, or is not a file of taste; {advice}") from error


def standing(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The last verdict on each song, oldest first."""
    last = {key: place for place, verdict in enumerate(verdicts) for key in verdict.identities}
    return [verdict for place, verdict in enumerate(verdicts) if all(last[key] == place for key in verdict.identities)]


def without(verdicts: Sequence[Verdict], songs: Sequence[Verdict]) -> list[Verdict]:
    """The verdicts that are on none of those songs."""
    keys = {key for song in songs for key in song.identities}
    return [verdict for verdict in verdicts if keys.isdisjoint(verdict.identities)]


def record(new: Sequence[Verdict]) -> None:
    """Keep some verdicts, in place of any earlier ones on their songs."""
    with changed_verdicts() as verdicts:
        verdicts[:] = [*without(verdicts, new), *new]


@contextmanager
def changed_verdicts() -> Iterator[list[Verdict]]:
    """The verdicts, as a list to change. Other writers wait until the block has ended and the file is replaced."""
    with _locked() as file:
        before = read_verdicts()
        yield (verdicts := list(before))
        if len(verdicts) > max(len(before), limits.MOST_TASTE_SONGS):
            advice = "forget some with `cutscore taste clear`"
            raise CutscoreError(f"{file}: would be past the limit of {limits.MOST_TASTE_SONGS:,} songs; {advice}")
        if verdicts != before:
            with written_whole(file) as draft:
                draft.write_text(json.dumps(_Stored(verdicts=verdicts).model_dump()), "ascii")


def clear_verdicts() -> list[Verdict]:
    """Delete the file, and return what it held. A damaged one is kept under another name."""
    with _locked() as file:
        try:
            verdicts = read_verdicts()
        except _DamagedError:
            names = (file.with_name(f"{file.name}.damaged{number or ''}") for number in count())
            kept = file.rename(next(name for name in names if not name.exists()))
            log.warning("%s could not be read, and is kept as %s", file, kept)
            return []
        file.unlink(missing_ok=True)
        return verdicts


@contextmanager
def _locked() -> Iterator[Path]:
    file = taste_file().resolve()  # A link to it stays a link.
    make_folder(file.parent)
    try:
        with FileLock(file.with_name(f"{file.name}.lock")):
            yield file
    except OSError as error:
        raise CutscoreError(f"{file}: cannot be written: {error.strerror}") from error
