"""From the occasions that are seen, and the words that are said, to one wish."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from cutscore.songs.matching.mood import Emotion
from cutscore.songs.matching.wish import Wish
from cutscore.songs.occasions.seeing import plain_occasion
from cutscore.songs.occasions.table import Row, table

_OWN_ENERGY = 0.2  # The share of the footage's own arousal: a wedding's dancing is livelier than its vows.
_EVERYDAY_VALENCE = 0.3  # People post what they liked.
_TOLD_WEIGHT = 3  # Against 1 for all that is seen: the user knows better than the picture model.
_OVERRULED = 0.3  # What is seen, once the user has asked for a kind of music.
_MOST_STRENGTH = 2
_EDITED_STRENGTH = 0.1  # The matcher learnt from edited videos, and judges those better than the table does.


def wish_for(
    arousal: float,
    shown: Mapping[Row, float],
    told: Mapping[Row, float],
    about: str | None,
    rawness: float,
) -> Wish:
    """The wish of footage with that `arousal`, for the occasions that it has `shown` and the rows that were `told`."""
    named = {row: weight for row, weight in told.items() if weight > 0 and row.looks}
    occasions = named or shown or {table().everyday: 1}
    plain, total = plain_occasion(occasions), sum(occasions.values())
    is_sound_named = any(weight > 0 for weight in told.values())
    sureness = _TOLD_WEIGHT * max(named.values()) if named else _OVERRULED if is_sound_named else 1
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
    if not (told or (plain and plain.telling > 1)):
        strength *= _EDITED_STRENGTH + (1 - _EDITED_STRENGTH) * rawness
    name, calls_for = (plain.name, plain.calls_for) if plain else (None, None)
    return Wish(mood, dict(tags), strength, name, calls_for, about if told else None)


def _mood_for(row: Row, weight: float, arousal: float) -> Emotion | None:
    if row is table().everyday:
        return Emotion(_EVERYDAY_VALENCE, arousal)
    if not row.mood:
        return None
    valence, called_for = row.mood
    if weight < 0:
        return Emotion(-valence / 2, -called_for / 2)
    return Emotion(valence, called_for + _OWN_ENERGY * arousal * bool(row.looks))
