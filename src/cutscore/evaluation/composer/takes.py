"""Many scores of a minute each, for the measures that need more music than the montages' own scores hold."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from cutscore.composer import Cues

_SECONDS = 60


def minutes_of(videos: Sequence[Cues]) -> list[Cues]:
    """The videos end to end, cut into whole minutes, so that the long ones do not outweigh the rest."""
    rate = videos[0].rate
    starts = np.cumsum([0, *(len(video.motion) for video in videos)]) / rate
    cuts = np.concatenate([np.append(0, video.cuts) + start for video, start in zip(videos, starts, strict=False)])
    motion, saliency = (np.concatenate([getattr(video, name) for video in videos]) for name in ("motion", "saliency"))
    minutes = []
    for start in range(0, int(starts[-1]) - _SECONDS + 1, _SECONDS):
        samples = slice(round(start * rate), round((start + _SECONDS) * rate))
        inside = cuts[(cuts > start) & (cuts < start + _SECONDS)] - start
        minutes.append(Cues(Fraction(_SECONDS), tuple(inside.tolist()), motion[samples], saliency[samples], rate))
    return minutes
