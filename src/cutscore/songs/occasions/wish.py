"""The music that footage calls for, and how much that lifts or lowers each song."""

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


def wish_for(own: Emotion, shown: Mapping[Row, float], told: Mapping[Row, float], about: str | None) -> Wish:
    """The wish for the occasions that are `shown` and the rows that are `told`. Everyday life keeps its `own` mood."""
    named = {row: weight for row, weight in told.items() if weight > 0 and row.looks}
    occasions = named or shown or {table().everyday: 1}
    first, total = max(occasions, key=occasions.__getitem__), sum(occasions.values())
    sureness = _TOLD_WEIGHT * max(named.values()) if named else 1
    weights = {row: sureness * share / total for row, share in occasions.items()}
    weights |= {row: _TOLD_WEIGHT * weight for row, weight in told.items() if not (row in named)}

    moods, tags = [], dict[str, float]()
    for row, weight in weights.items():
        if row is table().everyday:
            moods.append((_EVERYDAY_VALENCE + own.valence / 2, own.arousal, weight))
        elif row.mood and weight < 0:
            moods.append((-row.mood[0] / 2, -row.mood[1] / 2, -weight))
        elif row.mood:
            moods.append((row.mood[0], row.mood[1] + _OWN_ENERGY * own.arousal * (row in occasions), weight))
        for listed, sign in (row.likes, 1), (row.dislikes, -1):
            for tag in listed:
                tags[tag] = tags.get(tag, 0) + sign * weight / len(listed)
    *axes, shares = np.array(moods).T
    mood = Emotion(*np.average(axes, axis=1, weights=shares).clip(-1, 1).round(3).tolist())
    is_plain = first is not table().everyday and occasions[first] / total >= _SURE_SHARE
    strength = min(float(np.sqrt(shares.sum())), _MOST_STRENGTH)
    scaled = {tag: weight / strength for tag, weight in tags.items()}
    return Wish(mood, scaled, strength, first if is_plain else None, about if told else None)


def blind_wish(arousal: float) -> Wish:
    """The wish of footage of which only the energy is known."""
    return wish_for(Emotion(0, arousal), {}, {}, None)
