"""The paper's comparisons, and what each of our additions is worth. None has the shift for raw footage."""

from dataclasses import replace

import numpy as np

from cutscore.analysis.footage.clip import COLOUR_AND_MOTION, CONTENT
from cutscore.analysis.sound.features import PAPERS_FEATURES
from cutscore.core import Floats, Ints, Progress
from cutscore.lab.evaluation.figures import Figure
from cutscore.lab.evaluation.matcher.validation import Fold, cross_validate, figures_of
from cutscore.lab.training.matcher.corpus import EMOTION_CLASSES, MusicVideo, read_corpus
from cutscore.lab.training.matcher.fit import PAPERS_RECIPE, Recipe
from cutscore.lab.training.matcher.linear import ridge, standardiser
from cutscore.lab.training.matcher.spaces import weightings
from cutscore.request.jobs import EvaluateRequest
from cutscore.songs.matching.matcher import Matcher
from cutscore.songs.matching.selection import select_segments

_PAPERS_SOUND = slice(len(PAPERS_FEATURES))
_EMOTION_PENALTY = 30
_STRAYS_A_SEGMENT = 2
_JOIN_WEIGHTS = {"own segments kept with PDCC": 1, "own segments kept without PDCC": 0}
_WITHOUT = {
    "cut rate": Recipe(weightings(cut_rate=0)),
    "added sound features": Recipe(weightings(added_sound=0)),
    "traits": Recipe(weightings(traits=0)),
    "head start": Recipe(has_prior=False),
}
_COMPARISONS = (
    ("set 1", "emotion alone"),
    ("set 2", "set 1"),
    ("set 3", "set 1"),
    ("set 4", "set 1"),
    ("set 4", "set 4, Euclidean"),
    ("ours", "set 4"),
    *(("ours", f"ours without {part}") for part in _WITHOUT),
    tuple(_JOIN_WEIGHTS),
)


def evaluate_variants(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """Set 1 sees colour and motion, and learns emotion. Set 2 adds content, set 3 the rhythm label, and set 4 both."""
    no_rhythm = replace(PAPERS_RECIPE, learns_rhythm=False)

    def measure(fold: Fold) -> dict[str, Floats]:
        blind, papers, ours = fold.altered(_without_content), fold.matcher(PAPERS_RECIPE), fold.matcher(Recipe())
        return {
            "emotion alone": fold.accuracy(_through_emotion(fold)),
            "set 1": blind.accuracy_of(blind.matcher(no_rhythm)),
            "set 2": fold.accuracy_of(fold.matcher(no_rhythm)),
            "set 3": blind.accuracy_of(blind.matcher(PAPERS_RECIPE)),
            "set 4": fold.accuracy_of(papers),
            "set 4, Euclidean": fold.accuracy(_euclidean(fold, papers)),
            "ours": fold.accuracy_of(ours),
            **{f"ours without {part}": fold.accuracy_of(fold.matcher(recipe)) for part, recipe in _WITHOUT.items()},
            **own_segments_kept(fold, ours),
        }

    corpus = replace(read_corpus(request.data, progress), footage=[])
    return figures_of(cross_validate(corpus, measure, request, progress), corpus, *_COMPARISONS)


def _without_content(video: MusicVideo) -> MusicVideo:
    views = video.views.copy()
    views[..., CONTENT] = 0
    return replace(video, views=views)


def _through_emotion(fold: Fold) -> Floats:
    """Like the system that the paper beat: picture and sound are each read as emotions, and those are compared."""
    videos = fold.training.videos
    emotions = np.eye(len(EMOTION_CLASSES))[[video.emotion_class for video in videos]]

    def read(known: list[Floats], unknown: Floats, columns: slice) -> Floats:
        means = np.array([rows[:, columns].mean(axis=0) for rows in known])
        standard = standardiser(means)
        reading = standard.then(ridge(standard(means), emotions, _EMOTION_PENALTY))
        return reading(unknown[..., columns].mean(axis=1)) - emotions.mean(axis=0)

    seen = read([video.views[0] for video in videos], fold.pictures, COLOUR_AND_MOTION)
    return seen @ read([video.sound for video in videos], fold.sound, _PAPERS_SOUND).T


def _euclidean(fold: Fold, matcher: Matcher) -> Floats:
    """Minus the summed distance from each pseudo song to each music, in standard deviations."""
    spread = np.concatenate([video.sound for video in fold.training.videos]).std(axis=0) + 1e-6
    gaps = (np.array([matcher.pseudo_song(clip) for clip in fold.pictures])[:, None] - fold.sound) / spread
    return -np.linalg.norm(gaps[..., _PAPERS_SOUND], axis=-1).sum(axis=-1)


def own_segments_kept(fold: Fold, matcher: Matcher) -> dict[str, Floats]:
    """The share of a video's own segments that the paper's editor picks for its music from among strays."""
    rng, pictures = np.random.default_rng(fold.seed), fold.pictures
    pseudo = np.concatenate([matcher.pseudo_song(clip) for clip in pictures])
    owner = np.repeat(np.arange(len(pictures)), pictures.shape[1])
    kept: dict[str, Floats] = {editor: np.zeros(len(pictures)) for editor in _JOIN_WEIGHTS}
    for clip, music in enumerate(fold.sound):
        strays = rng.choice(np.flatnonzero(owner != clip), _STRAYS_A_SEGMENT * len(music))
        places = np.sort(rng.integers(len(strays) + 1, size=len(music)))
        story = np.insert(strays, places, np.flatnonzero(owner == clip))
        for editor, weight in _JOIN_WEIGHTS.items():
            kept[editor][clip] = np.mean(owner[story[_edit(matcher, pseudo[story], music, weight)]] == clip)
    return kept


def _edit(matcher: Matcher, pseudo: Floats, music: Floats, join_weight: float) -> Ints:
    return select_segments(
        np.ones(len(pseudo)),
        len(music),
        target_cost=lambda segments, slots: 1 / matcher.similarity(pseudo[segments], music[slots]),
        join_cost=lambda earlier, later: join_weight / matcher.continuity(pseudo[earlier], pseudo[later]),
    ).segments
