"""The music that footage calls for, and how much that lifts or lowers each song."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cutscore.analysis.sound.tags import load_tags
from cutscore.core import Floats
from cutscore.songs.matching.mood import Emotion
from cutscore.songs.matching.profile import KIND, MOOD

_MOOD_WEIGHT, _TAG_WEIGHT = 0.45, 0.4  # In points of rating: for a squared distance, and for a plain tag.
_TAG_RANGE = 2  # Log odds over the usual, at which a tag is plain.


@dataclass(frozen=True)
class Wish:
    mood: Emotion
    tags: Mapping[str, float]
    """How much each of the tagger's tags speaks for a song, or against it."""
    strength: float
    occasion: str | None = None
    """The one that the footage plainly shows, or that the user named."""
    calls_for: str | None = None
    """What suits that occasion, in words."""
    about: str | None = None
    """The user's text, if it had a say."""

    def lifts(self, profiles: Floats) -> Floats:
        """What each row of profiles adds to its song's rating."""
        tags = load_tags()
        heard = np.tanh(profiles[:, KIND] @ tags.weights[:, [tags.names.index(tag) for tag in self.tags]] / _TAG_RANGE)
        distance = np.square(profiles[:, MOOD] - self.mood).sum(axis=1) - np.square(self.mood).sum()
        return self.strength * (_TAG_WEIGHT * heard @ np.array([*self.tags.values()]) - _MOOD_WEIGHT * distance)
