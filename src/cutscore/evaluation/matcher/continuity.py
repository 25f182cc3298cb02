"""The paper's editor with and without PDCC, judged by what a real editor did and by the pictures themselves."""

import numpy as np

from cutscore.analysis.clip import CONTENT
from cutscore.analysis.series import correlations
from cutscore.arrays import Floats, Ints
from cutscore.edit.selection import select_segments
from cutscore.evaluation.matcher.validation import Fold
from cutscore.match.matcher import Matcher

_STRAYS_A_SEGMENT = 2
_MEASURES = ("own segments kept", "likeness across a cut")
_EDITORS = ("with PDCC", "without PDCC")
PAIRS_TO_COMPARE = tuple((f"{measure} {_EDITORS[0]}", f"{measure} {_EDITORS[1]}") for measure in _MEASURES)


def edit_measures(fold: Fold, matcher: Matcher) -> dict[str, Floats]:
    """Each video is strewn with segments of the others, and then edited back down to its own music."""
    rng, pictures = np.random.default_rng(fold.seed), fold.pictures
    pseudo = np.concatenate([matcher.pseudo_song(clip) for clip in pictures])
    content = np.concatenate(pictures[..., CONTENT])
    owner = np.repeat(np.arange(len(pictures)), pictures.shape[1])
    results: dict[str, list[float]] = {f"{measure} {editor}": [] for measure in _MEASURES for editor in _EDITORS}
    for clip, music in enumerate(fold.sound):
        strays = rng.choice(np.flatnonzero(owner != clip), _STRAYS_A_SEGMENT * len(music))
        story = np.insert(
            strays, np.sort(rng.integers(len(strays) + 1, size=len(music))), np.flatnonzero(owner == clip)
        )
        for editor, weight in zip(_EDITORS, (1, 0), strict=True):
            edit = story[_edit(matcher, pseudo[story], music, weight)]
            values = np.mean(owner[edit] == clip), correlations(content[edit[1:]], content[edit[:-1]]).mean()
            for measure, value in zip(_MEASURES, values, strict=True):
                results[f"{measure} {editor}"].append(float(value))
    return {name: np.array(values) for name, values in results.items()}


def _edit(matcher: Matcher, pseudo: Floats, music: Floats, join_weight: float) -> Ints:
    return select_segments(
        np.ones(len(pseudo)),
        len(music),
        target_cost=lambda segments, slots: 1 / matcher.similarity(pseudo[segments], music[slots]),
        join_cost=lambda earlier, later: join_weight / matcher.continuity(pseudo[earlier], pseudo[later]),
    ).segments
