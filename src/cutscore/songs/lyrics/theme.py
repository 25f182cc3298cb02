"""What a video is about, and how much that lifts a song whose words are about the same."""

from typing import NamedTuple

import numpy as np

from cutscore.analysis.models.text import text_embedding
from cutscore.analysis.models.vocabulary import things_shown
from cutscore.analysis.series import unit_rows
from cutscore.core import Floats
from cutscore.songs.matching.ranking import WordMatch

# Nine in ten unrelated songs have a lower cosine than the floor, so only what lies above it counts.
_SHOWN_FLOOR, _SHOWN_WEIGHT = 0.26, 2.0
_TOLD_FLOOR, _TOLD_WEIGHT = 0.22, 4.0  # The user knows better than the picture model.
_MOST_THINGS, _THINGS_NAMED = 6, 3


class _Subject(NamedTuple):
    name: str
    embedding: Floats
    floor: float
    weight: float


class Theme(NamedTuple):
    """What a video is about. Its methods take the text embeddings of songs, shaped (songs, 384)."""

    subjects: list[_Subject]

    def lifts(self, embeddings: Floats) -> Floats:
        """How much each song's words add to its rating. It is never negative."""
        return self._by_subject(embeddings).sum(axis=1)

    def matches(self, embeddings: Floats) -> list[WordMatch | None]:
        """Each song's lift with the subject that gives most of it, or None if it gains nothing."""
        rows, names = self._by_subject(embeddings), [subject.name for subject in self.subjects]
        return [WordMatch(float(lifts.sum()), names[lifts.argmax()]) if lifts.any() else None for lifts in rows]

    def _by_subject(self, embeddings: Floats) -> Floats:
        return np.column_stack([one.weight * (embeddings @ one.embedding - one.floor).clip(0) for one in self.subjects])


def theme_of(views: Floats, about: str | None) -> Theme:
    """The theme of what the user says the footage is `about`, and of what rows of its embeddings show.

    The few things most seen are the pseudo lyrics of Lin et al.
    """
    things = things_shown(views, _MOST_THINGS)
    shown = unit_rows(np.sum([share * text_embedding(thing) for thing, share in things.items()], axis=0))
    name = f"what the footage seems to show ({', '.join(list(things)[:_THINGS_NAMED])})"
    subjects = [_Subject(name, shown, _SHOWN_FLOOR, _SHOWN_WEIGHT)]
    if about:
        subjects.append(_Subject(f'"{about}"', text_embedding(about), _TOLD_FLOOR, _TOLD_WEIGHT))
    return Theme(subjects)
