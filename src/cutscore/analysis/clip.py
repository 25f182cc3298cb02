"""A clip, segment by segment: the paper's colour and motion values, what the picture shows, and how well."""

from dataclasses import dataclass

import numpy as np

from cutscore.analysis.series import correlations
from cutscore.arrays import Floats
from cutscore.media.facts import ClipFacts

MEASURES = ("lightness", "contrast", "saturation", "warmth", "speed", "subject_speed", "flicker", "drift")
LOW_LEVEL = 3 * len(MEASURES)
MOTION_FEATURES = [column for column in range(LOW_LEVEL) if column % len(MEASURES) >= MEASURES.index("speed")]
TRAITS = (
    *("sharpness", "detail", "highlights"),  # See `picture.clarity`.
    *("camera_speed", "shake", "damage"),
    *("faces", "subject_x", "subject_y"),  # See `subject.Subject`.
    *("speech", "voice_level"),  # See `voices.voices_of`.
)

_SAME_SCENE = 0.5  # Correlation of two pictures' logits.
_FAINTEST_MOTION = np.array([0.003, 0.003, 0.002, 0.01])  # Below these, the four motion values are noise.


@dataclass(frozen=True)
class ClipAnalysis:
    """All times are seconds."""

    facts: ClipFacts
    glimpses: Floats
    """(segments, 7): all of `MEASURES` but the drift."""
    layouts: Floats
    """(segments, 144): see `picture.layout`."""
    content: Floats
    """(segments, 1000): ImageNet logits."""
    traits: Floats
    """(segments, 11), in the order of `TRAITS`: what the editor goes by, and the matcher does not."""
    times: Floats
    """When in the clip each segment was glimpsed."""
    cuts: Floats
    starts: Floats
    stops: Floats
    """Where a shot can start and stop if its packets are to be copied: see `splicing.seams`."""

    @property
    def measures(self) -> Floats:
        """(segments, 8), in the order of `MEASURES`. Drift is how much the view changed since the segment before."""
        steps = abs(np.diff(self.layouts.astype(np.float32), axis=0)).mean(axis=1)
        drift = np.concatenate([steps[:1], steps]) if len(steps) else self.glimpses[:, MEASURES.index("flicker")]
        return np.column_stack([self.glimpses, drift])

    @property
    def features(self) -> Floats:
        """(segments, 1024): least, mean and most of each measure over a glimpse and its two neighbours; content."""
        values = self.measures
        values[:, 4:] = np.log(values[:, 4:] + _FAINTEST_MOTION)
        padded = np.pad(values, ((1, 1), (0, 0)), mode="edge")
        near = np.stack([padded[:-2], values, padded[2:]])
        return np.hstack([near.min(axis=0), near.mean(axis=0), near.max(axis=0), self.content], dtype=np.float32)


def rawness(features: Floats) -> float:
    """1 for a clip that stays on one scene, down to 0 for one that jumps to another at every fourth glimpse."""
    content = features[:, LOW_LEVEL:]
    jumps = (correlations(content[1:], content[:-1]) < _SAME_SCENE).sum()
    return max(1 - 4 * int(jumps) / (len(features) + 3), 0)  # One jump in a short clip proves little.
