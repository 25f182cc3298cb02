"""Feats: the jumps and tricks that the image-text model knows by sight, where motion alone cannot tell."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cutscore.analysis.events.finding import Event
from cutscore.analysis.footage.appraisal import Scale
from cutscore.analysis.footage.embeddings import PICTURE_AREA, embedding_of
from cutscore.analysis.models.vocabulary import reference
from cutscore.core import Floats, MediaError, TimeRange
from cutscore.media.skim import skim
from cutscore.media.video import Video, opened_video

# A frame's spectacle is its cosine with `Reference.feat`: 0 for a walk, 0.03 for sport, 0.06 for a rider in the air.
_LEAST_SPECTACLE, _LEAST_RISE = 0.02, 0.015  # At a feat's height, and of that over the calm.
_STRENGTH = Scale(-0.01, 0.06)
_CALM_PERCENTILE, _LEVEL = 20, 0.4  # A feat lasts while spectacle is this share of the way up from the calm.
_ALL_SPORT = 0.03  # A calm this high makes a feat of all the range.
_JUMP = 0.038  # The least mean spectacle of one.
_SPECTACLES, _MOST_SECONDS = (0.033, 0.043, 0.05), (3, 5, 12)  # The longest feat, by its mean spectacle.
_DESERTED, _FALL = 0.015, 0.035  # Its subject has left if spectacle falls below the first, by the second.
_LEAD_IN_SECONDS, _FOLLOW_THROUGH_SECONDS, _LEAVING_SECONDS = 0.9, 0.7, 0.4
_HANDLING_SECONDS = 0.6
_LEAST_FRAMES = 4


@dataclass(frozen=True)
class Spectacle:
    """How much frames of one range look like a feat, in order of time."""

    facts: None
    times: Floats
    values: Floats


def watch_for_feat(span: TimeRange[Path]) -> Spectacle:
    """Rate a frame of each second, the cheapest to decode, and one more where a feat's subject seems to have left."""
    rated: dict[float, float] = {}
    with suppress(MediaError), opened_video(span.source) as video:
        edges = np.linspace(float(span.start), float(span.end), math.ceil(span.duration - 0.2) + 1).tolist()
        rated |= _rated(video, edges)
        if (feat := feat_in(span, seen := _in_order(rated))) and feat.leaves:
            gone = min(int(np.searchsorted(seen.times, feat.end)), len(seen.times) - 1)
            rated |= _rated(video, [float(seen.times[gone - 1 : gone + 1].mean()), float(seen.times[gone])])
    return _in_order(rated)


def feat_in(span: TimeRange[Path], seen: Spectacle) -> Event | None:
    """The run of frames that look most like a feat, if they stand out from the rest of the range."""
    times, values = seen.times, seen.values
    if len(times) < _LEAST_FRAMES or (height := float(values[1:].max())) < _LEAST_SPECTACLE:
        return None
    is_deserted = values < min(_DESERTED, height - _FALL)
    calm = float(np.percentile(values[~is_deserted], _CALM_PERCENTILE))
    if calm < _ALL_SPORT and height - calm < _LEAST_RISE:
        return None
    level = calm + _LEVEL * (height - calm) if calm < _ALL_SPORT else calm - _LEAST_RISE
    first, stop = _best_run(values - level)
    peak = float(times[max(range(first, stop), key=lambda place: (place > 0, values[place]))])
    leaves = bool(is_deserted[stop : stop + 1].any())
    start = max(float(times[first]) - _LEAD_IN_SECONDS, float(span.start) + _HANDLING_SECONDS)
    end = float(times[stop - 1]) + (_LEAVING_SECONDS if leaves else _FOLLOW_THROUGH_SECONDS)
    # What still goes on in the last frame that was seen may end at any time after it.
    end = float(span.end) if stop == len(values) else min(end, float(span.end))
    strength = float(_STRENGTH.share(np.array(height)))
    feat = Event(min(start, peak), peak, end, strength, leaves=leaves, is_rough=True, is_feat=True)
    # A jump stands far above its run-up, or is all in the air. Of a steady ride, a few seconds are enough.
    usual = float(values[first:stop].mean())
    is_jump = usual > max(calm + _LEAST_RISE, _JUMP)
    return feat if is_jump else feat.at_most(float(np.interp(usual, _SPECTACLES, _MOST_SECONDS)))


def _best_run(gains: Floats) -> tuple[int, int]:
    """Where the run with the greatest sum starts and stops."""
    sums = np.pad(np.cumsum(gains), (1, 0))
    stop = int((sums - np.minimum.accumulate(sums)).argmax())
    return int(sums[: stop + 1].argmin()), stop


def _rated(video: Video, edges: Sequence[float]) -> dict[float, float]:
    """The spectacle of one frame between each two edges, by its time."""
    pairs = skim(video, edges, area=PICTURE_AREA, first_only=True).frame_pairs
    return {float(pair.time): float(embedding_of(pair.first) @ reference().feat) for pair in pairs}


def _in_order(rated: dict[float, float]) -> Spectacle:
    times = sorted(rated)
    return Spectacle(None, np.array(times), np.array([rated[time] for time in times]))
