"""Taking a clip's black bars off. It is apart from finding them, since workers would import the plan for nothing."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutscore.analysis.footage.bars import UNCLEAR
from cutscore.analysis.footage.clip import BARS, TRAITS, ClipAnalysis
from cutscore.plan.shot import NO_TRIM, Trim

_COLUMNS = [TRAITS.index(name) for name in BARS]


def trim_for(clip: ClipAnalysis, start: float, end: float) -> Trim:
    """The bars between two times. A take keeps its bars, so every frame pair from cut to cut has a say."""
    takes = clip.sampling.takes
    seen = clip.traits[np.isin(takes, takes[clip.sampling.segments_in(start, end)])][:, _COLUMNS]
    thinnest = np.where(seen == UNCLEAR, np.inf, seen).min(axis=0)
    left, top, right, bottom = (0 if math.isinf(share) else round(share, 4) for share in thinnest.tolist())
    return Trim(left=left, top=top, right=right, bottom=bottom)


def trimmed(values: NDArray[Any], trim: Trim) -> NDArray[Any]:
    """What a trim leaves of a picture or a flow, shaped (rows, columns, ...)."""
    if trim == NO_TRIM:
        return values
    rows, columns = values.shape[:2]
    width, height = trim.size_of((columns, rows))
    left, top = min(round(trim.left * columns), columns - width), min(round(trim.top * rows), rows - height)
    return values[top : top + height, left : left + width]
