"""The shipped recipe's figures: its ranking accuracy beside controls, and the accuracy of its mood heads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from cutscore.analysis.cache.analysers import CLIP_ANALYSER, SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.footage.clip import MEAN_SPEED
from cutscore.analysis.footage.story import Story
from cutscore.analysis.series import correlations
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.core import Flags, Floats, Progress
from cutscore.lab.evaluation.figures import Figure, with_interval
from cutscore.lab.evaluation.matcher.validation import Fold, cross_validate, figures_of
from cutscore.lab.training.matcher.corpus import Corpus, Rated, read_corpus
from cutscore.lab.training.matcher.fit import Recipe
from cutscore.lab.training.matcher.folds import held_out_in_turn
from cutscore.lab.training.matcher.linear import standardiser
from cutscore.lab.training.matcher.moods import MoodHead, emotions_of, features_of, fit_image_mood, fit_music_mood
from cutscore.lab.training.matcher.spaces import Spaces, ridge_ratings, weightings
from cutscore.media.discovery import Found
from cutscore.request import SongOptions
from cutscore.request.jobs import EvaluateRequest
from cutscore.songs.brief import brief_for
from cutscore.songs.choosing import ranking
from cutscore.songs.matching.matcher import Matcher
from cutscore.songs.matching.ranking import Ranker

_SUGGESTED, _OURS = "ranking: as `suggest` orders songs", "ranking: MDNN and PDSM"
_FULLNESS = [SOUND_FEATURES.index(name) for name in ("level", "entropy")]
_MOOD_FOLDS = 5


def evaluate_matcher(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    def measure(fold: Fold) -> dict[str, Floats]:
        matcher = fold.matcher(Recipe())
        return {
            _SUGGESTED: fold.accuracy(_suggested(fold, matcher, progress)),
            _OURS: fold.accuracy_of(matcher),
            "ranking: ridge on the same features": fold.accuracy(_by_ridge(fold)),
            "ranking: trained on shuffled pairs": fold.accuracy_of(_with_shuffled_pairs(fold).matcher(Recipe())),
            "ranking: more motion, louder song": fold.accuracy(_plain_rule(fold)),
            "ranking: chance": fold.accuracy(np.zeros((len(fold.held_out),) * 2)),
            "PDCC: adjacent over two apart": np.array([_order_kept(matcher, clip) for clip in fold.pictures]),
        }

    corpus = read_corpus(request.data, progress)
    results = cross_validate(corpus, measure, request, progress)
    figures = figures_of(results, corpus)
    if tested := [place for place, video in enumerate(corpus.videos) if video.split == "test"]:
        groups = [corpus.videos[place].group for place in tested]
        figures.insert(1, with_interval("ranking: the same, test split only", results[_SUGGESTED][tested], groups))
    return figures + mood_figures(corpus, request.seed)


def _suggested(fold: Fold, matcher: Matcher, progress: Progress) -> Floats:
    """Minus each song's place for each video, with the occasion's lift and the order in which songs are offered."""
    files = [Found(video.path, named=True) for video in fold.held_out]
    songs = analyse_all(files, SONG_ANALYSER, progress)
    seconds, places = min(song.facts.seconds for song in songs.values()), []
    for path, clip in analyse_all(files, CLIP_ANALYSER, progress).items():
        brief = brief_for(Ranker(matcher, Story([path], [clip])), SongOptions(taste=False), progress)
        order = [entry.pairing.path for entry in ranking(brief, songs, None, seconds)]
        places.append([order.index(file.path) for file in files])
    return -np.array(places)


def _by_ridge(fold: Fold) -> Floats:
    """A linear map between the same spaces, which are chosen in the same way."""
    spaces = Spaces(fold.training)
    weighting = spaces.best_weighting(weightings(), np.random.default_rng(fold.seed))
    pictures = spaces.of_pictures(weighting)(np.vstack([spaces.pictures, fold.pictures.mean(axis=1)]))
    sounds = spaces.of_sounds(weighting)(np.vstack([spaces.sounds, fold.sound.mean(axis=1)]))
    return ridge_ratings(pictures @ pictures.T, sounds, np.arange(len(sounds)) >= len(spaces.sounds), weighting)


def _plain_rule(fold: Fold) -> Floats:
    """Features ignore mastering level, so "louder" is how near its peak a song stays and how full its spectrum is."""
    fullness, speed = fold.sound[..., _FULLNESS].mean(axis=1), fold.pictures[..., MEAN_SPEED].mean(axis=1)
    return np.outer(speed - speed.mean(), standardiser(fullness)(fullness).sum(axis=1))


def _order_kept(matcher: Matcher, pictures: Floats) -> float:
    pseudo = matcher.pseudo_song(pictures)
    return float(np.mean(matcher.continuity(pseudo[:-3], pseudo[1:-2]) > matcher.continuity(pseudo[:-3], pseudo[3:])))


def _with_shuffled_pairs(fold: Fold) -> Fold:
    """For training, each clip's music and emotion lie under another clip's pictures."""
    videos, shuffled = fold.training.videos, []
    for video, place in zip(videos, np.random.default_rng(fold.seed).permutation(len(videos)).tolist(), strict=True):
        segments = min(len(video.sound), len(videos[place].sound))
        shuffled.append(replace(video, views=videos[place].views).shortened(segments))
    return replace(fold, training=replace(fold.training, videos=shuffled))


def mood_figures(corpus: Corpus, seed: int) -> list[Figure]:
    """How well the mood heads do on artists and themes that they have not seen."""
    figures = []
    for how, pairs, artists in _trials(corpus.songs, partial(fit_music_mood, recodings=corpus.recodings), seed):
        right = (np.sign(pairs[:, 0]) == pairs[:, 1]).all(axis=1).astype(float)
        figures.append(with_interval(f"music mood: right quadrant, {how}", right, artists))
    for how, pairs, themes in _trials(corpus.images, fit_image_mood, seed):
        for axis, scale in enumerate(["valence", "arousal"]):
            name = f"image mood: correlation for {scale}, {how}"
            figures.append(with_interval(name, pairs[..., axis], themes, lambda rows: float(correlations(*rows.T))))
    return figures


def _trials(
    items: Sequence[Rated], fit: Callable[[Sequence[Rated]], MoodHead], seed: int
) -> Iterator[tuple[str, Floats, list[str]]]:
    """For each way of holding items out: its name, (items, 2, 2) guessed and true emotions, and the groups."""
    if not items:
        return
    groups, features = [item.group for item in items], features_of(items)
    trials: dict[str, list[Flags]] = {
        "cross-validated": list(held_out_in_turn(groups, _MOOD_FOLDS, 1, np.random.default_rng(seed))),
        "test split": [np.array([item.split == "test" for item in items])],
    }
    for name, folds in trials.items():
        if (is_tried := np.any(folds, axis=0)).any() and not np.all(folds[0]):
            guesses = np.zeros((len(items), 2))
            for held in folds:
                guesses[held] = fit(list(compress(items, ~held)))(features[held])
            yield name, np.stack([guesses, emotions_of(items)], axis=1)[is_tried], list(compress(groups, is_tried))
