"""How the user's picks, refusals and examples move a song's rating, and the words for that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutscore.core import CutscoreError, Floats, Progress, log
from cutscore.request import SongOptions
from cutscore.songs.matching.profile import PROFILE_WIDTH, likeness
from cutscore.songs.taste.hearing import renewed_verdicts, songs_named, verdicts_on
from cutscore.songs.taste.verdicts import Verdict, standing

# The most that each can add or take, in points of rating. An occasion's best music leads its worst by about 2.
_EXAMPLE_LIFT, _PICK_LIFT, _REFUSAL_COST = 1.0, 0.8, 0.2
_REFUSED_COST = 2  # For the very song that was refused.
# Likenesses. A quarter of all pairs of songs reach the first, and one in fifty the last.
_UNRELATED, _PLAINLY_ALIKE, _OF_A_KIND = 0.2, 0.5, 0.7
_SAME_SONG = 0.998
_NEAREST = 5  # So many picks or refusals make a kind. Fewer count for less, and more can make several kinds.
_WORTH_SAYING = 0.08  # In points of rating.


class Kind:
    """Some songs, and how near others are to them. Its methods take profiles, shaped (songs, PROFILE_WIDTH)."""

    def __init__(self, songs: Sequence[Verdict]) -> None:
        self.songs = songs
        self._profiles = np.array([song.profile for song in songs], np.float32).reshape(-1, PROFILE_WIDTH)
        self._mutual = likeness(self._profiles, self._profiles)

    def nearness(self, profiles: Floats, nearest: int) -> Floats:
        """From 0 to 1: how like each song is to the mean of so many of these, the nearest to it.

        A mean keeps what its songs share, and so finds more of their genre than any of them alone.
        """
        if not (count := min(nearest, len(self.songs))):
            return np.zeros(len(profiles))
        likenesses = likeness(profiles, self._profiles)
        near = np.argpartition(-likenesses, count - 1, axis=1)[:, :count]
        squared_length = self._mutual[near[:, :, None], near[:, None]].sum(axis=(1, 2))
        to_mean = np.take_along_axis(likenesses, near, axis=1).sum(axis=1) / np.sqrt(np.maximum(squared_length, 1))
        return np.sqrt(count / nearest) * ((to_mean - _UNRELATED) / (_OF_A_KIND - _UNRELATED)).clip(0, 1)

    def holds(self, profiles: Floats) -> Floats:
        """Whether each song is one of these."""
        return (likeness(profiles, self._profiles) > _SAME_SONG).any(axis=1)

    def nearest(self, profile: Floats) -> Verdict:
        return self.songs[likeness(profile[None], self._profiles).argmax()]

    def comparison(self, profile: Floats) -> str:
        """Words that liken a song to the nearest of these."""
        is_plain = likeness(profile[None], self._profiles).max() >= _PLAINLY_ALIKE
        return f"It is {'' if is_plain else 'a little '}like “{self.nearest(profile).name}”"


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

    def nearness(self, profiles: Floats) -> Floats:
        """From 0 to 1: how far each song is of a kind with the examples or, with none, with the picks."""
        return self.examples.nearness(profiles, 1) if self.examples.songs else self.picks.nearness(profiles, _NEAREST)

    def is_refused(self, profile: Floats) -> bool:
        return bool(self.refusals.holds(profile[None])[0])

    def reason(self, profile: Floats) -> str | None:
        """A sentence on what moved the song, if anything did so much as to matter."""
        for kind, sentence in (
            (self.refusals, "You refused it."),
            (self.examples, "It is a song that you asked for."),
            (self.picks, "It is a song that you picked."),
        ):
            if kind.holds(profile[None])[0]:
                return sentence
        (lift,), ((asked,), (picked,)) = self.lifts(profile[None]), self._gains(profile[None])
        if abs(lift) < _WORTH_SAYING:
            return None
        if lift < 0:
            return f"{self.refusals.comparison(profile)}, which you refused."
        if asked >= picked:
            return f"{self.examples.comparison(profile)}, as you asked."
        return f"{self.picks.comparison(profile)}, which you picked."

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
