"""The order in which ranked songs are offered."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from cutscore.songs.matching.profile import likeness
from cutscore.songs.matching.ranking import Pairing, Ranked
from cutscore.songs.matching.reasons import objection
from cutscore.songs.taste.liking import Liking

_VARIED, _CONSIDERED = 5, 40  # So many first places are filled, from among so many of the best.
_ALIKE, _SAME = 0.8, 0.985  # Likenesses: from the first on, a song loses a little, and past the second it is a copy.
_OF_A_KIND = 0.75  # Nearness to a song of `--like`.
_ALIKE_COST, _SAME_ARTIST_COST, _COPY_COST = 0.2, 0.1, 2  # In points of rating.


def in_order(ranked: Sequence[Ranked], liking: Liking | None) -> list[Ranked]:
    """A ranking that opens with a song against which nothing speaks, and goes on with songs that differ.

    Refused songs go last. No song is rated higher than one before it.
    """
    ranked = sorted(ranked, key=lambda entry: bool(liking and liking.is_refused(entry.pairing.profile)))
    first = next((place for place, entry in enumerate(ranked) if _is_beyond_objection(entry.pairing, liking)), 0)
    chosen, rest = [ranked[first]], [*ranked[:first], *ranked[first + 1 :]]
    while rest and len(chosen) < _VARIED:
        ratings = [entry.rating - _sameness(entry.pairing, chosen) for entry in rest[:_CONSIDERED]]
        chosen.append(rest.pop(int(np.argmax(ratings))))
    ratings = list(accumulate((entry.rating for entry in chosen + rest), min))
    return [entry._replace(rating=rating) for entry, rating in zip(chosen + rest, ratings, strict=True)]


def _is_beyond_objection(pairing: Pairing, liking: Liking | None) -> bool:
    """What the user asked for, by words or by example, is."""
    if liking and liking.is_refused(pairing.profile):
        return False
    is_asked_for = pairing.words or (liking and liking.examples.nearness(pairing.profile[None], 1)[0] >= _OF_A_KIND)
    return bool(is_asked_for or not pairing.wish or not objection(pairing.wish, pairing))


def _sameness(pairing: Pairing, earlier: Sequence[Ranked]) -> float:
    nearest = float(likeness(pairing.profile[None], np.array([each.pairing.profile for each in earlier])).max())
    artists = {each.pairing.song.facts.artist for each in earlier} - {None}
    cost = _COPY_COST if nearest > _SAME else _ALIKE_COST * max(nearest - _ALIKE, 0) / (1 - _ALIKE)
    return cost + _SAME_ARTIST_COST * (pairing.song.facts.artist in artists)
