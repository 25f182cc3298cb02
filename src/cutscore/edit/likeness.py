"""Views that repeat: the same sight in two segments, and clips that are copies of others."""

import numpy as np

from cutscore.analysis.series import unit_rows
from cutscore.analysis.story import Story
from cutscore.arrays import Flags, Floats, Ints

SAME_VIEW = 0.6

_ALIKE_CLIPS = 0.85
_MOST_COMPARED = 12
_SAMPLED_GLIMPSES = 40
_MOVES = 0.02  # Drift.


def sameness(story: Story, first: Ints, second: Ints) -> Floats:
    """For each pair of segments: 1 for the same view of the same subject, 0 for unrelated ones."""
    apart = abs(story.layouts[first] - story.layouts[second]).mean(axis=-1)
    subject = np.einsum("...i,...i->...", story.content[first], story.content[second])
    return np.exp(-((apart / 0.06) ** 2)) * ((subject - 0.4) / 0.4).clip(0, 1)


def duplicate_clips(story: Story, flaw: Floats) -> Flags:
    """Whether each clip is a copy, whole or trimmed, of one that is sounder, longer, larger or earlier."""
    starts, sizes = story.first_segments[:-1], np.diff(story.first_segments)
    subjects = unit_rows(np.add.reduceat(story.content, starts))
    clip_flaw = np.add.reduceat(flaw, starts) / sizes

    def is_better(other: int, clip: int) -> bool:
        ours, theirs = story.clips[clip].facts, story.clips[other].facts
        gains = (
            (clip_flaw[clip] - clip_flaw[other], 0.25),
            (float(theirs.duration - ours.duration), 0.3),
            (np.log(theirs.size[0] / ours.size[0]), 0.05),
            (clip - other, 0),
        )
        return next((gain > 0 for gain, least in gains if abs(gain) > least), False)

    is_copy = np.zeros(len(starts), bool)
    for clip, subject in enumerate(subjects):
        likeness = subjects @ subject
        alike = np.flatnonzero(likeness > _ALIKE_CLIPS)
        for other in alike[np.argsort(-likeness[alike].round(3), kind="stable")][:_MOST_COMPARED].tolist():
            if not is_copy[other] and is_better(other, clip) and _lies_within(story, clip, other):
                is_copy[clip] = True
                break
    return is_copy


def _lies_within(story: Story, clip: int, other: int) -> bool:
    ours, theirs = story.clips[clip], story.clips[other]
    if abs(clip - other) == 1 and story.runs_on(min(clip, other)):
        return False
    drift = float(np.median(ours.measures[:, -1]))
    dates = {ours.facts.shot_at, theirs.facts.shot_at} - {None}
    is_twin = abs(ours.facts.duration - theirs.facts.duration) < 0.3 and (len(dates) < 2 or ours.facts.is_photo)
    if drift < _MOVES and not is_twin:  # Any two clips from one tripod look alike.
        return False
    own = ours.layouts[:: -(-len(ours.layouts) // _SAMPLED_GLIMPSES)].astype(np.float32)
    nearest = np.array([abs(theirs.layouts - layout).mean(axis=1).min() for layout in own])
    return bool(nearest.mean() < 0.008 + 0.35 * drift and nearest.max() < 0.02 + drift)
