"""Measures how scores are played and how they sound, in every style and mood."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutscore.composer.composing import MOODS, compose_candidates
from cutscore.composer.cues import Cues
from cutscore.composer.mixing import add_score
from cutscore.composer.scoring import features_of
from cutscore.composer.sheet import STEPS_PER_BEAT
from cutscore.core import Floats, Progress
from cutscore.core.scratch import scratch_folder
from cutscore.jobs.compose import compose
from cutscore.lab.evaluation.composer import fit
from cutscore.lab.evaluation.composer.dialogue import dialogue_figures
from cutscore.lab.evaluation.composer.playing import playing_figures
from cutscore.lab.evaluation.composer.rating import SCALES, load_rater
from cutscore.lab.evaluation.composer.report import montage_of, source_clips
from cutscore.lab.evaluation.figures import Figure, plain, pooled, with_interval
from cutscore.media.audio import song_samples
from cutscore.media.track import silent_track
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan import Part, Score
from cutscore.request.jobs import EvaluateRequest
from cutscore.request.make import STYLES
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.mood import Emotion, mood_of, song_emotion

_SECONDS = 24


class Heard(NamedTuple):
    """One score, and what was measured in its finished sound."""

    cues: Cues
    score: Score
    features: Floats  # (segments, sound features)
    ratings: Floats  # (2, SCALES): its own and those of its plain version, or NaN


def evaluate_sound(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """Every style scores each of `videos` montages, or one for each mood if that is more. So does `compose` itself."""
    rng, count = np.random.default_rng([request.seed, request.split == "test"]), max(request.videos, len(MOODS))
    clips = source_clips(request.data, progress)
    videos, cues = zip(*(montage_of(clips, _SECONDS, rng) for _ in range(count)), strict=True)
    by_default = list(default_scores(videos, rng, progress))
    heard = list(heard_scores(cues, rng, progress))
    pianos = [each.score for each in heard if each.score.style == "piano"]
    in_any_style = [(each.score, each.features) for each in heard]
    return [
        *playing_figures(pianos, request.data / "midi", request.split),
        *style_figures(heard),
        *mood_figures("by default", by_default),
        *mood_figures("in every style", in_any_style),
        *rating_figures(heard),
        *dialogue_figures(request.seed),
    ]


def default_scores(
    videos: Sequence[Path], rng: np.random.Generator, progress: Progress
) -> Iterator[tuple[Score, Floats]]:
    """What `compose` writes for each video when it is given only a mood, with the sound features of its file."""
    for done, (video, mood) in enumerate(product(videos, MOODS)):
        progress("Scoring in the default styles", done, len(videos) * len(MOODS))
        with scratch_folder() as folder:
            output, seed = folder / "score.wav", int(rng.integers(2**31))
            score = compose(video, output=output, mood=mood, seed=seed, mute=True).music
            assert isinstance(score, Score)
            sound = np.concatenate(list(song_samples(output, rate=SAMPLE_RATE, channels=2)))
        yield score, features_of(sound)


def heard_scores(montages: Sequence[Cues], rng: np.random.Generator, progress: Progress) -> Iterator[Heard]:
    """One take in each style for each montage, with the moods asked for in turn."""
    rate = load_rater(progress)
    for done, (cues, mood) in enumerate(zip(montages, cycle(MOODS))):
        progress("Scoring in every style", done, len(montages))
        for style in STYLES:
            [score] = compose_candidates(cues, mood=mood, style=style, seed=int(rng.integers(2**31)))
            sound = sound_of(score)
            ratings = [rate(sound), rate(sound_of(plain_version(score)))] if rate else np.full((2, len(SCALES)), np.nan)
            yield Heard(cues, score, features_of(sound), np.array(ratings))


def sound_of(score: Score) -> Floats:
    """The finished sound: (samples, 2)."""
    with silent_track(score.duration) as track:
        add_score(track, score)
        return np.concatenate(list(track.mastered()))


def plain_version(score: Score) -> Score:
    """The same notes on the grid, with no pedal, swell, layer or mix, and so on the small bank."""

    def on_grid(beats: float, least: int) -> float:
        return max(round(beats * STEPS_PER_BEAT), least) / STEPS_PER_BEAT

    def plain_part(part: Part) -> Part:
        notes = tuple(note._replace(beat=on_grid(note.beat, 0), beats=on_grid(note.beats, 1)) for note in part.notes)
        return Part(role=part.role, program=part.program, pan=part.pan, level=part.level, notes=notes)

    return score.but(mix=None, parts=tuple(map(plain_part, score.parts)))


def style_figures(heard: Sequence[Heard]) -> Iterator[Figure]:
    """How each style follows the picture, and how often a sound is nearest to its own style's for other montages."""
    for style in STYLES:
        own = [each for each in heard if each.score.style == style]
        hits = [fit.on_played_beats(each.score, fit.spaced_cuts(each.cues)) for each in own]
        counts = np.array([(each.sum(), len(each)) for each in hits])
        yield plain(f"{style}: cuts 2 s apart on a played beat", pooled(counts), int(counts[:, 1].sum()))
        if known := [value for each in own if (value := fit.motion_correlation(each.cues, each.score)) is not None]:
            yield plain(f"{style}: rank correlation with motion", np.mean(known), len(known))
        yield plain(f"{style}: mean tempo", np.mean([each.score.mean_tempo() for each in own]), len(own))
    features = np.array([each.features.mean(axis=0) for each in heard])
    features = (features / (features.std(axis=0) + 1e-9)).reshape(-1, len(STYLES), features.shape[1])
    features -= features.mean(axis=1, keepdims=True)  # What all share for one montage is its mood.
    others = (features.sum(axis=0) - features) / (len(features) - 1)
    nearest = np.linalg.norm(features[:, :, None] - others[:, None], axis=3).argmin(axis=2)
    yield with_interval(
        "style found in the sound, where chance is 1 in 8", (nearest == range(len(STYLES))).ravel() * 1.0
    )


def mood_figures(name: str, heard: Sequence[tuple[Score, Floats]]) -> Iterator[Figure]:
    """How often the music mood head finds each score's mood in its sound features, and what it hears in each mood."""
    matcher = load_matcher()
    emotions = np.array([song_emotion(matcher, features) for _, features in heard])
    moods, styles = np.array([(score.mood, score.style) for score, _ in heard]).T
    found = (moods == [mood_of(*each) for each in emotions]) * 1.0
    yield with_interval(f"mood found {name}", found)
    for labels in styles, moods:
        for label in dict.fromkeys(labels):
            yield plain(f"mood found {name}: {label}", found[labels == label].mean(), np.sum(labels == label))
    for mood in dict.fromkeys(moods):
        for axis, values in zip(Emotion._fields, emotions[moods == mood].T, strict=True):
            yield with_interval(f"{axis} heard {name}: {mood}", values)


def rating_figures(heard: Sequence[Heard]) -> Iterator[Figure]:
    for style in STYLES:
        ratings = np.array([each.ratings for each in heard if each.score.style == style])
        for column, scale in enumerate(SCALES if np.isfinite(ratings).all() else ()):
            ours, plainly = ratings[:, :, column].T
            yield plain(f"{style}: {scale}", ours.mean(), len(ours))
            yield with_interval(f"{style}: {scale}, over the same notes played plainly", ours - plainly)
