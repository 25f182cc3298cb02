"""The matcher's figures: ranking accuracy by grouped cross-validation with its controls, and the mood heads."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutscore.analysis.clip import MEASURES
from cutscore.analysis.series import correlations
from cutscore.analysis.sound import SOUND_FEATURES
from cutscore.arrays import Floats
from cutscore.evaluation.figures import Figure, with_interval
from cutscore.match.matcher import Matcher
from cutscore.progress import Progress
from cutscore.training.matcher.corpus import Corpus, MusicVideo
from cutscore.training.matcher.export import as_matcher
from cutscore.training.matcher.fit import Recipe, fit_matcher
from cutscore.training.matcher.folds import grouped_folds
from cutscore.training.matcher.moods import fit_image_mood, fit_music_mood

FOLDS = 4
_MEAN_SPEED = len(MEASURES) + MEASURES.index("speed")
_FULLNESS = [SOUND_FEATURES.index(name) for name in ("level", "entropy")]


def ranking_accuracy(scores: Floats, groups: Sequence[str]) -> Floats:
    """For each video (row), 1 − (rank − 1) / (candidates + 1) of its own music (the diagonal).

    Other clips of the same source video are not candidates, and a tie counts as half a place.
    """
    rivals = np.array(groups)[:, None] != np.array(groups)
    own = np.diag(scores)[:, None]
    ahead = (((scores > own) + (scores == own) / 2) * rivals).sum(axis=1)
    return 1 - ahead / (rivals.sum(axis=1) + 2)


def evaluate_matcher(corpus: Corpus, *, seed: int, repeats: int, recipe: Recipe, progress: Progress) -> list[Figure]:
    """Each repeat deals the folds afresh and trains afresh; a clip's result is its mean over the repeats."""
    groups = [video.group for video in corpus.videos]
    results: dict[str, Floats] = {}
    for repeat in range(repeats):
        rng = np.random.default_rng([seed, repeat])
        folds = grouped_folds(groups, FOLDS, rng)
        for fold in range(FOLDS):
            progress("Cross-validating", repeat * FOLDS + fold, repeats * FOLDS)
            held_out = [corpus.videos[place] for place in np.flatnonzero(folds == fold).tolist()]
            training = replace(
                corpus, videos=[corpus.videos[place] for place in np.flatnonzero(folds != fold).tolist()]
            )
            for name, values in _measure_fold(training, held_out, recipe, rng).items():
                results.setdefault(name, np.zeros(len(groups)))[folds == fold] += values / repeats
    progress("Cross-validating", 1, 1)
    figures = [with_interval(name, values, groups) for name, values in results.items()]
    if tested := [place for place, video in enumerate(corpus.videos) if video.split == "test"]:
        values = results["ranking: MDNN and PDSM"][tested]
        figures.insert(1, with_interval("ranking: the same, test split only", values, [groups[i] for i in tested]))
    return figures + _mood_figures(corpus)


def _measure_fold(
    training: Corpus, held_out: list[MusicVideo], recipe: Recipe, rng: np.random.Generator
) -> dict[str, Floats]:
    segments = min(len(video.sound) for video in held_out)  # Equal lengths, so that length gives nothing away.
    pictures = np.array([video.views[0, :segments] for video in held_out])
    sound = np.array([video.sound[:segments] for video in held_out])
    matcher, shuffled = (
        as_matcher(fit_matcher(corpus, seed=int(rng.integers(2**31)), recipe=recipe))
        for corpus in (training, _with_shuffled_pairs(training, rng))
    )
    scores = {
        "ranking: MDNN and PDSM": _summed_similarity(matcher, pictures, sound),
        "ranking: trained on shuffled pairs": _summed_similarity(shuffled, pictures, sound),
        "ranking: more motion, louder song": _plain_rule(pictures, sound),
        "ranking: chance": np.zeros((len(held_out), len(held_out))),
    }
    groups = [video.group for video in held_out]
    figures = {name: ranking_accuracy(table, groups) for name, table in scores.items()}
    return figures | {"PDCC: adjacent over two apart": np.array([_order_kept(matcher, clip) for clip in pictures])}


def _summed_similarity(matcher: Matcher, pictures: Floats, sound: Floats) -> Floats:
    pseudo_songs = [matcher.pseudo_song(clip) for clip in pictures]
    return np.array([[matcher.similarity(pseudo, music).sum() for music in sound] for pseudo in pseudo_songs])


def _plain_rule(pictures: Floats, sound: Floats) -> Floats:
    """Features ignore mastering level, so "louder" is how near its peak a song stays and how full its spectrum is."""

    def standard(values: Floats) -> Floats:
        return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)

    loudness = standard(sound[..., _FULLNESS].mean(axis=1)).sum(axis=1)
    return np.outer(standard(pictures[..., _MEAN_SPEED].mean(axis=1)), loudness)


def _order_kept(matcher: Matcher, pictures: Floats) -> float:
    pseudo = matcher.pseudo_song(pictures)
    return float(np.mean(matcher.continuity(pseudo[:-3], pseudo[1:-2]) > matcher.continuity(pseudo[:-3], pseudo[3:])))


def _with_shuffled_pairs(corpus: Corpus, rng: np.random.Generator) -> Corpus:
    """Each clip's music and emotion, under another clip's pictures."""
    videos = []
    for video, place in zip(corpus.videos, rng.permutation(len(corpus.videos)), strict=True):
        other = corpus.videos[place]
        segments = min(len(video.sound), len(other.sound))
        videos.append(replace(video, views=other.views[:, :segments], sound=video.sound[:segments]))
    return replace(corpus, videos=videos)


def _mood_figures(corpus: Corpus) -> list[Figure]:
    """Both heads, fitted without the test split and measured on it."""
    figures = []
    if songs := [song for song in corpus.songs if song.split == "test"]:
        head = fit_music_mood([song for song in corpus.songs if song.split != "test"])
        right = np.array([(np.sign(head(song.features.mean(axis=0))) == song.mood).all() for song in songs], float)
        figures.append(with_interval("music mood: right quadrant", right, [song.group for song in songs]))
    if images := [image for image in corpus.images if image.split == "test"]:
        head = fit_image_mood([image for image in corpus.images if image.split != "test"])
        pairs = np.array([(head(image.features), image.mood) for image in images])
        for axis, scale in enumerate(["valence", "arousal"]):
            name, themes = f"image mood: correlation for {scale}", [image.group for image in images]
            figures.append(with_interval(name, pairs[..., axis], themes, lambda rows: float(correlations(*rows.T))))
    return figures
