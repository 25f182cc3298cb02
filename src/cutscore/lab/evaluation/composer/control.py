"""Compares scores that follow their video with scores that do not, as the paper does, and both with real music."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from cutscore.composer.cues import Cues
from cutscore.composer.sheet import Sheet
from cutscore.core import Progress
from cutscore.lab.evaluation.composer import fit
from cutscore.lab.evaluation.composer.excerpts import Excerpts, excerpts_of, matched, scrambled, sheet_of
from cutscore.lab.evaluation.composer.musicality import MEASURES, musicality
from cutscore.lab.evaluation.composer.pieces import Piece, piece_of, real_excerpt
from cutscore.lab.evaluation.composer.realism import consonance, told_apart, told_apart_by_tokens
from cutscore.lab.evaluation.composer.settings import CONTROL_ON, SETTINGS, candidates_for
from cutscore.lab.evaluation.figures import Figure, plain, pooled, with_interval
from cutscore.lab.training.composer.corpus import pieces_in
from cutscore.plan import Score


def control_figures(
    minutes: list[Cues], sheet: Sheet, pieces: list[Piece], rng: np.random.Generator, weights: Path, progress: Progress
) -> Iterator[Figure]:
    """Figures for each of the SETTINGS. `sheet` and `pieces` are one held-out split of real music, in both forms."""
    real = excerpts_of(enumerate(pieces_in(sheet)), rng)
    real_minutes = [musicality(real_excerpt(pieces, float(each.duration), rng)) for each in minutes * 3]
    for measure, value in zip(MEASURES, np.mean(real_minutes, axis=0), strict=True):
        yield plain(f"{measure}, real minutes", value, len(real_minutes))
    for setting in SETTINGS:
        candidates = candidates_for(minutes, setting, rng, weights, progress)
        scores = [(minute, score) for minute, each in enumerate(candidates) for score in each]
        ours = excerpts_of(((minute, sheet_of(score)) for minute, score in scores), rng)
        yield from _following(setting, minutes, scores)
        yield from told_apart(setting, ours, real, rng)
        if setting == CONTROL_ON:
            yield from told_apart_by_tokens(setting, ours, real, rng)
            yield from consonance(*matched(ours, real, rng))
            yield from _judges_controls(ours, real, rng)


def _following(setting: str, minutes: Sequence[Cues], scores: Sequence[tuple[int, Score]]) -> Iterator[Figure]:
    groups = [str(minute) for minute, _ in scores]
    hits = [fit.on_played_beats(score, fit.spaced_cuts(minutes[minute])) for minute, score in scores]
    counts = np.array([(each.sum(), len(each)) for each in hits])
    yield with_interval(f"cuts 2 s apart on a played beat, {setting}", counts, groups, pooled)
    correlations = np.array([fit.motion_correlation(minutes[minute], score) for minute, score in scores], float)
    if (is_known := ~np.isnan(correlations)).any():
        known_groups = np.array(groups)[is_known].tolist()
        yield with_interval(f"rank correlation with motion, {setting}", correlations[is_known], known_groups)
    values = np.array([musicality(piece_of(score)) for _, score in scores])
    yield from (with_interval(f"{name}, {setting}", values[:, at], groups) for at, name in enumerate(MEASURES))


def _judges_controls(ours: Excerpts, real: Excerpts, rng: np.random.Generator) -> Iterator[Figure]:
    """Noise should always be told from real music, and one half of the real pieces never from the other."""
    yield from told_apart("random notes", scrambled(ours, rng), real, rng)
    even, odd = (real.only(np.flatnonzero(real.origin % 2 == half)) for half in (0, 1))
    yield from told_apart("other real music", matched(ours, odd, rng)[1], even, rng)
