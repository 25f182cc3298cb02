"""Which occasion some views show."""

from collections.abc import Mapping

import numpy as np

from cutscore.analysis.models.vocabulary import reference
from cutscore.core import Floats
from cutscore.songs.occasions.table import Row, best_cosines, table

_SHARPNESS = 80  # Log odds for each unit of cosine, a little under the image-text model's own.
_DOUBT = 0.012  # Of a cosine. Dark music under happy footage is the worst mistake, so a dark occasion must be plainer.
_THING_MARGIN = 0.025  # A view that is nearer by this much to some everyday thing than to any occasion shows none.
_PLAIN_SHARE = 0.45
_CONSENSUS = 2  # A power of the shares, so that mixed footage goes by what it shows most, and not by its average.


def occasions_shown(views: Floats) -> dict[Row, float]:
    """The share of each occasion, and of everyday life, in rows of embeddings. The shares sum to 1."""
    rows = [*table().occasions, table().everyday]
    cosines = best_cosines(views, rows, "looks")
    cosines -= _DOUBT * np.array([row.mood is not None and row.mood[0] < 0 for row in rows])
    cosines[:, -1] = np.maximum(cosines[:, -1], (views @ reference().things.T).max(axis=1) - _THING_MARGIN)
    odds = np.exp(_SHARPNESS * (cosines - cosines.max(axis=1, keepdims=True)))
    seen = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
    shares = (seen * [row.telling for row in rows]) ** _CONSENSUS
    return dict(zip(rows, (shares / shares.sum()).tolist(), strict=True))


def plain_occasion(shares: Mapping[Row, float]) -> Row | None:
    """The occasion that has enough of the shares to be named, if one has."""
    first = max(shares, key=shares.__getitem__)
    return first if first is not table().everyday and shares[first] >= _PLAIN_SHARE * sum(shares.values()) else None
