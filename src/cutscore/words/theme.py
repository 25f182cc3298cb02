"""What a video is about, and how much that lifts a song whose words are about the same."""

from dataclasses import dataclass

import numpy as np

from cutscore.analysis.story import Story
from cutscore.arrays import Floats
from cutscore.match.ranking import WordMatch
from cutscore.models.sentences import meaning_of
from cutscore.words.pseudo_lyrics import things_shown

UNRELATED = 0.22
"""Texts on different subjects seldom have a higher cosine. Up to it, words count for no more than having none."""
_SHOWN_WEIGHT, _TOLD_WEIGHT = 2.0, 4.0  # The user knows better than the picture model.
_THINGS_NAMED = 3


@dataclass(frozen=True)
class Theme:
    subjects: list[str]
    vectors: Floats
    weights: Floats

    def lifts(self, meanings: Floats) -> Floats:
        """What each song gains, never less than nothing."""
        return self._by_subject(meanings).sum(axis=1)

    def matches(self, meanings: Floats) -> list[WordMatch | None]:
        return [
            WordMatch(float(lifts.sum()), self.subjects[lifts.argmax()]) if lifts.any() else None
            for lifts in self._by_subject(meanings)
        ]

    def _by_subject(self, meanings: Floats) -> Floats:
        return self.weights * (meanings @ self.vectors.T - UNRELATED).clip(0)


def theme_of(story: Story, about: str | None) -> Theme:
    things = list(things_shown(story))
    parts = [(f"what the footage shows ({', '.join(things[:_THINGS_NAMED])})", ", ".join(things), _SHOWN_WEIGHT)]
    if about:
        parts.append((f'"{about}"', about, _TOLD_WEIGHT))
    subjects, texts, weights = zip(*parts, strict=True)
    return Theme(list(subjects), np.array([meaning_of(text) for text in texts]), np.array(weights))
