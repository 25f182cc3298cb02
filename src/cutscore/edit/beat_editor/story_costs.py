"""The costs that make shots a story: a wide opening, varied sizes, every outing and good clip, and a calm end."""

from typing import NamedTuple

import numpy as np

from cutscore.analysis.footage.appraisal import Scale
from cutscore.analysis.footage.classes import wideness
from cutscore.core import Floats, Ints
from cutscore.edit.beat_editor.shortlist import Shortlist
from cutscore.edit.beat_editor.weights import Weights
from cutscore.edit.editor import Editor

_WORTH_SHOWING = Scale(-0.2, 0.6)  # Of the worth of a clip's best candidate.
_ROOM_FOR_ALL = Scale(0.7, 0.6)  # Of shots for each good clip. With fewer, to show all would only be to cut faster.


class StoryCosts(NamedTuple):
    opening: Floats
    closing: Floats
    """(candidates,): for being the first shot, and the last."""
    joins: Floats
    """Shaped as `earlier`: for following each of those."""


def story_costs(editor: Editor, listed: Shortlist, earlier: Ints, weights: Weights, *, shots: float) -> StoryCosts:
    """`earlier` is (candidates, reach): those that each may follow. The result is to have about so many `shots`."""
    story = editor.material.story
    wide, lively = wideness(story, listed.segment), editor.material.appraisal.liveliness[listed.segment]
    faces = story.column("faces")[listed.segment].clip(max=1)
    _, outing = np.unique(story.outings[listed.clip], return_inverse=True)
    # With more outings than shots, to miss fewer would only be to cut faster.
    can_cover = outing.max() < shots and not editor.options.any_order
    missed = weights.missed_outing * can_cover
    is_left = listed.of_holds([bool(hold.event and hold.event.leaves) for hold in listed.holds])
    unfinished = (lively + 1 - np.max([wide, faces, is_left], axis=0)) / 2
    skipped = (outing[:, None] - outing[earlier] - 1).clip(0)
    before, through = _clips_up_to(listed, weights, shots)
    same_size = 1 - abs(wide[:, None] - wide[earlier])
    covered = listed.of_holds([hold.event.strength if hold.event else 0 for hold in listed.holds])
    return StoryCosts(
        opening=weights.close_opening * (1 - wide)
        + weights.under_title * covered * bool(editor.options.title)
        + missed * outing
        + before,
        closing=weights.restless_end * unfinished + missed * (outing.max() - outing) + through[-1] - through,
        joins=weights.same_size * same_size + missed * skipped + (before[:, None] - through[earlier]).clip(0),
    )


def _clips_up_to(listed: Shortlist, weights: Weights, shots: float) -> tuple[Floats, Floats]:
    """For each candidate, the cost of leaving out all the clips before its own, and its own too."""
    opens_clip = np.diff(listed.clip, prepend=-1) != 0
    best = np.maximum.reduceat(listed.worth[:, 1], np.flatnonzero(opens_clip))
    costs = weights.missed_clip * _WORTH_SHOWING.share(best)
    costs *= _ROOM_FOR_ALL.share(shots / np.count_nonzero(costs, keepdims=True).clip(1))
    places = np.cumsum(opens_clip) - 1
    return (np.cumsum(costs) - costs)[places], np.cumsum(costs)[places]
