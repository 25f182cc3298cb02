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
_LIKED_PLACE, _LEAST_NEARNESS = 3, 0.4
_OF_A_KIND = 0.75  # Nearness to a song of `--like`.
_ALIKE_COST, _SAME_ARTIST_COST, _COPY_COST = 0.2, 0.1, 2  # In points of rating.


def in_order(ranked: Sequence[Ranked], liking: Liking | None) -> list[Ranked]:
    """A ranking that opens with a song against which nothing speaks, and goes on with songs that differ.

    One of the first three is of the kind that the user likes, and refused songs go last. No song is rated higher than
    one before it.
    """
    are_refused = [bool(liking and liking.is_refused(entry.pairing.profile)) for entry in ranked]
    rest, refused = ([e for e, own in zip(ranked, are_refused, strict=True) if own == side] for side in (False, True))
    first = next((place for place, entry in enumerate(rest) if _is_beyond_objection(entry.pairing, liking)), 0)
    chosen = [rest.pop(first)] if rest else []
    while rest and len(chosen) < _VARIED:
        place = _of_the_liked_kind(chosen, rest, liking) if liking and len(chosen) + 1 == _LIKED_PLACE else None
        if place is None:
            place = int(np.argmax([entry.rating - _sameness(entry.pairing, chosen) for entry in rest[:_CONSIDERED]]))
        chosen.append(rest.pop(place))
    ordered = chosen + rest + refused
    ratings = accumulate((entry.rating for entry in ordered), min)
    return [entry._replace(rating=rating) for entry, rating in zip(ordered, ratings, strict=True)]


def _of_the_liked_kind(chosen: Sequence[Ranked], rest: Sequence[Ranked], liking: Liking) -> int | None:
    """The place in `rest` of the song that is most to the user's liking, unless one as near is already chosen."""
    before, nearness = (liking.nearness(np.array([e.pairing.profile for e in each])) for each in (chosen, rest))
    return int(nearness.argmax()) if nearness.max() > max(before.max(), _LEAST_NEARNESS) else None


def _is_beyond_objection(pairing: Pairing, liking: Liking | None) -> bool:
    """What the user asked for, by words or by example, is."""
    is_asked_for = pairing.words or (liking and liking.examples.nearness(pairing.profile[None], 1)[0] >= _OF_A_KIND)
    return bool(is_asked_for or not pairing.wish or not objection(pairing.wish, pairing))


def _sameness(pairing: Pairing, earlier: Sequence[Ranked]) -> float:
    nearest = float(likeness(pairing.profile[None], np.array([each.pairing.profile for each in earlier])).max())
    artists = {each.pairing.song.facts.artist for each in earlier} - {None}
    cost = _COPY_COST if nearest > _SAME else _ALIKE_COST * max(nearest - _ALIKE, 0) / (1 - _ALIKE)
    return cost + _SAME_ARTIST_COST * (pairing.song.facts.artist in artists)
