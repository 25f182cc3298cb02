"""A clip, segment by segment: the paper's colour and motion values, what the picture shows, and how well."""

from dataclasses import dataclass

import numpy as np

from cutscore.analysis.footage.sampling import Sampling
from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.analysis.series import correlations
from cutscore.core import Floats
from cutscore.media.facts import ClipFacts

MEASURES = ("lightness", "contrast", "saturation", "warmth", "speed", "subject_speed", "flicker", "drift")
# The columns of `ClipAnalysis.features`.
COLOUR_AND_MOTION = slice(3 * len(MEASURES))
MEAN_SPEED = len(MEASURES) + MEASURES.index("speed")
CUT_RATE = COLOUR_AND_MOTION.stop
CONTENT = slice(CUT_RATE + 1, CUT_RATE + 1001)
MOTION_FEATURES = [at for at in range(CUT_RATE) if at % len(MEASURES) >= MEASURES.index("speed")] + [CUT_RATE]
BARS = ("left_bar", "top_bar", "right_bar", "bottom_bar")
TRAITS = (
    *("sharpness", "detail", "highlights"),  # See `picture.clarity`.
    *("camera_speed", "shake", "damage"),
    *("faces", "subject_x", "subject_y"),  # See `subject.Subject`.
    "voice_level",  # See `voices.voice_levels`.
    *("sound_sharpness", "packet_burst"),  # Signs of an event: see `watching.py`.
    *BARS,  # See `bars.bars_in`.
)
SLOW_MOTION_RATE = 99
"""Frames a second. Footage that has more was shot to be slowed."""

_CUT_RATE_SECONDS = 30
_USUAL_MOTION = (-3.5, -3.6, -4.5, -3.3, -3.0, -3.2, -4.2, -3.1, -2.6, -2.8, -3.8, -2.9, 0.0)  # Of unedited footage.
_SAME_SCENE = 0.5  # Correlation of two pictures' logits.
_FAINTEST_MOTION = np.array([0.003, 0.003, 0.002, 0.01])  # Below these, the four motion values are noise.


@dataclass(frozen=True)
class ClipAnalysis:
    """What was measured in one frame pair of each 2 s segment, and where the clip is cut. All times are seconds."""

    facts: ClipFacts
    pair_measures: Floats
    """(segments, 7): all of `MEASURES` but the drift."""
    layouts: Floats
    """(segments, 144): see `picture.layout`."""
    content: Floats
    """(segments, 1000): MobileNetV3's ImageNet logits."""
    traits: Floats
    """(segments, 16), in the order of `TRAITS`: what the editor goes by, and the matcher does not."""
    times: Floats
    """When in the clip each segment has its frame pair."""
    cuts: Floats
    keyframes: Floats

    @property
    def is_slow_motion(self) -> bool:
        return self.facts.rate > SLOW_MOTION_RATE

    def keyframe_near(self, time: float, earliest: float, latest: float) -> float | None:
        """The keyframe nearest to `time`, from `earliest` to `latest`. A shot is quickest to render from one."""
        first, stop = np.searchsorted(self.keyframes, earliest), np.searchsorted(self.keyframes, latest, "right")
        within = self.keyframes[first:stop]
        return float(within[abs(within - time).argmin()]) if len(within) else None

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.times, self.cuts, self.facts.duration)

    @property
    def measures(self) -> Floats:
        """(segments, 8), in the order of `MEASURES`. Drift is how much the view changed since the segment before."""
        steps = abs(np.diff(self.layouts.astype(np.float32), axis=0)).mean(axis=1)
        drift = np.concatenate([steps[:1], steps]) if len(steps) else self.pair_measures[:, MEASURES.index("flicker")]
        return np.column_stack([self.pair_measures, drift])

    @property
    def features(self) -> Floats:
        """(segments, 1025): least, mean and most of each measure over three frame pairs; the cut rate; content."""
        values = self.measures
        values[:, 4:] = np.log(values[:, 4:] + _FAINTEST_MOTION)
        padded = np.pad(values, ((1, 1), (0, 0)), mode="edge")
        near = np.stack([padded[:-2], values, padded[2:]])
        columns = [near.min(axis=0), near.mean(axis=0), near.max(axis=0), self._cut_rate(), self.content]
        return np.column_stack(columns).astype(np.float32)

    @property
    def features_as_filmed(self) -> Floats:
        """The features, but a photo has the motion of a usual clip: that it is still says nothing of its occasion."""
        features = self.features
        if self.facts.is_photo:
            features[:, MOTION_FEATURES] = _USUAL_MOTION
        return features

    def _cut_rate(self) -> Floats:
        """The logarithm of the cuts in the half minute around each frame pair, or in as much of it as there is."""
        duration = float(self.facts.duration)
        reach = min(duration, _CUT_RATE_SECONDS)
        starts = (self.times - reach / 2).clip(0, duration - reach)
        cuts = np.searchsorted(self.cuts, starts + reach) - np.searchsorted(self.cuts, starts)
        return np.log1p(cuts / _share_watched(duration))


def rawness(features: Floats) -> float:
    """How unedited a clip is: 1 for one take, down to 0 with two cuts a half minute or a new scene every 8 s."""
    content = features[:, CONTENT]
    jumps = (correlations(content[1:], content[:-1]) < _SAME_SCENE).sum() - 1  # One may be a turn of the camera.
    cuts = np.expm1(features[:, CUT_RATE]).mean() * _share_watched(len(features) * SEGMENT_SECONDS)
    return max(1 - max(4 * int(jumps) / (len(features) + 3), float(cuts) / 2), 0)


def _share_watched(seconds: float) -> float:
    """How much of the half minute a clip fills. The floor keeps one cut in a very short clip from counting as many."""
    return min(max(seconds / _CUT_RATE_SECONDS, 1 / 3), 1)
