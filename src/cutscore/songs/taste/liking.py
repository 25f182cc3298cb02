"""How the user's picks, refusals and examples move a song's rating, and the words for that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutscore.core import CutscoreError, Floats, Progress, log
from cutscore.request import SongOptions
from cutscore.songs.matching.profile import PROFILE_WIDTH, likeness
from cutscore.songs.taste.hearing import renewed_verdicts, songs_named, verdicts_on
from cutscore.songs.taste.verdicts import Verdict, standing

# The most that each can add or take, in points of rating. The right mood against a wrong one is worth about 2.
_EXAMPLE_LIFT, _PICK_LIFT, _REFUSAL_COST = 1.0, 0.6, 0.15
_REFUSED_COST = 2  # For the very song that was refused.
_UNRELATED, _OF_A_KIND = 0.0, 0.6  # Likenesses, between which a song counts more and more.
_SAME_SONG = 0.998
_NEAREST = 3  # So many songs speak for another. With fewer, taste is weaker.
_WORTH_SAYING = 0.1  # In points of rating.


class Kind:
    """Some songs, and how near others are to them. Its methods take profiles, shaped (songs, PROFILE_WIDTH)."""

    def __init__(self, songs: Sequence[Verdict]) -> None:
        self.songs = songs
        self._profiles = np.array([song.profile for song in songs], np.float32).reshape(-1, PROFILE_WIDTH)

    def nearness(self, profiles: Floats, nearest: int) -> Floats:
        """From 0 to 1: how far each song is of a kind with so many of the nearest."""
        likenesses = np.sort(likeness(profiles, self._profiles), axis=1)[:, -nearest:]
        return ((likenesses - _UNRELATED) / (_OF_A_KIND - _UNRELATED)).clip(0, 1).sum(axis=1) / nearest

    def holds(self, profiles: Floats) -> Floats:
        """Whether each song is one of these."""
        return (likeness(profiles, self._profiles) > _SAME_SONG).any(axis=1)

    def nearest(self, profile: Floats) -> Verdict:
        return self.songs[likeness(profile[None], self._profiles).argmax()]


@dataclass(frozen=True)
class Liking:
    examples: Kind
    """The songs of `--like`."""
    picks: Kind
    refusals: Kind

    @classmethod
    def of(cls, examples: Sequence[Verdict], verdicts: Sequence[Verdict]) -> Liking:
        picks, refusals = ([each for each in verdicts if each.opinion == opinion] for opinion in ("picked", "refused"))
        return cls(Kind(examples), Kind(picks), Kind(refusals))

    def lifts(self, profiles: Floats) -> Floats:
        """What each row of profiles adds to its song's rating."""
        return np.maximum(*self._gains(profiles)) - self._losses(profiles)

    def is_refused(self, profile: Floats) -> bool:
        return bool(self.refusals.holds(profile[None])[0])

    def reason(self, profile: Floats) -> str | None:
        """A sentence on what moved the song, if anything did so much as to matter."""
        if self.is_refused(profile):
            return "You refused it."
        (asked,), (picked,) = self._gains(row := profile[None])
        if (lift := self.lifts(row)[0]) <= -_WORTH_SAYING:
            return f"It is like “{self.refusals.nearest(profile).name}”, which you refused."
        if lift < _WORTH_SAYING:
            return None
        kind, verb = (self.examples, "asked for") if asked >= picked else (self.picks, "picked")
        if kind.holds(row)[0]:
            return f"It is a song that you {verb}."
        name = kind.nearest(profile).name
        return f"It is like “{name}”, as you asked." if asked >= picked else f"It is like “{name}”, which you picked."

    def _gains(self, profiles: Floats) -> tuple[Floats, Floats]:
        """From the examples and from the picks. Only the greater counts, so that taste never outbids `--like`."""
        return _EXAMPLE_LIFT * self.examples.nearness(profiles, 1), _PICK_LIFT * self.picks.nearness(profiles, _NEAREST)

    def _losses(self, profiles: Floats) -> Floats:
        near = _REFUSAL_COST * self.refusals.nearness(profiles, _NEAREST)
        return np.where(self.refusals.holds(profiles), _REFUSED_COST, near)


def liking_for(options: SongOptions, progress: Progress) -> Liking | None:
    """The liking of `--like` and of the user's taste, or None if there is neither."""
    examples = verdicts_on(songs_named(options.like), "picked", progress) if options.like else []
    verdicts = _taste(progress) if options.taste else []
    return Liking.of(examples, verdicts) if examples or verdicts else None


def _taste(progress: Progress) -> list[Verdict]:
    """The verdicts that can count. No fault in them stops a job."""
    try:
        verdicts = standing(renewed_verdicts(progress))
    except CutscoreError as error:
        log.warning("Your taste is left out of the ranking: %s", error)
        return []
    if waiting := [each.path for each in verdicts if not each.is_current]:
        log.warning("%s songs of your taste wait to be found and heard again, such as %s", len(waiting), waiting[0])
    return [each for each in verdicts if each.is_current]
