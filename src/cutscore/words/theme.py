"""What a video is about, and how much that lifts a song whose words are about the same."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutscore.analysis.series import unit_rows
from cutscore.analysis.story import Story
from cutscore.arrays import Floats
from cutscore.match.ranking import WordMatch
from cutscore.models.sentences import meaning_of
from cutscore.words.pseudo_lyrics import things_shown

# Nine in ten unrelated songs have a lower cosine than the floor, and up to it words count for no more than none.
_SHOWN_FLOOR, _SHOWN_WEIGHT = 0.26, 2.0
_TOLD_FLOOR, _TOLD_WEIGHT = 0.22, 4.0  # The user knows better than the picture model.
_THINGS_NAMED = 3


class _Subject(NamedTuple):
    name: str
    meaning: Floats
    floor: float
    weight: float


@dataclass(frozen=True)
class Theme:
    subjects: list[_Subject]

    def lifts(self, meanings: Floats) -> Floats:
        """What each song gains, never less than nothing."""
        return self._by_subject(meanings).sum(axis=1)

    def matches(self, meanings: Floats) -> list[WordMatch | None]:
        return [
            WordMatch(float(lifts.sum()), self.subjects[lifts.argmax()].name) if lifts.any() else None
            for lifts in self._by_subject(meanings)
        ]

    def _by_subject(self, meanings: Floats) -> Floats:
        return np.column_stack([each.weight * (meanings @ each.meaning - each.floor).clip(0) for each in self.subjects])


def theme_of(story: Story, about: str | None) -> Theme:
    things = things_shown(story)
    shown = unit_rows(np.sum([share * meaning_of(thing) for thing, share in things.items()], axis=0))
    name = f"what the footage seems to show ({', '.join(list(things)[:_THINGS_NAMED])})"
    subjects = [_Subject(name, shown, _SHOWN_FLOOR, _SHOWN_WEIGHT)]
    if about:
        subjects.append(_Subject(f'"{about}"', meaning_of(about), _TOLD_FLOOR, _TOLD_WEIGHT))
    return Theme(subjects)
