"""The music that footage calls for, and how much that lifts or lowers each song."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cutscore.analysis.sound.tags import load_tags
from cutscore.core import Floats
from cutscore.songs.matching.mood import Emotion
from cutscore.songs.matching.profile import KIND, MOOD
from cutscore.songs.occasions.table import Row, table

_MOOD_WEIGHT, _TAG_WEIGHT = (
    0.3,
    0.3,
)  # In points of rating: for a squared distance, and for a tag that is plain to hear.
_TAG_RANGE = 2  # Log odds over the usual, at which a tag is plain.
_OWN_ENERGY = 0.2  # The share of the footage's own arousal: a wedding's dancing is livelier than its vows.
_EVERYDAY_VALENCE = 0.3  # People post what they liked.
_SURE_SHARE = 0.45  # From this on, an occasion is named.
_TOLD_WEIGHT = 3  # Against 1 for all that is seen: the user knows better than the picture model.
_MOST_STRENGTH = 2
_EDITED_STRENGTH = 0.3  # The matcher learnt from edited videos, and judges those better than the table does.
_NOTHING: Mapping[Row, float] = {}


@dataclass(frozen=True)
class Wish:
    mood: Emotion
    tags: Mapping[str, float]
    """How much each of the tagger's tags speaks for a song, or against it."""
    strength: float
    occasion: Row | None
    """The one that the footage plainly shows, or that the user named."""
    about: str | None
    """The user's text, if it had a say."""

    def lifts(self, profiles: Floats) -> Floats:
        """What each row of profiles adds to its song's rating."""
        tags = load_tags()
        heard = np.tanh(profiles[:, KIND] @ tags.weights[:, [tags.names.index(tag) for tag in self.tags]] / _TAG_RANGE)
        distance = np.square(profiles[:, MOOD] - self.mood).sum(axis=1) - np.square(self.mood).sum()
        return self.strength * (_TAG_WEIGHT * heard @ np.array([*self.tags.values()]) - _MOOD_WEIGHT * distance)


def wish_for(
    arousal: float,
    shown: Mapping[Row, float] = _NOTHING,
    told: Mapping[Row, float] = _NOTHING,
    about: str | None = None,
    rawness: float = 1,
) -> Wish:
    """The wish of footage with that `arousal`, for the occasions that it has `shown` and the rows that were `told`."""
    named = {row: weight for row, weight in told.items() if weight > 0 and row.looks}
    occasions = named or shown or {table().everyday: 1}
    first, total = max(occasions, key=occasions.__getitem__), sum(occasions.values())
    is_plain = first is not table().everyday and occasions[first] / total >= _SURE_SHARE
    sureness = _TOLD_WEIGHT * max(named.values()) if named else 1
    weights = {row: _TOLD_WEIGHT * weight for row, weight in told.items()}
    weights |= {row: sureness * share / total for row, share in occasions.items() if told.get(row, 0) >= 0}

    moods = [(*mood, abs(weight)) for row, weight in weights.items() if (mood := _mood_for(row, weight, arousal))]
    *axes, shares = np.array(moods).T
    mood = Emotion(*np.average(axes, axis=1, weights=shares).clip(-1, 1).round(3).tolist())
    strength = min(float(np.sqrt(shares.sum())), _MOST_STRENGTH)
    tags = defaultdict[str, float](float)
    for row, weight in weights.items():
        for listed, sign in (row.likes, 1), (row.dislikes, -1):
            for tag in listed:
                tags[tag] += sign * weight / len(listed) / strength
    if not (told or (is_plain and first.telling > 1)):
        strength *= _EDITED_STRENGTH + (1 - _EDITED_STRENGTH) * rawness
    return Wish(mood, dict(tags), strength, first if is_plain else None, about if told else None)


def _mood_for(row: Row, weight: float, arousal: float) -> Emotion | None:
    if row is table().everyday:
        return Emotion(_EVERYDAY_VALENCE, arousal)
    if not row.mood:
        return None
    valence, called_for = row.mood
    if weight < 0:
        return Emotion(-valence / 2, -called_for / 2)
    return Emotion(valence, called_for + _OWN_ENERGY * arousal * bool(row.looks))
