"""How often a classifier, fitted afresh, tells two sets of excerpts apart."""

from collections.abc import Iterator

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cutscore.composer.sheet import Sheet
from cutscore.core import Floats, Ints, log
from cutscore.lab.evaluation.composer.bar_statistics import bar_statistics, summarised
from cutscore.lab.evaluation.composer.excerpts import EXCERPT_BARS, Excerpts, matched
from cutscore.lab.evaluation.composer.token_judge import token_hits
from cutscore.lab.evaluation.figures import Figure, with_interval

FOLDS = 5


def told_apart(name: str, ours: Excerpts, real: Excerpts, rng: np.random.Generator) -> Iterator[Figure]:
    """Accuracy on whole excerpts and then on single bars, where chance is a half. Nothing if origins are too few."""
    if not (paired := _paired(name, ours, real, rng)):
        return
    bars, is_ours, origin = paired
    statistics = bar_statistics(bars)
    units = (f"{EXCERPT_BARS} bars", summarised(statistics), 1), ("one bar", statistics, EXCERPT_BARS)
    for unit, table, rows in units:
        features = np.column_stack([values.ravel() for values in table.values()])
        groups = origin.repeat(rows)
        hits = best_hits(features, is_ours.repeat(rows), groups)
        yield with_interval(f"told from real music by {unit}, {name}", hits, list(map(str, groups)))


def told_apart_by_tokens(name: str, ours: Excerpts, real: Excerpts, rng: np.random.Generator) -> Iterator[Figure]:
    """The accuracy of the second judge, on pairs and folds that are made as for the first."""
    if paired := _paired(name, ours, real, rng):
        bars, is_ours, origin = paired
        hits = token_hits(bars, is_ours, _folds(is_ours, origin))
        yield with_interval(f"told from real music by its tokens, {name}", hits * 1.0, list(map(str, origin)))


def consonance(ours: Excerpts, real: Excerpts) -> Iterator[Figure]:
    """How often parts clash or leave the key, since a composer could fool the classifier by playing worse."""
    for name, excerpts in ("scores", ours), ("real music", real):
        if len(excerpts.bars):
            summary = summarised(bar_statistics(excerpts.bars))
            for statistic in "semitones between parts", "chords out of key":
                values = np.nan_to_num(summary[f"{statistic}, mean"])
                yield with_interval(f"share of time with {statistic}, {name}", values, list(map(str, excerpts.origin)))


def best_hits(features: Floats, labels: Ints, groups: Ints) -> Floats:
    """Whether each row is classed rightly with its group held out, by the better of a linear model and trees."""
    folds = _folds(labels, groups)
    is_known = ~np.isnan(features)
    in_each_fold = np.all([is_known[seen].any(axis=0) for seen, _ in folds], axis=0)
    features = features[:, in_each_fold]
    judges = (
        make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression(alpha=20, max_iter=1000)),
        HistGradientBoostingClassifier(
            max_iter=150, max_depth=4, max_features=0.3, max_bins=32, early_stopping=False, random_state=0
        ),
    )
    hits = [cross_val_predict(judge, features, labels, cv=folds) == labels for judge in judges]
    return max(hits, key=np.count_nonzero).astype(float)


def _paired(name: str, ours: Excerpts, real: Excerpts, rng: np.random.Generator) -> tuple[Sheet, Ints, Ints] | None:
    """The matched excerpts of both sides, whether each is ours, and its origin. None, with a warning, if too few."""
    ours, real = matched(ours, real, rng)
    if min(len(set(ours.origin)), len(set(real.origin))) < FOLDS:
        log.warning("Too few pieces to tell apart: %s. It takes %s held-out ones with the scores' parts.", name, FOLDS)
        return None
    is_ours = np.repeat([1, 0], len(ours.bars))
    return np.concatenate([ours.bars, real.bars]), is_ours, 2 * np.append(ours.origin, real.origin) + is_ours


def _folds(labels: Ints, groups: Ints) -> list[tuple[Ints, Ints]]:
    return list(StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0).split(labels, labels, groups))
